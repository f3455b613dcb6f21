"""The last meetings of a match's two clubs."""

import numpy as np
from pydantic import Field

from simulator import FeatureSet, Fixtures, Ints, Results

from .sides import Sides, clubs_of, goals_of, grown

OF_EACH_CLUB = {
    "h2h_wins": "How many of the clubs' last `matches` meetings it won",
    "h2h_goals_for": "Its goals per game in those meetings",
    "h2h_last_won": "1 if it won the last meeting, else 0",
    "h2h_last_goals_for": "Its goals in the last meeting",
}


class Numbering(dict[int, int]):
    def __missing__(self, key: int) -> int:
        return self.setdefault(key, len(self))


class Meetings(FeatureSet):
    """Head to head: the two clubs' last meetings, at either ground and in any season or league of the data."""

    cacheable = True
    allows_missing = True
    named_only = True
    meanings = OF_EACH_CLUB | {
        "h2h_meetings": "How often the clubs have met in the data",
        "h2h_draws": "How many of their last `matches` meetings were drawn",
        "h2h_btts": "In how many of those both teams scored",
        "h2h_overs": "How many of those had more goals than `line`",
        "h2h_goals": "The goals per game in those meetings",
    }

    matches: int = Field(default=3, ge=1, le=100, description="How many meetings count.")
    line: float = Field(default=2.5, ge=0, description="The number of goals that `h2h_overs` counts from.")

    def start(self) -> None:
        self.rows = Numbering()  # of each club and opponent
        self.goals = np.empty((0, self.matches))  # [row, meeting]: what the club scored, oldest first
        self.count = np.empty(0)

    def read(self, fixtures: Fixtures) -> Sides:
        rows = self._rows(fixtures)
        scored = self.goals[rows]
        margin, total = scored - scored[::-1], scored.sum(axis=0)
        # Adding this leaves a count unknown until the clubs have met often enough.
        known, last_known = 0 * total.sum(axis=1), 0 * total[:, -1]
        each = [(margin > 0).sum(axis=2) + known, scored.mean(axis=2), (margin[..., -1] > 0) + last_known]
        both = {
            "h2h_meetings": self.count[rows[0]],
            "h2h_draws": (margin[0] == 0).sum(axis=1) + known,
            "h2h_btts": (scored > 0).all(axis=0).sum(axis=1) + known,
            "h2h_overs": (total > self.line).sum(axis=1) + known,
            "h2h_goals": total.mean(axis=1),
        }
        return Sides(tuple(OF_EACH_CLUB), np.stack([*each, scored[..., -1]], axis=2), both)

    def update(self, results: Results) -> None:
        rows = self._rows(results)
        self.goals[rows] = np.concatenate([self.goals[rows, 1:], goals_of(results)[..., None]], axis=2)
        self.count[rows] += 1

    def _rows(self, fixtures: Fixtures) -> Ints:
        """[side, match]."""
        clubs = clubs_of(fixtures)
        pairs = (clubs << 32 | clubs[::-1]).ravel().tolist()
        rows = np.fromiter(map(self.rows.__getitem__, pairs), np.intp, len(pairs)).reshape(clubs.shape)
        self.goals, self.count = grown(self.goals, len(self.rows), np.nan), grown(self.count, len(self.rows), 0)
        return rows
