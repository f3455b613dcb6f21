"""Input that is too large, or of the wrong sort, is refused before any work starts."""

import pytest

import simulator
from simulator import SimulatorError

SMALL = {"data": {"synthetic": {"teams": 4, "seasons": 2}}, "strategies": {"s": {"pick": "home"}}}


@pytest.fixture(autouse=True)
def no_matches_are_made(monkeypatch):
    monkeypatch.setattr("simulator.runs.backtest.load", lambda *_: pytest.fail("the work began"))


def varied(**sizes):
    return {"members": {"type": "tsk", "vary": {key: list(range(500, 500 + size)) for key, size in sizes.items()}}}


@pytest.mark.parametrize(
    "committees", [{"c": varied(window=100, b=100, c=10)}, {"c": varied(window=600), "d": varied(window=401)}]
)
def test_too_many_varied_members(committees):
    with pytest.raises(SimulatorError, match=r"committees\.[cd]\.members\.vary: .* limit of 1,000 "):
        simulator.run(SMALL | {"committees": committees})


def test_too_many_synthetic_matches():
    with pytest.raises(SimulatorError, match=r"data\.synthetic: 15,200,000 matches are over the limit of 1,000,000"):
        simulator.run(SMALL | {"data": {"synthetic": {"leagues": 200, "seasons": 200}}})


def test_more_matches_than_the_real_archive_are_within_the_limit():
    with pytest.raises(pytest.fail.Exception, match="the work began"):
        simulator.run(SMALL | {"data": {"synthetic": {"leagues": 100, "seasons": 25}}})


@pytest.mark.parametrize(
    ("variants", "message"), [(1001, "1,000,000 models, committees and strategies"), (51, "50,000 different")]
)
def test_a_sweep_that_multiplies_a_committee(variants, message):
    sweep = {"betting.warmup": list(range(variants))}
    with pytest.raises(SimulatorError, match=f"sweep: .* limit of {message}"):
        simulator.sweep(SMALL | {"committees": {"c": varied(window=1000)}, "sweep": sweep})


def test_a_sweep_that_multiplies_synthetic_matches():
    large = {"data": {"synthetic": {"leagues": 100, "seasons": 25}}}
    large["sweep"] = {"data.synthetic.edge": [step / 100 for step in range(22)]}
    with pytest.raises(SimulatorError, match="limit of 20,000,000 synthetic matches"):
        simulator.sweep(SMALL | large)


@pytest.mark.parametrize(
    "call",
    [
        lambda: simulator.run(None),
        lambda: simulator.run("~nobody-at-all.yaml"),
        lambda: simulator.run(SMALL, set=["betting.odds=best"]),
        lambda: simulator.run(SMALL, set={"": 1}),
        lambda: simulator.run(SMALL, set={1: 1}),
        lambda: simulator.run(SMALL, set={"a." * 2000: 1}),
        lambda: simulator.run(SMALL, out=f"{__file__}/run"),
        lambda: simulator.run(SMALL, jobs=0),
        lambda: simulator.audit(SMALL, cuts=0),
        lambda: simulator.compare(),
    ],
)
def test_a_mistaken_argument_is_a_message(call):
    with pytest.raises(SimulatorError):
        call()
