"""From the times at which prices were quoted to their moments before kick-off.

A reader gives such a quote minus its Unix time as its moment, which like a moment falls as time passes. Where a time
lists all of a match's prices in a market, it says so with an empty quote from the bookmaker `SNAPSHOT`.
"""

from dataclasses import replace

import numpy as np

from ...core.arrays import Floats, Ints, Times, across, numbered, starts_of_runs
from ...core.dataset import Dataset
from ...core.quotes import Listing, Quotes

SNAPSHOT = ""
MOVED_WITHIN = np.timedelta64(3, "D")  # a match that is put off for longer voids its bets
_MILLISECONDS, _ORIGIN = 43, 4e12  # the bits that a time takes in a key, and the moment from which it counts


def with_snapshots(quotes: dict[Listing, Quotes], are_snapshots: bool | None) -> dict[Listing, Quotes]:
    """One table's quotes. Unless it is known, they are snapshots if most are there again at their match's next time."""
    keys = {listing: _distinct(_keys(each[each.moment < 0])) for listing, each in quotes.items()}
    times = _distinct(*keys.values())
    if are_snapshots is None:
        followed = again = 0
        for own in keys.values():
            following = _following(own, times)
            followed, again = followed + (following >= 0).sum(), again + (following[:-1] == own[1:]).sum()
        are_snapshots = 2 * again >= followed
    if not (are_snapshots and len(times)):
        return quotes
    marks = Quotes(
        (times >> _MILLISECONDS).astype(np.int32), np.zeros(len(times)), _moments(times), np.empty((len(times), 0))
    )
    return quotes | {Listing(listing.market, SNAPSHOT): marks for listing in quotes}


def last_quoted(rows: Dataset) -> Floats:
    """The Unix time of each row's last quote, or 0."""
    latest = np.zeros(len(rows))
    for quotes in rows.quotes.values():
        np.maximum.at(latest, quotes.match, -quotes.moment)
    return latest


def with_last_kickoff(rows: Dataset) -> Dataset:
    """Rows that give a match different kick-offs all get the one that was stated last.

    A quote from after the kick-off that its own row states is in-play, wherever the kick-off went later.
    """
    latest = last_quoted(rows)
    timed = np.flatnonzero((latest > 0) & ~np.isnat(rows.kickoff))
    if not latest.any():
        return rows
    keys = [numbered(names[timed])[1] for names in (rows.away, rows.home, rows.league)]
    order = np.lexsort((rows.kickoff[timed], *keys))
    timed, starts = timed[order], starts_of_runs(*(key[order] for key in keys))
    starts[1:] |= np.diff(rows.kickoff[timed]) > MOVED_WITHIN
    match = starts.cumsum() - 1
    by_time = np.lexsort((-latest[timed], match))
    last = timed[by_time[starts]][match]
    date, kickoff = rows.date.copy(), rows.kickoff.copy()
    date[timed], kickoff[timed] = date[last], kickoff[last]
    return replace(_without_in_play(np.minimum(rows.kickoff, kickoff), rows), date=date, kickoff=kickoff)


def counted_from_kickoff(matches: Dataset) -> Dataset:
    """With a withdrawal wherever a quote is missing from a later snapshot, or from its bookmaker's later lines."""
    matches, quotes = _without_in_play(matches.kickoff, matches), {}
    kickoff = _unix(matches.kickoff)
    for listing, own in matches.quotes.items():
        dated = own.moment < 0
        quotes[listing] = replace(own, moment=np.where(dated, own.moment + kickoff[own.match], own.moment))
    snapshots = {listing.market: quotes.pop(listing) for listing in list(quotes) if listing.bookmaker == SNAPSHOT}
    for listing, own in quotes.items():
        if own.timed.any() and len(gone := _withdrawals(own[own.timed], snapshots.get(listing.market))):
            quotes[listing] = Quotes.concatenate([own, gone])
    return replace(matches, quotes={key: each for key, each in quotes.items() if not np.isnan(each.odds).all()})


def _without_in_play(kickoffs: Times, data: Dataset) -> Dataset:
    kickoff, quotes = _unix(kickoffs), {}
    lost = np.zeros(len(data), int)
    for listing, own in data.quotes.items():
        late = (own.moment < 0) & ~(-own.moment < kickoff[own.match])
        quotes[listing] = own[~late] if late.any() else own
        np.add.at(lost, own.match[late], (~np.isnan(own.odds[late])).sum(axis=1))
    notes = []
    for reason, rows in (
        ("they were quoted in play", ~np.isnan(kickoff)),
        ("no kick-off time is given", np.isnan(kickoff)),
    ):
        for file in sorted(set(data.file[rows & (lost > 0)])):
            own_rows = rows & (lost > 0) & (data.file == file)
            notes.append(data.note("quotes", own_rows.argmax(), f"{reason}: {lost[own_rows].sum():,} not read"))
    return replace(data, quotes=quotes, notes=(*data.notes, *notes))


def _withdrawals(quotes: Quotes, snapshots: Quotes | None) -> Quotes:
    keys = _keys(quotes)
    order = np.lexsort((keys, quotes.line))
    quotes, keys = quotes[order], keys[order]
    following = _following(keys, _distinct(keys) if snapshots is None else _distinct(keys, _keys(snapshots)))
    replaced = np.append((following[:-1] == keys[1:]) & (quotes.line[:-1] == quotes.line[1:]), False)[: len(keys)]
    gone = (following >= 0) & ~replaced & ~np.isnan(across(np.fmax, quotes.odds))
    return replace(quotes[gone], moment=_moments(following[gone]), odds=np.full_like(quotes.odds[gone], np.nan))


def _unix(times: Times) -> Floats:
    return np.asarray((times - np.datetime64(0, "s")) / np.timedelta64(1, "s"))


def _keys(quotes: Quotes) -> Ints:
    """One number for a match and a time, in their order."""
    return np.asarray(
        quotes.match.astype(np.int64) << _MILLISECONDS | np.rint(_ORIGIN - 1000 * quotes.moment).astype(np.int64)
    )


def _moments(keys: Ints) -> Floats:
    return np.asarray((_ORIGIN - (keys & (2**_MILLISECONDS - 1))) / 1000)


def _distinct(*keys: Ints) -> Ints:
    """Several times as fast as `np.unique`, which hashes."""
    ordered = np.sort(np.concatenate([np.empty(0, np.int64), *keys]))
    return ordered[starts_of_runs(ordered)]


def _following(keys: Ints, times: Ints) -> Ints:
    """For each key, the next of the sorted `times` of the same match, or −1."""
    following = np.append(times, -1)[times.searchsorted(keys, side="right")]
    return np.where(following >> _MILLISECONDS == keys >> _MILLISECONDS, following, -1)
