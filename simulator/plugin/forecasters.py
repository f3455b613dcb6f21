"""The kinds of plugin that lead to a forecast: feature sets, rankers, models and fusion rules."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from numpy.typing import ArrayLike, NDArray
from pydantic import Field

from ..core.arrays import Floats, Ints
from ..core.forecasts import Forecast, Probabilities
from ..core.matches import Fixtures, Results
from ..core.options import NameList, Options
from ..core.plugin import ByName, Stateful


class FeatureSet(Stateful):
    """Team state, and the features read from it. One instance follows every league."""

    kind, noun = "features", "feature set"
    counts_awarded: ClassVar[bool] = False  # whether `update` also gets matches that were awarded and not played
    # A word in features' names, and the statistic without which it is an error to ask for them by that word.
    rests_on: ClassVar[Mapping[str, str]] = {}
    uses_prices: ClassVar[bool] = False  # if so, it is used only when asked for by name
    allows_missing: ClassVar[bool] = False  # if so, `read` may give NaN for a value that is not known
    # If so, no pattern matches its features, and another set's feature of the same name is used in place of its own.
    named_only: ClassVar[bool] = False
    # For `simulator features --list`. A key is a name or a pattern. `x` also covers `home_x`, `away_x` and `x_diff`.
    meanings: ClassVar[Mapping[str, str]] = {}

    @abstractmethod
    def read(self, fixtures: Fixtures) -> Mapping[str, ArrayLike]:
        """Each feature's finite value for each fixture, under the same names on every matchday.

        A matchday's fixtures may come in several calls, earliest first, with no `update` between them.
        """

    def unknown(self, fixtures: Fixtures) -> Mapping[str, ArrayLike]:
        """For any feature, the fixtures for which `read` has just given a neutral number in place of knowledge.

        Models get that number. To a strategy's `where` the value is not known.
        """
        return {}

    def update(self, results: Results) -> None:
        """Learn from results. They come in date order, and no team plays twice in one call."""


class Ranker(Stateful):
    """Judges how much each feature says about the result."""

    kind, noun = "rankers", "ranker"

    @abstractmethod
    def merits(self, features: Floats, outcome: Ints) -> ArrayLike:
        """A number for each column of `features`; higher is better."""


class Select(Options):
    by: Annotated[Ranker, ByName()] = Field(description="The ranker.")
    top: int = Field(default=6, ge=1, description="How many features to keep.")


class Forecaster(Stateful):
    """Forecasts without learning. One instance serves every league."""

    kind, noun = "models", "model"

    @abstractmethod
    def predict(self, fixtures: Fixtures) -> Forecast | Probabilities:
        """A `Forecast`, or just the home, draw and away probabilities of each fixture."""

    def explain(self) -> dict[str, Any]:
        """For the report, once a season: `rules` (sentences), `weights` or `settings` (names to values)."""
        return {}


class Model(Forecaster):
    """A forecaster that learns. `history` is always the window of played matches, oldest first.

    It never sees a match that lacks one of its features: it does not learn from it, and abstains on it.
    """

    min_history: ClassVar[int] = 1  # with fewer matches the model is not called, and abstains

    features: NameList = Field(default=[], description="Feature sets, feature names, or patterns such as *_diff.")
    select: Select | None = Field(default=None, description="Keep the best features, chosen anew each season.")
    window: int | None = Field(default=1900, ge=1, description="Learn from the most recent N matches; null for all.")
    refit: Literal["matchday", "season"] = Field(default="matchday", description="How often the model learns.")
    pool: Literal["league", "all"] = Field(default="league", description="One model per league, or one for all.")

    def prepare(self, history: Results) -> None:
        """Choose structure: scaling, hyperparameters, rules.

        Called before `fit` at a season's first matchday, and again whenever a thin window has doubled.
        """

    @abstractmethod
    def fit(self, history: Results) -> None:
        """Solve for the parameters from scratch."""

    def update(self, history: Results, new: Results) -> None:
        """Reach what `fit(history)` would, faster. `new` is the end of `history` that the model has not seen."""
        self.fit(history)


class Fusion(Stateful):
    """Merges a committee's forecasts. `opinions[match, member]` is three probabilities, or NaN for an abstention.

    In every match that a rule is given, at least one member has an opinion.
    """

    kind, noun = "fusions", "fusion rule"

    def fit(self, opinions: Floats, outcome: Ints) -> None:
        """Learn from the members' earlier out-of-sample forecasts, oldest first. Not called until there are some."""

    @abstractmethod
    def fuse(self, opinions: Floats) -> ArrayLike:
        """Home, draw and away probabilities for each match."""

    def weights(self) -> ArrayLike | None:
        """How much each member counts at present, for the report."""
        return None


class ForecastTable(Forecaster):
    """A list of forecasts. The engine finds each row's match, so that the plugin never sees the matches to come."""

    aliases: dict[str, str] = Field(
        default={}, description="The data's name for a team that the schedules do not identify."
    )

    @abstractmethod
    def table(self) -> Mapping[str, NDArray[Any]]:
        """The columns date, home, away, probabilities [row, outcome], file and line, and perhaps league."""

    def predict(self, fixtures: Fixtures) -> list[None]:
        """Not called by the engine."""
        return [None] * len(fixtures)
