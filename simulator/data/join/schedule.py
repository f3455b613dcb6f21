"""Who played whom on which day, in the numbers that the matcher works with."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ...core.arrays import Dates, Floats, Ints, Names
from ...core.errors import SimulatorError
from ..clean.teams import name_key

NO_SCORE = -1
MOST_CANDIDATES = 40_000_000
_DAYS = 2**20  # more than lie between any two dates


@dataclass(frozen=True)
class Schedule:
    """Matches between numbered clubs.

    Attributes:
        clubs: [match, side]
        score: One number for each score, or NO_SCORE.
        names, keys: Each club's name as written, and without case or spacing after any alias.
    """

    day: Ints
    clubs: Ints
    score: Ints
    names: Names
    keys: Names

    @classmethod
    def of(
        cls,
        date: Dates,
        home: Names,
        away: Names,
        within: Names | None = None,
        goals: tuple[Floats, Floats] | None = None,
        aliases: Mapping[str, str] | None = None,
    ) -> Self:
        """A club is a name `within` a league or country, since two of those may each have an Arsenal."""
        written = np.stack([home, away], axis=1).ravel()
        name, names = pd.factorize(written)
        group = 0 if within is None else pd.factorize(within)[0].repeat(2)
        clubs, distinct = pd.factorize(group * len(names) + name)
        names = names[distinct % max(len(names), 1)]
        renamed = {name_key(old): name_key(new) for old, new in (aliases or {}).items()}
        keys = np.array([renamed.get(key, key) for key in map(name_key, names)], object)
        score = np.full(len(date), np.nan) if goals is None else goals[0] * 100 + goals[1]
        return cls(
            date.astype(np.int64), clubs.reshape(-1, 2), np.nan_to_num(score, nan=NO_SCORE).astype(int), names, keys
        )

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, rows: Ints) -> Self:
        return type(self)(self.day[rows], self.clubs[rows], self.score[rows], self.names, self.keys)

    def meetings(self, home: Ints, away: Ints) -> Ints:
        """One number for each two of its clubs, and −1 where either is −1."""
        return np.where(np.minimum(home, away) < 0, -1, home * len(self.names) + away)

    def describe(self, row: int) -> str:
        return f"{' v '.join(self.names[self.clubs[row]])} on {np.datetime64(int(self.day[row]), 'D')}"


def near(
    key: Ints | int, day: Ints | int, other_key: Ints | int, other_day: Ints | int, days: int = 1
) -> tuple[Ints, Ints]:
    """Every pair of rows, one from each list, with equal keys and at most `days` apart. In order of the first."""
    wanted, there = np.asarray(key * _DAYS + day), np.asarray(other_key * _DAYS + other_day)
    order = np.argsort(there, kind="stable")
    first = there[order].searchsorted(wanted - days)
    count = there[order].searchsorted(wanted + days, "right") - first
    if count.sum() > MOST_CANDIDATES:
        raise SimulatorError("Too many matches fall on the same days to pair them. Read fewer with data.leagues.")
    rows = np.arange(len(wanted)).repeat(count)
    return rows, order[np.arange(len(rows)) + (first - count.cumsum() + count).repeat(count)]
