import numpy as np
import pytest

import simulator
from simulator import SimulatorError

SCENARIO = {"strategies": {"s": {"pick": "home", "stake": "flat"}}}


def slip(fixtures, past, **data):
    prediction = simulator.predict(SCENARIO | {"data": {"files": past, **data}}, fixtures.assign(FTHG=None, FTAG=None))
    return prediction.slip.query("stake > 0")[["home", "away", "odds"]].values.tolist(), prediction.warnings


def test_a_club_that_can_only_be_one_is_read_as_that_one(season_table):
    table = season_table()
    past, coming = table[:-6], table[-6:]
    respelt = coming.assign(HomeTeam=[*(f"{club} FC" for club in coming["HomeTeam"][:5]), "The Blues"])
    bets, warnings = slip(respelt, past)
    assert bets == slip(coming, past)[0] and len(warnings) == 6


def test_nothing_is_staked_on_a_name_that_is_no_club_of_the_league(season_table):
    table = season_table()
    past, coming = table[:-6], table[-2:].assign(HomeTeam=["Qqq", table["HomeTeam"].iloc[-1]])
    bets, [warning] = slip(coming, past)
    assert [bet[0] for bet in bets] == [table["HomeTeam"].iloc[-1]] and "its match is left out" in warning
    assert len(slip(coming, past, aliases={"Qqq": "Qqq"})[0]) == 2
    with pytest.raises(SimulatorError, match="'Qqq' is no club of"):
        slip(coming[:1], past)


def test_at_the_start_of_a_season_a_newcomer_is_bet_on_and_a_misspelling_is_not(season_table):
    table = season_table()
    past, coming = table[:-132], table[-132:-126].copy()
    assert len(slip(coming, past)[0]) == 6
    row = coming.index[coming["HomeTeam"].isin(past["HomeTeam"][-132:])][0]
    coming.loc[row, "HomeTeam"] += "e"
    assert len(slip(coming, past)[0]) == 5


def test_another_publishers_season_file_is_paired_by_its_played_matches(season_table):
    table = season_table()
    theirs = table[-132:].assign(Div="First Division")
    theirs[["HomeTeam", "AwayTeam"]] = theirs[["HomeTeam", "AwayTeam"]].map(lambda club: club.encode().hex())
    theirs.loc[theirs.index[-6:], ["FTHG", "FTAG"]] = np.nan
    found = simulator.predict(SCENARIO, theirs, data=table[:-6]).slip
    assert found["home"][::3].tolist() == table["HomeTeam"][-6:].tolist()


def test_a_joined_source_gives_the_fixtures_its_columns(season_table):
    table, seen = season_table(), []

    class Reader(simulator.Forecaster):
        def predict(self, fixtures):
            seen[:] = fixtures.extra["rating"]
            return [None] * len(fixtures)

    ratings = table[["Date", "HomeTeam", "AwayTeam"]].assign(rating=table.index)
    data = {"files": table[:-6], "join": {"files": ratings, "known_before": "rating"}}
    simulator.predict({"data": data, "models": {"m": Reader}}, table[-6:])
    assert seen == table.index[-6:].tolist()
