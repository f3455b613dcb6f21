"""What a scenario says."""

import re
from graphlib import CycleError, TopologicalSorter
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from ..analysis.walk_forward import Choosing
from ..core.errors import suggest
from ..core.money import LARGEST_AMOUNT
from ..core.options import File, NameList, Options, mistake
from ..core.plugin import ByName
from ..core.quotes import SHARPEST, seconds_in
from ..data.options import DataOptions
from ..engine.betting.strategy import Bookmaker, Moment, Share, Strategy, Terms
from ..engine.clock import Period
from ..engine.forecasting.committee import Committee
from ..plugin.forecasters import FeatureSet, Forecaster


def _season_range(value: Any) -> tuple[int, int]:
    text = "-".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    season = r"(\d{4})(?:/(?:\d{2}|\d{4}))?"
    text = re.sub(
        r"^(\d{4})-(\d{2})$", lambda both: both[1] if (int(both[1]) + 1) % 100 == int(both[2]) else both[0], text
    )
    match = re.fullmatch(rf"{season}(?:\s*(?:[-–—]|to|\.\.)\s*{season})?", text.strip())
    if not match or int(match[2] or match[1]) < int(match[1]) or (isinstance(value, list) and len(value) > 1):
        raise ValueError(f"write one season or a range, such as 2015 or 2015-2024, not {value}; 2015 is 2015/16")
    return int(match[1]), int(match[2] or match[1])


def _length_of_time(value: Any) -> str:
    seconds_in(span := str(value).strip().lower())
    return span


Seasons = Annotated[
    tuple[int, int],
    BeforeValidator(_season_range, json_schema_input_type=int | str),
    PlainSerializer(lambda seasons: "{}-{}".format(*seasons)),
]


class Betting(Terms):
    leagues: NameList | None = Field(default=None, description="Forecast and bet on; default: all that are replayed.")
    seasons: Seasons | None = Field(default=None, description="2015-2024 or 2015; default: all but the first.")
    warmup: int = Field(default=2, ge=0, description="Earlier seasons that are forecast unscored, to learn from.")
    matchday: Period = Field(
        default="round", description="Rounds are Friday to Monday and Tuesday to Thursday. Unless `at` is early: date."
    )
    at: Moment = Field(default="early", description="When bets are placed: early, close, or a time such as 24h or 90m.")
    max_age: Annotated[str, BeforeValidator(_length_of_time)] = Field(
        default="24h", description="A timed quote that is older than this no longer stands."
    )
    closing: Bookmaker = Field(default=SHARPEST, description="Whose closing prices CLV is measured against.")
    haircut: Share = Field(default=0.0, description="The share of each price's winnings that cannot be had.")
    bankroll: float = Field(default=1000.0, ge=0.01, le=LARGEST_AMOUNT, description="What each strategy starts with.")
    reset: Literal["never", "season"] = Field(default="never", description="When the bankroll starts afresh.")
    histories: int = Field(default=1000, ge=0, le=100_000, description="Resampled for the risk of ruin; 0 for none.")
    all_bets: bool = Field(default=False, description="Keep every variant's bets, however large a sweep is.")

    @model_validator(mode="after")
    def _usual_matchday(self) -> Self:
        vars(self)["matchday"] = self.timed(self.at).matchday  # which leaves it a default
        return self

    def timed(self, at: str) -> "Betting":
        """With bets placed at another time."""
        moved = self.model_copy(update={"at": at})
        if "matchday" not in self.model_fields_set:
            vars(moved)["matchday"] = "round" if at == "early" else "date"
        return moved


def _by(value: Any) -> Any:
    return {"by": value} if isinstance(value, str) else value


class Scenario(Options):
    name: str = Field(default="", description="The report's title.")
    data: DataOptions = Field(default_factory=DataOptions, description="The matches to replay.")
    plugins: list[File] = Field(default=[], description="Plugin files, besides the installed plugins.")
    betting: Betting = Field(default_factory=Betting, description="What is bet on, and on what terms.")
    features: dict[str, Annotated[FeatureSet, ByName()]] = Field(default={}, description="Options of feature sets.")
    models: dict[str, Annotated[Forecaster, ByName()]] = Field(default={}, description="Forecasters, by your names.")
    committees: dict[str, Committee] = Field(default={}, description="Forecasters that fuse others.")
    strategies: dict[str, Strategy] = Field(default={}, description="Ways of betting, each with its own bankroll.")
    sweep: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        default={}, description="Keys and values to try."
    )
    choose: Annotated[Choosing | None, BeforeValidator(_by, json_schema_input_type=Choosing | str | None)] = Field(
        default=None, description="How a sweep chooses each season's variant. With it, `predict` follows the choice."
    )

    @property
    def forecasters(self) -> list[str]:
        return [*self.models, *self.committees]

    def in_order(self) -> list[str]:
        """The committees, each after any that sits in it."""
        if not self.committees:
            return []
        order = TopologicalSorter({name: committee.members for name, committee in self.committees.items()})
        return [name for name in order.static_order() if name in self.committees]

    def by_time(self) -> list["Scenario"]:
        """A scenario for each time at which strategies bet. What is known differs, so each has its own forecasts.

        Those at another time than `betting.at` have it in their names, as in `goals[at=2h]`.
        """
        times: dict[str, dict[str, Strategy]] = {}
        for name, strategy in self.strategies.items():
            times.setdefault(strategy.at or self.betting.at, {})[name] = strategy
        parts = []
        if usual := times.pop(self.betting.at, None):
            parts.append(self.model_copy(update={"strategies": usual}))
        for at, strategies in times.items():
            parts.append(self._at(at, strategies, renamed=len(times) + bool(usual) > 1))
        return parts or [self]

    def _at(self, at: str, strategies: dict[str, Strategy], renamed: bool) -> "Scenario":
        new = {name: f"{name}[at={at}]" if renamed else name for name in self.forecasters}
        committees = {
            new[name]: each.model_copy(update={"members": [new[member] for member in each.members]})
            for name, each in self.committees.items()
        }
        strategies = {
            name: each.model_copy(update={"forecast": new.get(each.forecast or "")})
            for name, each in strategies.items()
        }
        models = {new[name]: model for name, model in self.models.items()}
        parts = {"models": models, "committees": committees, "strategies": strategies}
        return self.model_copy(update={"betting": self.betting.timed(at), **parts})

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if not self.models and not self.strategies:
            raise mistake("a scenario needs `models` or `strategies`. `simulator init` writes an example")
        for name, committee in self.committees.items():
            if name in self.models:
                raise mistake(f"a model is also named '{name}'. Rename one", "committees", name)
            if len(set(committee.members)) < len(committee.members):
                raise mistake("a member is listed twice", "committees", name, "members")
            for member in committee.members:
                self._check_forecaster(member, "committees", name, "members")
        try:
            self.in_order()
        except CycleError as error:
            circle = error.args[1]
            raise mistake(f"a committee cannot sit in itself: {' > '.join(circle)}", "committees", circle[0]) from None
        for name, strategy in self.strategies.items():
            self.strategies[name] = self._checked(name, strategy)
        return self

    def _checked(self, name: str, strategy: Strategy) -> Strategy:
        for key, rule in (("pick", strategy.pick), ("stake", strategy.stake)):
            if rule.markets and (other := set(strategy.markets or self.betting.markets or ()) - set(rule.markets)):
                raise mistake(f"'{rule.type}' cannot bet on {min(other)}. Set `markets`", "strategies", name, key)
            if rule.needs_forecast:
                strategy = self._with_forecast(name, strategy, f"the {key} rule '{rule.type}'")
        if strategy.where_needs_forecast:
            strategy = self._with_forecast(name, strategy, "a `where` that reads `probability` or `edge`")
        if strategy.forecast is not None:
            self._check_forecaster(strategy.forecast, "strategies", name, "forecast")
        return strategy

    def _with_forecast(self, name: str, strategy: Strategy, who: str) -> Strategy:
        if strategy.forecast is not None:
            return strategy
        if len(self.forecasters) != 1:
            remedy = f"Set `forecast` to one of: {', '.join(self.forecasters)}" if self.models else "Add a model"
            raise mistake(f"{who} needs a forecast. {remedy}", "strategies", name)
        return strategy.model_copy(update={"forecast": self.forecasters[0]})

    def _check_forecaster(self, name: str, *place: str) -> None:
        if name not in self.forecasters:
            raise mistake(f"no model or committee is named '{name}'. {suggest(name, self.forecasters)}", *place)
