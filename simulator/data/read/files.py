"""Finding the files that a scenario names, and the limits on their size."""

import bz2
import glob
import gzip
import hashlib
import io
import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

import platformdirs

from ...core.errors import SimulatorError
from ...core.options import as_csv
from ...core.storage import APPLICATION
from ..options import FRAME, FileOptions, is_frame
from ..receipts import is_output, outputs_among

MAX_FILE_BYTES = 100 * 2**20  # of a file that is held whole
MAX_STREAMED_BYTES = 4 * 2**30  # of CSV and Parquet, which are read a piece at a time
MAX_UNPACKED_BYTES = 300 * 2**20
BEGINNING = 2**20  # bytes
SUFFIXES = (".csv", ".tsv", ".txt", ".xls", ".xlsx", ".xlsm", ".ods", ".parquet", ".json", ".jsonl", ".ndjson", ".zip")
ZIP = b"PK\x03\x04"
_COMPRESSED = re.compile(r"\.(gz|bz2)$", re.IGNORECASE)
_DECOMPRESSORS: dict[bytes, Callable[[Any], Any]] = {b"\x1f\x8b\x08": gzip.open, b"BZh": bz2.open}


@dataclass(frozen=True)
class DataFile:
    """`data` is all of a file, or only the beginning of one that is too large to hold and has a `stream`."""

    name: str
    data: bytes
    named: bool = True  # by the user, rather than found among other things in a folder or an archive
    stream: Callable[[], Any] | None = None

    def open(self) -> Any:
        return self.stream() if self.stream else io.BytesIO(self.data)

    @property
    def title(self) -> str:
        return PurePath(_COMPRESSED.sub("", self.name)).stem

    @property
    def size(self) -> int:
        """Of a file as it was found, before any unpacking."""
        return Path(self.name).stat().st_size if self.stream else len(self.data)

    @cached_property
    def digest(self) -> str:
        with self.open() as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    def all_bytes(self) -> bytes:
        if self.stream:
            raise SimulatorError(
                f"{self.name} is over {MAX_FILE_BYTES >> 20} MB, and only CSV and Parquet may be. Split it up."
            )
        return self.data


def data_folder() -> Path:
    """Where `fetch` puts its files."""
    return Path(os.environ.get("SIMULATOR_DATA") or platformdirs.user_data_dir(APPLICATION))


def find_files(options: FileOptions) -> Iterator[DataFile]:
    """Each file once, in an order that does not depend on how they were listed."""
    entries = options.files or [str(data_folder())]
    paths = {path: False for entry in entries if not is_frame(entry) for path in _expand(entry)}
    paths |= {path: True for entry in entries if not is_frame(entry) and (path := Path(entry)) in paths}
    for path in sorted(paths):
        yield read_file(path, paths[path])
    yield from (frame_file(entry) for entry in entries if is_frame(entry))


def read_file(path: Path, named: bool = True) -> DataFile:
    try:
        check_size(str(path), size := path.stat().st_size, MAX_STREAMED_BYTES)
        with path.open("rb") as file:
            if size > MAX_FILE_BYTES:
                return DataFile(str(path), file.read(BEGINNING), named, partial(path.open, "rb"))
            data = file.read(MAX_FILE_BYTES + 1)
        check_size(str(path), len(data), MAX_FILE_BYTES)  # a pipe tells no size beforehand
        return DataFile(str(path), data, named)
    except OSError as error:
        raise SimulatorError(f"Cannot read {path}: {error.strerror}. Check the path and its permissions.") from error


def frame_file(frame: Any) -> DataFile:
    return DataFile(FRAME, as_csv(frame))


def files_in(folder: Path) -> list[Path]:
    """The tables at any depth, except the simulator's own output."""
    tables = [path for path in folder.rglob("*") if _is_table(path.relative_to(folder)) and path.is_file()]
    return [path for path in tables if not is_output(path)]


def unpack(file: DataFile) -> Iterator[DataFile]:
    """The tables in a zip archive. Any other file, a zipped workbook included, is its own content, decompressed."""
    try:
        file = _decompressed(file)
        if not file.data.startswith(ZIP):
            yield file
            return
        with zipfile.ZipFile(io.BytesIO(file.all_bytes())) as archive:
            check_size(
                f"{file.name}, unpacked,", sum(info.file_size for info in archive.infolist()), MAX_UNPACKED_BYTES
            )
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                yield file
                return
            for member in _tables_among(archive.namelist()):
                check_size(f"{file.name}/{member}", archive.getinfo(member).file_size, MAX_FILE_BYTES)
                yield _decompressed(DataFile(f"{file.name}/{member}", archive.read(member), named=False))
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError) as error:
        raise SimulatorError(f"Cannot unpack {file.name}: {error}. Download or save it again.") from error


def _decompressed(file: DataFile) -> DataFile:
    if not (decompress := _DECOMPRESSORS.get(file.data[:3])):
        return file

    @contextmanager
    def stream() -> Iterator[Any]:
        with file.open() as packed, decompress(packed) as content:
            yield content

    with stream() as content:
        data = content.read(MAX_FILE_BYTES + 1)
    large = len(data) > MAX_FILE_BYTES
    return replace(file, data=data[:BEGINNING] if large else data, stream=stream if large else None)


def check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise SimulatorError(f"{name} is {size / 2**20:,.0f} MB, and the limit is {limit >> 20} MB. Split it up.")


def divisions_in(file: DataFile) -> set[str]:
    """The leagues of a CSV that starts with a `Div` column, at a glance. Empty for any other file."""
    if file.stream or not file.data.startswith((b"Div,", b"\xef\xbb\xbfDiv,")):
        return set()
    cells = set(re.findall(rb"\n([^,\r\n]+)", file.data))
    return {cell.decode() for cell in cells} if all(cell.isalnum() for cell in cells) else set()


def _expand(entry: str) -> list[Path]:
    path = Path(entry)
    if path.exists() and not path.is_dir():
        return [path]
    places = [path] if path.exists() else [Path(match) for match in glob.glob(entry, recursive=True)]  # noqa: PTH207
    if not places:
        raise SimulatorError(f"There is no file or folder {entry}. Paths in a scenario are relative to its file.")
    found = []
    for place in places:
        if place.is_dir():
            found += files_in(place)
        elif not is_output(place):
            found.append(place)
    if not found:
        raise SimulatorError(
            f"{entry} holds no data files. They end in {', '.join(SUFFIXES)}, and perhaps then .gz or .bz2. "
            "What the simulator wrote is read only if you name the file itself."
        )
    return found


def _tables_among(members: list[str]) -> list[str]:
    """Of an archive, without the runs and slips that were packed with them."""
    folders: dict[PurePosixPath, set[str]] = defaultdict(set)
    for path in map(PurePosixPath, members):
        folders[path.parent].add(path.name)
    outputs = {folder / name for folder, names in folders.items() for name in outputs_among(names)}
    return sorted(name for name in members if _is_table(Path(name)) and PurePosixPath(name) not in outputs)


def _is_table(path: Path) -> bool:
    """Hidden files, and those that Excel and macOS leave behind, are not."""
    suffix = PurePath(_COMPRESSED.sub("", path.name)).suffix.lower()
    return suffix in SUFFIXES and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
