"""Datasets kept on disk, so that the same files are read and checked only once."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..core.code import engine_digest
from ..core.prices import Prices
from ..core.storage import cache_folder, replacing
from .dataset import Dataset, Note
from .source import Source
from .teams import numbered

KEPT = 20  # entries; the whole archive takes about 100 MB
_NAMES = ("league", "country", "home", "away")
_NUMBERS = ("date", "season", "home_goals", "away_goals", "awarded")
_MOMENTS, _GROUPS = ("early", "closing"), ("stats", "extra")


def entry_for(files: object, source: Source) -> Path | None:
    """Named after the files' hashes, the options and the code that reads them. None if that code is not known."""
    code = engine_digest()
    if code is None:
        return None
    options = source.model_dump(mode="json", include=set(Source.model_fields) - {"files"})
    digest = hashlib.sha256(json.dumps([files, options, code]).encode())
    return cache_folder() / "data" / f"{digest.hexdigest()}.npz"


def store(entry: Path, matches: Dataset) -> None:
    arrays: dict[str, Any] = {name: getattr(matches, name) for name in _NUMBERS}
    about: dict[str, Any] = {"notes": matches.notes, "sources": matches.sources}
    for name in _NAMES:
        about[name], arrays[name] = numbered(getattr(matches, name))
    for name in _GROUPS:
        about[name], arrays[name] = list(getattr(matches, name)), list(getattr(matches, name).values())
    for name in _MOMENTS:
        prices = getattr(matches, name)
        quoted = ~np.isnan(prices.table)  # most bookmakers are absent from most seasons
        about[name], arrays[name], arrays[f"{name}_quoted"] = (
            list(prices.books),
            prices.table[quoted],
            np.packbits(quoted),
        )
    with suppress(OSError):
        with replacing(entry) as scratch, scratch.open("wb") as file:
            np.savez(file, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)
        for old in sorted(entry.parent.glob("*.npz"), key=lambda path: path.stat().st_mtime)[:-KEPT]:
            old.unlink()


def recall(entry: Path) -> Dataset | None:
    """None if the entry is absent or damaged, which the archive's checksums show."""
    try:
        with entry.open("rb") as file, np.load(file) as arrays:
            about = json.loads(arrays["about"].tobytes())
            fields: dict[str, Any] = {name: arrays[name] for name in _NUMBERS}
            fields |= {name: np.array(about[name], dtype=object)[arrays[name]] for name in _NAMES}
            fields |= {name: dict(zip(about[name], arrays[name], strict=True)) for name in _GROUPS}
            for name in _MOMENTS:
                table = np.full((len(fields["date"]), len(about[name]), 3), np.nan)
                table.reshape(-1)[np.unpackbits(arrays[f"{name}_quoted"], count=table.size).view(bool)] = arrays[name]
                fields[name] = Prices(table, {(market, book): at for at, (market, book) in enumerate(about[name])})
    except Exception:  # a damaged archive fails in many ways, and every one just means reading the files again
        return None
    with suppress(OSError):
        entry.touch()
    return Dataset(**fields, notes=tuple(Note(*note) for note in about["notes"]), sources=about["sources"])
