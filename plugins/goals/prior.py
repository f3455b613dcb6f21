"""What is believed of a club's ratings before its own results are counted."""

import numpy as np

from simulator import Floats, Ints

P = dict(corr=0.6, new=0.1, k=2.0, kappa=3.0)


class Prior:
    """A club's (attack, leakiness) is normal around newness × m, with standard deviation `spread`.

    Newness is 0 for a club that was there throughout the window, and 1 for one that missed half of it or more.
    So m is the rating of the clubs that come and go. It is learned with the ratings, for each group of clubs, from a
    normal prior of its own; integrating it out leaves a normal prior on the ratings alone.
    """

    def __init__(self, played: Floats, group: Ints, spread: float) -> None:
        newness = np.minimum(P["k"] - played * (P["k"] / played.max()), 1)
        usual = np.array([[-P["new"]], [P["new"]]])
        self.usual = usual
        self._group, self._newness = group, newness
        self.mean = usual * newness  # [rating, club]
        together = group[:, None] == group
        self._say = newness / (together @ (newness * newness) + P["kappa"])
        clubs = np.eye(len(played)) - together * (newness[:, None] * self._say)
        c = P["corr"]
        ratings = np.array([[1, c], [c, 1]]) / ((1 - c * c) * spread**2)
        self.precision = (ratings[:, None, :, None] * clubs[:, None]).reshape(2 * len(played), -1)

    def newcomer(self, ratings: Floats, group: int) -> Floats:
        """The most probable m of a group, given the ratings [rating, club]."""
        return self.usual[:, 0] + (ratings - self.mean) @ (self._say * (self._group == group))
