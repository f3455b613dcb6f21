"""What a dataset covers, and what was set aside on the way."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from ..core.arrays import Bools, Ints, numbered
from ..core.dataset import Dataset, Note
from ..core.errors import counted
from ..core.prices import Prices
from ..core.quotes import LAY, Listing, Quotes

KINDS = {
    "price": ("price set aside", "prices set aside"),
    "quotes": ("group of prices not read", "groups of prices not read"),
    "stale": ("file with stale prices", "files with stale prices"),
    "value": ("doubtful value", "doubtful values"),
    "awarded": ("awarded match", "awarded matches"),
    "void": ("result void for lack of its score", "results void for lack of their scores"),
    "ninety": ("score taken back to 90 minutes", "scores taken back to 90 minutes"),
    "inexact": ("score known only in part", "scores known only in part"),
    "unsettled": ("match whose bets on goals are void", "matches whose bets on goals are void"),
    "extra-time": ("file whose scores include extra time", "files whose scores include extra time"),
    "duplicate": ("duplicate counted once", "duplicates counted once"),
    "repeat": ("match that may be counted twice", "matches that may be counted twice"),
    "name": ("possible respelling", "possible respellings"),
    "league": ("file joined to another's league", "files joined to another's league"),
    "unjoined": ("row or league not joined", "rows or leagues not joined"),
    "joined": ("remark on a joined source", "remarks on joined sources"),
    "row": ("odd row", "odd rows"),
    "column": ("column not used", "columns not used"),
    "ignored": ("list of columns left out", "lists of columns left out"),
    "file": ("file not read", "files not read"),
}


def set_aside(notes: Iterable[Note]) -> str:
    """One line, such as `12 prices set aside, 1 awarded match`. Empty if there is nothing to say."""
    counts = Counter(note.kind for note in notes)
    return ", ".join(counted(counts[kind], *words) for kind, words in KINDS.items() if counts[kind])


def note_warnings(notes: Sequence[Note]) -> Iterator[str]:
    """A warning for each kind of note that can make a result wrong."""
    for kind in ("repeat", "void", "unsettled", "extra-time"):
        if found := [note for note in notes if note.kind == kind]:
            yield f"The data has {set_aside(found)}. {found[0].file}, line {found[0].line}: {found[0].reason}."


def coverage(matches: Dataset) -> list[dict[str, Any]]:
    """For each league's season: its matches and goals, and how many matches each bookmaker prices in full."""
    leagues, codes = numbered(matches.league)
    _, first, group = np.unique(codes * 10_000 + matches.season, return_index=True, return_inverse=True)
    scored = ~np.isnan(matches.home_goals)
    totals = {
        "matches": scored,
        "home_goals": np.nan_to_num(matches.home_goals),
        "away_goals": np.nan_to_num(matches.away_goals),
        "awarded": matches.awarded,
        "unplayed": ~scored,
    }
    sums = {name: np.bincount(group, values).astype(int).tolist() for name, values in totals.items()}
    early, closing = _priced(matches.early, group), _priced(matches.closing, group)
    timed = _quoted(matches, group, lambda listing, quotes: quotes.timed & (listing.side != LAY))
    lay = _quoted(matches, group, lambda listing, quotes: np.full(len(quotes), listing.side == LAY))
    return [
        {"league": leagues[codes[row]], "season": int(matches.season[row])}
        | {name: values[at] for name, values in sums.items()}
        | {"early": early[at], "closing": closing[at], "timed": timed[at], "lay": lay[at]}
        for at, row in enumerate(first)
    ]


def _priced(prices: Prices, group: Ints) -> list[dict[str, dict[str, int]]]:
    found: list[dict[str, dict[str, int]]] = [{} for _ in range(group.max() + 1)]
    for market in prices.shapes:
        for bookmaker in prices.bookmakers(market):
            full = ~np.isnan(prices.quote(bookmaker, market)).any(axis=1)
            for at, count in zip(*np.unique(group[full], return_counts=True), strict=True):
                found[at].setdefault(market, {})[bookmaker] = int(count)
    return found


def _quoted(data: Dataset, group: Ints, wanted: Callable[[Listing, Quotes], Bools]) -> list[dict[str, dict[str, int]]]:
    """As `_priced`, for the matches that have any of the `wanted` quotes."""
    found: list[dict[str, dict[str, int]]] = [{} for _ in range(group.max() + 1)]
    for listing, quotes in data.quotes.items():
        counts = np.bincount(group[np.unique(quotes.match[wanted(listing, quotes)])])
        for at in np.flatnonzero(counts):
            found[at].setdefault(listing.market, {})[listing.bookmaker] = int(counts[at])
    return found
