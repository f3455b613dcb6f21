"""The boundary between past and future: facts are copied across it when they become known, and no sooner."""

from types import MappingProxyType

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
        books = {name: MappingProxyType(each) for name, each in timeline.books.items()}
        self._known = Known(columns, books, timeline.labels)
        self._before, self._after = (
            [(columns[name], column) for name, column in group.items() if column.size]
            for group in (timeline.before, timeline.after)
        )
        self._played: dict[int | None, Ints] = {None: np.flatnonzero(timeline.after["played"])}
        self._over = 0

    def decisions(self, matchday: slice) -> list[slice | Ints]:
        return self._timeline.decisions(matchday)

    def open(self, matches: slice | Ints) -> Fixtures:
        for known, facts in self._before:
            known[matches] = facts[matches]
        return Fixtures(self._known, matches)

    def reveal(self, matchday: slice) -> Results:
        """Every match of the matchday, the void ones too."""
        for known, facts in self._after:
            known[matchday] = facts[matchday]
        self._over = matchday.stop
        return Results(self._known, matchday)

    def note_features(self, fixtures: Fixtures, values: Floats) -> None:
        self._known.columns["features"][fixtures._rows] = values

    def is_over(self, match: int) -> bool:
        return match < self._over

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
