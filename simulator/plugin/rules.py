"""The kinds of plugin that lead to a bet: rules that pick, and rules that size."""

from abc import abstractmethod
from typing import Any, ClassVar, Self

from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from ..core.arrays import Bools, Floats
from ..core.offers import Offers
from ..core.options import NameList
from ..core.plugin import Stateful


class Rule(Stateful):
    needs_forecast: ClassVar[bool] = True
    markets: ClassVar[tuple[str, ...] | None] = None  # those that the rule can work in, if not all
    # A rule that broadcasts serves many strategies in one call: the bankroll, and float options in which they
    # differ, then come as arrays [strategy, 1, 1], and `picked` as [strategy, match, selection].
    broadcasts: ClassVar[bool] = False

    features: NameList = Field(default=[], description="What `offers.fixtures.features` holds, named as for a model.")


class Pick(Rule):
    """Chooses what to bet on."""

    kind, noun = "picks", "pick rule"

    min_odds: float = Field(default=1.0, ge=1, description="No bet at shorter odds.")
    max_odds: float | None = Field(default=None, gt=1, description="No bet at longer odds.")

    @model_validator(mode="after")
    def _odds_in_order(self) -> Self:
        if self.max_odds is not None and self.max_odds < (self.min_odds or 1):
            raise ValueError("max_odds is below min_odds, so nothing could be picked")
        return self

    @abstractmethod
    def pick(self, offers: Offers) -> ArrayLike:
        """A mask over `offers.odds`. A selection with no price, or no forecast where one is named, is never bet on."""

    def in_range(self, offers: Offers) -> Bools:
        """The offers with a price from `min_odds` to `max_odds`. No other is bet on, whatever `pick` gives."""
        allowed = offers.odds > 1
        if self.min_odds is not None:  # a subclass may declare it otherwise
            allowed = allowed & (offers.odds >= self.min_odds)
        return allowed if self.max_odds is None else allowed & (offers.odds <= self.max_odds)

    def least_odds(self, offers: Offers) -> Floats:
        """The lowest odds worth backing, or the highest worth laying, for `simulator predict`."""
        return offers.odds_for(1e-9)


class Stake(Rule):
    """Chooses how much to bet."""

    kind, noun = "stakes", "stake rule"
    needs_forecast = False
    # A promise that the amounts are shares of the bankroll. A slow rule is then asked only once for the risk of ruin.
    proportional: ClassVar[bool] = False

    @abstractmethod
    def stake(self, offers: Offers, picked: Bools, bankroll: Any) -> ArrayLike:
        """Amounts to risk, which broadcast against `offers.odds`. Only those picked are used; 0 or less is no bet."""

    def settled(self, profit: Floats) -> None:
        """Hear the matchday's net profit, shaped as `bankroll` was; 0 if nothing was bet."""
