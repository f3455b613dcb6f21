"""What the closing prices of earlier matches say about a club."""

import numpy as np

from simulator import Bools, FeatureSet, Fixtures, Floats, Prices, Results, devig

from .clubs import Clubs
from .sides import HOME_AND_AWAY, STATISTICS, TYPICAL, Sides, add_by_league, completed, grown, unknown_sides

NAMES = (
    "price_rating",
    "price_rating_slow",
    "price_draws",
    "price_drift",
    "price_drift_slow",
    "price_goal_surprise",
    "price_shot_surprise",
    "price_xg_surprise",
    "price_xg_surprise_slow",
    "price_draw_drift",
    "price_games",
)
RATINGS, DRAWS, AVERAGES, GAMES = slice(0, 2), 2, slice(3, 10), 10
VENUE = np.array([[11], [12]])  # where each side keeps how the market rates it at this venue, beyond its rating
RATING_STEPS, DRAW_STEP, VENUE_STEP, LEAGUE_STEP = np.array([0.25, 0.08]), 0.12, 0.05, 0.01
AVERAGE_STEPS = np.array([0.3, 0.06, 0.4, 0.4, 0.4, 0.1, 0.1])
GOALS_PER_LEAN, SHOTS_PER_LEAN, XG_PER_LEAN = 0.63, 0.42, 0.55  # shots are scaled to the size of goals
_LEANINGS: Floats = np.array([[1, -0.5], [0, 1], [-1, -0.5]])


def leanings(probabilities: Floats) -> Floats:
    """1X2 probabilities as two free numbers: ln(home / away), and ln(draw / √(home · away))."""
    return np.log(np.maximum(probabilities, 1e-4)) @ _LEANINGS


def sharpest_leanings(prices: Prices) -> Floats:
    """NaN without a price. Unlike `Results.market`, this does not depend on whom a scenario measures CLV against."""
    return leanings(devig(prices.reference("sharpest", "1x2")))


class PastPrices(FeatureSet):
    """Strength ratings learned from earlier closing prices, and how each club's prices have drifted."""

    cacheable = True
    uses_prices = True
    rests_on = {"xg": "home_xg"}
    meanings = {
        "price_rating": "Its strength according to earlier closing prices",
        "price_rating_slow": "As `price_rating`, changing slowly",
        "price_draws": "How likely earlier closing prices made a draw in its matches",
        "price_drift": "How its prices have lately moved in its favour from early to close",
        "price_drift_slow": "As `price_drift`, over a longer time",
        "price_draw_drift": "How the draw has lately shortened from early to close in its matches",
        "price_goal_surprise": "Its recent goal margins less what the close implied",
        "price_shot_surprise": "Its recent shot margins less what the close implied",
        "price_xg_surprise*": "Its recent xG margins less what the close implied; 0 without xG",
        "price_venue_lean": "What earlier closing prices added to the ratings for these clubs at this venue",
        "price_pair_*": "How far this lean closed from the rated one when the two clubs last met at each ground",
        "price_league_*": "How this lean has lately moved from early to close in the league",
        "price_games": "Its priced matches this season",
        "price_rated_lean*": "ln(home chance / away chance), as the price ratings expect it",
        "price_rated_draw": "The draw lean that the price ratings expect",
    }

    def start(self) -> None:
        carry = [0.92, 0.95, 0.7, 0.5, 0.8, 0, 0, 0, 0.5, 0.7, 0, 1, 1]
        self.clubs = Clubs(np.zeros(len(carry)), better=[1, 1] + [0] * 11, carry=carry, centred=True)
        self.levels = np.empty((0, 2))  # each league's usual leanings
        self.drifts = np.empty((0, 2))  # and how they have lately moved by the close
        self.pairs: dict[tuple[int, int], list[float]] = {}  # how far a pairing last closed from its rated leanings

    def read(self, fixtures: Fixtures) -> Sides:
        clubs, leagues = self.clubs.meet(fixtures), fixtures.league_id
        self.clubs.state[self.clubs.starters, GAMES] = 0
        self.levels = grown(self.levels, int(leagues.max()) + 1, [0.5, -0.25])
        self.drifts = grown(self.drifts, len(self.levels), 0)
        state = self.clubs.state[clubs]
        lean, draw = self._expected(state, fixtures)
        venue = np.subtract(*self.clubs.state[clubs, VENUE]) * ~fixtures.neutral
        rated = {"price_rated_lean": lean[:, 0], "price_rated_lean_slow": lean[:, 1], "price_rated_draw": draw}
        same, reverse = (
            np.array([self.pairs.get(pair, (0, 0)) for pair in zip(*sides.tolist(), strict=True)]).T
            for sides in (clubs, clubs[::-1])
        )
        rated |= {"price_venue_lean": venue, "price_pair_lean": same[0] - reverse[0]}
        rated |= {"price_pair_draw_lean": same[1] + reverse[1]}
        rated["price_league_lean_drift"], rated["price_league_draw_lean_drift"] = self.drifts[leagues].T
        return Sides(NAMES, state[..., : len(NAMES)], rated)

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        unseen = self.clubs.unseen(fixtures)
        rated = ("price_rated_lean", "price_rated_lean_slow", "price_rated_draw", "price_venue_lean")
        rests_on = [
            STATISTICS.index("xg" if "xg" in name else "shots" if "shot" in name else "goals") for name in NAMES
        ]
        sides = unknown_sides(NAMES[:GAMES], unseen[..., rests_on[:GAMES]])
        return sides | dict.fromkeys(rated, unseen[0, :, 0] | unseen[1, :, 0])

    def update(self, results: Results) -> None:
        early, close = (sharpest_leanings(prices) for prices in (results.odds, results.closing))
        close = np.where(np.isnan(close), early, close)
        priced = ~np.isnan(close[:, 0])
        if not priced.any():
            return
        results, early, close = results[priced], early[priced], close[priced]
        (clubs, recorded), leagues = self.clubs.see(results), results.league_id
        state = self.clubs.state[clubs]
        lean, draw = self._expected(state, results)
        errors = np.column_stack([close[:, :1] - lean, close[:, 1] - draw])
        # Little is known at a season's start, so the first prices count for more.
        haste = 1 + 0.8 * 0.7 ** state[..., GAMES, None]
        state[..., RATINGS] += HOME_AND_AWAY[..., None] * RATING_STEPS * haste * errors[:, :2]
        state[..., DRAWS] += DRAW_STEP * errors[:, 2]
        state[..., AVERAGES] += AVERAGE_STEPS * (self._news(recorded, early, close) - state[..., AVERAGES])
        state[..., GAMES] += 1
        self.clubs.state[clubs] = state
        self.pairs.update(zip(zip(*clubs.tolist(), strict=True), errors[:, ::2].tolist(), strict=True))
        add_by_league(self.drifts, leagues, np.nan_to_num(LEAGUE_STEP * (close - early - self.drifts[leagues])))
        errors[results.neutral, :2] = 0
        venue = self.clubs.state[clubs, VENUE]
        self.clubs.state[clubs, VENUE] += VENUE_STEP * ~results.neutral * (HOME_AND_AWAY * errors[:, 0] - venue)
        add_by_league(self.levels, leagues, LEAGUE_STEP * errors[:, 1:])

    def _expected(self, state: Floats, matches: Fixtures) -> tuple[Floats, Floats]:
        level = self.levels[matches.league_id]
        lean = level[:, :1] * ~matches.neutral[:, None] + state[0, :, RATINGS] - state[1, :, RATINGS]
        return lean, level[:, 1] + state[0, :, DRAWS] + state[1, :, DRAWS]

    def _news(self, recorded: Floats, early: Floats, close: Floats) -> Floats:
        """How the price moved before the match, and how the match went beside the price."""
        drift, made = np.nan_to_num(close - early), completed(recorded) / TYPICAL * TYPICAL[0]
        margins = made[0] - made[1]
        goals = margins[:, 0] - GOALS_PER_LEAN * close[:, 0]
        shots = margins[:, 1:3].mean(axis=1) - SHOTS_PER_LEAN * close[:, 0]
        xg = np.nan_to_num(recorded[0, :, 4] - recorded[1, :, 4] - XG_PER_LEAN * close[:, 0])
        signed = HOME_AND_AWAY[..., None] * np.column_stack([drift[:, 0], drift[:, 0], goals, shots, xg, xg])
        return np.concatenate([signed, np.broadcast_to(drift[:, 1:], (2, len(close), 1))], axis=2)
