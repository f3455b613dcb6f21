"""Each match once, however many rows describe it."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.arrays import Bools, Ints, numbered, starts_of_runs
from ...core.dataset import INEXACT, Dataset
from ...core.errors import SimulatorError
from ...core.quotes import LAY, Listing, Quotes
from ...core.table import grouped
from .extra_time import LATE_GOALS
from .timing import last_quoted

SECOND_SOURCE = "To add a second source's columns and prices to the matches, move it from data.files to data.join."
_GOALS = ("home_goals", "away_goals", "half_time_home_goals", "half_time_away_goals")


def each_match_once(rows: Dataset) -> Dataset:
    """In the canonical order. Of two values the first counts, and of two quotes the worse."""
    keys = (*(numbered(names)[1] for names in (rows.away, rows.home, rows.league)), rows.date)
    order = np.lexsort(keys)
    starts = starts_of_runs(*(key[order] for key in keys))
    match = np.empty(len(rows), np.int32)
    match[order] = starts.cumsum() - 1
    if starts.all():
        return rows[order]
    conflicts: dict[int, set[str]] = defaultdict(set)
    # A match is taken from its first row with the surest score. One that is known only in part gives way to it.
    doubt = sum((rows.facts[name].values == 1 for name in INEXACT.values() if name in rows.facts), np.zeros(len(rows)))
    first = np.lexsort((doubt, np.isnan(rows.home_goals), match))[starts]
    rows = _without_scores(rows, (doubt > 0) & (first[match] != np.arange(len(rows))))

    def first_known(name: str, values: NDArray[Any]) -> NDArray[Any]:
        known = order[~np.isnan(values[order])]
        merged, earliest = values[first], known[starts_of_runs(match[known])]
        merged[match[earliest]] = values[earliest]
        for row in known[values[known] != merged[match[known]]]:
            conflicts[match[row]].add(f"the first {name} counts")
        return merged

    _check_scores(rows, order[~np.isnan(rows.home_goals[order])], match)
    columns = rows.columns(first)
    columns |= {name: first_known(name, getattr(rows, name)) for name in ("kickoff", *_GOALS)}
    for name in ("season", "status", "neutral"):  # each is 0 where it is not known
        np.maximum.at(columns[name], match, getattr(rows, name))
    facts = {name: fact._replace(values=first_known(name, fact.values)) for name, fact in rows.facts.items()}
    quotes = {listing: _worst(each.renumbered(match), listing, conflicts) for listing, each in rows.quotes.items()}
    notes = []
    logged = np.isin(match, match[last_quoted(rows) > 0])  # a log of prices repeats its matches
    if LATE_GOALS[0] in rows.facts:
        logged |= ~np.isnan(rows.facts[LATE_GOALS[0]].values)  # and so does a list of their scorers
    for row in np.flatnonzero((first[match] != np.arange(len(rows))) & ~logged):
        reason = f"counted once, with {rows.place(first[match[row]])}"
        if match[row] in conflicts:
            reason += f". They differ: {', '.join(sorted(conflicts[match[row]]))}"
        notes.append(rows.note("duplicate", row, reason))
    return replace(rows, **columns, facts=facts, quotes=quotes, notes=(*rows.notes, *notes))


def _without_scores(rows: Dataset, which: Bools) -> Dataset:
    marks = {
        name: fact._replace(values=np.where(which, np.nan, fact.values))
        for name, fact in rows.facts.items()
        if name in INEXACT.values()
    }
    home, away = (np.where(which, np.nan, goals) for goals in (rows.home_goals, rows.away_goals))
    return replace(rows, home_goals=home, away_goals=away, facts=rows.facts | marks)


def _worst(quotes: Quotes, listing: Listing, conflicts: dict[int, set[str]]) -> Quotes:
    """Of two quotes of one moment and line, the fuller and then the one with the larger margin, whichever came first.

    A quote is kept whole: the lower of each price would make a set that nobody offered.
    """
    if len(grouped(quotes.match, quotes.line, quotes.moment)[1]) == len(quotes):
        return quotes
    missing, book = np.isnan(quotes.odds).sum(axis=1), np.nansum(1 / quotes.odds, axis=1)
    book *= -1 if listing.side == LAY else 1
    # The last key decides first. The odds themselves only break a tie.
    quotes = quotes[np.lexsort((*quotes.odds.T, -book, missing, quotes.moment, quotes.line, quotes.match))]
    kept = starts_of_runs(quotes.match, quotes.line, quotes.moment)
    differs = (np.abs(quotes.odds - quotes.odds[kept][kept.cumsum() - 1]) > 0).any(axis=1)
    for match in quotes.match[differs].tolist():
        conflicts[match].add("the prices with the larger margin count")
    return quotes[kept]


def _check_scores(rows: Dataset, scored: Ints, match: Ints) -> None:
    home, away = rows.home_goals, rows.away_goals
    clashes = np.flatnonzero(starts_of_runs(home[scored], away[scored]) & ~starts_of_runs(match[scored]))
    if len(clashes):
        both = scored[clashes[0] - 1 : clashes[0] + 1]
        one, other = (f"{home[row]:g}-{away[row]:g} in {rows.place(row)}" for row in both)
        remedy = "Mend or remove one." if len(set(rows.source[both])) == 1 else SECOND_SOURCE
        raise SimulatorError(f"{rows.describe(both[0])} has two scores: {one} and {other}. {remedy}")
