"""What is known of a match before its price moves, arranged for a regression."""

import numpy as np

from simulator import Fixtures, Floats

from ..features.past_prices import GOALS_PER_LEAN

FEATURES = [
    *("price_*gap*", "price_*lean*", "price_rated_draw", "price_margin_*", "price_premium_*"),
    *("price_quoted", "price_sharpest_known", "price_over_average", "price_over_line", "price_handicap_average"),
    "price_handicap_line",
    *("price_*_diff", "*_price_dr*", "*_price_games"),
    *("elo_diff", "pi_diff", "pi_venue_diff", "*_slow_diff", "*_fast_diff", "*_total", "league_*"),
    *("*rest_days*", "weighted_*_diff", "strength*_diff", "expected_margin"),
    *("*_race_diff", "relegation_fight_diff", "*motivation*", "home_matches_left"),
]
# These reach the model as the `sharpest` price, and only while they can be trusted.
SHARP_SOURCES = ("_pinnacle", "_betfair-exchange")
WAITS = 4


class ClosingInputs:
    """Features by name. Without `sharp`, the sharpest price is taken to be the average, as it is in some files.

    Attributes:
        wait: Days from the start of the round, a Friday or a Tuesday, which is when early prices are recorded.
        start: The sharpest price on offer: its two 1X2 leanings, and its log odds of the over and of home's handicap.
        plain: [match, input]
        table: Those inputs, and the main signs of a move times what makes such signs more or less reliable.
    """

    def __init__(self, matches: Fixtures, sharp: bool) -> None:
        self._columns = {
            name: values if sharp or "sharpest" not in name else np.zeros(len(values))
            for name, values in zip(matches.feature_names, matches.features.T, strict=True)
            if not name.endswith(SHARP_SOURCES)
        }
        for rated, price in (("lean", "lean"), ("lean_slow", "lean"), ("draw", "draw_lean")):
            self._columns[f"to_rated_{rated}"] = self[f"price_rated_{rated}"] - self[f"price_{price}"]
        self._columns["to_strength"] = self["expected_margin"] / GOALS_PER_LEAN - self["price_lean"]
        self._columns["lopsided"] = self["price_lean"] ** 2
        self._columns["rated_lopsided"] = self["price_rated_lean"] ** 2
        self.wait = (matches.date.astype(int) - 1) % 7 % WAITS  # day 1 was a Friday
        self._evening = np.nan_to_num((matches.kickoff - matches.date) / np.timedelta64(1, "h") - 17)
        # At a line of 0 the handicap's log odds are the lean itself. At a half line the draw counts, and damps them.
        line = self["price_handicap_line"]
        self.handicap_per_lean = 1 - 0.44 * np.abs(line - np.round(line))
        self.start, self.table = self._start(), self._with_products()
        self.plain = self.table[:, : len(self._columns)]

    def __getitem__(self, name: str) -> Floats:
        return self._columns[name]

    def _start(self) -> Floats:
        leans = [self[f"price_{each}lean"] + self[f"price_{each}gap_sharpest"] for each in ("", "draw_")]
        two_way = [self[f"price_{each}_average"] + self[f"price_{each}_gap_sharpest"] for each in ("over", "handicap")]
        chances = np.clip(two_way, 0.01, 0.99)
        return np.column_stack([*leans, *np.log(chances / (1 - chances))])

    def _with_products(self) -> Floats:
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
            self["price_lean"],
            self["price_over_average"] - 0.5,
            self.wait == 0,
            self.wait >= 2,
            self._evening,
        ]
        signs.append(np.ones(len(games)))
        table = np.empty((len(self._columns) + len(signs) * len(circumstances), len(games)))
        table[: len(self._columns)] = list(self._columns.values())
        products = table[len(self._columns) :].reshape(len(signs), len(circumstances), -1)
        np.multiply(np.array(signs)[:, None], np.array(circumstances), out=products)
        return table.T


_SIGNS = (
    *("to_rated_lean", "to_rated_lean_slow", "to_rated_draw", "price_lean", "price_draw_lean"),
    *("price_gap_sharpest", "price_gap_field", "price_gap_lines_average"),
    *("price_draw_gap_sharpest", "price_draw_gap_field", "to_strength", "motivation_diff"),
    *("price_goal_surprise_diff", "price_shot_surprise_diff", "price_drift_diff", "shots_on_target_slow_diff"),
)
