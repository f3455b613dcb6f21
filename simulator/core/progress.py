"""How long work reports its progress."""

from collections.abc import Callable, Iterable
from typing import Any

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]  # the steps, what they are, and how many


def quietly(steps: Iterable[Any], label: str, total: int) -> Iterable[Any]:
    return steps
