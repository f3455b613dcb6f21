"""The league table."""

import numpy as np

from simulator import Bools, FeatureSet, Fixtures, Floats, Ints, Results

from .sides import PARTS, Sides, clubs_of, parts_of, unknown_sides
from .standings import NEUTRAL, Standings

_COLUMNS = ("played", "points", "points_per_game", "goals_for_per_game", "goals_against_per_game", "position")
NAMES = (*_COLUMNS, *(f"venue_{name}" for name in _COLUMNS))
APART = 1e11  # more than twice any merit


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
        parts, members = parts_of(fixtures), self.standings.members(fixtures)
        totals = self.standings.totals[clubs, parts]
        played = totals[..., :1]
        per_game = np.where(played > 0, totals[..., 1:] / np.maximum(played, 1), NEUTRAL)
        # Every part of every table is one stretch of a sorted list, in which a club's place is looked up.
        rivals = _merit(self.standings.totals[members.clubs], members.of_clubs[:, None] * PARTS + np.arange(PARTS))
        rivals, stretch = np.sort(rivals, axis=None), members.of_fixtures * PARTS + parts
        ahead = rivals.searchsorted((stretch + 0.5) * APART) - rivals.searchsorted(_merit(totals, stretch), "right")
        overall, at_venue = np.concatenate([totals[..., :2], per_game, 1.0 + ahead[..., None]], axis=3)
        return Sides(NAMES, np.concatenate([overall, at_venue], axis=2))

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        played = np.stack([self.standings.totals[clubs_of(fixtures), part, 0] for part in parts_of(fixtures)], axis=2)
        counts = np.isin(_COLUMNS, ["played", "points"])  # which really are 0
        return unknown_sides(NAMES, ((played == 0)[..., None] & ~counts).reshape(2, len(fixtures), -1))

    def update(self, results: Results) -> None:
        self.standings.count(results)


def _merit(totals: Floats, stretch: Ints) -> Floats:
    points, scored, conceded = (totals[..., column] for column in (1, 2, 3))
    return np.asarray(stretch * APART + points * 1e7 + (scored - conceded) * 1e3 + scored)
