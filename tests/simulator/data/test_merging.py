import random

import numpy as np
import pytest

from simulator.core.dataset import Dataset
from simulator.core.errors import SimulatorError
from simulator.core.quotes import EARLY
from simulator.data.fixtures import load_fixtures, on_offer
from simulator.data.load import load
from simulator.data.options import DataOptions

HEADER = "Div,Date,HomeTeam,AwayTeam,FTHG,FTAG"


def table(*rows, more=""):
    return "\n".join([HEADER + more, *rows])


@pytest.mark.parametrize("league", ["E0", "Mine"])
def test_pasted_seasons_with_a_pause_and_a_july_start(read, season, league):
    rows = [
        *season("2018-07-20", "2019-05-12", "ABCDEF", league),
        *season("2019-08-09", "2020-03-09", "ABCDEG", league),
        *season("2020-06-17", "2020-08-02", "ABCDEG", league),
        *season("2020-09-12", "2021-05-23", "ABCDEH", league),
        *season("2021-08-14", "2022-05-22", "ABCDEH", league),  # nobody is promoted
    ]
    assert read(table(*rows)).season.tolist() == [2018] * 30 + [2019] * 60 + [2020] * 30 + [2021] * 30


@pytest.mark.parametrize(
    ("spans", "years"),
    [
        ([("2021-03-01", "2021-11-20", "ABCDEF"), ("2022-02-20", "2022-11-20", "ABCDEG")], [2021, 2022]),
        ([("2021-01-10", "2021-05-20", "ABCDEF"), ("2021-08-20", "2022-05-20", "ABCDEG")], [2020, 2021]),
        ([("2021-08-10", "2021-12-15", "ABCDEF"), ("2022-01-25", "2022-05-20", "ABCDEf2")], [2021, 2021]),
        ([("2021-08-01", "2022-07-10", "ABCDEF"), ("2022-08-01", "2023-06-01", "ABCDEF")], [2021, 2022]),
        ([("2020-09-11", "2021-05-30", "ABCDEF"), ("2021-07-23", "2022-05-29", "ABCDEF")], [2020, 2021]),
    ],
    ids=["calendar years", "starts in spring", "new name in winter", "hardly a break", "no new club"],
)
def test_seasons_of_an_unknown_league(read, season, spans, years):
    runs = [season(*span, league="Mine") for span in spans]
    assert read(table(*runs[0], *runs[1])).season.tolist() == [years[0]] * len(runs[0]) + [years[1]] * len(runs[1])


@pytest.mark.parametrize("label", ["2020/2021", "2020-21", "20/21", "2021", "2020", "2020.0", "Season 2020/21", "Oct"])
def test_a_season_column(read, label):
    rows = f"X,13/09/2020,A,B,1,0,{label}", f"X,13/05/2021,B,A,1,0,{label}"
    assert read(table(*rows, more=",Season")).season.tolist() == [2020, 2020]


@pytest.mark.parametrize("columns", [slice(None), slice(1, None)], ids=["named league", "unnamed league"])
def test_the_order_and_division_of_rows_changes_nothing(write, season, assert_same, tmp_path, columns):
    rows = season("2018-08-20", "2019-05-12") + season("2019-08-20", "2020-05-12", "ABCDEG")
    header, *rows = (",".join(row.split(",")[columns]) for row in [HEADER, *rows])
    whole = load(DataOptions(files=write("\n".join([header, *rows]), "all/a.csv")))
    random.Random(1).shuffle(rows)
    paths = [write("\n".join([header, *some]), f"{name}.csv") for name, some in (("b", rows[:40]), ("a", rows[20:]))]
    assert_same(load(DataOptions(files=paths)), whole)
    assert_same(load(DataOptions(files=paths[::-1])), whole)


def test_a_match_in_two_files_is_counted_once(write, tmp_path):
    write(table("E0,13/08/2023,Ash,Birch,,,2.2,3.3,3.5", more=",B365H,B365D,B365A"), "fixtures.csv")
    write(
        table("E0,13/08/2023,ASH,Birch ,1,0,2.1,3.4,3.6,7", "E0,20/08/2023,Ash,Birch,2,2", more=",B365H,B365D,B365A,HS")
    )
    matches = load(DataOptions(files=tmp_path))
    assert (matches.home.tolist(), matches.home_goals.tolist()) == (["Ash", "Ash"], [1, 2])
    assert (matches.early.odds("bet365")[0].tolist(), matches.stats["home_shots"][0]) == ([2.1, 3.4, 3.6], 7)
    assert [note.kind for note in matches.notes] == ["duplicate"]


@pytest.mark.parametrize("order", [slice(None), slice(None, None, -1)])
@pytest.mark.parametrize(
    ("columns", "market", "quotes", "kept"),
    [
        ("B365H,B365D,B365A", "1x2", ["2,3.4,3.8", "1.7,3.8,4.9"], [2, 3.4, 3.8]),
        ("B365H,B365D,B365A", "1x2", ["2,3.4,3.8", ",,"], [2, 3.4, 3.8]),
        ("B365H,B365D,B365A", "1x2", ["2.5,3.4,2.8", "2.8,3.4,2.5"], [2.8, 3.4, 2.5]),
        ("B365AHH,B365AHA,AHh", "handicap", ["1.8,2,-0.25", "2.05,1.85,-0.25"], [1.8, 2, -0.25]),
    ],
)
def test_of_two_quotes_the_one_with_the_larger_margin_is_kept_whole(read, order, columns, market, quotes, kept):
    matches = read(table(*(f"E0,13/08/2023,A,B,1,0,{quote}" for quote in quotes[order]), more=f",{columns}"))
    assert matches.early.quote("bet365", market)[0].tolist() == kept
    assert ("They differ" in matches.notes[0].reason) == (",," not in quotes)


def test_of_two_values_the_first_counts_and_a_note_says_so(write, tmp_path):
    write(table("E0,13/08/2023,A,B,1,0,0.4,2.0,,5", more=",HxG,AxG,HS,rain"), "a.csv")
    write(table("E0,13/08/2023,A,B,1,0,1.9,0.3,9,7", more=",HxG,AxG,HS,rain"), "b.csv")
    matches = load(DataOptions(files=tmp_path, known_before="rain"))
    found = {name: values[0] for name, values in (matches.stats | matches.extra).items()}
    assert found == {"home_xg": 0.4, "away_xg": 2.0, "home_shots": 9, "rain": 5}
    assert "the first home_xg counts" in matches.notes[0].reason


def test_two_scores_are_an_error_naming_both_places(write):
    paths = [write(table(f"E0,13/08/2023,A,B,{goals},0"), f"{goals}.csv") for goals in (1, 2)]
    with pytest.raises(SimulatorError, match=r"1-0 in .*1.csv, line 2 and 2-0 in .*2.csv, line 2"):
        load(DataOptions(files=paths))


def test_respellings_are_reported_and_mended_only_by_an_alias(read):
    text = table("E0,13/08/2023,Ashfield,B,1,0", "E0,20/08/2023,Ashfield,C,1,0", "E0,27/08/2023,Ashfeld,D,1,0")
    matches = read(text)
    assert set(matches.home) == {"Ashfield", "Ashfeld"}
    assert [(note.line, "`Ashfeld: Ashfield`" in note.reason) for note in matches.notes] == [(4, True)]
    assert set(read(text, aliases={"ashfeld": "Ashfield"}).home) == {"Ashfield"}


def test_names_stay_text_and_divisions_share_a_country(read):
    matches = read(table("E1,13/08/2022,=1+1,<b>x,1,0", "e0,13/08/2023,=1+1,NA,1,0"))
    assert (set(matches.home), set(matches.away), set(matches.country)) == ({"=1+1"}, {"<b>x", "NA"}, {"England"})


@pytest.fixture
def fixtures(read, write, season, registry):
    teams = ["Ash", "Birch", "Cedar", "Damson", "Elm", "Fir"]
    history = read(table(*season("2022-08-10", "2023-04-30", teams), *season("2022-08-10", "2023-04-30", league="E1")))
    source = DataOptions(aliases={"The Elms": "Elm"})
    return lambda text: (history, load_fixtures(write(text, "next.csv"), source, registry, history))


def test_fixtures_follow_the_history_and_hold_nothing_from_after_kick_off(fixtures):
    rows = "E0,06/05/2023,ASH,the elms,1,0,9,2,3.4,4,2,3.4,4", "E0,12/08/2023,Gum,Ash,0,0", "I1,06/05/2023,X,Y"
    history, found = fixtures(table(*rows, more=",HS,B365H,B365D,B365A,PSCH,PSCD,PSCA"))
    assert (found.home.tolist(), found.away.tolist()) == (["Ash", "Gum"], ["Elm", "Ash"])
    assert found.season.tolist() == [2022, 2023]
    assert not (found.played.any() or found.stats or on_offer(found, EARLY).closing.books)
    both = Dataset.concatenate([history, found])
    assert (len(both), both.played.sum()) == (62, 60)
    np.testing.assert_array_equal(both.early.odds("bet365")[-3:], [[np.nan] * 3, [2, 3.4, 4], [np.nan] * 3])


def test_fixtures_without_a_league_take_their_teams(fixtures):
    _, found = fixtures("date,home,away\n2023-05-06,ash,The Elms\n2023-05-07,A,B")
    assert (found.league.tolist(), found.country.tolist()) == (["E0", "E1"], ["England"] * 2)
    with pytest.raises(SimulatorError, match=r"line 2.*Add a league column"):
        fixtures("date,home,away\n2023-05-06,Ash,B")


def test_a_fixture_list_of_other_leagues(fixtures):
    with pytest.raises(SimulatorError, match=r"no match of the scenario's leagues \(E0, E1\). It has I1"):
        fixtures(table("I1,06/05/2023,X,Y"))
