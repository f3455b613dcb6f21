"""The code behind some plugins: the packages that define them, and whatever those import."""

import sys
from collections.abc import Iterable, Sequence
from functools import reduce

from ..core import code
from ..core.plugin import File
from ..core.registry import module_name

BUILT_IN = {"simulator", "simulator_plugins"}  # these import only libraries, so they need not be searched


class Sources:
    def __init__(self, classes: Iterable[type], files: Sequence[File]) -> None:
        self.files: set[File] = set()
        self.packages: set[str] = set()
        self._traceable = True
        self._searched = set(BUILT_IN)
        by_module = {module_name(file): file for file in files}
        for cls in {base for each in classes for base in each.__mro__}:
            package = cls.__module__.partition(".")[0]
            if _is_library(package):
                continue
            if not _has_source(cls):
                self._traceable = False
            elif package in by_module:
                self.files.add(by_module[package])
                self._follow(by_module[package].data)
            else:
                self._search(package)

    def digest(self) -> str | None:
        """A hash of the code as it was loaded, or None if that cannot be known."""
        if not self._traceable or not all(map(code.was_recorded, self.packages)):
            return None
        try:
            packages = {package: code.package_digest(package) for package in sorted(self.packages)}
        except code.EditedCode:
            return None
        return code.digest([packages, sorted((str(file.path), file.data) for file in self.files)])

    def _search(self, package: str) -> None:
        self.packages.add(package)
        if package not in self._searched:
            self._searched.add(package)
            for file in code.source_files(package):
                if file.suffix == ".py":
                    self._follow(file.read_bytes())

    def _follow(self, source: bytes) -> None:
        for package in code.imported_by(source):
            if package in ("importlib", "__main__"):
                self._traceable = False  # it can reach code that no import statement names
            elif _is_library(package) or not code.locations(package):
                continue
            elif code.is_installed(package):
                self.packages.add(package)
            else:
                self._search(package)


def _is_library(package: str) -> bool:
    return package in sys.stdlib_module_names or package in code.LIBRARIES


def _has_source(cls: type) -> bool:
    """False for a class from a script, a notebook or a function, and for one that a reload has replaced."""
    module = sys.modules.get(cls.__module__)
    found: object = reduce(lambda owner, name: getattr(owner, name, None), cls.__qualname__.split("."), module)
    return found is cls and cls.__module__ not in ("__main__", "__mp_main__")
