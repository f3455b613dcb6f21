from pathlib import Path

import numpy as np
import pytest

import simulator
from simulator import SimulatorError
from simulator.engine.clock import periods

SCENARIO = {
    "models": {"fuzzy": "tsk", "svr": "nu-svr", "goals": "dixon-coles"},
    "committees": {"panel": {"members": ["fuzzy", "svr", "goals"]}},
    "strategies": {
        "kelly": {
            "forecast": "panel",
            "pick": {"type": "value", "min_edge": 0.02},
            "stake": {"type": "kelly", "fraction": 0.2},
            "odds": "best",
        }
    },
}
CHANCES = ["p_home", "p_draw", "p_away"]


def assert_same_as_the_replay(scenario, table, dates, in_round, cut):
    rounds = periods(dates, "round")
    coming = rounds == periods(np.array([in_round], "datetime64[D]"), "round")
    run, first = simulator.run(scenario, data=table), dates[coming].min()
    bankroll = run.bankroll[run.bankroll["date"] < first]["bankroll"].iloc[-1]
    prediction = simulator.predict(
        scenario, table[coming], data=table[dates < first] if cut else table, bankroll=bankroll
    )
    forecasts, bets = (each[each["date"].isin(dates[coming])] for each in (run.forecasts, run.bets))
    assert len(bets) and (prediction.forecasts[CHANCES].to_numpy() == forecasts[CHANCES].to_numpy()).all()
    columns = ["home", "selection", "odds", "stake"]
    assert prediction.slip.query("stake > 0")[columns].values.tolist() == bets[columns].values.tolist()
    return prediction


@pytest.mark.parametrize(("date", "cut"), [("2018-10-06", True), ("2018-10-06", False), ("2018-08-11", True)])
def test_a_prediction_is_what_the_replay_did(season_table, date, cut):
    table = season_table()
    slip = assert_same_as_the_replay(SCENARIO, table, table["Date"].to_numpy("datetime64[D]"), date, cut).slip
    assert ((slip["odds"] >= slip["least_odds"]) == (slip["edge"] > 0.02)).all()
    assert slip["fair_odds"].to_numpy() == pytest.approx(1 / slip["probability"].to_numpy())
    assert set(slip["bookmaker"]) <= {"bet365", "bwin", "pinnacle"}


def test_the_same_on_a_real_season(shared):
    import pandas as pd

    table = pd.concat(
        [pd.read_csv(shared / f"data/football-data/{each}/E0.csv") for each in ("2021", "2122", "2223")],
        ignore_index=True,
    )
    dates = pd.to_datetime(table["Date"], dayfirst=True).to_numpy("datetime64[D]")
    assert_same_as_the_replay(SCENARIO, table, dates, "2023-02-18", cut=True)


def test_unknown_teams_and_stale_history_are_reported(season_table):
    table = season_table()
    fixtures = table[-1:].assign(Date="2019-08-17", HomeTeam="Qqq")
    unknown, stale = simulator.predict(SCENARIO, fixtures, data=table).warnings
    assert "is unknown, so it is rated as a newcomer. Nearest names" in unknown and "looks stale" in stale
    with pytest.raises(SimulatorError, match="no match of the scenario's leagues"):
        simulator.predict(SCENARIO, fixtures.assign(Div="E0"), data=table)


def test_the_command_prints_and_saves_the_slip(command, season_table):
    table = season_table()
    table.to_csv("all.csv", index=False)
    table[-6:].drop(columns=["FTHG", "FTAG"]).to_csv("fixtures.csv", index=False)
    done = command("predict", "demo", "fixtures.csv", "--data", "all.csv", "--bankroll", 250, "--out", "slip")
    assert done.status == 0 and "of a bankroll of 250.00" in done.out and table["HomeTeam"].iloc[-1] in done.out
    assert len(Path("slip/slip.csv").read_text().splitlines()) == 1 + 5 * 6 * 3


def test_a_list_of_several_rounds_never_stakes_more_than_the_bankroll(season_table):
    table, strategy = season_table(), {"pick": "home", "stake": {"type": "percent", "fraction": 0.1}}
    prediction = simulator.predict({"strategies": {"s": strategy}}, table[-18:], data=table, bankroll=100)
    assert (
        prediction.slip["stake"].sum() == pytest.approx(60 + 24 + 9.6)
        and "spans 3 matchdays" in prediction.warnings[-1]
    )


def test_a_partly_played_season_file_gives_only_its_unplayed_rows(season_table):
    table = season_table()
    table.loc[table.index[-6:], ["FTHG", "FTAG"]] = np.nan
    prediction = simulator.predict(SCENARIO, table[-132:], data=table)
    assert len(prediction.slip) == 18 and prediction.warnings == []


def test_at_the_close_the_lists_closing_prices_are_on_offer(season_table):
    table = season_table()
    assert_same_as_the_replay(
        SCENARIO | {"betting": {"at": "close", "matchday": "round"}},
        table,
        table["Date"].to_numpy("datetime64[D]"),
        "2018-10-06",
        cut=True,
    )


def test_the_least_price_allows_for_the_haircut_and_the_range_and_a_missing_price_is_reported(season_table):
    table, scenario = season_table(), {"models": {"m": "dixon-coles"}, "betting": {"haircut": 0.05, "commission": 0.02}}
    scenario["strategies"] = {"any": {}, "long": {"pick": {"min_odds": 3}}, "unpriced": {"odds": "bwin"}}
    prediction = simulator.predict(scenario, table[-6:].drop(columns=["BWH", "BWD", "BWA"]), data=table)
    slip = prediction.slip.query("strategy == 'any'")
    assert slip["least_odds"].to_numpy() == pytest.approx(
        1 + (slip["fair_odds"].to_numpy() - 1) / 0.95 / 0.98 + 0.005, abs=0.005
    )
    assert prediction.slip.query("strategy == 'long'")["least_odds"].min() >= 3
    assert prediction.warnings == [
        "'unpriced' has no price for 6 fixture(s): the list has none standing from its `odds`."
    ]


def test_a_log_of_quotes_offers_no_match_that_has_begun_and_no_price_that_is_too_old(season_table, tmp_path):
    table = season_table()
    clubs, day = sorted(set(table["HomeTeam"][-132:])), np.datetime64(table["Date"].max(), "D") + 7
    quotes = [(0, 12, 10), (1, 15, 13), (2, 15, -20), (3, 24 * 7, 13)]  # the match, its kick-off and the quote's hour
    rows = [
        f"{day + np.timedelta64(kickoff, 'h')}:00Z,{clubs[2 * at]},{clubs[2 * at + 1]},bet365,"
        f"{day + np.timedelta64(hour, 'h')}:00Z,2,3.4,3.8"
        for at, kickoff, hour in quotes
    ]
    header = "kickoff,home,away,bookmaker,quoted_at,home_odds,draw_odds,away_odds"
    (tmp_path / "log.csv").write_text("\n".join([header, *rows]))
    prediction = simulator.predict({"strategies": {"s": {"pick": "home"}}}, tmp_path / "log.csv", data=table)
    assert prediction.slip.query("stake > 0")["home"].tolist() == [clubs[2], clubs[6]]
    said = " ".join(prediction.warnings)
    assert "1 fixture(s) had kicked off" in said and "1 fixture(s) are from 155 to 155 hours" in said
