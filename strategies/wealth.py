"""How a matchday can end for a set of bets: matches are independent, and bets on one match are not."""

import math
from collections.abc import Sequence

import numpy as np

from simulator import Bools, Floats, Offers

from .optimiser import Expansion

MOST_STAKED = 0.999  # of the bankroll, so that wealth stays above 0


class Endings:
    """The distinct ways in which each match can end for its bets: `returns[ending, bet]`, with its `chance`."""

    def __init__(self, offers: Offers, picked: Bools) -> None:
        matches = np.flatnonzero(picked.any(axis=1))
        chances, shares = (values[matches] for values in offers.endings())
        self.owner, column = np.nonzero(picked[matches])
        shares = np.where(picked[matches, None], shares, 0)
        # Scores that settle all of a match's bets alike are one ending.
        ending = np.arange(len(matches)).repeat(chances.shape[1])
        for each in np.unique(column)[::-1]:
            code = 5 * ending + 2 * shares[..., each].ravel()
            _, example, ending = np.unique(code, return_index=True, return_inverse=True)
        self.chance, self.match = np.bincount(ending, chances.ravel()).astype(float), example // chances.shape[1]
        self.in_match = self.match[:, None] == self.owner
        share = shares.reshape(-1, shares.shape[2])[example]
        self._own = np.where(share > 0, share * offers.winnings[matches][self.match], share)  # [ending, selection]
        self._column, self.starts = column, np.flatnonzero(np.diff(self.match, prepend=-1))
        self.returns = self._own[:, column] * self.in_match
        self.mean = self.chance @ self.returns
        self.same_match = self.owner[:, None] == self.owner

    def products(self, weights: Floats) -> Floats:
        """Σ weight × return × return over the endings: [bet, bet]. It holds only for two bets on one match."""
        blocks = np.add.reduceat(weights[:, None, None] * self._own[:, :, None] * self._own[:, None], self.starts)
        return blocks[self.owner, self._column][:, self._column]

    def covariance(self) -> Floats:
        return np.where(self.same_match, self.products(self.chance) - np.outer(self.mean, self.mean), 0)


class Wealth:
    """ln E[W^−λ] / λ, which at λ = 0 is −E[ln W], for the wealth W left by staking shares f of a bankroll of 1.

    A matchday of 200 matches has 3^200 endings, but by the gamma integral
        (E[W^−λ] − 1) / λ = ∫ t^λ (L(t) − e^−t) d(ln t) / Γ(λ + 1),
    where L(t) = E[e^−tW] is a product over the matches. The trapezoid rule in ln t is exact to about 1e-8.
    """

    def __init__(self, endings: Endings, aversions: Sequence[float]) -> None:
        self._endings, most = endings, max(aversions)
        step = min(0.5, 0.9 / math.sqrt(most + 1))
        log_t = np.arange(-19, math.log((25 + 3 * most) / (1 - MOST_STAKED)), step)
        self._t = np.exp(log_t)
        self._log_weights = np.array([each * log_t - math.lgamma(each + 1) + math.log(step) for each in aversions])
        self._unstaked = np.exp(self._log_weights - self._t).sum(axis=1)
        self._payouts = endings.returns + endings.in_match
        self._aversions = np.array(aversions, dtype=float)

    def __call__(self, shares: Floats) -> Expansion:
        endings, t = self._endings, self._t
        payouts = self._payouts @ shares
        sure = np.minimum.reduceat(payouts, endings.starts)  # taken out of each match's sum, which would underflow
        terms = (endings.chance + 1e-30) * np.exp(np.maximum(-t[:, None] * (payouts - sure[endings.match]), -500))
        per_match = np.add.reduceat(terms, endings.starts, axis=1)
        log_laplace = np.log(per_match).sum(axis=1) - t * (1 - shares.sum() + sure.sum())
        weighted = np.exp(np.clip(self._log_weights + log_laplace, -200, 200))
        tilted = terms / per_match[:, endings.match]
        means, bend = tilted @ endings.returns, weighted * t**2

        losses = weighted.sum(axis=1) - self._unstaked
        moments = np.maximum(1 + self._aversions * losses, 1e-6)  # E[W^−λ]
        values = np.where(self._aversions > 0, np.log(moments) / np.maximum(self._aversions, 1e-9), losses)
        gradients = -(weighted * t) @ means / moments[:, None]

        def hessian(mix: Floats) -> Floats:
            weights = mix / moments @ bend
            curvature = np.where(endings.same_match, endings.products(weights @ tilted), (means.T * weights) @ means)
            return np.asarray(curvature - (gradients.T * (mix * self._aversions)) @ gradients)

        return Expansion(values, gradients, hessian)
