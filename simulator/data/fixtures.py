"""A list of coming matches, to follow a history."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..core.errors import SimulatorError
from ..core.prices import Prices
from .dataset import Dataset
from .divisions import place_by_history
from .files import DataFile, frame_file, read_file
from .harvest import Harvest
from .merging import merge
from .part import Part
from .seasons import continued_seasons
from .source import Source, is_frame


def load_fixtures(path: str | Path | Any, source: Source, history: Dataset, at_close: bool = False) -> Dataset:
    """The matches of `history`'s leagues in a fixture list or DataFrame, with only what is known before kick-off."""
    file = frame_file(path) if is_frame(path) else read_file(Path(path))
    found = merge(_parts(file, source, history), source.aliases, history)
    # In a season file that is partly played, the fixtures are the rows that follow the last score.
    unscored = np.isnan(found.home_goals)
    if not unscored.all() and (coming := unscored & (found.date >= found.date[~unscored][-1])).any():
        found = replace(found[coming], notes=())
    for name in sorted(set(history.extra) - set(found.extra)):
        raise SimulatorError(f"{file.name} has no column '{name}', which data.known_before names. Add it.")
    return replace(
        found,
        season=continued_seasons(history, found),
        home_goals=np.full(len(found), np.nan),
        away_goals=np.full(len(found), np.nan),
        awarded=np.zeros(len(found), dtype=bool),
        closing=(found.closing if found.closing.books else found.early) if at_close else Prices.of({}, len(found)),
        stats={},
        notes=tuple(note for note in found.notes if note.kind != "awarded"),
        sources={file.name: hashlib.sha256(file.data).hexdigest()},
    )


def _parts(file: DataFile, source: Source, history: Dataset) -> list[Part]:
    leagues = sorted(set(history.league))
    harvest = Harvest([file], source.model_copy(update={"leagues": leagues}))
    if harvest.unnamed and len(leagues) > 1:
        return [place_by_history(part, history, source.aliases) for part in harvest.unnamed]
    if harvest.unnamed:
        harvest = Harvest([file], source.model_copy(update={"leagues": leagues, "league": leagues[0]}))
    if not any(len(part.matches) for part in harvest.parts):
        has = (
            f"It has {', '.join(sorted(harvest.leagues))}" if harvest.leagues - set(leagues) else "It lists no matches"
        )
        raise SimulatorError(
            f"{file.name} has no match of the scenario's leagues ({', '.join(leagues)}). {has}. "
            "Use another fixture list, or change data.leagues."
        )
    return harvest.parts
