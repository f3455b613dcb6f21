import subprocess
import sys
from itertools import permutations

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.stats import poisson

import simulator
from simulator.core.matches import Fixtures, KnownColumns, Results
from simulator_plugins.goals import DixonColes, Poisson
from simulator_plugins.goals.distributions import LowScores

COLUMNS = ("date", "league_id", "home_id", "away_id", "home_goals", "away_goals")
BOTH = pytest.mark.parametrize("kind", [Poisson, DixonColes])


def known(rows):
    columns = dict(zip(COLUMNS, np.array(rows).T, strict=True))
    days, count = columns["date"], len(rows)
    columns |= {"date": days.astype("datetime64[D]"), "id": np.arange(count), "season": days // 365}
    return KnownColumns(columns | {"neutral": np.zeros(count, bool)}, {}, {}, None)


def results(rows):
    return Results(known(rows), slice(0, len(rows)))


def forecast(model, *pairs, league=0):
    return model.predict(Fixtures(known([(0, league, *pair, 0, 0) for pair in pairs]), slice(0, len(pairs))))


def season(year, strengths, league=0, level=0.0):
    """Everyone plays everyone, home and away. `strengths` maps each club to its strength."""
    rng = np.random.default_rng([year, league])
    pairs = rng.permutation(list(permutations(strengths, 2)))
    edge = np.array([strengths[home] - strengths[away] for home, away in pairs])
    days = 365 * year + np.linspace(0, 280, len(pairs)).astype(int)
    goals = rng.poisson(np.exp([level + 0.4 + edge, level + 0.1 - edge]))
    return np.column_stack([days, np.full(len(pairs), league), pairs, *goals]).tolist()


def league(years, newcomers=-0.4):
    """Clubs 0 to 10 stay, from weak to strong; three more are replaced every season."""
    staying = dict(enumerate(np.linspace(-0.3, 0.3, 11)))
    visitors = [dict.fromkeys(range(20 + 3 * year, 23 + 3 * year), newcomers) for year in range(years)]
    return [row for year in range(years) for row in season(year, staying | visitors[year])]


def fitted(kind, rows, **options):
    model = kind(**options).fresh()
    model.fit(results(rows))
    return model


def optimised(rows, low_scores, decay=0.002, spread=0.25):
    """The documented model written out match by match, with the newcomers' rating as a parameter."""
    day, _, home, away, h, a = np.array(rows).T
    clubs, (home, away) = np.unique([home, away], return_inverse=True)
    weight = np.exp(-decay * (day.max() - day))
    played = np.bincount(home, weight) + np.bincount(away, weight)
    newness = np.minimum(3 * (1 - played / played.max()), 1)
    precision = np.linalg.inv(spread**2 * np.array([[1, -0.7], [-0.7, 1]]))

    def parts(theta):
        attack, leakiness = ratings = theta[5:].reshape(2, -1)
        means = np.exp([theta[0] + attack[home] + leakiness[away], theta[1] + attack[away] + leakiness[home]])
        return ratings, means, theta[2], theta[3:5]

    def loss(theta):
        ratings, (lam, mu), rho, newcomer = parts(theta)
        cases = [(h == i) & (a == j) for i in (0, 1) for j in (0, 1)]
        tau = np.select(cases, [1 - lam * mu * rho, 1 + lam * rho, 1 + mu * rho, 1 - rho], 1) if low_scores else 1
        fit = weight @ (h * np.log(lam) - lam + a * np.log(mu) - mu + np.log(np.maximum(tau, 1e-9)))
        own, usual = ratings - newcomer[:, None] * newness, newcomer - [-0.1, 0.1]
        level, advantage = theta[:2].mean() - 0.24, theta[0] - theta[1] - 0.28
        constants = level**2 / 0.245 + advantage**2 / 0.02 + rho**2 / 0.01
        return ((own * (precision @ own)).sum() + 2 * usual @ precision @ usual + constants) / 2 - fit

    _, means, rho, newcomer = parts(minimize(loss, np.zeros(5 + 2 * len(clubs)), method="BFGS").x)
    return means, rho, newcomer


@BOTH
def test_agrees_with_a_general_purpose_optimiser(kind):
    rows = league(3)
    for row in rows[::9]:
        row[4:] = 1, 1  # extra draws, so that ρ matters
    (home, away), rho, newcomer = optimised(rows, kind is DixonColes)
    model = fitted(kind, rows)
    said, settings = forecast(model, *[row[2:4] for row in rows]), model.explain()["settings"]
    assert said.score == pytest.approx(home - away, abs=1e-3)
    assert said.grid().sum(axis=2) @ np.arange(11) == pytest.approx(home, abs=2e-3)
    assert [settings["newcomer attack"], settings["newcomer leakiness"]] == pytest.approx(newcomer, abs=3e-4)
    assert settings.get("rho", 0) == pytest.approx(rho, abs=3e-4)
    assert kind is Poisson or rho < -0.05


@pytest.mark.parametrize("rho", [-0.13, 0, 0.08])
def test_the_grid_is_dixon_and_coles_formula(rho):
    lam, mu = 3.1, 0.9
    expected = np.outer(*([*poisson.pmf(range(10), mean), poisson.sf(9, mean)] for mean in (lam, mu)))
    expected[:2, :2] *= [[1 - lam * mu * rho, 1 + lam * rho], [1 + mu * rho, 1 - rho]]
    assert LowScores.grid(np.array([[lam], [mu]]), [rho])[0] == pytest.approx(expected)


@pytest.mark.parametrize("rho", [-0.5, 0.5, 1.5])
def test_the_grid_stays_a_distribution_in_lopsided_matches(rho):
    grid = LowScores.grid(np.array([[15, 4, 0.001], [0.01, 4, 0.001]]), [rho])
    assert grid.min() > 0
    assert grid.sum(axis=(1, 2)) == pytest.approx(1)


@BOTH
def test_updates_reach_what_a_fit_would_as_clubs_come_and_go(kind):
    everything = results(league(4))
    model, pairs = kind().fresh(), [(0, 10), (5, 21), (24, 5), (30, 27), (99, 3)]
    model.fit(everything[:40])
    for end in range(44, len(everything), 4):
        history, fresh = everything[max(0, end - 300) : end], kind().fresh()
        model.update(history, history[-4:])
        fresh.fit(history)
        assert forecast(model, *pairs).probabilities == pytest.approx(forecast(fresh, *pairs).probabilities, abs=2e-4)


def test_newcomers_are_rated_like_the_windows_earlier_newcomers():
    weak, strong = (forecast(fitted(DixonColes, league(5, level)), (99, 5), (5, 99)).score for level in (-0.4, 0.4))
    assert weak[0] - weak[1] < -1
    assert strong[0] - strong[1] > 1


@BOTH
@pytest.mark.parametrize("first_match", [[], [[1900, 0, 99, 4, 0, 6]], [[1900, 0, 99, 4, 5, 0]]])
def test_a_promoted_clubs_first_and_second_match_are_forecast_soberly(kind, first_match):
    chances = forecast(fitted(kind, league(5, -0.25) + first_match), (99, 5), (5, 99)).probabilities
    assert 0.02 < chances.min() < chances.max() < 0.9


@BOTH
def test_five_rounds_with_one_club_yet_to_concede(kind):
    rows = season(0, dict.fromkeys(range(20), 0))[:50]
    rows = [[*row[:4], row[4] * (row[3] != 0), row[5] * (row[2] != 0)] for row in rows]
    said = forecast(fitted(kind, rows), (0, 1), (1, 0))
    assert said.probabilities.sum(axis=1) == pytest.approx(1)
    assert 0.05 < said.probabilities.min() < said.probabilities.max() < 0.8


def test_thin_data_is_forecast_from_the_prior():
    rows = [[day, 0, 2 * day, 2 * day + 1, 2 - day % 2, 1] for day in range(12)]
    assert forecast(fitted(DixonColes, rows[:9]), (0, 1)).abstain.all()
    assert forecast(fitted(DixonColes, rows), (70, 71)).probabilities[0] == pytest.approx([0.46, 0.26, 0.28], abs=0.05)


@BOTH
@pytest.mark.parametrize("score", [(0, 0), (1, 1), (1, 0), (14, 0), (30, 28)])
@pytest.mark.parametrize("options", [{}, {"spread": 5, "decay": 0.1}, {"spread": 0.01, "decay": 0}])
def test_a_league_with_only_one_score(kind, score, options):
    said = forecast(fitted(kind, [[*row[:4], *score] for row in league(2)], **options), (0, 1), (99, 2))
    assert said.grid().min() >= 0
    assert said.probabilities.sum(axis=1) == pytest.approx(1)


def test_recent_matches_count_more():
    others = dict.fromkeys(range(1, 12), 0)
    rows = season(0, others | {0: -0.6}) + season(1, others | {0: 0.6})
    flat, recent = (forecast(fitted(Poisson, rows, decay=decay), (0, 1)).score for decay in (0, 0.005))
    assert recent > flat + 0.5


def test_pooled_leagues_keep_their_own_ratings_and_scoring_rates():
    first, second = league(1), season(0, dict.fromkeys(range(50, 60), 0), league=1, level=0.6)
    pooled = fitted(DixonColes, sorted(first + second, key=lambda row: row[0]), pool="all")
    mixed = pooled.predict(
        Fixtures(known([(0, 1, 50, 51, 0, 0), (0, 0, 0, 1, 0, 0), (0, 2, 70, 71, 0, 0)]), slice(0, 3))
    )
    alone = forecast(fitted(DixonColes, second), (50, 51), league=1), forecast(fitted(DixonColes, first), (0, 1))
    assert mixed.probabilities[:2] == pytest.approx(np.vstack([said.probabilities for said in alone]))
    assert mixed.abstain.tolist() == [False, False, True]


def test_a_replay_forecasts_every_match_and_prices_goals_markets():
    scenario = {
        "data": {"synthetic": {"leagues": 2, "seasons": 3, "seed": 1}},
        "models": {"own": "dixon-coles", "pooled": {"type": "poisson", "pool": "all"}, "base": "base-rates"},
        "strategies": {"goals": {"forecast": "own", "pick": "value", "stake": "flat", "markets": ["totals"]}},
    }
    run = simulator.run(scenario, cache=False)
    own, pooled, base = (run.scores.loc[name] for name in scenario["models"])
    assert own["matches"] == pooled["matches"] == base["matches"]
    assert max(own["rps"], pooled["rps"]) < base["rps"]
    assert set(run.bets["selection"]) == {"over", "under"}


def test_beats_the_stored_dixon_coles_forecasts(shared):
    stored = {"type": "file", "path": str(shared / "cases/ledger/forecasts.csv")}
    scenario = {
        "data": {"files": str(shared / "data/football-data/*/E0.csv")},
        "betting": {"seasons": "2019-2023"},
        "models": {"ours": "dixon-coles", "stored": stored},
    }
    run, match = simulator.run(scenario, cache=False), ["date", "home", "away"]
    said = run.forecasts.dropna(subset="p_home")
    ours = said[said["forecaster"] == "ours"].merge(said.loc[said["forecaster"] == "stored", match])
    played = ours[match].merge(run.matches)
    happened = np.eye(3)[1 - np.sign(played["home_goals"] - played["away_goals"]).astype(int)]
    misses = (ours[["p_home", "p_draw", "p_away"]].to_numpy() - happened).cumsum(axis=1)[:, :2]
    assert len(ours) == 1890
    assert np.mean(misses**2) < 0.203786


def test_no_heavy_library_is_loaded():
    code = "import sys, simulator_plugins.goals, simulator_plugins.svr; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"numba", "scipy", "pandas", "sklearn"} & set(loaded)
