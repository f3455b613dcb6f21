"""From what a model says to three probabilities: small likelihood models, fitted by Newton's method."""

from typing import Protocol

import numpy as np

from simulator import Floats, Ints

FLOOR = 1e-4  # no link calls anything impossible
REACH = 4.5  # standard deviations; nothing is known about scores beyond


class Link(Protocol):
    def fit(self, said: Floats, outcome: Ints) -> None: ...

    def probabilities(self, said: Floats) -> Floats: ...


def logistic(z: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(z / 2)


def softmax(z: Floats) -> Floats:
    odds = np.exp(z - z.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def floored(probabilities: Floats) -> Floats:
    return probabilities * (1 - 3 * FLOOR) + FLOOR


def _spread(said: Floats) -> float:
    """Scores that differ by rounding alone are all the same."""
    return spread if (spread := float(said.std())) > 1e-9 else 1.0


class OrderedLogit:
    """P(away) = σ(a − βs) and P(away or draw) = σ(b − βs), for a standardised score s (McCullagh, 1980).

    A normal prior around football's usual values, worth a few dozen matches, keeps a thin sample sane.
    """

    PRIOR = np.array([0.5, -0.95, 0.2])  # β, a, b
    PRECISION = np.array([[8.0, 0, 0], [0, 24, -16], [0, -16, 24]])

    def __init__(self) -> None:
        self.theta, self.centre, self.spread = self.PRIOR.copy(), 0.0, 1.0

    def fit(self, said: Floats, outcome: Ints) -> None:
        self.centre, self.spread = float(said.mean()), _spread(said)
        score, zero = (said - self.centre) / self.spread, np.zeros(len(said))
        home, draw, away = (outcome == each for each in range(3))
        # A result's chance is σ(upper) − σ(lower), and both bounds are linear in θ.
        upper, lower = np.stack([-score, zero + away, zero + draw]), np.stack([-score, zero + draw, zero + home])
        for _ in range(30):
            top = np.where(home, 1, logistic(self.theta @ upper))
            bottom = np.where(away, 0, logistic(self.theta @ lower))
            chance = np.maximum(top - bottom, 1e-12)
            rise, fall = top * (1 - top) / chance, bottom * (1 - bottom) / chance
            slopes = upper * rise - lower * fall
            bend = (upper * (rise * (1 - 2 * top))) @ upper.T - (lower * (fall * (1 - 2 * bottom))) @ lower.T
            gradient = slopes.sum(axis=1) - self.PRECISION @ (self.theta - self.PRIOR)
            step = np.linalg.solve(slopes @ slopes.T - bend + self.PRECISION, gradient)
            # At most halve the gap between the cuts, so that a draw stays possible.
            self.theta += step / max(1, np.abs(step).max(), 2 * (step[1] - step[2]) / (self.theta[2] - self.theta[1]))
            if np.abs(step).max() < 1e-3:
                break

    def probabilities(self, said: Floats) -> Floats:
        score = np.minimum(np.maximum((said - self.centre) / self.spread, -REACH), REACH)
        below = logistic(self.theta[1:] - self.theta[0] * score[:, None])
        return floored(below @ _FROM_CUMULATIVE + (1, 0, 0))


_FROM_CUMULATIVE = np.array([[0.0, -1, 1], [-1, 1, 0]])


class ConditionalLogit:
    """P(outcome k) ∝ exp(θ · z[k]), for evidence z[match, outcome, term], with a normal prior on θ."""

    def __init__(self, prior: Floats, precision: Floats) -> None:
        self.prior, self.precision, self.theta = prior, precision, prior.copy()

    def fit(self, said: Floats, outcome: Ints) -> None:
        """`outcome` may also be a row of probabilities for each match."""
        # Relative to the draw, there are two blocks of evidence and not three.
        home, away = (np.ascontiguousarray((said[:, side] - said[:, 1]).T) for side in (0, 2))
        target = np.eye(3)[outcome] if outcome.ndim == 1 else outcome
        observed = home @ target[:, 0] + away @ target[:, 2]
        for _ in range(50):
            up, down = np.exp(np.clip(self.theta @ home, -30, 30)), np.exp(np.clip(self.theta @ away, -30, 30))
            total = 1 + up + down
            by_home, by_away = home * (up / total), away * (down / total)
            mean = by_home + by_away
            hessian = by_home @ home.T + by_away @ away.T - mean @ mean.T + self.precision
            gradient = observed - mean.sum(axis=1) - self.precision @ (self.theta - self.prior)
            step = np.linalg.solve(hessian, gradient)
            reach = max(np.abs(step @ home).max(), np.abs(step @ away).max())
            self.theta = self.theta + step / max(1, reach / 2)
            if reach < 0.02:  # Newton's error after this step is about its square
                break

    def probabilities(self, said: Floats) -> Floats:
        return floored(softmax(said @ self.theta))


def with_intercepts(evidence: Floats) -> Floats:
    """Add a term for the home win and one for the away win."""
    return np.concatenate([evidence, np.broadcast_to(np.eye(3)[:, ::2], (len(evidence), 3, 2))], axis=2)


class Calibration:
    """Turns three supports into probabilities, by a multinomial logit on all three, standardised."""

    def __init__(self) -> None:
        prior = np.concatenate([np.zeros(6), [0.55, 0.1]])  # 46% home wins, 26% draws
        self.logit = ConditionalLogit(prior, np.diag([20.0] * 6 + [5, 5]))
        self.centre: Floats = np.zeros(3)
        self.spread = 1.0

    def fit(self, said: Floats, outcome: Ints) -> None:
        self.centre = said.mean(axis=0)
        self.spread = _spread(said - self.centre)
        self.logit.fit(self._evidence(said), outcome)

    def probabilities(self, said: Floats) -> Floats:
        return self.logit.probabilities(self._evidence(said))

    def _evidence(self, said: Floats) -> Floats:
        evidence = np.zeros((len(said), 3, 6))
        evidence[:, 0, :3] = evidence[:, 2, 3:] = np.clip((said - self.centre) / self.spread, -REACH, REACH)
        return with_intercepts(evidence)
