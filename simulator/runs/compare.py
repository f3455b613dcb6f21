"""Several runs as one, so that their strategies are judged side by side."""

import os
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.bankrolls import Account, Bankrolls
from ..analysis.condensed import Condensed
from ..analysis.run import Run
from ..analysis.suspicion import twins
from ..core.arrays import Bools
from ..core.bets import Bets
from ..core.dataset import Note
from ..core.errors import SimulatorError
from ..core.quotes import SHARPEST
from ..engine.clock import periods

KEY = ["date", "league", "home", "away"]


def renamed(run: Run, strategies: Mapping[str, str], forecasters: Mapping[str, str]) -> Run:
    bets, forecasts = run.all_bets, run.forecasts
    described = {
        key: {names.get(name, name): each for name, each in run.manifest.get(key, {}).items()}
        for key, names in (("forecasters", forecasters), ("rules", strategies))
    }
    return replace(
        run,
        forecasts=forecasts.assign(forecaster=forecasts["forecaster"].cat.rename_categories(dict(forecasters))),
        all_bets=replace(bets, strategy=bets.strategy.rename_categories(dict(strategies))),
        accounts={
            strategies.get(name, name): replace(each, forecast=forecasters.get(each.forecast or "", each.forecast))
            for name, each in run.accounts.items()
        },
        bankrolls=[replace(each, names=[strategies[name] for name in each.names]) for each in run.bankrolls],
        condensed=[replace(each, names=[strategies[name] for name in each.names]) for each in run.condensed],
        suspicions={forecasters[name]: reason for name, reason in run.suspicions.items()},
        risks={strategies[name]: each for name, each in run.risks.items()},
        explain={forecasters.get(name, name): entries for name, entries in run.explain.items()},
        manifest=run.manifest | described,
    )


def compared(runs: Mapping[str, Run]) -> Run:
    """On the matches that all the runs share. Names get their run's label in front."""
    if len(runs) == 1:
        return next(iter(runs.values()))
    parts = [
        renamed(
            run, *({name: f"{label}: {name}" for name in names} for names in (run.accounts, run.forecast_scores.names))
        )
        for label, run in runs.items()
    ]
    whole = merged(parts, shared=True)
    whole = replace(
        whole, name=" v ".join(runs), scenario={"runs": {label: run.scenario for label, run in runs.items()}}
    )
    if all(len(run.matches) == len(whole.matches) for run in parts):
        return whole
    accounts, bankrolls = dict(whole.accounts), []
    for run in parts:
        for each in run.bankrolls:
            cut, changed = _on_part(run, each, whole.matches)
            accounts |= changed
            bankrolls.append(cut)
    sizes = ", ".join(f"{label} has {len(run.matches):,}" for label, run in runs.items())
    remark = (
        f"The runs cover different matches ({sizes}), so they are compared on the {len(whole.matches):,} that they "
        "share. Stakes are as they were placed, and a bankroll starts from what it held at the first shared match. "
        "One that was already bust, or was also staked on other matches meanwhile, has no ROI or drawdown here. "
        "A bust and the risk of ruin are those of each strategy's own run."
    )
    return replace(whole, accounts=accounts, bankrolls=bankrolls, remarks=[*whole.remarks, remark])


def _on_part(run: Run, own: Bankrolls, shared: pd.DataFrame) -> tuple[Bankrolls, dict[str, Account]]:
    """Some of a run's strategies, on those of their matchdays that hold a shared match."""
    dates = shared["date"].to_numpy("datetime64[D]")
    matchday = own.dates.searchsorted(dates)
    last = (np.diff(matchday, append=len(own.dates)) > 0) & (matchday < len(own.dates))
    matchday, all_matchdays = matchday[last], own.dates.searchsorted(run.matches["date"].to_numpy("datetime64[D]"))
    if not len(matchday):  # variants whose seasons ended before the shared ones
        ended = own.on_matchdays(np.array([-1]), dates[-1:])
        return ended, {name: replace(run.accounts[name], partial=True) for name in own.names}
    others_meanwhile = np.count_nonzero((matchday[0] <= all_matchdays) & (all_matchdays <= matchday[-1])) > len(shared)
    cut, accounts = own.on_matchdays(matchday, dates[last]), {}
    first_season = run.matches["season"][all_matchdays <= matchday[0]].max()
    season_begins = not (run.matches["season"][all_matchdays < matchday[0]] >= first_season).any()
    for column, name in enumerate(own.names):
        account = run.accounts[name]
        if account.reset == "season":
            accounts[name] = replace(account, partial=account.partial or bool(others_meanwhile) or not season_begins)
            continue
        start = own.balance[matchday[0] - 1, column] if matchday[0] else round(account.starting_bankroll * 100)
        start = max(float(start), 1)
        cut.drawdown[:, column] = 1 - cut.balance[:, column] / np.maximum.accumulate(cut.balance[:, column].clip(start))
        already_bust = account.bust is not None and account.bust < str(dates[0])
        partial = account.partial or others_meanwhile or already_bust
        accounts[name] = replace(account, starting_bankroll=start / 100, partial=bool(partial))
    return cut, accounts


def merged(runs: Sequence[Run], shared: bool) -> Run:
    """On the matches that are in all of the runs, or else in any. No two runs may use one name."""
    if len(runs) == 1:
        return runs[0]
    matches = _stacked([run.matches for run in runs])
    goals = matches[["home_goals", "away_goals"]].fillna(-1).to_numpy(int)
    identity = matches[KEY].astype(dict.fromkeys(KEY[1:], str))
    if not shared and all(run.manifest["synthetic"] for run in runs):
        # Invented leagues use the same names and dates for different matches.
        seeds = [run.scenario["data"]["synthetic"].get("seed", 0) for run in runs]
        seed = np.repeat(seeds, [len(run.matches) for run in runs])
        identity = identity.assign(seed=seed, home_goals=goals[:, 0], away_goals=goals[:, 1])
    key = identity.groupby(list(identity)).ngroup().to_numpy()
    first = np.unique(key, return_index=True)[1]
    kept = np.bincount(key) == len(runs) if shared else np.ones(len(first), bool)
    if not kept.any():
        raise SimulatorError("The runs share no match. Compare runs on the same leagues and seasons.")
    scored = goals[:, 0] >= 0
    differ = kept[key] & scored & scored[first][key] & (goals != goals[first][key]).any(axis=1)
    if differ.any():
        match = matches[differ].iloc[0]
        raise SimulatorError(
            f"The runs give different scores for {match['home']} v {match['away']} on {match['date']:%Y-%m-%d}. "
            + ("Compare runs that were made on the same data." if shared else "Sweep only data that agrees on scores.")
        )
    number = np.where(kept, kept.cumsum() - 1, -1)[key]
    ends = np.cumsum([len(run.matches) for run in runs])[:-1]
    numbers = np.split(number, ends)
    matches = matches.iloc[first[kept]].reset_index(drop=True)
    by_date = all(run.matches.groupby("matchday")["date"].nunique().max() == 1 for run in runs)
    matchday = periods(matches["date"].to_numpy("datetime64[D]"), "date" if by_date else "round")

    pairs = list(zip(runs, numbers, strict=True))
    forecasts = _stacked([run.forecasts.assign(match=new[run.forecasts["match"].to_numpy()]) for run, new in pairs])
    suspicions = {name: reason for run in runs for name, reason in run.suspicions.items()}
    anywhere = np.concatenate(
        [own[run.forecasts["match"].to_numpy()] for run, own in zip(runs, np.split(key, ends), strict=True)]
    )
    suspicions |= twins(forecasts.assign(match=anywhere), suspicions)
    strategies = [name for run in runs for name in run.accounts]
    bets = Bets.concatenate([replace(run.all_bets, match=new[run.all_bets.match]) for run, new in pairs], strategies)
    closings = {each for run in runs for each in _closings(run.scenario)}
    remarks = [] if shared else [remark for run in runs for remark in run.remarks]
    if len(closings) > 1:
        remarks.append("Different closing prices were used. CLV is each strategy's own; forecasts use the first.")
    return Run(
        remarks=remarks,
        name=runs[0].name,
        matches=matches.assign(match=np.arange(len(matches)), matchday=np.unique(matchday, return_inverse=True)[1]),
        forecasts=forecasts[forecasts["match"] >= 0].reset_index(drop=True),
        all_bets=bets[bets.match >= 0],
        accounts={name: each for run in runs for name, each in run.accounts.items()},
        bankrolls=[each for run in runs for each in run.bankrolls],
        condensed=[_kept(each, run, new >= 0) for run, new in pairs for each in run.condensed],
        suspicions=suspicions,
        risks={name: each for run in runs for name, each in run.risks.items()},
        explain={name: each for run in runs for name, each in run.explain.items()},
        notes=_notes(runs),
        scenario=runs[0].scenario,
        manifest=runs[0].manifest
        | {
            "synthetic": any(run.manifest["synthetic"] for run in runs),
            "gaps": list(dict.fromkeys(gap for run in runs for gap in run.manifest["gaps"])),
            "data": {file: digest for run in runs for file, digest in run.manifest["data"].items()},
        }
        | {
            key: dict(ChainMap(*(run.manifest.get(key, {}) for run in runs)))
            for key in ("forecasters", "plugins", "features", "rules")
        },
    )


def _kept(totals: Condensed, run: Run, kept: Bools) -> Condensed:
    """A large sweep's totals on the matchdays whose matches are kept. A matchday cannot be divided."""
    matchday = totals.dates.searchsorted(run.matches["date"].to_numpy("datetime64[D]"))
    inside, outside = (np.bincount(matchday[rows], minlength=len(totals.dates) + 1)[:-1] > 0 for rows in (kept, ~kept))
    if (inside & outside).any():
        raise SimulatorError(
            f"'{run.name}' is a large sweep that kept only its totals by matchday, and the runs share only part of "
            "some matchdays. Compare runs on the same leagues, or sweep again with `betting.all_bets: true`."
        )
    return totals.on_matchdays(inside) if outside.any() else totals


def _closings(scenario: dict[str, Any]) -> set[str]:
    """Whose closing prices a run used, or the runs of a comparison."""
    inner = {each for run in scenario.get("runs", {}).values() for each in _closings(run)}
    return inner or {scenario.get("betting", {}).get("closing", SHARPEST)}


def folder_labels(folders: Sequence[Path]) -> dict[Path, str]:
    """Each folder's name, with as much of its path as tells it from the others."""
    parts = {folder: Path(os.path.realpath(folder)).parts for folder in folders}
    labels = {}
    for folder, own in parts.items():
        others = [other for other in parts.values() if other != own]
        size = next(size for size in count(1) if all(other[-size:] != own[-size:] for other in others))
        labels[folder] = "/".join(own[-size:])
    return labels


def _notes(runs: Sequence[Run]) -> list[Note]:
    """Releases word their reasons differently, so each line has the notes of the first run that has any."""
    notes: list[Note] = []
    for run in runs:
        noted = {(note.kind, note.file, note.line) for note in notes}
        notes += [note for note in run.notes if (note.kind, note.file, note.line) not in noted]
    return notes


def _stacked(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """Categories keep their order, which is the order of the strategies and forecasters."""
    kinds = {
        name: pd.CategoricalDtype(
            list(dict.fromkeys(value for table in tables for value in table[name].astype("category").cat.categories))
        )
        for name in tables[0].select_dtypes("category")
    }
    return pd.concat([table.astype(kinds) for table in tables], ignore_index=True)
