"""A forecaster's whole output, which is recorded once and can then stand in for the forecaster."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from ...core.arrays import Floats, Rows
from ...core.forecasts import CheckedForecast
from ...core.grid import SIZE
from ...core.matches import Fixtures
from .checking import no_forecast


class ForecastSource(Protocol):
    """Anything that forecasts in the loop. `others` holds the forecasts of those that come before it."""

    def learn(self, fixtures: Fixtures) -> None:
        """Take in the results that are new, as far as these fixtures need it."""

    def forecast(self, fixtures: Fixtures, others: Mapping[str, CheckedForecast]) -> CheckedForecast: ...


@dataclass
class RecordedForecasts:
    all_matches: CheckedForecast  # a row for each match of the timeline
    explanations: list[dict[str, Any]] = field(default_factory=list)

    @classmethod
    def empty(cls, matches: int, grids: bool, first: int = 0) -> "RecordedForecasts":
        """The grids before the match `first` are never read. They are left as zeros, which take no memory."""
        if not grids:
            return cls(no_forecast(matches))
        grid = np.zeros((matches, SIZE, SIZE), np.float32)
        grid[first:] = np.nan
        return cls(replace(no_forecast(matches), grid=grid))

    def learn(self, fixtures: Fixtures) -> None:
        pass

    def forecast(self, fixtures: Fixtures, others: Mapping[str, CheckedForecast]) -> CheckedForecast:
        return self.all_matches[fixtures.id]

    def record(self, rows: Rows, forecast: CheckedForecast) -> None:
        self.all_matches.probabilities[rows] = forecast.probabilities
        self.all_matches.score[rows] = forecast.score
        if self.all_matches.grid is not None and forecast.grid is not None:
            self.all_matches.grid[rows] = forecast.grid

    def explain(self, fixtures: Fixtures, league: str | None, season: int, facts: Mapping[str, Any]) -> None:
        if facts:
            entry = {**facts, "date": str(fixtures.date[0]), "league": league, "season": season}
            # Through JSON now, so that it reads the same fresh, from the cache and from a run folder.
            self.explanations.append(
                json.loads(json.dumps(entry, default=_plain, skipkeys=True), parse_constant=lambda _: None)
            )

    @property
    def arrays(self) -> list[Floats]:
        all_matches = self.all_matches
        return [all_matches.probabilities, all_matches.score, *([] if all_matches.grid is None else [all_matches.grid])]

    def digest(self) -> str:
        digest = hashlib.sha256(self.all_matches.probabilities.data)
        if self.all_matches.grid is not None:
            digest.update(self.all_matches.grid.data)
        return digest.hexdigest()


Forecasts = dict[str, RecordedForecasts]  # by forecaster


def _plain(value: Any) -> Any:
    return value.tolist() if hasattr(value, "tolist") else str(value)
