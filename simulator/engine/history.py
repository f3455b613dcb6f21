"""The boundary between past and future: facts are copied across it when they become known, and no sooner."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.matches import NO_FEATURES, FeatureColumns, Fixtures, KnownFacts, Results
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
        self._first = start.revealed  # of the matches that have been copied
        self._known = known = _nothing_known(timeline, len(features))
        self._before, self._after = _Facts(known, timeline.before), _Facts(known, timeline.after)
        self._prices = self._before.prices + self._after.prices
        self._share(slice(0, start.revealed))
        self.open(slice(start.revealed, start.opened))

    def open(self, matches: slice | Ints) -> Fixtures:
        self._before.copy(matches)
        self._features.copy(matches, self._known.columns["features"])
        return Fixtures(self._known, matches)

    def reveal(self, matches: slice) -> Results:
        """The void ones too."""
        self._after.copy(matches)
        self._share(matches)
        self.revealed = matches.stop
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
        self._reach_back(ids)
        return Fixtures(self._known, ids, features)

    def results(self, ids: Ints, features: FeatureColumns = NO_FEATURES) -> Results:
        self._reach_back(ids)
        return Results(self._known, ids.copy(), features)

    def owns(self, array: np.ndarray) -> bool:
        """Whether it is one of the columns that plugins are given views of."""
        return any(array is column for column in self._known.columns.values())

    def _share(self, over: slice) -> None:
        """Prices take most of the room, so a block of them that holds nothing of the future is not kept twice."""
        for known, prices in self._prices:
            known.share(prices, over)

    def _reach_back(self, ids: Ints) -> None:
        if self._first and (first := int(ids.min(initial=self._first))) < self._first:
            self.open(slice(first, self._first))
            self._after.copy(slice(first, self._first))
            self._first = first


class _Facts:
    """Some of the timeline's columns, each beside what is known of it."""

    def __init__(self, known: KnownFacts, columns: Mapping[str, Any]) -> None:
        pairs: dict[str, Any] = {name: (known.columns[name], each) for name, each in columns.items() if all(each.shape)}
        self.prices = [pair for name, pair in pairs.items() if name in known.prices]
        self._plain = [pair for name, pair in pairs.items() if name not in known.prices]

    def copy(self, matches: slice | Ints) -> None:
        for known, facts in self._plain:
            known[matches] = facts[matches]
        for known, prices in self.prices:
            known.copy(prices, matches)


def _nothing_known(timeline: Timeline, features: int) -> KnownFacts:
    """Zeros take no memory until they are written to."""
    columns: dict[str, Any] = {"features": np.zeros((len(timeline), features))}
    for name, column in (timeline.before | timeline.after).items():
        columns[name] = PackedTable(column.shape) if name in timeline.prices else np.zeros(column.shape, column.dtype)
    layouts = {
        name: Prices(each.table, MappingProxyType(each.books), MappingProxyType(each.shapes))
        for name, each in timeline.prices.items()
    }
    return KnownFacts(columns, layouts, timeline.labels)
