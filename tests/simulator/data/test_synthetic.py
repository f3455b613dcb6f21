import numpy as np
import pytest


def test_a_season_is_a_double_round_robin_with_promotion_and_relegation(synthetic):
    data = synthetic(leagues=2, seasons=2)
    clubs = {
        (league, season): set(data.home[(data.league == league) & (data.season == season)])
        for league in ("SYN1", "SYN2")
        for season in (2015, 2016)
    }
    assert len(set(zip(data.season, data.home, data.away, strict=True))) == len(data) == 4 * 380
    assert len(clubs["SYN1", 2016] & clubs["SYN2", 2015]) == len(clubs["SYN2", 2016] & clubs["SYN1", 2015]) == 3
    assert len(clubs["SYN2", 2016] - clubs["SYN1", 2015] - clubs["SYN2", 2015]) == 3


def test_it_looks_like_football_and_the_close_is_nearer_the_truth(synthetic):
    data = synthetic(leagues=2, seasons=10, truth=True)
    assert (
        0.42 < (data.home_goals > data.away_goals).mean() < 0.49
        and 2.4 < (data.home_goals + data.away_goals).mean() < 2.9
    )
    assert (1 / data.early.odds("bet365")).sum(axis=1).mean() == pytest.approx(1.05, abs=0.005)
    truth = 1 / data.early.odds("truth")
    assert truth[:, 0].mean() == pytest.approx((data.home_goals > data.away_goals).mean(), abs=0.015)
    early, close = (np.std(1 / prices.odds("pinnacle") - truth) for prices in (data.early, data.closing))
    assert 0 < close < early


def test_the_seed_decides_and_an_edge_is_planted_as_stated(synthetic):
    plain, planted = (synthetic(seasons=1, margin=0, error=0, edge=edge) for edge in (0, 0.05))
    assert planted.early.odds("bet365") == pytest.approx(plain.early.odds("bet365") * [1.05, 1, 1])
    assert (plain.home_goals == planted.home_goals).all()
    assert (plain.home_goals != synthetic(seasons=1, seed=2).home_goals).any()
