"""What a model said before each match, how the match ended, and the link fitted to those pairs."""

import numpy as np

from simulator import Bools, Floats, Ints

from .link import ConditionalLogit, Link

MEMORY = 5000  # out-of-sample scores
STALE = 0.04  # the link is refitted when this share of them is new
FEWEST_AT_HOME = 30
# On neutral ground: the weight of the link's log probabilities, and a tilt that takes away the usual home advantage.
TILT, TILT_PRECISION = np.array([1, -0.25]), np.diag([400.0, 50])


class Record:
    """A score already allows for the venue. Three supports do not, so on neutral ground their link is tilted."""

    def __init__(self, link: Link) -> None:
        self.link, self._tilt = link, ConditionalLogit(TILT, TILT_PRECISION)
        self._waiting: dict[int, Floats] = {}
        self._parts: list[tuple[Floats, Ints, Bools]] = []
        self._fitted = self._unfitted = 0

    def __len__(self) -> int:
        return self._fitted + self._unfitted

    def remember(self, ids: Ints, said: Floats) -> None:
        self._waiting.update(zip(ids.tolist(), said, strict=True))

    def learn(self, ids: Ints, outcome: Ints, neutral: Bools) -> None:
        rows = [row for row, match in enumerate(ids.tolist()) if match in self._waiting]
        if rows:
            self.add(np.array([self._waiting.pop(match) for match in ids[rows].tolist()]), outcome[rows], neutral[rows])

    def add(self, said: Floats, outcome: Ints, neutral: Bools) -> None:
        self._parts.append((said, outcome, neutral))
        self._unfitted += len(outcome)
        if self._unfitted < STALE * self._fitted:
            return
        said, outcome, neutral = (np.concatenate(each)[-MEMORY:] for each in zip(*self._parts, strict=True))
        self._parts, self._fitted, self._unfitted = [(said, outcome, neutral)], len(outcome), 0
        if said.ndim == 1 or not neutral.any():
            self.link.fit(said, outcome)
            return
        rows = ~neutral if (~neutral).sum() >= FEWEST_AT_HOME else slice(None)
        self.link.fit(said[rows], outcome[rows])
        self._tilt.fit(_evidence(self.link.probabilities(said[neutral])), outcome[neutral])

    def probabilities(self, said: Floats, neutral: Bools) -> Floats:
        probabilities = self.link.probabilities(said)
        if said.ndim == 1 or not neutral.any():
            return probabilities
        return np.where(neutral[:, None], self._tilt.probabilities(_evidence(probabilities)), probabilities)


def _evidence(probabilities: Floats) -> Floats:
    return np.stack(np.broadcast_arrays(np.log(np.maximum(probabilities, 1e-4)), np.array([1, 0, -1])), axis=2)
