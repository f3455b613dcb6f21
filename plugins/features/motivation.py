"""What a club still has to play for. Late in a season, one that has nothing does markedly worse than its rating."""

from collections import Counter

import numpy as np
from pydantic import Field

from simulator import Bools, FeatureSet, Fixtures, Floats, Ints, Results

from .clubs import LARGEST_DIVISION
from .sides import Sides, clubs_of, unknown_sides
from .standings import NEUTRAL, Members, Standings, tables_of

NAMES = ("title_race", "upper_race", "relegation_fight", "motivation", "matches_left")
# The lines that matter in most leagues, each as the number of clubs above it; a negative one counts those below it.
LINES = np.array([1, 2, 3, 4, 5, 6, -4, -3, -2])
RACES = [0, 2, 6]  # where each race's lines begin
SWING = 1.8  # about how far one round moves the points between two clubs
PRIOR_MATCHES = 15
FEWEST_PLAYED = 4  # until then the table may lack clubs


class Motivation(FeatureSet):
    """How near a club is to a line in the table that matters, weighted toward the season's end."""

    cacheable = True
    counts_awarded = True
    meanings = {
        "title_race": "From 0 to 1: how near it is to the first two places, late in the season",
        "upper_race": "From 0 to 1: how near it is to the lines below places 3 to 6, late in the season",
        "relegation_fight": "From 0 to 1: how near it is to the relegation line, late in the season",
        "motivation": "The largest of the three races",
        "matches_left": "How many matches it is expected to have left",
    }

    run_in: float = Field(default=8, gt=0, description="The weight falls by a factor e with this many more to play.")

    def start(self) -> None:
        self.standings = Standings()
        self.sizes: dict[int, int] = {}  # of each table
        self.matches: Counter[int] = Counter()

    def read(self, fixtures: Fixtures) -> Sides:
        clubs = self.standings.meet(fixtures)
        members = self.standings.members(fixtures)
        row, sizes, lengths = members.of_fixtures, members.sizes, self._lengths(members.tables, members.sizes)
        above, below = _either_side(
            _projected(self.standings.totals[members.clubs, 0], lengths[members.of_clubs]), members
        )
        totals = self.standings.totals[clubs, :1]
        played, own = totals[..., 0], _projected(totals, lengths[row, None])
        left, above, below = np.maximum(lengths[row, None] - played, 0), above[row], below[row]
        gap = np.where(own >= above, own - below, above - own)
        near = np.exp(-0.5 * (gap / SWING) ** 2 / np.maximum(left, 1))
        # A season that outlasts its expected length has rules that are not known here.
        weight = np.exp((1 - left) / self.run_in) * (left > 0) * (played >= FEWEST_PLAYED)
        weight *= (sizes <= LARGEST_DIVISION)[row, None]  # national teams share no table
        races = weight * np.maximum.reduceat(near, RACES, axis=2)
        return Sides(NAMES, np.concatenate([races, races.max(axis=2, keepdims=True), left], axis=2))

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        played = self.standings.totals[clubs_of(fixtures), 0, :1]
        return unknown_sides(NAMES, played < [1 if name == "matches_left" else FEWEST_PLAYED for name in NAMES])

    def update(self, results: Results) -> None:
        self.standings.count(results)
        self.matches.update(tables_of(results).tolist())

    def _lengths(self, tables: Ints, sizes: Ints) -> Floats:
        """Matches per club. The fixture list is not known ahead, so the longest of the last three seasons is taken."""
        self.sizes.update(zip(tables.tolist(), sizes.tolist(), strict=True))
        meetings = [max(self._meetings(table - back) for back in (1, 2, 3)) for table in tables.tolist()]
        return np.asarray(np.rint(meetings * (sizes - 1)))

    def _meetings(self, table: int) -> float:
        """How often two clubs met."""
        size = self.sizes.get(table, 0)
        return 2 * self.matches[table] / (size * (size - 1)) if size > 1 else 2


def _projected(totals: Floats, length: Floats) -> Floats:
    """A club's points at the end of a season of this length."""
    played, points = totals[..., 0], totals[..., 1]
    left = np.maximum(length - played, 0)
    return np.asarray(points + left * (points + PRIOR_MATCHES * NEUTRAL[0]) / (played + PRIOR_MATCHES))


def _either_side(projected: Floats, members: Members) -> tuple[Floats, Floats]:
    """The points of the clubs just above and just below each line: [table, line]."""
    order, sizes = projected[np.lexsort((-projected, members.of_clubs))], members.sizes[:, None]
    count = np.maximum(np.minimum(LINES + sizes * (LINES < 0), sizes - 1), 1)
    last = sizes.cumsum(axis=0) - 1
    above = last - sizes + count
    return order[np.minimum(above, last)], order[np.minimum(above + 1, last)]
