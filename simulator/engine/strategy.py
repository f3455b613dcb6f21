"""A strategy's description, and which strategies can be run as one."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Annotated, Any, TypeVar

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from ..core.betting import Pick, Rule, Stake
from ..core.choice import ByName
from ..core.plugin import Options
from ..core.prices import EXCHANGE
from ..core.settlement import SELECTIONS, Market
from .limits import Limits

R = TypeVar("R", bound=Rule)
EXCHANGE_COMMISSION = 0.05  # Betfair's usual rate; its prices are quoted before it


def _lower_case_list(value: Any) -> list[str]:
    return [str(each).lower() for each in (value if isinstance(value, list | tuple) else [value])]


Markets = Annotated[
    list[Market],
    Field(min_length=1),
    BeforeValidator(_lower_case_list, json_schema_input_type=list[Market] | Market),
    AfterValidator(lambda markets: [market for market in SELECTIONS if market in markets]),
]
Bookmaker = Annotated[str, AfterValidator(lambda name: "-".join(name.lower().split()))]
Share = Annotated[float, Field(ge=0, lt=1)]


class Terms(Options):
    """What bets are struck at."""

    odds: Bookmaker | None = Field(default=None, description="The prices bet at: a bookmaker, average or best.")
    markets: Markets | None = Field(default=None, description="Any of 1x2, totals and handicap.")
    commission: Share | None = Field(
        default=None, description="Charged on net winnings in each market of a match. Default: 0.05 at the exchange."
    )
    haircut: Share | None = Field(default=None, description="The share of each price's winnings that cannot be had.")


class Strategy(Terms):
    """Terms that are left out are those under `betting`."""

    forecast: str | None = Field(default=None, description="A model or committee; needless if there is only one.")
    pick: Annotated[Pick, ByName("value")] = Field(default="value", validate_default=True, description="Chooses bets.")
    stake: Annotated[Stake, ByName("flat")] = Field(default="flat", validate_default=True, description="Sizes them.")
    limits: Limits = Field(default_factory=Limits, description="Caps on the stakes.")

    @classmethod
    def _advice(cls, key: str) -> str:
        if key in Limits.model_fields:
            return "It belongs under `limits`."
        return (
            "It belongs under `pick`." if key.startswith(("min_", "max_")) and ":" not in key else super()._advice(key)
        )

    def on(self, terms: Terms) -> "Strategy":
        left_out = [name for name in Terms.model_fields if getattr(self, name) is None]
        whole = self.model_copy(update={name: getattr(terms, name) for name in left_out})
        if whole.commission is None and whole.odds is not None:
            whole.commission = EXCHANGE_COMMISSION if whole.odds == EXCHANGE else 0.0
        return whole


def grouped(strategies: Mapping[str, Strategy]) -> list[dict[str, Strategy]]:
    """Strategies that differ only in limits, or in the float options of rules that broadcast."""
    groups: dict[Hashable, dict[str, Strategy]] = {}
    for name, each in strategies.items():
        terms = (each.forecast, each.odds, tuple(each.markets or ()), each.commission, each.haircut)
        key = (terms, _shape(each.pick), _shape(each.stake)) if each.stake.broadcasts else name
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
