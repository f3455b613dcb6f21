"""A folder that appears whole or not at all."""

import itertools
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..core.errors import SimulatorError

OURS = {
    *("summary.json", "explain.json", "manifest.json", "scenario.yaml", "report.html"),
    *(f"{name}.csv" for name in ("bets", "refused", "bankroll", "forecasts", "matches", "sweep", "set-aside", "slip")),
}


@dataclass
class Destination:
    path: Path
    force: bool = False
    numbered: bool = False  # if the path is taken, use path-2, path-3, ...

    @classmethod
    def of(cls, out: str | Path | None, name: str, force: bool = False) -> "Destination":
        """Checked now, so that a long run is not wasted."""
        if out is None:
            return cls(Path("runs", re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "run"), numbered=True)
        destination = cls(Path(out).expanduser(), force)
        destination._check()
        return destination

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch folder beside the destination, and move it into place if the block succeeds."""
        scratch = self.path.resolve().with_name(f".{self.path.name}.{uuid.uuid4().hex[:8]}.part")
        try:
            scratch.mkdir(parents=True)
            yield scratch
            self._claim(scratch)
        except OSError as error:
            raise SimulatorError(
                f"Cannot write {self.path}: {error.strerror}. Free some space, or use --out."
            ) from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _check(self) -> None:
        if not self.path.exists():
            return
        if not self.path.is_dir() or self.path.resolve() == Path.cwd():
            raise SimulatorError(f"{self.path} is a file or the working folder. Give --out a new folder.")
        inside = {each.name for each in self.path.iterdir()} - {".DS_Store"}
        if foreign := inside - OURS if inside & {"manifest.json", "slip.csv"} else inside:
            raise SimulatorError(f"{self.path} holds {min(foreign)}, which no run wrote. Give --out another folder.")
        if inside and not self.force:
            raise SimulatorError(f"{self.path} already holds a run. Give --out another folder, or add --force.")

    def _claim(self, scratch: Path) -> None:
        """A rename onto a folder with files in it fails, so of two runs at once only one gets the name."""
        if not self.numbered:
            self._check()
            target, old = self.path.resolve(), scratch.with_suffix(".old")
            if self.force and target.exists():
                target.rename(old)
            elif target.exists():
                target.rmdir()
            scratch.rename(target)
            shutil.rmtree(old, ignore_errors=True)
            return
        for number in itertools.count(1):
            path = self.path.with_name(f"{self.path.name}-{number}") if number > 1 else self.path
            try:
                scratch.rename(path)
            except OSError:
                if not path.exists():
                    raise
            else:
                self.path = path
                return
