"""The fitted ratings of clubs that meet each other."""

import numpy as np

from simulator import Bools, Floats, Ints, Results, SimulatorError

from ..features.sides import clubs_of
from .distributions import SIZE, Distribution
from .posterior import Design, Posterior, maximise
from .prior import RATINGS_PRECISION, Prior

USUAL_SPREAD, USUAL_SPREAD_RATINGS = 0.25, 20  # and how many well-known ratings that is worth
MOST_TEAMS = 1000
# Gauss–Hermite nodes and weights for a standard normal in two dimensions.
NODES = np.sqrt(3) * (np.indices((3, 3)).reshape(2, -1) - 1)
NODE_WEIGHTS = np.outer([1, 4, 1], [1, 4, 1]).ravel() / 36


class League:
    """Each fit starts from the one before, but its answer depends on the matches alone.

    `sides` is always the clubs' ids as [side, match], and `covariates` is [match, covariate].
    """

    def __init__(self, distribution: type[Distribution], spread: float) -> None:
        self.distribution, self.spread = distribution, spread
        self.ratings: Floats = np.zeros((2, 1))  # [attack or leakiness, club], a newcomer first
        self.constants: Floats = np.empty(0)
        self._position = np.zeros(1, np.intp)  # by id. The last entry serves all higher ids
        self._inverse: Floats | None = None

    def fit(
        self, sides: Ints, neutral: Bools, covariates: Floats, goals: Ints, weight: Floats, luck: Floats | None
    ) -> None:
        positions = self._admitted(sides)
        clubs = self.ratings.shape[1]
        played = np.asarray(np.bincount(positions[0], weight, clubs) + np.bincount(positions[1], weight, clubs), float)
        prior = Prior(played, self.spread, 2 * covariates.shape[1], self.distribution.shapes)
        design = Design.of(positions, clubs, 1.0 - neutral, covariates)
        self._posterior = Posterior(design, self.distribution(goals), weight, luck, prior)
        start = np.concatenate([*self.ratings, self.constants if len(self.constants) else prior.constants])
        self._theta, self._inverse = maximise(self._posterior, start, self._inverse)
        self.ratings, self.constants = self._theta[: 2 * clubs].reshape(2, -1), self._theta[2 * clubs :]

    def learn_spread(self) -> None:
        """One step toward the spread under which the results are likeliest (MacKay, 1992, "Bayesian interpolation")."""
        own, clubs = self._posterior.prior.own_ratings(self._theta), self.ratings.shape[1]
        blocks = self._covariance()[: 2 * clubs, : 2 * clubs].reshape(2, clubs, 2, clubs)[:, 1:, :, 1:]
        well_known = 2 * (clubs - 1) - np.einsum("ab,aibi", RATINGS_PRECISION, blocks) / self.spread**2
        squares = (own * (RATINGS_PRECISION @ own)).sum() + USUAL_SPREAD_RATINGS * USUAL_SPREAD**2
        self.spread, self._inverse = float(np.sqrt(squares / (max(well_known, 0) + USUAL_SPREAD_RATINGS))), None

    def knows(self, sides: Ints) -> Bools:
        return np.asarray(self._position.take(sides, mode="clip") > 0)

    def grid(self, sides: Ints, neutral: Bools, covariates: Floats, uncertainty: bool) -> Floats:
        """With `uncertainty`, the mean of the grids over a normal approximation of the two log rates' posterior."""
        design = Design.of(self._position.take(sides, mode="clip"), self.ratings.shape[1], 1.0 - neutral, covariates)
        rates, shape = design.rates(self._theta), self._posterior.shape(self._theta)
        if not uncertainty:
            return self.distribution.grid(rates, shape)
        covariance = design.covariance(self._covariance())
        # A newcomer's own ratings are as unknown as the prior says.
        unknown, own = ~self.knows(sides)[..., None, None], self.spread**2 * np.linalg.inv(RATINGS_PRECISION)
        covariance += unknown[0] * own + unknown[1] * own[::-1, ::-1]
        variances, axes = np.linalg.eigh(covariance)
        shifts = (axes * np.sqrt(np.maximum(variances, 0))[:, None]) @ NODES
        shifts -= covariance.diagonal(axis1=1, axis2=2)[..., None] / 2  # so that each rate keeps its mean
        grids = self.distribution.grid((rates[..., None] * np.exp(shifts.swapaxes(0, 1))).reshape(2, -1), shape)
        return np.asarray(np.einsum("k,nkha->nha", NODE_WEIGHTS, grids.reshape(-1, len(NODE_WEIGHTS), SIZE, SIZE)))

    def _covariance(self) -> Floats:
        self._inverse = np.linalg.inv(self._posterior.curvature(self._theta))
        return self._inverse

    def _admitted(self, sides: Ints) -> Ints:
        """The clubs' positions. One that is new starts with a newcomer's ratings."""
        positions = self._position.take(sides, mode="clip")
        if positions.all():
            return positions
        new = np.unique(sides[positions == 0])
        if (teams := self.ratings.shape[1] - 1 + len(new)) > MOST_TEAMS:
            raise SimulatorError(
                f"a goal model rates at most {MOST_TEAMS:,} teams together, and the window has {teams:,}. "
                "Name each match's league in the data, or use a smaller `window`."
            )
        self._position = np.pad(self._position, (0, max(new[-1] + 2 - len(self._position), 0)))
        self._position[new] = self.ratings.shape[1] + np.arange(len(new))
        self.ratings, self._inverse = np.hstack([self.ratings, self.ratings[:, :1].repeat(len(new), axis=1)]), None
        return self._position.take(sides)


def linked_leagues(results: Results) -> dict[int, int]:
    """For each league, the first of those it is linked to by teams that play in both within a season."""
    leagues = results.league_id
    if not np.count_nonzero(leagues != leagues[0]):
        return {int(leagues[0]): int(leagues[0])}
    count = int(leagues.max()) + 1
    entries: Ints = np.unique((clubs_of(results) * 10_000 + results.season) * count + leagues)
    entrant, league = np.divmod(entries, count)
    twice = np.flatnonzero(entrant[1:] == entrant[:-1])
    first = np.arange(count)
    for one, other in set(zip(league[twice].tolist(), league[twice + 1].tolist(), strict=True)):
        first[first == max(first[one], first[other])] = min(first[one], first[other])
    return {each: int(first[each]) for each in np.unique(league).tolist()}
