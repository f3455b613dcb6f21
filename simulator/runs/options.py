"""How a run is carried out. None of this changes its results."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from ..core.progress import Progress, quietly


@dataclass(frozen=True)
class RunOptions:
    jobs: int = 1
    scheduler: str | None = None
    cache: bool = True
    progress: Progress = quietly
    grids: Collection[str] = ()  # forecasters whose score grids are made even if no strategy needs them
    sweep_memory: dict[Any, Any] | None = None  # a sweep sets it to {}, and its runs keep their forecasts there
    forecasts: Mapping[str, Any] | None = None  # the scenario's recorded forecasts, where it is bet on in slices
    id: UUID = field(default_factory=uuid4, compare=False)  # worker processes serve only one execution

    @property
    def keeps_states(self) -> bool:
        """Not in a sweep, whose many variants would crowd everything else out of the cache."""
        return self.cache and self.sweep_memory is None
