"""The order in which things happen. One rule: a decision sees what was known by its time, and nothing else.

Where a price's time is uncertain, the cautious end is taken twice: others see the price only from the latest time
when it can have been set, and a bet at it uses only the results that were known at the earliest.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from ..core.arrays import Bools, Dates, Ints, Times, across, slice_if_possible, starts_of_runs
from ..core.dataset import Matches
from ..core.quotes import EARLY

Period = Literal["round", "date"]
HOUR, DAY = 3600, 86400
RESULT_AFTER = 3 * HOUR  # from kick-off; with no time, a result is known at the end of its date


class Decision(NamedTuple):
    """Some matches are shown with their prices, forecast, and bet on."""

    number: int
    matches: slice | Ints


class Settlement(NamedTuple):
    """The bets of some `decisions` are paid, which may end some `matchdays`.

    `results` are learnt from. They come in whole dates, so that more decisions do not mean more refits.
    """

    decisions: list[int]
    matchdays: range
    results: slice


@dataclass(frozen=True)
class Clock:
    """The steps of a replay, and for each match:

    Attributes:
        matchday: Counted from 0.
        decided_at: For a price with no time, noon on its round's first day, or the end of its date at the close.
        over_at: When its result is known.
        follows_open_match: Whether it is decided before the result of either club's previous match is known.
    """

    steps: list[Decision | Settlement]
    matchday: Ints
    decided_at: Times
    over_at: Times
    follows_open_match: Bools

    @classmethod
    def of(cls, matches: Matches, clubs: Ints, period: Period, moment: float) -> Self:
        """`clubs` is [match, side], and `moment` is that of the prices which are bet at."""
        day, kickoff = matches.date.astype(np.int64) * DAY, matches.kickoff.astype(np.int64)
        timed = ~np.isnat(matches.kickoff)
        matchday = np.unique(periods(matches.date, period), return_inverse=True)[1]
        over = np.where(timed, kickoff + RESULT_AFTER, day + DAY)
        first_day = day if period == "date" else day - (day // DAY - 1) % 7 % 4 * DAY
        opening = _earliest(matchday, np.minimum(first_day + 12 * HOUR, np.where(timed, kickoff, over)))
        if moment == EARLY:
            shown = cutoff = opening
        else:
            shown = np.where(timed, kickoff, day + DAY - 1) - int(moment)
            cutoff = (opening if period == "round" else np.where(timed, kickoff, day)) - int(moment)
        follows = _previous(over, clubs) > cutoff
        if moment == EARLY:
            # Such a price may have been set after that previous match, and would give away how it went.
            own_day = _earliest(day // DAY, np.minimum(day + 12 * HOUR, np.where(timed, kickoff, over)))
            shown = np.where(follows, np.maximum(own_day, opening + 1), opening)
        steps = _steps(shown, cutoff, over, matchday, day)
        return cls(steps, matchday, shown.astype("datetime64[s]"), over.astype("datetime64[s]"), follows)


def periods(dates: Dates, period: Period) -> Ints:
    """A number that is the same for the dates of one matchday. Rounds are Friday to Monday and Tuesday to Thursday."""
    days = dates.astype(np.int64)
    week, since_friday = np.divmod(days - 1, 7)  # day 1, 2 January 1970, was a Friday
    return days if period == "date" else 2 * week + (since_friday >= 4)


def _steps(shown: Ints, cutoff: Ints, over: Ints, matchday: Ints, day: Ints) -> list[Decision | Settlement]:
    """Matches whose prices appear together are one decision.

    A result is let out before a decision only if that one and all later ones may use it.
    """
    order = np.argsort(shown, kind="stable")
    starts = np.flatnonzero(starts_of_runs(shown[order]))
    usable_until = np.minimum.accumulate(np.minimum.reduceat(cutoff[order], starts)[::-1])[::-1]
    known_before = usable_until.searchsorted(over)  # the first decision that may use each result
    paid_before = np.maximum.reduceat(known_before[order], starts)
    paid: dict[int, list[int]] = defaultdict(list)
    for number, before in enumerate(paid_before.tolist()):
        paid[before].append(number)
    settled_before = np.empty(len(order), int)
    settled_before[order] = paid_before.repeat(np.diff(starts, append=len(order)))
    numbers, edges = np.arange(len(starts) + 1), [*starts.tolist(), len(order)]
    learnt = np.append(0, _group_done_at(known_before, day).searchsorted(numbers, "right")).tolist()
    ended = np.append(0, _group_done_at(settled_before, matchday).searchsorted(numbers, "right"))
    ended = np.append(matchday, matchday[-1] + 1)[ended].tolist()
    steps: list[Decision | Settlement] = []
    for number in numbers.tolist():
        if number in paid or learnt[number] < learnt[number + 1]:
            matchdays = range(ended[number], ended[number + 1])
            steps.append(Settlement(paid[number], matchdays, slice(learnt[number], learnt[number + 1])))
        if number < len(starts):
            steps.append(Decision(number, slice_if_possible(order[edges[number] : edges[number + 1]])))
    return steps


def _group_done_at(steps: Ints, group: Ints) -> Ints:
    """For each match, the step by which its whole group and all before it are done. Groups are in order."""
    starts = starts_of_runs(group)
    return np.asarray(np.maximum.accumulate(np.maximum.reduceat(steps, np.flatnonzero(starts)))[starts.cumsum() - 1])


def _earliest(group: Ints, times: Ints) -> Ints:
    starts = starts_of_runs(group)
    return np.asarray(np.minimum.reduceat(times, np.flatnonzero(starts))[starts.cumsum() - 1])


def _previous(over: Ints, clubs: Ints) -> Ints:
    """When the later of the two clubs' previous matches is over."""
    order, previous = np.argsort(clubs.ravel(), kind="stable"), np.empty(clubs.size, np.int64)
    debut = starts_of_runs(clubs.ravel()[order])
    previous[order] = np.where(debut, np.iinfo(np.int64).min, np.roll(over[order // 2], 1))
    return across(np.maximum, previous.reshape(-1, 2))
