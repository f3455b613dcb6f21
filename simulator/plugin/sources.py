"""The kinds of plugin that supply matches: those that read a layout of file, and those that invent a league."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Bools
from ..core.dataset import Matches
from ..core.markets import Markets
from ..core.plugin import Plugin
from ..core.quotes import BACK, UNNAMED
from ..core.table import Header, Table, heading_key

LINE = "line"  # in a `Price`, in place of a selection
EVERY = "*"  # in place of the bookmaker, for a line that they all share


class Price(NamedTuple):
    """What a column of odds holds. With no market and selection, the row's own `market` and `selection` say.

    Attributes:
        selection: Or "line", for a column that holds the line of the bookmaker's quotes ("*" for everyone's).
        line: Where the heading gives it.
        at: early, close, or a time before kick-off such as 60m.
        stale_from: The date from which the publisher no longer kept these prices up to date.
    """

    market: str = ""
    selection: str = ""
    bookmaker: str = UNNAMED
    line: float | None = None
    at: str = "early"
    side: str = BACK
    stale_from: str | None = None


Columns: TypeAlias = Mapping[Any, Any]  # by the name of a fact or a price, or by `Price`


class Source(Plugin):
    """A publisher's layout: which of a table's columns hold which facts and prices.

    Attributes:
        date_order: day-first or month-first, where the dates themselves do not show.
        timezone: Of times that name none. With None they are not read, unless the user gives `data.timezone`.
        known_before: The numbers that were known before kick-off, by their headings or your own names.
        known_after: Those that the user may not declare as known before.
        leaks: Headings that look safe and are not, each with the reason. They are never read.
        unused: Headings that are not read, because they say nothing new.
        example: A few rows of such a file, or a small JSON document, for `plugin check`.
    """

    kind, noun = "sources", "source"

    date_order: ClassVar[str | None] = None
    timezone: ClassVar[str | None] = "UTC"
    known_before: ClassVar[tuple[str, ...]] = ()
    known_after: ClassVar[tuple[str, ...]] = ()
    leaks: ClassVar[Mapping[str, str]] = {}
    unused: ClassVar[tuple[str, ...]] = ()
    example: ClassVar[str] = ""

    @abstractmethod
    def recognises(self, header: Header) -> bool:
        """Whether a table with this header is in the layout."""

    @abstractmethod
    def read(self, table: Table) -> Columns:
        """A column of the table, or a value for each row, under each name that `data.columns` takes, or `Price`.

        The columns that are left are read by their headings, as in a user's own table. One text for `league` gives
        way to the user's `data.league`.
        """

    def records(self, document: Any) -> Iterable[Mapping[str, Any]]:
        """The rows of a JSON document that is in this publisher's own shape, and none for any other.

        A plain list of objects needs no method: it becomes a table with headings such as `goals.h`.
        """
        return ()

    def rows(self, table: Table) -> Iterable[bool] | None:
        """Which rows to read, if not all."""
        return None

    def snapshots(self, table: Table) -> bool | None:
        """Whether each time lists all of a match's quotes, so a missing one is withdrawn. None if the rows show."""
        return None

    def odds_format(self, table: Table) -> str | None:
        """`decimal`, `fractional` or `american`, if the layout tells. Otherwise `data.odds_format` does."""
        return None

    def ignores(self, heading: str) -> bool:
        """Whether a column that `read` has left is not to be read at all."""
        return heading_key(heading) in map(heading_key, self.unused)

    def awarded(self, matches: Matches) -> tuple[Bools, Mapping[int, str]]:
        """Which of all the source's matches were awarded and not played, and a remark on any row."""
        return np.zeros(len(matches), bool), {}


class InventedSource(Source):
    """A source that reads no file. Its options are those under `data.synthetic`."""

    @property
    @abstractmethod
    def size(self) -> int:
        """How many matches it makes."""

    @abstractmethod
    def invent(self, markets: Markets, wanted: Collection[str]) -> Columns:
        """As `read`, with arrays of dates, names and numbers.

        `wanted` has the markets, bookmakers and sides that the scenario uses, and `lines` and `times` if it uses
        several lines or a time before kick-off. There must be prices for at least these.
        """

    def recognises(self, header: Header) -> bool:
        """No file is its own."""
        return False

    def read(self, table: Table) -> Columns:
        """Never called."""
        return {}
