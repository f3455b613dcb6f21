"""Each member votes for its likeliest outcome."""

import numpy as np

from simulator import Floats, Ints

from .supports import Supports, accuracies, present


def vote_shares(opinions: Floats, weights: Floats | float) -> Floats:
    say = present(opinions) * weights
    ballots = np.eye(3)[np.nan_to_num(opinions).argmax(axis=2)]
    return np.asarray((ballots * say[..., None]).sum(axis=1) / say.sum(axis=1, keepdims=True))


class MajorityVote(Supports):
    """One vote for each member."""

    cacheable = True

    def supports(self, opinions: Floats) -> Floats:
        return vote_shares(opinions, 1.0)


class WeightedVote(Supports):
    """Votes weighted by each member's record: ln(2p / (1 − p)) for an accuracy of p."""

    cacheable = True

    def study(self, opinions: Floats, outcome: Ints) -> None:
        accuracy = accuracies(opinions, outcome)
        self.say = np.maximum(np.log(2 * accuracy / (1 - accuracy)), 1e-3)

    def supports(self, opinions: Floats) -> Floats:
        return vote_shares(opinions, self.say)

    def weights(self) -> Floats | None:
        return self.say / self.say.sum() if self.trained else None
