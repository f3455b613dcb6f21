import numpy as np
import pytest
from scipy.stats import spearmanr

TEAMS = "ABCDEFGHIJKL"


def test_a_race_is_on_when_simulated_seasons_leave_it_open(league, read):
    """The rest of each season is played 400 times, from the points so far and a plain chance of each result."""
    found, random = read(*(league(year, TEAMS, gap=0.05) for year in range(2010, 2016))), np.random.default_rng(0)
    said, open_ = [], []
    for (_, played), day in found[found["home_played"].between(16, 19)].groupby(["season", "home_played"]):
        points = np.concatenate([day["home_points"], day["away_points"]])
        final = points + random.choice([3, 1, 0], (400, 12, 22 - int(played)), p=[0.37, 0.26, 0.37]).sum(axis=2)
        place = (-final - random.random(final.shape)).argsort(axis=1).argsort(axis=1) + 1
        for race, lines in (("title_race", (1, 2)), ("relegation_fight", (8, 9, 10))):
            above = np.array([(place <= line).mean(axis=0) for line in lines])
            open_ += list((above * (1 - above)).max(axis=0))
            said += [*day[f"home_{race}"], *day[f"away_{race}"]]
    said, open_ = np.array(said), np.array(open_)
    assert spearmanr(said, open_).statistic > 0.85
    assert said[open_ == 0].mean() < 0.05 and said[open_ > 0.2].mean() > 0.4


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
