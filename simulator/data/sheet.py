"""Columns of text under a header."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import count
from typing import TypeAlias

import numpy as np

from ..core.arrays import Ints, Names
from .workbook import check_cells

Cells: TypeAlias = Sequence[str]


@dataclass(frozen=True)
class Sheet:
    """`texts[grid[row, column]]` is a cell. Thousands of cells share a few hundred texts, each parsed only once."""

    file: str
    title: str  # what the file or worksheet is called, without its season
    header_line: int
    header: list[str]  # a name for each column, blank where there is none
    texts: Names
    grid: Ints
    lines: Ints

    def column(self, at: int) -> Cells:
        cells: Cells = self.texts[self.grid[:, at]].tolist()
        return cells

    def place(self, row: int) -> str:
        return f"{self.file}, line {self.lines[row]}"

    @property
    def is_tab(self) -> bool:
        """Whether it is one of several worksheets."""
        return self.file.endswith("]")

    @cached_property
    def keys(self) -> list[str]:
        return [key(name) for name in self.header]

    @cached_property
    def decimal_comma(self) -> bool:
        proof = re.compile(r"\s*-?(\d+,(\d\d?|\d{4,})|0,\d+)\s*")
        return any(map(proof.fullmatch, self.texts))

    def overflowing(self) -> list[int]:
        """Rows with something to the right of the last named column."""
        width = max(column for column, name in enumerate(self.header) if name) + 1
        beyond = self.grid[:, width:]
        return sorted({row for row, at in np.argwhere(beyond).tolist() if self.texts[beyond[row, at]].strip()})


@lru_cache(maxsize=4096)
def key(name: str) -> str:
    """A column's name without case, spacing or punctuation. Pasted files leave byte-order marks in theirs."""
    return re.sub(r"ï»¿|[^\w<>.]|_|(?<!\d)\.|\.(?!\d)", "", re.sub(r"(?<=\d),(?=\d)", ".", name)).casefold()


class SheetBuilder:
    """Takes a sheet's rows, of any length, one at a time."""

    def __init__(self, header_line: int, header: list[str]) -> None:
        self.header_line, self.header = header_line, [name.strip() for name in header]
        self.numbers: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
        self.cells: list[int] = []
        self.widths: list[int] = []
        self.lines: list[int] = []

    def add(self, line: int, cells: list[str]) -> None:
        self.cells += map(self.numbers.__getitem__, cells)
        self.widths.append(len(cells))
        self.lines.append(line)

    def sheet(self, file: str, title: str) -> Sheet:
        width = max([len(self.header), *self.widths])
        check_cells(file, len(self.lines), width)
        grid = np.zeros((len(self.lines), width), dtype=np.intp)
        grid[np.arange(width) < np.array(self.widths)[:, None]] = np.fromiter(self.cells, np.intp, len(self.cells))
        header, texts = self.header + [""] * (width - len(self.header)), np.array(list(self.numbers), dtype=object)
        return Sheet(file, title, self.header_line, header, texts, grid, np.array(self.lines, dtype=int))
