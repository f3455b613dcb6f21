import runpy
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from simulator.analysis import expected as model
from simulator.analysis.expected import ExpectedYield, Mean
from simulator.report import sentences

STUDY = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "verdicts.py"))
HOME = {"home": {"pick": "home", "stake": {"type": "flat", "amount": 1}}}


@pytest.fixture(scope="module")
def pool():
    return STUDY["near_evens"]()


@pytest.mark.parametrize(
    ("clv", "gap", "error", "weak"), [(0.04, 0.01, 0.03, 0), (-0.03, 0.06, 0.025, 0), (0.05, -0.1, 0.03, 1)]
)
def test_the_estimate_is_the_posterior_by_quadrature(clv, gap, error, weak):
    def mean(value, deviation):
        return Mean(np.array([value]), np.array([deviation**2]))

    one = np.ones(1)
    ours = ExpectedYield(
        1000 * one, one, weak * one, mean(clv + gap, error), mean(clv, 0), mean(gap, error), mean(0, 0)
    )
    spread, fade, doubt = model.WEAK if weak else model.SHARP
    true, centre, narrow = (
        np.linspace(-0.5, 0.5, 100_001),
        clv - fade * max(clv, 0),
        np.hypot(spread, doubt * max(clv, 0)),
    )
    prior = 0.99 * stats.norm.pdf(true, centre, narrow) + 0.01 * stats.norm.pdf(true, centre, np.hypot(narrow, 0.06))
    posterior = prior * stats.norm.pdf(clv + gap, true, error)
    posterior /= posterior.sum()
    assert ours.value == pytest.approx(true @ posterior, abs=1e-5)
    assert np.ravel(ours.interval()) == pytest.approx(true[posterior.cumsum().searchsorted([0.025, 0.975])], abs=1e-4)
    assert np.quantile(ours.draws(0, 40_000), [0.025, 0.975]) == pytest.approx(np.ravel(ours.interval()), abs=0.004)


def test_no_skill_seldom_shows_an_edge_even_with_a_noisy_close_and_stopping_when_ahead():
    markets = list(STUDY["fair_markets"](8, error=3))
    assert {each.bets.shape[1] for each in markets} == {20}
    assert STUDY["with_an_edge"]([*markets, *map(STUDY["stopped_when_ahead"], markets)]) <= 1


def test_of_300_fair_comparisons_at_most_one_in_twenty_shows_an_edge(pool):
    """With no close, which leaves luck the most room. A true rate of one in ten would fail."""
    records = STUDY["without_close"](STUDY["planted"](pool, 30, 1, 1, records=900))
    assert STUDY["with_an_edge"]([records[:, first : first + 3] for first in range(0, 900, 3)]) <= 15


def test_a_planted_edge_is_found_on_a_season_or_two(replay):
    row = replay(HOME, {"edge": 0.04, "margin": 0, "error": 0, "seasons": 3}).summary.loc["home"]
    assert (row["verdict"], row["bets"], round(row["clv"], 3)) == ("edge", 760, 0.04)
    assert row["level_yield_low"] < 0 < row["expected_yield_low"] < 0.04 < row["expected_yield_high"]


def test_an_edge_that_the_close_does_not_see_is_found(pool):
    table = STUDY["judged"](STUDY["planted"](pool, 800, 0.975, 1.04 / 0.975, records=5))
    assert set(table["verdict"]) == {"edge"} and table["level_clv"].max() < 0 and table["results_gap_z"].min() > 3


def test_trying_more_takes_more_proof(pool):
    records = STUDY["without_close"](STUDY["planted"](pool, 100, 1, 1, records=200))
    together = STUDY["judged"](records)
    luckiest = int(together["level_yield"].argmax())
    assert STUDY["judged"](records[:, [luckiest]])["verdict"].item() == "edge"
    assert "edge" not in set(together["verdict"])


def test_the_bets_said_to_settle_it_do_so_about_half_the_time(pool):
    records = STUDY["without_close"](STUDY["planted"](pool, 200, 1.04, 1, records=100))
    early = STUDY["judged"](records[:20])
    typical = int((early["level_yield"] - 0.04).abs().argmin())
    more = STUDY["judged"](records[:20, [typical]])["bets_to_settle"].item()
    later = STUDY["expectations"](records[: 20 + round(more / 20)])
    assert (later["expected_yield_low"] > 0).mean() == pytest.approx(0.5, abs=0.15)


def test_the_next_thousand_bets_fall_where_they_were_said_to(pool):
    records = STUDY["planted"](pool, 100, 0.96, 1, records=200)
    table, profit = STUDY["expectations"](records[:50]), records.profit[50:].sum(axis=0)
    assert ((table["next_profit_low"] < profit) & (profit < table["next_profit_high"])).mean() == pytest.approx(
        0.96, abs=0.03
    )
    assert table["next_chance_of_loss"].mean() == pytest.approx((profit < 0).mean(), abs=0.06)


def test_stale_prices_never_give_an_edge(replay):
    verdicts = [
        replay({"home": {"pick": "home"}}, {"edge": 0.4}, {"matchday": matchday}).summary.loc["home", "verdict"]
        for matchday in ("round", "date")
    ]
    assert verdicts == ["edge", "unclear"]


def test_strike_rate_odds_and_losing_runs(replay):
    run = replay({"dogs": HOME["home"] | {"pick": "underdog"}})
    row, won = run.summary.loc["dogs"], (run.bets["profit"] > 0).to_numpy()

    def longest(won):
        return max(map(len, "".join("wl"[not each] for each in won).split("w")))

    assert (row["strike_rate"], row["average_odds"]) == pytest.approx((won.mean(), run.bets["odds"].mean()))
    assert row["longest_losing_run"] == longest(won)
    shuffled = [longest(np.random.default_rng(seed).permutation(won)) for seed in range(400)]
    assert row["losing_run_by_chance"] == pytest.approx(np.median(shuffled), abs=1)
    assert row["losing_run_by_chance_high"] == pytest.approx(np.quantile(shuffled, 0.95), abs=3)


def test_the_outlook_in_words(replay):
    run = replay(HOME | {"best": HOME["home"] | {"odds": "best", "commission": 0.02}}, {"edge": 0.02, "seed": 2})
    row = run.summary.loc["best"].to_dict()
    assert row["verdict"] == "unclear"
    next_bets, agreement, settling = sentences.outlook(row, run.accounts["best"])
    assert "next 1,000 bets at the best early prices, after 2% commission" in next_bets
    assert f"expect {1000 * row['expected_yield']:+.0f},".replace("-", "−") in next_bets
    assert "They agree" in agreement and "more bets would" in settling
    assert "a leak" in sentences.agreement(row | {"results_gap_z": 2.5})
    assert "stale, thin" in sentences.agreement(row | {"results_gap_z": -2.5})
    assert "results alone" in sentences.agreement(row | {"judged_share": 0})
