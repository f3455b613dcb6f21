"""The cache's size, and keeping it within its limit by dropping what was least lately used."""

import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ..core.errors import SimulatorError
from ..core.storage import cache_folder, replacing

SUFFIX = ".entry"
USUAL_LIMIT = 4 * 10**9  # bytes
UNITS = {"kB": 10**3, "MB": 10**6, "GB": 10**9, "TB": 10**12}
# A folder that the user has chosen may hold other things, which are never touched. A killed run leaves a .part.
_LIMIT_FILE = "simulator-cache-limit.txt"
_ENTRY = re.compile(r"\.?[0-9a-f]{64}\.entry(\.[0-9a-f]{32}\.part)?")
_RECOUNT = 10  # seconds for which a count stands, though other processes may be adding to it
_counted: dict[Path, tuple[float, int]] = {}  # when each folder was last counted, and its bytes with ours since


class Stored(NamedTuple):
    used: float
    path: Path
    size: int


def entries() -> list[Stored]:
    """The least lately used first."""
    found = []
    for path in cache_folder().glob("*/*"):
        if _ENTRY.fullmatch(path.name) and path.is_file():
            with suppress(OSError):  # another process has dropped it
                status = path.stat()
                found.append(Stored(status.st_mtime_ns, path, status.st_size))
    return sorted(found)


def make_room(added: Path) -> bool:
    """Count in a new entry, and say whether it stays."""
    size, most = added.stat().st_size, limit()
    if size > most:
        added.unlink()
        return False
    when, total = _counted.get(cache_folder(), (0, 0))
    if time.time() - when > _RECOUNT or total + size > most:
        _counted[cache_folder()] = time.time(), shrink_to(most)
    else:
        _counted[cache_folder()] = when, total + size
    return True


def shrink_to(most: int) -> int:
    """The bytes that are left."""
    found = entries()
    total = sum(each.size for each in found)
    for each in found:
        if total <= most and most:
            break
        each.path.unlink(missing_ok=True)
        total -= each.size
    return total


def limit() -> int:
    try:
        return bytes_in((cache_folder() / _LIMIT_FILE).read_text("ascii"))
    except (OSError, ValueError, SimulatorError):
        return USUAL_LIMIT


def set_limit(size: str) -> None:
    most = bytes_in(size)
    with replacing(cache_folder() / _LIMIT_FILE) as scratch:
        scratch.write_text(size, "ascii")
    shrink_to(most)


def bytes_in(size: str) -> int:
    units = {unit.lower(): value for unit, value in UNITS.items()}
    if size.strip() == "0":
        return 0
    if not (parts := re.fullmatch(r"(?a)\s*(\d{1,9}(?:\.\d{1,9})?) ?([kmgt]b)\s*", size.lower())):
        raise SimulatorError(f"'{size:.40}' is not a size. Write it as 500MB or 2.5GB, or 0 to keep nothing.")
    return round(float(parts[1]) * units[parts[2]])


def in_words(size: int) -> str:
    unit = max((unit for unit in UNITS if UNITS[unit] <= size), key=UNITS.__getitem__, default="kB")
    return f"{round(size / UNITS[unit], 1):g} {unit}"
