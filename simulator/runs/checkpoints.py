"""A replay's output in the cache, in parts, each with the state from which the replay can go on after it.

A part ends at a pause, and is keyed by all that was known by then. So when the data has grown, the parts still fit,
and when a row has been revised, those before it do.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ..cache import store
from ..core.arrays import Bools, Floats, slice_if_possible
from ..engine.packed import ColumnRange
from ..engine.pauses import Pause
from ..engine.timeline import Timeline

# Pauses before the latest matchday at which states are kept. Of rounds, that is about a month and a good year.
STATES_BACK = (128, 8, 0)
PART = 4 * 10**6  # bytes, about: a part is held twice while it is read


class Part(NamedTuple):
    since: Pause | None  # where the part before it ends
    arrays: list[Floats]  # the rows in scope
    explanations: list[dict[str, Any]]


class ReplayPauses:
    """The pauses of a replay over the matches in `scope`."""

    def __init__(self, timeline: Timeline, scope: Bools) -> None:
        self.timeline, self.scope = timeline, scope
        self.first, self.end = timeline.pause_before(scope), timeline.pauses[-1]

    @cached_property
    def digests(self) -> dict[Pause, str]:
        """Of the matches and the scope so far, at each pause after the first."""
        digests, scope, pauses = {}, hashlib.sha256(), self.timeline.pauses
        for (last, pause), matches in zip(pairwise(pauses), self.timeline.digests[1:], strict=True):
            scope.update(self.scope[last.opened : pause.opened].tobytes())
            if pause > self.first:
                digests[pause] = matches + scope.hexdigest()
        return digests

    def stops(self, start: Pause) -> list[Pause]:
        """Where to keep states. The latest is before any fixtures, since those will come back as results."""
        pauses, played = self.timeline.pauses[:-1], np.flatnonzero(self.timeline.after["played"])
        latest = bisect_right(pauses, played.max(initial=-1) + 1, key=lambda pause: pause.opened) - 1
        return [pauses[latest - back] for back in STATES_BACK if back < latest and pauses[latest - back] > start]


class Checkpoints:
    """Those of one feature set or forecaster. `key` gives what it depends on besides the matches, or None not to cache.

    Attributes:
        start: Where its replay must begin, which is the course's end if there is nothing to do.
        state: What it goes on from there with, or None to start afresh.
    """

    def __init__(self, kind: str, key: Callable[[], str | None], course: ReplayPauses) -> None:
        self._kind, self._current_key, self._course, self.key = kind, key, course, key()
        self.start: Pause = course.first
        self.state: Any = None

    @property
    def finished(self) -> bool:
        return self.start == self._course.end

    def recall(self, arrays: Sequence[Floats | ColumnRange]) -> list[dict[str, Any]]:
        """Fill in the `arrays` as far as the cache goes, and return the explanations so far."""
        if self.key is None:
            return []
        pauses, end = list(self._course.digests), self._course.end
        resumable = [
            pause for pause, kept in zip(pauses, store.stored("states", map(self._at, pauses)), strict=True) if kept
        ]
        broken = None
        for pause in (end, *reversed(resumable)):
            if broken and pause >= broken:
                continue
            state = None if pause == end else store.recall("states", self._at(pause))
            if pause == end or state is not None:
                explanations, broken = self._parts(pause, arrays)
                if not broken:
                    self.start, self.state = pause, state
                    return explanations
        return []

    def save(
        self, arrays: Sequence[Floats | ColumnRange], explanations: list[dict[str, Any]], states: Mapping[Pause, Any]
    ) -> bool:
        """Keep what has been replayed since `start`, and say whether that worked."""
        # The key is made again, since the replay may have imported a module that was edited meanwhile.
        if self.key is None or self.key != self._current_key():
            return False
        course, kept = self._course, sorted(stop for stop, state in states.items() if state is not None)
        rows = PART // sum(each[0:1].nbytes for each in arrays) + 1
        breaks = {pause.opened // rows: pause for pause in course.digests if pause > self.start}.values()
        for since, pause in pairwise(sorted({self.start, *kept, *breaks, course.end})):
            dates = course.timeline.before["date"][[since.opened, pause.opened - 1]].astype(str)
            part = Part(
                None if since == course.first else since,
                [each[self._rows(since, pause)] for each in arrays],
                [each for each in explanations if dates[0] <= each["date"] <= dates[1]],
            )
            if not store.save(self._kind, self._at(pause), part):
                return False
            if pause in kept:
                store.save("states", self._at(pause), states[pause])
        return True

    def _parts(self, last: Pause, arrays: Sequence[Floats | ColumnRange]) -> tuple[list[dict[str, Any]], Pause | None]:
        """The explanations up to `last`, and the pause of a part that is missing, if one is."""
        explanations: list[dict[str, Any]] = []
        pause: Pause | None = last
        while pause in self._course.digests and (part := store.recall(self._kind, self._at(pause))):
            for array, rows in zip(arrays, part.arrays, strict=True):
                array[self._rows(part.since or self._course.first, pause)] = rows
            explanations, pause = part.explanations + explanations, part.since
        return explanations, pause

    def _rows(self, since: Pause, pause: Pause) -> Any:
        return slice_if_possible(since.opened + np.flatnonzero(self._course.scope[since.opened : pause.opened]))

    def _at(self, pause: Pause) -> str:
        return f"{self.key} {self._course.digests[pause]}"
