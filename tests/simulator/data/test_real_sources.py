"""Other publishers' real files, against a plain pandas reading of each."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from simulator import SimulatorError
from simulator.core.quotes import Listing
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator.data.read.price_names import bookmaker_named


@pytest.fixture(scope="module")
def sources(shared):
    return shared / "data/sources"


@pytest.fixture
def loaded(registry):
    return lambda path, **options: load(DataOptions(files=path, **options), registry, cache=False)


def in_json(path, key):
    document = json.loads(path.read_text(encoding="utf-8"))
    return pd.json_normalize(document[key] if key else document)


def footystats(path):
    table = pd.read_csv(path)
    return table[["home_team_goal_count", "away_team_goal_count"]].where(table["status"] == "complete")


def scrapeop(path):
    table = pd.read_csv(path, sep=None, engine="python").drop_duplicates(["Date", "Home_id", "Away_id"])
    return table[["Score_home", "Score_away"]]


GOALS = {
    "understat/matches/*": lambda path: pd.read_csv(path)[["goals.h", "goals.a"]],
    "understat/json/*": lambda path: in_json(path, "data")[["goals.h", "goals.a"]],
    "understat/big5*": lambda path: pd.read_csv(path)[["home_goals", "away_goals"]],
    "fivethirtyeight/*": lambda path: pd.read_csv(path)[["score1", "score2"]],
    "footystats/*": footystats,
    "open-close-btts/*": lambda path: pd.read_csv(path)[["FTHG", "FTAG"]],
    "*/*results.csv": lambda path: pd.read_csv(path)[["home_score", "away_score"]],
    "assorted/fbref*": lambda path: pd.read_csv(path).dropna(how="all")["Score"].str.split("–", expand=True),
    "assorted/flashscore*": lambda path: pd.read_csv(path)[["Home_Score", "Away_Score"]],
    "assorted/futpython*": lambda path: pd.read_excel(path)[["Goals_H_FT", "Goals_A_FT"]],
    "assorted/scrapeop*": scrapeop,
    "assorted/openfootball*": lambda path: pd.DataFrame(in_json(path, "matches")["score.ft"].tolist()),
    "assorted/oddsharvester*": lambda path: in_json(path, None).drop_duplicates("match_link")[
        ["home_score", "away_score"]
    ],
}


@pytest.mark.parametrize("pattern", GOALS)
def test_the_matches_and_goals_of_every_file_of_results(sources, loaded, pattern):
    paths = sorted(sources.glob(pattern))
    assert paths
    for path in paths:
        try:
            matches = loaded(path)
        except SimulatorError as error:
            assert "`data.odds_format: american`" in str(error)
            matches = loaded(path, odds_format="american")
        goals = GOALS[pattern](path).astype(float)
        found = len(matches), matches.played.sum(), np.nansum(matches.home_goals), np.nansum(matches.away_goals)
        assert found == (len(goals), len(goals.dropna()), *goals.sum()), path


def our_bet(row, home, away):
    """The market, selection and line of a Betfair runner, or None for a market that we lack."""
    side = {home: "home", away: "away", "The Draw": "draw"}.get(row.RUNNER_NAME)
    name, runner, line = row.MARKET_NAME, row.RUNNER_NAME.lower(), getattr(row, "HANDICAP", 0)
    if name.startswith("Over/Under"):
        return "totals", runner.split()[0], float(runner.split()[1])
    return {
        "Match Odds": ("1x2", side, 0),
        "Draw no Bet": ("draw-no-bet", side, 0),
        "Asian Handicap": ("handicap", side, line if side == "home" else -line),
        "Goal Lines": ("totals", runner, line),
        "Both teams to Score?": ("btts", runner, 0),
        "Double Chance": ("double-chance", runner.replace(" ", "-"), 0),
        "Correct Score": ("correct-score", runner.replace(" vs ", "-").removesuffix(" win").replace(" ", "-"), 0),
    }.get(name)


def test_betfairs_selections_have_their_prices_and_settle_as_its_winners(sources, loaded):
    settled = 0
    for path in sorted(sources.glob("betfair-hub/*")):
        matches, table = loaded(path), pd.read_csv(path)
        column, moment = ("BEST_LAY_PRICE_30_MIN_PRIOR", 1800) if "All" in path.name else ("BEST_LAY_KICK_OFF", 0)
        events = dict(zip(table["EVENT_ID"][matches.line - 2], range(len(matches)), strict=True))
        homeless = table["AWAY_TEAM"].str.startswith("ixtures")
        assert len(matches) == table["EVENT_ID"][~homeless].nunique()
        lays = {key.market: each.as_of(moment) for key, each in matches.quotes.items() if key.side == "lay"}
        prices = {
            (name, *key): odds
            for name, each in lays.items()
            for *key, odds in zip(each.match, each.line, each.odds, strict=True)
        }
        settles = {name: matches.settles(name) for name in lays}
        for row in table[table["EVENT_ID"].isin(events)].itertuples():
            match = events[row.EVENT_ID]
            name, selection, line = our_bet(row, matches.home[match], matches.away[match]) or (None, None, 0)
            if not selection or (name, match, line) not in prices or not settles[name][match]:
                continue
            market = matches.markets[name]
            at = market.selections.index(selection)
            share = market.settle(matches.home_goals[[match]], matches.away_goals[[match]], line)[0, at]
            # In goalless matches, the files have every Over of the Goal Lines as a winner.
            wrong = (row.MARKET_NAME, selection, row.TOTAL_GOALS) == ("Goal Lines", "over", 0)
            assert (share > 0) == (row.IS_WINNER and not wrong), (path.name, row)
            price = prices[name, match, line][at]
            if row.MARKET_NAME != "Goal Lines" or line % 1 != 0.5:
                assert np.isnan(price) or price == getattr(row, column) or np.isnan(getattr(row, column)), row
            settled += 1
    assert settled > 24_000


def changes(path):
    return pd.read_csv(path).rename(columns={"snapshot": "time", "event_id": "id"})


def responses(path):
    with gzip.open(path, "rt") as file:
        rows = [
            {"time": response["timestamp"], **event, "bookmaker": book["key"], "market": market["key"], **outcome}
            for response in map(json.loads, file)
            for event in response["data"]
            for book in event["bookmakers"]
            for market in book["markets"]
            for outcome in market["outcomes"]
        ]
    return pd.DataFrame(rows).rename(columns={"name": "outcome"})


def pinnacle_log(path):
    names = {"odds_api_event_id": "id", "fetched_at": "time", "kickoff_utc": "commence_time", "home_odds": "price"}
    table = pd.read_csv(path).rename(columns=names | {"home_team_en": "home_team", "away_team_en": "away_team"})
    return table.assign(outcome=table["home_team"], market=table["market"].replace("1x2", "h2h"), point=table["line"])


@pytest.mark.parametrize(
    ("name", "reader", "markets"),
    [
        ("changes.csv", changes, ("h2h", "totals")),
        ("responses_6h.jsonl", responses, ("h2h", "totals")),
        ("uk_pinnacle_log.csv", pinnacle_log, ("h2h", "ah")),
    ],
)
def test_world_cup_prices_equal_merge_asof(sources, loaded, name, reader, markets):
    path = sources / f"odds-api/worldcup2026_{name}.gz"
    matches = loaded(path, columns={"home": "home_team_en", "away": "away_team_en"} if reader is pinnacle_log else {})
    log = reader(path)
    log[["time", "commence_time"]] = log[["time", "commence_time"]].apply(pd.to_datetime).astype("datetime64[s, UTC]")
    log = log.sort_values("time")
    log["kickoff"] = log.groupby("id")["commence_time"].transform("last")
    log = log[log["time"] < log[["kickoff", "commence_time"]].min(axis=1)]
    for market in markets:
        assert_as_of(matches, log, market, reader)


def assert_as_of(matches, log, market, reader):
    own = log[log["market"] == market]
    first = own[own["outcome"] == ("Over" if market == "totals" else own["home_team"])]
    if reader is not pinnacle_log:
        first = first.assign(price=np.where(first["price"] > 0, 1 + first["price"] / 100, 1 - 100 / first["price"]))
    # What says whether a price stands: in a log of changes the bookmaker's last entry, else the match's last snapshot.
    entries, by = (own, ["id", "bookmaker"]) if reader is changes else (log, ["id"])
    for seconds in (24 * 3600, 3600, 0):
        asked = own.drop_duplicates(["id", "bookmaker"])[["id", "bookmaker", "kickoff"]].sort_values("kickoff")
        asked["at"] = (asked["kickoff"] - pd.Timedelta(seconds=seconds)).astype("datetime64[s, UTC]")
        stood = pd.merge_asof(asked, entries[[*by, "time"]], left_on="at", right_on="time", by=by).merge(
            first, on=["id", "bookmaker", "time"]
        )
        expected = {
            (row.home_team, row.away_team, bookmaker_named(row.bookmaker), np.nan_to_num(row.point)): round(
                row.price, 6
            )
            for row in stood.itertuples()
            if row.price > 1
        }
        found = {
            (matches.home[match], matches.away[match], listing.bookmaker, line): round(odds[0], 6)
            for listing, quotes in matches.quotes_at(seconds).items()
            if listing == Listing({"h2h": "1x2", "ah": "handicap"}.get(market, market), listing.bookmaker)
            for match, line, odds in zip(quotes.match, quotes.line, quotes.odds, strict=True)
            if odds[0] > 1
        }
        assert len(found) > 50
        assert found == expected
