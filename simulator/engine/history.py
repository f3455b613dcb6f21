"""The boundary between past and future: facts are copied across it when they become known, and no sooner."""

from types import MappingProxyType

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.matches import NO_FEATURES, FeatureColumns, Fixtures, KnownFacts, Results
from ..core.prices import Prices
from .timeline import Timeline


class History:
    def __init__(self, timeline: Timeline, features: int = 0) -> None:
        self._timeline = timeline
        facts = timeline.before | timeline.after
        columns = {name: np.zeros(column.shape, column.dtype) for name, column in facts.items()}
        columns["features"] = np.zeros((len(timeline), features))
        layouts = {
            name: Prices(each.table, MappingProxyType(each.books), MappingProxyType(each.shapes))
            for name, each in timeline.prices.items()
        }
        self._known = KnownFacts(columns, layouts, timeline.labels)
        self._before, self._after = (
            [(columns[name], column) for name, column in group.items() if column.size]
            for group in (timeline.before, timeline.after)
        )
        self._played: dict[int | None, Ints] = {None: np.flatnonzero(timeline.after["played"])}
        self.revealed = 0  # how many matches are over

    def open(self, matches: slice | Ints) -> Fixtures:
        for known, facts in self._before:
            known[matches] = facts[matches]
        return Fixtures(self._known, matches)

    def reveal(self, matches: slice) -> Results:
        """The void ones too."""
        for known, facts in self._after:
            known[matches] = facts[matches]
        self.revealed = matches.stop
        return Results(self._known, matches)

    def note_features(self, fixtures: Fixtures, values: Floats) -> None:
        self._known.columns["features"][fixtures._rows] = values

    def played(self, league_id: int | None) -> Ints:
        """The ids of the matches played so far, in one league or in all."""
        if league_id not in self._played:
            everywhere = self._played[None]
            self._played[league_id] = everywhere[self._timeline.before["league_id"][everywhere] == league_id]
        ids = self._played[league_id]
        return ids[: ids.searchsorted(self.revealed)]

    def fixtures(self, ids: Ints, features: FeatureColumns = NO_FEATURES) -> Fixtures:
        return Fixtures(self._known, ids, features)

    def results(self, ids: Ints, features: FeatureColumns = NO_FEATURES) -> Results:
        return Results(self._known, ids.copy(), features)
