"""What is known of a match before its price moves, arranged for a regression."""

import numpy as np

from simulator import Floats

from ..features.past_prices import GOALS_PER_LEAN

FEATURES = [
    *("price_*gap*", "price_*lean*", "price_rated_draw", "price_margin_*", "price_premium_*"),
    *("price_quoted", "price_sharpest_known", "price_over_average", "price_over_line", "price_handicap_average"),
    *("price_*_diff", "*_price_dr*", "*_price_games"),
    *("elo_diff", "pi_diff", "pi_venue_diff", "*_slow_diff", "*_fast_diff", "*_total", "league_*"),
    *("*rest_days*", "weighted_*_diff", "strength*_diff", "expected_margin"),
    *("*_race_diff", "relegation_fight_diff", "*motivation*", "home_matches_left"),
]
# These reach the model as the `sharpest` price, and only while they can be trusted.
SHARP_SOURCES = ("_pinnacle", "_betfair-exchange")


class ClosingInputs:
    """Features by name. Without `sharp`, the sharpest price is taken to be the average, as it is in some files."""

    def __init__(self, names: tuple[str, ...], features: Floats, sharp: bool) -> None:
        self.columns = {
            name: values if sharp or "sharpest" not in name else np.zeros(len(values))
            for name, values in zip(names, features.T, strict=True)
            if not name.endswith(SHARP_SOURCES)
        }
        for rated, price in (("lean", "lean"), ("lean_slow", "lean"), ("draw", "draw_lean")):
            self.columns[f"to_rated_{rated}"] = self[f"price_rated_{rated}"] - self[f"price_{price}"]
        self.columns["to_strength"] = self["expected_margin"] / GOALS_PER_LEAN - self["price_lean"]

    def __getitem__(self, name: str) -> Floats:
        return self.columns[name]

    def start(self) -> Floats:
        """The sharpest price on offer: its two 1X2 leanings, and its log odds of the over."""
        over = np.clip(self["price_over_average"] + self["price_over_gap_sharpest"], 0.01, 0.99)
        lean, draw = (
            self["price_lean"] + self["price_gap_sharpest"],
            self["price_draw_lean"] + self["price_draw_gap_sharpest"],
        )
        return np.column_stack([lean, draw, np.log(over / (1 - over))])

    def plain(self) -> Floats:
        return np.column_stack(list(self.columns.values()))

    def crossed(self) -> Floats:
        """Each main sign of a move, times each circumstance that makes such signs more or less reliable."""
        signs = [self[name] for name in _SIGNS] + [self["price_premium_home"] - self["price_premium_away"]]
        games = np.minimum(self["home_price_games"], self["away_price_games"])
        circumstances = [
            0.8**games,
            games,
            np.maximum(games - 30, 0),
            np.exp(-self["home_matches_left"] / 4),
            np.abs(self["price_lean"]),
            np.clip(self["price_margin_sharpest"], 0, 0.06),
            np.clip(self["price_margin_average"], 0, 0.15),
            np.minimum(np.abs(self["to_rated_lean"]), 1),
            np.minimum(np.abs(self["price_gap_sharpest"]), 0.3),
            np.minimum(self["price_gap_spread"], 0.2),
        ]
        return np.column_stack([sign * each for sign in [*signs, np.ones(len(games))] for each in circumstances])


_SIGNS = (
    *("to_rated_lean", "to_rated_lean_slow", "to_rated_draw", "price_lean", "price_draw_lean"),
    *("price_gap_sharpest", "price_gap_field", "price_gap_lines_average"),
    *("price_draw_gap_sharpest", "price_draw_gap_field", "to_strength", "motivation_diff"),
    *("price_goal_surprise_diff", "price_shot_surprise_diff", "price_drift_diff", "shots_on_target_slow_diff"),
)
