"""Noting how each module's file stood when it was imported. Python keeps no such record, and the cache needs one."""

import os
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType

Stamp = tuple[int, int, int, int] | None

# Each module's file and stamp at its first import. A reload changes neither: objects of the old code outlive it.
FIRST_SEEN: dict[str, tuple[str, Stamp]] = {}
# Imported before the simulator, so their files may have changed before they were stamped.
SEEN_LATE: set[str] = set()


def stamp(path: str | Path) -> Stamp:
    """Something that changes whenever a file is written or replaced. None if there is no such file."""
    try:
        status = os.stat(path)  # noqa: PTH116  several times faster, and called for hundreds of files
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


class ImportRecorder:
    """An import finder that finds what the others would, and stamps the file."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        spec = self.locate(name, path, target)
        if spec and spec.has_location and spec.origin:
            FIRST_SEEN.setdefault(name, (spec.origin, stamp(spec.origin)))
        return spec

    def locate(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        for finder in sys.meta_path[sys.meta_path.index(self) + 1 :]:
            if hasattr(finder, "find_spec") and (spec := finder.find_spec(name, path, target)):
                return spec
        return None


RECORDER = ImportRecorder()


def record_imports() -> None:
    if RECORDER in sys.meta_path:
        return
    sys.meta_path.insert(0, RECORDER)
    just_read = _being_imported() | {__name__, __package__}
    for name, module in list(sys.modules.items()):
        # Not through getattr, which would wake a lazy module.
        file = object.__getattribute__(module, "__dict__").get("__file__") if isinstance(module, ModuleType) else None
        if file and name.partition(".")[0] not in sys.stdlib_module_names:
            FIRST_SEEN[name] = file, stamp(file)
            if name not in just_read:
                SEEN_LATE.add(name)


def _being_imported() -> set[str | None]:
    names = set()
    frame: FrameType | None = sys._getframe()
    while frame:
        if frame.f_code.co_name == "<module>":
            names.add(frame.f_globals.get("__name__"))
        frame = frame.f_back
    return names
