"""Tables for a terminal. Cells are plain text: nothing in a name is taken for markup or a control code."""

import math
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

WIDTH = 80  # where there is no terminal to ask
LEAST_FIRST = 8


def say(text: str = "", style: str = "") -> None:
    _console().print(plain(text, style), soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence[str | Text]], left: int = 1) -> None:
    """The first `left` columns are text, and the others numbers. A row of one cell is a heading.

    No figure is cut to fit the width. A long first cell takes a line of its own, and columns for which there is no
    room follow in another table.
    """
    table = [[cell if isinstance(cell, Text) else plain(cell) for cell in row] for row in (header, *rows)]
    if left == len(header):
        _show_prose(table)
        return
    widths = [max(row[column].cell_len for row in table if len(row) > 1) for column in range(len(header))]
    room, parts = _console().width - min(widths[0], LEAST_FIRST), [[1]]
    for column in range(2, len(header)):
        if sum(widths[each] + 1 for each in (*parts[-1], column)) > room:
            parts.append([])
        parts[-1].append(column)
    for part in parts:
        if part is not parts[0]:
            say()
        _show_columns(table, {column: widths[column] for column in part}, widths[0], left)


def _show_columns(table: list[list[Text]], widths: dict[int, int], longest: int, left: int) -> None:
    console, cells_width = _console(), sum(widths.values())
    gap = 2 if longest + cells_width + 2 * len(widths) <= console.width else 1
    rest = cells_width + gap * len(widths)
    first, lines = max(0, min(longest, console.width - rest)), []
    for name, *cells in table:
        if not cells or name.cell_len > first:
            lines.append(name)
        if cells:
            start = _aligned(name if name.cell_len <= first else Text(), first, True)
            lines.append(
                Text(" " * gap).join([start, *(_aligned(cells[at - 1], widths[at], at < left) for at in widths)])
            )
        if name is table[0][0]:
            lines[-1].stylize("bold")
            lines.append(Text("─" * min(first + rest, console.width)))
    console.print(Text("\n").join(lines))


def _aligned(cell: Text, width: int, left: bool) -> Text:
    padding = " " * (width - cell.cell_len)
    return Text.assemble(cell, padding) if left else Text.assemble(padding, cell)


def _show_prose(rows: list[list[Text]]) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for title in rows[0]:
        table.add_column(title, overflow="fold")
    for row in rows[1:]:
        table.add_row(*row)
    _console().print(table)


def plain(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text), style=style)


def number(value: Any, form: str) -> str:
    return "-" if value is None or math.isnan(value) else format(value, form)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else WIDTH, highlight=False)
