"""Reading a list of files, and saying why any of them, or anything asked of them, is missing."""

from collections.abc import Iterable
from pathlib import PurePath

import numpy as np

from ..core.errors import SimulatorError, suggest
from .columns import needed
from .dataset import Note
from .files import DataFile, unpack
from .leagues import COUNTRIES
from .part import Part, has_scores, read_leagues, read_part
from .reading import Reading
from .sheets import NoTableError, key, read_sheets
from .source import Source
from .teams import identity


class Harvest:
    """What the files hold of the source's leagues."""

    def __init__(self, files: Iterable[DataFile], source: Source) -> None:
        self.source = source
        self.parts: list[Part] = []
        self.skipped: list[Note] = []
        self.leagues: set[str] = set()  # wanted or not
        self.headings: set[str] = set()
        for file in files:
            for member in unpack(file):
                self._read(member)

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
            sheets = read_sheets(file.name, file.data, needed(self.source.columns))
        except NoTableError as error:
            # A folder may hold other things, but an E0.csv that is no table is a season gone missing.
            if file.named or PurePath(file.name).stem.upper() in COUNTRIES:
                raise SimulatorError(f"{error} If it holds matches, name its columns in data.columns.") from error
            self.skipped.append(
                Note("file", file.name, 1, f"not read: it {str(error).removeprefix(file.name).strip()}")
            )
            return
        wanted = {identity(league) for league in self.source.leagues or ()}
        for sheet in sheets:
            reading = Reading(sheet, self.source)
            if not has_scores(reading) and not reading.layout.prices:
                if not file.named:  # such as a file of forecasts
                    self.skipped.append(
                        Note("file", sheet.file, sheet.header_line, "not read: it has no scores or prices")
                    )
                    continue
                reading.note("column", None, "no column of scores or prices is recognised. Name any in data.columns")
            league, country = read_leagues(reading)
            found = set(league)
            self.leagues |= found - {""}
            self.headings |= set(sheet.header)
            chosen = {name for name in found if not wanted or identity(name) in wanted}
            if chosen:
                part = read_part(reading, league, country, np.array([name in chosen for name in league]))
                self.parts.append(part)
