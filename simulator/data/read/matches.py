"""The rows of one table as matches, before they meet those of other files."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ...core.arrays import Bools, Dates, Floats, Ints, Names
from ...core.dataset import PLAYED, UNPLAYED, Dataset, Fact, Matches
from ...core.errors import SimulatorError
from ...core.markets import Markets
from ...core.table import STATS, Column, Table, heading_key
from ...plugin.sources import Columns, Price, Source
from ..clean.seasons import UNKNOWN, labelled_season
from ..clean.teams import tidy
from ..options import FileOptions
from . import numbers
from .dates import read_dates, read_times
from .layout import Layout
from .prices import gathered, read_prices
from .scores import check_goals, goals_in, read_goals
from .tables import overflowing


def read_matches(
    table: Table, layout: Layout, source: Source, options: FileOptions, markets: Markets, leagues: tuple[Names, Names]
) -> Dataset:
    """In the table's order, and with UNKNOWN seasons unless it has a column of them."""
    facts = layout.facts
    date = read_dates(table, facts["date"], options.date_order, source.date_order, "data.date_order")
    home, away = facts["home"].parse(tidy, object), facts["away"].parse(tidy, object)
    goals = read_goals(table, facts)
    blanks = {"date": np.isnat(date), "home team": home == "", "away team": away == "", "league": leagues[0] == ""}
    complete = _complete(table, blanks, ~np.isnan(goals[0] + goals[1]))
    check_goals(table, facts, *goals, complete)
    for row in overflowing(table):
        table.note("row", row, "has cells to the right of the last named column, which are not read")
    columns: dict[str | Price, Any] = {"date": date, "home": home, "away": away, "league": leagues[0]}
    columns |= {"country": leagues[1], "home_goals": goals[0], "away_goals": goals[1]}
    columns |= {"file": np.full(len(table), table.file, object), "line": table.lines}
    columns["kickoff"] = read_times(date, facts.get("kickoff", facts["date"]), source.timezone)
    for name, column in facts.items():
        if name == "season":
            columns[name] = _seasons(table, column, date)
        elif name.startswith("half_time"):
            columns[name] = goals_in(table, column)
        elif name in STATS:
            columns[name] = numbers.parsed(table, column, numbers.count, "value", "a count")
    declared = {heading_key(name): name for name in (*source.known_before, *options.known_before)}
    own = _own_numbers(table, layout.own, declared)
    prices = read_prices(table, layout.prices, date, options.odds_format)
    return replace(as_dataset(columns | prices, source, markets, own, declared.values()), notes=tuple(table.notes))[
        complete
    ]


def as_dataset(
    columns: Columns, source: Source, markets: Markets, own: Mapping[str, Floats], known_before: Collection[str]
) -> Dataset:
    """From arrays under the names of facts and prices, and those of the user's `own` numbers."""
    defaults: dict[str, Any] = {"kickoff": np.datetime64("NaT", "s"), "season": UNKNOWN, "neutral": False, "line": 0}
    defaults |= {"country": "", "file": "", "source": source.type}
    matches: dict[str, Any] = {}
    for each in fields(Matches):
        value = columns.get(each.name, defaults.get(each.name, np.nan))
        matches[each.name] = np.full(len(columns["date"]), value, object if each.type == Names else None)
    matches["status"] = np.where(np.isnan(matches["home_goals"]), UNPLAYED, PLAYED).astype(np.int8)
    values = {**own, **{name: columns[name] for name in STATS if name in columns}}
    return Dataset(
        **matches,
        markets=markets,
        quotes=gathered({price: odds for price, odds in columns.items() if isinstance(price, Price)}, markets),
        facts={name: Fact(each, name in known_before, source.type) for name, each in values.items()},
    )


def _complete(table: Table, blanks: dict[str, Bools], scored: Bools) -> Bools:
    """The rows that are matches. A footer or a remark is set aside, but a result is never dropped."""
    incomplete: Bools = np.any(list(blanks.values()), axis=0)
    for row in np.flatnonzero(incomplete):
        missing = [fact for fact, blank in blanks.items() if blank[row]]
        if scored[row] and len(set(missing) - {"league"}) < 2:
            raise SimulatorError(f"{table.place(row)}: this result has no {missing[0]}. Add it, or delete the row.")
        table.note("row", row, f"not a match: it has no {' or '.join(missing)}")
    return ~incomplete


def _seasons(table: Table, column: Column, date: Dates) -> Ints:
    seasons, labels = np.full(len(table), UNKNOWN), np.where(np.isnat(date), "", column.parse(tidy, object))
    for label in sorted(set(labels) - {""}):
        rows = np.flatnonzero(labels == label)
        seasons[rows] = labelled_season(label, date[rows].min().item())
        if seasons[rows[0]] == UNKNOWN:
            table.note("value", rows[0], f"'{label}' is not a season that fits its dates, so the dates decide")
    return seasons


def _own_numbers(table: Table, columns: Mapping[str, Column], declared: Mapping[str, str]) -> dict[str, Floats]:
    """The columns that are `declared` as known before the match, and the others that are mostly numbers."""
    found, parser = {}, numbers.any_number(table)
    for name, column in columns.items():
        values = column.parse(parser)
        if heading_key(name) in declared or np.isfinite(values).sum() > np.isinf(values).sum():
            found[declared.get(heading_key(name), name)] = numbers.parsed(table, column, parser, "value", "a number")
    return found
