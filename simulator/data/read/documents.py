"""JSON and JSON Lines as rows of text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from ...core.arrays import Ints
from ...core.table import Column
from .workbook import check_cells

Records: TypeAlias = Callable[[Any], list[Mapping[str, Any]]]  # the rows that some source finds in a document
LOOKS_LIKE_JSON = re.compile(r'\s*(\[\s*)*(\{\s*["}]|\]\s*$)')
_SPACE = re.compile(r"\s*")


def json_columns(name: str, text: str, records: Records) -> tuple[list[Column], Ints]:
    """With each row's line. Where the file is one document, that is the row's number."""
    rows, lines = [], []
    for line, document in _documents(text):
        found = [dict(_cells(record, "")) for record in records(document) or _objects_in(document)]
        rows += found
        lines += [line] * len(found)
    headings = dict.fromkeys(heading for row in rows for heading in row)
    check_cells(name, len(rows), len(headings))
    columns = [Column(heading.strip(), [row.get(heading, "") for row in rows]) for heading in headings]
    return columns, np.array(lines) if len(set(lines)) > 1 else np.arange(len(rows)) + 1


def _documents(text: str) -> Iterator[tuple[int, Any]]:
    decoder, line, start, end = json.JSONDecoder(), 1, 0, 0
    while (following := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, start = line + text.count("\n", start, following), following
        document, end = decoder.raw_decode(text, start)
        yield line, document


def _objects_in(document: Any) -> list[Any]:
    """A list of objects, or an object's longest such list, or else the object itself."""
    if isinstance(document, list):
        return [each for each in document if isinstance(each, dict)]
    if not isinstance(document, dict):
        return []
    lists = [_objects_in(each) for each in document.values() if isinstance(each, list)]
    return max(lists, key=len, default=[]) or [document]


def _cells(record: Mapping[str, Any], prefix: str) -> Iterable[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _cells(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", "" if value is None else str(value)
