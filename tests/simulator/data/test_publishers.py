"""Each publisher's layout, with invented clubs and numbers."""

import json

import numpy as np
import pytest

import simulator
from simulator import SimulatorError
from simulator.core.quotes import CLOSE, Listing
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator_plugins.sources import SOURCES

HOUR = 3600
nan = np.nan


def scores(matches):
    return np.c_[matches.home_goals, matches.away_goals]


def quoted(matches, bookmaker, moment, market="1x2", side="back"):
    quotes = matches.quotes[Listing(market, bookmaker, side)].as_of(moment)
    return np.c_[quotes.odds, quotes.line].tolist()


def test_understat(read):
    played = {"isResult": True, "h": {"title": "Ash"}, "a": {"title": "Birch"}, "goals": {"h": "2", "a": "0"}}
    played |= {"xG": {"h": "1.7", "a": "0.4"}, "datetime": "2023-08-12 15:00:00", "forecast": {"w": "0.7"}}
    coming = played | {"isResult": False, "datetime": "2023-08-19 15:00:00", "goals": {"h": None, "a": None}}
    text = json.dumps({"teams": {}, "dates": [played, coming]})
    matches = read(text, "La_liga_2023.json")
    np.testing.assert_equal((matches.stats, matches.extra), ({"home_xg": [1.7, nan], "away_xg": [0.4, nan]}, {}))
    assert (matches.league[0], matches.played.tolist(), np.isnat(matches.kickoff).all()) == ("SP1", [True, False], True)
    assert read(text, "La_liga_2023.json", league="Mine").league[0] == "Mine"
    with pytest.raises(SimulatorError, match="own xG"):
        read(text, known_before="forecast.w")


def test_fivethirtyeight(read):
    text = """date,league_id,league,team1,team2,spi1,spi2,prob1,prob2,probtie,score1,score2,xg1,xg2,nsxg1
2022-11-06,2411,Men,Ash,Birch,70,60,.5,.2,.3,2,1,1.5,0.5,1.1
2022-11-06,7921,Women,Ash,Cedar Women,50,40,.6,.2,.2,0,1,0.7,0.9,1.3"""
    matches = read(text, columns={"home_spi": "spi1"})
    assert (matches.home.tolist(), matches.away.tolist()) == (["Ash", "Ash Women"], ["Birch", "Cedar Women"])
    assert set(matches.extra) == {"home_spi", "spi2", "prob1", "prob2", "probtie"}
    assert set(matches.stats) == {"home_xg", "away_xg", "nsxg1"}
    for name, message in (("nsxg1", "known only after"), ("xg1", "already names")):
        with pytest.raises(SimulatorError, match=message):
            read(text, known_before=name)


def test_footystats(read):
    text = """timestamp,status,home_team_name,away_team_name,Pre-Match PPG (Home),home_ppg,home_team_goal_count,\
away_team_goal_count,home_team_shots,home_team_fouls,team_a_xg,odds_ft_home_team_win,odds_ft_draw,odds_ft_away_team_win
1691848800,complete,Ash,Birch,1.5,2.2,0,0,9,-1,0.00,2.1,3.4,3.6
1692453600,incomplete,Birch,Ash,1.0,1.1,0,0,-1,-1,0.00,0.00,0.00,0.00"""
    matches = read(text, "vale-league-matches-2023-to-2024-stats.csv")
    assert (matches.played.tolist(), matches.league[0], matches.notes) == ([True, False], "vale-league", ())
    np.testing.assert_equal(matches.early.odds("bookmaker"), [[2.1, 3.4, 3.6], [nan] * 3])
    np.testing.assert_equal(matches.extra, {"Pre-Match PPG (Home)": [1.5, 1]})
    np.testing.assert_equal(matches.stats, {"home_shots": [9, nan], "home_xg": [nan, nan]})


@pytest.mark.parametrize("second", ["xG", "xG.1"])
def test_fbref(read, second):
    matches = read(f"""Wk,Date,Home,xG,Score,{second},Away,Notes
1,2023-08-12,Ash,2.4,2–0,0.3,Birch,
,,,,,,,
2,2023-08-19,Cedar,1.1,1–0,1.7,Ash,Required Extra Time
3,2023-08-26,Birch,,3–0,,Cedar,Match awarded to Birch""")
    np.testing.assert_equal(matches.stats, {"home_xg": [2.4, 1.1, nan], "away_xg": [0.3, 1.7, nan]})
    assert (scores(matches).tolist(), matches.awarded.tolist()) == ([[2, 0], [0, 0], [3, 0]], [False, False, True])


RESULTS = """date,home_team,away_team,home_score,away_score,tournament,city,country,neutral
2022-12-14,North,South,2,1,Friendly,Aton,North,FALSE
2023-01-18,South,East,2,1,Cup,Beton,West,TRUE"""
SCORERS = """date,home_team,away_team,team,scorer,minute
2022-12-14,North,South,North,Alder,90+3
2023-01-18,South,East,South,Beech,90
2023-01-18,South,East,South,Beech,108
2023-02-18,North,East,North,Alder,108"""


def test_international_results_are_one_league_and_their_scorers_give_the_ninety_minutes(write):
    results, scorers = write(RESULTS, "results.csv"), write(SCORERS, "goalscorers.csv")
    alone = load(DataOptions(files=results))
    assert (set(alone.league), alone.season.tolist(), alone.neutral.tolist()) == (
        {"International"},
        [2022, 2023],
        [False, True],
    )
    assert [note.kind for note in alone.notes] == ["extra-time"]
    for options in (DataOptions(files=[results, scorers]), DataOptions(files=results, join=[{"files": scorers}])):
        matches = load(options)
        assert (scores(matches).tolist(), matches.stats) == ([[2, 1], [1, 1]], {})
        assert {note.kind for note in matches.notes} - {"unjoined"} == {"ninety"}


def test_openfootball(read):
    first = {"date": "2023-08-12", "time": "15:00", "team1": "Ash", "team2": "Birch"}
    played = first | {"score": {"ht": [1, 0], "ft": [1, 1], "et": [2, 1]}}
    text = json.dumps({"name": "Vale Cup 2023/24", "matches": [played, first | {"date": "2023-08-19", "score": {}}]})
    matches = read(text, "m.json", timezone="Europe/London")
    np.testing.assert_equal((scores(matches), matches.half_time_home_goals), ([[1, 1], [nan, nan]], [1, nan]))
    assert (matches.league[0], str(matches.kickoff[0])) == ("Vale Cup", "2023-08-12T14:00:00")


def event(time, **bookmakers):
    def market(key, outcomes):
        fields = ("name", "price", "point", "description")
        return {"key": key, "outcomes": [dict(zip(fields, each, strict=False)) for each in outcomes]}

    listed = [
        {"key": name, "last_update": f"2023-08-12T{time}:00Z", "markets": [market(*each) for each in markets.items()]}
        for name, markets in bookmakers.items()
    ]
    match = {
        "sport_key": "soccer_epl",
        "commence_time": "2023-08-12T15:00:00Z",
        "home_team": "Ash",
        "away_team": "Birch",
    }
    return match | {"bookmakers": listed}


H2H = {"h2h": [("Birch", 3.6), ("Ash", 2.1), ("Draw", 3.4)]}


def test_the_odds_apis_plain_betfair_is_the_exchange(read):
    matches = read(json.dumps([event("09:00", betfair=H2H)]))
    assert list(matches.quotes) == [Listing("1x2", "betfair-exchange")]


def test_an_event_with_no_bookmakers_withdraws_its_prices(read):
    events = {"09:00": event("09:00", pinnacle=H2H), "12:00": event("12:00")}
    responses = (json.dumps({"timestamp": f"2023-08-12T{time}:00Z", "data": [each]}) for time, each in events.items())
    matches = read("\n".join(responses))
    assert [quoted(matches, "pinnacle", hours * HOUR) for hours in (4, 2)] == [[[2.1, 3.4, 3.6, 0]], []]
    assert (list(matches.quotes), matches.notes) == ([Listing("1x2", "pinnacle")], ())


def test_an_odds_api_response(read):
    pinnacle = {
        "spreads": [("Ash", 2.1, -0.5), ("Birch", 1.8, 0.5)],
        "alternate_spreads": [("Ash", 2.08, -0.5), ("Birch", 1.82, 0.5), ("Ash", 3, -1), ("Birch", 1.4, 1)],
        "team_totals": [("Over", 3, 1.5, "Birch"), ("Under", 1.4, 1.5, "Birch")],
        "double_chance": [("Ash or Draw", 1.3), ("Birch or Draw", 1.8), ("Ash or Birch", 1.35)],
        "h2h_h1": H2H["h2h"],
    }
    exchange = H2H | {"h2h_lay": [("Ash", 2.2)]}
    matches = read(json.dumps([event("09:00", pinnacle=pinnacle, betfair_ex_uk=exchange, betfair_ex_eu=H2H)]))
    assert (matches.league.tolist(), matches.played.any()) == (["E0"], False)
    assert quoted(matches, "pinnacle", 6 * HOUR, "handicap") == [[3, 1.4, -1], [2.1, 1.8, -0.5]]
    assert quoted(matches, "pinnacle", HOUR, "away-totals") == [[3, 1.4, 1.5]]
    assert quoted(matches, "pinnacle", HOUR, "double-chance") == [[1.3, 1.35, 1.8, 0]]
    np.testing.assert_equal(quoted(matches, "betfair-exchange", HOUR, side="lay"), [[2.2, nan, nan, 0]])
    assert [note.reason for note in matches.notes] == ["'h2h_h1' is no market that the simulator offers: 3 not read"]


@pytest.mark.parametrize("one_file", [True, False])
def test_a_log_of_historical_responses_in_american_odds(write, tmp_path, one_file):
    american = {"h2h": [("Ash", -125), ("Birch", 350), ("Draw", 250)]}
    responses = {
        "10:00": event("09:00", a=american, b=american),
        "13:00": event("12:59", b=american),
        "14:00": event(""),
    }
    lines = [json.dumps({"timestamp": f"2023-08-12T{time}:00Z", "data": [each]}) for time, each in responses.items()]
    for number, text in enumerate(["\n".join(lines)] if one_file else [lines[0], "\n".join(lines[1:])]):
        write(text, f"log/{number}.jsonl")
    matches = load(DataOptions(files=tmp_path / "log"))
    assert [quoted(matches, "a", hours * HOUR) for hours in (5.5, 5, 2)] == [[], [[1.8, 3.5, 4.5, 0]], []]
    assert (quoted(matches, "b", 2 * HOUR), matches.notes) == ([[1.8, 3.5, 4.5, 0]], ())


def test_predict_takes_a_saved_response(write, season):
    history = write(
        "\n".join(["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG", *season("2022-08-10", "2023-05-01", ["Ash", "Birch", "C"])])
    )
    fixtures = write(json.dumps([event("09:00", pinnacle=H2H)]), "response.json")
    scenario = {"data": {"files": history}, "strategies": {"s": {"pick": "home", "odds": "pinnacle"}}}
    slip = simulator.predict(scenario, fixtures).slip
    assert slip.loc[slip["stake"] > 0, ["home", "selection", "odds"]].to_numpy().tolist() == [["Ash", "home", 2.1]]


def test_oddsharvester(read):
    def history(opening, *changes):
        later = [{"timestamp": f"2026-08-12T{time}:00", "odds": odds} for time, odds in changes]
        return {"opening_odds": {"timestamp": "2026-08-10T16:00:00", "odds": opening}, "odds_history": later}

    totals = {"odds_over": "1.80", "odds_under": "2.00", "bookmaker_name": "bwin", "period": "FullTime"}
    totals["odds_history_data"] = [history(2, ("14:00", 1.8), ("10:00", 1.85)), history(1.8, ("12:00", 1.95))]
    handicap = {"team1_handicap": "2.1", "team2_handicap": "1.8", "bookmaker_name": "bwin"}
    record = {"scraped_date": "2026-02-02 09:30:03 UTC", "match_date": "2023-08-12 15:00:00 UTC"}
    record |= {"home_team": "Ash", "away_team": "Birch", "home_score": "2", "away_score": "1"}
    record |= {"partial_results": "1:0, 0:1, 0:0, 5:4", "over_under_2_5_market": [totals]}
    record["asian_handicap_-0_5_market"] = [handicap, handicap | {"period": "FirstHalf"}]
    matches = read(json.dumps([record]), timezone="Europe/London")
    assert (scores(matches).tolist(), matches.closing.quote("bwin", "handicap").tolist()) == (
        [[1, 1]],
        [[2.1, 1.8, -0.5]],
    )
    found = [quoted(matches, "bwin", hours * HOUR, "totals") for hours in (48, 47, 5, 4, 2, 0)]
    assert found == [[[2, 1.8, 2.5]], [], [], [[1.85, 1.95, 2.5]], [[1.8, 1.95, 2.5]], [[1.8, 2, 2.5]]]
    struck_out = record | {"over_under_2_5_market": [totals | {"blocked_outcomes": ["odds_over", "odds_under"]}]}
    matches = read(json.dumps([struck_out]), timezone="Europe/London")
    assert [quoted(matches, "bwin", hours * HOUR, "totals") for hours in (3, 0)] == [[[1.85, 1.95, 2.5]], []]
    assert "there is no usable time: 6 not read" in [note.reason for note in read(json.dumps([record])).notes]
    before = read(json.dumps([record | {"scraped_date": "2023-08-12 12:00:00 UTC"}]))
    assert (before.played.any(), before.quotes[Listing("handicap", "bwin")].moment.tolist()) == (False, [3 * HOUR])


HUB = "EVENT_DATE,EVENT_ID,HOME_TEAM,AWAY_TEAM,HOME_SCORE,AWAY_SCORE,TOTAL_GOALS"
HUB += ",MARKET_NAME,RUNNER_NAME,HANDICAP,IS_WINNER"


def hub(match, *runners):
    prices = "BEST_BACK_PRICE_60_MIN_PRIOR,BEST_LAY_PRICE_60_MIN_PRIOR,BEST_BACK_KICK_OFF,BEST_BACK_PRICE_HALF_TIME"
    odds = (
        "Match Odds,Ash,0,1,2,2.1,2.1,1.2",
        "Match Odds,The Draw,0,0,3.6,3.8,3.7,6",
        "Match Odds,Birch,0,0,4,4.2,3.9,20",
    )
    return "\n".join([f"{HUB},{prices}", *(f"7/10/2023,1,{match},{runner}" for runner in (*odds, *runners))])


def test_betfair_hub(read):
    others = "Asian Handicap,Birch,0.5,0,1.9,2,,", "Correct Score,2 vs 1,0,1,9,10,,", "Half Time,Ash,0,1,2.7,2.8,,"
    matches = read(hub(",Birch/Fixtures 7 Oct,2,1,3", *others))
    assert (matches.describe(0), scores(matches).tolist()) == ("Ash v Birch on 2023-10-07", [[2, 1]])
    assert quoted(matches, "betfair-exchange", CLOSE) == [[2.1, 3.7, 3.9, 0]]
    assert quoted(matches, "betfair-exchange", HOUR, side="lay") == [[2.1, 3.8, 4.2, 0]]
    np.testing.assert_equal(quoted(matches, "betfair-exchange", HOUR, "handicap"), [[nan, 1.9, -0.5]])
    assert (
        quoted(matches, "betfair-exchange", HOUR, "correct-score")[0][
            matches.markets["correct-score"].selections.index("2-1")
        ]
        == 9
    )
    assert (matches.facts, len(matches.notes)) == ({}, 1)


@pytest.mark.parametrize("written", [",", "4.625,0.375", "1,4"])
def test_a_score_that_betfair_hub_lacks_comes_from_the_winners(read, written):
    runners = ["Over/Under 2.5 Goals,Over 2.5 Goals,0,1,2,2.1,,", "Asian Handicap,Ash,-0.5,1,2,2.1,,"]
    vague = read(hub(f"Ash,Birch,{written},5", *runners))
    assert (vague.home_goals > vague.away_goals).all()
    assert {listing.market for listing in vague.quotes if vague.settles(listing.market)[0]} == {"1x2", "totals"}
    exact = read(hub(f"Ash,Birch,{written},5", *runners, "Both teams to Score?,No,0,1,2,2.1,,"))
    assert (scores(exact).tolist(), exact.settles("handicap")[0]) == ([[5, 0]], True)


def test_fbrefs_columns_in_reverse(read):
    assert read("Away,xG,Score,xG,Home,Date\nBirch,0.3,2–0,2.4,Ash,2023-08-12").stats["home_xg"].tolist() == [2.4]


def test_a_score_that_is_known_in_part_gives_way_to_a_whole_one(write):
    paths = [write(hub(f"Ash,Birch,{score},5"), f"{name}.csv") for name, score in (("a", ","), ("b", "5,0"))]
    assert scores(load(DataOptions(files=paths, league="X"))).tolist() == [[5, 0]]


@pytest.mark.parametrize("name", sorted(SOURCES.keys() - {"synthetic"}))
def test_each_source_passes_the_plugin_check(name):
    simulator.check(name)
