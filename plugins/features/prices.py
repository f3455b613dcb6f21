"""The prices on offer for the match itself."""

import numpy as np
from pydantic import Field

from simulator import Bools, Devig, FeatureSet, Fixtures, Floats, NameList, devig, fit_grid, outcome_probabilities

from .past_prices import leanings

USUAL = np.array([0.44, 0.27, 0.29])
FLAGS = {"price_quoted", "price_sharpest_known"}  # known even of a match with no 1X2 price
OUTCOMES = ("home", "draw", "away")
NOT_IN_FIELD = ("average", "best", "pinnacle", "betfair-exchange")


class OnOffer(FeatureSet):
    """Each bookmaker's margin-free prices in each market, and how they differ from the average."""

    cacheable = True
    uses_prices = True
    allows_missing = True
    meanings = {
        "price_quoted": "1 if the result has a price, else 0",
        "price_sharpest_known": "1 if the sharpest price is not just the average, else 0",
        "price_lean": "ln(home chance / away chance) at the average price",
        "price_draw_lean": "ln(draw chance / √(home chance × away chance)) at the average price",
        "price_gap_spread": "The standard deviation of the ordinary bookmakers' leans",
        "price_*gap_field": "The ordinary bookmakers' mean lean less the average's",
        "price_*gap_lines_*": "The lean that totals and handicap prices imply, less the average's",
        "price_gap_*": "This bookmaker's lean less the average's",
        "price_draw_gap_*": "This bookmaker's draw lean less the average's",
        "price_*_gap_*": "This bookmaker's chance of the over, or of home on the handicap, less the average's",
        "price_margin_*": "The sum of 1 / odds, less 1",
        "price_premium_*": "ln(best odds / average odds)",
        "price_*_line": "The line of the average price",
        "price_handicap_*": "The margin-free chance of home on the handicap, at this bookmaker",
        "price_*": "The margin-free chance of this selection, at this bookmaker",
    }

    ignore: NameList = Field(default=[], description="Bookmakers to leave out.")
    devig: Devig = Field(default="power", description="How margins are taken out.")

    def read(self, fixtures: Fixtures) -> dict[str, Floats]:
        quotes = self._quotes(fixtures)
        features = self._match_odds(quotes["1x2"])
        two_way = self._two_way("over", quotes["totals"]) | self._two_way("handicap", quotes["handicap"])
        features |= two_way
        sources = ("average", "sharpest")
        # Both at once, since fitting a grid costs much the same for twice the matches.
        lines = {
            market: np.concatenate([quotes[market][name] for name in sources]) for market in ("totals", "handicap")
        }
        implied = self._implied(lines)
        usual = np.column_stack([features["price_lean"], features["price_draw_lean"]])
        for name, gap in zip(sources, np.nan_to_num(leanings(implied).reshape(2, -1, 2) - usual), strict=True):
            features[f"price_gap_lines_{name}"], features[f"price_draw_gap_lines_{name}"] = gap.T
        unpriced = features["price_quoted"] == 0
        if unpriced.any():
            for name in features.keys() - FLAGS - two_way.keys():
                features[name] = np.where(unpriced, np.nan, features[name])
        return features

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        quotes = self._quotes(fixtures)
        unknown: dict[str, Bools] = {}
        lacks = {
            market: {name: np.isnan(quote.sum(axis=1)) for name, quote in each.items()}
            for market, each in quotes.items()
        }
        results = lacks["1x2"]
        for name, lacking in results.items():
            unknown |= {f"price_{each}_{name}": lacking for each in (*OUTCOMES, "margin")}
            unknown |= {f"price_{each}_{name}": lacking | results["average"] for each in ("gap", "draw_gap")}
        no_field = np.logical_and.reduce([results[name] for name in results.keys() - {*NOT_IN_FIELD, "sharpest"}])
        unknown |= {f"price_{each}": no_field for each in ("gap_field", "draw_gap_field", "gap_spread")}
        unknown |= {f"price_premium_{each}": results.get("best", True) | results["average"] for each in OUTCOMES}
        for name in ("average", "sharpest"):
            no_lines = lacks["totals"][name] | lacks["handicap"][name]
            unknown |= {f"price_{each}_lines_{name}": no_lines for each in ("gap", "draw_gap")}
        for side, market in {"over": "totals", "handicap": "handicap"}.items():
            unknown[f"price_{side}_line"] = lacks[market]["average"]
            for name, quote in quotes[market].items():
                lacking = lacks[market][name] | (quote[:, 2] != quotes[market]["average"][:, 2])
                unknown[f"price_{side}_{name}"] = unknown[f"price_{side}_gap_{name}"] = lacking
        return unknown

    def _quotes(self, fixtures: Fixtures) -> dict[str, dict[str, Floats]]:
        prices = fixtures.odds.without(self.ignore)
        return {
            market: {
                name: prices.reference(name, market) for name in ("average", "sharpest", *prices.bookmakers(market))
            }
            for market in ("1x2", "totals", "handicap")
        }

    def _implied(self, lines: dict[str, Floats]) -> Floats:
        """The results' chances by each row's lines. Grids are dear, so only the distinct, complete rows get one."""
        both = np.hstack(list(lines.values()))
        implied, half = np.full((len(both), 3), np.nan), len(both) // 2
        repeats = half + np.flatnonzero((both[half:] == both[:half]).all(axis=1))
        fitted = np.isfinite(both.sum(axis=1))
        fitted[repeats] = False
        if fitted.any():
            grids = fit_grid({market: quotes[fitted] for market, quotes in lines.items()}, self.devig)
            implied[fitted] = outcome_probabilities(grids)
        implied[repeats] = implied[repeats - half]
        return implied

    def _match_odds(self, quotes: dict[str, Floats]) -> dict[str, Floats]:
        odds = np.array(list(quotes.values()))
        fair = devig(odds, self.devig)
        quoted = ~np.isnan(fair[..., 0])
        average = np.where(quoted[0, :, None], fair[0], np.where(quoted[1, :, None], fair[1], USUAL))
        fair = np.where(quoted[..., None], fair, average)
        lean, gaps = leanings(average), leanings(fair) - leanings(average)
        features: dict[str, Floats] = {
            "price_quoted": (quoted[0] | quoted[1]) * 1.0,
            "price_lean": lean[:, 0],
            "price_draw_lean": lean[:, 1],
        }
        features["price_sharpest_known"] = (quoted[1] & (odds[1] != odds[0]).any(axis=1)) * 1.0
        for name, chances, gap in zip(quotes, fair, gaps, strict=True):
            features |= {f"price_{outcome}_{name}": chance for outcome, chance in zip(OUTCOMES, chances.T, strict=True)}
            features[f"price_gap_{name}"], features[f"price_draw_gap_{name}"] = gap.T
        field = np.array([name not in (*NOT_IN_FIELD, "sharpest") for name in quotes])[:, None] & quoted
        count = np.maximum(field.sum(axis=0), 1)[:, None]
        mean = (gaps * field[..., None]).sum(axis=0) / count
        features["price_gap_field"], features["price_draw_gap_field"] = mean.T
        features["price_gap_spread"] = np.sqrt((((gaps - mean) * field[..., None]) ** 2).sum(axis=0) / count)[:, 0]
        for name, at in (("average", 0), ("sharpest", 1)):
            features[f"price_margin_{name}"] = np.nan_to_num((1 / odds[at]).sum(axis=1) - 1)
        premium = np.nan_to_num(np.log(quotes.get("best", odds[0]) / odds[0]))
        return features | {f"price_premium_{outcome}": each for outcome, each in zip(OUTCOMES, premium.T, strict=True)}

    def _two_way(self, side: str, quotes: dict[str, Floats]) -> dict[str, Floats]:
        """The chance of the first selection at the average's line. A quote at another line counts as the average."""
        table = np.array(list(quotes.values()))
        fair = devig(table[..., :2], self.devig)[..., 0]
        average, line = np.nan_to_num(fair[0], nan=0.5), table[0, :, 2]
        fair = np.where((table[..., 2] == line) & ~np.isnan(fair), fair, average)
        features = {f"price_{side}_line": np.nan_to_num(line, nan=2.5 if side == "over" else 0)}
        for name, chance in zip(quotes, fair, strict=True):
            features[f"price_{side}_{name}"], features[f"price_{side}_gap_{name}"] = chance, chance - average
        return features
