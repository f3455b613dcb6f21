"""The boundary between past and future: facts are copied across it when they become known, and no sooner."""

from types import MappingProxyType
from weakref import WeakValueDictionary

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.matches import NO_FEATURES, FeatureColumns, Fixtures, KnownFacts, Results
from ..core.prices import Prices
from .pauses import START, Pause
from .recorded_features import NO_RECORDING, RecordedFeatures
from .timeline import Timeline

REMEMBERED = 10_000  # matches, by a history that forgets


class History:
    """What is known from `start` on. Earlier matches are copied only when they are asked for, which saves memory.

    One that `forgets` also lets go of the matches that are over, for a replay that seldom looks back.
    """

    def __init__(
        self, timeline: Timeline, features: RecordedFeatures = NO_RECORDING, start: Pause = START, forgets: bool = False
    ) -> None:
        self._timeline, self._features, self._forgets = timeline, features, forgets
        self._opened = np.arange(len(timeline)) < start.opened
        self._played: dict[tuple[int | None, bytes], Ints] = {}
        self._complete: dict[bytes, Bools] = {}
        self._columns: WeakValueDictionary[int, np.ndarray] = WeakValueDictionary()
        self.revealed = start.revealed  # how many matches are over
        self._start_afresh()

    def open(self, matches: slice | Ints) -> Fixtures:
        for known, facts in self._before:
            known[matches] = facts[matches]
        self._features.copy(matches, self._known.columns["features"])
        self._opened[matches] = True
        return Fixtures(self._known, matches)

    def reveal(self, matches: slice) -> Results:
        """The void ones too."""
        if self._forgets and self.revealed - self._first > REMEMBERED:
            self._start_afresh()
        self._copy_results(matches)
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
        return id(array) in self._columns

    def _start_afresh(self) -> None:
        """With only the open matches. Zeros take no memory until they are written to."""
        timeline = self._timeline
        facts = timeline.before | timeline.after
        columns = {name: np.zeros(column.shape, column.dtype) for name, column in facts.items()}
        columns["features"] = np.zeros((len(timeline), len(self._features)))
        self._columns.update({id(column): column for column in columns.values()})
        layouts = {
            name: Prices(each.table, MappingProxyType(each.books), MappingProxyType(each.shapes))
            for name, each in timeline.prices.items()
        }
        self._known = KnownFacts(columns, layouts, timeline.labels)
        self._before, self._after = (
            [(columns[name], column) for name, column in group.items() if column.size]
            for group in (timeline.before, timeline.after)
        )
        self._first = self.revealed  # of the matches that have been copied
        self.open(self.revealed + np.flatnonzero(self._opened[self.revealed :]))

    def _reach_back(self, ids: Ints) -> None:
        while self._first and (first := int(ids.min(initial=self._first))) < self._first:
            some = slice(max(first, self._first - REMEMBERED), self._first)
            self.open(some)
            self._copy_results(some)
            self._first = some.start

    def _copy_results(self, matches: slice) -> None:
        for known, facts in self._after:
            known[matches] = facts[matches]
