"""Inner loops: numba, with the project's settings."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile once, keep the result on disk, and run without the interpreter's lock."""
    options = {"nsz", "arcp", "contract", "reassoc"}  # all of fast math that leaves infinities alone
    return cast(Function, njit(cache=True, nogil=True, fastmath=options, error_model="numpy")(function))
