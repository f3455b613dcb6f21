"""Arrays on disk. An entry appears whole or not at all, and a damaged one is a miss."""

import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..core.storage import cache_folder, replacing


class Entry(NamedTuple):
    about: Any  # anything that JSON can hold
    arrays: Mapping[str, NDArray[Any]]


def save(kind: str, key: str, entry: Entry, keep: int | None = None) -> bool:
    """Whether it was written: a full or read-only cache costs time, and nothing else. `keep` limits the kind."""
    path = cache_folder() / kind / f"{key}.npz"
    about = np.frombuffer(json.dumps(entry.about).encode(), np.uint8)
    try:
        with replacing(path) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, about=about, **entry.arrays)
        if keep:
            for old in sorted(path.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-keep]:
                old.unlink()
    except OSError:
        return False
    return True


def recall(kind: str, key: str) -> Entry | None:
    path = cache_folder() / kind / f"{key}.npz"
    try:
        with path.open("rb") as file, np.load(file) as archive:
            arrays = dict(archive)
        entry = Entry(json.loads(arrays.pop("about").tobytes()), arrays)
    except Exception:  # a damaged archive fails in many ways, and every one just means doing the work again
        return None
    with suppress(OSError):
        path.touch()
    return entry
