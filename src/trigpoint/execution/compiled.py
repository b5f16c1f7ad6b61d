"""Inner loops: numba, with the project's settings."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile once, keep the result on disk, and run without the interpreter's lock."""
    options = {"nsz", "arcp", "contract", "reassoc"}  # all of fast math that leaves infinities alone
    return cast(Function, njit(cache=True, nogil=True, fastmath=options, error_model="numpy")(function))
