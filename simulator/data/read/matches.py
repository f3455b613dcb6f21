"""The rows of one table as matches, before they meet those of other files."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from typing import Any

import numpy as np

from ...core.arrays import Bools, Dates, Floats, Ints, Names, Times
from ...core.dataset import AWARDED, PLAYED, UNPLAYED, Dataset, Fact, Matches
from ...core.errors import SimulatorError, suggest
from ...core.markets import Markets
from ...core.table import QUOTE_FACTS, STATS, Column, Table, grouped, heading_key
from ...plugin.sources import Columns, Price, Source
from ..clean.extra_time import WENT_ON
from ..clean.seasons import UNKNOWN, labelled_season
from ..clean.teams import name_key, tidy
from ..clean.timing import with_snapshots
from . import numbers
from .dates import at_midnight, dates_beside_times, names_a_zone, read_dates, read_times
from .layout import KNOWN_NAMES, Layout
from .leagues import read_leagues
from .long_table import LongTable
from .prices import quotes_from_columns, read_prices
from .scores import (
    MOST_SLIP_SHARE,
    MOST_SLIPS,
    MatchStatus,
    check_endings,
    check_goals,
    goals_in,
    has_scores,
    read_endings,
    read_goals,
)
from .settings import Settings
from .tables import overflowing

XG = ("home_xg", "away_xg")
STRAY = np.timedelta64(330, "D")  # from the middle of its season, a date is a slip


def read_matches(table: Table, layout: Layout, settings: Settings) -> Dataset:
    """In the table's order, and with UNKNOWN seasons unless it has a column of them."""
    for row in overflowing(table):
        table.note("row", row, "has cells to the right of the last named column, which are not read")
    if not layout.is_long:
        data, complete = _a_match_in_each_row(table, layout, settings)
        _check_repeats(table, layout, data, complete)
        return replace(data, notes=tuple(table.notes))[complete]
    of_matches = (column for name, column in layout.facts.items() if name not in QUOTE_FACTS)
    match, first = grouped(*(column.map(name_key).codes for column in of_matches))
    own = {name: column for name, column in layout.own.items() if (column.codes[first][match] == column.codes).all()}
    _note_unread(table, layout.own.keys() - own.keys(), "they differ between the rows of a match")
    _check_zones(table, layout.facts, settings)
    data, complete = _a_match_in_each_row(table.only(first), Layout(layout.facts, {}, own).only(first), settings)
    quotes = with_snapshots(LongTable(table, layout, match, settings).quotes(), settings.snapshots)
    return replace(data, quotes=quotes, notes=tuple(table.notes))[complete]


def _a_match_in_each_row(table: Table, layout: Layout, settings: Settings) -> tuple[Dataset, Bools]:
    """Also which of the rows are matches."""
    options, source = settings.options, settings.source
    ending = read_endings(table, layout.facts.get("status"))
    unplayed = ending == MatchStatus.NOT_COMPLETED  # such a row may read 0-0, with -1 shots
    facts = {name: _blanked(column, unplayed & _is_outcome(name)) for name, column in layout.facts.items()}
    date = read_dates(table, facts["date"], options.date_order, source.date_order, "data.date_order")
    home, away = facts["home"].parse(tidy, object), facts["away"].parse(tidy, object)
    league, country = read_leagues(table, facts, options.league)
    home_goals, away_goals, ending = read_goals(table, facts, ending)
    scored = ~np.isnan(home_goals + away_goals)
    blanks = {"date": np.isnat(date), "home team": home == "", "away team": away == "", "league": league == ""}
    complete = _complete(table, blanks, scored)
    check_goals(table, facts, home_goals, away_goals, complete)
    if "status" in facts:
        check_endings(table, facts["status"], np.flatnonzero(complete & scored & (ending == MatchStatus.UNKNOWN)))
    columns: dict[str | Price, Any] = {"date": date, "home": home, "away": away, "league": league, "country": country}
    columns |= {"home_goals": home_goals, "away_goals": away_goals, "kickoff": _kickoffs(table, facts, date, settings)}
    columns |= {"file": table.file, "line": table.lines}
    for name, column in facts.items():
        if name == "season":
            columns[name] = _seasons(table, column, date)
        elif name == "neutral":
            columns[name] = numbers.parsed(table, column, numbers.truth, "value", "true or false") == 1
        elif name.startswith("half_time"):
            columns[name] = goals_in(table, column)
        elif name in XG:
            columns[name] = numbers.parsed(table, column, numbers.xg, "value", f"an xG from 0 to {numbers.MAX_XG}")
        elif name in STATS:
            columns[name] = numbers.parsed(table, column, numbers.count, "value", "a count")
    if all(name in columns for name in XG):
        _blank_zeros(table, *(columns[name] for name in XG))
    own, known_before = _own_numbers(table, layout, settings, unplayed)
    if (went_on := ending >= MatchStatus.EXTRA_TIME).any():
        own[WENT_ON] = np.where(went_on, 1, np.nan)
    prices = read_prices(table, layout.prices, date, settings.odds_format)
    data = as_dataset(columns | prices, source, settings.markets, own, known_before)
    data.status[scored & (ending == MatchStatus.AWARDED)] = AWARDED
    return data, complete


def as_dataset(
    columns: Columns, source: Source, markets: Markets, own: Mapping[str, Floats], known_before: Collection[str]
) -> Dataset:
    """From arrays under the names of facts and prices, and those of the user's `own` numbers."""
    defaults: dict[str, Any] = {"kickoff": np.datetime64("NaT", "s"), "season": UNKNOWN, "neutral": False, "line": 0}
    defaults |= {"country": "", "file": "", "source": source.type}
    matches: dict[str, Any] = {}
    for each in fields(Matches):
        # As an array, or a text would be copied for each cell.
        value = columns.get(each.name, defaults.get(each.name, np.nan))
        matches[each.name] = np.full(len(columns["date"]), np.asarray(value, object if each.type == Names else None))
    matches["status"] = np.where(np.isnan(matches["home_goals"]), UNPLAYED, PLAYED).astype(np.int8)
    values = {**own, **{name: columns[name] for name in STATS if name in columns}}
    return Dataset(
        **matches,
        markets=markets,
        quotes=quotes_from_columns(
            {price: odds for price, odds in columns.items() if isinstance(price, Price)}, markets
        ),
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


def _blank_zeros(table: Table, home_xg: Floats, away_xg: Floats) -> None:
    """No match goes by without a chance, but a lookup that finds nothing often writes 0."""
    for row in np.flatnonzero(home_xg + away_xg == 0):
        table.note("value", row, "both sides' xG is 0, which is read as not recorded")
        home_xg[row] = away_xg[row] = np.nan


def _is_outcome(fact: str) -> bool:
    return fact.endswith("goals") or fact in (*STATS, "score", "result")


def _blanked(column: Column, rows: Bools) -> Column:
    return column.blanked(rows) if rows.any() else column


def _kickoffs(table: Table, facts: Mapping[str, Column], date: Dates, settings: Settings) -> Times:
    column = facts.get("kickoff", facts["date"])
    if column is not facts["date"]:
        own = dates_beside_times(table, column, settings.options.date_order, settings.source.date_order)
        date = np.where(np.isnat(own), date, own)
    times, midnight = read_times(column, date, settings.timezone), at_midnight(column)
    # A spreadsheet or a DataFrame writes plain dates with 00:00:00.
    if midnight.sum() > (~np.isnat(times) & ~midnight).sum() and not ("quoted_at" in facts and names_a_zone(column)):
        times[midnight] = np.datetime64("NaT")
    return times


def _check_zones(table: Table, facts: Mapping[str, Column], settings: Settings) -> None:
    """Local time taken for UTC would put prices from during a match before it."""
    if "quoted_at" in facts and settings.timezone == "UTC" and not settings.options.timezone:
        columns = {names_a_zone(each): each for each in (facts.get("kickoff", facts["date"]), facts["quoted_at"])}
        if columns.keys() == {True, False}:
            raise SimulatorError(
                f"{table.file}: the times in {columns[True].heading} name their zone, and those in "
                f"{columns[False].heading} do not. Set `data.timezone`, such as UTC or Europe/London."
            )


def _seasons(table: Table, column: Column, date: Dates) -> Ints:
    seasons, labels = np.full(len(table), UNKNOWN), np.where(np.isnat(date), "", column.parse(tidy, object))
    for label in sorted(set(labels) - {""}):
        rows = np.flatnonzero(labels == label)
        stray = abs(date[rows] - np.sort(date[rows])[len(rows) // 2]) > STRAY
        seasons[rows] = labelled_season(label, date[rows[~stray]].min().item())
        if seasons[rows[0]] == UNKNOWN:
            table.note("value", rows[0], f"'{label}' is not a season that fits its dates, so the dates decide")
        elif stray.sum() <= max(MOST_SLIPS, MOST_SLIP_SHARE * len(rows)):
            for row in rows[stray]:
                table.note("value", row, f"{date[row]} is far from the other dates of the season '{label}'")
    return seasons


def _own_numbers(
    table: Table, layout: Layout, settings: Settings, unplayed: Bools
) -> tuple[dict[str, Floats], set[str]]:
    """The columns that are mapped, declared or mostly numbers, and which of them were known before the match."""
    options, parser = settings.options, numbers.any_number(table)
    declared = {heading_key(name): name for name in (*settings.source.known_before, *options.known_before)}
    found, known_before, unread = {}, set(), []
    for name, column in layout.own.items():
        before = heading_key(name) in declared or heading_key(column.heading) in declared
        values = column.parse(parser)
        if before or np.isfinite(values).sum() > np.isinf(values).sum():
            name = declared.get(heading_key(name), name)
            found[name] = numbers.parsed(table, _blanked(column, unplayed & (not before)), parser, "value", "a number")
            if before:
                known_before.add(name)
        elif np.isinf(values).any() and name in options.columns:
            raise SimulatorError(
                f"data.columns: '{name}' is not a known fact, and '{column.heading}' holds no numbers. "
                f"Write `fact: your column`. {suggest(name, KNOWN_NAMES)}"
            )
        elif np.isinf(values).any():
            unread.append(name)
    _note_unread(table, unread, "they hold no numbers")
    goals = [name for name, values in found.items() if name not in known_before and np.isin(values, range(13)).all()]
    if len(goals) > 1 and layout.prices and not has_scores(layout.facts):
        table.note("column", None, f"no score is recognised. If it is among {', '.join(goals)}, set data.columns")
    return found, known_before


def _note_unread(table: Table, names: Collection[str], reason: str) -> None:
    if names:
        table.note("ignored", None, f"not read, as {reason}: {', '.join(sorted(names))}")


def _check_repeats(table: Table, layout: Layout, data: Dataset, complete: Bools) -> None:
    """Rows of one match with other prices are no duplicates if something tells them apart, or there are many."""
    match, first = grouped(data.home, data.away, data.date, data.league)
    if len(first) == len(table):
        return

    def differ(column: Column) -> Bools:
        cells = column.cells
        return np.asarray(complete & (cells != cells[first[match]]) & (cells != "") & (cells[first[match]] != ""))

    rows = np.flatnonzero(np.any([np.zeros(len(table), bool), *map(differ, layout.prices.values())], axis=0))
    apart = [name for name, column in layout.own.items() if differ(column)[rows].any()]
    if len(rows) > max(MOST_SLIPS, MOST_SLIP_SHARE * len(table)) or apart:
        raise SimulatorError(
            f"{table.place(rows[0])} has other prices for the match of line {table.lines[first[match[rows[0]]]]}"
            f"{f', and another {apart[0]}' if apart else ''}. Name the column that tells such rows apart in "
            "data.columns, as bookmaker or quoted_at, or delete one."
        )
