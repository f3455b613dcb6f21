"""A log's settled rows as matches and bets, and as the table that accounts for each row."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.judged import OPEN, OWN_PROFIT, SETTLED
from ...core.arrays import Bools, Dates, Ints, Names
from ...core.bets import VOID, Bets, Labels, labels, results, unvalued
from ...core.dataset import UNPLAYED, Dataset, Matches
from ...core.markets import Markets, as_backed, unit_return
from ...core.quotes import BACK, LAY
from ...engine.clock import DAY, RESULT_AFTER
from .settling import OTHER, distinct, of_match


def unknown_matches(markets: Markets, date: Dates, **known: Any) -> Dataset:
    """Matches with no score and no prices."""
    columns: dict[str, Any] = {
        each.name: np.full(len(date), "", object) for each in fields(Matches) if each.type == Names
    }
    columns |= {each.name: np.full(len(date), np.nan) for each in fields(Matches) if each.name.endswith("goals")}
    columns |= {
        "date": date,
        "kickoff": np.full(len(date), np.datetime64("NaT", "s")),
        "neutral": np.zeros(len(date), bool),
    }
    columns |= {name: np.full(len(date), value) for name, value in (("status", UNPLAYED), ("season", 0), ("line", 0))}
    return Dataset(**columns | known, markets=markets, quotes={}, facts={})


def matches_of(
    rows: pd.DataFrame, data: Dataset, backtested: Bools | None, whole_seasons: bool
) -> tuple[Dataset, Ints]:
    """The matches to analyse, and each row's. A bet that the close cannot value has a match with no prices."""
    match = rows["match"].to_numpy()
    listed = {(name, each) for name in data.markets for each in data.markets[name].selections}
    unlisted = ~pd.MultiIndex.from_frame(rows[["bet_market", "bet_selection"]]).isin(listed)
    apart = (match < 0) | (rows["status"] == OWN_PROFIT) | rows["in_play"] | unlisted
    apart = (apart | (rows["status"] == VOID) & of_match(data.played, match, False)).to_numpy()
    kept = np.isin(np.arange(len(data)), match[~apart])
    if backtested is not None:
        kept |= backtested
    elif whole_seasons and kept.any():
        seasons = data.season[kept]
        kept = (
            pd.Series(data.league).isin(set(data.league[kept])).to_numpy()
            & (seasons.min() <= data.season)
            & (data.season <= seasons.max())
        )
    others, position = _apart(rows[apart], data)
    both = Dataset.concatenate([data[kept], others])
    match = of_match(kept.cumsum() - 1, match, 0)
    match[apart] = kept.sum() + position
    order = np.argsort(both.date, kind="stable")
    return both[order], np.argsort(order)[match]


def _apart(rows: pd.DataFrame, data: Dataset) -> tuple[Dataset, Ints]:
    """Matches with no prices for these rows, named as in the data where it has them, and each row's position."""
    date, match = rows["date"].to_numpy("datetime64[D]"), rows["match"].to_numpy()
    season = (date.astype("datetime64[M]") - 6).astype("datetime64[Y]").astype(int) + 1970  # from July
    table = {name: np.array(rows[name], object) for name in ("league", "home", "away")}
    table |= {"date": date, "season": season}
    for name, column in table.items():
        column[match >= 0] = getattr(data, name)[match[match >= 0]]
    # In its own league, a void bet's match would pass for one that lacks its score.
    table["league"][(table["league"] == "") | (rows["status"] == VOID)] = OTHER
    position = pd.DataFrame(table).groupby(list(table)).ngroup().to_numpy()
    first = np.unique(position, return_index=True)[1]
    return unknown_matches(data.markets, **{name: column[first] for name, column in table.items()}), position


def as_bets(rows: pd.DataFrame, matches: Matches, match: Ints, matchday: Ints) -> Bets:
    lay, odds, risk, profit = (rows[name].to_numpy() for name in ("lay", "odds", "risk", "counted"))
    status, rate = rows["status"].to_numpy(), rows["commission"].to_numpy()
    ours, own = status == SETTLED, status == OWN_PROFIT
    share = np.where(ours, np.where(lay, -1, 1) * rows["share"], np.sign(profit))
    level = np.where(
        ours & (rows["paid"] == 0), unit_return(share, as_backed(odds, lay), rate), profit / np.maximum(risk, 1)
    )
    kickoff, day = matches.kickoff[match], matches.date[match].astype("datetime64[s]")
    over = np.where(np.isnat(kickoff), day + DAY, kickoff + RESULT_AFTER)
    return Bets(
        strategy=_labels(rows["strategy"]),
        market=_labels(rows["bet_market"]),
        selection=_labels(rows["bet_selection"].mask(rows["bet_market"] == OTHER, rows["selection"])),
        line=rows["bet_line"].to_numpy(),
        odds=odds,
        probability=np.full(len(rows), np.nan),
        edge=np.full(len(rows), np.nan),
        stake=rows["stake"].to_numpy(),
        profit=profit + 0.0,
        result=results(share, ours | own),
        level_profit=level.round(10) + 0.0,
        wanted=risk,
        limit=labels(np.zeros(len(rows), int), [""]),
        match=match,
        side=labels(lay, [BACK, LAY]),
        risk=risk,
        bookmaker=_labels(rows["bookmaker"]),
        placed_at=rows["placed_at"].to_numpy("datetime64[s]"),
        settled_at=np.where(status == OPEN, np.datetime64("NaT"), over),
        matchday=matchday[match],
        commission=rate,
        **unvalued(len(rows)),
    )


def _labels(names: "pd.Series[str]") -> Labels:
    return labels(*pd.factorize(names))


def log_table(rows: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """As users read it: the row as it was written, how it was understood, and money in units."""
    which, bets = distinct(rows[["bet_market", "bet_selection", "bet_line"]])
    read_as = [
        f"{market}: {data.markets[market].describe(selection, line)}" if market != OTHER else ""
        for market, selection, line in bets
    ]
    columns: dict[str, Any] = {
        "line": rows["row"],
        "status": rows["status"],
        "reason": rows["reason"],
        "late": rows["late"],
    }
    columns |= {name: rows[name] for name in ("strategy", "date", "home", "away", "selection")}
    columns["found"] = of_match(data.home + " v " + data.away, rows["match"], "")
    columns |= {"read_as": np.array(read_as, object)[which], "side": np.where(rows["lay"], LAY, BACK)}
    money = {"stake": "stake", "logged_profit": "profit", "our_profit": "ours", "profit": "counted"}
    columns |= {"odds": rows["odds"], **{name: rows[own] / 100 for name, own in money.items()}}
    table = pd.DataFrame(columns | ({"file": rows["file"]} if rows["file"].nunique() > 1 else {}))
    return table.assign(**{name: table[name].where(np.isfinite(table[name])) for name in ("odds", "stake")})
