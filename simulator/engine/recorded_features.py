"""The feature sets' output, which is recorded once and then stands in for them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Bools, Floats, Ints
from ..core.matches import FeatureColumns
from ..plugin.forecasters import FeatureSet


@dataclass(frozen=True)
class FeatureRequest:
    """A feature set, and those of its features that somebody uses."""

    key: str
    features: FeatureSet
    names: tuple[str, ...]


class RecordedFeatures:
    """For each feature set's key, its features' names and their values [match, feature] before each match."""

    def __init__(self, sets: Mapping[str, tuple[tuple[str, ...], Floats]] | None = None) -> None:
        self._features: list[tuple[str, str]] = []
        self._blocks: list[tuple[slice, Floats]] = []
        for key, (names, values) in (sets or {}).items():
            self._blocks.append((slice(len(self), len(self) + len(names)), values))
            self._features += [(key, name) for name in names]

    def __len__(self) -> int:
        return len(self._features)

    def columns(self, requests: Iterable[FeatureRequest]) -> FeatureColumns:
        features = [(each.key, name) for each in requests for name in each.names]
        return FeatureColumns(
            tuple(name for _, name in features), np.array(list(map(self._features.index, features)), int)
        )

    def copy(self, matches: slice | Ints, table: Floats) -> None:
        """Into those rows of `table[match, feature]`."""
        for columns, values in self._blocks:
            table[matches, columns] = values[matches]

    def complete(self, inputs: FeatureColumns, matches: int) -> Bools:
        """Whether each match has all these features."""
        complete, used = np.ones(matches, bool), np.isin(np.arange(len(self)), inputs.columns)
        for columns, values in self._blocks:
            if used[columns].any() and (missing := np.isnan(values)).any():
                complete &= ~(missing @ used[columns])
        return complete


NO_RECORDING = RecordedFeatures()
