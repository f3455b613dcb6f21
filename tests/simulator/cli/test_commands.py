import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from simulator.cli.plugin import KINDS


def test_the_demo_prints_its_tables_and_writes_a_run(command):
    done = command("run", "demo")
    summary = json.loads(Path("runs/demo/summary.json").read_text())
    assert done.status == 0 and "synthetic" in done.out and Path("runs/demo/report.html").exists()
    row = next(line for line in done.out.splitlines() if line.startswith("favourites"))
    assert f"{summary['strategies']['favourites']['final_bankroll']:,.2f}" in row
    assert all(0 < each["rps_gap"] < 0.008 for each in summary["forecasts"].values())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run missing.yaml", "There is no scenario file missing.yaml"),
        ("run dmo", "Did you mean 'demo'"),
        ("run demo --data nowhere", "nowhere"),
        (
            "run demo --set betting.seasons=1990",
            "No matches in the seasons 1990-1990: SYN1 has the seasons 2015 to 2021",
        ),
        ("run demo --set betting.odds=bet356", "Did you mean 'bet365'"),
        ("run demo --set betting.leagues=E0", "no league 'E0'"),
        ("run demo --set models.fuzzy.features=rating", "Did you mean 'ratings'"),
        ("run premier-league", "simulator fetch E0 E1 --seasons"),
        ("compare .", "not a run folder"),
        ("plugin new 1x", "cannot name a plugin"),
        ("plugin new tsk", "is taken"),
        ("plugin check tks", "Did you mean 'tsk'"),
    ],
)
def test_a_mistake_is_one_message_and_leaves_nothing(command, arguments, message, monkeypatch):
    monkeypatch.setenv("SIMULATOR_DATA", "data")
    done = command(*arguments.split())
    assert done.status == 2 and message in done.err and done.out == ""
    assert list(Path().iterdir()) == []


def test_a_starter_scenario_runs_sweeps_and_compares(command):
    assert command("init").status == 0
    assert "already exists" in command("init").err
    for name in ("run", "sweep"):
        assert command(name, "scenario.yaml", "--set", "data.synthetic.seasons=3", "--no-report").status == 0
    assert len(pd.read_csv("runs/scenario-sweep/sweep.csv")) == 3
    assert "scenario-sweep: value[min_edge=0.1]" in command("compare", "runs/scenario", "runs/scenario-sweep").out


def test_features_are_written_for_every_match(command):
    assert command("features", "demo", "--out", "f.csv", "--set", "data.synthetic.seasons=2").status == 0
    table = pd.read_csv("f.csv")
    assert list(table.columns[:5]) == ["date", "league", "season", "home", "away"] and "elo_diff" in table
    assert len(table) == 760 and not any("price" in name for name in table)
    assert table.filter(regex="elo|_position$|^home_points$").notna().all(axis=None)
    assert "--force" in command("features", "demo", "--out", "f.csv").err


def test_plugins_are_listed(command):
    names = json.loads(command("plugin", "list", "--json").out)
    assert list(names) == ["models", "features", "rankers", "fusions", "picks", "stakes", "markets", "sources"]
    assert len(names["fusions"]) == 8
    assert "min_edge" in command("plugin", "list", "value").out


@pytest.mark.parametrize("kind", KINDS)
def test_a_new_plugin_of_any_kind_passes_its_checks_and_runs(command, kind):
    assert command("plugin", "new", "my-own", "--kind", kind).status == 0
    assert command("plugin", "check", "my-own.py").status == 0
    small = [] if kind == "source" else ["--set", "data.synthetic.teams=12"]
    done = command("run", "my-own.yaml", "--no-report", *small)
    assert done.status == 0 and {"observer": "SYN1 2020 {", "source": "\nfavourites"}.get(kind, "\nmine") in done.out


def test_scenario_names_are_completed():
    asked = {"_SIMULATOR_COMPLETE": "bash_complete", "COMP_WORDS": "simulator run pre", "COMP_CWORD": "2"}
    done = subprocess.run([sys.executable, "-m", "simulator"], env=os.environ | asked, capture_output=True, text=True)
    assert done.stdout.split() == ["plain,premier-league"]
