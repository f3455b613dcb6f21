"""What was set aside in the data, with what touched the run's own matches first."""

from typing import NamedTuple

from ..analysis.run import Run
from ..core.dataset import Note
from ..data.coverage import set_aside

MOST = 200  # rows of a table
WHOLE_FILE = ("stale", "name", "league", "column", "file")


class Notes(NamedTuple):
    title: str
    tally: str
    first: list[Note]
    size: int


def notes_by_weight(run: Run) -> list[Notes]:
    groups = {
        "In the matches of this report": [note for note in run.notes if note.match],
        "In whole files and columns": [note for note in run.notes if not note.match and note.kind in WHOLE_FILE],
        "In other rows": [note for note in run.notes if not note.match and note.kind not in WHOLE_FILE],
    }
    return [Notes(title, set_aside(notes), notes[:MOST], len(notes)) for title, notes in groups.items() if notes]
