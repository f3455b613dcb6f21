"""The kinds of plugin that supply matches: those that read a layout of file, and those that invent a league."""

from abc import abstractmethod
from collections.abc import Collection, Mapping
from typing import Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from ..core.arrays import Bools
from ..core.dataset import Matches
from ..core.markets import Markets
from ..core.plugin import Plugin
from ..core.quotes import BACK, UNNAMED
from ..core.table import Header, Table

LINE = "line"  # in a `Price`, in place of a selection
EVERY = "*"  # in place of the bookmaker, for a line that they all share


class Price(NamedTuple):
    """What a column of odds holds.

    Attributes:
        selection: Or "line", for a column that holds the line of the bookmaker's quotes ("*" for everyone's).
        line: Where the heading gives it.
        at: early, close, or a time before kick-off such as 60m.
        stale_from: The date from which the publisher no longer kept these prices up to date.
    """

    market: str
    selection: str
    bookmaker: str = UNNAMED
    line: float | None = None
    at: str = "early"
    side: str = BACK
    stale_from: str | None = None


Columns: TypeAlias = Mapping[Any, Any]  # by the name of a fact or a price, or by `Price`


class Source(Plugin):
    """A publisher's layout: which of a table's columns hold which facts and prices."""

    kind, noun = "sources", "source"

    date_order: ClassVar[str | None] = None  # day-first or month-first, where the dates themselves do not show
    timezone: ClassVar[str] = "UTC"  # of times that name none
    known_before: ClassVar[tuple[str, ...]] = ()  # your own names for numbers that were known before kick-off
    example: ClassVar[str] = ""  # a few rows of such a file, for `plugin check`

    @abstractmethod
    def recognises(self, header: Header) -> bool:
        """Whether a table with this header is in the layout."""

    @abstractmethod
    def read(self, table: Table) -> Columns:
        """A column of the table, or a value for each row, under each name that `data.columns` takes, or `Price`.

        The columns that are left are read by their headings, as in a user's own table.
        """

    def ignores(self, heading: str) -> bool:
        """Whether a column that `read` has left is not to be read at all."""
        return False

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
        """As `read`, with arrays of dates, names and numbers, and with prices in at least the `wanted` markets."""

    def recognises(self, header: Header) -> bool:
        return False

    def read(self, table: Table) -> Columns:
        return {}
