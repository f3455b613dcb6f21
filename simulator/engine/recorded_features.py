"""The feature sets' output, which is recorded once and then stands in for them."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.matches import FeatureColumns
from ..plugin.forecasters import FeatureSet
from .packed import ColumnRange


@dataclass(frozen=True)
class FeatureRequest:
    """A feature set, and those of its features that somebody uses."""

    key: str
    features: FeatureSet
    names: tuple[str, ...]


class RecordedFeatures:
    """For each feature set's key, its features' names and their values [match, feature] before each match.

    Sets that were recorded together are sections of one table. Columns are numbered through all the `tables`.
    """

    def __init__(self, sets: Mapping[str, tuple[tuple[str, ...], ColumnRange]] | None = None) -> None:
        self.tables = list(dict.fromkeys(section.table for _, section in (sets or {}).values()))
        self._starts = list(accumulate((table.shape[1] for table in self.tables), initial=0))
        self._columns: dict[tuple[str, str], int] = {}
        for key, (names, section) in (sets or {}).items():
            first = self._starts[self.tables.index(section.table)] + section.columns.start
            self._columns |= {(key, name): column for column, name in enumerate(names, first)}

    def columns(self, requests: Iterable[FeatureRequest]) -> FeatureColumns:
        features = [(each.key, name) for each in requests for name in each.names]
        return FeatureColumns(tuple(name for _, name in features), self.positions(features))

    def positions(self, features: Iterable[tuple[str, str]]) -> Ints:
        """Of features given by their set's key and their name."""
        return np.array([self._columns[each] for each in features], int)

    def blank(self) -> "RecordedFeatures":
        twin = copy.copy(self)
        twin.tables = [table.blank() for table in self.tables]
        return twin

    def take(self, matches: slice | Ints, columns: Ints) -> Floats:
        if len(self.tables) == 1:
            return self.tables[0].take(matches, columns)
        return np.hstack([table[matches] for table in self.tables]).take(columns, axis=1)

    def complete(self, inputs: FeatureColumns, matches: int) -> Bools:
        """Whether each match has all these features."""
        complete, used = np.ones(matches, bool), np.isin(np.arange(self._starts[-1]), inputs.columns)
        for table, start in zip(self.tables, self._starts, strict=False):
            own = used[start : start + table.shape[1]]
            for first, block in table.blocks.items():
                if own.any() and (missing := np.isnan(block.values)).any():
                    complete[first : first + len(missing)] &= ~missing[:, block.columns[own]].any(axis=1)
        return complete


NO_RECORDING = RecordedFeatures()
