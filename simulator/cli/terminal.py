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


def say(text: str = "", style: str = "") -> None:
    _console().print(plain(text, style), soft_wrap=True)


def show_table(header: Sequence[str], rows: Iterable[Sequence[str | Text]], left: int = 1) -> None:
    """The first `left` columns are text, and the others numbers."""
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for number, title in enumerate(header):
        table.add_column(
            plain(title), justify="left" if number < left else "right", overflow="fold", no_wrap=number >= left
        )
    for row in rows:
        table.add_row(*(cell if isinstance(cell, Text) else plain(cell) for cell in row))
    _console().print(table)


def plain(text: str, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text), style=style)


def number(value: Any, form: str) -> str:
    return "-" if value is None or math.isnan(value) else format(value, form)


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else 240, highlight=False)
