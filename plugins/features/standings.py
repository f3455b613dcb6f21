"""This season's totals, which every reading of a league table starts from."""

from typing import NamedTuple

import numpy as np

from simulator import Fixtures, Ints, Results

from .sides import PARTS, clubs_of, grown, parts_of, tally_of

NEUTRAL = np.array([1.37, 1.33, 1.33])  # points, goals for and goals against per game, before a first game


def tables_of(fixtures: Fixtures) -> Ints:
    """A number for each fixture's league and season."""
    return fixtures.league_id * 10_000 + fixtures.season


class Members(NamedTuple):
    """The tables that some fixtures are in, in order, and their clubs.

    Attributes:
        of_fixtures, of_clubs: The position of each one's table.
    """

    tables: Ints
    of_fixtures: Ints
    clubs: Ints
    of_clubs: Ints
    sizes: Ints


class Standings:
    """A club joins its table at its first fixture of the season, so no table shows who is still to come."""

    def __init__(self) -> None:
        self.totals = np.zeros((0, PARTS, 4))  # [club, part, played/points/for/against]
        self.table = np.empty(0, int)  # the one that each club is in

    def meet(self, fixtures: Fixtures) -> Ints:
        """The clubs of the fixtures, [side, match]."""
        clubs = clubs_of(fixtures)
        size = int(clubs.max()) + 1
        self.totals, self.table = grown(self.totals, size, 0), grown(self.table, size, -1)
        self.totals[clubs[self.table[clubs] % 10_000 != fixtures.season]] = 0
        self.table[clubs] = tables_of(fixtures)
        return clubs

    def members(self, fixtures: Fixtures) -> "Members":
        own = tables_of(fixtures)
        tables = np.array(sorted(set(own.tolist())))
        row = tables.searchsorted(self.table)
        clubs = np.flatnonzero(tables.take(row, mode="clip") == self.table)
        return Members(
            tables, tables.searchsorted(own), clubs, row[clubs], np.bincount(row[clubs], minlength=len(tables))
        )

    def count(self, results: Results) -> None:
        added = np.ones((2, len(results), 4))
        added[..., 1:] = tally_of(results)
        self.totals[clubs_of(results), parts_of(results)] += added
