import pandas as pd
import pytest
from distributed import LocalCluster

import simulator
from simulator.analysis.walk_forward import CHOSEN
from simulator.runs import size, slices
from simulator.runs.jobs import ForecastJob

SCENARIO = {
    "data": {"synthetic": {"teams": 12, "seasons": 4, "leagues": 2}},
    "betting": {"odds": "best", "histories": 20},
    "models": {"m": {"type": "market", "odds": "pinnacle"}},
    "strategies": {"s": {"pick": "value", "stake": "kelly"}},
    "sweep": {
        "strategies.s.pick.min_edge": [each / 100 - 0.05 for each in range(10)],
        "strategies.s.stake.fraction": [0.1, 0.2, 0.3, 0.5, 0.7, 1.0],
    },
}


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweeps")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(slices, "MOST_BETS", 5000)
        whole = simulator.sweep(SCENARIO, set={"betting.all_bets": True}, cache=False)
        return whole, simulator.sweep(SCENARIO, cache=False, out=folder / "sliced"), folder / "sliced"


def same(one, other, without="^$"):
    left, right = (each.summary.drop(columns=each.summary.filter(regex=without).columns) for each in (one, other))
    pd.testing.assert_frame_equal(left, right, rtol=1e-3, atol=1e-5)
    assert left["profit"].tolist() == right["profit"].tolist()


def test_slices_give_the_figures_of_one_replay(both):
    whole, sliced, _ = both
    assert len(sliced.condensed) > 2 and not whole.condensed
    same(whole, sliced)
    ours, theirs = sliced.selection.as_json(), whole.selection.as_json()
    assert [each["variant"] for each in ours.pop("choices")] == [each["variant"] for each in theirs.pop("choices")]
    assert ours == {
        key: each if isinstance(each, str) else pytest.approx(each, rel=1e-5) for key, each in theirs.items()
    }


def test_the_variants_shown_keep_their_bets_and_the_rest_are_named(both):
    whole, sliced, folder = both
    with pytest.warns(UserWarning, match="all_bets"):
        kept = sliced.bets
    assert (
        {CHOSEN, sliced.selection.best}
        <= set(kept["strategy"])
        == set(sliced.listed)
        == set(sliced.bankroll["strategy"])
    )
    assert len(sliced.left_out) + len(sliced.listed) == 61 and any(
        "judged by their totals" in each for each in sliced.warnings
    )
    expected = whole.bets[whole.bets["strategy"].isin(sliced.listed)]
    assert kept.astype(str).to_numpy().tolist() == expected.astype(str).to_numpy().tolist()
    assert (folder / "report.html").stat().st_size > 0


def test_the_totals_are_saved_and_compared(both, tmp_path):
    whole, sliced, folder = both
    same(simulator.compare(folder), sliced)
    later = simulator.run(SCENARIO | {"name": "later"}, set={"betting.seasons": "2017-2018"}, cache=False)
    ours = simulator.compare(sliced, later, out=tmp_path / "both")
    same(ours, simulator.compare(whole, later), without="longest|without_best|haircut")
    same(simulator.compare(tmp_path / "both"), ours)

    one_league = simulator.run(SCENARIO, set={"betting.leagues": ["SYN1"]}, cache=False)
    with pytest.raises(simulator.SimulatorError, match="part of some matchdays"):
        simulator.compare(folder, one_league)


def test_variants_of_several_replays_are_condensed_together(monkeypatch):
    sweep = {"strategies.s.pick.min_edge": [each / 500 for each in range(13)], "betting.matchday": ["round", "date"]}
    scenario = SCENARIO | {"sweep": sweep | {"betting.seasons": ["2016-2018", "2016-2017"]}}
    whole = simulator.sweep(scenario, set={"betting.histories": 0}, cache=False)
    monkeypatch.setattr(slices, "MOST_BETS", 5000)
    sliced = simulator.sweep(scenario, set={"betting.histories": 0}, cache=False)
    assert len(sliced.condensed) == 4
    same(whole, sliced)


def test_a_sweep_that_cannot_fit_is_refused_with_an_estimate(monkeypatch):
    monkeypatch.setattr(size, "PER_CELL", 1e9)
    with pytest.raises(simulator.SimulatorError, match=r"needs about [\d,.]+ GB of memory"):
        simulator.sweep(SCENARIO, cache=False)


def test_slices_bet_on_a_cluster_give_the_same_bytes(both, tmp_path, monkeypatch):
    monkeypatch.setattr(slices, "MOST_BETS", 5000)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False, "protocol": "tcp://"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        simulator.sweep(SCENARIO, cache=False, out=tmp_path / "run", scheduler=cluster.scheduler_address)
        tasks = sum(worker.state.executed_count for worker in cluster.workers.values())
    assert tasks > len(both[1].condensed)
    assert [
        each.name for each in both[2].iterdir() if each.read_bytes() != (tmp_path / "run" / each.name).read_bytes()
    ] == []


def test_following_the_chosen_variants_makes_no_forecast_again(monkeypatch):
    jobs, work = [], ForecastJob.work
    monkeypatch.setattr(ForecastJob, "work", lambda job, *rest: jobs.append(job) or work(job, *rest))
    totals = {"strategies.overs": {"markets": "totals"}, "betting.histories": 0}
    assert CHOSEN in simulator.sweep(SCENARIO, set=totals, cache=False).accounts and len(jobs) == 1
