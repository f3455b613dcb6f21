"""The matches of one sheet, before they meet those of other files."""

from dataclasses import dataclass, replace

import numpy as np

from ..core.arrays import Bools, Dates, Floats, Ints, Names
from ..core.errors import SimulatorError
from ..core.prices import Prices
from . import numbers
from .columns import STATS
from .dataset import Dataset
from .dates import read_dates
from .quotes import read_prices
from .reading import Reading
from .scores import check_goals, read_goals
from .seasons import UNKNOWN, labelled_season
from .sheet import key
from .source import DateOrder
from .teams import tidy


@dataclass(frozen=True)
class Part:
    matches: Dataset  # in the sheet's order, and with UNKNOWN seasons unless it has a column of them
    file: str
    lines: Ints
    half_time: Floats  # 1 if the row has a half-time score, 0 if not, NaN unless it is Football-Data's column


def read_part(reading: Reading, league: Names, country: Names, wanted: Bools) -> Part:
    sheet, source = reading.sheet, reading.source
    usual: DateOrder | None = None if reading.layout.kind == "own" else "day-first"
    date = read_dates(sheet, reading.cells("date"), source.date_order, usual, "data.date_order")
    home, away = tidy(reading.cells("home")), tidy(reading.cells("away"))
    goals = read_goals(reading)
    blanks = {"date": np.isnat(date), "home team": home == "", "away team": away == "", "league": league == ""}
    complete = _complete(reading, blanks, ~np.isnan(goals[0] + goals[1]))
    check_goals(reading, *goals, complete & wanted)
    for row in sheet.overflowing():
        reading.note("row", row, "has cells to the right of the last named column, which are not read")
    stats = {name: reading.fact(name, numbers.count, "a count") for name in STATS if name in reading.layout.facts}
    after, before = _own_columns(reading)
    early, closing = read_prices(reading, date)
    seasons, awarded = _seasons(reading, date), np.zeros(len(reading), dtype=bool)
    matches = Dataset(
        date, league, country, seasons, home, away, *goals, awarded, early, closing, after | stats, before
    )
    half_time = np.full(len(reading), np.nan)
    if reading.layout.kind != "own" and "half_time_home_goals" in reading.layout.facts:
        halves = (
            reading.fact(f"half_time_{side}_goals", numbers.goals, "a number of goals") for side in ("home", "away")
        )
        half_time = 1.0 - np.isnan(np.fmax(*halves))
    rows, others = complete & wanted, set(sheet.lines[complete & ~wanted].tolist())
    if not rows.all():
        matches = matches[rows]
        matches = replace(matches, early=_still_quoted(matches.early), closing=_still_quoted(matches.closing))
    notes = tuple(note for note in reading.notes if note.line not in others)
    return Part(replace(matches, notes=notes), sheet.file, sheet.lines[rows], half_time[rows])


def _still_quoted(prices: Prices) -> Prices:
    quotes = {book: prices.table[:, at] for book, at in prices.books.items()}
    return Prices.of({book: quote for book, quote in quotes.items() if not np.isnan(quote).all()}, len(prices.table))


def _complete(reading: Reading, blanks: dict[str, Bools], scored: Bools) -> Bools:
    """The rows that are matches. A footer or a remark is set aside, but a result is never dropped."""
    incomplete: Bools = np.any(list(blanks.values()), axis=0)
    for row in np.flatnonzero(incomplete).tolist():
        missing = [fact for fact, blank in blanks.items() if blank[row]]
        if scored[row] and len(set(missing) - {"league"}) < 2:
            raise SimulatorError(
                f"{reading.sheet.place(row)}: this result has no {missing[0]}. Add it, or delete the row."
            )
        reading.note("row", row, f"not a match: it has no {' or '.join(missing)}")
    return ~incomplete


def _seasons(reading: Reading, date: Dates) -> Ints:
    seasons = np.full(len(reading), UNKNOWN)
    if "season" not in reading.layout.facts:
        return seasons
    labels = np.where(np.isnat(date), "", tidy(reading.cells("season")))
    for label in sorted(set(labels) - {""}):
        rows = np.flatnonzero(labels == label)
        seasons[rows] = labelled_season(label, date[rows].min().item())
        if seasons[rows[0]] == UNKNOWN:
            reading.note("value", rows[0], f"'{label}' is not a season that fits its dates, so the dates decide")
    return seasons


def _own_columns(reading: Reading) -> tuple[dict[str, Floats], dict[str, Floats]]:
    """The user's numeric columns: those known only after the match, and those known before."""
    declared = {key(name): name for name in reading.source.known_before}
    after, before = {}, {}
    for name, at in reading.layout.own.items():
        values = numbers.own_numbers(reading.sheet, reading.sheet.column(at))
        if key(name) in declared:
            before[declared[key(name)]] = reading.without_junk(at, values, "value", "a number")
        elif np.isfinite(values).sum() > np.isinf(values).sum():
            after[name] = reading.without_junk(at, values, "value", "a number")
    return after, before
