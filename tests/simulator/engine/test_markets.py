"""Markets, lines, lays and lists of bookmakers, held against sums done by hand."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.stats import poisson

import simulator
from simulator import SimulatorError
from simulator.core.dataset import Dataset
from simulator.core.quotes import CLOSE, EARLY, Listing, Quotes
from simulator.runs import backtest

EVERY_MARKET = [
    "1x2",
    "totals",
    "handicap",
    "btts",
    "double-chance",
    "draw-no-bet",
    "correct-score",
    "home-totals",
    "away-totals",
]
EXCHANGE = "betfair-exchange"
GRID = np.outer(poisson.pmf(np.arange(11), 1.6), poisson.pmf(np.arange(11), 1.1))
GRID /= GRID.sum()


@pytest.fixture
def priced(play, monkeypatch):
    """Play one match whose quotes are (market, bookmaker, side, line, odds), early unless a moment follows."""
    load = backtest.load

    def priced(score, quotes, strategy, **betting):
        def with_quotes(*arguments):
            data, found = load(*arguments), {}
            for market, bookmaker, side, line, odds, *moment in quotes:
                row = Quotes(
                    np.array([0]), np.array([line * 1.0]), np.array(moment or [EARLY]), np.array([odds], float)
                )
                found.setdefault(Listing(market, bookmaker, side), []).append(row)
            return Dataset(**vars(data) | {"quotes": {key: Quotes.concatenate(each) for key, each in found.items()}})

        monkeypatch.setattr(backtest, "load", with_quotes)
        return play([{"FTHG": score[0], "FTAG": score[1], "p": GRID}], {"s": strategy}, histories=0, **betting)

    return priced


def won(market, selection, line, home, away):
    """The share of a back bet that wins, from the markets' rules in words."""
    result = "home" if home > away else "draw" if home == away else "away"
    if market in ("1x2", "double-chance"):
        return 1 if result in selection.split("-or-") else -1
    if market == "draw-no-bet":
        return 0 if result == "draw" else 1 if result == selection else -1
    if market == "btts":
        return 1 if (home > 0 and away > 0) == (selection == "yes") else -1
    if market == "correct-score":
        return 1 if selection == (f"{home}-{away}" if home < 4 and away < 4 else f"any-other-{result}") else -1
    count = {"totals": home + away, "home-totals": home, "away-totals": away, "handicap": home - away}[market]
    mark = -line if market == "handicap" else line
    halves = [mark - 0.25, mark + 0.25] if mark * 2 % 1 else [mark]
    return np.mean([np.sign(count - each) for each in halves]) * (1 if selection in ("over", "home") else -1)


@pytest.fixture(scope="module")
def fair():
    """Every selection backed and laid, at true odds."""
    strategy = {"pick": "all", "stake": {"type": "flat", "amount": 100}, "forecast": "goals"}
    return simulator.run(
        {
            "data": {"synthetic": {"seasons": 4, "margin": 0, "error": 0}},
            "betting": {"odds": EXCHANGE, "commission": 0, "lines": "all", "bankroll": 1e9, "histories": 0},
            "models": {"goals": "poisson"},
            "strategies": {
                f"{market} {side}": strategy | {"markets": market, "side": side}
                for market in EVERY_MARKET
                for side in ("back", "lay")
            },
        },
        cache=False,
    )


def test_every_market_and_side_settles_by_its_rules(fair):
    bets = fair.bets.join(fair.matches[["home_goals", "away_goals"]], on="match").sample(4000, random_state=0)
    assert bets.groupby("strategy", observed=True).ngroups == 2 * len(EVERY_MARKET)
    for bet in bets.itertuples():
        share = won(bet.market, bet.selection, bet.line, bet.home_goals, bet.away_goals)
        backers = bet.stake * share * (bet.odds - 1 if share > 0 else 1)
        assert bet.profit == pytest.approx(backers if bet.side == "back" else -backers, abs=0.0101)
        assert bet.risk == pytest.approx(bet.stake * (1 if bet.side == "back" else bet.odds - 1), abs=0.0101)
        assert bet.risk <= 100


def test_a_fair_market_yields_nothing(fair):
    bets = fair.bets[fair.bets["odds"].between(1.05, 30)]
    by_match = bets.groupby(["strategy", "match"], observed=True)["level_profit"].sum().groupby("strategy")
    assert (by_match.mean().abs() <= 3.3 * by_match.sem()).all()
    assert fair.summary["clv"].abs().max() < 0.002 and (fair.summary["clv_coverage"] > 0.99).all()
    assert set(fair.summary["verdict"]) == {"unclear"}


def test_a_goal_model_prices_every_market(priced, registry):
    for name, line in [("btts", 0), ("correct-score", 0), ("double-chance", 0), ("away-totals", 1.25)]:
        selections = registry.markets[name].selections
        run = priced(
            (1, 0),
            [(name, "b", "back", line, [3] * len(selections))],
            {"pick": "all", "forecast": "given"},
            odds="b",
            markets=name,
        )
        for bet in run.bets.itertuples():
            shares = np.array(
                [[won(name, bet.selection, line, home, away) for away in range(11)] for home in range(11)]
            )
            chance = (GRID * shares.clip(min=0)).sum() / (GRID * abs(shares)).sum()
            assert bet.probability == pytest.approx(chance, abs=1e-6)
            assert bet.edge == pytest.approx((GRID * np.where(shares > 0, 2 * shares, shares)).sum(), abs=1e-6)


class Matched(simulator.Stake):
    """A backer's stake of 7.77 on either side."""

    def stake(self, offers, picked, bankroll):
        return np.where(offers.side == "lay", np.ceil(777 * (offers.odds - 1)) / 100, 7.77)


@pytest.mark.parametrize("score", [(0, 0), (1, 1), (2, 1)])
@pytest.mark.parametrize("line", [1.75, 2, 2.25, 2.5])
def test_a_back_and_a_lay_at_one_price_sum_to_zero(priced, score, line):
    quotes = [("totals", EXCHANGE, side, line, [2.37, 2.11]) for side in ("back", "lay")]
    strategy = {"pick": "all", "side": "both", "stake": Matched, "commission": 0}
    bets = priced(score, quotes, strategy, odds=EXCHANGE, markets="totals").bets
    assert bets["stake"].tolist() == [7.77] * 4 and bets.groupby("selection")["profit"].sum().tolist() == [0, 0]


def test_a_lay_risks_its_liability_and_pays_commission_on_the_markets_net_winnings(priced):
    quotes = [("1x2", EXCHANGE, "lay", 0, [2, 3.5, 5]), ("1x2", "pinnacle", "back", 0, [2, 4, 4], CLOSE)]
    run = priced((0, 1), quotes, {"pick": "all", "side": "lay"}, odds=EXCHANGE)
    # 10 and 4 are won and 10 is lost, so 5% of 4 is charged.
    assert run.bets[["stake", "risk"]].values.tolist() == [[10, 10], [4, 10], [2.5, 10]]
    assert run.bets["result"].tolist() == ["won", "won", "lost"]
    assert run.summary.loc["s", ["staked", "profit", "yield"]].tolist() == pytest.approx([30, 3.8, 3.8 / 30])
    assert run.bets["clv"].tolist() == pytest.approx([0.5 * 0.95 - 0.5, 0.75 * 0.38 - 0.25, 0.75 * 0.2375 - 0.25])


def test_a_haircut_lengthens_a_lay_price(priced):
    run = priced(
        (1, 0), [("1x2", EXCHANGE, "lay", 0, [2, 5, 5])], {"pick": "draw", "side": "lay"}, odds=EXCHANGE, haircut=0.2
    )
    assert run.bets.loc[0, ["odds", "stake"]].tolist() == [6, 2]


def test_a_lay_price_is_never_a_back_price(priced):
    quotes = [("1x2", EXCHANGE, "back", 0, [1.8, 3.6, 3.6]), ("1x2", "pinnacle", "back", 0, [2.7, 2.7, 2.7])]
    with pytest.raises(SimulatorError, match=r"no early 1x2 lay prices .* `lay_spread"):
        priced((1, 0), quotes, {"pick": "draw", "side": "lay"}, odds=EXCHANGE)
    run = priced((1, 0), quotes, {"pick": "draw", "side": "lay", "lay_spread": 0.02}, odds="pinnacle")
    assert run.bets.loc[0, ["odds", "bookmaker", "commission"]].tolist() == [3.06, "lay-spread", 0.05]
    assert "2% above fair" in run.summary.loc["s", "prices"] and any("lay_spread" in each for each in run.warnings)
    real = priced(
        (1, 0),
        [*quotes, ("1x2", EXCHANGE, "lay", 0, [2, 4, 4])],
        {"pick": "draw", "side": "lay", "lay_spread": 0},
        odds=EXCHANGE,
    )
    assert real.bets["odds"].tolist() == [4] and "above" not in real.summary.loc["s", "prices"]


@pytest.mark.parametrize(
    ("pick", "laid"),
    [("favourite", "home"), ("underdog", "away"), ("most-likely", "home"), ("value", "away"), ("draw", "draw")],
)
def test_a_pick_chooses_what_to_lay(priced, pick, laid):
    run = priced((1, 0), [("1x2", EXCHANGE, "lay", 0, [2.6, 4.2, 3])], {"pick": pick, "side": "lay"}, odds=EXCHANGE)
    assert run.bets["selection"].tolist() == [laid]


@pytest.mark.parametrize(
    ("market", "side", "line", "odds", "stake"),
    [
        ("double-chance", "back", 0, [1.5, 1.4, 1.7], "joint-kelly"),
        ("correct-score", "back", 0, np.linspace(8, 60, 19), "joint-kelly"),
        ("1x2", "lay", 0, [1.7, 3.5, 4.5], "joint-kelly"),
        ("totals", "lay", 2.25, [1.4, 5], "kelly"),
    ],
)
def test_kelly_agrees_with_a_general_optimiser(priced, registry, market, side, line, odds, stake):
    terms = {"odds": EXCHANGE, "markets": market, "commission": 0, "bankroll": 1e6}
    run = priced((1, 0), [(market, EXCHANGE, side, line, odds)], {"pick": "all", "side": side, "stake": stake}, **terms)
    selections, odds = registry.markets[market].selections, np.array(odds)
    shares = np.array([[won(market, each, line, *score) for each in selections] for score in np.ndindex(11, 11)])
    returns = np.where(shares > 0, shares * (odds - 1), shares)
    returns = returns if side == "back" else -returns / (odds - 1)

    def growth(risks):
        return GRID.ravel() @ np.log(np.maximum(1 + returns @ risks, 1e-9))

    limit = {"type": "ineq", "fun": lambda risks: 0.999 - risks.sum()}
    best = minimize(lambda risks: -growth(risks), odds * 0, bounds=[(0, 1)] * len(odds), constraints=limit, tol=1e-12)
    ours = run.bets.set_index("selection")["risk"].reindex(selections, fill_value=0).to_numpy() / 1e6
    assert growth(ours) == pytest.approx(-best.fun, abs=1e-6) and growth(ours) > 0.001


LINES = [("totals", "b", "back", line, odds) for line, odds in {1.5: [1.25, 4], 2.5: [2, 1.8], 3.5: [3.2, 1.3]}.items()]


@pytest.mark.parametrize(("lines", "bet"), [("main", [2.5]), ("all", [1.5, 2.5, 3.5]), ([3.5, 1.5, 9], [1.5, 3.5])])
def test_lines(priced, lines, bet):
    run = priced((2, 1), LINES, {"pick": "over", "lines": lines}, odds="b", markets="totals")
    assert run.bets["line"].tolist() == bet
    assert run.bets["profit"].tolist() == [{1.5: 2.5, 2.5: 10, 3.5: -10}[line] for line in bet]


def test_a_line_that_nobody_quotes_is_an_error(priced):
    with pytest.raises(SimulatorError, match=r"no totals prices at 4.5. It has the lines 1.5, 2.5, 3.5"):
        priced((2, 1), LINES, {"pick": "over", "lines": 4.5}, odds="b", markets="totals")


def test_clv_is_from_the_close_at_the_bets_own_line(priced):
    closes = [("totals", "pinnacle", "back", line, odds, CLOSE) for line, odds in {1.5: [1.5, 3], 2.5: [2, 2]}.items()]
    closes.append(("1x2", "pinnacle", "back", 0, [2, 4, 4], CLOSE))
    run = priced((2, 1), LINES + closes, {"pick": "over", "lines": "all"}, odds="b", markets="totals")
    assert run.bets["clv"].tolist()[:2] == pytest.approx([1.25 / 1.5 - 1, 0], abs=1e-4)
    assert run.bets["clv"][2] == pytest.approx(3.2 * poisson.sf(3, 2.674) - 1, abs=0.03)


def test_the_best_of_the_users_bookmakers_is_taken_after_commission(priced):
    prices = {"a": [2, 3.5, 3], "b": [2.1, 3.3, 3], EXCHANGE: [2.14, 3.4, 3.4], "not-mine": [9, 9, 9]}
    quotes = [("1x2", name, "back", 0, odds) for name, odds in prices.items()]
    for score, profits in (((1, 0), [11, -10, -10]), ((0, 1), [-10, -10, 22.8])):
        bets = priced(score, quotes, {"pick": "all"}, odds=["a", "B", EXCHANGE]).bets
        assert bets["bookmaker"].tolist() == ["b", "a", EXCHANGE] and bets["profit"].tolist() == profits
    with pytest.raises(SimulatorError, match="no early 1x2 prices from 'c'"):
        priced((1, 0), quotes, {"pick": "all"}, odds=["a", "c"])


@pytest.mark.parametrize(("side", "risks"), [("back", [10, 4.8, 3]), ("lay", [6, 10, 10])])
def test_max_win_caps_the_winnings(priced, side, risks):
    strategy = {"pick": "all", "side": side, "limits": {"max_win": 12}}
    bets = priced((0, 0), [("1x2", "b", side, 0, [1.5, 3.5, 5])], strategy, odds="b").bets
    assert bets["risk"].tolist() == risks and ((bets["limit"] == "max_win") == (bets["risk"] < 10)).all()


def test_a_lay_too_small_for_a_cent_is_refused(priced):
    strategy = {"pick": "away", "side": "lay", "stake": {"type": "flat", "amount": 0.5}}
    run = priced((1, 0), [("1x2", "b", "lay", 0, [1.01, 50, 100])], strategy, odds="b")
    assert run.bets.empty and run.refused["limit"].tolist() == ["min_stake"]


@pytest.mark.parametrize(
    ("terms", "message"),
    [
        ({"lines": [2.4]}, "quarter goals"),
        ({"side": "short"}, "back.*lay.*both"),
        ({"odds": ["bet365", "best"]}, "cannot hold average or best"),
        ({"at": 24}, "such as 90m, 24h or 2d"),
        ({"at": "0h"}, "early, close, or a time"),
    ],
)
def test_mistaken_terms(terms, message):
    with pytest.raises(SimulatorError, match=message):
        simulator.run({"data": {"synthetic": {}}, "strategies": {"s": {"pick": "home", **terms}}})


def test_a_stored_run_of_lays_reads_back_the_same(tmp_path):
    run = simulator.run(
        "exchange",
        set={"data.synthetic": {"teams": 8, "seasons": 3}, "betting.histories": 0},
        out=tmp_path / "run",
        report=False,
    )
    again = simulator.compare(tmp_path / "run")
    pd.testing.assert_frame_equal(again.summary, run.summary)
    assert again.bets["side"].tolist() == run.bets["side"].tolist()
