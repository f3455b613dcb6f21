"""Where a run looks for forecasts before it makes them, and keeps them afterwards."""

from collections.abc import Mapping, Sequence

from ..cache.fingerprint import Fingerprint
from ..core.options import File
from ..engine.forecasting.recording import Forecasts, RecordedForecasts
from ..engine.forecasting.state import State
from ..engine.pauses import Pause
from .checkpoints import Checkpoints, ReplayPauses
from .options import RunOptions


class ForecastCache:
    """The forecasts of one run, backed by the cache. What the cache cannot take is shared in memory within a sweep."""

    def __init__(self, course: ReplayPauses, files: Sequence[File], how: RunOptions) -> None:
        self.forecasts: Forecasts = {}  # each as far as its checkpoints' start, until it is finished
        self.checkpoints: dict[str, Checkpoints] = {}
        self._course, self._files, self._how = course, files, how
        self._in_memory: dict[str, Fingerprint] = {}

    def recall(self, name: str, grids: bool, *depends_on: object, members: Sequence[str] = ()) -> bool:
        """Recall as much as there is, and say whether that is all."""
        course, shared, keys = self._course, self._how.sweep_memory, [self.checkpoints[each].key for each in members]
        fingerprint = Fingerprint(grids, keys, *depends_on)
        self.checkpoints[name] = checkpoints = Checkpoints(
            "forecasts", lambda: fingerprint.on_disk(self._files) if self._how.cache and all(keys) else None, course
        )
        if shared is not None:
            said = [self.forecasts[member].digest() for member in members]
            self._in_memory[name] = Fingerprint(course.digests[course.end], grids, said, *depends_on)
            if kept := shared.get(self._in_memory[name].in_memory()):
                self.forecasts[name] = kept[1]
                return True
        self.forecasts[name] = recorded = RecordedForecasts.empty(len(course.timeline), grids, course.first.opened)
        recorded.explanations = checkpoints.recall(recorded.arrays)
        return checkpoints.finished

    def stops(self, name: str) -> list[Pause]:
        checkpoints = self.checkpoints[name]
        return self._course.stops(checkpoints.start) if checkpoints.key and self._how.keeps_states else []

    def finish(self, name: str, states: Mapping[Pause, State | None]) -> None:
        recorded = self.forecasts[name]
        recorded.explanations.sort(key=lambda entry: (entry["date"], entry["league"] or ""))
        saved = self.checkpoints[name].save(recorded.arrays, recorded.explanations, states)
        if not saved and self._how.sweep_memory is not None:
            self._how.sweep_memory[self._in_memory[name].in_memory()] = self._in_memory[name], recorded
