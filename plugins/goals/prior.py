"""What is believed of a league before its results are counted."""

import numpy as np

from simulator import Floats

# The league's constants: the logs of the home and away scoring rates, and ρ. The rates' common level is vague,
# and their difference, the home advantage, much less so.
_CONSTANTS = np.array([0.38, 0.1, 0.0])
_CONSTANTS_PRECISION = np.linalg.inv([[0.25, 0.24, 0], [0.24, 0.25, 0], [0, 0, 0.01]])
_RATINGS_PRECISION = np.linalg.inv([[1, -0.7], [-0.7, 1]])  # clubs that score more also concede less
_USUAL_NEWCOMER = np.array([[-0.1], [0.1]])
_USUAL_NEWCOMER_CLUBS = 2.0  # how many clubs' worth of evidence that is


class Prior:
    """A normal prior, with `mean` and `precision`, on [attack of each club, leakiness of each club, constants].

    A club's ratings lie around newness × m, with standard deviation `spread`. Newness is 0 for a club that was there
    throughout the window, and 1 for one that missed a third of it or more, so m rates the clubs that come and go.
    It is learned with the ratings: it has a normal prior too, and is integrated out.
    """

    def __init__(self, played: Floats, spread: float) -> None:
        rated = 2 * len(played)
        newness = np.minimum(3 - played * (3 / played.max()), 1)
        self._say = newness / (newness.dot(newness) + _USUAL_NEWCOMER_CLUBS)  # each club's, in m
        self._usual = _USUAL_NEWCOMER * newness
        self.mean = np.concatenate([*self._usual, _CONSTANTS])
        clubs = (np.eye(len(played)) - newness[:, None] * self._say) / spread**2
        self.precision = np.zeros((rated + 3, rated + 3))
        self.precision[:rated, :rated] = (_RATINGS_PRECISION[:, None, :, None] * clubs[:, None]).reshape(rated, rated)
        self.precision[rated:, rated:] = _CONSTANTS_PRECISION

    def newcomer(self, ratings: Floats) -> Floats:
        """The most probable m, given ratings[attack or leakiness, club]."""
        newcomer: Floats = _USUAL_NEWCOMER[:, 0] + (ratings - self._usual).dot(self._say)
        return newcomer
