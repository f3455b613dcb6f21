"""The ways in which a record comes to look better than the bets were, by fraud or by slips."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...analysis.judged import NOT_COUNTED, OPEN, OWN_PROFIT, SETTLED
from ...core.arrays import Floats, Ints
from ...core.bets import VOID
from ...core.dataset import Dataset
from ...core.errors import SimulatorError, counted
from ...core.markets import as_backed, unit_return
from ...core.quotes import AVERAGE, BEST, CLOSE, EARLY, Listing

MOST_LATE = 0.05  # of a record's bets
MOST_GAIN, SURELY = 0.02, 2  # in yield and in standard errors, that one kind of doubtful row may add
MOST_OWN_YIELD, MOST_OWN_Z, FEWEST_BETS = 0.25, 3, 30  # of the bets that no score checks
MOST_UNQUOTED, FEWEST_BOOKMAKERS = 0.5, 3
NOTABLE = 0.005  # of the stakes, by which odds are above those of the data
MOST_IMPOSSIBLE = 0.05  # of the log's own profits; a boost or a bonus explains a few
OVERDUE = pd.Timedelta(days=30)


def check_own_profits(rows: pd.DataFrame, heading: str) -> None:
    """Refuse a column of profits that holds returns, a running total or another unit."""
    own = rows[rows["status"] == OWN_PROFIT]
    most = own["risk"] * (as_backed(own["odds"].to_numpy(), own["lay"].to_numpy()) - 1)
    impossible = own[own["profit"] > 1.02 * most + own["stake"] / 2]
    if len(impossible) > max(2, MOST_IMPOSSIBLE * len(own)):
        first = impossible.iloc[0]
        raise SimulatorError(
            f"{first['file']}, line {first['row']}: a stake of {first['stake'] / 100:g} at {first['odds']:g} cannot "
            f"win {first['profit'] / 100:g}, and {len(impossible) - 1:,} more rows are like it. If '{heading}' "
            f"includes the stake, say --column 'returns={heading}'. If it is a running total, rename it."
        )


def unquoted_odds(rows: pd.DataFrame) -> Iterator[str]:
    """`rows` are as `settled` gives them, with their `best` prices."""
    above = rows[rows["odds"] > rows["best"]]
    gains = above["stake"] * (above["odds"] - above["best"]) * above["share"].clip(lower=0)
    staked = rows["risk"][rows["best"].notna()].groupby(rows["strategy"]).sum()
    for name, own in gains.groupby(above["strategy"], sort=False):
        if own.sum() > NOTABLE * staked[str(name)]:
            yield (
                f"'{name}' has odds above every price in the data on {counted(len(own), 'bet')}. At the data's best "
                f"prices its profit would be {own.sum() / 100:,.2f} less. Check that those odds were on offer."
            )


def suspicions(rows: pd.DataFrame) -> dict[str, str]:
    """Why a record can have no edge, as words to follow its name. `rows` are as for `unquoted_odds`."""
    rows = rows[rows["date"].notna() & (rows["stake"] > 0)]
    lay, odds = rows["lay"].to_numpy(), rows["odds"].where(rows["fault"] == "", 2).to_numpy()
    share = np.where(lay, -1, 1) * rows["share"].to_numpy()
    same_bet = ["strategy", "match", "bet_market", "bet_selection", "bet_line", "lay", "odds", "stake", "placed_at"]
    status = pd.Categorical(rows["status"])
    bets = pd.DataFrame(
        {
            "strategy": rows["strategy"],
            "status": status,
            "late": rows["late"] & (status != NOT_COUNTED),
            "odds": odds,
            "best": rows["best"],
            "winnings": as_backed(odds, lay) - 1,
            "level": rows["counted"] / np.maximum(rows["risk"], 1),
            "by_score": np.where(np.isnan(share), np.nan, unit_return(np.nan_to_num(share), as_backed(odds, lay))),
            "logged": rows["profit"] / rows["stake"],
            "again": rows.duplicated([*same_bet, "bookmaker"]) & (status == SETTLED),
            "lost_track": (status == NOT_COUNTED) | ((status == OPEN) & (rows["date"] < rows["date"].max() - OVERDUE)),
        }
    )
    found = {str(name): next(_doubts(own), None) for name, own in bets.groupby("strategy", sort=False)}
    return {name: reason for name, reason in found.items() if reason}


def _doubts(bets: pd.DataFrame) -> Iterator[str]:
    count, level = len(bets), bets["level"]

    def flatter(gains: "pd.Series[float]") -> bool:
        return bool(gains.sum() > max(MOST_GAIN * count, SURELY * np.sqrt((gains**2).sum())))

    if (late := bets["late"]).mean() > MOST_LATE or flatter(level[late]):
        yield f"has {late.sum():,} of its {count:,} bets logged after kick-off, when the result may be known"
    if flatter(gains := (level - bets["by_score"])[bets["status"].isin([VOID, OWN_PROFIT])].dropna()):
        yield (
            f"calls {len(gains):,} bets void, cashed out or the like, and those mostly lost by the score. That adds "
            f"{100 * gains.sum() / count:.0f} points to its yield"
        )
    # In a log with no results of its own, what is left out does not depend on them.
    if bets["logged"].notna().any() and flatter(gains := -bets["logged"][bets["lost_track"]].fillna(-1)):
        yield f"has {len(gains):,} past bets that do not count, and may be its losers. Give each a result: see log.csv"
    if flatter(level[bets["again"]]):
        yield f"has {bets['again'].sum():,} rows that repeat an earlier bet, mostly winners"
    own = bets[bets["status"] == OWN_PROFIT]
    luck = MOST_OWN_Z * np.sqrt(own["winnings"].sum())
    if len(own) >= FEWEST_BETS and own["level"].sum() > max(MOST_OWN_YIELD * len(own), luck):
        yield (
            f"claims a yield of {own['level'].mean():+.0%} on {len(own):,} bets that no score checks, which neither "
            "luck nor a real edge gives. Look for losers that are missing or written as 0"
        )
    above = (bets["odds"] / bets["best"] - 1).dropna()
    if len(above) >= FEWEST_BETS and (share := (above > NOTABLE).mean()) > MOST_UNQUOTED:
        yield (
            f"has odds above every price in the data, early or closing, on {share:.0%} of the bets that can be "
            f"compared, by {above[above > NOTABLE].median():.0%} at the median. Its profit and CLV rest on those odds"
        )


def best_prices(rows: pd.DataFrame, data: Dataset) -> Floats:
    """The most that anyone offered on each bet that backs. NaN unless the data has a whole market's early prices."""
    best = np.full(len(rows), np.nan)
    if len({listing.bookmaker for listing in data.quotes} - {AVERAGE, BEST}) < FEWEST_BOOKMAKERS:
        return best
    usable = ((rows["status"] == SETTLED) & ~rows["lay"]).to_numpy()
    for name, at in rows.groupby("bet_market").indices.items():
        if (quotes := data.quotes.get(Listing(str(name), BEST))) is None:
            continue
        column = pd.Index(data.markets[str(name)].selections).get_indexer(pd.Index(rows["bet_selection"].iloc[at]))
        wanted = _key(rows["match"].to_numpy()[at], rows["bet_line"].to_numpy()[at])
        early, close = (
            np.r_[each.odds, np.full((1, each.odds.shape[1]), np.nan)][
                _key(each.match, each.line).get_indexer(wanted), column
            ]
            for each in (quotes.as_of(EARLY), quotes.as_of(CLOSE))
        )
        best[at] = np.where(usable[at] & (column >= 0) & ~np.isnan(early), np.fmax(early, close), np.nan)
    return best


def _key(match: Ints, line: Floats) -> "pd.Index[float]":
    return pd.Index(pd.Series(match * 1024 + np.nan_to_num(line), dtype=float))
