"""A folder that appears whole or not at all."""

import itertools
import os
import re
import shutil
import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...core.errors import SimulatorError
from ...data.receipts import Kind, Receipts
from .replaceable import HOUSEKEEPING, check_folder, check_parent


@dataclass
class Destination:
    path: Path
    force: bool = False
    numbered: bool = False  # if the path is taken, use path-2, path-3, ...
    kind: Kind = "backtest"
    inputs: Collection[Path] = ()  # what the command reads

    @classmethod
    def of(
        cls,
        out: str | Path | None,
        name: str,
        force: bool = False,
        kind: Kind = "backtest",
        inputs: Collection[Path] = (),
    ) -> "Destination":
        """Checked now, so that a long run is not wasted."""
        if out is None:
            folder = re.sub(r"\W+", "-", name.lower()).strip("-")[:60] or "run"
            check_parent(Path("runs", folder).absolute())
            return cls(Path("runs", folder), numbered=True, kind=kind)
        path = Path(os.path.expanduser(out))
        check_folder(path, kind, inputs, force)
        return cls(path, force, kind=kind, inputs=inputs)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Yield a scratch folder beside the destination, and move it into place if the block succeeds."""
        scratch = Path(os.path.realpath(self.path)).with_name(f".{self.path.name}.{uuid.uuid4().hex[:8]}.part")
        try:
            scratch.mkdir(parents=True)
            yield scratch
            Receipts(scratch).add(list(scratch.iterdir()), self.kind)
            if self.numbered:
                self._claim_free_name(scratch)
            else:
                self._replace_or_keep(scratch)
        except OSError as error:
            raise SimulatorError(
                f"Cannot write {self.path}: {error.strerror}. Free some space, or use --out."
            ) from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _replace_or_keep(self, scratch: Path) -> None:
        """Finished work is not thrown away because the folder was opened or edited meanwhile."""
        try:
            self._replace(scratch)
        except PermissionError:  # Windows cannot move a folder while a program has one of its files open
            problem = f"{self.path} could not be replaced: another program, such as Excel, may have a file in it open."
        except SimulatorError as error:
            problem = str(error)
        else:
            return
        self._claim_free_name(scratch)
        raise SimulatorError(f"{problem} The new output is in {self.path}.")

    def _replace(self, scratch: Path) -> None:
        check_folder(self.path, self.kind, self.inputs, self.force)  # again: it may have changed during the run
        target, old = Path(os.path.realpath(self.path)), scratch.with_suffix(".old")
        try:
            if self.force and target.exists():
                target.rename(old)
            elif target.exists():
                for file in target.iterdir():
                    if file.name.lower() in HOUSEKEEPING:
                        file.unlink()
                target.rmdir()
            scratch.rename(target)
        finally:
            if old.exists() and not target.exists():
                old.rename(target)
        shutil.rmtree(old, ignore_errors=True)

    def _claim_free_name(self, scratch: Path) -> None:
        """A rename onto a folder with files in it fails, so of two runs at once only one gets the name."""
        for number in itertools.count(1):
            path = self.path.with_name(f"{self.path.name}-{number}") if number > 1 else self.path
            if path.exists() and not self.numbered:
                continue
            try:
                scratch.rename(path)
            except OSError:
                if not path.exists():
                    raise
            else:
                self.path = path
                return
