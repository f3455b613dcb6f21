import numpy as np
import pytest
from scipy.stats import poisson

import simulator
from simulator import SimulatorError

TOTALS = {"B365>2.5": 2.0, "B365<2.5": 1.85}
HANDICAP = {"B365AHH": 2.0, "B365AHA": 1.85}
LOSS = {"FTHG": 0, "FTAG": 1}


def flat(pick="home", amount=10, **more):
    return {"s": {"pick": pick, "stake": {"type": "flat", "amount": amount}, **more}}


def days(matches):
    return [{"Date": str(np.datetime64("2023-08-12") + 7 * week), **match} for week, match in enumerate(matches)]


def test_winnings_are_not_staked_again_on_the_same_matchday(play):
    run = play([{}] * 3, {"s": {"pick": "home", "stake": {"type": "percent", "fraction": 1}}}, bankroll=100)
    assert run.bets["stake"].tolist() == [33.33] * 3
    assert set(run.bets["limit"]) == {"funds"}
    assert run.summary["final_bankroll"].item() == 199.99


def test_seven_wins_in_ten_at_short_odds_lose(play):
    short = {"B365H": 1.3, "B365D": 5.5, "B365A": 10}
    summary = play(days([short] * 7 + [short | LOSS] * 3), flat()).summary.loc["s"]
    assert summary[["bets", "staked", "profit", "yield", "roi"]].tolist() == [10, 100, -9, -0.09, -0.009]
    assert summary["max_drawdown"] == pytest.approx(30 / 1021)


@pytest.mark.parametrize(
    ("match", "profit", "result"),
    [
        ({"AHh": -0.25, "FTHG": 0, "B365H": 2.3, "B365A": 3.1}, -5, "half-lost"),
        ({"AHh": -0.75, "B365H": 1.75, "B365A": 4.6}, 5, "half-won"),
        ({"AHh": -1, "B365H": 1.57, "B365D": 4, "B365A": 5.8}, 0, "push"),
    ],
)
def test_handicaps(play, match, profit, result):
    run = play([HANDICAP | match], flat(markets="handicap"))
    assert run.bets[["profit", "result", "line"]].values.tolist() == [[profit, result, match["AHh"]]]
    assert run.summary[["bets", "staked"]].values.tolist() == [[1, 10]]


def test_half_of_a_bet_on_over_two_and_a_quarter_loses_at_two_goals(play):
    run = play([{"B365>2.25": 2.0, "B365<2.25": 1.85, "FTAG": 1}], flat("over", markets="totals"))
    assert run.bets["profit"].tolist() == [-5]


def test_commission_is_charged_on_each_markets_net_winnings(play):
    match = {"B365H": 3.0, "B365D": 3.3, "B365A": 2.4}
    assert play([match], flat(commission=0.05)).summary["profit"].item() == 19
    bets = play(
        [match | TOTALS | {"B365H": 4.0, "B365A": 1.9}], flat("all", markets=["1x2", "totals"], commission=0.05)
    ).bets
    assert bets.groupby("market", observed=True)["profit"].sum().to_dict() == {"1x2": 9.5, "totals": -1.5}


def test_a_haircut_comes_off_the_winnings(play):
    assert play([{}], flat(), haircut=0.1).bets[["odds", "profit"]].values.tolist() == [[1.9, 9]]


@pytest.mark.parametrize("void", [{"FTHG": None, "FTAG": None}, {"FTHG": 3, "FTAG": 0}])
def test_an_unplayed_or_awarded_match_is_void(play, void):
    run = play([{"HTHG": 0, "HTAG": 0}] * 30 + [void], flat())
    assert run.bets.iloc[-1][["profit", "result"]].tolist() == [0, "void"]
    assert run.summary[["bets", "staked", "final_bankroll"]].values.tolist() == [[30, 300, 1300]]


@pytest.mark.parametrize("price", [None, 0, np.nan])
def test_there_is_no_bet_at_a_missing_price(play, price):
    run = play([{"B365H": price}, {}], flat())
    assert run.summary[["bets", "final_bankroll"]].values.tolist() == [[1, 1010]]


@pytest.mark.parametrize(
    ("limits", "stakes", "reason"),
    [
        ({"max_bet": 0.02}, [20, 20], "max_bet"),
        ({"max_stake": 12.5}, [12.5, 12.5], "max_stake"),
        ({"max_bet": 0.04, "max_exposure": 0.05}, [25, 25], "max_exposure"),
    ],
)
def test_a_cut_bet_keeps_its_reason(play, limits, stakes, reason):
    bets = play([{}, {}], flat(amount=50, limits=limits)).bets
    assert bets[["stake", "wanted", "limit"]].values.tolist() == [[stake, 50, reason] for stake in stakes]


def test_a_refused_bet_keeps_its_reason(play):
    run = play([{}], flat(amount=1, limits={"min_stake": 2}))
    assert run.bets.empty and run.refused[["wanted", "limit"]].values.tolist() == [[1, "min_stake"]]


def test_stakes_and_payouts_round_down_to_the_cent(play):
    run = play([{"B365H": 1.727, "B365A": 4.8}], {"a": flat(amount=0.29)["s"], "b": flat(amount=3.339)["s"]})
    assert run.bets[["stake", "profit"]].values.tolist() == [[0.29, 0.21], [3.33, 2.42]]


def test_a_bust_strategy_says_when_and_stops(play):
    summary = play(days([LOSS] * 4), flat(amount=60), bankroll=100).summary.loc["s"]
    assert summary[["bets", "final_bankroll", "max_drawdown", "bust"]].tolist() == [2, 0, 1, "2023-08-19"]


def test_a_bankroll_resets_at_the_new_seasons_first_matchday_anywhere(play):
    matches = [
        ("X", 2022, "2023-05-06"),
        ("Y", 2022, "2023-05-13"),
        ("X", 2023, "2023-05-20"),
        ("Y", 2022, "2023-05-27"),
    ]
    rows = [{"Div": league, "Season": season, "Date": date, **LOSS} for league, season, date in matches]
    run = play(
        rows, {"s": {"pick": "home", "stake": {"type": "percent", "fraction": 0.5}}}, bankroll=100, reset="season"
    )
    assert run.bets["stake"].tolist() == run.bankroll["bankroll"].tolist() == [50, 25, 50, 25]
    assert run.summary["profit"].item() == -150


def test_clv_is_the_expected_return_at_the_close_weighted_by_stake(play):
    close = {"PSCH": 1.8, "PSCD": 3.7, "PSCA": 4.9}
    summary = play([close, {}], flat()).summary.loc["s"]
    assert summary["clv"] == pytest.approx(2 * simulator.devig([1.8, 3.7, 4.9])[0] - 1)
    assert summary["clv_coverage"] == 0.5
    assert np.isnan(play([close], flat(odds="pinnacle"), at="close").summary["clv"].item())


def test_clv_of_a_handicap_whose_line_moved_is_its_value_under_the_closing_grid(play):
    grid = np.outer(poisson.pmf(range(30), 2.3), poisson.pmf(range(30), 0.7))
    margin, total = np.subtract.outer(range(30), range(30)), np.add.outer(range(30), range(30))
    events = {"PSCH": margin > 0, "PSCD": margin == 0, "PSCA": margin < 0, "PC>2.5": total > 2, "PC<2.5": total < 3}
    close = {
        column: 1 / grid[event].sum() for column, event in (events | {"PCAHH": margin > 1, "PCAHA": margin < 2}).items()
    }
    early = {"B365H": 1.57, "B365D": 4, "B365A": 5.8, "AHh": -1, "AHCh": -1.5}
    run = play([HANDICAP | early | close], flat(markets="handicap"))
    assert run.bets["clv"].item() == pytest.approx(grid[margin > 1].sum() - grid[margin < 1].sum(), abs=0.005)


def test_closing_prices_are_never_substituted(play):
    only_close = {"B365H": None, "B365D": None, "B365A": None, "B365CH": 2.0, "B365CD": 3.4, "B365CA": 3.8}
    with pytest.raises(SimulatorError, match="closing prices only: set `at: close`"):
        play([only_close], flat())
    assert play([only_close], flat(), at="close").summary["profit"].item() == 10


def test_a_forecaster_without_a_grid_says_it_cannot_price_totals(play):
    with pytest.raises(
        SimulatorError, match="'given' gives only home, draw and away probabilities, so it cannot price totals"
    ):
        play([TOTALS | {"p": [0.5, 0.3, 0.2]}], flat("value", markets="totals"))


def test_at_true_odds_every_selection_returns_nothing_within_its_error():
    league = {"synthetic": {"leagues": 8, "seasons": 8, "margin": 0, "error": 0}}
    strategy = {"forecast": "truth", "pick": "all", "markets": ["1x2", "totals", "handicap"]}
    scenario = {
        "data": league,
        "models": {"truth": "market"},
        "strategies": {"s": strategy},
        "betting": {"bankroll": 1e7},
    }
    bets = simulator.run(scenario).bets
    returns = bets.groupby(["market", "selection"], observed=True)["level_profit"].agg(["mean", "sem"])
    assert len(returns) == 7 and (returns["mean"].abs() < 3 * returns["sem"]).all()
    assert bets["clv"].abs().max() < 0.002
    assert (bets["probability"] * bets["odds"] - 1).abs().max() < 0.002


@pytest.mark.parametrize(("betting", "profit"), [({}, 9.5), ({"commission": 0.02}, 9.8), ({"commission": 0}, 10)])
def test_the_exchange_charges_commission_unless_told_otherwise(play, betting, profit):
    strategies = {
        "exchange": {"pick": "home", "odds": "betfair-exchange"},
        "bookmaker": {"pick": "home", "commission": 0},
    }
    run = play([{"BFEH": 2.0, "BFED": 3.6, "BFEA": 4.2}], strategies, **betting)
    assert run.summary["profit"].tolist() == [profit, 10]
