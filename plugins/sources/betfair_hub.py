"""The CSV files of Betfair's Automation Hub: a row for each runner of an exchange market."""

import re
from collections import defaultdict
from typing import Any

from simulator import Columns, Header, Price, Source, Table, heading_key

from .betfair_scores import number, settled_scores
from .headings import both_sides, found_in

_PRICE = re.compile(r"best(back|lay)(?:price)?(?:kickoff|(\d+)minprior)")
_UNUSED = re.compile(
    r"path|.*id|market(type|name)|runnerstatus|iswinner|totalgoals|homemargin|.*(volume|halftime).*|lastpreplayprice"
    r"|eventdate|(home|away)(team|score)"
)
_MARKETS = {"ALT_TOTAL_GOALS": "totals", "MATCH_ODDS": "1x2"}


class BetfairHub(Source):
    """Back and lay prices at kick-off, or at so many minutes before it."""

    cacheable = True
    date_order = "day-first"
    example = (
        "EVENT_DATE,HOME_TEAM,AWAY_TEAM,HOME_SCORE,AWAY_SCORE,RUNNER_NAME,BEST_BACK_KICK_OFF,BEST_LAY_KICK_OFF\n"
        "14/10/2023,Ash,Birch,2,1,The Draw,3.7,3.8"
    )

    def recognises(self, header: Header) -> bool:
        return header.has("EVENT_DATE", "HOME_TEAM", "AWAY_TEAM", "RUNNER_NAME") and any(
            map(_PRICE.fullmatch, header.keys)
        )

    def read(self, table: Table) -> Columns:
        columns: dict[Any, Any] = {}
        for key, column in zip(table.header.keys, table.columns, strict=True):
            if price := _PRICE.fullmatch(key):
                at = f"{price[2]}m" if price[2] else "close"
                columns[Price(bookmaker="betfair-exchange", at=at, side=price[1])] = column
        events = _events(table)
        columns |= {name: [event[at] for event in events] for at, name in enumerate(("date", "home", "away"))}
        columns["selection"] = table["RUNNER_NAME"].map(lambda name: re.sub(r"(?<=\d) vs (?=\d)", "-", name))
        if names := table.find("MARKET_NAME"):
            columns["market"] = names.map(_market, table.find("MARKET_TYPE") or table.filled())
        if (path := table.find("PATH")) and len(leagues := set(path.map(_league)) - {""}) == 1:
            columns["league"] = leagues.pop()
        for event, row in {event: row for row, event in reversed(list(enumerate(events)))}.items():
            if not all(event):
                table.note("row", row, "not a match: the file does not say which club was at home")
        if table.header.has("HOME_SCORE", "AWAY_SCORE", "TOTAL_GOALS", "MARKET_NAME", "IS_WINNER"):
            columns |= settled_scores(table, events)
        else:
            columns |= found_in(table, both_sides(goals=("HOME_SCORE", "AWAY_SCORE")))
        return columns

    def rows(self, table: Table) -> list[bool]:
        """A line of 2.5 goals is also among the Goal Lines, where far less is traded."""
        kinds, lines = (table.find(each) or table.filled() for each in ("MARKET_TYPE", "HANDICAP"))
        events = _events(table)
        own = set(zip(events, kinds, strict=True))
        return [
            all(event)
            and not (
                kind == "ALT_TOTAL_GOALS"
                and number(line) % 1 == 0.5
                and (event, f"OVER_UNDER_{10 * number(line):02.0f}") in own
            )
            for event, kind, line in zip(events, kinds, lines, strict=True)
        ]

    def ignores(self, heading: str) -> bool:
        return bool(_UNUSED.fullmatch(heading_key(heading)))


def _market(name: str, kind: str) -> str:
    """Markets that are named after a club are listed by their type."""
    return _MARKETS.get(kind, kind if re.search("TEAM_[AB]|CLEAN_SHEET|HALVES", kind) else name)


def _league(path: str) -> str:
    return "".join(path.split("/")[1:2]).strip().removesuffix(" Men")


def _events(table: Table) -> list[tuple[str, ...]]:
    """Each row's date and clubs. The files cut these out of PATH, sometimes wrongly, but the runners name them too."""
    written = list(zip(*(table[each].map(str.strip) for each in ("EVENT_DATE", "HOME_TEAM", "AWAY_TEAM")), strict=True))
    if not table.header.has("EVENT_ID", "MARKET_NAME"):
        return written
    runners: dict[str, set[str]] = defaultdict(set)
    events: dict[str, tuple[str, ...]] = {}
    for event, row, market, runner in zip(
        table["EVENT_ID"], written, table["MARKET_NAME"], table["RUNNER_NAME"], strict=True
    ):
        events.setdefault(event, row)
        if heading_key(market) == "matchodds":
            events[event] = row
            runners[event] |= {runner.strip()} - {"The Draw"}
    for event, (date, home, away) in events.items():
        away = away.rpartition(" v ")[2].partition("/")[0]
        others = runners[event] - {away}
        events[event] = date, home or (others.pop() if len(others) == 1 else ""), away
    return [events[event] for event in table["EVENT_ID"]]
