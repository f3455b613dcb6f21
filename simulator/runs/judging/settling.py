"""What became of each row of a log. Money is in cents."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from ...analysis.judged import NOT_COUNTED, OPEN, OWN_PROFIT, SETTLED
from ...core.arrays import Bools, Floats, Ints, Names
from ...core.bets import VOID
from ...core.dataset import Dataset
from ...core.errors import SimulatorError
from ...core.markets import Markets, unit_return
from ...core.money import LARGEST_AMOUNT
from ...data.join.matcher import UNPAIRED
from ...data.join.pairing import Pairing
from ...data.join.schedule import Schedule
from ...data.join.spelling import plain
from ...data.log.reading import first_of
from ...data.log.selections import SCORE, SIDES, Wager, WagerReader
from ...engine.betting.ledger import commission, profits
from ...engine.clock import RESULT_AFTER

OTHER = "other"  # the market of a bet that is not understood, and the league of a match that is not in the data
BET_AHEAD = 7  # days, at the most, from a bet to its match where the log dates only the bet
PART_OF_A_SCORE = "the score after 90 minutes is known only in part"
_UNREAD = Wager(OTHER, "", np.nan)


def settled(rows: pd.DataFrame, data: Dataset, aliases: Mapping[str, str]) -> pd.DataFrame:
    """The rows of a `Log`, with each one's `match`, `status` and `reason`, and the bet as it was understood.

    `ours` is its profit by the score, `counted` the profit that counts, and `share` how much of the backer's
    stake the score wins, whether or not it is settled so.
    """
    pairing, usable = _pairing(rows, data, aliases)
    match, beyond = np.full(len(rows), UNPAIRED), np.zeros(len(rows), bool)
    unpaired = np.full(len(rows), "it names no two teams" if len(data) else "there is no data", object)
    match[usable] = pairing.match
    if len(data) and not pairing.paired.all():
        unpaired[usable], beyond[usable] = _unpaired(pairing, data)
    rows = rows.assign(match=match)
    rows = rows.assign(**_wagers(rows, pairing, data, aliases), **_timing(rows, data))
    obstacle = first_of(  # to settling it by a score
        (rows["fault"] != "", rows["fault"]),
        (rows["unsettleable"] != "", rows["unsettleable"]),
        (rows["in_play"] & rows["profit"].notna(), "it was placed in play"),
        (match == UNPAIRED, unpaired),
        (rows["bet_market"] == OTHER, "the selection is not understood"),
    )
    stake, odds = (np.where(rows["fault"] == "", rows[name], blank) for name, blank in (("stake", 0), ("odds", 2)))
    by_score = _shares(rows, data)
    obstacle[(obstacle == "") & np.isnan(by_score) & of_match(data.played, match, False)] = PART_OF_A_SCORE
    share = np.where(obstacle == "", by_score, np.nan)
    ours = _profits(rows, stake, odds, share)
    status, reason = _statuses(rows, data, obstacle, beyond)
    return rows.assign(
        status=status,
        reason=reason,
        risk=np.where(rows["lay"], profits(stake, odds - 1), stake),
        share=by_score,
        ours=ours,
        counted=np.select([status == SETTLED, status == OWN_PROFIT], [ours, rows["profit"]], 0),
    )


def of_match(column: NDArray[Any], match: ArrayLike, blank: Any) -> NDArray[Any]:
    """Each row's value in a column of the data, or `blank` if the row is UNPAIRED."""
    return np.asarray(np.append(column, blank)[np.asarray(match)])


def _statuses(rows: pd.DataFrame, data: Dataset, obstacle: Names, beyond: Bools) -> tuple[Names, Names]:
    played, coming = (of_match(each, rows["match"], False) for each in (data.played, _coming(data)))
    has_moved = rows["profit"].abs() > 0  # a formula leaves 0 in a row with no result
    waiting = coming | beyond | rows["pending"] | (rows["date"] >= pd.Timestamp.now().normalize())
    no_score = "the match was not played, or the data lacks its score"
    cases = [
        (rows["fault"] != "", NOT_COUNTED, obstacle),
        (rows["void"] & ~(coming & (rows["matchday"] != "")), VOID, "the log says so"),  # bets.csv calls open bets void
        ((obstacle == "") & played, SETTLED, ""),
        (waiting & ~played & ~has_moved, OPEN, ""),
        ((obstacle == "") & ~has_moved, VOID, no_score),
        (obstacle == "", OWN_PROFIT, no_score),
        (rows["profit"].notna(), OWN_PROFIT, obstacle),
        (np.ones(len(rows), bool), NOT_COUNTED, obstacle),
    ]
    return first_of(*((when, status) for when, status, _ in cases)), first_of(*((when, why) for when, _, why in cases))


def _pairing(rows: pd.DataFrame, data: Dataset, aliases: Mapping[str, str]) -> tuple[Pairing, Bools]:
    """Of the rows that name a day and two teams."""
    usable = (rows["date"].notna() & (rows["home"] != "") & (rows["away"] != "") & ~rows["other_sport"]).to_numpy()
    home, away, league = (rows[name].to_numpy()[usable] for name in ("home", "away", "league"))
    theirs = Schedule.of(rows["date"].to_numpy("datetime64[D]")[usable], home, away, league, aliases=aliases)
    pairing = Pairing.of(theirs, Schedule.of(data.date, data.home, data.away, data.country))
    pairing = pairing.with_later(rows["undated"].to_numpy()[usable], BET_AHEAD)
    return pairing.without_namesakes(league, data), usable


def _unpaired(pairing: Pairing, data: Dataset) -> tuple[Names, Bools]:
    """Why each row has no match, and whether it comes after the last result of its clubs' leagues."""
    ends = pd.Series(pairing.ours.day * data.played).groupby(data.league).transform("max").to_numpy()
    club_ends = np.full(len(pairing.ours.names) + 1, ends.max())  # the last is that of a club that we lack
    club_ends[pairing.ours.clubs] = ends[:, None]
    last = club_ends[pairing.our_clubs[pairing.theirs.clubs]].min(axis=1)
    why = np.where(pairing.theirs.day > last, "the data ends before it", "its match is not in the data").astype(object)
    beyond = (pairing.theirs.day >= last) & ~pairing.paired
    for row, (match, advice) in pairing.near_misses().items():
        if not beyond[row] or abs(pairing.ours.day[match] - pairing.theirs.day[row]) <= 1:
            why[row], beyond[row] = advice, False
    return why, beyond


def _coming(data: Dataset) -> Bools:
    """The matches with no score that are not before their league's latest result."""
    day = data.date.astype(np.int64)
    latest = pd.Series(day * ~np.isnan(data.home_goals)).groupby(data.league).transform("max").to_numpy()
    return np.asarray(np.isnan(data.home_goals) & (day >= latest))


def _wagers(rows: pd.DataFrame, pairing: Pairing, data: Dataset, aliases: Mapping[str, str]) -> dict[str, Names]:
    """A club can be named as in its row, as in the data, or as anywhere else in the log."""
    others = defaultdict[str, set[str]](set)
    for theirs, ours in [*((pair["theirs"], pair["ours"]) for pair in pairing.clubs()), *aliases.items()]:
        others[ours].add(theirs)
    reader, (typed, cells) = WagerReader(data.markets), distinct(rows[["market", "type", "selection", "line"]])
    texts = [(f"{market} {kind}", selection, line) for market, kind, selection, line in cells]
    wagers = [reader.wager(*text) for text in texts]
    unread = np.flatnonzero(np.array([each is None for each in wagers], bool)[typed])
    distance, found = np.empty((2, len(unread))), np.empty((2, len(unread)), int)
    for side, column in enumerate(SIDES):
        known = of_match(getattr(data, column), rows["match"], "")
        case, cases = distinct(pd.DataFrame({"typed": typed, "logged": rows[column], "known": known}).iloc[unread])
        fits = [reader.on_club(texts[at], side, {*map(plain, (own, club, *others[club]))}) for at, own, club in cases]
        distance[side], found[side] = np.array([each for each, _ in fits])[case], len(wagers) + case
        wagers += [wager for _, wager in fits]
    typed[unread] = np.select([distance[0] < distance[1], distance[1] < distance[0]], list(found), typed[unread])
    table = pd.DataFrame([each or _UNREAD for each in wagers], columns=list(Wager._fields))
    return {
        f"bet_{name}": each.to_numpy()[typed] for name, each in table.astype({"line": float, "assumed": bool}).items()
    }


def distinct(table: pd.DataFrame) -> tuple[Ints, Names]:
    """Each row's position among the distinct rows, and those rows."""
    position = np.array(table.groupby(list(table), sort=False, dropna=False).ngroup())
    return position, table.iloc[np.unique(position, return_index=True)[1]].to_numpy(object)


def _timing(rows: pd.DataFrame, data: Dataset) -> dict[str, Bools]:
    """Where either time is missing, only a later day shows that a bet is `late`."""
    match, never = rows["match"].to_numpy(), np.datetime64("NaT")
    after = (rows["placed_at"].to_numpy() - of_match(data.kickoff, match, never)) / np.timedelta64(1, "s")
    day = np.fmax(rows["date"].to_numpy(), of_match(data.date, match, never))
    late = np.where(np.isnan(after), rows["placed_on"].to_numpy() > day, after > 0)
    return {"late": late, "in_play": (after > 0) & (after < RESULT_AFTER * 2 / 3)}


def _shares(rows: pd.DataFrame, data: Dataset) -> Floats:
    """Of the backer's stake. NaN where the bet is not understood, or no score settles it."""
    wanted = of_match(data.played, rows["match"], False) & (rows["bet_market"] != OTHER)
    shares, match, line = np.full(len(rows), np.nan), rows["match"].to_numpy(), rows["bet_line"].fillna(0).to_numpy()
    for (name, selection), at in _groups(rows[wanted], "bet_market", "bet_selection").items():
        home, away = (goals[match[at]].astype(int) for goals in (data.home_goals, data.away_goals))
        share = _share(data.markets, name, selection, home, away, line[at])
        shares[at] = np.where(data.settles(name)[match[at]], share, np.nan)
    return shares


def _share(markets: Markets, name: str, selection: str, home: Ints, away: Ints, line: Floats) -> Floats:
    if selection not in markets[name].selections and (score := SCORE.fullmatch(selection)):
        return np.where((home == int(score[1])) & (away == int(score[2])), 1.0, -1.0)
    return markets[name].settle(home, away, line)[:, markets[name].selections.index(selection)]


def _groups(rows: pd.DataFrame, *columns: str) -> dict[tuple[str, ...], Ints]:
    return {key: rows.index.to_numpy()[at] for key, at in rows.groupby(list(columns)).indices.items()}  # type: ignore[misc]


def _profits(rows: pd.DataFrame, stake: Floats, odds: Floats, share: Floats) -> Floats:
    """As in a backtest: the layer pays what the backer wins, and commission is on a market's net winnings."""
    profit = np.where(rows["lay"], -1, 1) * profits(stake, unit_return(np.nan_to_num(share), odds)) + 0.0
    if rows["commission"].any():
        together = ["strategy", "match", "bet_market", "bet_line", "bookmaker", "commission"]
        market = rows.groupby(together, dropna=False, sort=False).ngroup().to_numpy()
        profit -= commission(profit, market, rows["commission"].to_numpy())
    return np.where(np.isnan(share), np.nan, profit - rows["paid"])


def starting_bankroll(rows: pd.DataFrame, given: float | None, usual: float) -> float:
    """As given, else as a journal's last row has it."""
    own = rows["starting_bankroll"][np.isfinite(rows["starting_bankroll"])].round() / 100
    start = given if given is not None else float(own.iloc[-1]) if len(own) else usual
    if not 0.01 <= start <= LARGEST_AMOUNT:
        raise SimulatorError(f"The bankroll must be an amount from 0.01 to {LARGEST_AMOUNT:,.0f}, not {start}.")
    return start
