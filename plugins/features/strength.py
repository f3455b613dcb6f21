"""A Kalman filter of each club's strength, observed through the margins of goals, shots, corners and xG.

The state is in goals per match. Each club has its own covariance; that between clubs is dropped, which costs little
where everyone plays everyone.
"""

import numpy as np

from simulator import Bools, FeatureSet, Fixtures, Floats, Ints, Results

from .clubs import Clubs
from .sides import HOME_AND_AWAY, TYPICAL, Sides, add_by_league, grown, unknown_sides

NAMES = ("strength", "strength_class", "strength_form", "strength_doubt")

# The state: lasting class, passing form, a style that makes chances but no goals, and finishing: goals but no chances.
PERSISTENCE, DRIFT = np.array([1, 0.98, 1, 1]), np.diag([0.005, 0.05, 0.005, 0]) ** 2  # from match to match
ROAMING_DRIFT = np.diag([0.12, 0, 0, 0]) ** 2  # more, since national teams play rarely and differ widely
# Over a summer, staying or changing division.
CARRY, MOVED = np.array([1, 0.55, 0.1, 0.8]), np.array([0.9, 0.5, 0.3, 0.5])
SUMMER, ON_MOVING, AT_FIRST = (np.diag([each, 0.2, 0.1, 0.04]) ** 2 for each in (0.125, 0.25, 0.4))

# The margins: goals, shots, shots on target, corners and xG.
SHOWS = np.array([[1, 1, 0, 1], [0.4, 0.5, 1, 0], [0.5, 0.6, 1, 0.2], [0.35, 0.45, 1, 0], [0.8, 0.8, 0.5, 0]])
XG, ROUT, XG_FLOOR = 4, 5, 0.3
# How noisy the margins are, and how alike, is learned from the surprises. This start is worth a few rounds.
FIRST_NOISE, FIRST_WEIGHT = np.diag([1.6, 0.7, 0.7, 0.7, 1.1]) ** 2, 50.0
UNSEEN = 1e9 * np.eye(5)  # the noise of a margin that was not recorded
HOME_EDGE, EDGE_STEP, COUNT_STEP = np.array([0.35, 0.2, 0.2, 0.2, 0.3]), 0.001, 0.01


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
        self.clubs = Clubs(np.zeros(4), better=[1, 0, 0, 0], carry=CARRY, moved=MOVED, centred=True)
        self.covariance = np.empty((0, 4, 4))
        # Of the noise in matches without xG, and with it.
        self.squares, self.weight = np.array([FIRST_WEIGHT * FIRST_NOISE] * 2), np.full(2, FIRST_WEIGHT)
        self.edges = np.empty((0, 5))  # each league's home advantage in each margin
        self.counts = np.empty((0, 3))  # its usual shots, shots on target and corners for a side

    def read(self, fixtures: Fixtures) -> Sides:
        clubs, leagues = self.clubs.meet(fixtures), fixtures.league_id
        if len(self.clubs.starters):
            self._start_season(self.clubs.starters)
        size = int(leagues.max()) + 1
        self.edges, self.counts = grown(self.edges, size, HOME_EDGE), grown(self.counts, size, TYPICAL[1:4])
        state, edge = self.clubs.state[clubs], self.edges[leagues, 0]
        strength, doubt = state @ SHOWS[0], np.sqrt(self.covariance[clubs] @ SHOWS[0] @ SHOWS[0])
        margin = edge * ~fixtures.neutral + strength[0] - strength[1]
        others = {"expected_margin": margin, "mismatch": margin**2, "home_edge": edge}
        return Sides(
            NAMES, np.array([strength, strength - state[..., 1], state[..., 1], doubt]).transpose(1, 2, 0), others
        )

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        new = self.clubs.unseen(fixtures)[..., :1]
        rated = tuple(name for name in NAMES if name != "strength_doubt")
        return unknown_sides(rated, new) | dict.fromkeys(["expected_margin", "mismatch"], new[0, :, 0] | new[1, :, 0])

    def update(self, results: Results) -> None:
        (clubs, made), leagues = self.clubs.see(results), results.league_id
        state, covariance = self.clubs.state[clubs], self.covariance[clubs]
        at_home = ~results.neutral[:, None]
        surprise = (
            self._margins(np.maximum(made, 0), leagues)
            - at_home * self.edges[leagues]
            - (state[0] - state[1]) @ SHOWS.T
        )
        unseen = np.isnan(surprise)
        surprise[unseen] = 0
        shared = SHOWS @ covariance  # of the margins with the state
        noise = (self.squares / self.weight[:, None, None])[1 - unseen[:, XG]]
        weights = np.linalg.inv((shared[0] + shared[1]) @ SHOWS.T + noise + UNSEEN * unseen[:, None])
        gain = shared.swapaxes(2, 3) @ weights
        self.clubs.state[clubs] = PERSISTENCE * (
            state + HOME_AND_AWAY[..., None] * (gain @ surprise[..., None])[..., 0]
        )
        drift = DRIFT + self.clubs.roams[clubs, None, None] * ROAMING_DRIFT
        self.covariance[clubs] = _carried(covariance - gain @ shared, PERSISTENCE) + drift
        add_by_league(self.edges, leagues, EDGE_STEP * at_home * surprise)
        self._learn_noise(surprise, noise, weights, unseen)

    def _learn_noise(self, surprise: Floats, noise: Floats, weights: Floats, unseen: Bools) -> None:
        """One step of expectation-maximisation: add up the expected square of the noise, given each surprise."""
        share = noise @ weights
        errors = share @ surprise[..., None]
        squares = errors * errors.swapaxes(1, 2) + noise - share @ noise
        counted = np.array([unseen[:, XG] & ~unseen[:, :XG].any(axis=1), ~unseen[:, XG]], float)
        self.squares = self.squares + (counted @ squares.reshape(len(squares), -1)).reshape(self.squares.shape)
        self.weight = self.weight + counted.sum(axis=1)

    def _start_season(self, clubs: Ints) -> None:
        self.covariance = grown(self.covariance, len(self.clubs.state), 0)
        before = self.covariance[clubs]
        unknown, arrived = (each[clubs, None, None] for each in (self.clubs.unknown, self.clubs.arrived))
        known = np.where(arrived, _carried(before, MOVED) + ON_MOVING, _carried(before, CARRY) + SUMMER)
        self.covariance[clubs] = np.where(unknown, AT_FIRST, known)

    def _margins(self, made: Floats, leagues: Ints) -> Floats:
        """A cap and roots tame a rout. Counts are relative to the league's, since sources count shots differently."""
        usual, goals, counts = self.counts[leagues], made[0, :, :1] - made[1, :, :1], made[..., 1:XG]
        xg = (made[..., XG:] + XG_FLOOR) * (TYPICAL[XG] + XG_FLOOR)
        roots = 2 * np.sqrt(np.concatenate([(counts + 0.5) / (usual + 0.5), xg], axis=2))
        change = (counts[0] + counts[1]) / 2 - usual
        add_by_league(self.counts, leagues, COUNT_STEP * np.where(np.isnan(change), 0, change))
        return np.concatenate([np.minimum(np.maximum(goals, -ROUT), ROUT), roots[0] - roots[1]], axis=1)


def _carried(covariance: Floats, kept: Floats) -> Floats:
    return covariance * kept * kept[:, None]
