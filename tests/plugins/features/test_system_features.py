"""The features that betting systems use, beside pandas and real league tables."""

import numpy as np
import pandas as pd
import pytest

import simulator


def by_club(found):
    """A row for each club in each match, with its own features."""
    parts = []
    for side, own, other in (("home", "FTHG", "FTAG"), ("away", "FTAG", "FTHG")):
        part = found.filter(regex=f"^{side}_|^h2h_").rename(
            columns=lambda name, side=side: name.removeprefix(f"{side}_")
        )
        opponent = found["away" if side == "home" else "home"]
        about = {"club": found[side], "opponent": opponent, "venue": side, "date": found["date"]}
        parts.append(pd.concat([part, pd.DataFrame(about | {"own": found[own], "other": found[other]})], axis=1))
    return pd.concat(parts).sort_values("date", kind="stable", ignore_index=True)


def same(found, expected):
    np.testing.assert_allclose(found, expected.astype(float))
    assert expected.isna().any() and expected.nunique() > 1


def test_trends(league, read):
    clubs = by_club(read(league(2010), league(2011), options={"trends": {"matches": 4, "line": 3.5}}))
    own, other, club = clubs["own"], clubs["other"], clubs["club"]
    events = {"win": own > other, "draw": own == other, "loss": own < other, "btts": (own > 0) & (other > 0)}
    events |= {"over": own + other > 3.5, "clean_sheet": other == 0, "scoreless": own == 0}
    for name, happened in events.items():
        for prefix, keys in (("", [club]), ("venue_", [club, clubs["venue"]])):
            share = happened.astype(float).groupby(keys).transform(lambda each: each.rolling(4).mean().shift())
            same(clubs[f"{prefix}{name}_share"], share)
    runs = {"drawing": own == other, "winless": own <= other, "scoring": own > 0, "scoreless": own == 0}
    for name, goes_on in (runs | {"clean_sheet": other == 0}).items():
        length = goes_on.groupby([club, (~goes_on).groupby(club).cumsum()]).cumsum()
        same(clubs[f"{name}_streak"], length.groupby(club).shift())
    last = {"won": own > other, "drew": own == other, "lost": own < other, "points": 3 * (own > other) + (own == other)}
    for name, values in (
        last | {"goals_for": own, "goals_against": other, "at_home": clubs["venue"] == "home"}
    ).items():
        same(clubs[f"last_{name}"], values.astype(float).groupby(club).shift())


def test_meetings(league, read):
    clubs = by_club(read(league(2010), league(2012, name="E1"), options={"meetings": {"matches": 2}}))
    own, other, pair = clubs["own"], clubs["other"], [clubs["club"], clubs["opponent"]]
    counts = {"wins": own > other, "draws": own == other, "btts": (own > 0) & (other > 0), "overs": own + other > 2.5}
    for name, values in (counts | {"goals": (own + other) / 2, "goals_for": own / 2}).items():
        same(
            clubs[f"h2h_{name}"],
            values.astype(float).groupby(pair).transform(lambda each: each.rolling(2).sum().shift()),
        )
    same(clubs["h2h_last_won"], (own > other).astype(float).groupby(pair).shift())
    same(clubs["h2h_last_goals_for"], own.groupby(pair).shift())
    assert clubs["h2h_meetings"].equals(own.groupby(pair).cumcount().astype(float))


def test_the_round_survives_a_postponement_and_two_matches_in_a_matchday(games, read):
    found = read(
        games(
            ("2010-08-07", "A", "B", 1, 0),
            ("2010-08-07", "C", "D", None, None),
            ("2010-08-14", "C", "A", 1, 0),
            ("2010-08-14", "D", "B", 1, 0),
            ("2010-08-16", "A", "D", 1, 0),
            ("2010-08-21", "B", "A", 1, 0),
        )
    )
    assert found["round"].tolist() == [1, 1, 2, 2, 3, 4]


ARRIVAL = ["new_to_league", "promoted", "relegated"]
STAYED, UP, DOWN, NEW = [0, 0, 0], [1, 1, 0], [1, 0, 1], [1, None, None]


@pytest.mark.parametrize(
    ("names", "divisions", "expected"),
    [
        (["E0", "E1"], [], {"A": STAYED, "E": UP, "D": DOWN, "I": UP}),
        (["E0", None], [], {"A": STAYED, "E": UP}),
        ([None, "E1"], [], {"F": STAYED, "D": NEW, "I": NEW}),
        (["top", "second"], [], {"E": NEW, "D": NEW}),
        (["top", "second"], [["top", "second"]], {"E": UP, "D": DOWN, "I": UP}),
    ],
)
def test_promotion_is_told_only_where_the_data_shows_it(league, read, names, divisions, expected):
    members = {2010: ("ABCD", "EFGH"), 2011: ("ABCE", "DFGI")}
    seasons = [league(year, each[at], name) for year, each in members.items() for at, name in enumerate(names) if name]
    found = read(*(each.assign(Country="England") for each in seasons), options={"calendar": {"divisions": divisions}})
    columns = [f"home_{name}" for name in ARRIVAL]
    assert found.query("season == 2010")[columns].isna().all(axis=None)
    for club, values in expected.items():
        rows = found[(found["season"] == 2011) & (found["home"] == club)][columns]
        np.testing.assert_equal(rows.to_numpy(), np.array([values] * 3, float))


def test_real_promotions_and_rounds(shared):
    files = [shared / f"data/football-data/{season}/{name}.csv" for season in ("2122", "2223") for name in ("E0", "E1")]
    found = simulator.features({"strategies": {"s": {"pick": "all"}}}, data=files).query("season == 2022")
    up = {"Fulham", "Bournemouth", "Nott'm Forest", "Wigan", "Rotherham", "Sunderland"}
    assert set(found.query("home_promoted == 1")["home"]) == up
    assert set(found.query("away_relegated == 1")["away"]) == {"Burnley", "Watford", "Norwich"}
    assert found.groupby("league")["round"].max().tolist() == [38, 46]


def test_a_price_has_moved_only_once_there_are_two(games):
    prices = {"B365H": 2.0, "B365D": 3.5, "B365A": 4.0, "B365CH": 1.8, "B365CD": 3.5, "B365CA": 5.0}
    scenario = {
        "features": {"price-moves": {"odds": "bet365"}},
        "models": {"m": {"type": "logistic", "features": "price-moves"}},
    }
    matches, names = games(("2010-08-07", "A", "B", 1, 0)).assign(**prices), ["home", "draw", "away"]
    early, close = (simulator.features(scenario, data=matches, set={"betting.at": at}) for at in ("early", "close"))
    assert early.filter(regex="price").isna().all(axis=None)
    assert close[[f"{name}_price_move" for name in names]].to_numpy().tolist() == [[-0.1, 0, 0.25]]


def test_a_pattern_never_reaches_these_sets():
    seen = set()

    class Looking(simulator.Model):
        def fit(self, history):
            seen.update(history.feature_names)

        def predict(self, fixtures):
            return np.full((len(fixtures), 3), 1 / 3)

    models = {"m": {"type": Looking, "features": ["*streak*", "round"]}}
    simulator.run({"data": {"synthetic": {"teams": 4, "seasons": 2}}, "models": models})
    assert {name for name in seen if not name.startswith(("home_", "away_"))} == {
        "round",
        *(f"{name}_streak_diff" for name in ("winning", "unbeaten", "losing")),
    }


def test_the_list_gives_every_name_a_meaning_of_its_own(command):
    done, listed, about = command("features", "--list"), {}, None
    for line in filter(None, done.out.splitlines()):
        if line.startswith(" "):
            name, listed[name] = line.split(maxsplit=1)
            assert listed[name] != about, name
        else:
            about = line.partition(": ")[2]
    table = simulator.features(
        {"data": {"synthetic": {"teams": 4, "seasons": 1}}, "strategies": {"s": {"pick": "all"}}}
    )
    assert {*table.columns[1:], "odds", "home_price_move", "price_lean"} <= listed.keys()
    assert listed["away_drawing_streak"] == "Draws in a row (away team)"
