"""Reading a list of files, and saying why any of them, or anything asked of them, is missing."""

from collections.abc import Iterable
from pathlib import PurePath

import numpy as np

from ..core.errors import SimulatorError, suggest
from .columns import needed
from .dataset import Note
from .divisions import is_unnamed, link_by_clubs, read_leagues
from .files import DataFile, unpack
from .leagues import COUNTRIES
from .parsing import NoTableError, read_sheets
from .part import Part, read_part
from .reading import Reading
from .scores import has_scores
from .sheet import key
from .source import Source
from .teams import name_key


class Harvest:
    """What the files hold of the source's leagues."""

    def __init__(self, files: Iterable[DataFile], source: Source) -> None:
        self.source, self.needed = source, needed(source.columns, source.known_before)
        self.wanted = {name_key(league) for league in source.leagues or ()}
        self.parts: list[Part] = []
        self.unnamed: list[Part] = []  # whose league is only their file's name
        self.skipped: list[Note] = []
        self.leagues: set[str] = set()  # wanted or not
        self.headings: set[str] = set()
        for file in files:
            for member in unpack(file):
                self._read(member)
        for part in link_by_clubs(self.unnamed):
            self.leagues.add(part.matches.league[0])
            if self._wants(part.matches.league[0]):
                self.parts.append(part)

    def check_columns(self) -> None:
        """A column that the scenario names and no file has is a misspelling."""
        keys = set(map(key, self.headings))
        for setting, names in (("columns", self.source.columns.values()), ("known_before", self.source.known_before)):
            for name in names:
                if key(name) not in keys:
                    raise SimulatorError(
                        f"data.{setting}: no file has a column '{name}'. {suggest(name, self.headings - {''})}"
                    )

    def _read(self, file: DataFile) -> None:
        try:
            sheets = read_sheets(file.name, file.data, self.needed)
        except NoTableError as error:
            # A folder may hold other things, but an E0.csv that is no table is a season gone missing.
            if file.named or PurePath(file.name).stem.upper() in COUNTRIES:
                raise SimulatorError(f"{error} If it holds matches, name its columns in data.columns.") from error
            self.skipped.append(
                Note("file", file.name, 1, f"not read: it {str(error).removeprefix(file.name).strip()}")
            )
            return
        for sheet in sheets:
            reading = Reading(sheet, self.source)
            if not has_scores(reading) and not reading.layout.prices:
                if not file.named:  # such as a file of forecasts
                    self.skipped.append(
                        Note("file", sheet.file, sheet.header_line, "not read: it has no scores or prices")
                    )
                    continue
                reading.note("column", None, "no column of scores or prices is recognised. Name any in data.columns")
            self.headings |= set(sheet.header)
            self._take(reading)

    def _take(self, reading: Reading) -> None:
        league, country = read_leagues(reading)
        if is_unnamed(reading):
            part = read_part(reading, league, country, np.ones(len(reading), dtype=bool))
            if len(part.matches):
                self.unnamed.append(part)
            return
        self.leagues |= set(league) - {""}
        if chosen := set(filter(self._wants, set(league))):
            self.parts.append(read_part(reading, league, country, np.array([name in chosen for name in league])))

    def _wants(self, league: str) -> bool:
        """A blank one too, so that a result without a league is not dropped unseen."""
        return not self.wanted or not league or name_key(league) in self.wanted
