"""Making sure that a worker runs the code that the main process has loaded."""

import platform
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import version
from typing import Self

from ..core.code import LIBRARIES, EditedCode, package_digest
from ..core.errors import SimulatorError

REMEDY = "Install the same versions on every machine, restart the workers, and run again."


@dataclass(frozen=True)
class ExpectedCode:
    packages: dict[str, str]  # a hash of each
    versions: dict[str, str]

    @classmethod
    def here(cls, packages: Iterable[str]) -> Self:
        try:
            return cls({package: package_digest(package) for package in sorted(packages)}, _versions())
        except EditedCode as error:
            raise SimulatorError(
                f"{error}, so workers would run other code than this process. Restart Python, or run with one job."
            ) from None

    def check(self) -> None:
        """Called in a worker."""
        worker = f"A worker on {platform.node()}"
        for library, found in _versions().items():
            if found != self.versions[library]:
                raise SimulatorError(
                    f"{worker} has {library} {found}, and the main process has {self.versions[library]}. {REMEDY}"
                )
        for package, expected in self.packages.items():
            try:
                found = package_digest(package)
            except EditedCode as error:
                raise SimulatorError(f"{worker} has other code than the main process: {error}. {REMEDY}") from None
            if found != expected:
                raise SimulatorError(f"{worker} has other code for '{package}' than the main process. {REMEDY}")


def _versions() -> dict[str, str]:
    python = ".".join(platform.python_version_tuple()[:2])
    return {"Python": python} | {library: version(library) for library in LIBRARIES.values()}
