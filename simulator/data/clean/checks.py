"""What must hold of any set of matches. A layout that was misread, or a match that is there twice, breaks it."""

import datetime
import itertools
from collections import Counter
from collections.abc import Iterator

import numpy as np

from ...core.arrays import Ints, numbered
from ...core.dataset import Dataset, Note
from ...core.errors import SimulatorError
from ...core.quotes import AVERAGE
from ...core.table import STATS, grouped
from .duplicates import SECOND_SOURCE

MOST_CLASHES = 0.01  # of a file's results. Real lists have the odd wrong date, and the odd side that did play twice
SHARED_PRICES = 4  # matches of a season, at the most, for their prices to mark one out
PUT_OFF_WITHIN = np.timedelta64(60, "D")  # two clubs seldom meet again so soon on the same ground
SURELY_SWAPPED = 4.5  # standard errors, which chance gives in 3 of a million files
SAME_SCHEDULE, LEAST_OVERLAP = 0.85, 20  # by chance, two leagues share under half of their dates and scores


def check_matches(matches: Dataset) -> Iterator[Note]:
    """Refuse what would make a result wrong, and give a note on what only may."""
    _check_past(matches)
    _check_second_source(matches)
    scored = np.flatnonzero(~np.isnan(matches.home_goals))
    _check_sides(matches)
    yield from _twice(matches, scored)
    yield from _same_prices(matches, scored)
    yield from _put_off(matches, scored)


def _check_past(matches: Dataset) -> None:
    tomorrow = np.datetime64(datetime.date.today()) + 1  # which somewhere is today
    if len(rows := np.flatnonzero(matches.played & (matches.date > tomorrow))):
        raise SimulatorError(
            f"{matches.place(rows[0])}: {matches.describe(rows[0])} has a score, but is in the future{_more(rows)}. "
            "Mend the date, delete the score, or name a `status` column in data.columns."
        )


def _check_second_source(matches: Dataset) -> None:
    """Two publishers may share no club's name, but they list the same scores on the same days."""
    scored = ~np.isnan(matches.home_goals)
    measured = np.any([scored, *(matches.facts[name].values > 0 for name in STATS if name in matches.facts)], axis=0)
    unscored = set(matches.file[measured & ~scored])
    if unscored and scored.any() and (files := unscored - set(matches.file[scored])):
        row = (measured & (matches.file == min(files))).argmax()
        raise SimulatorError(
            f"{matches.place(row)}: {matches.describe(row)} has statistics but no score. {SECOND_SOURCE}"
        )
    if len(set(matches.source)) == 1:
        return
    group, first = grouped(matches.source, matches.league)
    result = grouped(matches.date, matches.home_goals, matches.away_goals)[0]
    lists = [rows for each in range(len(first)) if len(rows := np.flatnonzero(scored & (group == each)))]
    for one, other in itertools.combinations(lists, 2):
        if matches.source[one[0]] != matches.source[other[0]]:
            one, other = (a[np.isin(matches.date[a], matches.date[b])] for a, b in ((one, other), (other, one)))
            shared = (Counter(result[one].tolist()) & Counter(result[other].tolist())).total()
            if shared >= max(LEAST_OVERLAP, SAME_SCHEDULE * max(len(one), len(other))):
                raise SimulatorError(
                    f"{matches.place(one[0])} and {matches.place(other[0])} begin lists of the same {shared:,} matches "
                    f"under other names. {SECOND_SOURCE}"
                )


def _check_sides(matches: Dataset) -> None:
    """The shorter price wins more often. Where it clearly wins less often, the columns are the wrong way round."""
    files, file = numbered(matches.file)
    for listing, quotes in matches.quotes.items():
        market = matches.markets[listing.market]
        if listing.bookmaker != AVERAGE or len(market.selections) > 3:
            continue
        quotes = quotes[np.unique(quotes.match, return_index=True)[1]]
        quotes = quotes[matches.played[quotes.match] & ~np.isnan(quotes.odds[:, 0] + quotes.odds[:, -1])]
        home, away = (
            np.nan_to_num(each[quotes.match]).astype(int) for each in (matches.home_goals, matches.away_goals)
        )
        won = market.settle(home, away, np.nan_to_num(quotes.line))
        favourite_won = (1 / quotes.odds[:, 0] - 1 / quotes.odds[:, -1]) * (won[:, 0] - won[:, -1])
        total, squares = (
            np.bincount(file[quotes.match], each, len(files)) for each in (favourite_won, favourite_won**2)
        )
        if (swapped := total < -SURELY_SWAPPED * np.sqrt(squares)).any():
            name, first, last = files[swapped.argmax()], market.selections[0], market.selections[-1]
            raise SimulatorError(
                f"{name}: in '{market.type}', the longer price wins far more often than the shorter. The prices of "
                f"{first} and {last} look swapped, or else the goals. Mend the headings, or data.columns."
            )


def _twice(matches: Dataset, scored: Ints) -> Iterator[Note]:
    one, other = _clashes(matches, scored)
    twins = (matches.home[one] == matches.home[other]) & (matches.away[one] == matches.away[other])
    twins &= (matches.home_goals[one] == matches.home_goals[other]) & (
        matches.away_goals[one] == matches.away_goals[other]
    )
    priced = np.zeros(len(matches), bool)
    for quotes in matches.quotes.values():
        priced[quotes.match] = True
    sizes, clashes = Counter(matches.file[scored]), Counter(matches.file[other]) + Counter(matches.file[one])
    common = np.array([clashes[file] > MOST_CLASHES * sizes[file] for file in matches.file[other]], bool)
    if len(faults := np.flatnonzero(common | (twins & priced[one] & priced[other]))):
        a, b = one[faults[0]], other[faults[0]]
        remedy = "Mend or delete one, or give a club's two spellings an alias."
        remedy += f" {SECOND_SOURCE}" if matches.file[a] != matches.file[b] else ""
        raise SimulatorError(
            f"{matches.describe(a)} ({matches.place(a)}) and {matches.describe(b)} ({matches.place(b)}) cannot both "
            f"have been played{_more(faults)}. {remedy}"
        )
    for a, b in zip(one, other, strict=True):
        yield matches.note("repeat", b, f"a club also plays in {matches.place(a)}: {matches.describe(a)}. Both count")


def _clashes(matches: Dataset, rows: Ints) -> tuple[Ints, Ints]:
    """Pairs of rows in which one club plays twice on a day, or the same two meet on consecutive days."""
    both = np.tile(rows, 2)
    club = numbered(np.concatenate([matches.home[rows], matches.away[rows]]))[1]
    order = np.lexsort((both, club))
    same_club = np.flatnonzero(np.diff(club[order]) == 0)
    one, other = both[order[same_club]], both[order[same_club + 1]]
    days = (matches.date[other] - matches.date[one]).astype(int)
    one, other, days = one[days <= 1], other[days <= 1], days[days <= 1]
    same_teams = (matches.home[one] == matches.home[other]) & (matches.away[one] == matches.away[other])
    country = matches.country
    abroad = (country[one] != country[other]) & (country[one] != "") & (country[other] != "")
    found = np.unique(np.c_[one, other][((days == 0) | same_teams) & ~abroad], axis=0)
    return found[:, 0], found[:, 1]


def _same_prices(matches: Dataset, scored: Ints) -> Iterator[Note]:
    """A match that was put off may stand on its first date too, with the result and the prices of its second."""
    if not matches.quotes:
        return
    quotes = max(matches.quotes.values(), key=lambda each: np.count_nonzero(each.line == 0))
    prices = np.full((len(matches), quotes.odds.shape[1]), np.nan)
    prices[quotes.match] = quotes.odds
    rows = scored[~np.isnan(prices[scored]).any(axis=1)]
    columns = (matches.home, matches.away, matches.league, matches.season, matches.home_goals, matches.away_goals)
    same_prices = grouped(*prices[rows].T, matches.league[rows], matches.season[rows])[0]
    group, first = grouped(same_prices, *(column[rows] for column in columns))
    soon = matches.date[rows] - matches.date[rows[first[group]]] <= PUT_OFF_WITHIN
    again = (first[group] != np.arange(len(rows))) & (soon | (np.bincount(same_prices)[same_prices] <= SHARED_PRICES))
    for one, other in zip(rows[first[group[again]]], rows[again], strict=True):
        yield matches.note("repeat", other, f"has the teams, score and prices of {matches.place(one)}. Both count")


def _put_off(matches: Dataset, scored: Ints) -> Iterator[Note]:
    """A log of timed quotes lists a postponed match under both dates, and may have been given its score in each."""
    logged = np.zeros(len(matches), bool)
    for quotes in matches.quotes.values():
        logged[quotes.match[quotes.timed]] = True
    columns = (matches.league, matches.home, matches.away, matches.home_goals, matches.away_goals)
    last: dict[tuple[object, ...], int] = {}
    for row in scored[logged[scored]].tolist():
        key = tuple(column[row] for column in columns)
        if key in last and matches.date[row] - matches.date[last[key]] <= PUT_OFF_WITHIN:
            reason = f"has the teams and score of {matches.place(last[key])}. Both count: if it was postponed, "
            yield matches.note("repeat", row, reason + "delete the score under its first date")
        last[key] = row


def _more(rows: Ints) -> str:
    return f" ({len(rows) - 1:,} more like it)" if len(rows) > 1 else ""
