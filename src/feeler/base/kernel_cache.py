"""Numba's cache on disk, quicker to start, and never the reason that a run fails."""

from contextlib import suppress
from pickle import UnpicklingError
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):  # type: ignore[misc]
    """Before it loads anything, Numba's own imports all of the compiler, which is a third of a short command.

    Loops over arrays need only the allocator. Compiling, should it come to that, imports the rest itself.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # a power loss can leave a file empty or cut, and unpickling fails in many ways
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        # The disk may be full, or hold an index that is damaged and can't be replaced.
        with suppress(OSError, EOFError, UnpicklingError):
            super().save_overload(signature, compiled)
