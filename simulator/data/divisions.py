"""The league and country of each row of a sheet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Names
from ..core.errors import SimulatorError
from .dataset import Dataset, Note
from .leagues import COUNTRIES, EXTRA_CODES
from .part import Part
from .reading import Reading
from .teams import name_key, spellings, tidy


def read_leagues(reading: Reading) -> tuple[Names, Names]:
    """The league is "" where a row leaves it blank and the sheet has several."""
    written: dict[tuple[str, str], int] = {}
    rows = [
        written.setdefault(pair, len(written))
        for pair in zip(reading.cells("league"), reading.cells("country"), strict=True)
    ]
    pairs = [tuple(tidy(pair)) for pair in written]
    given = {(league, country) for league, country in pairs if league}
    only = min(given)[0] if len({name_key(league) for league, _ in given}) == 1 else ""
    fallback = only if given else reading.source.league or reading.sheet.title or "league"
    names = []
    for league, country in pairs:
        name = league or fallback
        if reading.layout.kind == "extra" and country.casefold() in EXTRA_CODES:
            name = EXTRA_CODES[country.casefold()]
        elif len({name_key(other) for same, other in given if same == league and other}) > 1:
            name = f"{country} {name}"  # Italy and Brazil each have a Serie A
        name = name.upper() if name.upper() in COUNTRIES else name
        names.append((name, COUNTRIES.get(name, country)))
    table = np.array(names, dtype=object).reshape(-1, 2)[rows]
    return table[:, 0], table[:, 1]


def is_unnamed(reading: Reading) -> bool:
    """Whether nothing says which league this is, beyond a title that the user may not have meant as one."""
    sheet = reading.sheet
    return not (reading.source.league or sheet.title in COUNTRIES or sheet.is_tab or any(reading.cells("league")))


def link_by_clubs(parts: Sequence[Part]) -> Iterator[Part]:
    """Unnamed files that have a club in common are one league, so a copy or a sequel is not a second one."""
    groups: list[tuple[set[str], list[Part]]] = []
    for part in parts:
        clubs = set(map(name_key, {*part.matches.home, *part.matches.away}))
        linked = [group for group in groups if group[0] & clubs]
        groups = [group for group in groups if not group[0] & clubs]
        groups.append(
            (clubs.union(*(teams for teams, _ in linked)), [part, *(one for _, some in linked for one in some)])
        )
    for _, members in groups:
        name = min(part.matches.league[0] for part in members)
        for part in members:
            reason = f"has no league column and shares clubs with another file, so both are the league '{name}'"
            notes = [Note("league", part.file, int(part.lines[0]), reason)] if part.matches.league[0] != name else []
            yield _moved(part, [name] * len(part.lines), notes)


def place_by_history(part: Part, history: Dataset, aliases: Mapping[str, str]) -> Part:
    """Unnamed fixtures belong to the league in which their teams last played."""
    past = history[history.date < part.matches.date.min()]
    latest = {
        team: league
        for home, away, league in zip(past.home, past.away, past.league, strict=True)
        for team in (home, away)
    }
    spelling = spellings([*part.matches.home, *part.matches.away], aliases, latest)
    leagues: list[str] = []
    for line, home, away in zip(part.lines, part.matches.home, part.matches.away, strict=True):
        found = {latest[spelling[team]] for team in (home, away) if spelling[team] in latest}
        if len(found) != 1:
            raise SimulatorError(
                f"{part.file}, line {line}: the teams do not show the league of {home} v {away}. Add a league column."
            )
        leagues += found
    return _moved(part, leagues, [])


def _moved(part: Part, leagues: list[str], notes: list[Note]) -> Part:
    matches = replace(part.matches, league=np.array(leagues, dtype=object), notes=(*part.matches.notes, *notes))
    return replace(part, matches=matches)
