"""The league table."""

import numpy as np

from simulator import FeatureSet, Fixtures, Floats, Results

from .sides import Sides, clubs_of, grown, tally_of

NEUTRAL = np.array([1.37, 1.33, 1.33])  # points, goals for and goals against per game, before a first game
_COLUMNS = ("played", "points", "points_per_game", "goals_for_per_game", "goals_against_per_game", "position")
NAMES = (*_COLUMNS, *(f"venue_{name}" for name in _COLUMNS))
OVERALL, VENUE = np.array([[0], [0]]), np.array([[1], [2]])


class Table(FeatureSet):
    """This season's points, goals and position, overall and by venue."""

    counts_awarded = True

    def start(self) -> None:
        self.totals = np.zeros((0, 3, 4))  # [club, overall/home/away, played/points/for/against]
        self.table = np.empty(0, int)  # which league and season each club's totals belong to

    def read(self, fixtures: Fixtures) -> Sides:
        clubs, table = clubs_of(fixtures), fixtures.league_id * 10_000 + fixtures.season
        size = int(clubs.max()) + 1
        self.totals, self.table = grown(self.totals, size, 0), grown(self.table, size, -1)
        self.totals[clubs[self.table[clubs] % 10_000 != fixtures.season]] = 0
        self.table[clubs] = table
        _, points, scored, conceded = self.totals.T
        merit = points * 1e7 + (scored - conceded) * 1e3 + scored
        rivals = self.table == table[:, None]
        parts: list[Floats] = []
        for part in (OVERALL, VENUE):
            totals = self.totals[clubs, part]
            played = totals[..., :1]
            per_game = np.where(played > 0, totals[..., 1:] / np.maximum(played, 1), NEUTRAL)
            ahead = rivals & (merit[part] > merit[part, clubs][..., None])
            parts += [totals[..., :2], per_game, 1.0 + ahead.sum(axis=2, keepdims=True)]
        return Sides(NAMES, np.concatenate(parts, axis=2))

    def update(self, results: Results) -> None:
        clubs, tally = clubs_of(results), tally_of(results)
        for part in (OVERALL, VENUE):
            self.totals[clubs, part, 0] += 1
            self.totals[clubs, part, 1:] += tally
