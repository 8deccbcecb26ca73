"""Numba's cache on disk, quicker to start."""

from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Before it loads anything, Numba's own imports all of the compiler, which is a third of a short command.

    Loops over arrays need only the allocator. Compiling, should it come to that, imports the rest itself.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        return self._load_overload(signature, context)
