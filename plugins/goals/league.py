"""The fitted ratings of one league."""

from collections.abc import Mapping

import numpy as np

from simulator import Fixtures, Floats

from .newton import maximise
from .posterior import Posterior
from .prior import Prior
from .tally import Tally

NOWHERE = -1


class League:
    """`elsewhere` names the other league in which a club was last seen: clubs from above and from below differ."""

    _theta: Floats
    _inverse: Floats | None

    def __init__(
        self, tally: Tally, elsewhere: Mapping[int, int], spread: float, low_scores: bool, earlier: "League | None"
    ) -> None:
        clubs = tally.clubs.tolist()
        self._elsewhere = elsewhere
        self._position = dict(zip(clubs, range(len(clubs)), strict=True))
        self._prior = Prior(tally.played, np.array([elsewhere.get(club, NOWHERE) for club in clubs]), spread)
        inverse = None
        if earlier is None:
            start = self._prior.mean
        elif earlier._position == self._position:
            start, inverse = earlier._theta, earlier._inverse
        else:
            start = np.append(earlier.ratings(clubs), earlier._theta[-3:])
        self._theta, self._inverse = maximise(Posterior(tally, self._prior, low_scores), start, inverse)
        self._ratings = self._theta[:-3].reshape(2, -1)
        self.log_rates, self.rho = self._theta[-3:-1], float(self._theta[-1])

    def ratings(self, clubs: list[int]) -> Floats:
        """[attack or leakiness, club]; a club with no match in the window is rated as a newcomer."""
        positions = [self._position.get(club, -1) for club in clubs]
        ratings = self._ratings.take(positions, axis=1)
        for column, position in enumerate(positions):
            if position < 0:
                ratings[:, column] = self.newcomer(self._elsewhere.get(clubs[column], NOWHERE))
        return ratings

    def newcomer(self, origin: int = NOWHERE) -> Floats:
        return self._prior.newcomer(self._ratings, origin)

    def expected_goals(self, fixtures: Fixtures) -> Floats:
        """[side, match]"""
        attack, leakiness = self.ratings(fixtures.home_id.tolist() + fixtures.away_id.tolist()).reshape(2, 2, -1)
        return np.exp(self.log_rates[:, None] + attack + leakiness[::-1])
