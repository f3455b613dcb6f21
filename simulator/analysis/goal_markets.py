"""Forecasts on the markets that need a score grid, beside the market's own."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.dataset import Dataset
from ..core.devig import devig
from ..core.forecasts import CheckedForecast
from ..core.grid import SIZE, outcome_probabilities
from ..core.implied import implied_grid
from ..core.markets import Market, stake_won_and_lost
from ..core.quotes import CLOSE, EARLY, SHARPEST

EXACT = "exact_score"
CHUNK = 400  # grids at a time
SCORES = ["matches", "log_loss", "brier", "market_matches", "market_log_loss", "log_loss_gap", "gap_error"]


def with_goal_markets(
    table: pd.DataFrame, forecasts: Mapping[str, CheckedForecast], data: Dataset, closing: str
) -> pd.DataFrame:
    """The table of forecasts, with more columns if any forecaster gave score grids.

    For the first selection of each two-way market, such as `totals_over`: `line_…`, the forecaster's chance `p_…`, the
    market's `market_…`, and `payoff_…`, the share of a stake that was won (+) or lost (−). A chance is 1 / the fair
    odds, so it leaves out pushes. `p_exact_score` and `market_exact_score` are the chances of the score that came.
    """
    grids = {name: each.grid for name, each in forecasts.items() if each.grid is not None}
    grids = {name: grid for name, grid in grids.items() if np.isfinite(grid[:, 0, 0]).any()}
    if not grids:
        return table
    match = table["match"].to_numpy()
    rows = {name: np.flatnonzero(table["forecaster"] == name) for name in grids}
    home, away = (np.nan_to_num(goals).astype(int) for goals in (data.home_goals, data.away_goals))
    quotes = [(each, _last_quote(data, closing, each)) for each in data.markets.values() if _is_scored(each, data)]
    columns: dict[str, Floats] = {}
    for market, quote in quotes:
        if market.is_result:
            continue
        lines, said = np.zeros(len(data)), np.full(len(table), np.nan)
        stem = f"{market.type}_{market.selections[0]}"
        if market.has_line:
            lines = np.where(np.isnan(quote[:, 2]), market.usual_line or np.nan, quote[:, 2])
            columns[f"line_{stem}"] = lines[match]
        for name, grid in grids.items():
            for part in np.array_split(rows[name], len(rows[name]) // CHUNK + 1):
                said[part] = _fair_chance(market, lines[match[part]], grid[match[part]])
        known = data.settles(market.type) & ~np.isnan(lines)
        payoff = np.where(known, market.settle(home, away, np.nan_to_num(lines))[:, 0], np.nan)
        columns |= {f"p_{stem}": said, f"market_{stem}": devig(quote[:, :2])[match, 0], f"payoff_{stem}": payoff[match]}
    home, away, said = np.minimum(home, SIZE - 1), np.minimum(away, SIZE - 1), np.full(len(table), np.nan)
    for name, grid in grids.items():
        at = match[rows[name]]
        said[rows[name]] = np.where(data.played[at], grid[at, home[at], away[at]], np.nan)
    theirs = np.where(data.played, _market_exact(quotes, home, away), np.nan)
    return table.assign(**columns, **{f"p_{EXACT}": said, f"market_{EXACT}": theirs[match]})


def goal_scores(table: pd.DataFrame) -> pd.DataFrame:
    """A row for each forecaster and market, from the columns that `with_goal_markets` adds.

    A push is left out, and a half result counts half. The gap is the log loss less the market's on the same matches,
    and `gap_error` its standard error.
    """
    stems = [name.removeprefix("payoff_") for name in table.columns if name.startswith("payoff_")]
    if f"p_{EXACT}" in table:
        stems.append(EXACT)
    scores = {}
    for name, rows in table.groupby("forecaster", observed=True):
        for stem in stems:
            payoff = np.ones(len(rows)) if stem == EXACT else rows[f"payoff_{stem}"].to_numpy(float)
            said = rows[[f"p_{stem}", f"market_{stem}"]].to_numpy(float).T
            ours, theirs = np.clip(np.where(payoff > 0, said, 1 - said), 1e-15, 1)  # the chances of what came
            weight = np.where(np.isnan(ours), 0, np.abs(np.nan_to_num(payoff)))
            if not weight.any():
                continue
            both, gaps = weight * np.isfinite(theirs), np.log(theirs / ours)
            gap, compared = _mean(gaps, both), np.count_nonzero(both)
            error = np.sqrt(_mean((gaps - gap) ** 2, both) / (compared - 1)) if compared > 1 else np.nan
            brier = np.nan if stem == EXACT else _mean((1 - ours) ** 2, weight)
            own = [np.count_nonzero(weight), _mean(-np.log(ours), weight), brier]
            market = "exact score" if stem == EXACT else stem.rpartition("_")[0]
            scores[name, market] = [*own, compared, _mean(-np.log(theirs), both), gap, error]
    index = pd.MultiIndex.from_tuples(list(scores), names=["forecaster", "market"])
    return pd.DataFrame(list(scores.values()), index, SCORES)


def _is_scored(market: Market, data: Dataset) -> bool:
    """The result, and two-way markets on goals: those with prices, those with no line, and the total."""
    if len(market.selections) != 2 or market.winners != 1 or market.depends_on == "result":
        return market.is_result
    return (
        not market.has_line or market.depends_on == "total" or any(each.market == market.type for each in data.quotes)
    )


def _last_quote(data: Dataset, closing: str, market: Market) -> Floats:
    close, early = data.reference(CLOSE, closing, market.type), data.reference(EARLY, SHARPEST, market.type)
    return np.where(np.isnan(close.sum(axis=1, keepdims=True)), early, close)


def _fair_chance(market: Market, lines: Floats, grid: Floats) -> Floats:
    won, lost = stake_won_and_lost(market.chances(lines, outcome_probabilities(grid), grid)[:, 0])
    return won / (won + lost)


def _market_exact(quotes: list[tuple[Market, Floats]], home: Ints, away: Ints) -> Floats:
    """From a grid fitted to the prices. Without a price on the total goals it would be a guess, and is NaN."""
    totals = [~np.isnan(quote.sum(axis=1)) for market, quote in quotes if market.depends_on == "total"]
    chances, priced = np.full(len(home), np.nan), np.flatnonzero(np.any(totals, axis=0))
    for start in range(0, len(priced), CHUNK):
        rows = priced[start : start + CHUNK]
        grid = implied_grid([(market, quote[rows]) for market, quote in quotes])
        chances[rows] = grid[np.arange(len(rows)), home[rows], away[rows]]
    return chances


def _mean(values: Floats, weight: Floats) -> float:
    return float(np.average(values[weight > 0], weights=weight[weight > 0])) if weight.any() else np.nan
