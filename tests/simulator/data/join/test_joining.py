import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator.core.quotes import CLOSE, EARLY, Listing, Quotes
from simulator.data.join.merging import Merger
from simulator.data.load import load
from simulator.data.options import DataOptions

MATCH = {"Date": "2023-08-19", "HomeTeam": "Ash", "AwayTeam": "Oak", "FTHG": 1, "FTAG": 0}


def one(**columns):
    return pd.DataFrame([MATCH | columns])


def joined(ours, *others):
    return load(DataOptions(files=ours, join=list(others)), cache=False)


def reasons(data):
    return " ".join(note.reason for note in data.notes)


@pytest.fixture
def xg(season_table):
    table = season_table()
    names = {side: table[column].map(lambda club: f"FC {club[::-1]}") for side, column in SIDES.items()}
    return pd.DataFrame({"date": table["Date"], **names, "home_xg": table.index / 100, "away_xg": 1.0})


SIDES = {"home": "HomeTeam", "away": "AwayTeam"}


def test_a_folder_of_files_with_no_league_or_score_adds_columns_and_no_match(season_table, xg, tmp_path):
    for year, part in xg.groupby(xg["date"].str[:4]):
        part.to_csv(tmp_path / f"xg-{year}.csv", index=False)
    ours = season_table()[:400]
    data = joined(ours, tmp_path)
    assert len(data) == 400 and set(data.league) == set(ours["Div"])
    assert data.stats["home_xg"].tolist() == (ours.index / 100).tolist()


def test_the_first_source_counts_and_both_sides_come_from_one():
    data = joined(one(), one(home_xg=0.4, away_xg=2.0), one(home_xg=1.9, away_xg=0.3))
    assert (data.stats["home_xg"], data.stats["away_xg"]) == (0.4, 2.0) and "differ on" in reasons(data)
    assert np.isnan(joined(one(home_xg=0.4, away_xg=None), one(home_xg=1.9, away_xg=0.3)).stats["away_xg"])


def test_a_score_is_never_taken():
    data = joined(one(), one(FTHG=3, HTHG=2, HTAG=0))
    assert data.home_goals == 1 and np.isnan(data.half_time_home_goals) and "3-0 here, and 1-0" in reasons(data)


def test_a_column_known_afterwards_does_not_fill_one_known_before():
    ours = pd.concat([one(form=None), one(Date="2023-08-26", HomeTeam="Oak", AwayTeam="Ash", form=1)])
    data = load(DataOptions(files=ours, known_before="form", join=one(form=7)), cache=False)
    assert np.isnan(data.extra["form"][0]) and "form is left out" in reasons(data)


def test_prices_kick_offs_and_neutral_ground_are_added_but_not_replaced():
    theirs = one(B365H=2.1, B365D=3.3, B365A=3.7, PSH=2.05, PSD=3.5, PSA=3.9, Date="2023-08-19 15:00Z", neutral=True)
    data = joined(one(B365H=2.0, B365D=3.4, B365A=3.8), theirs)
    assert data.early.odds("bet365").tolist() == [[2.0, 3.4, 3.8]] and "different prices from bet365" in reasons(data)
    assert data.early.odds("pinnacle").tolist() == [[2.05, 3.5, 3.9]]
    assert data.kickoff == np.datetime64("2023-08-19T15:00") and data.neutral
    assert np.isnat(joined(one(), one(Date="2023-08-18 15:00Z")).kickoff)


@pytest.mark.parametrize(
    ("ours", "theirs", "hours"),
    [("13:00", "15:00", [22]), ("17:00", "15:00", [24, 1]), ("", "15:00", [24, 1]), ("15:00", "", [24, 1])],
)
def test_a_timed_quote_is_known_no_sooner_than_either_kick_off_allows(ours, theirs, hours):
    ours, theirs = (joined(one(Date=f"2023-08-19 {time}")) for time in (ours, theirs))
    moments, listing = np.array([EARLY, 86400, 3600, CLOSE]), Listing("1x2", "pinnacle")
    theirs = replace(theirs, quotes={listing: Quotes(np.zeros(4, int), np.zeros(4), moments, np.full((4, 3), 2.9))})
    merged = Merger(ours, theirs, np.array([0])).merged()
    assert (merged.quotes[listing].moment / 3600).tolist() == [EARLY, *hours, CLOSE]


def test_the_command_shows_pairs_coverage_and_every_row_left_out(command, season_table, xg):
    season_table().to_csv("all.csv", index=False)
    xg.loc[5, ["home", "away"]] = xg.loc[5, ["away", "home"]].tolist()
    xg.loc[400, "date"] = str(np.datetime64(xg.loc[400, "date"]) + 3)
    xg.to_csv("xg.csv", index=False)
    shown = command("data", "all.csv", "--join", "xg.csv").out
    assert "526 of its 528" in shown and xg["home"][0] in shown and "other way round" in shown and "the date" in shown
    report = json.loads(command("data", "all.csv", "--join", "xg.csv", "--json").out)  # from the cache
    assert [season["joined"] for season in report["joins"][0]["seasons"]] == [131, 132, 132, 131]
    assert [note["line"] for note in report["notes"] if note["kind"] == "unjoined"] == [7, 402]


def test_a_run_warns_of_poor_coverage_only_in_its_own_seasons(season_table, xg):
    scenario = {"data": {"files": season_table(), "join": [xg[-200:]]}, "models": {"m": "market"}}
    assert "joined to only 200 of the 396 matches" in simulator.run(scenario).warnings[0]
    assert simulator.run(scenario, set={"betting.seasons": "2018"}).warnings == []


@pytest.mark.parametrize(
    ("source", "file", "shared_matches"),
    [
        ("understat", "understat/big5_2014_2025.csv", 1372),
        ("fivethirtyeight", "fivethirtyeight/spi_played_union.csv", 1372),
    ],
)
def test_real_sources_need_no_alias(shared, source, file, shared_matches):
    files = [shared / f"data/football-data/{year}/{league}.csv" for year in ("1718", "1819") for league in ("E0", "D1")]
    data = joined(files, shared / "data/sources" / file)
    key = pd.read_csv(shared / "data/sources/names/key_to_football_data.csv").query("source == @source")
    key, [join] = dict(zip(key["name"], key["football_data_name"], strict=True)), data.joins
    assert len(data) == join["joined"] == shared_matches
    assert all(key[pair["theirs"]] == pair["ours"] for pair in join["clubs"])
