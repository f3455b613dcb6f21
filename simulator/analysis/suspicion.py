"""Forecasts and bets that are too good to have been made before the match."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.dataset import Dataset
from ..core.devig import devig
from ..core.quotes import CLOSE, EARLY, SHARPEST
from .closing import expected_returns
from .expected import ExpectedYield
from .forecasts import OUTCOMES, ForecastScores
from .totals import MatchdayTotals
from .verdicts import MOST_GAP, MOST_GAP_Z, lacks_scores

if TYPE_CHECKING:
    from .run import Run

SUSPICIOUS_Z = 3
# Of the variance of the move to the close, in home against away and in the draw. The best honest model that we know
# explains 14% and 34%, and a copy of any bookmaker's closing prices over 75% of the first.
MOST_EXPLAINED = np.array([0.4, 0.6])
FEWEST_MATCHES = 30
FALSE_ALARMS = 0.01  # the most runs in which luck gets any strategy suspected
# Of the bets of picks that know the close, the price then shortens on nine in ten, and by over 6% on average.
MOST_SHORTENED, MOST_MOVE = 0.8, 0.05
LEAST_MOVEMENT = 0.02  # the standard deviation of real moves is 7% or more, so even ones are not a market's
_LEANS = np.array([[1, -0.5], [0, 1], [-1, -0.5]])  # ln(home / away), and ln(draw / √(home · away))


def suspicions(scores: ForecastScores, matches: pd.DataFrame, before_close: bool) -> dict[str, str]:
    """Why each suspected forecaster is suspected, as words to follow its name."""
    found = dict(_copies_of_the_close(scores, matches)) if before_close else {}
    for name, z in scores.table["market_z"].items():
        if z > SUSPICIOUS_Z:
            found[str(name)] = (
                f"beats the market's log loss with z = {z:.1f}, which honest forecasts almost never do. "
                "Look for look-ahead: a file, a plugin or a column under data.known_before that knows the results"
            )
    return found


def too_good(totals: MatchdayTotals, tried: int = 1) -> dict[str, str]:
    """The strategies whose results beat the close by more than a real edge does, or the luck of so many tries."""
    expected = ExpectedYield.of(totals.level)
    gap, z = expected.gap.value, expected.gap_z
    least = max(MOST_GAP_Z, -NormalDist().inv_cdf(FALSE_ALARMS / max(len(totals.names), tried, 1)))
    judged, scored = totals.level.judged.sum(axis=0), ~lacks_scores(totals.level)
    advice = "neither luck nor a real edge does. Look for results that leak into its picks, or a model fitted on them"
    excess, excess_z = expected.unjudged_excess
    unjudged = (excess_z > least) & (excess > MOST_GAP) & (expected.bets - judged >= FEWEST_MATCHES)
    return {
        totals.names[at]: f"yields {expected.rest.value[at]:.0%} on bets with no closing price, which {advice}"
        for at in np.flatnonzero(unjudged & scored)
    } | {
        totals.names[at]: (
            f"yields {100 * gap[at]:.0f} points more than the closing odds expected, with z = {z[at]:.1f}, "
            f"which {advice}"
        )
        for at in np.flatnonzero((z > least) & (gap > MOST_GAP) & (judged >= FEWEST_MATCHES) & scored)
    }


def with_hindsight(totals: MatchdayTotals, data: Dataset) -> dict[str, str]:
    """The strategies whose prices nearly always shorten, in any market and however they pick."""
    expected, covered = (each.sum(axis=0) for each in totals.clv_sums)
    candidates = np.flatnonzero(expected > 0.01 * covered)  # the others would get no edge by it
    if not len(candidates):
        return {}
    bets = totals.placed[np.concatenate([totals.rows[at] for at in candidates.tolist()])]
    move = pd.Series(bets.clv - expected_returns(bets, data, EARLY, SHARPEST), bets.strategy.codes).dropna()
    table = move.groupby(level=0).agg(["size", "mean", "std"]).assign(shortened=(move > 0).groupby(level=0).mean())
    surely = MOST_SHORTENED + 2 * np.sqrt(MOST_SHORTENED * (1 - MOST_SHORTENED) / table["size"])
    table = table[(table["shortened"] > surely) & (table["mean"] > MOST_MOVE) & (table["std"] > LEAST_MOVEMENT)]
    return {
        totals.names[at]: (
            f"sees the market move its way on {share:.0%} of its bets. That takes hindsight: look for closing prices "
            "among what it picks by"
        )
        for at, share in zip(table.index, table["shortened"], strict=True)
    }


def columns_with_hindsight(data: Dataset, names: Collection[str]) -> dict[str, str]:
    """Why each of these columns, said to be known before the match, is thought to hold closing prices."""
    columns, found = {name: values for name, values in data.extra.items() if name in names}, {}
    for market in data.markets.values():
        if not columns or not (market.is_result or len(market.selections) == 2):
            continue
        early, close = (data.reference(at, SHARPEST, market.type) for at in (EARLY, CLOSE))
        size = len(market.selections)
        priced = np.isfinite(early + close).all(axis=1) & (early[:, size:] == close[:, size:]).all(axis=1)
        early, close = (devig(each[priced, :size])[:, [0, -1]] for each in (early, close))
        given = np.hstack([early, np.log(early), np.log1p(-early)])  # so that any form of an early price is honest
        for name, values in columns.items():
            with np.errstate(all="ignore"):  # a column may hold a chance, a price or a move
                forms = (values[priced], 1 / values[priced], np.log(values[priced]))
            for said in forms:
                rows = np.flatnonzero(np.isfinite(said))
                if share := _suspicious_share(said[:, None], np.log(close), given, rows, MOST_EXPLAINED[0], True):
                    found[name] = (
                        f"reads the column '{name}', which foresees {share:.0%} of the move from the early prices to "
                        "the close. That takes hindsight: it does not belong under data.known_before"
                    )
    return found


def suspect(run: "Run", strategies: Mapping[str, str], committees: Mapping[str, Sequence[str]] | None = None) -> None:
    """Mark the strategies that are not sealed, and pass suspicion on: to their forecasts, and to twins and committees.

    Call it before any of the run's figures is asked for.
    """
    for name, reason in strategies.items():
        if not (account := run.accounts[name]).sealed:
            run.accounts[name] = replace(account, suspicion=account.suspicion or reason)
            if account.forecast:
                run.suspicions.setdefault(account.forecast, f"is the forecast of '{name}', which {reason}")
    known = 0
    while len(run.suspicions) > known:
        known = len(run.suspicions)
        for name, members in (committees or {}).items():
            if tainted := [member for member in members if member in run.suspicions]:
                run.suspicions.setdefault(name, f"has the suspected '{tainted[0]}' among its members")
    run.suspicions.update(twins(run.forecasts, run.suspicions))


def twins(forecasts: pd.DataFrame, suspected: Mapping[str, str]) -> dict[str, str]:
    """The forecasters that say just what a suspected one says, perhaps on too few matches to be caught themselves."""
    if not suspected:
        return {}
    said = forecasts[["forecaster", "match", "p_home", "p_draw"]].round(9)
    keys, tainted = list(said.columns[1:]), said["forecaster"].isin(list(suspected))
    same = said[~tainted].merge(said[tainted].drop_duplicates(keys), on=keys, suffixes=("", "_twin"))
    return {
        str(name): f"gives the same forecasts as the suspected '{rows.iloc[0]}' on {len(rows):,} matches"
        for name, rows in same.groupby("forecaster", observed=True)["forecaster_twin"]
        if len(rows) >= FEWEST_MATCHES
    }


def _copies_of_the_close(scores: ForecastScores, matches: pd.DataFrame) -> Iterator[tuple[str, str]]:
    close, early = (_leans(matches[[f"{at}_{each}" for each in OUTCOMES]].to_numpy()) for at in ("close", "early"))
    # A file may have hindsight in only some of its seasons or leagues.
    parts = [np.arange(len(matches))]
    for keys in ("season", "league", ["league", "season"]):
        parts += [np.asarray(rows) for rows in matches.groupby(keys, observed=True).indices.values()]
    for column, name in enumerate(scores.names):
        said = _leans(scores.said[:, column])
        known = np.isfinite(said + close + early)[:, 0]
        for rows in parts:
            if share := _suspicious_share(said, close, early, rows[known[rows]]):
                reason = (
                    f"foresees {share:.0%} of the move from the early prices to the close, on {known[rows].sum():,} "
                )
                yield name, reason + "matches. That takes hindsight: look for closing prices among its inputs"
                break


def _suspicious_share(
    said: Floats, close: Floats, early: Floats, rows: Ints, most: Floats = MOST_EXPLAINED, either_way: bool = False
) -> float:
    """The squared partial correlation of forecast and close, given the early prices; 0 unless it is surely too high.

    Surely means by three standard errors of Fisher's z.
    """
    if len(rows) < FEWEST_MATCHES:
        return 0
    given, both = np.column_stack([np.ones(len(rows)), early[rows]]), np.hstack([said[rows], close[rows]])
    foreseen, moved = np.hsplit(both - given @ np.linalg.lstsq(given, both)[0], [said.shape[1]])
    spread = np.sqrt(((foreseen**2).sum(axis=0) + 1e-6) * ((moved**2).sum(axis=0) + 1e-6))
    correlation = (foreseen * moved).sum(axis=0) / spread
    correlation = np.clip(np.abs(correlation) if either_way else correlation, 0, 1 - 1e-9)
    lowest = np.tanh(np.arctanh(correlation) - 3 / np.sqrt(len(rows) - 5))
    return float(np.max(correlation**2 * (lowest > np.sqrt(most))))


def _leans(probabilities: Floats) -> Floats:
    return np.asarray(np.log(np.maximum(probabilities, 1e-4)) @ _LEANS)
