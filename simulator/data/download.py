"""Downloading football-data.co.uk's files, one at a time, and keeping only what is what it should be."""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from http.client import HTTPException
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import numpy as np

from ..core.errors import SimulatorError, suggest
from ..core.storage import APPLICATION, replacing
from .dataset import Dataset
from .files import MAX_FILE_BYTES, DataFile, check_size, read_file
from .harvest import Harvest
from .leagues import COUNTRIES, MAIN
from .merging import merge
from .source import Source

FIRST_SEASON = 1993
FIXTURES = "fixtures"
RETRY_WAITS = (2, 10)  # in pauses
TIMEOUT = 30  # seconds
RECORD = ".fetched.json"  # the day each file was downloaded


class GiveUpError(SimulatorError):
    """A failure that the next file would meet too."""


@dataclass(frozen=True)
class Download:
    address: str  # below the site's
    path: Path
    league: str | None = None  # None for the fixture list
    season: int | None = None  # None for a file of all seasons


def plan(leagues: Sequence[str], seasons: str | None, folder: Path) -> list[Download]:
    downloads = []
    for name in dict.fromkeys(league.upper() for league in leagues):
        if name == FIXTURES.upper():
            # Not among the results: a postponed fixture would stay there as a match that was never played.
            downloads.append(Download("fixtures.csv", Path("fixtures.csv").resolve()))
        elif name in MAIN:
            for season in _years(seasons):
                path = f"{season % 100:02}{(season + 1) % 100:02}/{name}.csv"
                downloads.append(Download(f"mmz4281/{path}", folder / path, name, season))
        elif name in COUNTRIES:
            downloads.append(Download(f"new/{name}.csv", folder / "new" / f"{name}.csv", name))
        else:
            raise SimulatorError(f"There is no league '{name}' to fetch. {suggest(name, [*COUNTRIES, FIXTURES])}")
    return downloads


class Fetcher:
    def __init__(self, site: str, folder: Path, pause: float) -> None:
        if not re.match(r"https?://[^/\s]", site):
            raise SimulatorError(f"'{site}' is not a web address. It starts with https:// or http://.")
        self.site, self.record, self.pause, self.asked = site.rstrip("/"), folder / RECORD, pause, False
        try:
            self.fetched: dict[str, str] = dict(json.loads(self.record.read_bytes()))
        except (OSError, ValueError, TypeError):
            self.fetched = {}

    def has_finished(self, download: Download) -> bool:
        """Whether the file on disk was fetched after its season had ended."""
        if download.season is None or not _results_in(download):
            return False
        day = self.fetched.get(download.address) or date.fromtimestamp(download.path.stat().st_mtime).isoformat()
        return day >= (f"{download.season + 1}-07-01" if download.season != 2019 else "2020-09-01")

    def fetch(self, download: Download) -> int:
        """Download, check and keep one file. Returns its number of matches."""
        data = self._get(f"{self.site}/{download.address}")
        matches = _checked(download, DataFile("the answer", data))
        if (results := int(np.isfinite(matches.home_goals).sum())) < 0.98 * (had := _results_in(download)):
            raise SimulatorError(f"the answer has only {results} results, and the file on disk {had}")
        self.fetched[download.address] = date.today().isoformat()
        try:
            for path, content in ((download.path, data), (self.record, json.dumps(self.fetched).encode())):
                with replacing(path) as scratch:
                    scratch.write_bytes(content)
        except OSError as error:
            raise GiveUpError(f"cannot write {download.path}: {error.strerror}") from error
        return len(matches)

    def _get(self, address: str) -> bytes:
        request = Request(address, headers={"User-Agent": f"{APPLICATION}/{version(APPLICATION)}"})
        for wait in (self.asked, *RETRY_WAITS):
            time.sleep(wait * self.pause)
            self.asked = True
            try:
                with urlopen(request, timeout=TIMEOUT) as answer:
                    data: bytes = answer.read(MAX_FILE_BYTES + 1)
                    check_size("the answer", len(data), MAX_FILE_BYTES)
                    if not answer.length:  # bytes that were promised and never came
                        return data
                    trouble = "the download was cut short"
            except HTTPError as error:
                with error:
                    trouble = f"the site answered {error.code} {error.reason}"
                if error.code in (401, 403):
                    raise GiveUpError(trouble) from error
                if error.code < 500 and error.code != 429:
                    raise SimulatorError(f"{trouble}, so it probably has no such file") from error
            except (OSError, HTTPException) as error:
                trouble = f"the site cannot be reached: {getattr(error, 'reason', error)}"
        raise GiveUpError(trouble)


def _checked(download: Download, file: DataFile) -> Dataset:
    """The site answers a request for a missing file with a web page, or with another league's file."""
    try:
        parts = Harvest([file], Source(league="no league")).parts
    except SimulatorError as error:
        raise SimulatorError(f"{file.name} is not a table of matches: {str(error)[:120]}") from error
    if not any(len(part.matches) for part in parts):
        raise SimulatorError(f"{file.name} lists no matches")
    matches = merge(parts, {})
    if download.league and set(matches.league) != {download.league}:
        raise SimulatorError(f"{file.name} holds {', '.join(sorted(set(matches.league)))}, not {download.league}")
    if download.season and (season := int(np.median(matches.season))) != download.season:
        raise SimulatorError(f"{file.name} holds the season {season}, not {download.season}")
    return matches


def _results_in(download: Download) -> int:
    """In the file on disk: 0 if it is absent or not what it should be."""
    try:
        return int(np.isfinite(_checked(download, read_file(download.path)).home_goals).sum()) if download.league else 0
    except SimulatorError:
        return 0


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
