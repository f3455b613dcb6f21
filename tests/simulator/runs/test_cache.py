import os
import shutil
import sys
from pathlib import Path

import pytest

import simulator
from simulator.runs.shift import Shift

PLUGIN = """import pathlib, simulator
class Mine(simulator.Model):
    draw: float = 0.3
    def fit(self, history):
        self.home = float(pathlib.Path(__file__).with_name("home.txt").read_text())
    def predict(self, fixtures):
        return [[self.home, self.draw, 1 - self.home - self.draw]] * len(fixtures)
    def explain(self):
        return {"rules": ["always the same"]}
@simulator.hookimpl
def register_models():
    return {"mine": Mine}
"""
ONCE = """import functools, pathlib, simulator
modulus = functools.cache(lambda: int(pathlib.Path(__file__).with_name("modulus.txt").read_text()))
class Once(simulator.FeatureSet):
    def read(self, fixtures):
        return {"x": fixtures.home_id % modulus()}
@simulator.hookimpl
def register_features():
    return {"once": Once}
"""


@pytest.fixture
def replays(tmp_path, monkeypatch, season_table):
    """Run a scenario whose forecasts are cached, and say whether a model had to be replayed."""
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(PLUGIN)
    Path("home.txt").write_text("0.5")
    season_table(seasons=2).to_csv("matches.csv", index=False)
    scenario = {
        "data": {"files": "matches.csv"},
        "plugins": ["mine.py"],
        "models": {"m": "mine"},
        "strategies": {"s": {}},
    }
    calls, work = [], Shift.work
    monkeypatch.setattr(Shift, "work", lambda *arguments: calls.append(1) or work(*arguments))

    def replays(**options):
        calls.clear()
        run = simulator.run(scenario, **options)
        replayed, fresh = bool(calls), simulator.run(scenario, **options | {"cache": False})
        assert run.forecasts.equals(fresh.forecasts) and run.bets.equals(fresh.bets) and run.explain == fresh.explain
        return replayed

    assert replays()
    return replays


@pytest.mark.parametrize(
    "change", [{}, {"strategies.s.stake": "kelly"}, {"betting.odds": "best"}, {"betting.bankroll": 5}]
)
def test_a_change_of_betting_hits(replays, change):
    assert not replays(set=change)


@pytest.mark.parametrize("change", [{"models.m.draw": 0.2}, {"betting.matchday": "date"}, {"betting.at": "close"}])
def test_a_change_of_options_misses(replays, change):
    assert replays(set=change)


@pytest.mark.parametrize(
    ("file", "old", "new"), [("mine.py", "always", "ever"), ("home.txt", "5", "4"), ("matches.csv", ",1.0,", ",2.0,")]
)
def test_an_edited_file_misses_even_one_that_the_plugin_opens_itself(replays, file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new, 1))
    assert replays()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-40], lambda data: data[:3000] + b"xx" + data[3002:]]
)
def test_a_damaged_entry_is_recomputed(replays, damage):
    (entry,) = Path(os.environ["SIMULATOR_CACHE"], "forecasts").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert replays() and not replays()


def test_a_cache_that_cannot_be_written_stops_nothing(replays, monkeypatch):
    monkeypatch.setenv("SIMULATOR_CACHE", "home.txt")
    assert replays() and replays()


def test_a_copied_project_does_not_get_the_originals_forecasts(replays, tmp_path, monkeypatch):
    copy = shutil.copytree(tmp_path, tmp_path.with_name(tmp_path.name + "-copy"))
    monkeypatch.chdir(copy)
    Path("home.txt").write_text("0.1")
    assert replays()


def test_an_edited_estimator_module_misses(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    scenario = {
        "data": {"synthetic": {"teams": 12, "seasons": 2}},
        "models": {"m": {"type": "sklearn", "estimator": "est.E"}},
    }
    scores = []
    for base in ("linear_model.Ridge", "neighbors.KNeighborsRegressor"):
        (tmp_path / "est.py").write_text(
            f"import sklearn.linear_model, sklearn.neighbors\nclass E(sklearn.{base}): pass"
        )
        scores.append(simulator.run(scenario).scores["rps"].item())
        del sys.modules["est"]
    assert scores[0] != scores[1]


def test_a_table_that_a_feature_set_loads_only_once_is_watched(tmp_path):
    (tmp_path / "once.py").write_text(ONCE)
    scenario = {"data": {"synthetic": {"teams": 12, "seasons": 2}}, "plugins": [tmp_path / "once.py"]}
    scores = []
    for modulus in "35":
        (tmp_path / "modulus.txt").write_text(modulus)
        scores.append(
            simulator.run(scenario | {"models": {"m": {"type": "elo", "features": "once"}}}).scores["rps"].item()
        )
    assert scores[0] != scores[1]
