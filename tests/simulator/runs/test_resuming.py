import os
import pickle
import shutil
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator.cache import store
from simulator.core.storage import cache_folder
from simulator.data.read.reader import FileReader
from simulator.engine import packed
from simulator.engine.betting.batch import StrategyBatch
from simulator.runs import checkpoints, feature_table, predict
from simulator.runs.checkpoints import Checkpoints

SCENARIO = {
    "models": {"fuzzy": {"type": "tsk", "select": {"by": "info-gain"}}, "goals": "dixon-coles", "market": "market"},
    "committees": {"panel": {"members": ["fuzzy", "goals"]}},
    "strategies": {"s": {"forecast": "panel", "pick": {"type": "value", "min_edge": 0.05}}},
    "betting": {"histories": 0},
}
SMALL = {"models": {"elo": "elo"}}
PLUGIN = """import functools, numpy as np, simulator
MISSING, SEEN = object(), []
kept, latest = functools.cache(lambda: []), functools.lru_cache(1)(lambda: [])
doubled = functools.lru_cache(9)(lambda number: 2 * number)
def tally(calls=[]):
    calls.append(1)
    return len(calls)
class Mine(simulator.Model):
    cacheable = {cacheable}
    def start(self):
        self.counts = np.ones((2, 3))
        {start}
    def fit(self, history):
        self.counts[1] += np.bincount(history.outcome[-5:], minlength=3)
        {fit}
    def predict(self, fixtures):
        counts = {counts}
        return [counts / counts.sum()] * len(fixtures)
@simulator.hookimpl
def register_models():
    return dict(mine=Mine)
"""


@pytest.fixture
def table(season_table):
    return season_table(seasons=3, leagues=2, teams=10)


@pytest.fixture
def resumed(monkeypatch):
    """Run with the cache, check the result against a cold run's, and give the matches that each replay skipped."""
    skipped, save = [], Checkpoints.save
    monkeypatch.setattr(Checkpoints, "save", lambda own, *rest: skipped.append(own.start.opened) or save(own, *rest))

    def resumed(scenario, table, **options):
        skipped.clear()
        run, starts = simulator.run(scenario, data=table, **options), list(skipped)
        cold = simulator.run(scenario, data=table, cache=False)
        assert len(run.forecasts) and run.forecasts.equals(cold.forecasts)
        assert run.bets.equals(cold.bets) and run.explain == cold.explain
        return starts

    return resumed


@pytest.mark.parametrize("betting", [{}, {"matchday": "date", "at": "close"}])
def test_data_that_grows_is_replayed_only_from_the_last_matchday(resumed, table, betting):
    scenario = SCENARIO | {"betting": {"histories": 0, **betting}}
    sizes = [355, 373, 400]  # into a new season, and from the middle of a round
    simulator.run(scenario, data=table[: sizes[0]])
    for before, size in pairwise(sizes):
        starts = resumed(scenario, table[:size])
        assert len(starts) >= 5 and min(starts) >= before - 10
    assert resumed(scenario, table[:size]) == []


def test_every_built_in_model_feature_set_and_fusion_rule_resumes(resumed, season_table, registry):
    table, names = season_table(seasons=3), set(registry.names("models")) - {"file", "sklearn"}
    models = {name: name for name in names}
    models["all"] = {
        "type": "least-squares",
        "features": sorted(set(registry.names("features")) - {"columns", "prices"}),
    }
    members = ["elo", "market"]
    committees = {f"by-{name}": {"members": members, "fusion": name} for name in registry.names("fusions")}
    scenario = {"models": models, "committees": committees, "betting": {"seasons": 2017, "warmup": 0}}
    simulator.run(scenario, data=table[:282])
    starts = resumed(scenario, table[:294])
    assert len(starts) > len(models) + len(committees) and min(starts) == 276


@pytest.mark.parametrize(("row", "least"), [(535, 530), (500, 450), (200, 0)])
@pytest.mark.parametrize("column", ["FTHG", "HS", "PSCH"])
def test_a_revised_row_sends_the_replay_back_before_it(resumed, table, row, least, column):
    simulator.run(SMALL, data=table)
    table.loc[row, column] += 0.01 if column == "PSCH" else 1
    starts = resumed(SMALL, table)
    assert len(starts) == 2 and least <= min(starts) and max(starts) <= row


def test_a_dropped_row_or_another_scope_is_not_mistaken_for_growth(resumed, table):
    simulator.run(SMALL, data=table)
    assert max(resumed(SMALL, table.drop(index=100))) <= 100
    assert resumed(SMALL | {"betting": {"leagues": ["SYN2"]}}, table) == [0]


def test_states_serve_any_number_of_jobs_and_any_other_models(resumed, table):
    simulator.run(SCENARIO, data=table[:400], jobs=2)
    models = {"first": {"type": "least-squares", "features": ["motivation_diff", "price_lean"]}} | SCENARIO["models"]
    assert resumed(SCENARIO | {"models": models}, table[:420]).count(390) >= 4
    assert resumed(SCENARIO, table[:440], jobs=2)[-4:] == [410] * 4


def test_next_weeks_slip_goes_on_from_this_weeks(resumed, table):
    simulator.predict(SCENARIO, table[400:404], data=table[:400])
    later, cold = (simulator.predict(SCENARIO, table[410:420], data=table[:410], cache=each) for each in (True, False))
    assert later.forecasts.equals(cold.forecasts) and later.slip.equals(cold.slip)
    assert min(resumed(SCENARIO, table[:430])) == 410


@pytest.mark.parametrize(
    ("code", "resumes"),
    [
        ({}, True),
        ({"start": "self.view = self.counts[1, ::-1]", "counts": "self.view"}, True),
        ({"fit": "self.kept = history", "counts": "1 + np.bincount(self.kept.outcome, minlength=3)"}, True),
        ({"start": "self.get = lambda: self.counts[1]", "counts": "self.get()"}, False),
        ({"start": "self.mark = MISSING", "counts": "self.counts[int(self.mark is MISSING)]"}, False),
        ({"start": "SEEN.clear()", "fit": "SEEN.append(1)", "counts": "np.array([len(SEEN), 1, 1])"}, False),
        ({"start": "np.random.seed(0)", "counts": "np.random.random(3)"}, False),
        ({"start": "self.ids = {8, 1}", "counts": "1.0 + np.array([*self.ids, 2])"}, False),
        ({"fit": "kept().append(1)", "counts": "np.array([len(kept()), 1, 1])"}, False),
        ({"fit": "latest().append(1)", "counts": "np.array([len(latest()), 1, 1])"}, False),
        ({"fit": "tally()", "counts": "np.array([tally(), 1, 1])"}, False),
        ({"counts": "np.array([doubled(len(fixtures)), 1, 1])"}, True),
        ({"cacheable": False}, False),
    ],
)
def test_a_plugins_state_comes_back_whole_or_is_not_used(resumed, table, tmp_path, code, resumes):
    usual = {"cacheable": True, "start": "", "fit": "", "counts": "self.counts[1]"}
    (tmp_path / "mine.py").write_text(PLUGIN.format(**usual | code))
    scenario = {"plugins": [tmp_path / "mine.py"], "models": {"m": {"type": "mine", "refit": "season"}}}
    simulator.run(scenario, data=table[:350])
    assert resumed(scenario, table[:400]) == [340 if resumes else 0]


def test_the_size_of_blocks_and_of_stored_parts_changes_nothing(table, monkeypatch):
    usual = simulator.run(SCENARIO, data=table, cache=False)
    monkeypatch.setattr(packed, "BLOCK", 15)
    monkeypatch.setattr(checkpoints, "PART", 2000)
    simulator.run(SCENARIO, data=table[:-40])
    run = simulator.run(SCENARIO, data=table)
    assert run.forecasts.equals(usual.forecasts) and run.bets.equals(usual.bets)


def flipped(data):
    return data[:-200] + bytes([data[-200] ^ 1]) + data[-199:]


@pytest.mark.parametrize("damage", [None, lambda data: b"", lambda data: data[:-40], flipped])
def test_any_lost_or_damaged_entry_only_costs_time(table, tmp_path, damage):
    table, kept = table[table["Div"] == "SYN1"], tmp_path / "kept"
    simulator.run(SMALL, data=table[:200])
    cold = simulator.run(SMALL, data=table[:210], cache=False).forecasts
    shutil.copytree(cache_folder(), kept)
    entries = [
        path.relative_to(kept) for kind in ("features", "forecasts", "states") for path in kept.glob(f"{kind}/*")
    ]
    assert len(entries) >= 10
    for entry in sorted(entries)[:: 1 if damage is flipped else 4]:
        shutil.rmtree(cache_folder())
        path = shutil.copytree(kept, cache_folder()) / entry
        path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
        assert simulator.run(SMALL, data=table[:210]).forecasts.equals(cold)


def test_an_entry_under_another_name_or_from_elsewhere_is_discarded_unread():
    store.save("states", "one", "first")
    (first,) = cache_folder().glob("states/*")
    store.save("states", "two", "second")
    (second,) = set(cache_folder().glob("states/*")) - {first}
    assert store.recall("states", "two") == "second"
    for foreign in (first.read_bytes(), second.read_bytes()[:32] + pickle.dumps("third")):
        second.write_bytes(foreign)
        assert store.recall("states", "two") is None and not second.exists()


def test_the_limit_drops_what_was_least_lately_used_and_nothing_else(command):
    mine = cache_folder() / "data" / "results.npz"
    assert command("cache", "--limit", "350kB").status == 0
    for when, key in enumerate("abc"):
        before = set(cache_folder().glob("data/*"))
        store.save("data", key, np.zeros(12_500))
        os.utime(*set(cache_folder().glob("data/*")) - before, (when, when))
    mine.write_text("not the cache's")
    store.recall("data", "a")
    assert store.save("data", "d", np.zeros(12_500)) and not store.save("data", "e", np.zeros(50_000))
    assert store.stored("data", "abcde") == [True, False, True, True, False]
    assert "of at most 350 kB" in command("cache").out
    assert "0 kB of" in command("cache", "--clear").out and list(Path(mine.parent).iterdir()) == [mine]
    assert "is not a size" in command("cache", "--limit", "lots").err


def test_files_of_other_programs_survive_in_a_shared_folder(command, monkeypatch, tmp_path):
    monkeypatch.setenv("SIMULATOR_CACHE", str(tmp_path / "shared"))
    store.save("data", "a", 1)
    hashed, limit = cache_folder() / "data" / f"{'a' * 64}.npz", cache_folder() / "limit.txt"
    for path in (hashed, limit):
        path.write_text("mine")
    assert command("cache", "--limit", "1GB", "--clear").status == 0
    assert (hashed.exists(), limit.read_text(), store.recall("data", "a")) == (True, "mine", None)


def test_only_a_file_that_has_changed_is_read_again(table, tmp_path, monkeypatch):
    read, read_file = [], FileReader._read_file
    monkeypatch.setattr(FileReader, "_read_file", lambda own, file: read.append(file.title) or read_file(own, file))
    table[:360].to_csv(tmp_path / "old.csv", index=False)
    for size in (400, 410):
        table[360:size].to_csv(tmp_path / "new.csv", index=False)
        run = simulator.run(SMALL, data=tmp_path)
    assert read == ["new", "old", "new"]
    assert run.forecasts.equals(simulator.run(SMALL, data=tmp_path, cache=False).forecasts)


@pytest.mark.parametrize(("stake", "skips"), [("kelly", True), ("martingale", False)])
def test_a_slip_skips_earlier_seasons_only_where_they_cannot_matter(table, monkeypatch, stake, skips):
    scenario = {"models": {"m": "closing-line"}, "strategies": {"s": {"forecast": "m", "odds": "best", "stake": stake}}}
    seasons, place = set(), StrategyBatch.place
    monkeypatch.setattr(StrategyBatch, "place", lambda *given: seasons.update(given[2].season) or place(*given))
    slip = simulator.predict(scenario, table[400:410], data=table[:400]).slip
    assert len(seasons) == (1 if skips else 2) and slip["stake"].any()
    monkeypatch.setattr(predict, "slip_scope", lambda scenario, scope, coming: scope)
    assert slip.equals(simulator.predict(scenario, table[400:410], data=table[:400]).slip)


def test_features_written_in_parts_are_those_in_memory(table, command, monkeypatch):
    monkeypatch.setattr(feature_table, "PART", 100)
    table.to_csv("matches.csv", index=False)
    Path("s.yaml").write_text("models: {elo: elo}")
    expected = simulator.features(SMALL, data="matches.csv")
    for name, read, within in (("f.csv", pd.read_csv, 5.1e-7), ("f.parquet", pd.read_parquet, 0)):
        assert command("features", "s.yaml", "--data", "matches.csv", "--out", name).status == 0
        written = read(name)
        assert written.iloc[:, :5].astype(str).equals(expected.iloc[:, :5].astype(str))
        pd.testing.assert_frame_equal(written.iloc[:, 5:].astype(float), expected.iloc[:, 5:], rtol=0, atol=within)
