"""Bets as a ledger records them: the only way into analysis, whoever placed them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints, Rows, Times
from .dataset import MATCH_COLUMNS
from .markets import RESULTS

VOID = "void"
SHARP, WEAK = "sharp", "weak"
Labels: TypeAlias = "pd.Categorical[str]"
_MONEY = ("stake", "profit", "wanted", "risk")


@dataclass(frozen=True)
class Bets:
    """A column for each attribute, by strategy and then in order of time. Money is in cents.

    Attributes:
        odds: As struck, after any haircut.
        probability: The forecast's chance of the selection.
        stake: The backer's stake, as exchanges print it. A refused bet has 0.
        clv: The return on the risk that the closing prices expected.
        result: One of `RESULTS`, or `VOID`.
        level_profit: The profit had the risk been 1.
        wanted: The risk that the stake rule asked for, and `limit` is why it was changed.
        match: The row in the run's matches.
        risk: What can be lost: the stake of a back bet, and the liability of a lay.
        commission: The rate. `profit` is after it.
        expected: As `clv`, but also for a bet struck at the close, and never by a thin exchange's prices.
        reference: How good a judge those closing prices are: `SHARP`, `WEAK`, or "" where `expected` is NaN.
        edge: The return on the risk that the forecast expected.
    """

    strategy: Labels
    market: Labels
    selection: Labels
    line: Floats
    odds: Floats
    probability: Floats
    stake: Floats
    profit: Floats
    clv: Floats
    result: Labels
    level_profit: Floats
    wanted: Floats
    limit: Labels
    match: Ints
    side: Labels
    risk: Floats
    bookmaker: Labels
    placed_at: Times
    settled_at: Times
    matchday: Ints
    commission: Floats
    expected: Floats
    reference: Labels
    edge: Floats

    def __len__(self) -> int:
        return len(self.match)

    def __getitem__(self, rows: Rows) -> "Bets":
        return Bets(**{name: column[rows] for name, column in vars(self).items()})

    @staticmethod
    def concatenate(parts: Sequence["Bets"], strategies: Sequence[str]) -> "Bets":
        """In the order of `strategies`, which must name all that have bets."""
        columns: dict[str, Any] = {}
        for each in fields(Bets):
            values = [getattr(part, each.name) for part in parts]
            if each.type == Labels:
                columns[each.name] = pd.api.types.union_categoricals(values or [labels([], [])])
            elif len(values) == 1:  # a large sweep is one part, which is not worth copying
                columns[each.name] = values[0]
            else:
                columns[each.name] = np.concatenate(values) if values else np.empty(0, _dtype(each.type))
        bets = Bets(**columns | {"strategy": columns["strategy"].set_categories(pd.Index(strategies, dtype=str))})
        in_order = (np.diff(bets.strategy.codes) >= 0).all()
        return bets if in_order else bets[np.argsort(bets.strategy.codes, kind="stable")]

    def to_frame(self, matches: pd.DataFrame) -> pd.DataFrame:
        """As users read them: with each bet's match, and money in units."""
        about = {name: matches[name].array.take(self.match) for name in MATCH_COLUMNS}
        money = {name: getattr(self, name) / 100 for name in _MONEY}
        return pd.DataFrame({"strategy": self.strategy} | about | vars(self) | money, copy=False)

    @staticmethod
    def from_frame(table: pd.DataFrame) -> "Bets":
        columns: dict[str, Any] = {}
        for each in fields(Bets):
            values = table[each.name]
            if each.type == Labels:
                columns[each.name] = labels(values.cat.codes, list(values.cat.categories))
            elif each.type == Times:
                columns[each.name] = pd.to_datetime(values, utc=True).dt.tz_localize(None).to_numpy("datetime64[s]")
            else:
                columns[each.name] = values.to_numpy(_dtype(each.type))
        return Bets(**columns | {name: np.rint(columns[name] * 100) for name in _MONEY})


def unvalued(bets: int) -> dict[str, Any]:
    """The columns of `Bets` that analysis fills in from the closing prices."""
    return {
        "clv": np.full(bets, np.nan),
        "expected": np.full(bets, np.nan),
        "reference": labels(np.zeros(bets, np.int8), [""]),
    }


def results(share: Floats, stands: Bools) -> Labels:
    """From the share of each bet's risk that was won (+) or lost (−). One that does not stand is void."""
    return labels(np.where(stands, 2 - 2 * share, len(RESULTS)), [*RESULTS, VOID])


def labels(codes: ArrayLike, names: Iterable[str]) -> Labels:
    """The name at each of the positions `codes`. A name may be listed twice."""
    position, distinct = pd.factorize(np.array(list(names), object))
    codes = position.astype(np.min_scalar_type(-len(distinct) - 1)).take(np.asarray(codes, np.intp))
    return pd.Categorical.from_codes(codes, pd.Index(distinct, dtype=str), validate=False)


def _dtype(annotation: Any) -> Any:
    return {Floats: float, Ints: int, Times: "datetime64[s]"}[annotation]
