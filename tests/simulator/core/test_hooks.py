"""Hooks behave as pluggy's docs say, and markets, sources and features reach every part of a run."""

from pathlib import Path

import numpy as np
import pytest

import simulator

LEAGUE = {"synthetic": {"teams": 6, "seasons": 2}}
OBSERVERS = """import simulator
def note(word):
    with open("heard.txt", "a") as file:
        file.write(word + " ")
@simulator.hookimpl(specname="on_event", trylast=True)
def a_last():
    note("last")
@simulator.hookimpl(specname="on_event")
def b_usual(event):
    note(type(event).__name__)
@simulator.hookimpl(specname="on_event", tryfirst=True)
def c_first():
    note("first")
@simulator.hookimpl(specname="on_event", wrapper=True)
def d_around():
    note("before")
    answer = yield
    note("after")
    return answer
@simulator.hookimpl(specname="register_picks", wrapper=True)
def with_a_synonym():
    answers = yield
    return [*answers, {"hosts": next(each["home"] for each in answers if "home" in each)}]
"""


def test_specname_order_wrappers_and_omitted_arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OBSERVERS)
    run = simulator.run({"data": LEAGUE, "plugins": ["mine.py"], "strategies": {"s": {"pick": "hosts"}}})
    assert Path("heard.txt").read_text().split()[:5] == ["before", "first", "SeasonStarted", "last", "after"]
    assert set(run.bets["selection"]) == {"home"}


def test_a_new_market_is_priced_staked_settled_and_reported(command):
    command("plugin", "new", "parity", "--kind", "market")
    strategy = {"markets": "parity", "pick": "all", "stake": {"type": "joint-kelly", "fraction": 0.1}, "odds": "best"}
    scenario = {"plugins": ["parity.py"], "models": {"goals": "poisson"}, "strategies": {"s": strategy}}
    run = simulator.run(scenario | {"data": {"synthetic": {"teams": 10, "seasons": 3, "margin": 0}}}, out="run")
    bets = run.bets.join(run.matches[["home_goals", "away_goals"]], on="match")
    odd = ((bets["home_goals"] + bets["away_goals"]) % 2 == 1).to_numpy(bool)
    assert len(bets) > 50 and bets["clv"].notna().all() and bets["probability"].between(0.35, 0.65).all()
    assert ((bets["profit"] > 0) == (odd == (bets["selection"] == "odd")))[bets["stake"] > 0.05].all()
    assert "parity" in Path("run/report.html").read_text()


def test_a_new_source_reads_its_file(command):
    command("plugin", "new", "site", "--kind", "source")
    bets = simulator.run("site.yaml").bets
    assert bets["odds"].tolist() == [2.1, 1.8, 2.45, 2.35] and bets["profit"].tolist() == [11, -10, 14.5, -10]


def test_picks_and_stakes_see_the_features_that_they_ask_for():
    class Stronger(simulator.Pick):
        needs_forecast = False

        def pick(self, offers):
            return (offers.selection == "home") & (offers.fixtures.features > 0)

    class ByPoints(simulator.Stake):
        def stake(self, offers, picked, bankroll):
            return 1 + np.abs(offers.fixtures.features)

    pick, stake = {"type": Stronger, "features": "elo_diff"}, {"type": ByPoints, "features": "pi_venue_diff"}
    scenario = {"data": LEAGUE, "strategies": {"s": {"pick": pick, "stake": stake}}}
    table = simulator.features(scenario).query("season == 2016 and elo_diff > 0")
    bets = simulator.run(scenario).bets
    assert bets["home"].tolist() == table["home"].tolist() and 5 < len(bets) < 25
    assert bets["stake"].tolist() == pytest.approx((1 + table["pi_venue_diff"].abs()).tolist(), abs=0.01)


@pytest.mark.parametrize("said", [{(1, 2): 3}, {"date": 5}, {"x": object()}])
def test_an_odd_explanation_ends_in_no_traceback(tmp_path, said):
    class Odd(simulator.Model):
        def fit(self, history):
            pass

        def predict(self, fixtures):
            return [[0.5, 0.3, 0.2]] * len(fixtures)

        def explain(self):
            return said

    try:
        simulator.run({"data": LEAGUE, "models": {"m": Odd}}, out=tmp_path / "run")
    except simulator.SimulatorError as error:
        assert "'m'" in str(error) and "explain" in str(error)
    else:
        assert (tmp_path / "run/explain.json").exists()


def test_a_stake_beyond_any_float_is_an_error():
    class Huge(simulator.Stake):
        def stake(self, offers, picked, bankroll):
            return 10**400

    with pytest.raises(simulator.SimulatorError, match="Stake rule 'Huge'"):
        simulator.run({"data": LEAGUE, "strategies": {"s": {"pick": "home", "stake": Huge}}})
