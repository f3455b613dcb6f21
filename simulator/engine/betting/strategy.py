"""A strategy's description, and which strategies can be run as one."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Annotated, Any, Literal, Self, TypeVar

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from ...core.conditions.condition import Condition, Parameter
from ...core.conditions.vocabulary import FROM_THE_FORECAST
from ...core.errors import suggest
from ...core.options import Options, mistake
from ...core.plugin import ByName
from ...core.quotes import AVERAGE, BACK, BEST, EXCHANGE_COMMISSION, EXCHANGES, LAY, moment_named
from ...plugin.rules import Pick, Rule, Stake
from .limits import Limits
from .where import shape_of

R = TypeVar("R", bound=Rule)
MOST_LINES = 100


def _lower_case_list(value: Any) -> list[str]:
    return [str(each).lower() for each in (value if isinstance(value, list | tuple) else [value])]


def _installed(names: list[str], info: ValidationInfo) -> list[str]:
    markets = (info.context or {})["registry"].markets
    if unknown := [name for name in names if name not in markets]:
        raise ValueError(f"unknown market '{unknown[0]}'. {suggest(unknown[0], markets)}")
    return [name for name in markets if name in names]


def _bookmaker(name: str) -> str:
    return "-".join(name.lower().split())


MarketNames = Annotated[
    list[str],
    Field(min_length=1),
    BeforeValidator(_lower_case_list, json_schema_input_type=list[str] | str),
    AfterValidator(_installed),
]
Bookmaker = Annotated[str, AfterValidator(_bookmaker)]
Share = Annotated[float, Field(ge=0, lt=1)]


def _lower_case(value: Any) -> Any:
    return value.strip().lower() if isinstance(value, str) else value


def _moment(value: Any) -> str:
    moment_named(name := str(value).strip().lower())
    return name


def _bookmakers(value: Any) -> str | list[str]:
    names = value.split(",") if isinstance(value, str) else value
    if not (
        isinstance(names, list | tuple) and names and all(isinstance(name, str) and name.strip() for name in names)
    ):
        raise ValueError("give a bookmaker, average, best, or a list of bookmakers")
    names = list(dict.fromkeys(map(_bookmaker, names)))
    if len(names) > 1 and {AVERAGE, BEST} & set(names):
        raise ValueError("a list names the bookmakers where you have accounts, so it cannot hold average or best")
    return names if len(names) > 1 else names[0]


def _lines(value: Any) -> str | list[float]:
    if _lower_case(value) in ("main", "all"):
        return str(_lower_case(value))
    lines = value if isinstance(value, list | tuple) else [value]
    if not 0 < len(lines) <= MOST_LINES or not all(
        isinstance(each, int | float) and each * 4 % 1 == 0 for each in lines
    ):
        raise ValueError(f"write main, all, or a list of up to {MOST_LINES} lines in quarter goals, such as [1.5, 2.5]")
    return sorted(set(map(float, lines)))


Moment = Annotated[str, BeforeValidator(_moment)]
Side = Annotated[Literal["back", "lay", "both"], BeforeValidator(_lower_case)]
Bookmakers = Annotated[str | list[str], BeforeValidator(_bookmakers)]
Lines = Annotated[str | list[float], BeforeValidator(_lines, json_schema_input_type=str | float | list[float])]


class Terms(Options):
    """What bets are struck at."""

    odds: Bookmakers | None = Field(
        default=None, description="The prices bet at: a bookmaker, average, best, or the best of a list of bookmakers."
    )
    markets: MarketNames | None = Field(default=None, description="Default: the result. `plugin list` shows them all.")
    lines: Lines | None = Field(default=None, description="main (the default), all, or a list such as [1.5, 2.5].")
    side: Side | None = Field(default=None, description="back (the default), lay or both.")
    lay_spread: Share | None = Field(
        default=None, description="Where the data has no lay prices, lay this share above the sharpest fair price."
    )
    commission: Share | None = Field(
        default=None, description="Charged on net winnings in each market of a match. Default: 0.05 at an exchange."
    )
    haircut: Share | None = Field(default=None, description="The share of each price's winnings that cannot be had.")

    @property
    def bookmakers(self) -> list[str]:
        return [self.odds] if isinstance(self.odds, str) else self.odds or []

    @property
    def sides(self) -> list[str]:
        return [BACK, LAY] if self.side == "both" else [self.side or BACK]

    @property
    def price_terms(self) -> Hashable:
        """Equal for strategies that are offered the same bets."""
        return repr([getattr(self, name) for name in _TERMS])


_TERMS = tuple(Terms.model_fields)


class Strategy(Terms):
    """Terms that are left out are those under `betting`."""

    at: Moment | None = Field(default=None, description="When it bets, if not as under `betting`.")
    forecast: str | None = Field(default=None, description="A model or committee; needless if there is only one.")
    pick: Annotated[Pick, ByName("value")] = Field(default="value", validate_default=True, description="Chooses bets.")
    where: Condition | None = Field(default=None, description="A condition that every bet must meet as well.")
    params: dict[str, Parameter] = Field(default={}, description="Values that `where` uses by name, to be swept.")
    stake: Annotated[Stake, ByName("flat")] = Field(default="flat", validate_default=True, description="Sizes them.")
    limits: Limits = Field(default_factory=Limits, description="Caps on the stakes.")

    @model_validator(mode="before")
    @classmethod
    def _all_with_a_condition(cls, values: Any) -> Any:
        """Unless the pick names its type, or has options that only `value` has."""
        if not isinstance(values, dict) or values.get("where") is None:
            return values
        pick = values.get("pick", {})
        if isinstance(pick, Mapping) and pick.keys() <= Pick.model_fields.keys():
            return values | {"pick": {"type": "all", **pick}}
        return values

    @model_validator(mode="after")
    def _condition_makes_sense(self) -> Self:
        if self.where is not None:
            self.where.check(self.params)
        elif self.params:
            raise mistake("these are values for `where`, which is missing", "params")
        return self

    @property
    def where_needs_forecast(self) -> bool:
        return self.where is not None and not FROM_THE_FORECAST.isdisjoint(self.where.names)

    @classmethod
    def _advice(cls, key: str) -> str:
        if set(key) & set("<>=)\"'"):
            return "Inside { }, put the whole of `where` in single quotes."
        if key in Limits.model_fields:
            return "It belongs under `limits`."
        if key.startswith(("min_", "max_")) and ":" not in key:
            return "It belongs under `pick`."
        return super()._advice(key)

    def with_defaults(self, terms: Terms) -> "Strategy":
        left_out = [name for name in _TERMS if getattr(self, name) is None]
        given = {name: value for name in left_out if (value := getattr(terms, name)) is not None}
        if not given and self.commission is not None:
            return self
        whole = self.model_copy(update=given)
        if whole.commission is None and whole.odds is not None:
            at_an_exchange = LAY in whole.sides or not EXCHANGES.isdisjoint(whole.bookmakers)
            whole.commission = EXCHANGE_COMMISSION if at_an_exchange else 0.0
        return whole


def batchable(strategies: Mapping[str, Strategy]) -> list[dict[str, Strategy]]:
    """Strategies that differ only in limits, in numbers under `params`, or in float options of rules that broadcast."""
    groups: dict[Hashable, dict[str, Strategy]] = {}
    for name, each in strategies.items():
        rules = _shape(each.pick), each.where, shape_of(each.params), _shape(each.stake)
        key = (each.forecast, each.price_terms, *rules) if each.stake.broadcasts else name
        groups.setdefault(key, {})[name] = each
    return list(groups.values())


def stacked(rules: Sequence[R]) -> R:
    """One started rule that stands for all, with an array for each option in which they differ."""
    rule = rules[0].model_copy(deep=True)
    for option in type(rule).model_fields:
        values = [getattr(each, option) for each in rules]
        if isinstance(values[0], float) and len(set(values)) > 1:
            setattr(rule, option, np.reshape(values, (-1, 1, 1)))
    return rule.fresh()


def _shape(rule: Rule) -> Hashable:
    options = vars(rule).values()
    return type(rule), repr([... if rule.broadcasts and isinstance(value, float) else value for value in options])
