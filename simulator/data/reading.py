"""The cells of one sheet as values, with a note of each that cannot be used."""

from collections.abc import Callable

import numpy as np

from ..core.arrays import Floats
from .columns import layout_of
from .dataset import Note
from .numbers import parse_all
from .sheet import Cells, Sheet
from .source import Source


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
        return ("",) * len(self) if at is None else self.sheet.column(at)

    def fact(self, fact: str, parser: Callable[[str], float], expected: str) -> Floats:
        at = self.layout.facts.get(fact)
        return np.full(len(self), np.nan) if at is None else self.values(at, parser, "value", expected)

    def values(self, at: int, parser: Callable[[str], float], kind: str, expected: str) -> Floats:
        [values] = self.several([at], parser, kind, expected)
        return values

    def several(self, places: list[int], parser: Callable[[str], float], kind: str, expected: str) -> list[Floats]:
        grid, parsed = self.sheet.grid[:, places].T, np.empty(len(self.sheet.texts))
        used = np.bincount(grid.ravel(order="K")).nonzero()[0]
        parsed[used] = parse_all(parser, self.sheet.texts[used].tolist())
        values = parsed[grid]
        if np.isinf(parsed[used]).any():
            return [self.without_junk(at, column, kind, expected) for at, column in zip(places, values, strict=True)]
        return list(values)

    def without_junk(self, at: int, values: Floats, kind: str, expected: str) -> Floats:
        for row in np.isinf(values).nonzero()[0].tolist():
            self.note(
                kind,
                row,
                f"{self.sheet.header[at]} is '{self.sheet.texts[self.sheet.grid[row, at]].strip()}', not {expected}",
            )
            values[row] = np.nan
        return values
