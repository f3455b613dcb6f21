"""Hashes of the code that this process runs. A file stands for it only if it has not changed since its import."""

import ast
import hashlib
import os
import site
import sys
from functools import cache
from pathlib import Path

from ..core.errors import SimulatorError
from .imports import FIRST_SEEN, RECORDER, SEEN_LATE, Stamp, stamp

# Large, and known by their installed versions.
LIBRARIES = {
    "numba": "numba",
    "numpy": "numpy",
    "pandas": "pandas",
    "pydantic": "pydantic",
    "scipy": "scipy",
    "sklearn": "scikit-learn",
}


class EditedCode(SimulatorError):
    """A module's file is no longer the one that was imported."""


def engine_digest() -> str | None:
    """A hash of the simulator as it was loaded, and of what is installed. None if that is not known: do not cache."""
    try:
        return digest([sys.version, _installed(), package_digest("simulator")]) if _libraries_unchanged() else None
    except EditedCode:
        return None


def package_digest(package: str) -> str:
    """A hash of a top-level module or package that is the same on any machine with the same source."""
    # Read first, so that an edit between the two steps is caught.
    sources = [_source_digest(file, stamp(file)) for file in source_files(package)]
    if edited := _edited({package}):
        raise EditedCode(f"{edited[0]} has changed since it was imported")
    return digest(sources)


@cache
def _source_digest(file: str, as_it_stands: Stamp) -> tuple[str, str]:
    return Path(file).name, digest(Path(file).read_bytes().replace(b"\r\n", b"\n"))


def was_recorded(package: str) -> bool:
    """Whether we know which files a package was loaded from, and how they stood then."""
    for name, module in list(sys.modules.items()):
        if not name.startswith(package) or name.partition(".")[0] != package:
            continue
        if name in SEEN_LATE and not is_installed(package):
            return False
        if name not in FIRST_SEEN and getattr(module, "__file__", None):
            return False
    return bool(source_files(package))


def source_files(package: str) -> list[str]:
    """As text, since this runs for every key and paths are slow to make."""
    # A compiled file differs between platforms. An installed one is covered by the record of its installation.
    suffixes = (".py",) if is_installed(package) else (".py", ".so", ".pyd")
    files = []
    for place in locations(package):
        below = [f"{folder}{os.sep}{name}" for folder, _, names in os.walk(place) for name in names]
        files += sorted(file for file in (str(place), *below) if file.endswith(suffixes) and stamp(file))
    return files


def locations(package: str) -> list[Path]:
    """A package's folders or a module's file, without importing it. Empty if there is no such thing."""
    spec = getattr(sys.modules.get(package), "__spec__", None) or RECORDER.locate(package, None)
    if spec is None:
        return []
    return [Path(place) for place in spec.submodule_search_locations or [spec.origin] if place]


def is_installed(package: str) -> bool:
    return any({"site-packages", "dist-packages"} & set(place.parts) for place in locations(package))


@cache
def imported_by(source: bytes) -> frozenset[str]:
    """The top-level names in a source's import statements, including those inside functions."""
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):
        return frozenset()  # it cannot be run either
    names: set[str] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names.add(node.module)
    return frozenset(name.partition(".")[0] for name in names)


def digest(value: object) -> str:
    return hashlib.sha256(value if isinstance(value, bytes) else repr(value).encode()).hexdigest()


def _edited(packages: set[str]) -> list[str]:
    seen = [entry for name, entry in list(FIRST_SEEN.items()) if name.partition(".")[0] in packages]
    return [file for file, first in seen if stamp(file) != first]


def _libraries_unchanged() -> bool:
    """An upgrade rewrites a library's `__init__.py`, and leaves the old one running here.

    The stamp's last part does not count: uv changes it whenever it links the same file into another environment.
    """
    seen = [entry for name, entry in list(FIRST_SEEN.items()) if "." not in name]
    return all((stamp(file) or ())[:3] == (first or ())[:3] for file, first in seen if "-packages" in file)


def _installed() -> list[tuple[str, int]]:
    """Every installed distribution, and when it was installed, since its code can change under one version."""
    records: list[Path] = []
    for folder in (*site.getsitepackages(), site.getusersitepackages()):
        records += Path(folder).glob("*.dist-info/RECORD")
    return sorted((record.parent.name, record.stat().st_mtime_ns) for record in records)
