"""The cells of one sheet as values, with a note of each that cannot be used."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats
from .columns import layout_of
from .dataset import Note
from .numbers import remembering
from .sheet import Cells, Sheet
from .source import Source


class Reading:
    def __init__(self, sheet: Sheet, source: Source) -> None:
        self.sheet, self.source = sheet, source
        self.layout = layout_of(sheet, source.columns, source.known_before)
        self.notes: list[Note] = []
        self.parsed: dict[object, Floats] = {}  # the sheet's texts, by parser

    def __len__(self) -> int:
        return len(self.sheet.lines)

    def note(self, kind: str, row: int | None, reason: str) -> None:
        """Without a row, the note is about the header."""
        line = self.sheet.header_line if row is None else int(self.sheet.lines[row])
        self.notes.append(Note(kind, self.sheet.file, line, reason))

    def cells(self, fact: str) -> Cells:
        at = self.layout.facts.get(fact)
        return ("",) * len(self) if at is None else self.sheet.column(at)

    def fact(self, fact: str, parser: Callable[[str], float], expected: str) -> Floats:
        at = self.layout.facts.get(fact)
        return np.full(len(self), np.nan) if at is None else self.values(at, parser, "value", expected)

    def values(self, at: int, parser: Callable[[str], float], kind: str, expected: str) -> Floats:
        if parser not in self.parsed:
            self.parsed[parser] = np.fromiter(map(remembering(parser), self.sheet.texts.tolist()), float)
        return self.without_junk(at, self.parsed[parser][self.sheet.grid[:, at]], kind, expected)

    def without_junk(self, at: int, values: Floats, kind: str, expected: str) -> Floats:
        for row in np.isinf(values).nonzero()[0].tolist():
            self.note(
                kind,
                row,
                f"{self.sheet.header[at]} is '{self.sheet.texts[self.sheet.grid[row, at]].strip()}', not {expected}",
            )
            values[row] = np.nan
        return values
