"""The parts read from all files as one dataset: names, duplicates, seasons and awarded matches."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..core.arrays import Ints
from ..core.errors import SimulatorError
from .awarded import find_awarded
from .dataset import Dataset, Note
from .joining import place, slots_by_dataset, slots_of, stacked
from .part import Part
from .seasons import fill_seasons
from .teams import look_alikes, numbered, respell, spellings


class Origins:
    """Where each row was read, the parts' rows being numbered end to end."""

    def __init__(self, parts: Sequence[Part]) -> None:
        self.files = [part.file for part in parts]
        self.part = np.repeat(np.arange(len(parts)), [len(part.lines) for part in parts])
        self.lines = np.concatenate([part.lines for part in parts])

    def place(self, row: int) -> str:
        return f"{self.files[self.part[row]]}, line {self.lines[row]}"

    def note(self, kind: str, row: int, reason: str) -> Note:
        return Note(kind, self.files[self.part[row]], int(self.lines[row]), reason)


def merge(parts: Sequence[Part], aliases: Mapping[str, str], history: Dataset | None = None) -> Dataset:
    """`history`, if given, settles how names are spelt. Seasons are then left for the caller to continue."""
    datasets, origins = _respelt([part.matches for part in parts], aliases, history), Origins(parts)
    slots = slots_of(datasets)
    first = np.unique(slots, return_index=True)[1]
    matches = place(datasets, slots)
    _check_scores(datasets, slots, origins)
    _check_names(matches, first, origins)
    if history is None:
        matches = replace(
            matches, season=fill_seasons(matches.date, matches.league, matches.home, matches.away, matches.season)
        )
    half_time = np.full(len(matches), np.nan)
    np.fmax.at(half_time, slots, np.concatenate([part.half_time for part in parts]))
    awarded, remarks = find_awarded(matches, half_time)
    notes = [
        *matches.notes,
        *_copies(datasets, matches, slots, origins),
        *(origins.note("awarded" if awarded[row] else "value", first[row], reason) for row, reason in remarks),
        *(origins.note("name", first[row], advice) for row, advice in look_alikes(matches)),
        *_near_copies(matches, first, origins),
    ]
    return replace(
        matches, awarded=awarded, notes=tuple(sorted(set(notes), key=lambda note: (note.file, note.line, note)))
    )


def _respelt(datasets: list[Dataset], aliases: Mapping[str, str], history: Dataset | None) -> list[Dataset]:
    for columns, renamed in ((("home", "away"), aliases), (("league",), {}), (("country",), {})):
        settled = {name for column in columns for name in getattr(history, column, ())}
        names = np.concatenate([stacked(datasets, column) for column in columns])
        spelling = spellings(names.tolist(), renamed, sorted(settled))
        if any(old != new for old, new in spelling.items()):
            changes = [{column: respell(getattr(one, column), spelling) for column in columns} for one in datasets]
            datasets = [replace(one, **change) for one, change in zip(datasets, changes, strict=True)]  # type: ignore[arg-type]
    countries: dict[str, str] = {}
    pairs = {
        pair
        for one in (*datasets, *([history] if history else []))
        for pair in zip(one.league, one.country, strict=True)
    }
    for league, country in sorted(pairs, reverse=True):
        if countries.setdefault(league, country) != country and country:
            raise SimulatorError(f"The league '{league}' is in both {country} and {countries[league]}. Rename one.")
    return [replace(one, country=respell(one.league, countries)) for one in datasets]


def _check_scores(datasets: Sequence[Dataset], slots: Ints, origins: Origins) -> None:
    home, away = stacked(datasets, "home_goals"), stacked(datasets, "away_goals")
    rows = np.flatnonzero(~np.isnan(home))
    rows = rows[np.argsort(slots[rows], kind="stable")]
    for at in np.flatnonzero(
        (np.diff(slots[rows]) == 0) & ((np.diff(home[rows]) != 0) | (np.diff(away[rows]) != 0))
    ).tolist():
        one, other = (f"{home[row]:g}-{away[row]:g} in {origins.place(row)}" for row in rows[at : at + 2])
        date, host, guest = (stacked(datasets, column)[rows[at]] for column in ("date", "home", "away"))
        raise SimulatorError(f"{host} v {guest} on {date} has two scores: {one} and {other}. Mend or remove one.")


def _check_names(matches: Dataset, first: Ints, origins: Origins) -> None:
    for row in np.flatnonzero(matches.home == matches.away).tolist():
        raise SimulatorError(
            f"{origins.place(first[row])}: {matches.home[row]} plays itself. Mend the row or data.aliases."
        )


def _copies(datasets: Sequence[Dataset], matches: Dataset, slots: Ints, origins: Origins) -> Iterator[Note]:
    """A note for each further copy of a match, naming what the copies disagree about."""
    first = np.unique(slots, return_index=True)[1]
    if len(first) == len(slots):
        return
    disputed: dict[int, set[str]] = defaultdict(set)
    for dataset, rows in zip(datasets, slots_by_dataset(datasets, slots), strict=True):
        kept = matches[rows]
        for name, values in (dataset.stats | dataset.extra).items():
            for slot in rows[abs(values - (kept.stats | kept.extra)[name]) > 0].tolist():
                disputed[slot].add(f"the first {name} counts")
        for given, used in ((dataset.early, kept.early), (dataset.closing, kept.closing)):
            for market, bookmaker in given.books:
                differs = abs(given.quote(bookmaker, market) - used.quote(bookmaker, market)) > 0
                for slot in rows[differs.any(axis=1)].tolist():
                    disputed[slot].add("the prices with the larger margin count")
    for row in np.flatnonzero(first[slots] != np.arange(len(slots))).tolist():
        reason = f"counted once, with {origins.place(first[slots[row]])}"
        if rulings := disputed.get(slots[row]):
            reason += f". They differ: {', '.join(sorted(rulings))}"
        yield origins.note("duplicate", row, reason)


def _near_copies(matches: Dataset, first: Ints, origins: Origins) -> Iterator[Note]:
    """The same pairing within a day: one match in two time zones or under two league names would be bet on twice."""
    home, away, country = (numbered(names)[1] for names in (matches.home, matches.away, matches.country))
    order = np.lexsort((away, home))
    one, other = order[:-1], order[1:]
    abroad = (country[one] != country[other]) & (matches.country[one] != "") & (matches.country[other] != "")
    close = (matches.date[other] - matches.date[one]).astype(int) <= 1
    for at in np.flatnonzero((home[one] == home[other]) & (away[one] == away[other]) & close & ~abroad).tolist():
        reason = f"may repeat {origins.place(first[one[at]])} under another date or league. Both are counted"
        yield origins.note("repeat", first[other[at]], reason)
