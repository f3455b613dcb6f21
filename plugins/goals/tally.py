"""A league's matches, summed into all that the likelihood needs."""

import math
from dataclasses import dataclass

import numpy as np

from simulator import Floats, Ints, Results


@dataclass(frozen=True)
class Tally:
    """Sums in which a match `t` days before the latest counts exp(−decay · t). Clubs are in the order of `clubs`."""

    clubs: Ints
    matches: Floats  # [home, away]
    goals: Floats  # [side, home, away]: the home side's, then the away side's
    low_scores: Floats  # [score, home, away]: matches that ended 0–0, 0–1, 1–0 and 1–1

    @classmethod
    def of(cls, results: Results, decay: float) -> "Tally":
        home, away, home_goals, away_goals = results.home_id, results.away_id, results.home_goals, results.away_goals
        days = results.date.astype("datetime64[D]", copy=False).view(np.int64)
        weight = np.exp(decay * (days - days[-1]))
        appearances = np.bincount(np.concatenate([home, away]))
        clubs = appearances.nonzero()[0]
        size, position = len(clubs), (appearances > 0).cumsum() - 1
        pair = (position * size).take(home) + position.take(away)
        score = np.where((home_goals | away_goals) < 2, 2 * home_goals + away_goals, 4)
        by_score = _sums(score * size**2 + pair, weight, (5, size, size))
        goals = np.array([_sums(pair, weight * side, (size, size)) for side in (home_goals, away_goals)])
        return cls(clubs, by_score.sum(axis=0), goals, by_score[:4])

    @property
    def played(self) -> Floats:
        return np.asarray((self.matches + self.matches.T).sum(axis=0))


def _sums(cell: Ints, weight: Floats, shape: tuple[int, ...]) -> Floats:
    return np.asarray(np.bincount(cell, weight, math.prod(shape)), float).reshape(shape)
