"""All that the data says about its matches, the future included. No forecaster or strategy is handed it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from .arrays import Bools, Dates, Floats, Ints, Names, Rows, Times, numbered, read_only
from .devig import devig
from .markets import Markets, result_market
from .prices import Prices
from .quotes import AVERAGE, CLOSE, EARLY, EXCHANGE, PINNACLE, SHARPEST, Listing, Quotes

UNPLAYED, PLAYED, AWARDED = range(3)
MATCH_COLUMNS = ["date", "league", "season", "home", "away"]  # by which tables name a match
# Facts: 1 where a score has the right result, but this much of it is not known.
INEXACT = {"total": "total_is_inexact", "margin": "margin_is_inexact"}


class Note(NamedTuple):
    """Something that was set aside or looks wrong."""

    kind: str
    file: str
    line: int
    reason: str
    match: str = ""  # in a run, the match that the line holds, if it is one of the run's own


class Fact(NamedTuple):
    """A number about each match, NaN where there is none."""

    values: Floats
    known_before: bool  # kick-off; otherwise it becomes known with the result
    source: str


@dataclass(frozen=True)
class Matches:
    """A column for each attribute. Date, league, home and away identify a match, and give the canonical order.

    Attributes:
        kickoff: NaT where it is not known.
        country: A club is a name within a country; "" where the data does not say.
        status: UNPLAYED, PLAYED or AWARDED. Bets stand only on a played match.
        home_goals: After 90 minutes; NaN where there is no score. So too for the other goals.
        source, file, line: Where the match was read.
    """

    date: Dates
    kickoff: Times
    league: Names
    country: Names
    season: Ints
    home: Names
    away: Names
    neutral: Bools
    status: Ints
    home_goals: Floats
    away_goals: Floats
    half_time_home_goals: Floats
    half_time_away_goals: Floats
    source: Names
    file: Names
    line: Ints

    def __len__(self) -> int:
        return len(self.date)

    @property
    def played(self) -> Bools:
        """Whether each match was played to a result."""
        return np.asarray(self.status == PLAYED)

    @property
    def awarded(self) -> Bools:
        """Whether each match's score was awarded without play."""
        return np.asarray(self.status == AWARDED)

    def columns(self, rows: Rows = slice(None)) -> dict[str, Any]:
        """Every column by name, for some `rows` or all."""
        return {each.name: getattr(self, each.name)[rows] for each in fields(Matches)}

    def describe(self, row: int | np.integer[Any]) -> str:
        """The match in a `row`, in words for a message."""
        return f"{self.home[row]} v {self.away[row]} on {self.date[row]}"

    def place(self, row: int | np.integer[Any]) -> str:
        """The file and line that a `row` was read from."""
        return f"{self.file[row]}, line {self.line[row]}"

    def note(self, kind: str, row: int | np.integer[Any], reason: str) -> Note:
        """A note of some `kind` on a `row`, giving the `reason`."""
        return Note(kind, self.file[row], int(self.line[row]), reason)


@dataclass(frozen=True)
class Dataset(Matches):
    """Matches with their quotes and facts."""

    markets: Markets
    quotes: dict[Listing, Quotes]
    facts: dict[str, Fact]
    notes: tuple[Note, ...] = ()
    digests: dict[str, str] = field(default_factory=dict)  # each file's SHA-256
    synthetic: bool = False
    joins: tuple[dict[str, Any], ...] = ()  # for each entry of data.join, its pairs of names and its coverage

    def __getitem__(self, rows: Rows) -> "Dataset":
        kept, new_rows = np.arange(len(self))[rows], np.full(len(self), -1, np.int32)
        new_rows[kept] = np.arange(len(kept))
        if np.array_equal(new_rows, np.arange(len(self))):
            return self
        quotes = {listing: each.renumbered(new_rows) for listing, each in self.quotes.items()}
        return replace(
            self,
            **self.columns(kept),
            quotes={listing: each for listing, each in quotes.items() if len(each)},
            facts={name: fact._replace(values=fact.values[kept]) for name, fact in self.facts.items()},
        )

    @staticmethod
    def concatenate(parts: Sequence["Dataset"]) -> "Dataset":
        """Their rows end to end."""
        edges = np.cumsum([0, *map(len, parts)]).tolist()
        quotes: dict[Listing, list[Quotes]] = defaultdict(list)
        facts: dict[str, Fact] = {}
        for part, (start, stop) in zip(parts, pairwise(edges), strict=True):
            for listing, each in part.quotes.items():
                quotes[listing].append(Quotes(each.match + start, each.line, each.moment, each.odds))
            for name, fact in part.facts.items():
                if name not in facts:
                    facts[name] = fact._replace(values=np.full(edges[-1], np.nan))
                facts[name].values[start:stop] = fact.values
        names = [each.name for each in fields(Matches)]
        columns: dict[str, Any] = {name: np.concatenate([getattr(part, name) for part in parts]) for name in names}
        return Dataset(
            **columns,
            markets=parts[0].markets,
            quotes={listing: Quotes.concatenate(quotes[listing]) for listing in sorted(quotes)},
            facts=dict(sorted(facts.items())),
            notes=tuple(note for part in parts for note in part.notes),
            digests={file: digest for part in parts for file, digest in part.digests.items()},
            synthetic=any(part.synthetic for part in parts),
        )

    @property
    def outcome(self) -> Ints:
        """0 for a home win, 1 for a draw and 2 for an away win. It is 1 too where there is no score."""
        return 1 - np.sign(np.nan_to_num(self.home_goals - self.away_goals)).astype(np.int64)

    def in_leagues(self, leagues: Collection[str]) -> Bools:
        names, codes = numbered(self.league)
        return np.isin(names, list(leagues))[codes]

    def in_order(self) -> "Dataset":
        return self[np.lexsort((*(numbered(names)[1] for names in (self.away, self.home, self.league)), self.date))]

    def settles(self, market: str) -> Bools:
        """Whether each match was played, and enough of its score is known to settle bets in a `market`."""
        needs, known = self.markets[market].depends_on, self.played
        for part, name in INEXACT.items():
            if name in self.facts and needs in (part, "score"):
                known &= self.facts[name].values != 1
        return known

    def quotes_at(self, moment: float) -> dict[Listing, Quotes]:
        standing = {listing: each.as_of(moment) for listing, each in self.quotes.items()}
        return {listing: each for listing, each in standing.items() if len(each)}

    def prices(self, moment: float) -> Prices:
        return Prices.of(self.quotes_at(moment), self.markets, len(self))

    def reference(self, moment: float, bookmaker: str, market: str, lines: Floats | None = None) -> Floats:
        """As `Prices.reference`, without laying out everyone else's prices. `lines` replaces each match's main line."""
        sources = (PINNACLE, EXCHANGE, AVERAGE) if bookmaker == SHARPEST else (bookmaker,)
        listings = self.quotes.keys() & {Listing(market, each) for each in sources}
        quotes = {listing: self.quotes[listing].as_of(moment) for listing in listings}
        if lines is not None:
            quotes = {listing: each.at_lines(lines) for listing, each in quotes.items()}
        return Prices.of(quotes, self.markets, len(self)).reference(bookmaker, market)

    def fair(self, moment: float, bookmaker: str) -> Floats:
        """The margin-free chances of home, draw and away by a bookmaker's prices. Many figures rest on them."""
        if (moment, bookmaker) not in self._fair:
            odds = self.reference(moment, bookmaker, result_market(self.markets).type)
            self._fair[moment, bookmaker] = read_only(devig(odds))
        return self._fair[moment, bookmaker]

    @cached_property
    def _fair(self) -> dict[tuple[float, str], Floats]:
        return {}

    @cached_property
    def early(self) -> Prices:
        return self.prices(EARLY)

    @cached_property
    def closing(self) -> Prices:
        return self.prices(CLOSE)

    @property
    def stats(self) -> dict[str, Floats]:
        """The facts that are known only after the match."""
        return {name: fact.values for name, fact in self.facts.items() if not fact.known_before}

    @property
    def extra(self) -> dict[str, Floats]:
        """Those that are known before it."""
        return {name: fact.values for name, fact in self.facts.items() if fact.known_before}
