"""Stakes that size all of a matchday's bets together."""

import math
from abc import abstractmethod

import numpy as np
from pydantic import Field

from simulator import Bools, Floats, Offers, Stake

from .optimiser import Expansion, minimise
from .wealth import MOST_STAKED, Endings, Wealth


class Portfolio(Stake):
    needs_forecast = proportional = True

    @abstractmethod
    def shares(self, endings: Endings) -> Floats:
        """Of the bankroll, for bets of which at least one has an edge."""

    def stake(self, offers: Offers, picked: Bools, bankroll: float) -> Floats:
        stakes = np.zeros(picked.shape)
        # A bet with no edge can be worth a stake only as a hedge, within a match that has one.
        picked = picked & (picked & (offers.edge > 1e-6)).any(axis=1, keepdims=True)
        if picked.any() and (endings := Endings(offers, picked)).mean.max() > 1e-6:
            stakes[picked] = self.shares(endings) * bankroll
        return stakes


def cautious_start(endings: Endings) -> Floats:
    """Small stakes on everything, with an edge in all."""
    alone = np.maximum(endings.mean, 0) / (endings.chance @ endings.returns**2 + 1e-9)
    alone += 0.1 * (alone @ endings.mean) / (np.abs(endings.mean).sum() + 1e-9)
    return np.asarray(alone / max(2, 3 * alone.sum()))


class JointKelly(Portfolio):
    """The stakes that together maximise expected log wealth."""

    memoryless = True

    fraction: float = Field(default=1.0, gt=0, le=1, description="Scales all the stakes; 1 trusts the forecast fully.")

    def shares(self, endings: Endings) -> Floats:
        return self.fraction * minimise(Wealth(endings, [0]), cautious_start(endings), MOST_STAKED)


class DrawdownKelly(Portfolio):
    """Joint Kelly, held to a chance of at most `beta` of ever falling to `alpha` of the bankroll.

    It adds E[W^−λ] ≤ 1, with λ = ln β / ln α (Busseti, Ryu and Boyd, 2016). The bound is only as true as the forecast.
    """

    memoryless = True

    alpha: float = Field(default=0.7, ge=0.01, le=0.95, description="The share of the bankroll not to fall to.")
    beta: float = Field(default=0.1, ge=0.001, lt=1, description="The accepted chance of ever falling that far.")

    def shares(self, endings: Endings) -> Floats:
        aversion = math.log(self.beta) / math.log(self.alpha)
        return minimise(Wealth(endings, [0, aversion]), cautious_start(endings) / (1 + aversion), MOST_STAKED)


class MaxSharpe(Portfolio):
    """A fixed share of the bankroll, spread for the highest expected profit per unit of its standard deviation."""

    memoryless = True

    fraction: float = Field(default=0.05, gt=0, le=1, description="The share of the bankroll staked on a matchday.")

    def shares(self, endings: Endings) -> Floats:
        """The best ratio lies along the minimum of ½ w'Σw − μ'w. Σ is scaled so that only a sure bet meets the cap."""
        start = cautious_start(endings)
        scale = 100 * (np.maximum(endings.mean, 0) / (np.diag(covariance := endings.covariance()) + 1e-9)).sum()

        def objective(weights: Floats) -> Expansion:
            risk = scale * covariance @ weights
            value = np.array([(risk / 2 - endings.mean) @ weights])
            return Expansion(value, (risk - endings.mean)[None], lambda mix: scale * covariance)

        weights = minimise(objective, start / start.sum() / 100, 1)
        return np.asarray(self.fraction * weights / (weights.sum() or 1))
