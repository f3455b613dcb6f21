import io
import sys

import pytest

import simulator
from simulator.cli.options import execution
from simulator.core import memory
from simulator.runs import size
from simulator.runs.backtest import run_backtest
from simulator.runs.jobs import ForecastJob
from simulator.scenario.raw import RawScenario

DATA = {"synthetic": {"teams": 20, "seasons": 11}}  # 3,800 matches are bet on
REFUSED = r"needs about [\d,.]+ GB of memory, and there is 1.0"


@pytest.fixture
def one_gigabyte(tmp_path, monkeypatch):
    (tmp_path / "memory.max").write_text("1000000000\n")
    monkeypatch.setattr(memory, "_CONTAINER_LIMIT", tmp_path / "memory.max")


def test_a_container_without_a_limit_has_the_machines_memory(one_gigabyte, tmp_path):
    assert memory.memory_limit() == 10**9
    (tmp_path / "memory.max").write_text("max\n")
    assert memory.memory_limit() > 10**9


def test_too_many_forecasts_are_refused_before_a_model_runs(one_gigabyte, monkeypatch):
    monkeypatch.delattr(ForecastJob, "work")
    with pytest.raises(simulator.SimulatorError, match=REFUSED):
        simulator.run({"data": DATA, "models": {f"m{number}": "base-rates" for number in range(600)}})


def test_too_many_bets_are_refused_but_not_as_many_offers_that_are_seldom_taken(one_gigabyte, monkeypatch):
    monkeypatch.setattr(size, "PER_BET", 100_000)
    monkeypatch.setattr("simulator.runs.sampling.PER_BET", 100_000)
    scenario = {"data": DATA, "betting": {"bankroll": 1e6, "histories": 0}, "strategies": {"s": {"pick": "all"}}}
    with pytest.raises(simulator.SimulatorError, match=r"needs about 1\.[345] GB"):  # 11,400 bets and 0.3 GB
        simulator.run(scenario)
    assert 0 < len(simulator.run(scenario, set={"strategies.s.pick": {"type": "all", "min_odds": 5}}).bets) < 3000


def test_files_that_cannot_fit_are_refused_unread(one_gigabyte, tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(700_000_000)
    with pytest.raises(simulator.SimulatorError, match=REFUSED):
        simulator.run({"strategies": {"s": {"pick": "all"}}}, data=tmp_path / "large.csv")


def test_a_terminal_is_shown_each_stage_with_the_time_left(season_table, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setattr(sys, "stderr", screen := Terminal())
    monkeypatch.setenv("TERM", "xterm")
    run_backtest(RawScenario.of({"models": {"m": "elo"}, "strategies": {"s": {}}}, season_table()), execution())
    for shown in ("Reading files", "Features", "Forecasting: m", "Betting", "Risk of ruin", "-:--:--"):
        assert shown in screen.getvalue()
