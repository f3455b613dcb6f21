"""The cells of one sheet as values, with a note of each that cannot be used."""

from collections.abc import Callable
from functools import cache

import numpy as np

from ..core.arrays import Floats
from .columns import layout_of
from .dataset import Note
from .numbers import Parsed
from .sheets import Cells, Sheet
from .source import Source

_parsed = cache(Parsed)


class Reading:
    def __init__(self, sheet: Sheet, source: Source) -> None:
        self.sheet, self.source = sheet, source
        self.layout = layout_of(sheet, source.columns, source.known_before)
        self.notes: list[Note] = []

    def __len__(self) -> int:
        return len(self.sheet.lines)

    def note(self, kind: str, row: int | None, reason: str) -> None:
        """Without a row, the note is about the header."""
        line = self.sheet.header_line if row is None else int(self.sheet.lines[row])
        self.notes.append(Note(kind, self.sheet.file, line, reason))

    def cells(self, fact: str) -> Cells:
        at = self.layout.facts.get(fact)
        return ("",) * len(self) if at is None else self.sheet.columns[at]

    def fact(self, fact: str, parser: Callable[[str], float], expected: str) -> Floats:
        at = self.layout.facts.get(fact)
        return np.full(len(self), np.nan) if at is None else self.values(at, parser, "value", expected)

    def values(self, at: int, parser: Callable[[str], float], kind: str, expected: str) -> Floats:
        return self.without_junk(at, _parsed(parser).read(self.sheet.columns[at]), kind, expected)

    def without_junk(self, at: int, values: Floats, kind: str, expected: str) -> Floats:
        for row in np.isinf(values).nonzero()[0].tolist():
            self.note(kind, row, f"{self.sheet.header[at]} is '{self.sheet.columns[at][row].strip()}', not {expected}")
            values[row] = np.nan
        return values
