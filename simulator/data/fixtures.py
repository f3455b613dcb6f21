"""A list of coming matches, to follow a history."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.dataset import UNPLAYED, Dataset
from ..core.errors import SimulatorError
from ..core.quotes import CLOSE, EARLY
from ..plugin.registry import Registry
from .clean.combining import combined
from .options import DataOptions, is_frame
from .read.files import DataFile, frame_file, read_file
from .read.leagues import place_by_history
from .read.reader import FileReader


def load_fixtures(
    path: str | Path | Any, options: DataOptions, registry: Registry, history: Dataset, at_close: bool = False
) -> Dataset:
    """The matches of `history`'s leagues in a fixture list or DataFrame, with only what is known before kick-off."""
    file = frame_file(path) if is_frame(path) else read_file(Path(path))
    found = combined(_parts(file, options, registry, history), options.aliases, registry.sources, history)
    # In a season file that is partly played, the fixtures are the rows that follow the last score.
    unscored = np.isnan(found.home_goals)
    if not unscored.all() and (coming := unscored & (found.date >= found.date[~unscored][-1])).any():
        found = replace(found[coming], notes=())
    if missing := sorted(history.extra.keys() - found.extra.keys()):
        raise SimulatorError(f"{file.name} has no column '{missing[0]}', which data.known_before names. Add it.")
    quotes = found.quotes_at(EARLY)
    if at_close:  # the latest prices that the list has stand for the close
        latest = found.quotes_at(CLOSE) or quotes
        quotes = {listing: replace(each, moment=np.full(len(each), CLOSE)) for listing, each in latest.items()}
    no_goals: dict[str, Any] = {name: np.full(len(found), np.nan) for name in found.columns() if name.endswith("goals")}
    return replace(
        found,
        **no_goals,
        status=np.full(len(found), UNPLAYED, np.int8),
        quotes=quotes,
        facts={name: fact for name, fact in found.facts.items() if fact.known_before},
        notes=tuple(note for note in found.notes if note.kind != "awarded"),
        digests={file.name: hashlib.sha256(file.data).hexdigest()},
    )


def _parts(file: DataFile, options: DataOptions, registry: Registry, history: Dataset) -> list[Dataset]:
    leagues = sorted(set(history.league))
    reader = FileReader([file], options, registry, leagues)
    if reader.unnamed and len(leagues) > 1:
        return [place_by_history(part, history, options.aliases) for part in reader.unnamed]
    if reader.unnamed:
        reader = FileReader([file], options.model_copy(update={"league": leagues[0]}), registry, leagues)
    if not reader.parts:
        has = f"It has {', '.join(sorted(reader.leagues))}" if reader.leagues - set(leagues) else "It lists no matches"
        raise SimulatorError(
            f"{file.name} has no match of the scenario's leagues ({', '.join(leagues)}). {has}. "
            "Use another fixture list, or change data.leagues."
        )
    return reader.parts
