"""What `--force` may replace: output of the same kind, unchanged since it was written, that is not an input."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from ...core.errors import SimulatorError
from ...data.receipts import RECEIPTS, Kind, Receipts, outputs_among

HOUSEKEEPING = (RECEIPTS, ".ds_store", "desktop.ini", "thumbs.db")  # ours, and what file managers leave in a folder
_LOCK = re.compile(r"~\$(.+)|\.~lock\.(.+)#")  # Excel's and LibreOffice's


def check_file(path: Path, kind: Kind, inputs: Collection[Path], force: bool) -> None:
    """Raise unless a file of this kind may be written at `path`."""
    real = Path(os.path.realpath(path))
    if not real.exists():
        check_parent(real)
        return
    remedy = "Give --out another name"
    _check_inputs([real], inputs, remedy)
    receipts = Receipts(real.parent)
    if receipts.kind(real) != kind:
        raise SimulatorError(f"{path} exists, and this command did not write it. {remedy}, or delete it yourself.")
    if not receipts.is_unchanged(real):
        raise SimulatorError(f"{path} was changed after it was written. {remedy}, or delete it yourself.")
    if not force:
        raise SimulatorError(f"{path} exists. {remedy}, or add --force.")


def check_folder(folder: Path, kind: Kind, inputs: Collection[Path], force: bool) -> None:
    """Raise unless a folder of this kind may be written at `folder`."""
    folder = Path(os.path.realpath(folder))  # absent/../run does not exist, yet writing there replaces run
    if not folder.exists():
        check_parent(folder)
        return
    if not folder.is_dir() or folder.samefile(Path.cwd()):
        raise SimulatorError(f"{folder} is a file or the working folder. Give --out a new folder.")
    remedy = "Give --out another folder"
    files = sorted(each for each in folder.iterdir() if each.name.lower() not in HOUSEKEEPING)
    for file in files:
        if lock := _LOCK.fullmatch(file.name):
            raise SimulatorError(
                f"{folder / (lock[1] or lock[2])} seems to be open in a spreadsheet. Close it, or give --out another "
                f"folder. If it is closed, delete {file.name}."
            )
    _check_inputs([folder, *files], inputs, remedy)
    receipts = Receipts(folder)
    if receipts.files:
        kinds = {file: receipts.kind(file) for file in files}
        changed = [file for file in files if not receipts.is_unchanged(file)]
    else:
        kinds, changed = _without_receipts(folder, files)
    for file, found in kinds.items():
        if found is None:
            raise SimulatorError(f"{folder} holds {file.name}, which no run wrote. {remedy}.")
        if found != kind:
            raise SimulatorError(f"{folder} holds a {found}, which a {kind} never replaces. {remedy}.")
    if changed:
        raise SimulatorError(f"{changed[0]} was changed after it was written. {remedy}, or move this one away.")
    if files and not force:
        raise SimulatorError(f"{folder} already holds a {kind}. {remedy}, or add --force.")


def _without_receipts(folder: Path, files: list[Path]) -> tuple[dict[Path, Kind | None], list[Path]]:
    """Each file's kind, and the changed files, in a folder such as release 0.1.0 wrote."""
    ours = outputs_among({file.name for file in files if file.is_file()})
    kind: Kind | None = None
    changed = []
    if "scenario.yaml" in ours:
        scenario = folder / "scenario.yaml"
        kind = "comparison" if scenario.read_bytes().startswith(b"runs:") else "backtest"
        # A run writes its tables after its scenario.
        if all(scenario.stat().st_mtime > (folder / name).stat().st_mtime for name in ours - {scenario.name}):
            changed.append(scenario)
    elif ours and (folder / "slip.csv").read_bytes().startswith(b"strategy,"):
        kind = "slip"
    return {file: kind if file.name in ours else None for file in files}, changed


def _check_inputs(replaced: list[Path], inputs: Collection[Path], remedy: str) -> None:
    for path in replaced:
        if path.exists() and any(each.exists() and path.samefile(each) for each in inputs):
            raise SimulatorError(f"{path} is an input of this command, so it cannot be replaced. {remedy}.")


def check_parent(path: Path) -> None:
    """Raise unless the absolute `path` can be created."""
    parent = next(each for each in path.parents if each.exists())
    if not parent.is_dir() or not os.access(parent, os.W_OK):
        raise SimulatorError(f"Cannot write {path}: {parent} is not a folder that you can write in. Use --out.")
