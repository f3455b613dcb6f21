"""What each column of a table of matches means."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from ..core.errors import SimulatorError, suggest
from .bookmakers import CODED, PriceColumn, declared, recognised
from .parsing import Needed
from .sheet import Sheet, key

_STATS = {
    "home_shots": "hs",
    "away_shots": "as",
    "home_shots_on_target": "hst",
    "away_shots_on_target": "ast",
    "home_corners": "hc",
    "away_corners": "ac",
    "home_xg": "hxg xghome",
    "away_xg": "axg xgaway",
}
_SPELLINGS = {
    "date": "date matchdate gamedate datetime kickoff utcdate datum fecha data",
    "league": "div league division competition",
    "country": "country",
    "season": "season",
    "home": "hometeam home teamhome hometeamname homename team1 ht",
    "away": "awayteam away teamaway awayteamname awayname visitor team2 at",
    "home_goals": "fthg hg homegoals homegoal goalshome homescore scorehome hometeamgoals hometeamscore score1",
    "away_goals": "ftag ag awaygoals awaygoal goalsaway awayscore scoreaway awayteamgoals awayteamscore score2",
    "score": "score ft finalscore fulltime ftscore result",
    "result": "ftr res",
    "half_time_home_goals": "hthg",
    "half_time_away_goals": "htag",
} | _STATS
# The accepted keys of each fact, the likeliest first.
FACTS = {fact: (*spellings.split(), key(fact)) for fact, spellings in _SPELLINGS.items()}
STATS = tuple(_STATS)
_AFTERWARDS = re.compile(r"htr|[ha](hw|f|fkc|o|y|r|bp)")  # cards, fouls and so on
_UNUSED = re.compile(rf"{_AFTERWARDS.pattern}|time|referee|bb(1x2|ou|ah)|unnamed\d+|")
_BARE = {"ph", "pd", "pa"}  # outside football-data.co.uk's files, as likely probabilities as Pinnacle's prices


@dataclass(frozen=True)
class Layout:
    """Positions of columns in a sheet."""

    kind: Literal["main", "extra", "own"]  # football-data.co.uk's two layouts, or anyone else's
    facts: dict[str, int]
    prices: dict[PriceColumn, int]
    own: dict[str, int]


def needed(mapping: Mapping[str, str], known_before: Iterable[str]) -> Needed:
    """The columns that make a table one of matches. Also checks the names in the two settings."""
    for name in mapping:
        if name not in FACTS and not declared(name):
            hint = suggest(name, [*FACTS, "home_odds", "draw_odds", "away_odds"])
            raise SimulatorError(f"data.columns: '{name}' is not a known fact; write `fact: your column`. {hint}")
    taken = {*map(key, mapping.values()), *CODED, *(name for names in FACTS.values() for name in names)} - _BARE
    for name in known_before:
        if key(name) in taken or recognised(key(name)) or _AFTERWARDS.fullmatch(key(name)):
            raise SimulatorError(
                f"data.known_before: '{name}' already names a price or a fact of the match. "
                "If the column holds something else, rename it."
            )
    return {fact: (key(mapping.get(fact, fact)), *FACTS[fact]) for fact in ("date", "home", "away")}


def layout_of(sheet: Sheet, mapping: Mapping[str, str], known_before: Iterable[str]) -> Layout:
    keys = sheet.keys
    kind = _kind(set(keys))
    mapped = {name: at for name, column in mapping.items() if (at := only_column(sheet, [key(column)])) is not None}
    reserved = {*(keys[at] for at in mapped.values()), *map(key, known_before)}
    free = set(keys) - reserved
    found = {fact: only_column(sheet, [name for name in FACTS[fact] if name in free]) for fact in FACTS}
    facts = {fact: at for fact, at in (found | mapped).items() if fact in FACTS and at is not None}
    prices = {price: at for name, at in mapped.items() if name not in FACTS and (price := declared(name))}
    own = {}
    for at, name in enumerate(keys):
        if at in facts.values() or at in mapped.values():
            continue
        if price := None if name in reserved else _price(keys, at, kind):
            if keys.count(name) > 1 and (name in CODED or recognised(name)):
                only_column(sheet, [name])  # refuses two that differ
            prices.setdefault(price, at)
        elif name in reserved or not (_UNUSED.fullmatch(name) or (name == "attendance" and kind == "main")):
            own[sheet.header[at]] = at
    if kind == "extra" and ("season" in facts or ("home_goals" in facts and any(sheet.column(facts["home_goals"])))):
        # This layout's results have only ever held closing prices, once under the names of early ones.
        misnamed = {
            price: at for price, at in prices.items() if not price.closing and keys[at] in set(CODED) - reserved
        }
        rest = {price: at for price, at in prices.items() if price not in misnamed}
        prices = {price._replace(closing=True): at for price, at in misnamed.items()} | rest
    return Layout(kind, facts, prices, own)


def only_column(sheet: Sheet, accepted: Iterable[str]) -> int | None:
    """The position of the first accepted name that the header has."""
    for name in accepted:
        if name in sheet.keys:
            places = [at for at, other in enumerate(sheet.keys) if other == name]
            if any(sheet.column(at) != sheet.column(places[0]) for at in places[1:]):
                raise SimulatorError(
                    f"{sheet.file}, line {sheet.header_line}: two different columns are called "
                    f"'{sheet.header[places[0]]}'. Rename or delete one."
                )
            return places[0]
    return None


def _kind(keys: set[str]) -> Literal["main", "extra", "own"]:
    if "div" in keys and keys & {"hometeam", "ht"}:
        return "main"
    return "extra" if keys >= {"country", "league", "home", "away"} and keys & {"hg", *CODED} else "own"


def _price(keys: list[str], at: int, kind: str) -> PriceColumn | None:
    name = keys[at]
    if kind == "own" and name in _BARE:
        return None
    if name in ("1", "x", "2") and {"1", "x", "2"} <= set(keys):
        name += "odds"
    if f"{name}h" in CODED and keys.count(name) == 3:  # a header that reads LB,LB,LB
        name += "hda"[keys[:at].count(name)]
    return CODED.get(name) or recognised(name)
