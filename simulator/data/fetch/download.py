"""Downloading football-data.co.uk's files, one at a time, and keeping only what is what it should be."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ...core.dataset import Dataset
from ...core.errors import SimulatorError, suggest
from ...core.storage import replacing
from ...plugin.registry import Registry
from ..clean.combining import combined
from ..leagues import LEAGUE_COUNTRIES, MAIN
from ..options import DataOptions
from ..read.files import DataFile, data_folder, read_file
from ..read.reader import FileReader
from ..receipts import Receipts
from .completeness import ends_in_mid_row, is_whole_season, season_end
from .site import CutShortError, GiveUpError, Site

FIRST_SEASON = 1993
FIXTURES = {"fixtures": "fixtures.csv", "extra-fixtures": "new_league_fixtures.csv"}
RECORD = ".fetched.json"
SETTLED_AFTER = timedelta(days=7)  # a short season that the site sends unchanged for this long really was short


@dataclass(frozen=True)
class Fetched:
    day: date  # on which this version of a season's file first came
    settled: bool = False


_RECORD = TypeAdapter(dict[str, Fetched | date])  # release 0.1.0 kept only the day


@dataclass(frozen=True)
class Download:
    address: str  # below the site's
    folder: Path
    name: str  # below the folder
    league: str | None = None  # None for a fixture list
    season: int | None = None  # None for a file of all seasons

    @property
    def path(self) -> Path:
        return self.folder / self.name


def plan(leagues: Sequence[str], seasons: str | None, out: Path | None) -> list[Download]:
    downloads = []
    folder = out or data_folder()
    for name in dict.fromkeys(league.upper() for league in leagues):
        if file := FIXTURES.get(name.lower()):
            downloads.append(Download(file, out or Path.cwd(), file))
        elif name in MAIN:
            for season in _years(seasons):
                file = f"{season % 100:02}{(season + 1) % 100:02}/{name}.csv"
                downloads.append(Download(f"mmz4281/{file}", folder, file, name, season))
        elif name in LEAGUE_COUNTRIES:
            downloads.append(Download(f"new/{name}.csv", folder, f"new/{name}.csv", name))
        else:
            raise SimulatorError(
                f"There is no league '{name}' to fetch. {suggest(name, [*LEAGUE_COUNTRIES, *FIXTURES])}"
            )
    return downloads


def has_finished(download: Download) -> bool:
    """Whether the file on disk holds a whole season, and was fetched after its end."""
    if download.season is None or (matches := _on_disk(download)) is None:
        return False
    fetched = _record(download.folder).get(download.address)
    if fetched is None:
        fetched = Fetched(date.fromtimestamp(download.path.stat().st_mtime))
    if fetched.day < season_end(download.season):
        return False
    if fetched.settled and Receipts(download.folder).is_unchanged(download.path):
        return True
    # Without a line end, the last cell may have been cut.
    return is_whole_season(matches) and download.path.read_bytes().endswith((b"\n", b"\r"))


def is_short(download: Download) -> bool:
    """Whether the season is over, and the file on disk seems to lack some of it."""
    return download.season is not None and date.today() >= season_end(download.season) and not has_finished(download)


def fetch_file(download: Download, site: Site, force: bool) -> int:
    """Download, check and keep one file. Returns its number of matches."""
    try:
        data = _whole_answer(download, site)
    except CutShortError:
        data = _whole_answer(download, site)
    matches = _checked(download, DataFile("the answer", data))
    old = read_file(download.path).data if download.path.exists() else b""
    receipts = Receipts(download.folder)
    if not force and not _is_replaceable(download, old, data, receipts):
        raise SimulatorError(
            f"{download.path} is not as `fetch` left it. "
            "Move it, give --out another folder, or add --force to replace it"
        )
    if download.league and (results := _results(matches)) < 0.98 * (had := _results(_on_disk(download))):
        raise SimulatorError(f"the answer has only {results} results, and the file on disk {had}")
    try:
        with replacing(download.path) as scratch:
            scratch.write_bytes(data)
        receipts.add([download.path], "results file" if download.league else "fixture list")
        if download.season is not None:
            _note_day(download, season_end(download.season), unchanged=data == old)
    except OSError as error:
        remedy = "Set SIMULATOR_DATA to" if download.folder == data_folder() else "Give --out"
        raise GiveUpError(f"cannot write {download.path}: {error.strerror}. {remedy} another folder") from error
    return len(matches)


def _whole_answer(download: Download, site: Site) -> bytes:
    data = site.get(download.address)
    if ends_in_mid_row(data):
        raise CutShortError("the download was cut short in the middle of a row")
    return data


def _is_replaceable(download: Download, old: bytes, new: bytes, receipts: Receipts) -> bool:
    if old in (b"", new):
        return True
    if receipts.kind(download.path) in ("results file", "fixture list"):
        return receipts.is_unchanged(download.path)
    return new.startswith(old)  # whoever wrote it, nothing is lost


def _record(folder: Path) -> dict[str, Fetched]:
    try:
        record = _RECORD.validate_json((folder / RECORD).read_bytes())
    except (OSError, ValidationError):
        return {}
    return {address: Fetched(each) if isinstance(each, date) else each for address, each in record.items()}


def _note_day(download: Download, end: date, unchanged: bool) -> None:
    record, today = _record(download.folder), date.today()
    before = record.get(download.address)
    if unchanged and before is not None and before.day >= end:
        record[download.address] = Fetched(before.day, settled=today >= before.day + SETTLED_AFTER)
    else:
        record[download.address] = Fetched(today)
    with replacing(download.folder / RECORD) as scratch:
        scratch.write_bytes(_RECORD.dump_json(dict(record)))


def _checked(download: Download, file: DataFile) -> Dataset:
    """The site answers a request for a missing file with a web page, or with another league's file."""
    registry = Registry()
    try:
        parts = FileReader([file], DataOptions(league="no league"), registry).parts
    except SimulatorError as error:
        raise SimulatorError(f"{file.name} is not a table of matches: {str(error)[:120]}") from error
    if not parts:
        raise SimulatorError(f"{file.name} lists no matches")
    matches = combined(parts, {}, registry.sources, checked=False)
    if download.league and set(matches.league) != {download.league}:
        raise SimulatorError(f"{file.name} holds {', '.join(sorted(set(matches.league)))}, not {download.league}")
    if download.season and (season := int(np.median(matches.season))) != download.season:
        raise SimulatorError(f"{file.name} holds the season {season}, not {download.season}")
    return matches


def _on_disk(download: Download) -> Dataset | None:
    """None if the file is absent or not what it should be."""
    try:
        return _checked(download, read_file(download.path))
    except SimulatorError:
        return None


def _results(matches: Dataset | None) -> int:
    return 0 if matches is None else int(np.isfinite(matches.home_goals).sum())


def _years(seasons: str | None) -> range:
    today = date.today()
    latest = today.year - (today.month < 7)
    span = re.fullmatch(r"(\d{4})(?:-(\d{4}))?", (seasons or "").strip())
    if not span or not FIRST_SEASON <= int(span[1]) <= int(span[2] or span[1]) <= latest:
        raise SimulatorError(
            f"Give --seasons as the years in which they start, from {FIRST_SEASON} to {latest}: "
            f"--seasons {latest - 10}-{latest}, or --seasons {latest}."
        )
    return range(int(span[1]), int(span[2] or span[1]) + 1)
