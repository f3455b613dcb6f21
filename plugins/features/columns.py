"""The data's own numeric columns."""

import re
from collections import defaultdict
from functools import cache

import numpy as np

from simulator import FeatureSet, Fixtures, Floats, Ints, Results

from .sides import clubs_of, grown

RATE = 0.1


class Columns(FeatureSet):
    """Your data's own columns: as they are if known before the match, else as each club's recent average."""

    cacheable = True
    allows_missing = True
    meanings = {
        "recent_*": "The average of this column in its earlier matches, recent ones counting more",
        "*": "A column of the data that is known before the match",
    }

    def start(self) -> None:
        self.recent: dict[str, RecentAverage] = defaultdict(RecentAverage)

    def read(self, fixtures: Fixtures) -> dict[str, Floats]:
        clubs, features = clubs_of(fixtures), fixtures.extra
        for stem in dict.fromkeys(_side_and_stem(name, fixtures.stat_names)[1] for name in fixtures.stat_names):
            home, away = self.recent[stem].of(clubs, fixtures.season)
            features |= {f"home_recent_{stem}": home, f"away_recent_{stem}": away, f"recent_{stem}_diff": home - away}
        return features

    def update(self, results: Results) -> None:
        clubs, seasons = clubs_of(results), results.season
        for name, values in results.stats.items():
            (sides, stem), known = _side_and_stem(name, results.stat_names), np.isfinite(values)
            if known.any():
                self.recent[stem].add(clubs[sides][:, known], seasons[known], values[known])


class RecentAverage:
    """Each club's weighted average of one quantity. It is forgotten when a whole season passes without a value."""

    def __init__(self) -> None:
        self._sums = np.empty((0, 2))  # [club, weighted total and weight]
        self._season = np.empty(0, int)  # of each club's latest value

    def of(self, clubs: Ints, seasons: Ints) -> Floats:
        """NaN for a club that has none."""
        size = int(clubs.max()) + 1
        self._sums, self._season = grown(self._sums, size, 0), grown(self._season, size, -1)
        total, weight = self._remembered(clubs, seasons).transpose(2, 0, 1)
        return np.asarray(total / np.where(weight > 0, weight, np.nan))

    def add(self, clubs: Ints, seasons: Ints, values: Floats) -> None:
        sums = self._remembered(clubs, seasons)
        self._sums[clubs] = sums + RATE * (np.column_stack([values, np.ones(len(values))]) - sums)
        self._season[clubs] = seasons

    def _remembered(self, clubs: Ints, seasons: Ints) -> Floats:
        current = self._season[clubs] >= seasons - 1
        return np.where(current[..., None], self._sums[clubs], 0)


@cache
def _side_and_stem(name: str, names: tuple[str, ...]) -> tuple[slice, str]:
    """A pair such as `HomeXG` and `AwayXG` is one quantity, with a value for each side. Any other is the match's."""
    if match := re.fullmatch(r"(?i)(.*?)(home|away)(.*)", name):
        before, side, after = (part.lower() for part in match.groups())
        if {f"{before}home{after}", f"{before}away{after}"} <= {each.lower() for each in names}:
            return slice(0, 1) if side == "home" else slice(1, 2), (before + after).strip("_ ")
    return slice(0, 2), name
