"""Storing a plugin's state so that it goes on exactly as if it had never stopped.

A plain pickle would not do. It parts a view from the array that it shares memory with, and changes the layout of
arrays, on which the last bits of a sum depend. And it would copy the whole history with any matches that are kept.
"""

import io
import pickle
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from ...core.matches import NO_FEATURES, FeatureColumns, Fixtures, Results
from ..history import History

State = dict[int | None, bytes]  # of a forecaster: for each league, or under None for all


def pickled(state: object, history: History, inputs: FeatureColumns = NO_FEATURES) -> bytes | None:
    """None if it holds something that cannot be stored, such as a lambda. Its replay then always starts afresh."""
    try:
        _Freezer(file := io.BytesIO(), history).dump(state)
        unpickled(file.getvalue(), history, inputs)
    except Exception:  # an object can refuse in any way that it likes
        return None
    return file.getvalue()


def pickled_by_league(
    states: Mapping[int | None, object], history: History, inputs: FeatureColumns = NO_FEATURES
) -> State | None:
    kept = {league: state for league, each in states.items() if (state := pickled(each, history, inputs))}
    return kept if len(kept) == len(states) else None


def unpickled(state: bytes, history: History, inputs: FeatureColumns = NO_FEATURES) -> Any:
    """`inputs` are all the plugin's features, which may now be kept in other columns."""
    return _Thawer(io.BytesIO(state), history, inputs).load()


def _array(memory: np.ndarray, dtype: np.dtype, offset: int, shape: Any, strides: Any, writeable: bool) -> np.ndarray:
    array: np.ndarray = np.ndarray(shape, dtype, memory, offset, strides)
    array.flags.writeable = writeable
    return array


class _Memory:
    """The bytes that some arrays share."""

    def __init__(self, array: np.ndarray) -> None:
        self._owner, self.bytes = array, array.ravel("K").view(np.uint8)
        if not array.flags.c_contiguous and byte_bounds(self.bytes) != byte_bounds(array):
            raise pickle.PicklingError("an array's memory cannot be found")

    def __reduce__(self) -> Any:
        return _bytes, (self.bytes.tobytes(),)


def _bytes(data: bytes) -> np.ndarray:
    return np.frombuffer(data, np.uint8).copy()


class _Freezer(pickle.Pickler):
    def __init__(self, file: io.BytesIO, history: History) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self._history = history
        self._memories: dict[int, _Memory] = {}  # by the id of its owner, which each keeps alive

    def persistent_id(self, thing: Any) -> Any:
        """Matches are stored by their ids, and features by their names."""
        # Checked here, since `reducer_override` is not asked about sets. Strings have no lasting order to lose.
        if isinstance(thing, set | frozenset) and not all(isinstance(each, str) for each in thing):
            raise pickle.PicklingError("a set would come back in another order")
        if isinstance(thing, Fixtures):
            return type(thing), np.array(thing.id), thing._inputs
        return (FeatureColumns, thing.names) if isinstance(thing, FeatureColumns) else None

    def reducer_override(self, thing: Any) -> Any:
        if type(thing) is object:
            raise pickle.PicklingError("a sentinel would come back as another object")
        if type(thing) is np.ndarray and thing.size:
            return self._reduced_array(thing)
        return NotImplemented

    def _reduced_array(self, array: np.ndarray) -> Any:
        owner = array
        while isinstance(owner.base, np.ndarray):
            owner = owner.base
        if array.dtype.hasobject:
            if owner is not array and not self._history.owns(owner):
                raise pickle.PicklingError("a view of objects would come back as a copy")
            return NotImplemented
        if self._history.owns(owner):  # what is known never changes, so the part in view is enough
            (low, high), first = byte_bounds(array), byte_bounds(owner)[0]
            owner = _Memory(owner).bytes[low - first : high - first]
        memory = self._memories.get(id(owner)) or self._memories.setdefault(id(owner), _Memory(owner))
        offset = 0 if array is owner and array.flags.c_contiguous else array.ctypes.data - memory.bytes.ctypes.data
        return _array, (memory, array.dtype, offset, array.shape, array.strides, array.flags.writeable)


class _Thawer(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, history: History, inputs: FeatureColumns) -> None:
        super().__init__(file)
        self._history, self._columns = history, dict(zip(inputs.names, inputs.columns, strict=True))

    def persistent_load(self, stored: Any) -> Any:
        kind, *parts = stored
        if kind is FeatureColumns:
            return FeatureColumns(parts[0], np.array([self._columns[name] for name in parts[0]], np.intp))
        return self._history.results(*parts) if kind is Results else self._history.fixtures(*parts)
