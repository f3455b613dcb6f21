"""What is believed of a league before its results are counted."""

from functools import cache

import numpy as np

from simulator import Floats

from .distributions import Shape

RATINGS_PRECISION = np.linalg.inv([[1, -0.7], [-0.7, 1]])  # clubs that score more also concede less
USUAL_NEWCOMER = np.array([-0.1, 0.1])
USUAL_NEWCOMER_CLUBS = 2.0  # how many clubs' worth of evidence that is
# Means and deviations, in log goals. A covariate's effect is per standard deviation.
LEVEL, HOME_ADVANTAGE, EFFECT = (0.24, 0.495), (0.28, 0.141), (0, 0.1)


class Prior:
    """A normal prior on θ = [attack of each club, leakiness of each club, constants].

    The first club stands for a newcomer, with ratings m. Any other's lie around newness × m, with standard deviation
    `spread`. Newness is 0 for a club that was there throughout the window, and 1 for one that missed a third of it or
    more, so m rates the clubs that come and go.
    """

    def __init__(self, played: Floats, spread: float, effects: int, shapes: tuple[Shape, ...]) -> None:
        self.rated, self._precision = 2 * len(played), RATINGS_PRECISION / spread**2
        self._newness = np.minimum(3 - played * (3 / played.max()), 1)
        self.constants, self._certainty = _constants(effects, shapes)

    def own_ratings(self, theta: Floats) -> Floats:
        """How far each club lies from newness × m: [attack or leakiness, club]. The newcomer's own is 0."""
        ratings = theta[: self.rated].reshape(2, -1)
        return np.asarray(ratings - ratings[:, :1] * self._newness)

    def gradient(self, theta: Floats) -> Floats:
        own = self.own_ratings(theta)
        own[:, 0] = USUAL_NEWCOMER_CLUBS * (theta[: self.rated : self.rated // 2] - USUAL_NEWCOMER) - own.dot(
            self._newness
        )
        pulls = self._precision.dot(own).ravel(), self._certainty * (theta[self.rated :] - self.constants)
        return -np.concatenate(pulls)

    def curvature(self) -> Floats:
        clubs, newness = np.eye(len(self._newness)), self._newness[1:]
        clubs[0, 1:] = clubs[1:, 0] = -newness
        clubs[0, 0] = USUAL_NEWCOMER_CLUBS + newness.dot(newness)
        curvature = np.diag(np.append(np.zeros(self.rated), self._certainty))
        curvature[: self.rated, : self.rated] = np.kron(self._precision, clubs)
        return curvature


@cache
def _constants(effects: int, shapes: tuple[Shape, ...]) -> tuple[Floats, Floats]:
    """The means and precisions of the level, the home advantage, the covariates' effects and the shape."""
    priors = [LEVEL, HOME_ADVANTAGE, *[EFFECT] * effects, *((each.mean, each.deviation) for each in shapes)]
    mean, deviation = np.array(priors).T
    return mean, deviation**-2
