"""The JSON that OddsHarvester writes."""

import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import Any

from simulator import Columns, Header, Source, Table, heading_key, name_key

_SELECTIONS = {"odds_over": "over", "odds_under": "under", "btts_yes": "yes", "btts_no": "no"}
_SELECTIONS |= {"dnb_team1": "home", "dnb_team2": "away", "team1_handicap": "home", "team2_handicap": "away"}
_ABOUT = {"bookmaker_name", "period", "submarket_name", "odds_history_data", "blocked_outcomes"}
_LASTS = timedelta(hours=2)


class OddsHarvester(Source):
    """Prices that were scraped after kick-off are closing ones, and the others stand from when they were scraped."""

    cacheable = True
    timezone = None  # of a price's history, which is the browser's
    example = (
        '[{"scraped_date": "2023-08-13 09:00:00 UTC", "match_date": "2023-08-12 14:00:00 UTC", "home_team": "Ash", '
        '"away_team": "Birch", "1x2_market": [{"1": "2.1", "X": "3.4", "2": "3.6", "bookmaker_name": "bwin"}]}]'
    )

    def recognises(self, header: Header) -> bool:
        return header.has("match_date", "home_team", "harvested odds")

    def records(self, document: Any) -> Iterator[dict[str, Any]]:
        for record in document if isinstance(document, list) else [document]:
            if isinstance(record, dict) and {"scraped_date", "match_date", "home_team"} <= record.keys():
                # A page that failed to load leaves no date. Its row is then set aside, with a note.
                scraped, kickoff = (_time(record[name] or "2000-01-01") for name in ("scraped_date", "match_date"))
                match = {name: record.get(name) for name in ("match_date", "league_name", "home_team", "away_team")}
                match["score"] = _score(record) if record["match_date"] and scraped > kickoff + _LASTS else None
                prices = list(_prices(record, "close" if scraped >= kickoff else record["scraped_date"], kickoff))
                for market, bookmaker, time, selection, odds in prices or [(None,) * 5]:
                    quote = {"market": market, "bookmaker": bookmaker, "quoted_at": time, "selection": selection}
                    yield match | quote | {"harvested odds": odds}

    def read(self, table: Table) -> Columns:
        return {"odds": table["harvested odds"]}

    def snapshots(self, table: Table) -> bool:
        return False


def _time(text: str) -> datetime:
    return datetime.fromisoformat(text.removesuffix(" UTC"))


def _score(record: dict[str, Any]) -> str | None:
    """The two halves, where there are more periods: the site adds extra time, and a goal for winning a shoot-out."""
    periods = re.findall(r"(\d+):(\d+)", record.get("partial_results") or "")
    if len(periods) > 2:
        return "-".join(str(int(periods[0][side]) + int(periods[1][side])) for side in (0, 1))
    goals = [record.get(name) for name in ("home_score", "away_score")]
    return None if all(each in (None, "") for each in goals) else "{}-{}".format(*goals)


def _prices(record: dict[str, Any], time: str, kickoff: datetime) -> Iterator[tuple[Any, ...]]:
    for key in (key for key in record if key.endswith("_market")):
        name = re.sub(r"(?<=\d)_(?=\d)", ".", key.removesuffix("_market")).replace("_", " ")
        for entry in record[key] or ():
            period, bookmaker = entry.get("period", "FullTime"), entry.get("bookmaker_name")
            market = name if heading_key(name_key(str(period))) == "fulltime" else f"{name}, {period}"
            odds = {_SELECTIONS.get(label, label): price for label, price in entry.items() if label not in _ABOUT}
            blocked = {_SELECTIONS.get(label, label) for label in entry.get("blocked_outcomes") or ()}
            yield from ((market, bookmaker, time, each, odds[each]) for each in odds if each not in blocked)
            histories = entry.get("odds_history_data") or []
            if len(histories) != len(odds):
                continue
            for when, prices in _history(histories, kickoff, bool(blocked)):
                yield from ((market, bookmaker, when, *each) for each in zip(odds, prices, strict=True))


def _history(histories: list[dict[str, Any]], kickoff: datetime, blocked: bool) -> list[tuple[datetime, list[Any]]]:
    """The sets that are known to have stood together. One that ended at an unknown time is withdrawn at once.

    That is the opening if it changed, since the site leaves out the first changes, and the last if it is `blocked`.
    """
    openings = [_changes([each.get("opening_odds") or {}], kickoff) for each in histories]
    later = [_changes(each.get("odds_history", []), kickoff) for each in histories]
    sets = _sets(openings) if len({time for own in openings for time in own}) == 1 else {}
    ended = {time for time in sets if any(change > time for own in later for change in own)}
    whole = _sets(later)
    sets |= whole
    ended = (ended - whole.keys()) | ({max(sets)} if blocked and sets else set())
    return [*sets.items(), *((time + timedelta(seconds=1), [None] * len(histories)) for time in sorted(ended))]


def _changes(entries: list[dict[str, Any]], kickoff: datetime) -> dict[datetime, Any]:
    return {_dated(each["timestamp"], kickoff): each["odds"] for each in entries if "timestamp" in each}


def _sets(changes: list[dict[datetime, Any]]) -> dict[datetime, list[Any]]:
    """From each selection's changes, all the prices at each time when all are known."""
    sets = {}
    for time in sorted({time for own in changes for time in own}):
        known = [[each for each in own if each <= time] for own in changes]
        if all(known):
            sets[time] = [own[max(times)] for own, times in zip(changes, known, strict=True)]
    return sets


def _dated(timestamp: str, kickoff: datetime) -> datetime:
    """The site shows no year, and some versions wrote that of the scrape."""
    time = _time(timestamp)
    years = (time.replace(year=year) for year in (kickoff.year - 1, kickoff.year) if (time.month, time.day) != (2, 29))
    return min([time, *years], key=lambda each: abs(each - kickoff))
