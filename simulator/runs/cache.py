"""Recorded forecasts on disk. An entry appears whole or not at all, and a damaged one is a miss."""

import json
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..core.arrays import Bools
from ..core.forecast import Opinion
from ..core.storage import cache_folder, replacing
from ..engine.streams import Stream
from .fingerprint import file_digest


def recall(key: str, scope: Bools) -> Stream | None:
    try:
        with _path(key).open("rb") as file, np.load(file) as entry:
            about = json.loads(entry["about"].tobytes())
            opinion = Opinion(entry["probabilities"], entry["score"], entry.get("grid"))
    except (OSError, ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile):
        return None
    # A relative path would name another file from another folder.
    moved = any(Path(path).is_relative_to(about["folder"]) for path in about["opened"]) and about["folder"] != str(
        Path.cwd()
    )
    if moved or any(file_digest(path) != digest for path, digest in about["opened"].items()):
        return None
    stream = Stream.empty(len(scope), opinion.grid is not None)
    stream.record(scope, opinion)
    stream.explanations = about["explanations"]
    return stream


def remember(key: str, scope: Bools, stream: Stream, opened: Iterable[str]) -> None:
    digests = {path: file_digest(path) for path in opened}
    about = {"explanations": stream.explanations, "opened": digests, "folder": str(Path.cwd())}
    opinion = stream.opinion[scope]
    arrays = {"probabilities": opinion.probabilities, "score": opinion.score}
    arrays |= {} if opinion.grid is None else {"grid": opinion.grid}
    # A full or read-only cache costs time on the next run, and nothing else.
    with suppress(OSError), replacing(_path(key)) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)


def _path(key: str) -> Path:
    return cache_folder() / "forecasts" / f"{key}.npz"
