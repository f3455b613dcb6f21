"""A run as files, and back."""

import json
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ...analysis.bankrolls import Account, Bankrolls
from ...analysis.forecasts import OUTCOMES
from ...analysis.judged import JudgedRun
from ...analysis.ruin import CHANCES, RuinEstimate
from ...analysis.run import Run
from ...analysis.tracking import standing
from ...core.bets import Bets, Labels
from ...core.dataset import Note
from ...core.errors import SimulatorError
from ...scenario.yaml_text import as_yaml
from .migration import bets_of_format_1, from_format_1
from .spreadsheet import read_csv, write_csv
from .totals import read_totals, write_totals

FORMAT = 2
TEXT = ("forecaster", "league", "home", "away", *(each.name for each in fields(Bets) if each.type == Labels))
_CHANCES = [f"{moment}_{outcome}" for moment in ("close", "early") for outcome in OUTCOMES]
_FORECAST = ["p_home", "p_draw", "p_away", "score"]
BANDS = ["low", "median", "high"]


def write_run(run: Run, folder: Path) -> None:
    strategies = {name: figures | asdict(run.accounts[name]) for name, figures in _rows(run.summary).items()}
    summary = {"format": FORMAT, "name": run.name, "strategies": strategies, "forecasts": _rows(run.scores)}
    summary["goal_markets"] = list(_rows(run.goal_scores.reset_index()).values())
    summary |= {"warnings": run.warnings, "remarks": run.remarks, "suspicions": run.suspicions}
    summary["condensed"] = bool(run.condensed)
    if run.selection is not None:
        summary["selection"] = run.selection.as_json()
    if isinstance(run, JudgedRun):
        summary |= _of_log(run, folder)
    manifest = run.manifest | ({} if run.variants is None else {"variants": run.variants.to_dict("list")})
    for name, content in {"summary": summary, "explain": run.explain, "manifest": manifest}.items():
        text = json.dumps(content, indent=None if name == "explain" else 1, ensure_ascii=False, allow_nan=False)
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    (folder / "scenario.yaml").write_text(as_yaml(run.scenario), "utf-8")
    if run.condensed:
        write_totals(run, folder)
    tables = {"bets": run.placed.to_frame(run.matches)} | {
        name: getattr(run, name) for name in ("refused", "bankroll", "forecasts", "matches")
    }
    tables["set-aside"] = pd.DataFrame(run.notes, columns=list(Note._fields))
    tables["risk"] = _bands_table(run.risks)
    if run.sweep is not None:
        tables["sweep"] = run.sweep
    for name, table in tables.items():
        write_csv(table, folder / f"{name}.csv")


def _of_log(run: JudgedRun, folder: Path) -> dict[str, Any]:
    """Write the tables that only a judged log has, and give its part of the summary."""
    write_csv(run.log, folder / "log.csv")
    if run.tracks:
        write_csv(pd.concat(run.tracks, names=["strategy"]).reset_index(0), folder / "track.csv")
    against = {name: _rows(table[-1:].set_axis([name]))[name] | standing(table) for name, table in run.tracks.items()}
    return {"log": run.log["status"].value_counts().to_dict(), "findings": run.findings, "against": against}


def read_run(folder: Path) -> Run:
    if not (folder / "summary.json").is_file():
        raise SimulatorError(f"{folder} is not a run folder: it has no summary.json. `simulator run` writes one.")
    try:
        return _read(folder)
    except (OSError, ValueError, LookupError, TypeError, YAMLError, BadZipFile, EOFError) as error:
        raise SimulatorError(
            f"The run in {folder} is damaged ({error}). Restore it, or run its scenario again."
        ) from None


def _read(folder: Path) -> Run:
    summary, explain, manifest = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("summary", "explain", "manifest")
    )
    if summary["format"] > FORMAT:
        raise SimulatorError(f"{folder} is in format {summary['format']}, from a later release. Upgrade to open it.")
    matches, forecasts = (read_csv(folder / f"{name}.csv", TEXT) for name in ("matches", "forecasts"))
    forecasts["forecaster"] = forecasts["forecaster"].cat.set_categories(list(summary["forecasts"]))
    tables = [read_csv(folder / f"{name}.csv", TEXT) for name in ("bets", "refused")]
    if summary["format"] == 1:
        tables = [bets_of_format_1(table, matches, summary["strategies"]) for table in tables]
    notes = read_csv(folder / "set-aside.csv", ("kind", "file", "reason", "match"))
    variants = manifest.pop("variants", None)
    condensed, bankrolls = read_totals(folder) if summary.get("condensed") else ([], [])
    run = Run(
        name=summary["name"],
        matches=matches.astype({"home_goals": "Int64", "away_goals": "Int64"} | dict.fromkeys(_CHANCES, float)),
        forecasts=forecasts.astype({"match": int, "season": int} | dict.fromkeys(_FORECAST, float)),
        all_bets=Bets.concatenate(list(map(Bets.from_frame, tables)), list(summary["strategies"])),
        accounts={
            name: Account(**{each.name: row[each.name] for each in fields(Account) if each.name in row})
            for name, row in summary["strategies"].items()
        },
        bankrolls=bankrolls + _read_bankrolls(folder, {name for each in condensed for name in each.names}),
        condensed=condensed,
        explain=explain,
        notes=[Note(*row) for row in notes.itertuples(index=False)],
        scenario=YAML(typ="safe", pure=True).load(folder / "scenario.yaml"),
        manifest=manifest,
        variants=None if variants is None else pd.DataFrame(variants, dtype=object),
        remarks=summary["remarks"],
    )
    _check_whole(run, summary)
    if summary["format"] == 1:
        return from_format_1(run)
    return replace(run, suspicions=summary["suspicions"], risks=_read_risks(folder, summary["strategies"]))


def _read_bankrolls(folder: Path, known: set[str]) -> list[Bankrolls]:
    table = read_csv(folder / "bankroll.csv", TEXT)
    table = table[~table["strategy"].isin(known)]
    dates, balance = table["date"].to_numpy("datetime64[D]"), np.rint(table["bankroll"].to_numpy(float) * 100)
    calendars: dict[bytes, dict[str, Any]] = {}
    for name, rows in table.groupby("strategy", observed=True, sort=False).indices.items():
        calendars.setdefault(dates[rows].tobytes(), {})[str(name)] = rows
    found = []
    for strategies in calendars.values():
        rows = np.column_stack(list(strategies.values()))
        found.append(
            Bankrolls(list(strategies), dates[rows[:, 0]], balance[rows], table["drawdown"].to_numpy(float)[rows])
        )
    return found


def _bands_table(risks: dict[str, RuinEstimate]) -> pd.DataFrame:
    tables = [
        pd.DataFrame({"strategy": name, "date": each.dates, **dict(zip(BANDS, each.bands, strict=True))})
        for name, each in risks.items()
    ]
    return pd.concat(tables) if tables else pd.DataFrame(columns=["strategy", "date", *BANDS])


def _read_risks(folder: Path, strategies: dict[str, Any]) -> dict[str, RuinEstimate]:
    return {
        str(name): RuinEstimate(
            {key: strategies[str(name)][key] for key in CHANCES},
            rows["date"].to_numpy("datetime64[D]"),
            rows[BANDS].to_numpy(float).T,
        )
        for name, rows in read_csv(folder / "risk.csv", TEXT).groupby("strategy", observed=True, sort=False)
    }


def _check_whole(run: Run, summary: dict[str, Any]) -> None:
    """A table that was cut short or edited would give other figures, with nothing to show it."""
    if len(run.matches) <= max(run.all_bets.match.max(initial=0), max(run.forecasts["match"], default=0)):
        raise ValueError("matches.csv lacks some matches")
    if {name for each in run.bankrolls for name in each.names} != set(run.accounts):
        raise ValueError("bankroll.csv lacks some strategies")
    for name, row in run.figures.iterrows():
        if (
            row["final_bankroll"] != summary["strategies"][name]["final_bankroll"]
            and not run.accounts[str(name)].partial
        ):
            raise ValueError(f"bankroll.csv does not end as summary.json does for '{name}'")
        if any(row[key] != summary["strategies"][name][key] for key in ("bets", "staked", "profit")):
            raise ValueError(f"bets.csv does not add up to summary.json for '{name}'")
    for name, count in run.scores["matches"].items():
        if count != summary["forecasts"][name]["matches"]:
            raise ValueError(f"forecasts.csv lacks some forecasts of '{name}'")


def _rows(table: pd.DataFrame) -> dict[Any, dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("index")
