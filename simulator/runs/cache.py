"""Recorded forecasts on disk. An entry appears whole or not at all, and a damaged one is a miss."""

import json
import zipfile
from pathlib import Path

import numpy as np

from ..core.arrays import Bools
from ..core.forecast import Opinion
from ..core.storage import cache_folder, replacing
from ..engine.streams import Stream


def recall(key: str, scope: Bools) -> Stream | None:
    try:
        with _path(key).open("rb") as file, np.load(file) as entry:
            about = json.loads(entry["about"].tobytes())
            opinion = Opinion(entry["probabilities"], entry["score"], entry.get("grid"))
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None
    stream = Stream.empty(len(scope), opinion.grid is not None)
    stream.record(scope, opinion)
    stream.explanations = about["explanations"]
    return stream


def remember(key: str, scope: Bools, stream: Stream) -> bool:
    """Whether the entry was written. A full or read-only cache costs time on the next run, and nothing else."""
    about = {"explanations": stream.explanations}
    opinion = stream.opinion[scope]
    arrays = {"probabilities": opinion.probabilities, "score": opinion.score}
    arrays |= {} if opinion.grid is None else {"grid": opinion.grid}
    try:
        with replacing(_path(key)) as scratch, scratch.open("wb") as file:
            np.savez(file, allow_pickle=False, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
    except OSError:
        return False
    return True


def _path(key: str) -> Path:
    return cache_folder() / "forecasts" / f"{key}.npz"
