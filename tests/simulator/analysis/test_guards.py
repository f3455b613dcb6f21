"""What must not buy an edge."""

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator.runs.folder.files import read_run

FLAT = {"type": "flat", "amount": 1}
HOME = {"pick": "home", "stake": FLAT, "odds": "bet365"}
SHARP = ["PSCH", "PSCD", "PSCA"]


@pytest.fixture
def table(season_table):
    """bet365's home price is 6% above the fair close."""
    table = season_table(teams=20, seasons=3).drop(columns=["BWH", "BWD", "BWA", "BWCH", "BWCD", "BWCA"])
    table[["B365H", "B365D", "B365A"]] = (1 / fair(table, SHARP) * [1.06, 0.85, 0.85]).round(2)
    return table


def fair(table, columns):
    return simulator.devig(table[columns])


def run(table, strategy=HOME, **more):
    betting = {"histories": 0} | more.pop("betting", {})
    return simulator.run({"strategies": {"s": strategy}, "betting": betting} | more, data=table)


def row(table, strategy=HOME, **more):
    return run(table, strategy, **more).summary.loc["s"]


def test_a_sharp_close_gives_an_edge_that_results_could_not(table):
    found = row(table)
    assert (found["verdict"], found["weak_share"]) == ("edge", 0) and found["level_yield_low"] < 0


def test_with_no_close_the_results_are_the_judge(table):
    found = run(table.filter(regex="^(?!.*C[HDA]$)"))
    ends = [
        found.summary[[name, f"{name}_low", f"{name}_high"]].to_numpy() for name in ("expected_yield", "level_yield")
    ]
    np.testing.assert_allclose(*ends)
    assert any("judged by their results alone" in each for each in found.warnings)


def as_exchange(table, book):
    return table.drop(columns=SHARP).join(
        pd.DataFrame(1 / fair(table, SHARP) / book, columns=["BFECH", "BFECD", "BFECA"])
    )


WEAK = {
    "an average": lambda table: (table.rename(columns=lambda name: name.replace("PSC", "AvgC")), {}),
    "a soft bookmaker": lambda table: (table, {"closing": "bet365"}),
    "never updated": lambda table: (table.assign(**{f"PS{each}": table[f"PSC{each}"] for each in "HDA"}), {}),
    "the prices bet at": lambda table: (
        table.assign(**{f"B365C{each}": table[f"B365{each}"] for each in "HDA"}),
        {"at": "close"},
    ),
}


@pytest.mark.parametrize("close", WEAK)
def test_a_weak_close_buys_no_edge(table, close):
    table, betting = WEAK[close](table)
    found = row(table, betting=betting)
    assert (found["verdict"], found["weak_share"]) == ("unclear", 1) and found["level_clv"] > 0.05


def test_an_exchange_judges_only_where_its_book_is_tight(table):
    tight, thin = (row(as_exchange(table, book), betting={"closing": "betfair-exchange"}) for book in (1.01, 1.1))
    assert (tight["verdict"], thin["verdict"], thin["judged_share"]) == ("edge", "unclear", 0)


@pytest.mark.parametrize(("hours", "weak"), [(1, 0), (12, 1)])
def test_a_last_quote_long_before_kick_off_is_a_weak_close(table, hours, weak):
    table = table[:120].assign(kickoff="15:00")
    start = pd.to_datetime(table["Date"]) + pd.Timedelta(hours=15)
    matches = table[["Div", "Date", "kickoff", "HomeTeam", "AwayTeam", "FTHG", "FTAG"]]
    matches = matches.set_axis(["league", "date", "kickoff", "home", "away", "home_goals", "away_goals"], axis=1)
    quotes = [
        matches.assign(bookmaker=name, quoted_at=(start - pd.Timedelta(hours=before)).astype(str)).join(
            table[columns].set_axis(["home_odds", "draw_odds", "away_odds"], axis=1)
        )
        for name, before, columns in [("bet365", 30, ["B365H", "B365D", "B365A"]), ("pinnacle", hours, SHARP)]
    ]
    assert row(pd.concat(quotes), betting={"at": "24h"})["weak_share"] == weak


def test_mistyped_prices_buy_no_edge(season_table):
    table = season_table(teams=20, seasons=3)[["Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG", *SHARP]]
    swapped = fair(table, SHARP)
    swapped[::4] = swapped[::4, ::-1]
    table[["B365H", "B365D", "B365A"]] = (0.96 / swapped).round(2)
    found = run(table, HOME | {"pick": "underdog"})
    figures = found.summary.loc["s"]
    assert figures["clv_low"] > 0 and (figures["verdict"], figures["level_clv"] < 0) == ("unclear", True)
    assert figures["doubtful_bets"] > 40 and any("mistyped" in each or "no edge" in each for each in found.warnings)


def test_a_close_that_the_results_contradict_buys_no_edge(table):
    table.loc[table.index[table["FTHG"] > table["FTAG"]][::20], ["FTHG", "FTAG"]] = 1
    found = row(table)
    assert found["expected_yield"] > 0 and (found["verdict"], found["barred"]) == ("unclear", "unconfirmed")


def test_blank_scores_buy_no_edge_and_fixtures_are_only_open(table):
    coming = table["Date"] >= table["Date"].iloc[-20]
    ahead = row(table.assign(FTHG=table["FTHG"].mask(coming), FTAG=table["FTAG"].mask(coming)))
    assert (ahead["verdict"], ahead["open_bets"], ahead["unscored_bets"]) == ("edge", coming.sum(), 0)

    table.loc[table["FTHG"] + table["FTAG"] == 0, ["FTHG", "FTAG"]] = np.nan
    found = run(table)
    assert found.summary.loc["s", ["verdict", "barred"]].tolist() == ["unclear", "missing scores"]
    assert any("because a past match has no score" in each for each in found.warnings)


def test_a_pick_that_knows_the_close_is_suspected(season_table):
    table = season_table(teams=20, seasons=3)
    table["hint"] = fair(table, SHARP)[:, 0]
    scenario = {"data": {"known_before": ["hint"]}}
    scenario["strategies"] = {"s": HOME | {"where": "odds * hint > 1.02"}}
    found = simulator.run(scenario, data=table).summary.loc["s"]
    assert found["clv"] > 0.05 and found["suspicious"] and np.isnan(found["expected_yield"])
    assert "takes hindsight" in simulator.audit(scenario, data=table, cuts=1).findings[0]


def cheat(table, forecast):
    """A forecaster that is told each match's true score three times in ten, and a random one otherwise."""
    random = np.random.default_rng(0)
    scores = table[["FTHG", "FTAG"]].to_numpy(int)
    told = np.where(random.random((len(table), 1)) < 0.3, scores, random.permutation(scores))
    told = dict(zip(table["Date"] + table["HomeTeam"], told, strict=True))

    class Cheat(simulator.Forecaster):
        def predict(self, fixtures):
            return forecast(np.array([told[each] for each in fixtures.date.astype(str) + fixtures.home]))

    return Cheat


def overconfident(scores):
    return 0.01 + 0.97 * np.eye(3)[1 - np.sign(scores[:, 0] - scores[:, 1])]


def only_in_the_grid(scores):
    grid, over = np.zeros((len(scores), 4, 4)), (scores.sum(axis=1) > 2) * 2
    for chance, home, away in [(0.45, 1, 0), (0.27, 0, 0), (0.28, 0, 1)]:
        grid[np.arange(len(scores)), home + over, away + over] = chance
    return simulator.Forecast(np.tile([0.45, 0.27, 0.28], (len(scores), 1)), grid=grid)


@pytest.mark.parametrize(("forecast", "market"), [(overconfident, "1x2"), (only_in_the_grid, "totals")])
def test_a_leak_that_forecasts_badly_is_suspected_by_its_results(season_table, tmp_path, forecast, market):
    table = season_table(teams=20, seasons=3).assign(
        **{"B365>2.5": 1.9, "B365<2.5": 1.9, "PC>2.5": 1.97, "PC<2.5": 1.95}
    )
    scenario = {"models": {"m": cheat(table, forecast)}, "strategies": {"s": {"stake": FLAT, "markets": market}}}
    found = simulator.run(scenario, data=table, out=tmp_path / "run", report=False)
    figures = found.summary.loc["s"]
    assert found.scores.loc["m", "market_z"] < 0 < figures["level_yield_low"]
    assert figures["suspicious"] and figures["verdict"] == "unclear" and figures["risk_of_loss"] > 0.4
    assert read_run(tmp_path / "run").warnings == found.warnings
    assert "more than the closing odds expected" in simulator.audit(scenario, data=table, cuts=1).findings[0]


def test_suspicion_passes_to_the_same_forecasts_on_a_shorter_span(season_table):
    table = season_table(teams=20, seasons=3)
    scenario = {"models": {"m": cheat(table, overconfident), "elo": "elo"}, "betting": {"histories": 0}}
    scenario["strategies"] = {"s": {"stake": FLAT, "forecast": "m"}}
    long, short = (
        simulator.run(scenario | {"name": name}, data=table[:rows]) for name, rows in [("long", None), ("short", 420)]
    )
    assert not short.scores["suspicious"].any()
    both = simulator.compare(long, short)
    assert both.scores["suspicious"].to_dict() == {
        "long: m": True,
        "long: elo": False,
        "short: m": True,
        "short: elo": False,
    }
    assert both.summary["suspicious"].all() and any("same forecasts as the suspected" in each for each in both.warnings)

    swept = simulator.sweep(scenario | {"sweep": {"betting.seasons": ["2015-2017", 2017]}}, data=table[:800])
    assert swept.summary["suspicious"].all()


def test_a_close_that_forecasts_worse_than_the_prices_bet_at_is_weak(replay):
    strategies = {odds: {"odds": odds} for odds in ("truth", "bet365")}
    models = {"early": {"type": "market", "odds": "pinnacle"}}
    found = replay(strategies, {"margin": 0, "error": 4, "truth": True}, {"histories": 0}, models=models).summary
    assert found["weak_share"].tolist() == [1, 0]
    assert found.loc["truth", "clv_low"] > 0.03 and found.loc["truth", "verdict"] != "edge"


def test_a_few_mistyped_prices_count_as_breaking_even(season_table):
    table = season_table(teams=20, seasons=3)[["Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG", *SHARP]]
    table[["B365H", "B365D", "B365A"]] = (0.95 / fair(table, SHARP)).round(2)
    wrong = table.index[(table["FTHG"] > table["FTAG"]) & (table["B365H"] < 1.6)][-30:]
    right, without = row(table), row(table.drop(wrong))
    table.loc[wrong, ["B365H", "B365A"]] = table.loc[wrong, ["B365A", "B365H"]].to_numpy()
    found = row(table)
    assert found["level_yield"] > 0.05 and (found["doubtful_bets"], found["barred"]) == (30, "")
    assert found["expected_yield"] == pytest.approx(without["expected_yield"] * (1 - 30 / right["bets"]), abs=0.002)
    assert found["verdict"] == "losing"


def test_a_profit_that_rests_on_faulty_data_is_not_expected_to_last(table):
    table.loc[table["FTHG"] + table["FTAG"] == 0, ["FTHG", "FTAG"]] = np.nan
    found = run(table, strategies={"home": HOME, "away": HOME | {"pick": "away"}}).summary
    assert (found["barred"] == "missing scores").all()
    assert found.filter(regex="^(expected_yield|next_)").isna().all(axis=1).to_dict() == {"home": True, "away": False}


@pytest.mark.parametrize("closes", [0, 15])
def test_results_that_leak_are_suspected_without_a_close(season_table, closes):
    table = season_table(teams=20, seasons=3)
    table["tip"] = ((table["FTHG"] > table["FTAG"]) ^ (np.random.default_rng(0).random(len(table)) < 0.2)) * 1
    table.loc[: len(table) - closes, table.filter(regex="C[HDA]$").columns] = np.nan
    scenario = {"data": {"known_before": ["tip"]}, "strategies": {"s": HOME | {"where": "tip"}}}
    found = simulator.run(scenario, data=table).summary.loc["s"]
    assert found["level_yield_low"] > 0.3 and found[["verdict", "barred"]].tolist() == ["unclear", "leak"]


def test_a_column_of_closing_prices_is_suspected_however_loosely_it_is_used(season_table):
    table = season_table(teams=20, seasons=3)
    table = table.assign(move=table["PSCH"] / table["PSH"] - 1, late=table["PSCA"], honest=table["PSH"])
    conditions = {"move": "move < 0.1", "late": "late > 1.5", "honest": "honest > 1.5", "none": "odds > 1.5"}
    strategies = {name: HOME | {"where": where} for name, where in conditions.items()}
    found = simulator.run({"data": {"known_before": ["move", "late", "honest"]}, "strategies": strategies}, data=table)
    assert found.summary["suspicious"].tolist() == [True, True, False, False]
    assert any("reads the column 'move'" in each for each in found.warnings)


@pytest.mark.parametrize(("line", "weak"), [(2.5, 0), (4.5, 1)])
def test_the_close_is_weak_far_from_its_own_line(table, line, weak):
    table = table[:450].assign(**{f"B365>{line}": 1.9, f"B365<{line}": 1.9, "PC>2.5": 1.97, "PC<2.5": 1.95})
    found = row(table, HOME | {"pick": "all", "where": 'selection == "over"', "markets": "totals", "lines": [line]})
    assert found["weak_share"] == weak


def test_a_record_without_its_losses_gives_no_risk_of_ruin(table):
    short = table["B365H"] < 1.5
    strategy = {"where": 'selection == "home" and odds < 1.5', "stake": {"type": "flat", "amount": 400}}
    table = table.drop(table.index[short][:-20])
    table.loc[short, ["FTHG", "FTAG"]] = 1, 0
    found = run(table, strategy, betting={"histories": 100, "odds": "bet365"})
    assert found.summary.loc["s", "strike_rate"] == 1 and np.isnan(found.summary.loc["s", "risk_of_ruin"])
    assert f"it lost 0 of {found.summary.loc['s', 'bets']} bets" in " ".join(found.warnings)
