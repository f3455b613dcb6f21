"""A pick that reads a model's global would see the model as it stood after the last season."""

import pytest

import simulator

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
