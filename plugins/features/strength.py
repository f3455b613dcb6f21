"""A Kalman filter of each club's strength, observed through the margins of goals, shots and corners.

The state is in goals per match. Each club has its own covariance; that between clubs is dropped, which costs little
where everyone plays everyone.
"""

import numpy as np

from simulator import Bools, FeatureSet, Fixtures, Floats, Ints, Results

from .clubs import Clubs
from .sides import HOME_AND_AWAY, TYPICAL, Sides, clubs_of, grown, recorded

NAMES = ("strength", "strength_class", "strength_form", "strength_doubt")

# The state: lasting class, passing form, and a style that makes shots and corners but no goals.
PERSISTENCE, DRIFT = np.array([1, 0.98, 1]), np.diag([0.005, 0.05, 0.005]) ** 2  # from match to match
CARRY, MOVED = np.array([1, 0.7, 0.3]), np.array([0.8, 0.7, 0.3])  # over a summer, staying or changing division
SUMMER, ON_MOVING, AT_FIRST = (np.diag([each, 0.2, 0.1]) ** 2 for each in (0.1, 0.2, 0.4))

# The margins: goals, shots, shots on target and corners.
SHOWS = np.array([[1, 1, 0], [0.4, 0.5, 1], [0.5, 0.6, 1], [0.35, 0.45, 1]])  # [margin, state]
# How noisy the margins are, and how alike, is learned from the surprises. This start is worth a few rounds.
FIRST_NOISE, FIRST_WEIGHT = np.diag([1.6, 0.7, 0.7, 0.7]) ** 2, 50
UNSEEN = 1e9 * np.eye(4)  # the noise of a margin that was not recorded
HOME_EDGE, EDGE_STEP, COUNT_STEP = np.array([0.35, 0.2, 0.2, 0.2]), 0.001, 0.01


class Strength(FeatureSet):
    """Class and form from a Kalman filter, which learns fastest about the clubs that it knows least."""

    cacheable = True
    meanings = {
        "strength": "Goals per match by which it beats its league's average side",
        "strength_class": "The part of `strength` that lasts",
        "strength_form": "The part of `strength` that fades",
        "strength_doubt": "The standard deviation of `strength`",
        "home_edge": "The league's home advantage in goals",
        "expected_margin": "The home team's expected lead in goals",
        "mismatch": "The square of `expected_margin`",
    }

    def start(self) -> None:
        self.clubs = Clubs(np.zeros(3), better=[1, 0, 0], carry=CARRY, moved=MOVED, centred=True)
        self.covariance = np.empty((0, 3, 3))
        self.squares, self.weight = FIRST_WEIGHT * FIRST_NOISE, FIRST_WEIGHT
        self.edges = np.empty((0, 4))  # each league's home advantage in each margin
        self.counts = np.empty((0, 3))  # its usual shots, shots on target and corners for a side

    def read(self, fixtures: Fixtures) -> Sides:
        clubs, leagues = self.clubs.meet(fixtures), fixtures.league_id
        if len(self.clubs.starters):
            self._start_season(self.clubs.starters)
        size = int(leagues.max()) + 1
        self.edges, self.counts = grown(self.edges, size, HOME_EDGE), grown(self.counts, size, TYPICAL[1:4])
        state, edge = self.clubs.state[clubs], self.edges[leagues, 0]
        strength, doubt = state @ SHOWS[0], np.sqrt(self.covariance[clubs] @ SHOWS[0] @ SHOWS[0])
        margin = edge + strength[0] - strength[1]
        others = {"expected_margin": margin, "mismatch": margin**2, "home_edge": edge}
        return Sides(NAMES, np.concatenate([strength[..., None], state[..., :2], doubt[..., None]], axis=2), others)

    def update(self, results: Results) -> None:
        clubs, leagues = clubs_of(results), results.league_id
        state, covariance = self.clubs.state[clubs], self.covariance[clubs]
        surprise = self._margins(results) - self.edges[leagues] - (state[0] - state[1]) @ SHOWS.T
        unseen = np.isnan(surprise)
        surprise[unseen] = 0
        shared = SHOWS @ covariance  # of the margins with the state
        noise = self.squares / self.weight + UNSEEN * unseen[:, None]
        weights = np.linalg.inv((shared[0] + shared[1]) @ SHOWS.T + noise)
        gain = shared.swapaxes(2, 3) @ weights
        self.clubs.state[clubs] = PERSISTENCE * (
            state + HOME_AND_AWAY[..., None] * (gain @ surprise[..., None])[..., 0]
        )
        self.covariance[clubs] = _carried(covariance - gain @ shared, PERSISTENCE) + DRIFT
        np.add.at(self.edges, leagues, EDGE_STEP * surprise)
        self._learn_noise(surprise, weights, ~unseen.any(axis=1))

    def _learn_noise(self, surprise: Floats, weights: Floats, whole: Bools) -> None:
        """One step of expectation-maximisation: add up the expected square of the noise, given each surprise."""
        noise = self.squares / self.weight
        share = noise @ weights[whole]
        errors = (share @ surprise[whole, :, None])[..., 0]
        self.squares = self.squares + errors.T @ errors + (noise - share @ noise).sum(axis=0)
        self.weight += len(errors)

    def _start_season(self, clubs: Ints) -> None:
        self.covariance = grown(self.covariance, len(self.clubs.state), 0)
        before = self.covariance[clubs]
        unknown, arrived = (each[clubs, None, None] for each in (self.clubs.unknown, self.clubs.arrived))
        known = np.where(arrived, _carried(before, MOVED) + ON_MOVING, _carried(before, CARRY) + SUMMER)
        self.covariance[clubs] = np.where(unknown, AT_FIRST, known)

    def _margins(self, results: Results) -> Floats:
        """A cap and roots tame a rout. Counts are relative to the league's, since sources count shots differently."""
        made, leagues = np.maximum(recorded(results)[..., :4], 0), results.league_id
        usual, goals = self.counts[leagues], made[0, :, :1] - made[1, :, :1]
        roots = 2 * np.sqrt((made[..., 1:] + 0.5) / (usual + 0.5))
        change = (made[0, :, 1:] + made[1, :, 1:]) / 2 - usual
        np.add.at(self.counts, leagues, COUNT_STEP * np.where(np.isnan(change), 0, change))
        return np.concatenate([np.clip(goals, -4, 4), roots[0] - roots[1]], axis=1)


def _carried(covariance: Floats, kept: Floats) -> Floats:
    return covariance * kept * kept[:, None]
