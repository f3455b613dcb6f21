"""The sets that count: table, form, shots and columns."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx


def sides(matches):
    """A row for each club in each match, with the features of its own side."""
    parts = []
    for side, us, them in (("home", "H", "A"), ("away", "A", "H")):
        own = matches.filter(regex=f"^{side}_").rename(columns=lambda name: name[5:])
        scored, conceded = matches[f"FT{us}G"], matches[f"FT{them}G"]
        facts = {"club": matches[side].astype(str), "side": side, "day": matches["Date"], "year": matches["season"]}
        facts |= {"scored": scored, "conceded": conceded, "difference": scored - conceded}
        parts.append(own.assign(**facts, won=3 * (scored > conceded) + (scored == conceded)))
    return pd.concat(parts).sort_values("day", ignore_index=True)


@pytest.mark.parametrize(("prefix", "by"), [("", []), ("venue_", ["side"])])
def test_table_equals_a_direct_count_and_starts_afresh(league, read, prefix, by):
    rows = sides(read(league(2010), league(2011), league(2010, "IJKLMN", "E1")))
    groups = rows.groupby(["club", "year", *by])
    played, before = (
        groups.cumcount(),
        groups[["won", "scored", "conceded"]].cumsum() - rows[["won", "scored", "conceded"]],
    )
    assert (rows[f"{prefix}played"] == played).all() and (rows[f"{prefix}points"] == before["won"]).all()
    for name, column, neutral in (("points", "won", 1.37), ("goals_against", "conceded", 1.33)):
        assert rows[f"{prefix}{name}_per_game"].tolist() == approx((before[column] / played).fillna(neutral).tolist())


def test_position_is_by_points_then_difference_then_goals_in_the_clubs_own_league(league, read):
    rows = sides(read(league(2010), league(2010, "IJKLMN", "E1"), league(2011, "ABCDEFGI")))
    for row in rows.itertuples():
        season = rows[(rows["year"] == row.year) & (rows["day"] < row.day)]
        if row.year == 2010:
            season = season[(season["club"] < "I") == (row.club < "I")]
        table = season.groupby("club")[["won", "difference", "scored"]].sum().apply(tuple, axis=1)
        assert row.position == 1 + (sum(each > table[row.club] for each in table) if len(season) else 0)


@pytest.mark.parametrize(("prefix", "by"), [("", []), ("venue_", ["side"])])
def test_form_equals_rolling_and_weighted_means(league, read, prefix, by):
    rows = sides(read(league(), options={"form": {"matches": 3, "half_life": 5}}))
    for _, club in rows.groupby(["club", *by]):
        recent = club["scored"].rolling(3, min_periods=1).mean().shift().fillna(1.33)
        weighted = pd.Series([1.37, *club["won"][:-1]]).ewm(halflife=5, adjust=False).mean()
        assert club[f"{prefix}form_goals_for"].tolist() == approx(recent.tolist())
        assert club[f"{prefix}weighted_points"].tolist() == approx(weighted.tolist())


def test_streaks(games, read):
    scores = [(1, 0), (2, 0), (1, 1), (0, 1), (0, 3), (0, 0)]
    days = pd.date_range("2010-08-07", periods=6, freq="7D").astype(str)
    found = read(games(*((day, "A", "B", *score) for day, score in zip(days, scores, strict=True))))
    assert found["home_winning_streak"].tolist() == found["away_losing_streak"].tolist() == [0, 1, 2, 0, 0, 0]
    assert found["home_unbeaten_streak"].tolist() == [0, 1, 2, 3, 0, 0]


def test_friday_and_monday_are_both_read_from_thursday_and_both_count(games, read):
    friday, monday, later = read(
        games(("2010-08-06", "A", "B", 2, 0), ("2010-08-09", "A", "C", 1, 1), ("2010-08-14", "A", "B", 0, 0))
    ).itertuples()
    for name in ("home_points", "home_elo", "home_strength", "home_form_points"):
        assert getattr(friday, name) == getattr(monday, name)
    assert (friday.home_rest_days, monday.home_rest_days, monday.away_rest_days) == (14, 3, 14)
    assert (later.home_rest_days, later.away_rest_days) == (5, 8)
    assert (later.home_played, later.home_points, later.home_winning_streak, later.home_unbeaten_streak) == (2, 4, 0, 2)


def test_an_awarded_match_counts_in_the_table_only(league, read):
    matches = league().assign(HTHG=0.0, HTAG=0.0)
    matches.loc[8, ["FTHG", "FTAG", "HTHG", "HTAG"]] = 3, 0, np.nan, np.nan
    awarded, without = (sides(read(each)) for each in (matches, matches.drop(8)))
    after, never = (rows[rows["club"] == matches["HomeTeam"][8]].iloc[-1] for rows in (awarded, without))
    assert (after["points"], after["played"]) == (never["points"] + 3, never["played"] + 1)
    learned = ["elo", "pi", "goals_slow", "strength", "weighted_points", "shots_for"]
    assert after[learned].tolist() == approx(never[learned].tolist())


def test_shots_are_weighted_means_for_and_against(games, read):
    matches = games(("2010-08-07", "A", "B", 0, 0), ("2010-08-14", "B", "A", 0, 0)).assign(HS=20, AS=6)
    second = read(matches, options={"shots": {"half_life": 1}}).iloc[1]
    assert second[["home_shots_for", "home_shots_against", "shots_for_diff"]].tolist() == approx([9, 16, -7])


def test_own_columns_are_used_at_once_only_if_known_before(games, read):
    matches = games(*((f"2010-08-{day}", "A", "B", 0, 0) for day in (14, 21, 28)))
    matches = matches.assign(Rain=[2, 4, np.nan], HomePasses=[400, 500, 0], AwayPasses=[300, np.nan, 0])
    found = read(matches.rename(columns={"Rain": "rain"}), known_before="rain")
    assert found["rain_x"].tolist() == approx([2, 4, np.nan], nan_ok=True)
    assert found["home_recent_passes"].tolist() == approx([np.nan, 400, (0.9 * 400 + 500) / 1.9], nan_ok=True)
    assert found["away_recent_passes"].tolist() == approx([np.nan, 300, 300], nan_ok=True)


def test_ratings_do_without_shots_or_prices(league, read):
    bare = pd.concat([league(2010), league(2011, "ABCDEFGZ")]).drop(columns=["HS", "AS", "HST", "AST", "HC", "AC"])
    found = read(bare, ask="past-prices").select_dtypes("number")
    found = found.drop(columns=found.filter(regex="last_|_share|_streak|h2h_|promoted|relegated|new_to"))
    assert np.isfinite(found).all(axis=None) and found["shots_slow_diff"].std() > 0
