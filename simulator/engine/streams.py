"""A forecaster's whole output, which is recorded once and can then stand in for the forecaster."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from ..core.arrays import Rows
from ..core.forecast import Opinion
from ..core.matches import Fixtures
from .opinions import silence


class Voice(Protocol):
    """Anything that forecasts in the loop. `others` holds the opinions of the voices that come before it."""

    def forecast(self, fixtures: Fixtures, others: Mapping[str, Opinion]) -> Opinion: ...


@dataclass
class Stream:
    opinion: Opinion  # a row for each match of the timeline
    explanations: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def empty(cls, matches: int, grids: bool) -> "Stream":
        return cls(silence(matches, grids))

    def forecast(self, fixtures: Fixtures, others: Mapping[str, Opinion]) -> Opinion:
        return self.opinion[fixtures.id]

    def record(self, rows: Rows, opinion: Opinion) -> None:
        self.opinion.probabilities[rows] = opinion.probabilities
        self.opinion.score[rows] = opinion.score
        if self.opinion.grid is not None and opinion.grid is not None:
            self.opinion.grid[rows] = opinion.grid

    def explain(self, fixtures: Fixtures, league: str | None, season: int, facts: Mapping[str, Any]) -> None:
        if facts:
            entry = {"date": str(fixtures.date[0]), "league": league, "season": season, **facts}
            # Through JSON now, so that it reads the same fresh, from the cache and from a run folder.
            self.explanations.append(json.loads(json.dumps(entry, default=_plain), parse_constant=lambda _: None))

    def digest(self) -> str:
        digest = hashlib.sha256(self.opinion.probabilities.data)
        if self.opinion.grid is not None:
            digest.update(self.opinion.grid.data)
        return digest.hexdigest()


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
