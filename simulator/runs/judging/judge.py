"""A log of bets, judged as a backtest is."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...analysis.analyse import analyse
from ...analysis.bankrolls import LOGGED, Account
from ...analysis.closing import stale_closes
from ...analysis.judged import NOT_COUNTED, JudgedRun
from ...analysis.run import Run
from ...analysis.tracking import track
from ...core.dataset import Dataset
from ...core.errors import SimulatorError, suggest
from ...core.quotes import SHARPEST, moment_named, seconds_in
from ...data.join.spelling import ALIKE, likeness
from ...data.log.reading import LogOptions, read_log
from ...data.log.selections import SIDES
from ...data.read.files import DataFile
from ...data.snapshots import snapshots
from ...engine.clock import DAY, Period, periods
from ..backtest import versions
from .context import Context, time_zone
from .honesty import best_prices, check_own_profits, suspicions, unquoted_odds
from .record import as_bets, log_table, matches_of
from .risks import add_logged_risks
from .settling import of_match, settled, starting_bankroll


def judge_log(file: DataFile, options: LogOptions, context: Context, bankroll: float | None) -> JudgedRun:
    data, betting = context.data, context.betting
    log = read_log(file, options, time_zone(context.options, data, context.registry))
    rows = settled(log.rows, data, context.options.aliases | options.aliases)
    counted = rows[rows["status"] != NOT_COUNTED]
    _check(file.name, rows, context)
    check_own_profits(rows, log.headings.get("profit", "profit"))
    rows["best"] = np.nan if context.accounts else best_prices(rows, data)
    doubts = {} if context.accounts else suspicions(rows)
    counted = counted.iloc[np.lexsort((counted["date"], pd.factorize(counted["strategy"])[0]))]
    matches, match = matches_of(counted, data, context.backtested, whole_seasons="matchday" in log.headings)
    period = betting.matchday if context.accounts else _period(counted)
    matchday = np.unique(periods(matches.date, period), return_inverse=True)[1]
    start, at_close = starting_bankroll(log.rows, bankroll, betting.bankroll), _at_close(counted, data)
    accounts = {
        str(name): replace(
            context.accounts.get(str(name)) or _account(own, at_close, period, betting.reset, doubts.get(str(name))),
            starting_bankroll=start,
        )
        for name, own in counted.groupby("strategy", sort=False)
    }
    terms = {"bankroll": start, "closing": betting.closing, "matchday": period, "reset": betting.reset}
    written = context.options.model_dump(mode="json") if len(data) else {}
    run = analyse(
        as_bets(counted, matches, match, matchday),
        snapshots(matches, moment_named(betting.at), seconds_in(betting.max_age)),
        matchday,
        accounts,
        betting.closing,
        {},
        stale_closes(matches, betting.closing),
        name=Path(file.name).stem.strip("<>"),
        explain={},
        notes=list(data.notes),
        scenario={"log": options.model_dump(mode="json") | {"files": [file.name]}, "data": written, "betting": terms},
        manifest={
            "synthetic": data.synthetic,
            "gaps": [
                *log.warnings,
                *unquoted_odds(rows),
                *_assumptions(counted),
                *_unlike_names(counted, data, options.aliases),
            ],
            "data": data.digests | {file.name: file.digest},
            "versions": versions(),
        },
        suspicions=dict(context.suspicions),
    )
    judged = JudgedRun(**{name: getattr(run, name) for name in Run.__dataclass_fields__}, log=log_table(rows, data))
    if bankroll is None and not context.accounts and any(each.bust for each in judged.accounts.values()):
        judged.remarks.append(f"The bankroll is taken to be {start:,.2f}. Give the real one with --bankroll.")
    add_logged_risks(judged, betting.histories)
    return judged


def set_against(run: JudgedRun, backtest: Run) -> None:
    """Each record goes with the backtest's strategy of its name, or else with its only one."""
    names = list(backtest.accounts)
    if len(names) != 1 and run.accounts.keys().isdisjoint(names):
        raise SimulatorError(
            f"The backtest has no strategy '{next(iter(run.accounts))}'. Put the name of one in the log's strategy "
            f"column. {suggest(next(iter(run.accounts)), names)}"
        )
    for name in run.accounts:
        theirs = names[0] if len(names) == 1 else name
        live, past = (
            each.placed[np.asarray(each.placed.strategy == own)] for each, own in ((run, name), (backtest, theirs))
        )
        if (table := track(live, past)) is not None:
            run.tracks[name] = table
        else:
            run.remarks.append(f"'{name}' has no band: it has no result yet, or the backtest has too few such bets.")
    if run.tracks and backtest.bets["date"].max() >= run.bets["date"].min():
        run.remarks.append("The backtest reaches into the log's dates, so its band is no independent test of them.")


def _check(file: str, rows: pd.DataFrame, context: Context) -> None:
    if rows.empty:
        raise SimulatorError(f"{file} holds no bets.")
    if (rows["status"] == NOT_COUNTED).all():
        raise SimulatorError(
            f"No row of {file} can be judged. On line {rows['row'].iloc[0]}, {rows['reason'].iloc[0]}. "
            "Name the results with --data, or give the log a column of profits."
        )
    closing, bookmakers = context.betting.closing, {listing.bookmaker for listing in context.data.quotes}
    if closing not in (SHARPEST, *bookmakers):
        raise SimulatorError(f"The data has no closing prices from '{closing}'. {suggest(closing, bookmakers)}")


def _period(rows: pd.DataFrame) -> Period:
    """Rounds, unless the log is a backtest's and numbers its matchdays more finely."""
    rounds = periods(rows["date"].to_numpy("datetime64[D]"), "round")
    return "date" if rows["matchday"].groupby(rounds).nunique().max() > 1 else "round"


def _at_close(rows: pd.DataFrame, data: Dataset) -> "pd.Series[bool]":
    """As a backtest times such bets: at kick-off, or in the last second of a day with no times."""
    close = np.where(np.isnat(data.kickoff), data.date + np.timedelta64(DAY - 1, "s"), data.kickoff)
    return (rows["placed_at"] == of_match(close, rows["match"], np.datetime64("NaT"))) & (rows["matchday"] != "")


def _account(rows: pd.DataFrame, at_close: "pd.Series[bool]", period: Period, reset: str, doubt: str | None) -> Account:
    return Account(
        forecast=None,
        odds=LOGGED,
        at="close" if at_close[rows.index].all() else LOGGED,
        matchday=period,
        commission=float(rows["commission"].max()),
        haircut=0.0,
        starting_bankroll=0.0,
        reset=reset,
        min_stake=0.01,
        priced=1.0,
        side="lay" if rows["lay"].all() else "both" if rows["lay"].any() else "back",
        suspicion=doubt,
    )


def _assumptions(rows: pd.DataFrame) -> Iterator[str]:
    """A log that the simulator wrote needs none."""
    if len(assumed := rows[rows["bet_assumed"] & (rows["matchday"] == "") & rows["starting_bankroll"].isna()]):
        first = assumed.iloc[0]
        yield (
            f"On line {first['row']}, and wherever `away` has a line in another cell, {first['line']} is taken as the "
            "home team's handicap. If it is the away team's, write it after the selection, as in `away +0.5`."
        )


def _unlike_names(rows: pd.DataFrame, data: Dataset, aliases: Mapping[str, str]) -> Iterator[str]:
    """A name that only its opponent explains, on only one day, may be of another competition."""
    rows = rows[rows["match"] >= 0].drop_duplicates(["match", "home", "away"])
    theirs = np.concatenate([rows[side].to_numpy(object) for side in SIDES])
    ours = np.concatenate([getattr(data, side)[rows["match"]] for side in SIDES])
    pairs = pd.DataFrame({"theirs": theirs, "ours": ours}, dtype=object)[theirs != ours].drop_duplicates(keep=False)
    once = [pair for pair in pairs.itertuples(index=False) if pair[0] not in aliases]
    if not once:
        return
    alike = likeness(*zip(*once, strict=True)).diagonal()
    if unlike := [f"'{this}' as {that}" for (this, that), each in zip(once, alike, strict=True) if each < ALIKE]:
        yield f"Check these names, each read from one day's opponent alone: {', '.join(unlike)}."
