"""Where a run looks for forecasts before it makes them, and keeps them afterwards."""

from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property

import numpy as np

from ..cache import store
from ..cache.code import digest
from ..cache.fingerprint import Fingerprint
from ..core.arrays import Bools
from ..core.forecasts import CheckedForecast
from ..core.options import File
from ..engine.forecasting.recording import RecordedForecasts
from .options import RunOptions
from .scope import BacktestScope


class ForecastCache:
    """The forecasts of one run, backed by the cache. What the cache cannot take is shared in memory within a sweep."""

    def __init__(self, scope: BacktestScope, files: Sequence[File], how: RunOptions) -> None:
        self.forecasts: dict[str, RecordedForecasts] = {}
        self._stage, self._files, self._how = scope, files, how
        self._fingerprints: dict[str, Fingerprint] = {}
        self._keys: dict[str, str | None] = {}

    def has(self, name: str, *depends_on: object, members: Sequence[str] = ()) -> bool:
        if not self._how.cache and self._how.shared is None:
            return False
        said = [self.forecasts[member].digest() for member in members]
        fingerprint = self._fingerprints[name] = Fingerprint(self._matches, said, *depends_on)
        cached = self._how.cache and all(self._keys[member] for member in members)
        key = self._keys[name] = fingerprint.on_disk(self._files) if cached else None
        if self._how.shared and (kept := self._how.shared.get(fingerprint.in_memory())):
            self.forecasts[name] = kept[1]
        elif key and (recorded := _recall(key, self._stage.forecast)):
            self.forecasts[name] = recorded
        return name in self.forecasts

    def put(self, name: str, recorded: RecordedForecasts) -> None:
        recorded.explanations.sort(key=lambda entry: (entry["date"], entry["league"] or ""))
        self.forecasts[name] = recorded
        if name not in self._fingerprints:
            return
        fingerprint, key = self._fingerprints[name], self._keys[name]
        # The key is made again, since the replay may have imported a module that was edited meanwhile.
        if key and key == fingerprint.on_disk(self._files) and _save(key, self._stage.forecast, recorded):
            return
        if self._how.shared is not None:
            self._how.shared[fingerprint.in_memory()] = fingerprint, recorded

    @cached_property
    def _matches(self) -> str:
        return digest([self._stage.timeline.digest, np.packbits(self._stage.forecast).tobytes()])


def _recall(key: str, scope: Bools) -> RecordedForecasts | None:
    if (entry := store.recall("forecasts", key)) is None:
        return None
    recorded = RecordedForecasts.empty(len(scope), "grid" in entry.arrays)
    recorded.record(scope, CheckedForecast(**entry.arrays))
    recorded.explanations = entry.about
    return recorded


def _save(key: str, scope: Bools, recorded: RecordedForecasts) -> bool:
    arrays = {name: values for name, values in asdict(recorded.whole[scope]).items() if values is not None}
    return store.save("forecasts", key, store.Entry(recorded.explanations, arrays))
