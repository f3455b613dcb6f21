import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import minimize, minimize_scalar
from scipy.stats import poisson

import simulator
from simulator.plugin.registry import Registry
from simulator.runs.backtest import run_scenario
from simulator.runs.options import RunOptions
from simulator.scenario.raw import RawScenario

PRICES = ("B365H", "B365D", "B365A")
MARKETS = ["1x2", "totals", "handicap"]
BANKROLL = 1e8


def stakes(run):
    return run.bets["stake"].tolist()


def weeks(results):
    return [
        {"Date": str(np.datetime64("2023-08-12") + 7 * i), "FTAG": 2 * (each == "L")} for i, each in enumerate(results)
    ]


def test_to_win_allows_for_commission(play):
    strategy = {"pick": "home", "stake": {"type": "to-win", "amount": 19}, "commission": 0.05}
    assert play([{}], {"s": strategy}).bets[["stake", "profit"]].values.tolist() == [[20, 19]]


@pytest.mark.parametrize(
    ("rule", "expected"), [("martingale", [1, 2, 4, 8, 16, 1, 2]), ("fibonacci", [1, 1, 2, 3, 5, 2, 3])]
)
def test_progressions(play, rule, expected):
    assert stakes(play(weeks("LLLLWLW"), {"s": {"pick": "home", "stake": rule}})) == expected


def test_kelly_alone(play):
    run = play([{"p": [0.6, 0.2, 0.2]}], {"s": {"pick": "all", "stake": {"type": "kelly", "fraction": 0.5}}})
    assert stakes(run) == [100]


def test_joint_kelly_also_backs_a_draw_that_has_no_edge_alone(play):
    match = dict(zip(PRICES, [2.2, 3.5, 3.2], strict=True), p=[0.5, 0.28, 0.22])
    run = play([match], {"s": {"pick": "all", "stake": "joint-kelly"}})
    assert stakes(run) == pytest.approx([115, 38], abs=0.5)


def random_match(random, line=-0.25):
    means = random.uniform(0.9, 1.4, 2) + np.array([0.3, 0])
    grid = np.outer(*(poisson.pmf(range(7), mean) for mean in means))
    odds = dict(zip(PRICES, (np.array([2.2, 3.4, 3.3]) * random.uniform(0.97, 1.03, 3)).round(2), strict=True))
    return odds | {
        "B365>2.5": 1.95,
        "B365<2.5": 1.9,
        "AHh": line,
        "B365AHH": 1.92,
        "B365AHA": 1.95,
        "p": grid / grid.sum(),
    }


def endings(match, markets):
    """The chance of each score, and the profit on each unit bet, worked out bet by bet."""
    found = {}
    for (home, away), chance in np.ndenumerate(match["p"]):
        halves = [match["AHh"] - 0.25, match["AHh"] + 0.25] if match["AHh"] % 0.5 else [match["AHh"]]
        signs = {
            "1x2": [
                ([1 if won else -1], price)
                for won, price in zip([home > away, home == away, home < away], PRICES, strict=True)
            ],
            "totals": [([np.sign(home + away - 2.5)], "B365>2.5"), ([np.sign(2.5 - home - away)], "B365<2.5")],
            "handicap": [
                ([side * np.sign(home - away + half) for half in halves], price)
                for side, price in ((1, "B365AHH"), (-1, "B365AHA"))
            ],
        }
        profit = tuple(
            np.mean([match[price] - 1 if sign > 0 else sign for sign in each])
            for market in markets
            for each, price in signs[market]
        )
        found[profit] = found.get(profit, 0) + chance
    return found.items()


def enumerated(matches, markets):
    joint = list(itertools.product(*(endings(match, markets) for match in matches)))
    return np.array([np.prod([chance for _, chance in each]) for each in joint]), np.array(
        [sum((profit for profit, _ in each), ()) for each in joint]
    )


def shares(play, matches, markets, stake):
    run = play(matches, {"s": {"pick": "all", "stake": stake, "markets": markets}}, bankroll=BANKROLL)
    columns = [
        (market, each)
        for market in markets
        for each in {"1x2": ["home", "draw", "away"], "totals": ["over", "under"], "handicap": ["home", "away"]}[market]
    ]
    placed = run.bets.set_index(["match", "market", "selection"])["stake"].to_dict()
    return np.array([placed.get((match, *column), 0) for match in range(len(matches)) for column in columns]) / BANKROLL


@pytest.mark.parametrize("line", [-0.75, -0.5, -0.25, 0])
def test_kelly_on_any_line_maximises_log_wealth(play, line):
    match = random_match(np.random.default_rng(4), line) | {"B365H": 2.7 + 1.3 * line, "B365A": 2.7 - 2.6 * line}
    match["p"] = match["p"] * (1 + np.tri(7, k=-1)) / (match["p"] * (1 + np.tri(7, k=-1))).sum()
    chance, profit = enumerated([match], ["handicap"])
    best = [
        minimize_scalar(lambda f, r=r: -chance @ np.log1p(f * r), bounds=(0, 0.99), options={"xatol": 1e-9}).x
        for r in profit.T
    ]
    assert max(best) > 0.01
    assert shares(play, [match], ["handicap"], "kelly") == pytest.approx(best, abs=1e-6)


@settings(max_examples=12)
@given(
    seed=st.integers(0, 10_000),
    size=st.integers(1, 3),
    markets=st.sampled_from([["1x2"], MARKETS]),
    bounded=st.booleans(),
)
def test_joint_stakes_agree_with_brute_force(play, seed, size, markets, bounded):
    random = np.random.default_rng(seed)
    matches = [random_match(random) for _ in range(size)]
    chance, profit = enumerated(matches, markets)
    aversion = np.log(0.1) / np.log(0.7)

    def wealth(f):
        return np.maximum(1 + profit @ f, 1e-9)

    limits = [{"type": "ineq", "fun": lambda f: 0.999 - f.sum()}] + [
        {"type": "ineq", "fun": lambda f: 1 - chance @ wealth(f) ** -aversion}
    ] * bounded
    start = np.full(profit.shape[1], 1e-3)
    best = minimize(
        lambda f: -chance @ np.log(wealth(f)),
        start,
        bounds=[(0, 1)] * len(start),
        constraints=limits,
        tol=1e-13,
        options={"maxiter": 500},
    )
    ours = shares(play, matches, markets, "drawdown-kelly" if bounded else "joint-kelly")
    assert chance @ np.log(wealth(ours)) == pytest.approx(-best.fun, abs=1e-6)
    assert all(limit["fun"](ours) > -1e-6 for limit in limits)


def test_max_sharpe_agrees_with_brute_force(play):
    random = np.random.default_rng(1)
    matches = [random_match(random) for _ in range(3)]
    chance, profit = enumerated(matches, MARKETS)

    def sharpe(f):
        mean = chance @ profit @ f
        return mean / np.sqrt(chance @ (profit @ f - mean) ** 2 + 1e-30)

    best = minimize(lambda f: -sharpe(f), np.ones(21), bounds=[(0, None)] * 21, tol=1e-14)
    ours = shares(play, matches, MARKETS, "max-sharpe")
    assert ours.sum() == pytest.approx(0.05, abs=1e-6) and sharpe(ours) == pytest.approx(-best.fun, rel=1e-4)


def test_a_matchday_of_200_matches_is_optimal_against_sampled_endings(play):
    random = np.random.default_rng(0)
    chances = random.uniform(0.5, 0.507, 200)
    ours = shares(play, [{"p": [p, (1 - p) / 2, (1 - p) / 2]} for p in chances], ["1x2"], "joint-kelly").reshape(200, 3)
    # Edges this small hardly interact, so each stake is close to its own Kelly stake, 2p − 1, less a common amount.
    active = ours[:, 0] > 1e-3
    assert 0.9 < ours.sum() <= 0.999 and np.corrcoef(ours[active, 0], chances[active])[0, 1] > 0.999
    wins = np.where(random.random((20_000, 200)) < chances, 1.0, -1.0)
    assert np.log1p(wins @ ours[:, 0]).mean() > np.log1p(wins @ np.full(200, 0.999 / 200)).mean()


def test_drawdown_kelly_keeps_its_bound_where_kelly_does_not(play):
    matches, random = [{"p": [0.58, 0.21, 0.21]}] * 3, np.random.default_rng(0)
    wins = np.where(random.random((4000, 400, 3)) < 0.58, 1.0, -1.0)
    fallen = {}
    for rule in ("drawdown-kelly", "joint-kelly"):
        wealth = np.cumprod(1 + wins @ shares(play, matches, ["1x2"], rule)[::3], axis=1)
        fallen[rule] = (wealth.min(axis=1) <= 0.7).mean()
    assert 0.03 < fallen["drawdown-kelly"] <= 0.1 < 0.4 < fallen["joint-kelly"]


@pytest.mark.parametrize(
    "stake", ["drawdown-kelly", {"type": "drawdown-kelly", "alpha": 0.95, "beta": 0.001}, "max-sharpe"]
)
def test_large_matchdays_of_three_markets_and_sure_bets_are_solved(stake, synthetic):
    data = synthetic(leagues=12, teams=10, seasons=1, truth=True)[:60]
    draft = RawScenario.of(
        {
            "models": {"m": {"type": "market", "odds": "truth"}},
            "strategies": {"s": {"pick": "all", "stake": stake, "odds": "best", "markets": MARKETS}},
        }
    )
    bets = run_scenario(draft.scenario(Registry()), data, Registry(), RunOptions(cache=False)).bets
    assert 0 < bets["stake"].sum() <= 999 and bets["stake"] @ (bets["probability"] * bets["odds"] - 1) > 0


def test_a_match_without_a_grid_is_still_staked_on_1x2():
    class Patchy(simulator.Forecaster):
        def predict(self, fixtures):
            goals = poisson.pmf(range(12), 1.3)
            grid = np.tile(np.outer(goals, goals), (len(fixtures), 1, 1))
            grid[0] = np.nan
            return simulator.Forecast([[0.55, 0.22, 0.23]] * len(fixtures), grid=grid)

    strategies = {"s": {"stake": {"type": "joint-kelly", "fraction": 0.01}}}
    scenario = {"data": {"synthetic": {"teams": 6, "seasons": 1}}, "models": {"m": Patchy}, "strategies": strategies}
    alone = simulator.run(scenario).bets
    together = simulator.run(scenario, set={"strategies.t": strategies["s"] | {"markets": ["1x2", "totals"]}}).bets
    assert together.query("strategy == 's'")["stake"].tolist() == alone["stake"].tolist()
    without_grid = alone["match"][alone["match"] % 3 == 0]
    assert len(without_grid) and set(without_grid) <= set(together.query("strategy == 't'")["match"])
