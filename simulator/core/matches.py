"""What a plugin sees of matches: fixtures before they are played, results afterwards."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from .arrays import Bools, Dates, Floats, Ints, Names, Rows, Times, read_only
from .prices import Prices

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")


@dataclass
class KnownColumns:
    """Columns that the replay fills in as time passes. A row holds nothing until its matchday comes."""

    columns: dict[str, Any]  # arrays, and for prices packed tables
    prices: Mapping[str, Prices]  # the layout of each column of prices
    labels: Mapping[str, tuple[str, ...]]
    features: Callable[[slice | Ints, Ints], Floats]  # gives some rows and columns of them


@dataclass(frozen=True)
class FeatureColumns:
    """The features that one plugin sees, and where they are kept."""

    names: tuple[str, ...] = ()
    columns: Ints = field(default_factory=lambda: np.empty(0, np.intp))


NO_FEATURES = FeatureColumns()


class _Column(Generic[T]):
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, matches: "Fixtures", owner: type | None = None) -> T:
        if matches is None:
            return self
        values = matches._known.columns[self.name][matches._rows]
        values.setflags(False)  # `write`, which is slower to give by name
        return values  # type: ignore[no-any-return]


class Fixtures:
    """Matches as known before kick-off, in order of date, league, home and away. Each attribute is a read-only array.

    Index it with a slice, a mask or positions for some of the matches.

    Attributes:
        id: Grows with time, and stays with the match when it becomes a result.
        date: The day of the match.
        kickoff: In UTC. NaT where the data has no time.
        neutral: Whether neither team is at home.
        league: The league's name.
        season: The year in which the season began.
        home: The home team's name.
        away: The away team's name.
        league_id: Leagues are numbered from 0, in order of first appearance.
        home_id: So are clubs. A club keeps its number in every division of its country.
        away_id: As `home_id`.
    """

    __slots__ = ("_inputs", "_known", "_rows")
    _plain: ClassVar[tuple[str, ...]] = ("date", "league", "season", "home", "away")

    id = _Column[Ints]()
    date = _Column[Dates]()
    kickoff = _Column[Times]()
    neutral = _Column[Bools]()
    league = _Column[Names]()
    season = _Column[Ints]()
    home = _Column[Names]()
    away = _Column[Names]()
    league_id = _Column[Ints]()
    home_id = _Column[Ints]()
    away_id = _Column[Ints]()

    def __init__(self, known: KnownColumns, rows: slice | Ints, inputs: FeatureColumns = NO_FEATURES) -> None:
        self._known, self._rows, self._inputs = known, rows, inputs

    def __len__(self) -> int:
        rows = self._rows
        return int(rows.stop - rows.start) if isinstance(rows, slice) else len(rows)

    def __getitem__(self, rows: Rows) -> Self:
        """Some of the matches, by slice, mask or positions."""
        return type(self)(self._known, np.atleast_1d(self.id[rows]), self._inputs)

    def __repr__(self) -> str:
        return f"<{len(self)} {type(self).__name__.lower()}>"

    def describe(self, row: int | np.integer[Any]) -> str:
        """The match in a `row`, in words for a message."""
        return f"{self.home[row]} v {self.away[row]} on {self.date[row]}"

    @property
    def odds(self) -> Prices:
        """The prices on offer."""
        return self._prices("odds")

    @property
    def opening(self) -> Prices:
        """The first prices that were known. For bets at early prices that have no time, these are `odds`."""
        return self._prices("opening" if "opening" in self._known.prices else "odds")

    @property
    def has_opening(self) -> bool:
        """Whether `opening` can be earlier than `odds`."""
        return "opening" in self._known.prices

    @property
    def extra(self) -> dict[str, Floats]:
        """The data's own columns that are declared as known before the match."""
        return self._labelled("extra")

    @property
    def stat_names(self) -> tuple[str, ...]:
        """What `Results.stats` will hold."""
        return self._known.labels["stats"]

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The names of the columns of `features`."""
        return self._inputs.names

    @property
    def features(self) -> Floats:
        """The plugin's features as they stood before each match: [match, feature]."""
        columns = self._inputs.columns
        return read_only(self._known.features(self._rows, columns) if len(columns) else np.empty((len(self), 0)))

    def feature(self, name: str) -> Floats:
        """The column of `features` that has this `name`."""
        return read_only(self._known.features(self._rows, self._inputs.columns[[self.feature_names.index(name)]])[:, 0])

    def with_features(self, features: FeatureColumns) -> Self:
        """The same matches with another plugin's `features`. The engine calls this."""
        return type(self)(self._known, self._rows, features)

    def to_frame(self) -> "pd.DataFrame":
        """The matches and their features, a row each."""
        import pandas as pd

        features = dict(zip(self.feature_names, self.features.T, strict=True))
        return pd.DataFrame({name: getattr(self, name) for name in self._plain} | self._more_columns() | features)

    def _more_columns(self) -> dict[str, Floats]:
        return self.extra

    def _prices(self, name: str) -> Prices:
        layout = self._known.prices[name]
        return Prices(read_only(self._known.columns[name][self._rows]), layout.books, layout.shapes)

    def _labelled(self, name: str) -> dict[str, Floats]:
        return dict(zip(self._known.labels[name], read_only(self._known.columns[name][self._rows]).T, strict=True))


class Results(Fixtures):
    """Matches that are over. They have everything that `Fixtures` have.

    Attributes:
        home_goals: After 90 minutes.
        away_goals: After 90 minutes.
        half_time_home_goals: NaN where not recorded.
        half_time_away_goals: NaN where not recorded.
        outcome: 0 for a home win, 1 for a draw and 2 for an away win.
        played: Always true in a model's history.
        awarded: Whether the score was awarded without play.
        market: The last margin-free chances of the three outcomes: closing, else early, else NaN.
    """

    __slots__ = ()
    _plain = (*Fixtures._plain, "home_goals", "away_goals", "outcome")

    home_goals = _Column[Ints]()
    away_goals = _Column[Ints]()
    half_time_home_goals = _Column[Floats]()
    half_time_away_goals = _Column[Floats]()
    outcome = _Column[Ints]()
    played = _Column[Bools]()
    awarded = _Column[Bools]()
    market = _Column[Floats]()

    @property
    def closing(self) -> Prices:
        """The closing prices."""
        return self._prices("closing")

    @property
    def stats(self) -> dict[str, Floats]:
        """Match statistics such as `home_shots`, and the data's own columns; NaN where not recorded."""
        return self._labelled("stats")

    def _more_columns(self) -> dict[str, Floats]:
        return self.extra | self.stats
