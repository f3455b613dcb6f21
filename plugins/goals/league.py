"""The fitted ratings of one league."""

import numpy as np

from simulator import Fixtures, Floats

from .newton import maximise
from .posterior import Posterior
from .prior import Prior
from .tally import Tally


class League:
    """`earlier` is only where the search starts: the answer depends on the tally alone."""

    _theta: Floats  # in the prior's order
    _inverse: Floats | None

    def __init__(self, tally: Tally, spread: float, low_scores: bool, earlier: "League | None") -> None:
        clubs, prior = tally.clubs.tolist(), Prior(tally.played, spread)
        self._position = dict(zip(clubs, range(len(clubs)), strict=True))
        if earlier is None:
            start, inverse = prior.mean, None
        elif earlier._position == self._position:
            start, inverse = earlier._theta, earlier._inverse
        else:
            start, inverse = np.append(earlier.ratings(clubs), earlier._theta[-3:]), None
        self._theta, self._inverse = maximise(Posterior(tally, prior, low_scores), start, inverse)
        ratings = self._theta[:-3].reshape(2, -1)
        self.log_rates, self.rho, self.newcomer = self._theta[-3:-1], float(self._theta[-1]), prior.newcomer(ratings)
        self._ratings = np.concatenate([ratings, self.newcomer[:, None]], axis=1)

    def ratings(self, clubs: list[int]) -> Floats:
        """[attack or leakiness, club]; a club with no match in the window is rated as a newcomer."""
        return self._ratings.take([self._position.get(club, -1) for club in clubs], axis=1)

    def expected_goals(self, fixtures: Fixtures) -> Floats:
        """[side, match]"""
        ratings = self.ratings(fixtures.home_id.tolist() + fixtures.away_id.tolist()).reshape(2, 2, -1)
        means: Floats = np.exp(self.log_rates[:, None] + ratings[0] + ratings[1, ::-1])
        return means
