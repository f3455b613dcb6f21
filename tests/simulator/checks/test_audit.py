from pathlib import Path

import numpy as np
import pytest

import simulator
from simulator.engine.history import History
from simulator.scenario.bundled import bundled

HONEST = {"models": {"rates": "base-rates"}, "strategies": {"s": {}}}
PEEKER = """import pandas, simulator
class Peeker(simulator.Forecaster):
    def start(self):
        self.table = pandas.read_csv("matches.csv").set_index(["Date", "HomeTeam"]).sort_index()
    def predict(self, fixtures):
        rows = self.table.loc[list(zip(fixtures.date.astype(str), fixtures.home))]
        return [[0.6, 0.2, 0.2] if won else [0.2, 0.4, 0.4] for won in rows["FTHG"] > rows["FTAG"]]
@simulator.hookimpl
def register_models():
    return {"peeker": Peeker}
"""


@pytest.fixture
def table(season_table, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    season_table().to_csv("matches.csv", index=False)
    return season_table()


@pytest.fixture
def early_results(monkeypatch):
    """An engine that reveals results as their matchday opens."""
    honest = History.open

    def too_soon(history, matches):
        fixtures = honest(history, matches)
        if len(fixtures):
            rows = slice(fixtures.id.min(), fixtures.id.max() + 1)
            history.reveal(rows)
            history.latest(rows)
        return fixtures

    monkeypatch.setattr(History, "open", too_soon)


def test_an_honest_scenario_passes(table):
    audit = simulator.audit(HONEST, data=table)
    assert audit.findings == [] and len(audit.cuts) == 3


def test_an_engine_that_reveals_results_early_is_caught_by_the_scramble(table, early_results):
    (finding,) = simulator.audit(HONEST, data=table).findings
    assert finding.startswith("The forecast of 'rates' for") and "scrambled" in finding


def test_a_strategy_that_sees_closing_prices_is_named(table, early_results):
    class Sneak(simulator.Pick):
        needs_forecast = False

        def pick(self, offers):
            fixtures = offers.fixtures
            return offers.odds > simulator.Results(fixtures._known, fixtures.id).closing.odds("pinnacle")

    (finding,) = simulator.audit(
        {"strategies": {"fair": {"pick": "home"}, "sneak": {"pick": Sneak}}}, data=table
    ).findings
    assert finding.startswith("The bet of 'sneak'")


def assert_flagged(scenario, data):
    (finding,) = simulator.audit(scenario, data=data).findings
    assert finding.startswith("'cheat' beats the market")
    assert any(
        warning.startswith("'cheat' beats the market") for warning in simulator.run(scenario, data=data).warnings
    )


def test_a_result_column_declared_as_known_before_is_flagged(table):
    table["margin"] = table["FTHG"] - table["FTAG"]
    assert_flagged(
        {"data": {"known_before": ["margin"]}, "models": {"cheat": {"type": "tsk", "features": "margin"}}}, table
    )
    assert simulator.audit({"models": {"honest": {"type": "tsk", "features": "columns"}}}, data=table).findings == []


def test_a_plugin_that_opens_the_results_is_flagged(table, command):
    Path("peeker.py").write_text(PEEKER)
    assert_flagged({"plugins": ["peeker.py"], "models": {"cheat": "peeker"}}, table)
    Path("s.yaml").write_text("data: {files: matches.csv}\nplugins: [peeker.py]\nmodels: {cheat: peeker}")
    assert command("audit", "s.yaml").status == 1


def test_a_forecast_file_made_with_hindsight_is_flagged(table):
    fair = simulator.devig(table[["PSH", "PSD", "PSA"]])
    happened = np.eye(3)[1 - np.sign(table["FTHG"] - table["FTAG"]).astype(int)]
    forecasts = table[["Date", "HomeTeam", "AwayTeam"]].set_axis(["date", "home", "away"], axis=1)
    forecasts[["p_home", "p_draw", "p_away"]] = 0.95 * fair + 0.05 * happened
    forecasts.to_csv("mine.csv", index=False)
    assert_flagged({"models": {"cheat": {"type": "file", "path": "mine.csv"}}}, table)


@pytest.mark.parametrize("name", bundled())
def test_every_bundled_scenario_passes(name):
    league = {
        "data": {"synthetic": {"teams": 12, "seasons": 4, "start": 2016}},
        "betting.leagues": None,
        "betting.seasons": 2019,
    }
    assert simulator.audit(name, set=league, cuts=1).findings == []


def test_a_market_whose_prices_begin_after_a_cut_is_audited(table):
    table.loc[len(table) - 40 :, ["Avg>2.5", "Avg<2.5"]] = 1.8, 2.0
    audit = simulator.audit(
        {"strategies": {"s": {"pick": "favourite", "markets": "totals", "odds": "average"}}}, data=table
    )
    assert audit.findings == [] and len(audit.cuts) == 3
