"""What was set aside in the data, with what touched the run's own bets first."""

from typing import NamedTuple

import pandas as pd

from ..analysis.run import Run
from ..core.dataset import Note
from ..data.coverage import set_aside

MOST, MOST_OF_OTHERS = 100, 20  # rows of a table
WHOLE_FILE = ("stale", "name", "league", "column", "file")


class Notes(NamedTuple):
    title: str
    tally: str
    first: list[Note]
    size: int


def notes_by_weight(run: Run) -> list[Notes]:
    own = _on_own_matches(run)
    others = [note for note in run.notes if note not in own]
    groups = {
        "In the matches of this report": (list(own), MOST),
        "In whole files and columns": ([note for note in others if note.kind in WHOLE_FILE], MOST),
        "In other rows": ([note for note in others if note.kind not in WHOLE_FILE], MOST_OF_OTHERS),
    }
    return [
        Notes(title, set_aside(notes), notes[:most], len(notes)) for title, (notes, most) in groups.items() if notes
    ]


def _on_own_matches(run: Run) -> dict[Note, None]:
    """Doubts about a match come first, and then the prices of the bookmakers and markets that were bet with."""
    notes = [note for note in run.notes if note.match]
    matches = run.matches[run.matches["date"].isin(pd.to_datetime([note.match[-10:] for note in notes]))]
    days = matches["date"].to_numpy("datetime64[D]").astype(str)
    held = set(map("{} v {} on {}".format, matches["home"].tolist(), matches["away"].tolist(), days.tolist()))
    terms = {word for each in run.accounts.values() for word in (*each.odds.split(), each.at, *each.coverage)}
    notes.sort(key=lambda note: (note.kind == "price", -len(terms.intersection(note.reason.split()))))
    return dict.fromkeys(note for note in notes if note.match in held)
