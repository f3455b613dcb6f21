"""What each column of a table means: as the user maps it, else as its source knows it, else by its heading."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from ...core.arrays import Bools
from ...core.errors import SimulatorError, suggest
from ...core.plugin_errors import PluginError, call_plugin
from ...core.table import FACTS, Column, Table, heading_key
from ...plugin.sources import Price, Source
from ..options import FileOptions
from .price_names import PriceNames


@dataclass
class Layout:
    facts: dict[str, Column] = field(default_factory=dict)
    prices: dict[Price, Column] = field(default_factory=dict)
    own: dict[str, Column] = field(default_factory=dict)  # which may or may not hold numbers

    def only(self, rows: Bools) -> "Layout":
        groups = (
            {name: Column(column.heading, column.cells[rows]) for name, column in group.items()}
            for group in vars(self).values()
        )
        return Layout(*groups)


def check_names(options: FileOptions, names: PriceNames) -> None:
    for name in options.columns:
        if name not in FACTS and not names.declared(name):
            hint = suggest(name, [*FACTS, "home_odds", "draw_odds", "away_odds"])
            raise SimulatorError(f"data.columns: '{name}' is not a known fact; write `fact: your column`. {hint}")


def layout_of(table: Table, source: Source, options: FileOptions, names: PriceNames) -> Layout:
    layout, used = Layout(), set()

    def add(name: str | Price, column: Column) -> None:
        used.add(column.heading)
        if isinstance(name, str) and name in FACTS:
            layout.facts.setdefault(name, column)
        elif price := name if isinstance(name, Price) else names.declared(name):
            if price._replace(stale_from=None) not in layout.prices:
                layout.prices[price] = column
        else:
            layout.own.setdefault(str(name), column)

    for name, heading in options.columns.items():
        if column := table.find(heading):
            add(name, column)
    mapped = set(used)
    for meaning, column in _read_by(source, table).items():
        if column.heading not in mapped:
            add(meaning, column)
    free = {heading_key(each) for each in table.header.headings if each not in used and not _ignores(source, each)}
    for fact, keys in FACTS.items():
        if column := table.find(*(key for key in keys if key in free)):
            add(fact, column)
    for column, key in zip(table.columns, table.header.keys, strict=True):
        if key in free and column.heading not in used and not re.fullmatch(r"unnamed\d+|", key):
            bare = key in ("1", "x", "2") and table.header.has("1", "x", "2")
            if price := names.in_heading(f"{key}odds" if bare else key):
                add(price, table[key])
            else:
                layout.own[column.heading] = column
    own = set(map(heading_key, layout.own))
    for name in options.known_before:
        if table.header.has(name) and heading_key(name) not in own:
            raise SimulatorError(
                f"data.known_before: '{name}' already names a price or a fact of the match. "
                "If the column holds something else, rename it."
            )
    return layout


def _ignores(source: Source, heading: str) -> bool:
    return call_plugin(f"The source '{source.type}'", None, source.ignores, heading)


def _read_by(source: Source, table: Table) -> dict[str | Price, Column]:
    who = f"The source '{source.type}'"
    answer, columns = call_plugin(who, None, source.read, table), {}
    if not isinstance(answer, Mapping):
        raise PluginError(f"{who}: read must return a mapping such as {{'home': table['Hosts']}}.")
    for name, values in answer.items():
        if not isinstance(values, Column):
            if isinstance(values, str) or not isinstance(values, Iterable):
                values = [values] * len(table)
            values = Column(str(name), np.array(["" if each is None else str(each) for each in values], object))
        if len(values.cells) != len(table):
            raise PluginError(f"{who} gave {len(values.cells)} values of {name} for {len(table)} rows of {table.file}.")
        columns[name] = values
    return columns
