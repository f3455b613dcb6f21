import csv
import errno
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import simulator
from simulator import SimulatorError
from simulator.runs.folder.destination import Destination

SCENARIO = {
    "data": {"synthetic": {"teams": 10, "seasons": 4}},
    "models": {"goals": "dixon-coles", "elo": "elo"},
    "strategies": {
        "value": {"forecast": "goals", "markets": ["1x2", "handicap"]},
        "never": {"pick": {"type": "home", "min_odds": 500}},
    },
}
STORED = Path(__file__).with_name("format-1")


def test_a_run_folder_has_the_documented_names_and_reads_back_the_same(tmp_path):
    run = simulator.run(SCENARIO, out=tmp_path / "run")
    summary = json.loads((tmp_path / "run/summary.json").read_text(), parse_constant=pytest.fail)
    figures = "bets staked profit yield roi final_bankroll max_drawdown clv verdict"
    figures += " level_yield level_yield_low level_yield_high"
    assert summary["format"] == 2 and set(figures.split()) < set(summary["strategies"]["value"])
    assert summary["strategies"]["never"]["yield"] is None
    assert {"matches", "rps", "log_loss", "brier", "accuracy"} < set(summary["forecasts"]["elo"])
    headers = {
        "bets": "strategy,date,league,season,home,away,market,selection,line,odds,probability,stake,profit,clv,",
        "bankroll": "strategy,date,bankroll,yield,roi",
        "forecasts": "forecaster,date,league,season,home,away,p_home,p_draw,p_away,score",
    }
    assert all((tmp_path / f"run/{name}.csv").read_text().startswith(header) for name, header in headers.items())
    again = simulator.compare(tmp_path / "run")
    pd.testing.assert_frame_equal(again.summary, run.summary)
    pd.testing.assert_frame_equal(again.scores, run.scores)


def test_the_same_inputs_give_the_same_bytes_and_the_stored_scenario_runs_again(tmp_path):
    simulator.run(SCENARIO, out=tmp_path / "a")
    simulator.run(tmp_path / "a/scenario.yaml", out=tmp_path / "b", set={"name": ""})
    assert all(path.read_bytes() == (tmp_path / "b" / path.name).read_bytes() for path in (tmp_path / "a").iterdir())


def test_a_stored_run_of_format_1_always_opens(tmp_path):
    stored = json.loads((STORED / "summary.json").read_text())
    run = simulator.compare(STORED, out=tmp_path / "comparison")
    for name, figures in stored["strategies"].items():
        keys = ["bets", "staked", "profit", "yield", "final_bankroll", "max_drawdown", "clv"]
        assert run.summary.loc[name, keys].tolist() == pytest.approx([figures[key] for key in keys])
    assert run.scores["rps"].to_dict() == pytest.approx(
        {name: each["rps"] for name, each in stored["forecasts"].items()}
    )
    assert run.explain == json.loads((STORED / "explain.json").read_text())
    assert (tmp_path / "comparison/report.html").stat().st_size > 10_000


@pytest.mark.parametrize("file", ["bets.csv", "matches.csv", "forecasts.csv", "summary.json"])
def test_a_damaged_run_is_refused(tmp_path, file):
    path = shutil.copytree(STORED, tmp_path / "run") / file
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-5]))
    with pytest.raises(SimulatorError, match="damaged"):
        simulator.compare(tmp_path / "run")


def test_names_stay_text(tmp_path, season_table):
    table = season_table(seasons=2)
    names = dict(zip(table["HomeTeam"][-6:], ["=1+1", "<b>x", 'a,"b";c', "@x", "NA", "'-1"], strict=True))
    scenario = {"models": {"+m": "market"}, "strategies": {"=s": {"pick": "home"}}}
    run = simulator.run(scenario, data=table.replace(names), out=tmp_path / "run", report=False)
    for path in (tmp_path / "run").glob("*.csv"):
        with path.open(newline="", encoding="utf-8") as file:
            assert not any(cell.startswith(("=", "+", "@")) for row in csv.reader(file) for cell in row)
    assert simulator.compare(tmp_path / "run").bets["home"].tolist() == run.bets["home"].tolist()


def test_nothing_is_overwritten_without_force_and_never_a_users_own_file(tmp_path):
    simulator.run(SCENARIO, out=tmp_path / "run", report=False)
    with pytest.raises(SimulatorError, match="--force"):
        simulator.run(SCENARIO, out=tmp_path / "run")
    simulator.run(SCENARIO, out=tmp_path / "run", force=True, report=False, set={"name": "second"})
    assert simulator.compare(tmp_path / "run").name == "second"
    (tmp_path / "run/notes.txt").write_text("mine")
    (tmp_path / "work").mkdir()
    (tmp_path / "work/scenario.yaml").write_text("mine")
    for folder in ("run", "work"):
        with pytest.raises(SimulatorError, match="which no run wrote"):
            simulator.run(SCENARIO, out=tmp_path / folder, force=True)


def test_a_full_disk_leaves_the_old_run_and_nothing_else(tmp_path, monkeypatch):
    simulator.run(SCENARIO, out=tmp_path / "run", report=False)

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("simulator.runs.folder.files.write_csv", full)
    with pytest.raises(SimulatorError, match="No space left"):
        simulator.run(SCENARIO, out=tmp_path / "run", force=True, set={"name": "second"})
    assert [path.name for path in tmp_path.iterdir()] == ["run"] and simulator.compare(
        tmp_path / "run"
    ).name == "Scenario"


def test_two_runs_at_once_get_a_folder_each(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Destination.of(None, "My run").writing() as one, Destination.of(None, "My run").writing() as other:
        (one / "summary.json").write_text("1")
        (other / "summary.json").write_text("2")
    assert sorted(path.name for path in Path("runs").iterdir()) == ["my-run", "my-run-2"]


def test_runs_on_different_matches_are_compared_on_those_they_share(tmp_path):
    long = simulator.run(SCENARIO, out=tmp_path / "long", report=False)
    simulator.run(SCENARIO, out=tmp_path / "short", report=False, set={"betting.seasons": 2018})
    both = simulator.compare(tmp_path / "long", tmp_path / "short")
    assert "compared on the 90 that they share" in both.warnings[-1]
    assert both.summary.loc["long: value", "profit"] == pytest.approx(long.bets.query("season == 2018")["profit"].sum())
    assert set(both.scores["matches"]) == {90}
    with pytest.raises(SimulatorError, match="share no match"):
        simulator.compare(tmp_path / "short", simulator.run(SCENARIO, set={"betting.seasons": 2017}))


def test_a_cut_run_starts_from_the_bankroll_it_had_and_is_never_made_bust(tmp_path):
    strategy = {"pick": "home", "stake": {"type": "percent", "fraction": 0.05}}
    scenario = {
        "data": {"synthetic": {"leagues": 2, "teams": 10, "seasons": 4, "edge": 0.2}},
        "strategies": {"1": strategy},
    }
    parts = [
        simulator.run(scenario, set=changes) for changes in ({}, {"betting.seasons": 2018}, {"betting.leagues": "SYN1"})
    ]
    summary = simulator.compare(*parts[:2]).summary
    assert summary["roi"].iloc[0] == pytest.approx(summary["roi"].iloc[1], rel=0.01)
    assert summary["final_bankroll"].iloc[0] == parts[0].summary["final_bankroll"].item()
    summary = simulator.compare(parts[0], parts[2], out=tmp_path / "leagues").summary
    assert summary["roi"].isna().tolist() == [True, False] and summary["bust"].isna().all()
    assert simulator.compare(tmp_path / "leagues").summary["roi"].isna().tolist() == [True, False]


def test_a_name_of_digits_reads_back_and_no_run_is_dropped_for_its_name(tmp_path):
    scenario = {"data": SCENARIO["data"], "strategies": {"1": {"pick": "home"}}}
    for folder in ("r (2)", "r"):
        simulator.run(scenario, out=tmp_path / folder, report=False)
    assert list(simulator.compare(tmp_path / "r (2)", tmp_path / "r", tmp_path / "r").summary.index) == [
        "r (2): 1",
        "r: 1",
        "r (3): 1",
    ]


@pytest.mark.parametrize("kind", ["sweep", "comparison"])
def test_a_stored_sweep_or_comparison_of_format_1_always_opens(tmp_path, kind):
    folder = STORED.with_name(f"format-1-{kind}")
    stored, bets = json.loads((folder / "summary.json").read_text()), pd.read_csv(folder / "bets.csv")
    simulator.compare(folder, out=tmp_path / "migrated")
    run = simulator.compare(tmp_path / "migrated")
    assert list(run.summary.index) == list(stored["strategies"]) and list(run.scores.index) == list(stored["forecasts"])
    for name, figures in stored["strategies"].items():
        keys = ["bets", "staked", "profit", "yield", "final_bankroll", "max_drawdown", "clv"]
        assert run.summary.loc[name, keys].fillna(0).tolist() == pytest.approx([figures[key] or 0 for key in keys])
    assert run.bets["risk"].tolist() == bets["stake"].tolist() and set(run.bets["side"]) == {"back"}
    assert run.selection is not None and (kind == "comparison" or len(run.sweep) == 4)


@pytest.mark.parametrize("name", ["format-2", "format-2-sweep", "format-2-log"])
def test_a_stored_run_of_format_2_always_opens(tmp_path, name):
    folder = STORED.with_name(name)
    stored, bets = json.loads((folder / "summary.json").read_text()), pd.read_csv(folder / "bets.csv")
    run = simulator.compare(folder, out=tmp_path / "again")
    assert stored["format"] == 2 and list(run.summary.index) == list(stored["strategies"])
    keys = ["bets", "staked", "profit", "final_bankroll", "max_drawdown", "clv", "level_yield", "risk_of_ruin"]
    for strategy, figures in stored["strategies"].items():
        assert run.summary.loc[strategy, keys].fillna(0).tolist() == pytest.approx([figures[key] or 0 for key in keys])
    assert pd.read_csv(tmp_path / "again/bets.csv")[bets.columns].equals(bets)
    assert bool(run.left_out) == (name == "format-2-sweep")
