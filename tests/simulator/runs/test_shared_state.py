"""A pick that reads a model's global would see the model as it stood after the last season."""

import pytest

import simulator
from simulator.runs import slices

PLUGINS = """import functools, collections, simulator
WINS = collections.Counter()
LATEST = None
class Notes:
    wins = None
@functools.cache
def table():
    return {{"a": 1}}
def helper():
    return {read}
class Counting(simulator.Model):
    def fit(self, history):
        global LATEST
        wins = collections.Counter(history.home[history.outcome == 0])
        {write}
    def predict(self, fixtures):
        return [[0.45, 0.25, 0.3]] * len(fixtures)
class Winners(simulator.Pick):
    def pick(self, offers):
        return (offers.selection == "home") & (len([helper() for _ in range(2)]) > 0)
@simulator.hookimpl
def register_models():
    return dict(counting=Counting)
@simulator.hookimpl
def register_picks():
    return dict(winners=Winners)
"""


def run(folder, write, read):
    (folder / "mine.py").write_text(PLUGINS.format(write=write, read=read))
    scenario = {"data": {"synthetic": {"teams": 4, "seasons": 2}}, "plugins": [str(folder / "mine.py")]}
    return simulator.run(scenario | {"models": {"m": "counting"}, "strategies": {"s": {"pick": "winners"}}})


@pytest.mark.parametrize(
    ("write", "read"),
    [
        ("WINS.update(wins)", "WINS"),
        ("LATEST = wins", "LATEST"),
        ("Notes.wins = wins", "Notes.wins"),
        ("Counting.wins = wins", "Counting.wins"),
    ],
)
def test_state_that_a_model_leaves_for_a_pick_is_refused(tmp_path, write, read):
    with pytest.raises(simulator.SimulatorError, match=f"Counting and Winners share .* '{read.split('.')[-1]}'"):
        run(tmp_path, write, read)


@pytest.mark.parametrize(("write", "read"), [("table(), WINS['a']", "table(), WINS"), ("LATEST = wins", "WINS")])
def test_constants_and_cached_tables_may_be_shared(tmp_path, write, read):
    assert len(run(tmp_path, write, read).bets) == 12


@pytest.mark.parametrize("most_bets", [1, 300])
def test_a_sweep_that_is_first_sampled_refuses_it_too(tmp_path, monkeypatch, most_bets):
    monkeypatch.setattr(slices, "MOST_BETS", most_bets)
    (tmp_path / "mine.py").write_text(PLUGINS.format(write="LATEST = wins", read="LATEST"))
    scenario = {"data": {"synthetic": {"teams": 4, "seasons": 2}}, "plugins": [str(tmp_path / "mine.py")]}
    scenario |= {"models": {"m": "counting"}, "strategies": {"s": {"pick": "winners", "stake": "flat"}}}
    with pytest.raises(simulator.SimulatorError, match="Counting and Winners share"):
        simulator.sweep(scenario | {"sweep": {"strategies.s.stake.amount": list(range(1, 61))}})
