"""A market is defined once, by its payoff. Settling, pricing, CLV and joint staking all follow from that."""

import math
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Bools, Floats, Ints
from .errors import SimulatorError
from .grid import AWAY_GOALS, HOME_GOALS, OUTCOME, RESULT_CELLS, SIZE
from .plugin import Plugin
from .plugin_errors import PluginError, call_plugin

SHARES = np.array([1, 0.5, 0, -0.5, -1])  # of a stake, won (+) or lost (−)
RESULTS = ("won", "half-won", "push", "half-lost", "lost")
_TRIAL_LINES = (-0.75, 0.5, 1.0, 2.25)


class Market(Plugin):
    """A way to bet on the score after 90 minutes."""

    kind, noun = "markets", "market"

    selections: ClassVar[tuple[str, ...]]
    has_line: ClassVar[bool] = False
    usual_line: ClassVar[float | None] = None  # the main line is the nearest to this, or else the evenest
    spellings: ClassVar[Mapping[str, str]] = {}  # other words in price headings, for a selection or the market's name
    nicknames: ClassVar[tuple[str, ...]] = ()  # what logs of bets call it; "" if they may leave its name out
    typed: ClassVar[Mapping[str, str]] = {}  # what they write for each selection, in lower case

    @abstractmethod
    def payoff(self, home: Ints, away: Ints, line: Any) -> Sequence[ArrayLike]:
        """For each selection, whether it wins at these scores, or else the share of its stake won (+) or lost (−)."""

    def describe(self, selection: str, line: float) -> str:
        """A bet as it is printed on a slip."""
        return f"{selection} {line:g}" if self.has_line else selection

    def line_of(self, selection: str, typed: float) -> float:
        """The market's line, from the number that a bettor writes after a selection."""
        return typed

    def settle(self, home: Ints, away: Ints, line: Floats | float) -> Floats:
        """The payoff as shares, [score, selection]."""
        who = f"The market '{self.type}'"
        answer = call_plugin(who, None, self.payoff, home, away, line)
        try:
            columns = [np.broadcast_to(each, home.shape) for each in answer]
            shares = np.stack(
                [2.0 * each - 1 if each.dtype == bool else each for each in columns], axis=-1, dtype=float
            )
        except (TypeError, ValueError) as error:
            raise PluginError(f"{who} must give an array like `home` for each selection: {error}") from None
        if len(columns) != len(self.selections) or not np.isin(shares, SHARES).all():
            raise PluginError(
                f"{who} must give one array for each of {', '.join(self.selections)}, of true and false or of the "
                "shares 1, 0.5, 0, -0.5 and -1."
            )
        return shares

    def payoffs(self, lines: Floats) -> Floats:
        """[line, cell of a score grid, selection]. A line of NaN is taken as 0."""
        tables = [self._payoff_at(0.0 if math.isnan(line) else line) for line in lines.tolist()]
        return np.reshape(tables, (-1, SIZE * SIZE, len(self.selections)))

    def chances(self, lines: Floats, probabilities: Floats, grid: Floats | None) -> Floats:
        """The chance of each of `SHARES`: [match, selection, share]. NaN without a forecast or a needed line."""
        found = np.full((len(lines), len(self.selections), len(SHARES)), np.nan)
        if self.depends_on == "result":
            return _weighed(probabilities, self._payoff_at(0)[RESULT_CELLS])
        if grid is None:
            return found
        cells, lines = grid.reshape(-1, SIZE * SIZE).astype(float), lines if self.has_line else np.zeros(len(lines))
        cells /= cells.sum(axis=1, keepdims=True)
        for line in set(lines[~np.isnan(lines)].tolist()):
            rows = lines == line
            found[rows] = _weighed(cells[rows], self._payoff_at(line))
        return found

    @cached_property
    def depends_on(self) -> Literal["result", "margin", "total", "score"]:
        """The least that must be known of a score to settle every selection."""
        measures = {"result": OUTCOME, "margin": HOME_GOALS - AWAY_GOALS, "total": HOME_GOALS + AWAY_GOALS}
        for name, measure in measures.items():
            _, example, same = np.unique(measure, return_index=True, return_inverse=True)
            if (self._trials == self._trials[:, example[same]]).all():
                return name  # type: ignore[return-value]
        return "score"

    @cached_property
    def winners(self) -> float:
        """What the fair 1 / odds of all the selections add up to: 2 for double chance. NaN if that varies."""
        net = self._trials.sum(axis=2)
        return float(net[0, 0] + len(self.selections)) / 2 if np.ptp(net) == 0 else math.nan

    @cached_property
    def wins_or_loses(self) -> bool:
        """Whether there is never a push or a half result."""
        return bool((np.abs(self._trials) == 1).all())

    @cached_property
    def is_result(self) -> bool:
        """Whether this is home, draw and away, which every forecast prices."""
        return len(self.selections) == 3 and bool((self._trials == 2 * np.eye(3)[OUTCOME] - 1).all())

    @cached_property
    def _trials(self) -> Floats:
        return self.payoffs(np.array(_TRIAL_LINES if self.has_line else [0.0]))

    @cached_property
    def _tables(self) -> dict[float, Floats]:
        return {}

    def _payoff_at(self, line: float) -> Floats:
        if line not in self._tables:
            table = self._tables[line] = self.settle(HOME_GOALS, AWAY_GOALS, line)
            if (sum((table == share).any(axis=0) for share in SHARES[1:-1]) > np.array(1)).any():
                raise PluginError(
                    f"The market '{self.type}': a selection can half win, push or half lose, not several."
                )
        return self._tables[line]


def _weighed(chances: Floats, payoff: Floats) -> Floats:
    """From chances [match, ending] and a payoff [ending, selection]. Each match has a product of its own."""
    pays = (payoff[..., None] == SHARES).reshape(len(payoff), -1).astype(float)
    return np.asarray(np.ascontiguousarray(chances)[:, None] @ pays).reshape(len(chances), payoff.shape[1], len(SHARES))


Markets: TypeAlias = Mapping[str, Market]  # by name


def result_market(markets: Markets) -> Market:
    for market in markets.values():
        if market.is_result:
            return market
    raise SimulatorError("No installed market pays on home, draw and away. Install the simulator again.")


def over_and_under(margin: Floats) -> tuple[Floats, Floats]:
    """The payoff of two opposite selections, the first of which clears its line by `margin` goals.

    A quarter line is two half stakes on the neighbouring lines, so clearing it by a quarter goal wins half.
    """
    share = np.clip(2 * margin, -1, 1)
    return share, -share


def as_backed(odds: Floats, lay: Bools | bool) -> Floats:
    """To lay a selection at odds o is to back its failure at o / (o − 1), with the liability as the stake."""
    return np.where(lay, odds / np.maximum(odds - 1, 1e-12), odds) if np.any(lay) else odds


def unit_return(share: Floats, odds: Floats, commission: Floats | float = 0) -> Floats:
    """The profit on a stake of 1 that stands alone in its market."""
    return np.where(share > 0, share * (odds - 1) * (1 - commission), share)


def expected_return(chances: Floats, winnings: Floats) -> Floats:
    """On a risk of 1, given the chance of each of `SHARES` on the last axis, and the profit on a win."""
    won, lost = stake_won_and_lost(chances)
    return won * winnings - lost


def stake_won_and_lost(chances: Floats) -> tuple[Floats, Floats]:
    return chances[..., 0] + chances[..., 1] / 2, chances[..., 4] + chances[..., 3] / 2
