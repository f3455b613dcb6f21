"""How the inner loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use and keep on disk. Division is unchecked, because the check stops a loop from vectorising."""
    loop = njit(error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True)(function)
    with suppress(RuntimeError):  # numba has nowhere to write, so each process compiles for itself
        loop.enable_caching()
    return cast(Function, loop)
