"""Several datasets as one, in the canonical order and with each match once."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core.arrays import Bools, Floats, Ints
from ..core.prices import Prices
from .bookmakers import LINE
from .dataset import Dataset
from .teams import numbered


def join(*datasets: Dataset) -> Dataset:
    """All their matches. One that is in several has the first of two values, and the worse of two quotes."""
    return place(datasets, slots_of(datasets))


def stacked(datasets: Sequence[Dataset], column: str) -> NDArray[Any]:
    return np.concatenate([getattr(dataset, column) for dataset in datasets])


def slots_of(datasets: Sequence[Dataset]) -> Ints:
    """The position in the canonical order of each row of each dataset. Copies of a match share one."""
    names = [numbered(stacked(datasets, column))[1] for column in ("away", "home", "league")]
    keys = np.stack([*names, stacked(datasets, "date").astype(int)])
    order = np.lexsort(keys)
    slots = np.empty(len(order), dtype=int)
    slots[order] = np.diff(keys[:, order], prepend=keys[:, order[:1]]).any(axis=0).cumsum()
    return slots


def slots_by_dataset(datasets: Sequence[Dataset], slots: Ints) -> list[Ints]:
    return np.split(slots, np.cumsum([len(dataset) for dataset in datasets])[:-1])


def place(datasets: Sequence[Dataset], slots: Ints) -> Dataset:
    first = np.unique(slots, return_index=True)[1]
    each = slots_by_dataset(datasets, slots)

    def known(columns: Sequence[Mapping[str, Floats]]) -> dict[str, Floats]:
        """The first value given for each match."""
        merged = {name: np.full(len(first), np.nan) for name in sorted({name for some in columns for name in some})}
        for some, rows in zip(columns, each, strict=True):
            for name, values in some.items():
                wanted = ~np.isnan(values) & np.isnan(merged[name][rows])
                targets, earliest = np.unique(rows[wanted], return_index=True)
                merged[name][targets] = values[wanted][earliest]
        return merged

    goals = known([{"home": one.home_goals, "away": one.away_goals} for one in datasets])
    season, awarded = np.zeros(len(first), dtype=int), np.zeros(len(first), dtype=bool)
    np.maximum.at(season, slots, stacked(datasets, "season"))  # one that is not known is 0
    awarded[slots[stacked(datasets, "awarded")]] = True
    date, league, country, home, away = (
        stacked(datasets, name)[first] for name in ("date", "league", "country", "home", "away")
    )
    return Dataset(
        date=date,
        league=league,
        country=country,
        season=season,
        home=home,
        away=away,
        home_goals=goals["home"],
        away_goals=goals["away"],
        awarded=awarded,
        early=_prices([dataset.early for dataset in datasets], each, len(first)),
        closing=_prices([dataset.closing for dataset in datasets], each, len(first)),
        stats=known([dataset.stats for dataset in datasets]),
        extra=known([dataset.extra for dataset in datasets]),
        notes=tuple(note for dataset in datasets for note in dataset.notes),
        sources={name: digest for dataset in datasets for name, digest in dataset.sources.items()},
        synthetic=any(dataset.synthetic for dataset in datasets),
    )


def _prices(parts: Sequence[Prices], each: Sequence[Ints], matches: int) -> Prices:
    books = {book: column for column, book in enumerate(sorted({book for part in parts for book in part.books}))}
    table = np.full((matches, len(books), 3), np.nan)
    taken = np.zeros(matches, dtype=bool)
    for part, slots in zip(parts, each, strict=True):
        held = sorted(part.books, key=part.books.__getitem__)
        columns, lined = [books[book] for book in held], np.array([market != "1x2" for market, _ in held], dtype=bool)
        rows = np.arange(len(slots))
        while held and len(rows):  # once, unless the part repeats a match
            targets, now = np.unique(slots[rows], return_index=True)
            cells, new = (targets[:, None], columns), part.table[rows[now]]
            table[cells] = _worse(table[cells], new, lined) if taken[targets].any() else new
            taken[targets] = True
            rows = np.delete(rows, now)
    return Prices(table, books)


def _worse(one: Floats, other: Floats, lined: Bools) -> Floats:
    """Of two quotes, the fuller, and then the one with the larger margin, whichever file came first.

    A quote is kept whole: the lower of each price would make a set that nobody offered.
    """
    both = np.stack([one, other], axis=-1)
    odds = both.copy()
    odds[:, lined, LINE] = np.nan
    missing, book = np.isnan(odds).sum(axis=2), np.nansum(1 / odds, axis=2)
    # The last key decides first. The numbers themselves only break a tie.
    order = np.lexsort((*np.moveaxis(both, 2, 0), -book, missing))
    return np.where(order[..., :1] == 0, one, other)
