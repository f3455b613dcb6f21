"""What each column of a table means: as the user maps it, else as its source knows it, else by its heading."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from ...core.arrays import Rows
from ...core.errors import SimulatorError, nearest
from ...core.plugin_errors import PluginError, call_plugin
from ...core.quotes import BACK, LAY, UNNAMED
from ...core.table import FACTS, QUOTE_FACTS, Column, Table, grouped, heading_key
from ...plugin.sources import Price
from ..leagues import season_in
from ..options import FileOptions
from .bets import FULL_TIME
from .bookmakers import unknown_bookmakers
from .price_names import PriceNames
from .settings import Settings

KNOWN_NAMES = (*FACTS, "home_odds", "draw_odds", "away_odds", "odds")
_HALF = re.compile(r"half|^(ht|[12]h|h[12])$")
_BETWEEN_TEAMS = (r"\s+vs?\.?\s+", r"\s+[-–—]\s+", r"\s+x\s+")


@dataclass
class Layout:
    facts: dict[str, Column] = field(default_factory=dict)
    prices: dict[Price, Column] = field(default_factory=dict)
    own: dict[str, Column] = field(default_factory=dict)  # which may or may not hold numbers

    @property
    def is_long(self) -> bool:
        """Whether a match may have several rows."""
        return any(fact in self.facts for fact in QUOTE_FACTS) or any(not price.market for price in self.prices)

    def only(self, rows: Rows) -> "Layout":
        return Layout(*({name: column.only(rows) for name, column in group.items()} for group in vars(self).values()))


def check_names(options: FileOptions, names: PriceNames) -> None:
    """Any other name is one of the user's own, unless it looks like a slip."""
    for name in options.columns:
        known = name in FACTS or names.declared(name) or names.of_rows(name) or name in options.known_before
        if not known and (close := [each for each in nearest(name, KNOWN_NAMES, cutoff=0.85) if "xg" not in each]):
            raise SimulatorError(f"data.columns: '{name}' is not a known fact. Did you mean '{close[0]}'?")


class LayoutFinder:
    """Gives each column of one table at most one meaning, unless the user maps it twice."""

    def __init__(self, table: Table, settings: Settings) -> None:
        self._table, self._settings = table, settings
        self._source, self._options, self._names = settings.source, settings.options, settings.names
        self._who = f"The source '{self._source.type}'"
        self._layout = Layout()
        self._used = {heading_key(heading) for heading in self._options.ignore}

    def layout(self) -> Layout:
        table, layout = self._table, self._layout
        for name, heading in self._options.columns.items():
            if column := _column_called(table, heading):
                self._add(name, column)
        mapped = set(self._used)
        for meaning, column in self._read_by_source().items():
            if heading_key(column.heading) not in mapped:
                self._add(meaning, column)
        self._used |= set(map(heading_key, self._source.leaks))
        self._used |= {heading_key(each) for each in table.header.headings if self._source_ignores(each)}
        self._add_prices_by_heading()
        self._add_facts_by_heading()
        for price, column in unknown_bookmakers(table, self._free(), self._settings).items():
            self._add(price, column)
        for column in self._free():
            layout.own[_unique(column.heading, layout.own)] = column
        if "match" in layout.facts and not layout.facts.keys() >= {"home", "away"}:
            layout.facts["home"], layout.facts["away"] = split_teams(layout.facts["match"])
        if "league" in layout.facts and "season" not in layout.facts:
            layout.facts["season"] = layout.facts["league"].map(season_in)
        self._check_declared()
        return layout

    def _add(self, name: str | Price, column: Column) -> None:
        self._used.add(heading_key(column.heading))
        if isinstance(name, str) and name in FACTS:
            self._layout.facts.setdefault(name, column)
        elif price := name if isinstance(name, Price) else self._names.declared(name) or self._names.of_rows(name):
            if price._replace(stale_from=None) not in self._layout.prices:
                self._layout.prices[price] = column
        else:
            self._layout.own.setdefault(str(name), column)

    def _free(self) -> list[Column]:
        columns = zip(self._table.columns, self._table.header.keys, strict=True)
        return [column for column, key in columns if key not in self._used and not re.fullmatch(r"unnamed\d+|", key)]

    def _add_prices_by_heading(self) -> None:
        header = self._table.header
        # A table with stakes is a record of bets, and not of what was on offer.
        by_row = ("selection" in self._layout.facts or not header.lacking("selection")) and not header.has("stake")
        for key in dict.fromkeys(heading_key(column.heading) for column in self._free()):
            if by_row and key in FACTS["line"]:
                continue
            bare = key in ("1", "x", "2") and header.has("1", "x", "2")
            price = self._names.in_heading(f"{key}odds" if bare else key)
            if price := price or (self._names.of_rows(key) if by_row else None):
                self._add(price, self._table[key])

    def _add_facts_by_heading(self) -> None:
        free = {heading_key(column.heading) for column in self._free()}
        declared = set(map(heading_key, self._options.known_before))
        for fact, keys in FACTS.items():
            key = next((key for key in keys if key in free), None)
            if key and fact not in self._layout.facts and self._fits(fact, self._table[key], key in declared):
                self._add(fact, self._table[key])
                if fact == "neutral" and key in declared:
                    self._layout.own[fact] = self._table[key]

    def _fits(self, fact: str, column: Column, declared: bool) -> bool:
        """Headings such as `line`, `market` and `timestamp` mean many things."""
        layout, facts = self._layout, self._layout.facts
        if fact not in (*QUOTE_FACTS, "status", "match"):
            return True
        words = {cell.strip().lower() for cell in column.texts[column.used[:1000]] if re.search(r"[^\W\d]", cell)}
        if fact in ("status", "match"):
            return bool(words) and (fact == "status" or "home" not in facts)
        if declared or not layout.prices:
            return False
        by_row = any(not price.market for price in layout.prices)
        match fact:
            case "bookmaker":
                return bool(words) and any(price.bookmaker == UNNAMED for price in layout.prices)
            case "quoted_at":
                return heading_key(column.heading) == "quotedat" or self._repeats_matches()
            case "market":
                return bool(words) and (by_row or self._repeats_matches())
            case "side":
                return bool(words & {BACK, LAY})
            case "period":
                keys = set(map(heading_key, column.texts[column.used[:1000]])) - {""}
                of_play = any(key in FULL_TIME or _HALF.search(key) for key in keys)
                return of_play and (layout.is_long or self._repeats_matches())
        return by_row if fact == "selection" else layout.is_long

    def _repeats_matches(self) -> bool:
        facts = self._layout.facts
        names = [facts[name].codes for name in ("date", "home", "away", "match") if name in facts]
        return bool(names) and len(grouped(*names)[1]) < len(self._table)

    def _check_declared(self) -> None:
        table, source, options = self._table, self._source, self._options
        asked = {heading_key(name) for name in (*options.known_before, *options.columns.values())}
        for heading, reason in source.leaks.items():
            if heading_key(heading) in asked and table.header.has(heading):
                raise SimulatorError(
                    f"{table.file}: {heading} cannot be used, as {reason}. Take it out of the scenario."
                )
        own = {heading_key(each) for name, column in self._layout.own.items() for each in (name, column.heading)}
        for name in options.known_before:
            key = heading_key(options.columns.get(name, name))
            if table.header.has(key) and key in map(heading_key, source.known_after):
                raise SimulatorError(f"data.known_before: in {table.file}, '{name}' is known only after the match.")
            if table.header.has(key) and heading_key(name) not in own:
                raise SimulatorError(
                    f"data.known_before: '{name}' already names a price or a fact of the match. "
                    "If the column holds something else, rename it."
                )

    def _source_ignores(self, heading: str) -> bool:
        return call_plugin(self._who, None, self._source.ignores, heading)

    def _read_by_source(self) -> dict[str | Price, Column]:
        table, columns = self._table, {}
        answer = call_plugin(self._who, None, self._source.read, table)
        if not isinstance(answer, Mapping):
            raise PluginError(f"{self._who}: read must return a mapping such as {{'home': table['Hosts']}}.")
        for name, values in answer.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                given = self._options.league if name == "league" else None
                values = table.filled(given or ("" if values is None else str(values)))
            elif not isinstance(values, Column):
                values = Column("", ["" if each is None else str(each) for each in values])
            if len(values.codes) != len(table):
                raise PluginError(
                    f"{self._who} gave {len(values.codes)} values of {name} for {len(table)} rows of {table.file}."
                )
            columns[name] = values if values.heading else Column(str(name), values.texts, values.codes)
        return columns


def split_teams(match: Column) -> tuple[Column, Column]:
    """Of `Ash v Birch`, `Ash vs. Birch` or `Ash - Birch`. Blank where a cell is not two names."""

    def teams(cell: str) -> list[str]:
        splits = (re.split(between, cell.strip(), flags=re.IGNORECASE) for between in _BETWEEN_TEAMS)
        return next((names for names in splits if len(names) == 2), [cell, ""])

    return match.map(lambda cell: teams(cell)[0]), match.map(lambda cell: teams(cell)[1])


def _column_called(table: Table, heading: str) -> Column | None:
    """Two columns called xG are xG.0 and xG.1."""
    name, _, number = heading.rpartition(".")
    same = [column for column in table.columns if heading_key(column.heading) == heading_key(name)]
    if number.isdigit() and not table.header.has(heading) and int(number) < len(same):
        return same[int(number)]
    return table.find(heading)


def _unique(heading: str, taken: Mapping[str, Column]) -> str:
    return next(name for name in (heading, *(f"{heading}.{n + 1}" for n in range(len(taken)))) if name not in taken)
