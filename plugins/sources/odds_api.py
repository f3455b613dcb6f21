"""The Odds API's saved responses, in version 4. Nothing is downloaded."""

import re
from collections.abc import Iterator
from typing import Any

from simulator import Columns, Header, Source, Table

_LEAGUES = {
    "epl": "E0",
    "efl_champ": "E1",
    "england_league1": "E2",
    "england_league2": "E3",
    "spl": "SC0",
    "germany_bundesliga": "D1",
    "germany_bundesliga2": "D2",
    "italy_serie_a": "I1",
    "italy_serie_b": "I2",
    "spain_la_liga": "SP1",
    "spain_segunda_division": "SP2",
    "france_ligue_one": "F1",
    "france_ligue_two": "F2",
    "netherlands_eredivisie": "N1",
    "belgium_first_div": "B1",
    "portugal_primeira_liga": "P1",
    "turkey_super_league": "T1",
    "greece_super_league": "G1",
}


class OddsApi(Source):
    """One response, a historical one with its `timestamp`, many as JSON Lines, or a CSV with a row for each outcome."""

    cacheable = True
    unused = ("id", "event_id", "sport_key", "sport_title", "last_update", "description")
    example = (
        "snapshot,commence_time,home_team,away_team,bookmaker,market,outcome,price\n"
        "2023-08-11T09:00:00Z,2023-08-12T14:00:00Z,Ash,Birch,pinnacle,h2h,Draw,3.4"
    )

    def recognises(self, header: Header) -> bool:
        return header.has("commence_time", "home_team", "away_team", "bookmaker", "market", "outcome", "price")

    def records(self, document: Any) -> Iterator[dict[str, Any]]:
        wrapper = document if isinstance(document, dict) and "data" in document else {"data": document}
        events = wrapper["data"] if isinstance(wrapper["data"], list) else [wrapper["data"]]
        if not all(isinstance(each, dict) and {"commence_time", "bookmakers"} <= each.keys() for each in events):
            return
        # `last_update` is when a price was last seen, so the response was made no sooner than the latest of them.
        parts = (part for event in events for each in event["bookmakers"] for part in (each, *each["markets"]))
        snapshot = wrapper.get("timestamp") or max(
            filter(None, (part.get("last_update") for part in parts)), default=None
        )
        markets = (market["key"] for event in events for each in event["bookmakers"] for market in each["markets"])
        # An event with no bookmakers withdraws the prices of earlier responses.
        unpriced = {"bookmaker": None, "market": next(markets, "h2h"), "outcome": None, "price": None}
        for event in events:
            match = {
                name: event.get(name)
                for name in ("sport_key", "sport_title", "commence_time", "home_team", "away_team")
            }
            for row in list(_outcomes(event)) or [unpriced]:
                yield {**match, "response": snapshot, **row}

    def read(self, table: Table) -> Columns:
        markets = table["market"].map(_market, table.find("description") or table.filled(), table["home_team"])
        columns: dict[str, Any] = {"market": markets, "odds": table["price"]}
        columns["bookmaker"] = table["bookmaker"].map(_bookmaker)
        columns["side"] = ["lay" if market.strip().lower().endswith("_lay") else "" for market in table["market"]]
        if time := table.find("response", "snapshot", "timestamp", "fetched_at", "last_update"):
            columns["quoted_at"] = time
        if key := table.find("sport_key"):
            titles = table.find("sport_title") or key
            columns["league"] = key.map(lambda key, title: _LEAGUES.get(key.removeprefix("soccer_"), title), titles)
        return columns

    def snapshots(self, table: Table) -> bool | None:
        return True if table.header.has("response") else None

    def odds_format(self, table: Table) -> str:
        """A response does not say, but no book of decimal prices has them all at 100 or more."""
        american = table["price"].parse(lambda cell: bool(re.fullmatch(r"\s*([+−-]?\d{3,}([.,]0*)?)?\s*", cell)), bool)
        return "american" if american.mean() > 0.9 else "decimal"


def _outcomes(event: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A set that comes twice, as a main and an alternate line or from two of Betfair's regions, is taken once."""
    first: dict[tuple[Any, ...], Any] = {}
    for bookmaker in event["bookmakers"]:
        name = _bookmaker(bookmaker["key"])
        for market in bookmaker["markets"]:
            for each in market["outcomes"]:
                line, team = each.get("point"), each.get("description")
                home_line = -line if line and each["name"] == event["away_team"] else line
                if first.setdefault((name, _plain(market["key"]), home_line, team), market) is market:
                    row = {"bookmaker": name, "market": market["key"], "outcome": each["name"], "price": each["price"]}
                    yield row | {"point": line, "description": team}


def _bookmaker(key: str) -> str:
    """Older responses call the exchange plain `betfair`."""
    return re.sub("^betfair(_ex_.*)?$", "betfair-exchange", key)


def _plain(key: str) -> str:
    return key.strip().lower().removeprefix("alternate_").removesuffix("_3_way")


def _market(key: str, team: str, home: str) -> str:
    key = _plain(key).removesuffix("_lay")
    if key == "team_totals" and team:
        return "home-totals" if team == home else "away-totals"
    return key
