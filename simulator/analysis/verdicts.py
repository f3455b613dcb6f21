"""Whether each strategy has an edge, from its totals by matchday alone."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Floats, Names
from .bootstrap import MIN_MATCHDAYS, TAIL, Bootstrap, ratio, stepdown
from .expected import ExpectedYield, normal_cdf
from .level import LevelTotals

MIN_BETS = 200
MIN_EACH_WAY = 10  # wins and losses; resampling cannot see a loss that has not happened yet
NEXT = 1000  # bets that the outlook is for
MOST_UNSCORED, MOST_DOUBTFUL = 0.01, 0.05  # shares of the bets
# Results that beat the close by this many standard errors and this much yield are neither luck nor a real edge.
MOST_GAP_Z, MOST_GAP = 3, 0.1
DISAGREE = 2  # standard errors between the results and the close
# Why a strategy can have no edge, the gravest first.
LEAK, STALE, UNSCORED, DOUBTFUL = "leak", "stale prices", "missing scores", "doubtful prices"
TOO_GOOD, UNCONFIRMED = "too good", "unconfirmed"


def expectations(level: LevelTotals) -> pd.DataFrame:
    """A row for each strategy: the yield to expect, what it rests on, and the profit of the next bets of 1."""
    expected, (bets, judged) = ExpectedYield.of(level), (level.bets.sum(axis=0), level.judged.sum(axis=0))
    level_ends = Bootstrap(len(level.bets)).interval(level.profit, level.bets)
    enough = np.where((level.bets > 0).sum(axis=0) >= MIN_MATCHDAYS, 1, np.nan)
    low, high = np.where(judged + level.doubtful.sum(axis=0) > 0, expected.interval(), level_ends) * enough
    swing = np.sqrt(NEXT**2 * expected.variance + NEXT * bets * expected.results.variance) * enough
    columns = {
        "level_yield_low": level_ends[0],
        "level_yield_high": level_ends[1],
        "expected_yield": expected.value * enough,
        "expected_yield_low": low,
        "expected_yield_high": high,
        "judged_share": ratio(judged, bets),
        "weak_share": ratio(level.weak.sum(axis=0), judged),
        "doubtful_bets": level.doubtful.sum(axis=0).astype(int),
        "unscored_bets": level.unscored.sum(axis=0).astype(int),
        "level_clv": ratio(level.expected.sum(axis=0), judged),
        "results_gap": np.where(judged > 0, expected.gap.value, np.nan),
        "results_gap_z": expected.gap_z,
        "next_profit_low": np.maximum(NEXT * expected.value - 1.96 * swing, -NEXT),
        "next_profit_high": NEXT * expected.value + 1.96 * swing,
        "next_chance_of_loss": normal_cdf(-NEXT * expected.value / swing),
    }
    return pd.DataFrame(columns)


def tested(levels: Iterable[LevelTotals], tried: int) -> tuple[Floats, Floats]:
    """Of all the strategies: the p-value for an expected yield above zero, and the bets that would settle a verdict.

    Trying many strategies finds lucky samples, so the part of the estimate that is owed to chance is corrected for all
    of them. It does not find ones that the close misjudges, so the doubt about the close is taken as it is.
    """
    statistics, columns = [], []
    for level in levels:
        expected, decided = ExpectedYield.of(level), np.minimum(level.wins.sum(axis=0), level.losses.sum(axis=0))
        testable = (expected.bets >= MIN_BETS) & (decided >= MIN_EACH_WAY)
        proved = (expected.floor > 0) & (expected.gap.value > 0)
        profit = np.where(proved, level.trusted_profit, expected.by_matchday(level))
        statistics.append(Bootstrap(len(profit)).studentised(profit[:, testable], level.bets[:, testable]))
        least = np.where(testable, expected.chance_of_no_edge * (expected.share > 0), np.nan)
        columns.append([least, expected.bets_to_settle(max(tried, 1))])
    p_value, more = np.hstack(columns)
    p_value[~np.isnan(p_value)] = np.maximum(p_value[~np.isnan(p_value)], stepdown(statistics))
    return p_value, more


def lacks_scores(level: LevelTotals) -> Bools:
    """Whether so many bets are void for a missing score that the rest may be flattered, as if 0-0 was left blank."""
    unscored = level.unscored.sum(axis=0)
    return np.asarray(unscored > MOST_UNSCORED * (level.bets.sum(axis=0) + unscored))


def reasons_barred(level: LevelTotals, suspicious: Bools, stale: Bools, sealed: Bools) -> Names:
    """Why each strategy can have no edge, or "". The prices and results of a `sealed` one are known to be right."""
    expected = ExpectedYield.of(level)
    unproved = expected.results.value < DISAGREE * np.sqrt(expected.results.variance)
    excess, z = expected.unjudged_excess
    too_good = (expected.gap_z > MOST_GAP_Z) & (expected.gap.value > MOST_GAP) | (z > MOST_GAP_Z) & (excess > MOST_GAP)
    reasons = {
        LEAK: suspicious,
        STALE: stale,
        UNSCORED: lacks_scores(level),
        DOUBTFUL: (level.doubtful.sum(axis=0) > np.maximum(MOST_DOUBTFUL * expected.bets, 2)) & ~sealed,
        TOO_GOOD: too_good & ~sealed,
        UNCONFIRMED: (expected.gap_z < -DISAGREE) & (expected.value > 0) & unproved,
    }
    return np.select(list(reasons.values()), np.array(list(reasons)), "").astype(object)


def with_verdicts(table: pd.DataFrame, levels: Iterable[LevelTotals]) -> pd.DataFrame:
    """`table` has `expectations`, `bets`, `level_yield`, `suspicious` and `barred`, in the order of `levels`."""
    bets, barred, (p_value, more) = table["bets"], table["barred"], tested(levels, len(table))
    edge = (p_value <= TAIL) & (table["expected_yield_low"] > 0) & (barred == "")
    # Such a strategy loses only if its doubtful prices are wrong.
    in_doubt = (table["doubtful_bets"] > MOST_DOUBTFUL * bets) & (table["level_yield"] > 0)
    losing = (bets >= MIN_BETS) & (table["expected_yield_high"] < 0) & ~in_doubt
    more = np.ceil(np.maximum(more, MIN_BETS - bets))
    table = table.assign(
        p_value=p_value,
        bets_to_settle=np.where(~edge & ~losing & (barred == "") & table["expected_yield_low"].notna(), more, np.nan),
        verdict=np.select([edge, losing], ["edge", "losing"], "unclear"),
    )
    # What a leak would earn in future cannot be told from its past, and nor can a profit that rests on faulty data.
    flattered = barred.isin([STALE, UNSCORED, DOUBTFUL, TOO_GOOD]) & (table["expected_yield"] > 0)
    table.loc[table["suspicious"] | flattered, table.columns.str.startswith(("expected_yield", "next_"))] = np.nan
    return table
