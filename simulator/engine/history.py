"""The boundary between past and future: facts are copied across it when they become known, and no sooner."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.matches import NO_FEATURES, FeatureColumns, Fixtures, KnownColumns, Results
from ..core.prices import Prices
from .packed import PackedTable
from .pauses import START, Pause
from .recorded_features import NO_RECORDING, RecordedFeatures
from .timeline import Timeline


class History:
    """What is known from `start` on. Earlier matches are copied only when they are asked for, which saves memory."""

    def __init__(self, timeline: Timeline, features: RecordedFeatures = NO_RECORDING, start: Pause = START) -> None:
        self._timeline, self._features = timeline, features
        self._played: dict[tuple[int | None, bytes], Ints] = {}
        self._complete: dict[bytes, Bools] = {}
        self.revealed = start.revealed  # how many matches are over
        self._first = self._stop = start.revealed  # of the matches whose results have been copied
        self._before, self._after = _Copies(timeline.before), _Copies(timeline.after)
        known_features = features.blank()
        self._before.tables += zip(known_features.tables, features.tables, strict=True)
        layouts = {
            name: Prices(each.table, MappingProxyType(each.books), MappingProxyType(each.shapes))
            for name, each in timeline.prices.items()
        }
        self._known = KnownColumns(
            self._before.known | self._after.known, layouts, timeline.labels, known_features.take
        )
        self._share_blocks(slice(0, start.revealed))
        self.open(slice(start.revealed, start.opened))

    def open(self, matches: slice | Ints) -> Fixtures:
        self._before.copy(matches)
        return Fixtures(self._known, matches)

    def reveal(self, matches: slice) -> None:
        """Their results are copied when any are next asked for."""
        self.revealed = matches.stop

    def latest(self, matches: slice) -> Results:
        """Those that were last revealed, the void ones too."""
        self._copy_new_results()
        return Results(self._known, matches)

    def played(self, league_id: int | None, having: FeatureColumns = NO_FEATURES) -> Ints:
        """The ids of the matches played so far that have these features, in one league or in all."""
        key = league_id, having.columns.tobytes()
        if key not in self._played:
            ids: Ints = np.flatnonzero(self._timeline.after["played"] & self.complete(having))
            self._played[key] = ids if league_id is None else ids[self._timeline.before["league_id"][ids] == league_id]
        ids = self._played[key]
        return ids[: ids.searchsorted(self.revealed)]

    def complete(self, features: FeatureColumns) -> Bools:
        """Whether each match has them all."""
        key = features.columns.tobytes()
        if key not in self._complete:
            self._complete[key] = self._features.complete(features, len(self._timeline))
        return self._complete[key]

    def fixtures(self, ids: Ints, features: FeatureColumns = NO_FEATURES) -> Fixtures:
        self._copy_earlier(ids)
        return Fixtures(self._known, ids, features)

    def results(self, ids: Ints, features: FeatureColumns = NO_FEATURES) -> Results:
        self._copy_new_results()
        self._copy_earlier(ids)
        return Results(self._known, ids.copy(), features)

    def owns(self, array: np.ndarray) -> bool:
        """Whether it is one of the columns that plugins are given views of."""
        return any(array is column for column in self._known.columns.values())

    def _copy_new_results(self) -> None:
        if self._stop < self.revealed:
            new, self._stop = slice(self._stop, self.revealed), self.revealed
            self._share_blocks(new)
            self._after.copy(new)

    def _share_blocks(self, over: slice) -> None:
        for known, whole in self._before.tables + self._after.tables:
            known.share(whole, over)

    def _copy_earlier(self, ids: Ints) -> None:
        if self._first and (first := int(ids.min(initial=self._first))) < self._first:
            self.open(slice(first, self._first))
            self._after.copy(slice(first, self._first))
            self._first = first


class _Copies:
    """What is `known` of some of the timeline's columns. Zeros take no memory until they are written to."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        self.known: dict[str, Any] = {}
        self.tables: list[tuple[PackedTable, PackedTable]] = []
        self._arrays: list[tuple[np.ndarray, np.ndarray]] = []
        for name, whole in columns.items():
            if isinstance(whole, PackedTable):
                self.known[name] = whole.blank()
                self.tables.append((self.known[name], whole))
            else:
                self.known[name] = np.zeros(whole.shape, whole.dtype)
                if whole.size:
                    self._arrays.append((self.known[name], whole))

    def copy(self, matches: slice | Ints) -> None:
        for array, whole in self._arrays:
            array[matches] = whole[matches]
        for table, source in self.tables:
            table.copy(source, matches)
