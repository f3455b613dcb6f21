"""The league and country of each row of a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from ...core.arrays import Names
from ...core.dataset import Dataset, Note
from ...core.errors import SimulatorError
from ...core.table import Column, Table
from ..clean.teams import name_key, spellings, tidy
from ..leagues import LEAGUE_COUNTRIES, league_named_by, without_season


def read_leagues(table: Table, facts: Mapping[str, Column], default: str | None) -> tuple[Names, Names]:
    """The league is "" where a row leaves it blank and the table has several."""
    leagues = facts.get("league", table.filled()).parse(lambda cell: without_season(tidy(cell)), object)
    written = list(zip(leagues, facts.get("country", table.filled()).parse(tidy, object), strict=True))
    given = {(league, country) for league, country in set(written) if league}
    if not given:
        fallback = default or _title(table) or "league"
    else:
        fallback = min(given)[0] if len({name_key(league) for league, _ in given}) == 1 else ""
    meanings = {}
    for league, country in set(written):
        name = league or fallback
        if len({name_key(other) for same, other in given if same == league and other}) > 1:
            name = f"{country} {name}"  # Italy and Brazil each have a Serie A
        name = name.upper() if name.upper() in LEAGUE_COUNTRIES else name
        meanings[league, country] = name, LEAGUE_COUNTRIES.get(name, country)
    leagues, countries = np.array(list(map(meanings.__getitem__, written)), object).reshape(-1, 2).T
    return leagues, countries


def is_unnamed(table: Table, facts: Mapping[str, Column], default: str | None) -> bool:
    """Whether nothing says which league this is, beyond a title that the user may not have meant as one."""
    is_tab = table.file.endswith("]")
    return not (
        default
        or _title(table) in LEAGUE_COUNTRIES
        or is_tab
        or facts.get("league", table.filled()).parse(bool, bool).any()
    )


def _title(table: Table) -> str:
    return league_named_by(table.title) or league_named_by(PurePath(table.file).stem)


def link_by_clubs(parts: Sequence[Dataset]) -> Iterator[Dataset]:
    """Unnamed files that have a club in common are one league, so a copy or a sequel is not a second one."""
    groups: list[tuple[set[str], list[Dataset]]] = []
    for part in parts:
        clubs = set(map(name_key, {*part.home, *part.away}))
        linked = [group for group in groups if group[0] & clubs]
        groups = [group for group in groups if not group[0] & clubs]
        groups.append(
            (clubs.union(*(teams for teams, _ in linked)), [part, *(one for _, some in linked for one in some)])
        )
    for _, members in groups:
        name = min(part.league[0] for part in members)
        for part in members:
            reason = f"has no league column and shares clubs with another file, so both are the league '{name}'"
            notes = [part.note("league", 0, reason)] if part.league[0] != name else []
            yield _moved(part, [name] * len(part), notes)


def place_by_history(part: Dataset, history: Dataset, aliases: Mapping[str, str]) -> Dataset:
    """Unnamed fixtures belong to the league in which their teams last played."""
    past = history[history.date < part.date.min()]
    latest = {
        team: league
        for home, away, league in zip(past.home, past.away, past.league, strict=True)
        for team in (home, away)
    }
    spelling = spellings([*part.home, *part.away], aliases, latest)
    leagues: list[str] = []
    for row, (home, away) in enumerate(zip(part.home, part.away, strict=True)):
        found = {latest[spelling[team]] for team in (home, away) if spelling[team] in latest}
        if len(found) != 1:
            raise SimulatorError(
                f"{part.place(row)}: the teams do not show the league of {home} v {away}. Add a league column."
            )
        leagues += found
    return _moved(part, leagues, [])


def _moved(part: Dataset, leagues: list[str], notes: list[Note]) -> Dataset:
    return replace(part, league=np.array(leagues, object), notes=(*part.notes, *notes))
