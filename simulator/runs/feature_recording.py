"""Getting the feature sets' values: from the cache as far as it goes, and by replaying from there."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..cache.fingerprint import Fingerprint
from ..core.options import File
from ..engine.forecasting.features import FeatureRunner
from ..engine.history import History
from ..engine.packed import ColumnRange, column_ranges
from ..engine.pauses import Pause, pausing
from ..engine.recorded_features import FeatureRequest
from ..engine.replay import replay
from ..engine.timeline import Timeline
from .checkpoints import Checkpoints, ReplayPauses
from .options import RunOptions
from .shared_state import watch_globals


class Recording(NamedTuple):
    request: FeatureRequest
    values: ColumnRange
    checkpoints: Checkpoints


def shared_features(
    requests: Sequence[FeatureRequest], timeline: Timeline, files: Sequence[File], how: RunOptions
) -> list[ColumnRange]:
    """As `record_features`. A sweep replays the same matches many times, and keeps those of the latest in memory."""
    if how.sweep_memory is None:
        return record_features(requests, timeline, files, how)
    digest, kept = how.sweep_memory.get("features", (None, {}))
    if digest != timeline.digests[-1]:
        _, kept = how.sweep_memory["features"] = timeline.digests[-1], {}
    prints = [Fingerprint(each) for each in requests]
    missing = [at for at, each in enumerate(prints) if each.in_memory() not in kept]
    for at, values in zip(
        missing, record_features([requests[at] for at in missing], timeline, files, how), strict=True
    ):
        kept[prints[at].in_memory()] = prints[at], values
    return [kept[each.in_memory()][1] for each in prints]


def record_features(
    requests: Sequence[FeatureRequest], timeline: Timeline, files: Sequence[File], how: RunOptions
) -> list[ColumnRange]:
    """Each request's values [match, feature]. Sets that go on from the same pause are replayed together."""
    course = ReplayPauses(timeline, np.ones(len(timeline), bool))
    recordings = []
    for request, values in zip(
        requests, column_ranges(len(timeline), [len(each.names) for each in requests]), strict=True
    ):
        key = partial(Fingerprint(request).on_disk, files) if how.cache else lambda: None
        checkpoints = Checkpoints("features", key, course)
        checkpoints.recall([values])
        recordings.append(Recording(request, values, checkpoints))
    starts = sorted({each.checkpoints.start for each in recordings} - {course.end})
    for start in starts:
        _replay([each for each in recordings if each.checkpoints.start == start], start, course, how)
    if starts:  # a bookmaker's features are all alike for as long as it has no prices
        recordings[0].values.table.pack(starts[0].opened)
    return [each.values for each in recordings]


def _replay(recordings: Sequence[Recording], start: Pause, course: ReplayPauses, how: RunOptions) -> None:
    requests, values, checkpoints = zip(*recordings, strict=True)
    timeline = course.timeline
    unchanged = [each.checkpoints.key and watch_globals([type(each.request.features)]) for each in recordings]
    history = History(timeline, start=start)
    runner = FeatureRunner(requests, values, history, [each.state for each in checkpoints])
    states: list[dict[Pause, bytes | None]] = [{} for _ in requests]

    def keep(stop: Pause) -> None:
        for number, is_unchanged in enumerate(unchanged):
            states[number][stop] = runner.state(number) if is_unchanged and is_unchanged() else None

    steps = pausing(timeline.clock, start, course.stops(start) if how.keeps_states else (), keep)
    replay(how.progress(steps, "Features", course.end.step - start.step), history, ~course.scope, {}, runner)
    for table, each, kept in zip(values, checkpoints, states, strict=True):
        each.save([table], [], kept)
