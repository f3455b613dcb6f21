"""All that the data says about its matches, the future included. Only the engine's history reads it."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..core.arrays import Bools, Dates, Floats, Ints, Names, Rows
from ..core.prices import Prices


class Note(NamedTuple):
    """Something that was set aside or looks wrong."""

    kind: str
    file: str
    line: int
    reason: str


@dataclass(frozen=True)
class Dataset:
    """A column for each fact, with matches in the canonical order: date, league, home, away."""

    date: Dates
    league: Names
    country: Names  # a club is a name within a country; "" where the data does not say
    season: Ints
    home: Names
    away: Names
    home_goals: Floats  # NaN if not played
    away_goals: Floats
    awarded: Bools
    early: Prices
    closing: Prices
    stats: dict[str, Floats] = field(default_factory=dict)  # known after the match
    extra: dict[str, Floats] = field(default_factory=dict)  # known before it
    notes: tuple[Note, ...] = ()
    sources: dict[str, str] = field(default_factory=dict)  # each file's SHA-256
    synthetic: bool = False

    def __len__(self) -> int:
        return len(self.date)

    def __getitem__(self, rows: Rows) -> "Dataset":
        columns = {name: value[rows] for name, value in vars(self).items() if isinstance(value, np.ndarray | Prices)}
        stats, extra = ({name: values[rows] for name, values in group.items()} for group in (self.stats, self.extra))
        return replace(self, **columns, stats=stats, extra=extra)  # type: ignore[arg-type]

    @property
    def played(self) -> Bools:
        return ~np.isnan(self.home_goals) & ~self.awarded

    def offered(self, at: str) -> Prices:
        """The prices that bets are struck at: `early`, or those of the `close`."""
        return self.early if at == "early" else self.closing

    def in_order(self) -> "Dataset":
        return self[np.lexsort((*(names.astype(str) for names in (self.away, self.home, self.league)), self.date))]
