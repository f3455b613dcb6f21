"""A list of coming matches, to follow a history."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.arrays import Floats
from ..core.dataset import UNPLAYED, Dataset
from ..core.errors import SimulatorError
from ..core.quotes import CLOSE, EARLY
from ..plugin.registry import Registry
from .clean.combining import combined
from .join.fixture_names import paired_names, with_known_clubs
from .join.joining import joined, schedule_of
from .join.pairing import Pairing, counted_pairs
from .options import DataOptions, is_frame
from .read.files import DataFile, find_files, frame_file, read_file
from .read.leagues import place_by_history
from .read.reader import FileReader
from .snapshots import snapshots


def load_fixtures(path: str | Path | Any, options: DataOptions, registry: Registry, history: Dataset) -> Dataset:
    """The matches of `history`'s leagues in a fixture list or DataFrame, with no score or statistics."""
    file = frame_file(path) if is_frame(path) else read_file(Path(path))
    parts, aliases, stated = _parts(file, options, registry, history)
    found = combined(parts, aliases, registry.sources, history)
    # In a season file that is partly played, the fixtures are the rows that follow the last score.
    unscored = np.isnan(found.home_goals)
    if not unscored.all() and (coming := unscored & (found.date >= found.date[~unscored][-1])).any():
        found = replace(found[coming], notes=())
    found = with_known_clubs(found, history, stated, aliases)
    if not len(found):
        note = found.notes[-1]
        raise SimulatorError(f"{note.file}, line {note.line}: {note.reason}.")
    brought = {name for join in history.joins for name in join["columns"]}
    if missing := sorted(history.extra.keys() - found.extra.keys() - brought):
        raise SimulatorError(f"{file.name} has no column '{missing[0]}', which data.known_before names. Add it.")
    found = _with_joins(found, history, options, registry)
    no_goals: dict[str, Any] = {name: np.full(len(found), np.nan) for name in found.columns() if name.endswith("goals")}
    return replace(
        found,
        **no_goals,
        status=np.full(len(found), UNPLAYED, np.int8),
        facts={name: fact for name, fact in found.facts.items() if fact.known_before},
        notes=tuple(note for note in found.notes if note.kind != "awarded"),
        digests={file.name: file.digest},
    )


def on_offer(fixtures: Dataset, moment: float, max_age: float = math.inf) -> Dataset:
    """With the prices that can be had now as those of the `moment`. Of timed quotes, those are the latest.

    Now is the time of the list's last quote. A match that has begun by then has no prices.
    """
    ahead = time_to_kickoff(fixtures)
    standing = {
        listing: each[~(ahead[each.match] <= 0) & ~(each.timed & (each.moment > ahead[each.match] + max_age))]
        for listing, each in fixtures.quotes.items()
    }
    timed, untimed = (
        replace(fixtures, quotes={listing: each[each.timed == kind] for listing, each in standing.items()})
        for kind in (True, False)
    )
    closing = untimed.quotes_at(CLOSE) if moment == CLOSE else {}
    latest = closing or untimed.quotes_at(EARLY)
    latest = snapshots(timed, CLOSE, math.inf).quotes_at(CLOSE) | latest
    return replace(
        fixtures, quotes={key: replace(each, moment=np.full(len(each), moment)) for key, each in latest.items()}
    )


def time_to_kickoff(fixtures: Dataset) -> Floats:
    """Seconds from the list's last timed quote to each kick-off. NaN without either."""
    kickoff, now = (fixtures.kickoff - np.datetime64(0, "s")) / np.timedelta64(1, "s"), math.nan
    for quotes in fixtures.quotes.values():
        now = np.fmax.reduce((kickoff[quotes.match] - quotes.moment)[quotes.timed], initial=now)
    return np.asarray(kickoff - now)


def _parts(
    file: DataFile, options: DataOptions, registry: Registry, history: Dataset
) -> tuple[list[Dataset], dict[str, str], bool]:
    """The tables of the history's leagues, the aliases of their clubs, and whether the file names the leagues."""
    leagues = sorted(set(history.league))
    reader = FileReader([file], options, registry, leagues)
    foreign = not (reader.unnamed or reader.parts)  # its leagues have other names, or are not ours
    parts = FileReader([file], options, registry).parts if foreign else reader.unnamed or reader.parts
    rows = Dataset.concatenate(parts or [history[np.arange(0)]])
    pairing = Pairing.of(schedule_of(rows, rows.league, options.aliases), schedule_of(history, history.country))
    aliases = paired_names(pairing, history, options.aliases) | options.aliases
    if foreign:
        pairs = counted_pairs(rows.league[pairing.paired], history.league[pairing.match[pairing.paired]])
        ours = {pair["theirs"]: pair["ours"] for pair in sorted(pairs, key=lambda pair: pair["matches"])}
        rows = replace(rows, league=np.array([ours.get(name, "") for name in rows.league], object), notes=())
        parts = [replace(rows, country=np.full(len(rows), "", object))[rows.league != ""]] if ours else []
    elif reader.unnamed and len(leagues) > 1:
        parts = [place_by_history(part, history, aliases) for part in parts]
    elif reader.unnamed:
        parts = [replace(part, league=np.full(len(part), leagues[0], object)) for part in parts]
    if not parts:
        has = f"It has {', '.join(sorted(reader.leagues))}" if reader.leagues - set(leagues) else "It lists no matches"
        raise SimulatorError(
            f"{file.name} has no match of the scenario's leagues ({', '.join(leagues)}). {has}. "
            "Use another fixture list, or change data.leagues."
        )
    return parts, aliases, not reader.unnamed


def _with_joins(fixtures: Dataset, history: Dataset, options: DataOptions, registry: Registry) -> Dataset:
    """The past shows which club is which in each joined source."""
    if not options.join:
        return fixtures
    data = Dataset.concatenate([history[history.date < fixtures.date[0]], fixtures])
    for entry in options.join:
        data = joined(data, list(find_files(entry)), entry, registry)
    return replace(data[len(data) - len(fixtures) :], notes=fixtures.notes, joins=())
