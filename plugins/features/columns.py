"""The data's own numeric columns."""

import re

import numpy as np

from simulator import FeatureSet, Fixtures, Floats, Results

from .sides import clubs_of, grown

RATE = 0.1


class Columns(FeatureSet):
    """Your data's own columns: as they are if known before the match, else as each club's recent average."""

    def start(self) -> None:
        self.sums: dict[str, Floats] = {}  # total and count of each column, whose mean stands in for a blank
        self.recent: dict[str, Floats] = {}  # [club, weighted total and weight]

    def read(self, fixtures: Fixtures) -> dict[str, Floats]:
        clubs = clubs_of(fixtures)
        features = {
            name: np.where(np.isnan(values), self._mean(name), values) for name, values in fixtures.extra.items()
        }
        for name in fixtures.stat_names:
            stem = _side_and_stem(name, fixtures.stat_names)[1]
            self.recent[stem] = grown(self.recent.get(stem, np.empty((0, 2))), int(clubs.max()) + 1, 0)
            total, weight = np.moveaxis(self.recent[stem][clubs], 2, 0)
            home, away = np.where(weight > 0, total / np.maximum(weight, 1e-12), self._mean(name))
            features |= {f"home_recent_{stem}": home, f"away_recent_{stem}": away, f"recent_{stem}_diff": home - away}
        return features

    def update(self, results: Results) -> None:
        for name, values in (results.extra | results.stats).items():
            self.sums[name] = self.sums.get(name, 0) + np.array([np.nansum(values), np.isfinite(values).sum()])
        for name, values in results.stats.items():
            (sides, stem), known = _side_and_stem(name, results.stat_names), np.isfinite(values)
            clubs, recent = clubs_of(results)[sides][:, known], self.recent[stem]
            recent[clubs] += RATE * (np.column_stack([values[known], np.ones(known.sum())]) - recent[clubs])

    def _mean(self, name: str) -> float:
        total, count = self.sums.get(name, (0, 0))
        return float(total / max(count, 1))


def _side_and_stem(name: str, names: tuple[str, ...]) -> tuple[slice, str]:
    """A pair such as `HomeXG` and `AwayXG` is one quantity, with a value for each side. Any other is the match's."""
    if match := re.fullmatch(r"(?i)(.*?)(home|away)(.*)", name):
        before, side, after = (part.lower() for part in match.groups())
        if {f"{before}home{after}", f"{before}away{after}"} <= {each.lower() for each in names}:
            return slice(0, 1) if side == "home" else slice(1, 2), (before + after).strip("_ ")
    return slice(0, 2), name
