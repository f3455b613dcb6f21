"""A run as files, and back."""

import json
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from ..analysis.run import Account, Run
from ..core.errors import SimulatorError
from ..data.dataset import Note
from .spreadsheet import read_csv, write_csv

FORMAT = 1
TEXT = ("strategy", "forecaster", "league", "home", "away", "market", "selection", "result", "limit")


def write_run(run: Run, folder: Path) -> None:
    strategies = {name: figures | asdict(run.accounts[name]) for name, figures in _rows(run.summary).items()}
    summary = {"format": FORMAT, "name": run.name, "strategies": strategies, "forecasts": _rows(run.scores)}
    summary |= {"warnings": run.warnings, "remarks": run.remarks}
    if run.selection is not None:
        summary["selection"] = run.selection.as_json()
    manifest = run.manifest | ({} if run.variants is None else {"variants": run.variants.to_dict("list")})
    for name, content in {"summary": summary, "explain": run.explain, "manifest": manifest}.items():
        text = json.dumps(content, indent=None if name == "explain" else 1, ensure_ascii=False, allow_nan=False)
        (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    (folder / "scenario.yaml").write_text(yaml.safe_dump(run.scenario, sort_keys=False, allow_unicode=True), "utf-8")
    tables = {name: getattr(run, name) for name in ("bets", "refused", "bankroll", "forecasts", "matches")}
    tables["set-aside"] = pd.DataFrame(run.notes, columns=list(Note._fields))
    if run.sweep is not None:
        tables["sweep"] = run.sweep
    for name, table in tables.items():
        write_csv(table, folder / f"{name}.csv")


def read_run(folder: Path) -> Run:
    if not (folder / "summary.json").is_file():
        raise SimulatorError(f"{folder} is not a run folder: it has no summary.json. `simulator run` writes one.")
    try:
        return _read(folder)
    except (OSError, ValueError, KeyError, TypeError, yaml.YAMLError) as error:
        raise SimulatorError(
            f"The run in {folder} is damaged ({error}). Restore it, or run its scenario again."
        ) from None


def _read(folder: Path) -> Run:
    summary, explain, manifest = (
        json.loads((folder / f"{name}.json").read_bytes()) for name in ("summary", "explain", "manifest")
    )
    if summary["format"] > FORMAT:
        raise SimulatorError(f"{folder} is in format {summary['format']}, from a later release. Upgrade to open it.")
    tables = {name: read_csv(folder / f"{name}.csv", TEXT) for name in ("matches", "forecasts", "bets", "refused")}
    for name, key, group in (
        ("forecasts", "forecaster", "forecasts"),
        ("bets", "strategy", "strategies"),
        ("refused", "strategy", "strategies"),
    ):
        table = tables[name]
        table[key] = table[key].cat.set_categories(list(summary[group]))
        # An empty table has no values to tell its types by.
        tables[name] = (
            table
            if len(table)
            else table.astype(
                {column: int if column in ("match", "season") else float for column in table.select_dtypes(object)}
            )
        )
    notes = read_csv(folder / "set-aside.csv", ("kind", "file", "reason"))
    variants = manifest.pop("variants", None)
    run = Run(
        name=summary["name"],
        matches=tables["matches"].astype({"home_goals": "Int64", "away_goals": "Int64"}),
        forecasts=tables["forecasts"],
        bets=tables["bets"],
        refused=tables["refused"],
        accounts={
            name: Account(*(row[each.name] for each in fields(Account))) for name, row in summary["strategies"].items()
        },
        explain=explain,
        notes=[Note(*row) for row in notes.itertuples(index=False)],
        scenario=yaml.safe_load((folder / "scenario.yaml").read_bytes()),
        manifest=manifest,
        variants=None if variants is None else pd.DataFrame(variants, dtype=object),
        remarks=summary["remarks"],
    )
    _check_whole(run, summary)
    return run


def _check_whole(run: Run, summary: dict[str, Any]) -> None:
    """A table that was cut short or edited would give other figures, with nothing to show it."""
    if len(run.matches) <= max(max(table["match"], default=0) for table in (run.bets, run.forecasts)):
        raise ValueError("matches.csv lacks some matches")
    for name, row in run.figures.iterrows():
        if any(row[key] != summary["strategies"][name][key] for key in ("bets", "staked", "profit")):
            raise ValueError(f"bets.csv does not add up to summary.json for '{name}'")
    for name, count in run.scores["matches"].items():
        if count != summary["forecasts"][name]["matches"]:
            raise ValueError(f"forecasts.csv lacks some forecasts of '{name}'")


def _rows(table: pd.DataFrame) -> dict[Any, dict[Any, Any]]:
    return table.astype(object).where(table.notna(), None).to_dict("index")
