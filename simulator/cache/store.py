"""Entries on disk. Each appears whole or not at all, and one that is damaged or foreign is discarded unread.

An entry is a pickle after a seal: the HMAC of the pickle under the entry's key. A key depends on this installation,
and a file's name is only a hash of it. So a file from elsewhere, or under another name, fails its seal.
"""

import hashlib
import hmac
import os
import pickle
import threading
from collections.abc import Iterable
from contextlib import suppress
from io import BufferedIOBase
from pathlib import Path
from typing import Any

from ..core.storage import cache_folder, replacing
from .space import SUFFIX, make_room

_SEAL = 32  # bytes
_WRITER = "simulator cache"


def save(kind: str, key: str, value: object) -> bool:
    """Whether it was written: a full or read-only cache costs time, and nothing else."""
    return _write(cache_folder(), kind, key, value)


def save_meanwhile(kind: str, key: str, value: object) -> None:
    """In another thread, for a large value that never changes. Python waits for it before it exits."""
    threading.Thread(target=_write, args=(cache_folder(), kind, key, value), name=_WRITER).start()


def wait_for_writes() -> None:
    for thread in threading.enumerate():
        if thread.name == _WRITER:
            thread.join()


def _write(folder: Path, kind: str, key: str, value: object) -> bool:
    path = folder / kind / _name(key)
    try:
        with replacing(path) as scratch, scratch.open("w+b") as file:
            scratch.chmod(0o600)
            file.seek(_SEAL)
            pickle.dump(value, file, pickle.HIGHEST_PROTOCOL)
            seal = _seal(kind, key, file)
            file.seek(0)
            file.write(seal)
        return make_room(path)
    except OSError:
        return False


def recall(kind: str, key: str) -> Any:
    """What was saved, or None."""
    path = cache_folder() / kind / _name(key)
    with suppress(OSError):
        with path.open("rb") as file:
            if _is_ours(file) and hmac.compare_digest(file.read(_SEAL), _seal(kind, key, file)):
                with suppress(OSError):
                    os.utime(path)  # its last use
                file.seek(_SEAL)
                return pickle.load(file)
        path.unlink()
    return None


def stored(kind: str, keys: Iterable[str]) -> list[bool]:
    """Whether each key has a file, sound or not."""
    names = {path.name for path in Path(cache_folder(), kind).glob(f"*{SUFFIX}")}
    return [bool(names) and _name(key) in names for key in keys]


def _name(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest() + SUFFIX


def _seal(kind: str, key: str, file: BufferedIOBase) -> bytes:
    file.seek(_SEAL)
    return hmac.digest(f"{kind} {key}".encode(), hashlib.file_digest(file, "sha256").digest(), "sha256")


def _is_ours(file: BufferedIOBase) -> bool:
    """Another user of this machine could work out a key."""
    return os.name == "nt" or os.fstat(file.fileno()).st_uid == os.geteuid()
