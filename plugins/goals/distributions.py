"""How a score is distributed, given a scoring rate for each side."""

from typing import ClassVar, NamedTuple

import numpy as np

from simulator import Floats, Ints, poisson_grid

SIZE = 11  # of a score grid, whose last row and column stand for ten goals or more
GOALS = np.arange(SIZE)


class Shape(NamedTuple):
    """A constant of a distribution, with its normal prior. A `logged` one is positive, and is fitted as its log."""

    name: str
    meaning: str
    mean: float
    deviation: float
    logged: bool = False


class Distribution:
    """Independent Poisson goals, and the base of the others. `goals` and `rates` are always [side, match]."""

    shapes: ClassVar[tuple[Shape, ...]] = ()

    def __init__(self, goals: Ints) -> None:
        self.goals = goals

    def slopes(self, rates: Floats, shape: Floats) -> tuple[Floats, Floats]:
        """The derivatives of each score's log chance: by the log rates, and by the shape as [constant, match]."""
        return self.goals - rates, rates[:0]

    @classmethod
    def grid(cls, rates: Floats, shape: Floats) -> Floats:
        """The chance of every score: [match, home goals, away goals]."""
        return poisson_grid(rates)


class LowScores(Distribution):
    """Poisson chances times τ = 1 + ρz, where z is −λμ, λ, μ and −1 for 0–0, 0–1, 1–0 and 1–1, and otherwise 0.

    Dixon and Coles (1997), "Modelling association football scores and inefficiencies in the football betting market".
    """

    shapes = (
        Shape("rho", "Below 0, the scores 0–0 and 1–1 come more often than independent goals would give.", 0, 0.1),
    )
    LEAST_TAU = 0.1
    TRANSFER = np.array([[-1.0, 1.0], [1.0, -1.0]])

    def __init__(self, goals: Ints) -> None:
        self.goals, self._blank = goals.astype(float), (goals == 0).astype(float)
        self._sign = ((goals[0] | goals[1]) < 2) * (2.0 * (goals[0] ^ goals[1]) - 1)

    def slopes(self, rates: Floats, shape: Floats) -> tuple[Floats, Floats]:
        factors = 1 + self._blank * (rates - 1)
        z = self._sign * factors[0] * factors[1]
        # Below the floor log τ goes on as a straight line, so that no step can leave the function's domain.
        by_rho = z / np.maximum(1 + shape[0] * z, self.LEAST_TAU)
        return self.goals - rates + self._blank * (shape[0] * by_rho), by_rho[None]

    @classmethod
    def grid(cls, rates: Floats, shape: Floats) -> Floats:
        """τ moves one amount between 0–0 and 1–1 and 0–1 and 1–0. It is limited, to leave every score possible."""
        grid, rho = poisson_grid(rates), shape[0]
        givers = np.minimum(grid[:, 0, 0], grid[:, 1, 1]) if rho > 0 else np.minimum(grid[:, 0, 1], grid[:, 1, 0])
        moved = np.minimum(abs(rho) * grid[:, 1, 1], (1 - cls.LEAST_TAU) * givers)
        grid[:, :2, :2] += moved[:, None, None] * (cls.TRANSFER if rho > 0 else -cls.TRANSFER)
        return grid


class Bivariate(Distribution):
    """Each side has its own Poisson goals, and both add the same Poisson count with mean ν.

    Karlis and Ntzoufras (2003), "Analysis of sports data by using bivariate Poisson models".
    """

    shapes = (Shape("shared goals", "The goals that both sides get alike from how a match goes.", -2.5, 1, True),)

    def __init__(self, goals: Ints) -> None:
        # Given a score h–a, the odds of k shared goals are h! a! / ((h − k)! (a − k)! k!) × (ν / λμ)^k.
        self.goals, counts = goals, np.arange(goals.min(axis=0).max())[:, None]
        self._ratios = np.maximum(goals[0] - counts, 0) * np.maximum(goals[1] - counts, 0) / (counts + 1)

    def slopes(self, rates: Floats, shape: Floats) -> tuple[Floats, Floats]:
        common = np.exp(shape[0])
        ratio = common / (rates[0] * rates[1])
        odds, total, shared = np.ones_like(ratio), np.ones_like(ratio), np.zeros_like(ratio)
        for count, step in enumerate(self._ratios, 1):
            odds *= step * ratio
            total += odds
            shared += count * odds
        shared /= total
        return self.goals - shared - rates, (shared - common)[None]

    @classmethod
    def grid(cls, rates: Floats, shape: Floats) -> Floats:
        shared = poisson_grid(np.exp([shape, shape]))[0].sum(axis=1)
        added = np.eye(SIZE)[np.minimum(GOALS[:, None] + GOALS, SIZE - 1)]  # [shared, own, all]
        grids = added.swapaxes(1, 2) @ poisson_grid(rates)[:, None] @ added
        return np.asarray(np.einsum("k,nkha->nha", shared, grids))


class NegativeBinomial(Distribution):
    """Independent goals with mean λ and variance λ + αλ²."""

    shapes = (Shape("dispersion", "How much more a side's goals vary than Poisson goals do.", -4, 1.5, True),)

    def slopes(self, rates: Floats, shape: Floats) -> tuple[Floats, Floats]:
        alpha = np.exp(shape[0])
        extra, counts = alpha * rates, alpha * np.arange(self.goals.max() + 1)
        by_rate = (self.goals - rates) / (1 + extra)
        # ψ(y + 1/α) − ψ(1/α) is a finite sum for whole y.
        sums = (1 / (1 + counts)).cumsum() - 1 / (1 + counts)
        by_alpha = by_rate + np.log1p(extra) / alpha - sums.take(self.goals)
        return by_rate, by_alpha[:1] + by_alpha[1:]

    @classmethod
    def grid(cls, rates: Floats, shape: Floats) -> Floats:
        alpha, rates = np.exp(shape[0]), rates[..., None]
        chances = (1 + alpha * (GOALS - 1)) / np.maximum(GOALS, 1) * (rates / (1 + alpha * rates))
        chances[..., :1] = (1 + alpha * rates) ** (-1 / alpha)
        chances = chances.cumprod(axis=2)
        chances[..., -1] = np.maximum(1 - chances[..., :-1].sum(axis=2), chances[..., -1])
        return np.asarray(chances[0, :, :, None] * chances[1, :, None, :])


class ZeroInflated(Distribution):
    """Each side draws a blank with chance π, and otherwise scores Poisson goals."""

    shapes = (Shape("odds of a blank", "The odds that a side fails to score, whatever its rate.", -4.5, 1.5, True),)

    def __init__(self, goals: Ints) -> None:
        self.goals, self._blank = goals.astype(float), (goals == 0).astype(float)

    def slopes(self, rates: Floats, shape: Floats) -> tuple[Floats, Floats]:
        odds = np.exp(shape[0])
        inflated = self._blank * (odds / (odds + np.exp(-rates)))  # the chance that this is one of the extra blanks
        return self.goals - rates * (1 - inflated), inflated[:1] + inflated[1:] - 2 * odds / (1 + odds)

    @classmethod
    def grid(cls, rates: Floats, shape: Floats) -> Floats:
        odds = np.exp(shape[0])
        blanked = (np.eye(SIZE) + odds * (GOALS == 0)) / (1 + odds)  # [before, after]
        return np.asarray(blanked.T @ poisson_grid(rates) @ blanked)
