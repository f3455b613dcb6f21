import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import simulator
from simulator import SimulatorError
from simulator.cache.code import engine_digest
from simulator.cache.imports import FIRST_SEEN, stamp
from simulator.runs.jobs import ForecastJob

PLUGIN = """import simulator
class Mine(simulator.Model):
    cacheable = True
    table: simulator.File
    draw: float = 0.3
    def fit(self, history):
        self.home = float(self.table.data)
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
READER = """import functools, os, pathlib, simulator, simulator_plugins.baselines
{imports}
class Reader(simulator_plugins.baselines.BaseRates):
    {declaration}
    def predict(self, fixtures):
        {first}
        home = float({home})
        return [[home, 0.2, 0.8 - home]] * len(fixtures)
@simulator.hookimpl
def register_models():
    return dict(reader=Reader)
"""
LEAGUE = {"synthetic": {"leagues": 2, "teams": 6, "seasons": 3}}
SCENARIO = {"data": LEAGUE, "plugins": ["reader.py"], "models": {"m": "reader"}}


def write_reader(home, declaration="", imports="", first=""):
    Path("reader.py").write_text(READER.format(**locals()))


def said(**options):
    (home,) = simulator.run(SCENARIO, **options).forecasts["p_home"].round(6).unique()
    return home


def entries():
    """How many forecasts of LEAGUE are stored. Each is in three parts."""
    return len(list(Path(os.environ["SIMULATOR_CACHE"]).glob("forecasts/*"))) / 3


def python(program, *arguments):
    """What a new process prints. It has `said`, as above."""
    start = f"""import simulator
def said(**options):
    print(round(simulator.run({SCENARIO}, **options).forecasts["p_home"].iloc[-1], 6))
"""
    done = subprocess.run([sys.executable, "-B", *arguments, "-c", start + program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.fixture
def helper(tmp_path, monkeypatch):
    """The name of a module of the user's, in the working folder, that says HOME = 0.5."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path(f"{tmp_path.name}.py").write_text("HOME = 0.5")
    return tmp_path.name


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
        "models": {"m": {"type": "mine", "table": "home.txt"}},
        "strategies": {"s": {}},
    }
    calls, work = [], ForecastJob.work
    monkeypatch.setattr(ForecastJob, "work", lambda *arguments: calls.append(1) or work(*arguments))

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
def test_an_edited_file_misses(replays, file, old, new):
    Path(file).write_text(Path(file).read_text().replace(old, new, 1))
    assert replays()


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


def test_a_table_that_a_feature_set_loads_only_once_is_read_by_each_run(tmp_path):
    (tmp_path / "once.py").write_text(ONCE)
    scenario = {"data": {"synthetic": {"teams": 12, "seasons": 2}}, "plugins": [tmp_path / "once.py"]}
    scores = []
    for modulus in "35":
        (tmp_path / "modulus.txt").write_text(modulus)
        scores.append(
            simulator.run(scenario | {"models": {"m": {"type": "elo", "features": "once"}}}).scores["rps"].item()
        )
    assert scores[0] != scores[1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_subclass_of_a_built_in_that_reads_the_environment_is_run_again(helper, monkeypatch, jobs):
    write_reader("os.environ['HOME_CHANCE']")
    for home in (0.5, 0.3):
        monkeypatch.setenv("HOME_CHANCE", str(home))
        assert said(jobs=jobs) == home
    assert entries() == 0


def test_a_plugin_that_reads_the_newest_file_of_a_folder_is_run_again(helper):
    write_reader("max(pathlib.Path().glob('*.txt')).read_text()")
    for name, home in (("a.txt", 0.5), ("b.txt", 0.3)):
        Path(name).write_text(str(home))
        assert said() == home


def test_a_reloaded_helper_gives_new_forecasts(helper):
    write_reader(f"{helper}.HOME", "cacheable = True", f"import {helper}")
    assert said() == 0.5 and entries() == 1
    Path(f"{helper}.py").write_text("HOME = 0.3")
    importlib.reload(sys.modules[helper])
    assert said() == 0.3


def test_old_code_in_memory_is_not_stored_under_the_new_source(helper):
    write_reader(f"{helper}.HOME", "cacheable = True", f"import {helper}")
    importlib.import_module(helper)
    Path(f"{helper}.py").write_text("HOME = 0.3")
    assert said() == 0.5
    assert python("said()") == ["0.3"]


def test_a_helper_that_is_edited_during_the_run_is_not_stored(helper):
    edit = f"import {helper}; pathlib.Path('{helper}.py').write_text('HOME = 0.3')"
    write_reader(f"{helper}.HOME", "cacheable = True", first=edit)
    assert said() == 0.5 and entries() == 0


def test_a_helper_of_a_helper_that_is_imported_late_is_in_the_key(helper):
    Path("middle.py").write_text(f"from {helper} import HOME")
    write_reader("middle.HOME", "cacheable = True", first="import middle")
    assert python("said()") == ["0.5"] and entries() == 1
    Path(f"{helper}.py").write_text("HOME = 0.3")
    assert python("said()") == ["0.3"] and entries() == 2


def test_a_helper_that_was_imported_before_the_simulator_is_not_trusted(helper):
    write_reader(f"{helper}.HOME", "cacheable = True", f"import {helper}")
    program = f"import {helper}; open('{helper}.py', 'w').write('HOME = 0.3'); import simulator"
    subprocess.run([sys.executable, "-B", "-c", f"{program}; simulator.run({SCENARIO})"], check=True)
    assert said() == 0.3


def test_an_engine_that_was_edited_after_its_import_stores_nothing(helper):
    shutil.copytree(Path(simulator.__file__).parent, "simulator")
    write_reader("0.5", "cacheable = True")
    assert python("simulator.run; open('simulator/engine/replay.py', 'a').write('#'); said()") == ["0.5"]
    assert entries() == 0


def test_workers_that_would_load_an_edited_helper_are_refused(helper):
    write_reader(f"{helper}.HOME", "cacheable = True", f"import {helper}")
    importlib.import_module(helper)
    Path(f"{helper}.py").write_text("HOME = 0.3")
    with pytest.raises(SimulatorError, match=f"{helper}.py has changed since it was imported.*Restart Python"):
        said(jobs=2)
    assert entries() == 0


@pytest.mark.parametrize(
    ("changes", "stored"),
    [
        ({"models": {"m": "base-rates"}}, 1),
        ({"models": {"m": "base-rates"}, "committees": {"c": {"members": ["m"]}}}, 2),
        ({"models": {"m": "base-rates", "r": "reader"}, "committees": {"c": {"members": ["m", "r"]}}}, 1),
        ({"models": {"m": {"type": "base-rates", "features": "once"}}, "plugins": ["once.py"]}, 0),
    ],
)
def test_a_forecast_is_stored_only_if_every_plugin_behind_it_is_cacheable(helper, changes, stored):
    write_reader("0.5")
    Path("once.py").write_text(ONCE)
    Path("modulus.txt").write_text("3")
    simulator.run(SCENARIO | changes)
    assert entries() == stored


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("key", [{"betting.bankroll": [100, 200]}, {"betting.reset": ["never", "season"]}])
def test_a_sweep_of_betting_forecasts_once_whatever_the_cache_does(helper, capsys, cache, key):
    write_reader("0.5", first="print('asked')")
    scenario = SCENARIO | {"committees": {"c": {"members": ["m"]}}, "strategies": {"s": {"forecast": "c"}}}
    simulator.run(scenario, cache=False)
    once = capsys.readouterr().out.count("asked")
    for _ in range(2):
        simulator.sweep(scenario | {"sweep": key}, cache=cache)
        assert capsys.readouterr().out.count("asked") == once > 0


def test_matches_read_by_an_engine_that_was_edited_after_its_import_are_not_stored(helper, season_table):
    shutil.copytree(Path(simulator.__file__).parent, "simulator")
    season_table(seasons=2).to_csv("matches.csv", index=False)
    edit = "simulator.run; open('simulator/data/read/numbers.py', 'a').write('#')"
    python(edit + "; simulator.run({'models': {'m': 'base-rates'}}, data='matches.csv')")
    assert not list(Path(os.environ["SIMULATOR_CACHE"]).rglob("*.entry"))


def test_a_library_that_is_linked_elsewhere_is_unchanged_and_one_that_is_rewritten_is_not(tmp_path, monkeypatch):
    library = tmp_path / "site-packages" / "library.py"
    library.parent.mkdir()
    library.write_text("old")
    monkeypatch.setitem(FIRST_SEEN, "library", (str(library), (*stamp(library)[:3], 0)))  # as before a new link
    assert engine_digest()
    library.write_text("newer")
    assert not engine_digest()
