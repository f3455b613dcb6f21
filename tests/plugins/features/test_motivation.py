from math import exp

import numpy as np
import pytest
from pytest import approx

TEAMS = "ABCDEFGHIJKL"


def test_races_equal_a_direct_reading_of_the_table(league, read):
    found = read(league(teams=TEAMS))
    for _, day in found.groupby("Date"):
        played = day["home_played"].iloc[0]
        left = 22 - played
        points = np.concatenate([day["home_points"], day["away_points"]])
        projected = points + left * (points + 15 * 1.37) / (played + 15)
        order = sorted(projected, reverse=True)
        for own, match in zip(projected, day.itertuples(), strict=False):
            gaps = {n: own - order[n] if own >= order[n - 1] else order[n - 1] - own for n in range(1, 12)}
            near = {n: exp(-(gap**2) / (2 * 1.8**2 * left) - (left - 1) / 8) * (played >= 4) for n, gap in gaps.items()}
            races = [max(near[n] for n in lines) for lines in ((1, 2), (3, 4, 5, 6), (8, 9, 10))]
            assert [match.home_title_race, match.home_upper_race, match.home_relegation_fight] == approx(races)
            assert (match.home_motivation, match.home_matches_left) == approx((max(races), left))


def test_a_runaway_leader_has_nothing_to_play_for(league, read):
    matches = league(teams=TEAMS, gap=0)
    matches.loc[matches["HomeTeam"] == "A", "FTHG"] = matches.loc[matches["AwayTeam"] == "A", "FTAG"] = 9
    last = read(matches).tail(6)
    assert last.loc[last["away"] == "A", "away_motivation"].item() < 0.01 < 0.5 < last["home_motivation"].max()


@pytest.mark.parametrize(("teams", "length"), [("ABCDEF", 20), ("ABCDEFGH", 28)])
def test_a_seasons_length_is_learned_and_survives_one_that_was_cut_short(league, read, teams, length):
    found = read(league(2010, "ABCDEF", meetings=4), league(2011, "ABCDEF", meetings=1), league(2012, teams))
    assert found.groupby("season")["home_matches_left"].first().tolist() == [10, 20, length]
    assert not found.query("season == 2010 and home_played >= 10")["home_motivation"].any()
