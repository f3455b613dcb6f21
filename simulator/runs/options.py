"""How a run is carried out. None of this changes its results."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

Progress = Callable[[Iterable[Any], str, int], Iterable[Any]]  # the steps, what they are, and how many


def quietly(steps: Iterable[Any], label: str, total: int) -> Iterable[Any]:
    return steps


@dataclass(frozen=True)
class Execution:
    jobs: int = 1
    scheduler: str | None = None
    cache: bool = True
    progress: Progress = quietly
