import json
from pathlib import Path

import numpy as np
import pytest

import simulator

VALUE = {"pick": {"type": "value", "min_edge": 0.02}, "stake": {"type": "flat", "amount": 1}, "odds": "best"}


@pytest.fixture
def table(season_table):
    return season_table(teams=20, leagues=2, error=3)


@pytest.fixture
def stored(table, tmp_path):
    """A `file` model that holds these probabilities."""

    def stored(probabilities):
        forecasts = table[["Date", "HomeTeam", "AwayTeam"]].set_axis(["date", "home", "away"], axis=1)
        forecasts[["p_home", "p_draw", "p_away"]] = probabilities
        forecasts.to_csv(tmp_path / "mine.csv", index=False)
        return {"type": "file", "path": tmp_path / "mine.csv"}

    return stored


def fair(table, code, method="power"):
    return simulator.devig(table[[code + each for each in "HDA"]], method)


def with_results(table):
    return 0.8 * fair(table, "PS") + 0.2 * np.eye(3)[1 - np.sign(table["FTHG"] - table["FTAG"]).astype(int)]


COPIES = {
    "exact": lambda table: fair(table, "PSC"),
    "another bookmaker and method": lambda table: fair(table, "B365C", "multiplicative"),
    "diluted": lambda table: 0.3 * fair(table, "PSC") + 0.7 * fair(table, "PS"),
    "rounded": lambda table: fair(table, "PSC").round(2),
    "one season": lambda table: np.where(table[["Date"]] > "2018-07", fair(table, "PSC"), fair(table, "BW")),
}


@pytest.mark.parametrize("copy", COPIES)
def test_a_copy_of_the_close_is_suspected_of_hindsight(table, stored, copy):
    scenario = {"models": {"copy": stored(COPIES[copy](table))}, "strategies": {"s": VALUE}}
    run = simulator.run(scenario, data=table)
    assert run.summary.loc["s", "verdict"] != "edge" and run.scores.loc["copy", "suspicious"]
    assert any("hindsight" in warning for warning in run.warnings)


def test_the_close_is_no_secret_to_one_who_bets_at_it(table):
    run = simulator.run({"models": {"m": "market"}, "betting": {"at": "close"}}, data=table)
    assert not run.scores["suspicious"].any()


def test_honest_forecasters_are_not_suspected(season_table):
    models = {"soft": {"type": "market", "odds": "bwin"}, "sharp": "market", "goals": "dixon-coles", "elo": "elo"}
    assert not simulator.run({"models": models}, data=season_table(teams=20)).scores["suspicious"].any()


def test_the_true_odds_of_an_invented_league_are_not_hindsight():
    scenario = {
        "data": {"synthetic": {"truth": True, "error": 4, "leagues": 2}},
        "models": {"truth": {"type": "market", "odds": "truth"}},
        "strategies": {"s": VALUE},
    }
    assert simulator.run(scenario).summary.loc["s", "verdict"] == "edge"


def test_a_leak_and_its_committees_get_no_edge_and_win_no_comparison(table, stored, tmp_path):
    leaky = {
        "models": {"leak": stored(with_results(table)), "market": "market"},
        "committees": {"outer": {"members": ["inner", "market"]}, "inner": {"members": ["leak", "market"]}},
        "strategies": {name: VALUE | {"forecast": name} for name in ("leak", "inner", "outer")},
    }
    run = simulator.run(leaky, data=table, out=tmp_path / "leaky", report=False)
    assert run.summary["level_yield_low"].min() > 0 and set(run.summary["verdict"]) == {"unclear"}
    assert run.scores["suspicious"].to_dict() == {"leak": True, "market": False, "outer": True, "inner": True}

    plain = {"strategies": {"home": {"pick": "home", "stake": VALUE["stake"]}}}
    simulator.run(plain, data=table, out=tmp_path / "plain", report=False)
    simulator.compare(tmp_path / "leaky", tmp_path / "plain", out=tmp_path / "both")
    saved = json.loads((tmp_path / "both/summary.json").read_text())
    assert "edge" not in {each["verdict"] for each in saved["strategies"].values()}
    assert {saved["selection"]["best"], *(each["variant"] for each in saved["selection"]["choices"])} == {"plain: home"}
    assert "<b>better</b></" not in (tmp_path / "both/report.html").read_text().replace("<small>", "</")


def test_a_verdict_names_its_prices(command):
    changes = ["--set", "data.synthetic.edge=0.3", "--set", "strategies={s: {pick: home, odds: best}}"]
    printed = command("run", "demo", *changes, "--set", "committees={}", "--set", "models={}", "--out", "run").out
    row = printed.partition("prices: best, early\n")[2].splitlines()[0].split()
    assert (row[0], row[-1]) == ("s", "edge")
    opening = Path("run/report.html").read_text("utf-8").partition('id="strategy"')[0]
    assert "an edge, at best early prices" in opening and "needs an account with every bookmaker" in opening
