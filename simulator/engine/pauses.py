"""Where a replay can stop and later go on, and how to tell that all before such a place is unchanged."""

import hashlib
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from numpy.typing import NDArray

from .clock import Clock, Decision, Settlement


class Pause(NamedTuple):
    """Before this step, exactly the first `opened` matches have been shown, and the first `revealed` are over."""

    step: int
    opened: int
    revealed: int


START = Pause(0, 0, 0)


def pauses_of(clock: Clock) -> Iterator[Pause]:
    """The start, each matchday's first decision unless it comes before an earlier match's, and the end."""
    yield START
    matchday = clock.matchday.tolist()
    opened = reached = revealed = 0
    for number, step in enumerate(clock.steps):
        if isinstance(step, Settlement):
            revealed = step.results.stop
            continue
        if 0 < opened == reached and matchday[opened] > matchday[opened - 1]:
            yield Pause(number, opened, revealed)
        rows = range(len(matchday))[step.matches] if isinstance(step.matches, slice) else step.matches
        opened, reached = opened + len(rows), max(reached, int(rows[-1]) + 1)
    yield Pause(len(clock.steps), opened, revealed)


def running_digests(
    layout: object,
    clock: Clock,
    pauses: Sequence[Pause],
    before: Collection[NDArray[Any]],
    after: Collection[NDArray[Any]],
) -> list[str]:
    """At each pause, a hash of all that has been shown so far, and of the order in which it was."""
    digest = hashlib.sha256(repr(layout).encode())
    digests = [digest.hexdigest()]
    for last, pause in pairwise(pauses):
        steps = [_rows_of(step) for step in clock.steps[last.step : pause.step]]
        digest.update(repr(steps).encode())
        opened, revealed = slice(last.opened, pause.opened), slice(last.revealed, pause.revealed)
        for columns, rows in ((before, opened), (after, revealed)):
            for column in columns:
                digest.update(
                    repr(column[rows].tolist()).encode() if column.dtype == object else column[rows].tobytes()
                )
        digests.append(digest.hexdigest())
    return digests


def pausing(
    clock: Clock, start: Pause, stops: Collection[Pause], at_stop: Callable[[Pause], None]
) -> Iterator[Decision | Settlement]:
    """The steps from `start` on. `at_stop` is called when all before a stop have been taken."""
    by_step = {stop.step: stop for stop in stops}
    for number in range(start.step, len(clock.steps)):
        if number in by_step:
            at_stop(by_step[number])
        yield clock.steps[number]


def _rows_of(step: Decision | Settlement) -> object:
    if isinstance(step, Settlement):
        return step.results.start, step.results.stop
    return step.matches if isinstance(step.matches, slice) else step.matches.tolist()
