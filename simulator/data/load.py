"""From a scenario's `data` block to its matches."""

import hashlib
import shlex
from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import SimulatorError, suggest
from ..core.prices import Prices
from .cache import entry_for, recall, store
from .dataset import Dataset, Note
from .files import DataFile, data_folder, divisions_in, files_in, find_files, frame_file, read_file
from .leagues import COUNTRIES
from .source import Source, is_frame
from .teams import identity

FETCH_FROM = 2005  # the first season with average and best prices


def load(source: Source, cache: bool = True) -> Dataset:
    """Every match of the source's leagues, checked and in the canonical order."""
    if source.files is None and not files_in(data_folder()):
        raise SimulatorError(f"There is no data in {data_folder()} yet. {_fetch_advice(source.leagues or ['E0'])}")
    wanted = {identity(league) for league in source.leagues or ()}
    files, elsewhere = [], set()
    for file in find_files(source):
        divisions = divisions_in(file.data) if wanted else set()
        if divisions and wanted.isdisjoint(map(identity, divisions)):
            elsewhere |= divisions
        else:
            files.append(file)
    digests = [(file.name, hashlib.sha256(file.data).hexdigest(), file.named) for file in files]
    entry = entry_for(digests, source)
    if cache and (matches := recall(entry)) is not None:
        return matches
    matches = replace(_read(files, source, elsewhere), sources={name: digest for name, digest, _ in digests})
    if cache:
        store(entry, matches)
    return matches


def load_fixtures(path: str | Path | Any, source: Source, history: Dataset) -> Dataset:
    """The matches of `history`'s leagues in a fixture list or DataFrame, with only what is known before kick-off."""
    from .harvest import Harvest
    from .merging import merge
    from .seasons import continued_seasons

    file = frame_file(path) if is_frame(path) else read_file(Path(path))
    leagues = sorted(set(history.league))
    only = source.league or (leagues[0] if len(leagues) == 1 else None)
    harvest = Harvest([file], source.model_copy(update={"leagues": leagues, "league": only}))
    if not any(len(part.matches) for part in harvest.parts):
        has = (
            f"It has {', '.join(sorted(harvest.leagues))}" if harvest.leagues - set(leagues) else "It lists no matches"
        )
        raise SimulatorError(
            f"{file.name} has no match of the scenario's leagues ({', '.join(leagues)}). {has}. "
            "Use another fixture list, or change data.leagues."
        )
    found = merge(harvest.parts, source.aliases, history)
    return replace(
        found,
        season=continued_seasons(history, found),
        home_goals=np.full(len(found), np.nan),
        away_goals=np.full(len(found), np.nan),
        awarded=np.zeros(len(found), dtype=bool),
        closing=Prices.of({}, len(found)),
        stats={},
        notes=_in_order(note for note in found.notes if note.kind not in ("awarded", "column")),
        sources={file.name: hashlib.sha256(file.data).hexdigest()},
    )


def _read(files: list[DataFile], source: Source, elsewhere: set[str]) -> Dataset:
    from .harvest import Harvest  # not needed when the cache answers
    from .merging import merge

    harvest = Harvest(files, source)
    present = harvest.leagues | elsewhere
    missing = [name for name in source.leagues or () if identity(name) not in set(map(identity, present))]
    if missing and source.files is None and all(name.upper() in COUNTRIES for name in missing):
        raise SimulatorError(f"{data_folder()} has no data for {', '.join(missing)} yet. {_fetch_advice(missing)}")
    if missing and present:
        raise SimulatorError(
            f"data.leagues: the files have no league '{missing[0]}'. They have {', '.join(sorted(present))}."
            + (f" {hint}" if (hint := suggest(missing[0], present)).startswith("Did") else "")
        )
    if not any(len(part.matches) for part in harvest.parts):
        why = [f"{note.file}: {note.reason}" for note in harvest.skipped] or [
            f"{file.name} has no rows" for file in files
        ]
        raise SimulatorError(f"No matches were found. {why[0].rstrip('.')}. Check data.files and data.columns.")
    harvest.check_columns()
    matches = merge(harvest.parts, source.aliases)
    return replace(matches, notes=_in_order([*harvest.skipped, *matches.notes]))


def _in_order(notes: Iterable[Note]) -> tuple[Note, ...]:
    return tuple(sorted(set(notes), key=lambda note: (note.file, note.line, note)))


def _fetch_advice(leagues: list[str]) -> str:
    today = date.today()
    names = shlex.join(name.upper() if name.upper() in COUNTRIES else name for name in leagues)
    command = f"simulator fetch {names} --seasons {FETCH_FROM}-{today.year - (today.month < 9)}"
    return f"Name your own files with --data, or download some:\n  {command}"
