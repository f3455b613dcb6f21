"""How the inner loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use and keep on disk. Division is unchecked, because the check stops a loop from vectorising."""
    return cast(Function, njit(cache=True, error_model="numpy", fastmath={"contract"}, no_cfunc_wrapper=True)(function))
