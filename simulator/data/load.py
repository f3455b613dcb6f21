"""From a scenario's `data` block to its matches."""

import hashlib
import shlex
from dataclasses import replace
from datetime import date

from ..core.errors import SimulatorError, suggest
from .cache import entry_for, recall, store
from .dataset import Dataset
from .files import DataFile, data_folder, divisions_in, files_in, find_files
from .fixtures import load_fixtures
from .harvest import Harvest
from .leagues import COUNTRIES
from .merging import merge
from .source import Source
from .teams import name_key

__all__ = ["load", "load_fixtures"]

FETCH_FROM = 2005  # the first season with average and best prices


def load(source: Source, cache: bool = True) -> Dataset:
    """Every match of the source's leagues, checked and in the canonical order."""
    if source.files is None and not files_in(data_folder()):
        raise SimulatorError(f"There is no data in {data_folder()} yet. {_fetch_advice(source.leagues or ['E0'])}")
    wanted = {name_key(league) for league in source.leagues or ()}
    files, elsewhere = [], set()
    for file in find_files(source):
        divisions = divisions_in(file.data) if wanted else set()
        if divisions and wanted.isdisjoint(map(name_key, divisions)):
            elsewhere |= divisions
        else:
            files.append(file)
    digests = [(file.name, hashlib.sha256(file.data).hexdigest(), file.named) for file in files]
    entry = entry_for(digests, source) if cache else None
    if entry and (matches := recall(entry)) is not None:
        return matches
    matches = replace(_read(files, source, elsewhere), sources={name: digest for name, digest, _ in digests})
    if entry:
        store(entry, matches)
    return matches


def _read(files: list[DataFile], source: Source, elsewhere: set[str]) -> Dataset:
    harvest = Harvest(files, source)
    present = harvest.leagues | elsewhere
    missing = [name for name in source.leagues or () if name_key(name) not in set(map(name_key, present))]
    if missing and source.files is None and all(name.upper() in COUNTRIES for name in missing):
        raise SimulatorError(f"{data_folder()} has no data for {', '.join(missing)} yet. {_fetch_advice(missing)}")
    if missing and present:
        raise SimulatorError(
            f"data.leagues: the files have no league '{missing[0]}'. They have {', '.join(sorted(present))}."
            + (
                f" {hint}"
                if (hint := suggest(missing[0], present)).startswith("Did")
                else " Add its files, or take it out of data.leagues."
            )
        )
    if not any(len(part.matches) for part in harvest.parts):
        why = [f"{note.file}: {note.reason}" for note in harvest.skipped] or [
            f"{file.name} has no rows" for file in files
        ]
        raise SimulatorError(f"No matches were found. {why[0].rstrip('.')}. Check data.files and data.columns.")
    harvest.check_columns()
    matches = merge(harvest.parts, source.aliases)
    return replace(matches, notes=(*harvest.skipped, *matches.notes))


def _fetch_advice(leagues: list[str]) -> str:
    today = date.today()
    names = shlex.join(name.upper() if name.upper() in COUNTRIES else name for name in leagues)
    command = f"simulator fetch {names} --seasons {FETCH_FROM}-{today.year - (today.month < 9)}"
    return f"Name your own files with --data, or download some:\n  {command}"
