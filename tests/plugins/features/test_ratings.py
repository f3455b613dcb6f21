"""The sets that estimate, each against a scalar reading of its formulas."""

from collections import defaultdict
from math import copysign, exp, log10

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from simulator_plugins.features import strength

STEADY = {"ratings": {"summer": 0}}


def test_elo(league, read):
    elo = defaultdict(lambda: 1500)
    for match in read(league(), options=STEADY).itertuples():
        assert (match.home_elo, match.away_elo) == approx((elo[match.home], elo[match.away]))
        expected = 1 / (1 + 10 ** ((elo[match.away] - elo[match.home] - 70) / 400))
        result = 1 if match.FTHG > match.FTAG else 0.5 if match.FTHG == match.FTAG else 0
        gain = 7 * (1 + abs(match.FTHG - match.FTAG)) * (result - expected)
        elo[match.home] += gain
        elo[match.away] -= gain


def test_pi_ratings(league, read):
    at_home, away = defaultdict(float), defaultdict(float)
    for match in read(league(), options=STEADY).itertuples():
        ratings = at_home[match.home], away[match.away]
        assert (match.home_pi_venue, match.away_pi_venue) == approx(ratings)
        assert match.home_pi == approx((at_home[match.home] + away[match.home]) / 2)
        ours, theirs = (copysign(10 ** (abs(rating) / 3) - 1, rating) for rating in ratings)
        error = match.FTHG - match.FTAG - (ours - theirs)
        step = 0.05 * copysign(3 * log10(1 + abs(error)), error)
        at_home[match.home] += step
        away[match.home] += 0.8 * step
        away[match.away] -= step
        at_home[match.away] -= 0.8 * step


def test_attack_and_defence_take_a_poisson_step(games, read):
    second = read(games(("2010-08-07", "A", "B", 3, 0), ("2010-08-14", "A", "B", 0, 0)), options=STEADY).iloc[1]
    home, away = 1.33 * exp(0.12), 1.33 * exp(-0.12)
    attack, defence = 0.015 * (3 - home) / ((home + away) / 2), 0.015 * away / ((home + away) / 2)
    names = ["home_goals_slow_attack", "home_goals_slow_defence", "away_goals_slow_defence", "goals_slow_diff"]
    assert second[names].tolist() == approx([attack, defence, -attack, 2 * (attack + defence)])


@pytest.mark.parametrize("seen", [[0, 1, 2, 3, 4], [0, 1, 2, 3], [0, 1], [0, 4], [0]])
def test_strength_is_the_posterior_of_the_margins_that_were_recorded(games, read, seen):
    counts = {1: {"HS": 18, "AS": 7}, 2: {"HST": 8, "AST": 2}, 3: {"HC": 4, "AC": 6}}
    matches = games(("2010-08-07", "A", "B", 2, 0), ("2010-08-14", "A", "B", 0, 0))
    columns = counts | {4: {"HxG": 2.2, "AxG": 0.7}}
    second = read(matches.assign(**{name: n for each in seen[1:] for name, n in columns[each].items()})).iloc[1]
    margins = [2] + [
        2 * ((home + 0.5) ** 0.5 - (away + 0.5) ** 0.5) / (usual + 0.5) ** 0.5
        for (home, away), usual in zip((each.values() for each in counts.values()), (12, 4.6, 5.1), strict=True)
    ]
    margins.append(2 * (2.5**0.5 - 1) * 1.63**0.5)
    # Both clubs at once, in the information form, which shares no step with the filter's.
    shows, precision = (
        np.hstack([strength.SHOWS, -strength.SHOWS])[seen],
        np.linalg.inv(strength.FIRST_NOISE[seen][:, seen]),
    )
    covariance = np.linalg.inv(np.linalg.inv(np.kron(np.eye(2), strength.AT_FIRST)) + shows.T @ precision @ shows)
    mean = covariance @ shows.T @ precision @ (margins - strength.HOME_EDGE)[seen]
    kept = np.array([1, 0.98, 0, 1])
    assert (second["home_strength"], second["away_strength"]) == approx((kept @ mean[:4], kept @ mean[4:]))
    assert second["home_strength_doubt"] ** 2 == approx(kept @ covariance[:4, :4] @ kept + 0.005**2 + 0.05**2)


def club(found, name, season, feature):
    rows = found[(found["season"] == season) & ((found["home"] == name) | (found["away"] == name))]
    return np.where(rows["home"] == name, rows[f"home_{feature}"], rows[f"away_{feature}"])


@pytest.fixture
def pyramid(league, read):
    """I and J go up, G and H go down, and Z comes from outside the data."""
    return read(
        league(2010, "ABCDEFGH", "E0", 4, gap=0.3),
        league(2010, "IJKLMNOP", "E1", 4).assign(FTHG=lambda rows: rows["FTHG"] + 3 * (rows["HomeTeam"] == "I")),
        league(2011, "ABCDEFIJ", "E0"),
        league(2011, "GHKLMNOZ", "E1"),
    )


@pytest.mark.parametrize("feature", ["elo", "pi", "strength", "weighted_goals_for"])
def test_a_promoted_club_keeps_its_state_and_is_placed_lower(pyramid, feature):
    first = {name: club(pyramid, name, 2011, feature)[0] for name in "AGIJKZ"}
    assert first["J"] < first["I"] < club(pyramid, "I", 2010, feature)[-1]
    assert first["I"] < first["A"] and first["G"] > club(pyramid, "G", 2010, feature)[-1] and first["Z"] < first["K"]


def test_doubt_falls_in_a_season_and_rises_most_for_a_stranger(pyramid):
    before = club(pyramid, "K", 2010, "strength_doubt")
    stayed, moved, stranger = (club(pyramid, name, 2011, "strength_doubt")[0] for name in "KGZ")
    assert before[-1] < stayed < moved < stranger == approx(before[0])


def test_a_route_learns_how_its_clubs_fare(league, read):
    """Every newcomer turns out far the best, against the first guess that newcomers are weak."""
    seasons = [league(2010 + n, [newcomer, *"FGHIJKL"], gap=0.3) for n, newcomer in enumerate("EDCBA")]
    found = read(*seasons)
    first, later, last = (
        club(found, name, season, "strength")[0] for name, season in zip("DCA", (2011, 2012, 2014), strict=True)
    )
    assert first < later < last and first < 0 < last


def test_a_cup_tie_does_not_make_a_club_a_national_team(league, read):
    seasons = [league(year, meetings=4) for year in (2010, 2011, 2012)]
    cup = pd.DataFrame({"Div": "E1", "Date": ["2011-05-25"], "HomeTeam": "A", "AwayTeam": "B", "Season": 2010})
    alone, mixed = (read(*tables) for tables in (seasons, [*seasons, cup.assign(FTHG=1, FTAG=1)]))
    doubts = [club(found, "A", 2012, "strength_doubt") for found in (alone, mixed)]
    assert doubts[1] == approx(doubts[0], rel=0.02)
