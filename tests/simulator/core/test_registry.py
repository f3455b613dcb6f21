import subprocess
import sys
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

import pytest

import simulator
from simulator import SimulatorError

MODEL = """import simulator
class Mine(simulator.Model):
    def fit(self, history):
        pass
    def predict(self, fixtures):
        return {predict}
{decorator}
def {hook}():
    return {{"{name}": Mine}}
"""
EXITS = """import sys, pydantic, simulator
def at(place):
    if place == "{place}":
        {leave}
at("import")
class Mine(simulator.Model):
    @pydantic.model_validator(mode="after")
    def valid(self):
        at("validation")
        return self
    def start(self):
        at("start")
    def fit(self, history):
        at("fit")
    def predict(self, fixtures):
        return [[0.5, 0.3, 0.2]] * len(fixtures)
@simulator.hookimpl
def register_models():
    at("registration")
    return dict(mine=Mine)
"""
LEAGUE = {"synthetic": {"teams": 6, "seasons": 2}}


@pytest.fixture
def run_plugin(tmp_path):
    def run(
        predict="[[0.5, 0.3, 0.2]] * len(fixtures)",
        decorator="@simulator.hookimpl",
        hook="register_models",
        name="mine",
    ):
        (tmp_path / "mine.py").write_text(MODEL.format(**locals()))
        return simulator.run({"data": LEAGUE, "plugins": [tmp_path / "mine.py"], "models": {"m": name}})

    return run


def test_a_file_plugin_forecasts(run_plugin):
    assert set(run_plugin().forecasts["p_home"]) == {0.5}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"hook": "register_model"}, "not a hook. Did you mean 'register_models'"),
        ({"decorator": ""}, "Put @simulator.hookimpl above it"),
        ({"name": "tsk"}, "'tsk' is registered by both simulator_plugins and .*mine.py"),
        ({"hook": "register_picks"}, "must be a subclass of simulator.Pick"),
        ({"predict": "1 +"}, "mine.py.*line 6"),
        (
            {"predict": "1 / 0"},
            r"matchday of 2015-08-\d\d:\n  .*mine.py, line 6, in predict\n    return 1 / 0\nZeroDiv",
        ),
        ({"predict": "[[float('nan')] * 3] * len(fixtures)"}, r"Model 'm' \(mine\) gave .*nan.* v .* on 2015-08"),
        ({"predict": "[[0.5, 0.5, 0.5]] * len(fixtures)"}, "sum to 1"),
        ({"predict": "[[1.2, -0.2, 0]] * len(fixtures)"}, "from 0 to 1"),
        ({"predict": "[0.5, 0.3, 0.2]"}, r"must be \(3, 3\)"),
        ({"predict": "0\n    def __init__(self): pass"}, "must not have an __init__"),
        ({"predict": "0\n    prior = 10"}, "Give each option a type"),
        ({"predict": "None"}, "returned nothing"),
        ({"predict": "fixtures.home_goals"}, "no attribute 'home_goals'"),
        ({"predict": "fixtures.odds.table.fill(2)"}, "read-only"),
    ],
)
def test_an_authors_mistake_is_named(run_plugin, change, message):
    with pytest.raises(SimulatorError, match=f"(?s){message}") as error:
        run_plugin(**change)
    assert "engine" not in str(error.value)


def test_a_table_is_read_by_its_column_names(run_plugin):
    table = "fixtures.to_frame().assign(p_away=0.2, p_draw=0.3, p_home=0.5).filter(like='p_')"
    assert set(run_plugin(table).forecasts["p_home"]) == {0.5}


def test_a_row_of_none_abstains(run_plugin):
    assert len(run_plugin("[None, [0.5, 0.3, 0.2], None]").forecasts) == 10


def test_a_broken_installed_plugin_stops_only_scenarios_that_need_it(monkeypatch):
    installed = [*entry_points(group="betting_simulator"), EntryPoint("bad", "no_such_package", "betting_simulator")]
    monkeypatch.setattr("simulator.plugin.registry.entry_points", lambda group: installed)
    assert len(simulator.run({"data": LEAGUE, "models": {"m": "base-rates"}}).forecasts) == 30
    with pytest.raises(SimulatorError, match=r"(?s)unknown model 'theirs'.*no_such_package is broken"):
        simulator.run({"data": LEAGUE, "models": {"m": "theirs"}})


@pytest.mark.parametrize(
    ("arguments", "heavy"), [("--help", "numpy pydantic"), ("plugin list", "pandas sklearn numba scipy")]
)
def test_light_commands_load_no_heavy_library(arguments, heavy):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "simulator", *arguments.split()],
        capture_output=True,
        text=True,
        check=True,
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "click" in imported and imported.isdisjoint(heavy.split())


@pytest.mark.parametrize("leave", ["sys.exit(0)", "raise GeneratorExit"])
@pytest.mark.parametrize("place", ["import", "registration", "validation", "start", "fit"])
def test_a_plugin_that_exits_is_an_error_that_names_it(command, place, leave):
    Path("mine.py").write_text(EXITS.format(place=place, leave=leave))
    Path("s.yaml").write_text(f"{{data: {LEAGUE}, plugins: [mine.py], models: {{m: mine}}}}")
    done = command("run", "s.yaml")
    assert done.status == 2 and "mine.py, line 4" in done.err and leave in done.err
    assert command("plugin", "check", "mine.py").status != 0


def test_so_is_one_that_exits_in_a_worker(tmp_path):
    (tmp_path / "mine.py").write_text(EXITS.format(place="fit", leave="sys.exit(0)"))
    with pytest.raises(SimulatorError, match=r"(?s)Model '.' \(mine\) failed.*must not exit"):
        simulator.run({"data": LEAGUE, "plugins": [tmp_path / "mine.py"], "models": {"a": "mine", "b": "mine"}}, jobs=2)


def test_an_installed_plugin_that_exits_is_broken(tmp_path, monkeypatch):
    (tmp_path / "leaves.py").write_text("raise SystemExit(0)")
    monkeypatch.syspath_prepend(tmp_path)
    installed = [*entry_points(group="betting_simulator"), EntryPoint("bad", "leaves", "betting_simulator")]
    monkeypatch.setattr("simulator.plugin.registry.entry_points", lambda group: installed)
    with pytest.raises(SimulatorError, match=r"(?s)leaves is broken.*SystemExit"):
        simulator.run({"data": LEAGUE, "models": {"m": "theirs"}})


class LeavingFeatures(simulator.FeatureSet):
    def start(self):
        sys.exit(0)

    def read(self, fixtures):
        return {}


class LeavingRanker(simulator.Ranker):
    def start(self):
        sys.exit(0)

    def merits(self, features, outcome):
        return features[0]


@pytest.mark.parametrize("plugin", [LeavingFeatures, LeavingRanker])
def test_a_feature_set_or_ranker_that_exits_as_it_starts_is_named(plugin):
    with pytest.raises(AssertionError, match=r"(?s)(Feature set|Ranker) 'Leaving.*must not exit"):
        simulator.check(plugin)
