import numpy as np
import pandas as pd
import pytest

from simulator.data.join.matcher import pair_matches
from simulator.data.join.schedule import Schedule

OURS = [("Man United", "Leeds"), ("Man City", "Wolves"), ("Arsenal", "Tottenham"), ("Dundee", "Hearts")]


def schedule(table, scores=True):
    goals = (table["FTHG"].to_numpy(float), table["FTAG"].to_numpy(float)) if scores else None
    names = (table[column].to_numpy(object) for column in ("HomeTeam", "AwayTeam", "Div"))
    return Schedule.of(table["Date"].to_numpy("datetime64[D]"), *names, goals)


def renamed(table, name=lambda club: club.encode().hex()):
    return table.assign(HomeTeam=table["HomeTeam"].map(name), AwayTeam=table["AwayTeam"].map(name))


def one_day(pairs, day="2023-08-12"):
    return schedule(pd.DataFrame(pairs, columns=["HomeTeam", "AwayTeam"]).assign(Date=day, Div=""), scores=False)


@pytest.mark.parametrize("scores", [True, False])
def test_names_that_share_nothing_are_paired_by_the_schedule(season_table, scores):
    ours, random = season_table(), np.random.default_rng(0)
    theirs = renamed(ours.sample(frac=0.8, random_state=1))
    theirs["Date"] = theirs["Date"].to_numpy("datetime64[D]") + random.choice([-1, 0, 0, 0, 0, 1], len(theirs))
    assert pair_matches(schedule(theirs, scores), schedule(ours)).tolist() == theirs.index.tolist()


def test_the_schedule_overrules_the_spelling(season_table):
    ours = season_table()
    clubs = sorted(set(ours["HomeTeam"]))
    theirs = renamed(ours, dict(zip(clubs, np.roll(clubs, 1).tolist(), strict=True)))
    assert pair_matches(schedule(theirs), schedule(ours)).tolist() == ours.index.tolist()


def test_another_league_with_the_same_names_and_days_is_not_paired(season_table):
    ours, women = season_table(), season_table(seed=5).assign(Div="W")
    found = pair_matches(schedule(pd.concat([ours, women])), schedule(ours))
    assert found.tolist() == [*ours.index, *[-1] * len(women)]


def test_two_leagues_with_one_schedule_are_told_apart_only_by_their_scores(season_table):
    one = season_table()
    twin = renamed(one, lambda club: f"{club[::-1]}").assign(Div="T", FTHG=one["FTAG"] + 1)
    ours, theirs = schedule(pd.concat([one, twin])), renamed(one)
    assert (pair_matches(schedule(theirs, scores=False), ours) == -1).all()
    assert pair_matches(schedule(theirs), ours).tolist() == one.index.tolist()


@pytest.mark.parametrize(
    ("row", "match"),
    [
        (("Manchester Utd", "Leeds United"), 0),
        (("Manchester City", "Wolves"), 1),
        (("ARSENAL", "Spurs"), 2),
        (("Arsenal", "Leeds"), -1),
        (("Tottenham", "Arsenal"), -1),
        (("Arsenal Women", "Tottenham Women"), -1),
        (("Arsenal U21", "Tottenham"), -1),
        (("Lakers", "Celtics"), -1),
    ],
)
def test_a_single_row_needs_one_name_that_is_plain(row, match):
    assert pair_matches(one_day([row]), one_day(OURS)).tolist() == [match]


def test_a_day_off_is_allowed_only_with_both_names():
    theirs = one_day([("Man Utd", "Leeds"), ("Arsenal", "Spurs")], "2023-08-13")
    assert pair_matches(theirs, one_day(OURS)).tolist() == [0, -1]
    assert pair_matches(one_day(OURS, "2023-08-14"), one_day(OURS)).tolist() == [-1] * 4
