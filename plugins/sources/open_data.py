"""Open collections of results: national teams' matches, and openfootball."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from simulator import Columns, Header, Source, Table

_INTERNATIONAL = {"league": "International", "country": "International"}
_NO_EXTRA_TIME = re.compile(r"(?i)friendly|qualification")


class InternationalResults(Source):
    """The results.csv of martj42/international_results, as one league. Its `country` is where a match was played."""

    cacheable = True
    unused = ("tournament", "city", "country")
    example = (
        "date,home_team,away_team,home_score,away_score,tournament,city,country,neutral\n"
        "2022-03-24,Ashland,Birchland,2,0,Friendly,Elm,Elmland,TRUE"
    )

    def recognises(self, header: Header) -> bool:
        return header.has(
            "date", "home_team", "away_team", "home_score", "away_score", "tournament", "country", "neutral"
        )

    def read(self, table: Table) -> Columns:
        if not all(map(_NO_EXTRA_TIME.search, table["tournament"])):
            remedy = "To settle on 90 minutes, list the same publisher's goalscorers.csv beside it in data.files"
            table.note("extra-time", None, f"the scores of knockout matches include extra time. {remedy}")
        years = (re.search(r"\b(18|19|20)\d\d\b", date) for date in table["date"])
        return {**_INTERNATIONAL, "season": [year and year[0] for year in years]}


class InternationalScorers(Source):
    """The goalscorers.csv beside those results, which tells the goals of extra time from the others."""

    cacheable = True
    unused = ("team", "scorer", "minute", "own_goal", "penalty")
    example = "date,home_team,away_team,team,scorer,minute\n2022-12-18,Ashland,Birchland,Ashland,Alder,108"

    def recognises(self, header: Header) -> bool:
        return header.has("date", "home_team", "away_team", "team", "scorer", "minute")

    def read(self, table: Table) -> Columns:
        matches = _matches(table)
        goals = zip(matches, table["team"], table["minute"], strict=True)
        late = Counter((match, team.strip()) for match, team, minute in goals if _in_extra_time(minute))
        sides = enumerate(("home", "away"), 1)
        return _INTERNATIONAL | {
            f"{side}_extra_time_goals": [late[match, match[at]] for match in matches] for at, side in sides
        }

    def rows(self, table: Table) -> list[bool]:
        """One for each match."""
        matches = _matches(table)
        last = {match: row for row, match in enumerate(matches)}
        return [last[match] == row for row, match in enumerate(matches)]


def _matches(table: Table) -> list[tuple[str, ...]]:
    return list(zip(*(table[each].map(str.strip) for each in ("date", "home_team", "away_team")), strict=True))


def _in_extra_time(minute: str) -> bool:
    """90+3 is not."""
    found = re.match(r"\s*\d+", minute)
    return bool(found and int(found[0]) > 90)


class OpenFootball(Source):
    """A season from openfootball's football.json. Its `ft` is the score after 90 minutes."""

    cacheable = True
    timezone = None  # the venue's
    example = '{"name": "Vale 2023/24", "matches": [{"date": "2023-08-12", "team1": "Ash", "team2": "Birch"}]}'

    def recognises(self, header: Header) -> bool:
        return header.has("openfootball league")

    def records(self, document: Any) -> Iterator[dict[str, Any]]:
        if not isinstance(document, dict):
            return
        for group in [document, *_objects(document.get("rounds"))]:
            for match in _objects(group.get("matches")):
                if {"team1", "team2"} <= match.keys() and "score1" not in match:
                    score = match.get("score") or {}
                    score = score if isinstance(score, dict) else {"ft": score}
                    half_time = dict(zip(("HTHG", "HTAG"), score.get("ht") or (), strict=False))
                    yield {
                        "openfootball league": document.get("name"),
                        **{name: match.get(name) for name in ("date", "time", "status")},
                        **{name: _name(match[name]) for name in ("team1", "team2")},
                        "score": _ninety_minutes(score),
                        **half_time,
                    }

    def read(self, table: Table) -> Columns:
        return {"league": table["openfootball league"]}


def _objects(values: Any) -> list[dict[str, Any]]:
    return [each for each in values if isinstance(each, dict)] if isinstance(values, list) else []


def _name(team: Any) -> Any:
    return team.get("name") if isinstance(team, dict) else team


def _ninety_minutes(score: dict[str, Any]) -> str:
    if score.get("ft") or not score.get("et"):
        return "-".join(map(str, score.get("ft") or ()))
    return "{}-{} aet".format(*score["et"])
