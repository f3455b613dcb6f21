"""Reading a list of files, and saying why any of them, or anything asked of them, is missing."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from ...cache import store
from ...core.arrays import Bools
from ...core.dataset import Dataset, Note
from ...core.errors import SimulatorError, suggest
from ...core.markets import Markets
from ...core.plugin_errors import call_plugin
from ...core.table import Column, Header, Table, grouped
from ...plugin.registry import Registry
from ...plugin.sources import Source
from ..clean.teams import name_key
from ..leagues import LEAGUE_COUNTRIES
from ..options import FileOptions
from .files import DataFile, unpack
from .layout import Layout, LayoutFinder, check_names
from .leagues import is_unnamed, link_by_clubs, read_leagues
from .matches import read_matches
from .price_names import PriceNames
from .scores import has_scores
from .settings import Settings
from .tables import MissingColumnError, NoTableError, read_tables

_NEEDED = ("date", "home", "away")


@dataclass
class FileMatches:
    """What has been found in some files.

    Attributes:
        parts: The matches of each table.
        unnamed: Those whose league is only their file's name.
        leagues: All that were seen, wanted or not.
    """

    parts: list[Dataset] = field(default_factory=list)
    unnamed: list[Dataset] = field(default_factory=list)
    skipped: list[Note] = field(default_factory=list)
    leagues: set[str] = field(default_factory=set)
    headings: set[str] = field(default_factory=set)

    def with_markets(self, markets: Markets) -> "FileMatches":
        parts, unnamed = ([replace(part, markets=markets) for part in each] for each in (self.parts, self.unnamed))
        return replace(self, parts=parts, unnamed=unnamed)


class FileReader(FileMatches):
    """What some files hold of the wanted `leagues`, or of all.

    With a `key` for the options and the code, each file's contents are cached, and only a changed file is read again.
    """

    def __init__(
        self,
        files: Iterable[DataFile],
        options: FileOptions,
        registry: Registry,
        leagues: Collection[str] | None = None,
        joining: bool = False,
        key: str | None = None,
    ) -> None:
        self._joining = joining  # a table that is joined needs no scores or prices
        self._options, self._registry, self._names = options, registry, PriceNames(registry.markets)
        self._wanted = {name_key(league) for league in leagues or ()}
        super().__init__()
        check_names(options, self._names)
        for file in files:
            found = self._contents(file, key)
            self.parts += found.parts
            self.unnamed += found.unnamed
            self.skipped += found.skipped
            self.leagues |= found.leagues
            self.headings |= found.headings
        for part in link_by_clubs(self.unnamed):
            self.leagues.add(part.league[0])
            if self._wants(part.league[0]):
                self.parts.append(part)

    def check_columns(self) -> None:
        """A column that the scenario names and no file has is a misspelling."""
        options, header = self._options, Header(self.headings - {""})
        named = {"columns": options.columns.values(), "known_before": options.known_before, "ignore": options.ignore}
        for setting, names in named.items():
            for name in names:
                if not header.has(name) and not header.has(re.sub(r"\.\d$", "", name)):
                    raise SimulatorError(
                        f"data.{setting}: no file has a column '{name}'. {suggest(name, header.headings)}"
                    )

    def _source_of(self, header: Header) -> Source | None:
        for name, source in self._registry.sources.items():
            if call_plugin(f"The source '{name}'", None, source.recognises, header):
                return source
        return None

    def _lacking(self, row: Sequence[str]) -> list[str]:
        header = Header(row, self._options.columns)
        return [] if self._source_of(header) else header.lacking_for_matches() or list(_NEEDED)

    def _records(self, document: Any) -> list[Mapping[str, Any]]:
        for name, source in self._registry.sources.items():
            if rows := call_plugin(f"The source '{name}'", None, lambda: list(source.records(document))):  # noqa: B023
                return rows
        return []

    def _contents(self, file: DataFile, key: str | None) -> FileMatches:
        key = f"{key} {file.name} {file.digest} {file.named}" if key and not file.stream else None
        if key and (kept := store.recall("files", key)):
            return cast(FileMatches, kept).with_markets(self._registry.markets)
        self._found = FileMatches()
        for member in unpack(file):
            self._read_file(member)
        if key:
            store.save("files", key, self._found.with_markets({}))
        return self._found

    def _read_file(self, file: DataFile) -> None:
        try:
            tables = read_tables(file, self._lacking, self._options.encoding, self._records)
        except NoTableError as error:
            # A folder may hold other things, but an E0.csv that is no table is a season gone missing.
            if file.named or file.title.upper() in LEAGUE_COUNTRIES:
                remedy = (
                    " If it holds matches, name its columns in data.columns."
                    if isinstance(error, MissingColumnError)
                    else ""
                )
                raise SimulatorError(f"{error}{remedy}") from error
            self._found.skipped.append(
                Note("file", file.name, 1, f"not read: it {str(error).removeprefix(file.name).strip()}")
            )
            return
        for table in tables:
            self._read_table(replace(table, header=Header(table.header.headings, self._options.columns)), file.named)

    def _read_table(self, table: Table, named: bool) -> None:
        options, source = self._options, self._source_of(table.header)
        assert source is not None
        settings = Settings.of(table, options, source, self._names)
        layout = LayoutFinder(table, settings).layout()
        if missing := [fact for fact in _NEEDED if fact not in layout.facts]:
            raise SimulatorError(f"{table.file} has no column for {', '.join(missing)}. Name it in data.columns.")
        late_goals = "home_extra_time_goals" in layout.facts
        if not (has_scores(layout.facts) or layout.prices or late_goals or self._joining):
            if not named:  # such as a file of forecasts
                reason = "not read: it has no scores or prices. To add its columns to the matches, put it in data.join"
                self._found.skipped.append(Note("file", table.file, table.header_line, reason))
                return
            if layout.own:
                table.note("column", None, "no column of scores or prices is recognised. Name any in data.columns")
        self._found.headings |= {*table.header.headings, *layout.own}
        chosen = call_plugin(f"The source '{source.type}'", None, source.rows, table)
        rows = np.ones(len(table), bool) if chosen is None else np.fromiter(chosen, bool, len(table))
        unnamed = is_unnamed(table, layout.facts, options.league)
        if not unnamed:
            rows &= self._in_wanted_leagues(table, layout)
        if not rows.all():
            table, layout = table.only(rows), layout.only(rows)
        if len(table) and len(part := read_matches(table, layout, settings)):
            (self._found.unnamed if unnamed else self._found.parts).append(part)

    def _in_wanted_leagues(self, table: Table, layout: Layout) -> Bools:
        """Each row's league is settled here, as it may depend on rows that are then left out."""
        facts = {name: layout.facts.get(name, table.filled()) for name in ("league", "country")}
        group, first = grouped(*(column.codes for column in facts.values()))
        found = read_leagues(table, {name: column.only(first) for name, column in facts.items()}, self._options.league)
        layout.facts |= {name: Column(name, texts, group) for name, texts in zip(facts, found, strict=True)}
        self._found.leagues |= set(found[0]) - {""}
        return layout.facts["league"].parse(self._wants, bool)

    def _wants(self, league: str) -> bool:
        """A blank one too, so that a result without a league is not dropped unseen."""
        return not self._wanted or not league or name_key(league) in self._wanted
