"""Sites that publish expected goals and other statistics."""

import re

from simulator import Columns, Header, Source, Table, heading_key

from .headings import both_sides, found_in

_UNDERSTAT_LEAGUES = {"epl": "E0", "laliga": "SP1", "bundesliga": "D1", "seriea": "I1", "ligue1": "F1", "rfpl": "RUS"}
_WOMEN = {"4582", "7921", "9541"}  # FiveThirtyEight's leagues, in which some sides bear the name of the men's


class Understat(Source):
    """Understat's list of a season's matches with their xG, as JSON or flattened to CSV."""

    cacheable = True
    timezone = None  # what its times mean has changed over the years
    leaks = {f"forecast.{each}": "it is computed from the match's own xG" for each in "wdl"}
    unused = ("id", "h.id", "a.id", "h.short_title", "a.short_title")
    example = "isResult,h.title,a.title,goals.h,goals.a,xG.h,xG.a,datetime\nTRUE,Ash,Birch,2,1,1.7,0.6,2023-08-12 15:00"

    def recognises(self, header: Header) -> bool:
        return header.has("h.title", "a.title", "goals.h", "goals.a", "xG.h", "xG.a", "datetime")

    def read(self, table: Table) -> Columns:
        headings = {"date": "datetime", "home": "h.title", "away": "a.title", "status": "isResult"}
        columns = found_in(table, headings | both_sides(goals=("goals.h", "goals.a"), xg=("xG.h", "xG.a")))
        codes = [code for name, code in _UNDERSTAT_LEAGUES.items() if name in heading_key(table.title)]
        return {**columns, "league": codes[0]} if len(codes) == 1 and table.header.lacking("league") else columns


class FiveThirtyEight(Source):
    """FiveThirtyEight's spi_matches.csv: ratings and forecasts from before each match, and xG from after it."""

    cacheable = True
    known_before = (
        "probtie",
        *(f"{name}{side}" for name in ("spi", "prob", "proj_score", "importance") for side in "12"),
    )
    known_after = ("nsxg1", "nsxg2", "adj_score1", "adj_score2")
    unused = ("league_id",)
    example = (
        "date,league,team1,team2,spi1,spi2,prob1,prob2,probtie,score1,score2\n2021-08-14,A,Ash,Birch,70,60,.5,.2,.3,2,1"
    )

    def recognises(self, header: Header) -> bool:
        return header.has("date", "team1", "team2", "spi1", "spi2", "prob1", "prob2", "probtie")

    def read(self, table: Table) -> Columns:
        columns = found_in(table, both_sides(xg=("xg1", "xg2")))
        if league := table.find("league_id"):
            for side, heading in (("home", "team1"), ("away", "team2")):
                columns[side] = table[heading].map(_side_named, league)
        return columns


def _side_named(name: str, league: str) -> str:
    return f"{name.strip()} Women" if league.strip() in _WOMEN and not re.search("(?i)women|ladies", name) else name


class Fbref(Source):
    """FBref's "Scores & Fixtures" table, in which the home and the away side's xG have one heading."""

    cacheable = True
    timezone = None  # the venue's
    unused = ("Day", "Venue", "Referee", "Match Report", "Round")
    known_before = ("Wk",)
    example = "Wk,Date,Home,xG,Score,xG,Away\n1,2023-08-12,Ash,1.7,2–1,0.6,Birch"

    def recognises(self, header: Header) -> bool:
        marks = header.has("Match Report") or header.keys.count("xg") == 2 or header.has("xG", "xG.1")
        return header.has("Date", "Home", "Score", "Away") and marks

    def read(self, table: Table) -> Columns:
        keys, columns = table.header.keys, {}
        xg = [table.columns[at] for at, key in enumerate(keys) if key in ("xg", "xg1")]
        if len(xg) == 2:
            columns["home_xg"], columns["away_xg"] = xg if keys.index("home") < keys.index("away") else xg[::-1]
        if notes := table.find("Notes"):
            columns["status"] = notes.map(_status_in)
        return columns


def _status_in(notes: str) -> str:
    found = re.search("awarded|cancelled|postponed|abandoned|suspended|extra time", notes.lower())
    return found[0] if found else ""
