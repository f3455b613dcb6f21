"""The boundary between past and future: facts are copied across it when they become known, and no sooner."""

import numpy as np

from ..core.arrays import Floats, Ints
from ..core.matches import Fixtures, Inputs, Known, Results
from .timeline import Timeline


class History:
    def __init__(self, timeline: Timeline, features: int = 0) -> None:
        self._timeline = timeline
        facts = timeline.before | timeline.after
        columns = {name: np.zeros(column.shape, column.dtype) for name, column in facts.items()}
        columns["features"] = np.zeros((len(timeline), features))
        self._known = Known(columns, timeline.books, timeline.labels)
        self._before, self._after = (
            [(columns[name], column) for name, column in group.items() if column.size]
            for group in (timeline.before, timeline.after)
        )
        self._played: dict[int | None, Ints] = {None: np.flatnonzero(timeline.after["played"])}
        self._over = 0

    def open(self, matchday: slice) -> Fixtures:
        for known, facts in self._before:
            known[matchday] = facts[matchday]
        return Fixtures(self._known, matchday)

    def reveal(self, matchday: slice) -> Results:
        """Every match of the matchday, the void ones too."""
        for known, facts in self._after:
            known[matchday] = facts[matchday]
        self._over = matchday.stop
        return Results(self._known, matchday)

    def note_features(self, fixtures: Fixtures, values: Floats) -> None:
        self._known.columns["features"][fixtures._rows] = values

    def played(self, league_id: int | None) -> Ints:
        """The ids of the matches played so far, in one league or in all."""
        if league_id not in self._played:
            everywhere = self._played[None]
            self._played[league_id] = everywhere[self._timeline.before["league_id"][everywhere] == league_id]
        ids = self._played[league_id]
        return ids[: ids.searchsorted(self._over)]

    def fixtures(self, ids: Ints, inputs: Inputs) -> Fixtures:
        return Fixtures(self._known, ids, inputs)

    def results(self, ids: Ints, inputs: Inputs) -> Results:
        return Results(self._known, ids.copy(), inputs)
