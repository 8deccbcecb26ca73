"""The array type, and the decorator that compiles a loop over arrays."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numpy.typing import NDArray

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile with Numba on the first call, and keep the result on disk."""
    return _compiled(function)


def lean(function: Function) -> Function:
    """A kernel that neither allocates nor returns an array, and calls none that does.

    Numba then need not count references, which would cost more than a short loop.
    """
    return _compiled(function, _nrt=False, forceinline=True)


def portable(function: Function) -> Function:
    """A lean kernel in the subset that base/routine.py describes."""
    return lean(function)


def subkernel(function: Function) -> Function:
    """A part of kernels. It is compiled with them, and needs no way in from Python, which halves the wait."""
    from numba.extending import register_jitable

    return cast(Function, register_jitable(error_model="numpy")(function))


def _compiled(function: Function, **options: bool) -> Function:
    import numba

    from feeler.base.kernel_cache import KernelCache

    compiled = numba.njit(error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    # Numba caches beside the package or else in the user's home. On a read-only robot there may be neither.
    with suppress(RuntimeError):
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)
