"""Parquet and long CSV files, read by Arrow, which makes no Python object for a cell."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from pyarrow import csv, parquet

from ...core.errors import SimulatorError
from ...core.table import Column
from .files import MAX_STREAMED_BYTES, DataFile, check_size
from .workbook import check_cells

MAX_CELLS = 300_000_000


def parquet_columns(file: DataFile) -> list[Column]:
    try:
        with file.open() as stream:
            source = parquet.ParquetFile(stream)
            names = [each.name for each in source.schema_arrow if not pa.types.is_nested(each.type)]
            check_cells(file.name, source.metadata.num_rows, len(names), MAX_CELLS)
            return [_column(name.strip(), source.read([name]).column(0)) for name in names]
    except (pa.ArrowException, OSError) as error:
        raise SimulatorError(f"Cannot read {file.name} as Parquet: {error}. Download or save it again.") from error


def csv_columns(file: DataFile, header: Sequence[str], start: int, separator: str, encoding: str) -> list[Column]:
    """The rows after the header, which is on line `start` + 1. Raises ValueError unless all are as wide as it."""
    names = list(map(str, range(len(header))))
    options = (
        csv.ReadOptions(column_names=names, skip_rows=start + 1, encoding=encoding, use_threads=False),
        csv.ParseOptions(delimiter=separator, ignore_empty_lines=False, newlines_in_values=True),
        csv.ConvertOptions(column_types=dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))),
    )
    chunks: list[list[Any]] = [[] for _ in names]
    rows = 0
    with file.open() as stream:
        for batch in csv.open_csv(stream, *options):
            rows += len(batch)
            check_cells(file.name, rows, len(names), MAX_CELLS)
            check_size(f"{file.name}, unpacked,", stream.tell(), MAX_STREAMED_BYTES)
            for column, chunk in zip(chunks, batch.columns, strict=True):
                column.append(chunk)
    columns = [_column(heading.strip(), pa.chunked_array(chunks.pop(0))) for heading in header]
    pa.default_memory_pool().release_unused()
    return columns


def _column(heading: str, values: Any) -> Column:
    if pa.types.is_null(values.type):
        values = values.cast(pa.string())
    coded = values.dictionary_encode().combine_chunks()
    texts = np.append(coded.dictionary.cast(pa.string()).to_numpy(zero_copy_only=False), "")
    codes = coded.indices.cast(pa.int32()).fill_null(len(texts) - 1).to_numpy()
    return Column(heading, texts, codes.astype(np.min_scalar_type(len(texts))))
