"""The league table."""

import numpy as np

from simulator import Bools, FeatureSet, Fixtures, Floats, Results

from .sides import Sides, clubs_of, parts_of, unknown_sides
from .standings import NEUTRAL, Standings, tables_of

_COLUMNS = ("played", "points", "points_per_game", "goals_for_per_game", "goals_against_per_game", "position")
NAMES = (*_COLUMNS, *(f"venue_{name}" for name in _COLUMNS))


class Table(FeatureSet):
    """This season's points, goals and position, overall and by venue."""

    cacheable = True
    counts_awarded = True
    meanings = {
        "played": "Matches played this season",
        "points": "Points this season",
        "points_per_game": "Points per game this season",
        "goals_for_per_game": "Goals scored per game this season",
        "goals_against_per_game": "Goals conceded per game this season",
        "position": "Place in the table; 1 is top",
        "venue_*": "As without `venue_`, counting only matches at this venue",
    }

    def start(self) -> None:
        self.standings = Standings()

    def read(self, fixtures: Fixtures) -> Sides:
        clubs = self.standings.meet(fixtures)
        _, points, scored, conceded = self.standings.totals.T
        merit = points * 1e7 + (scored - conceded) * 1e3 + scored
        rivals = self.standings.table == tables_of(fixtures)[:, None]
        parts: list[Floats] = []
        for part in parts_of(fixtures):
            totals = self.standings.totals[clubs, part]
            played = totals[..., :1]
            per_game = np.where(played > 0, totals[..., 1:] / np.maximum(played, 1), NEUTRAL)
            ahead = rivals & (merit[part] > merit[part, clubs][..., None])
            parts += [totals[..., :2], per_game, 1.0 + ahead.sum(axis=2, keepdims=True)]
        return Sides(NAMES, np.concatenate(parts, axis=2))

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        played = np.stack([self.standings.totals[clubs_of(fixtures), part, 0] for part in parts_of(fixtures)], axis=2)
        counts = np.isin(_COLUMNS, ["played", "points"])  # which really are 0
        return unknown_sides(NAMES, ((played == 0)[..., None] & ~counts).reshape(2, len(fixtures), -1))

    def update(self, results: Results) -> None:
        self.standings.count(results)
