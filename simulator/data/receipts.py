"""Telling the files that a command wrote from the user's own."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from pydantic import TypeAdapter, ValidationError

from ..core.storage import replacing
from ..core.table import FACTS, heading_key

Kind: TypeAlias = Literal[
    "backtest", "comparison", "judged log", "slip", "features file", "fixture list", "results file"
]

RECEIPTS = ".simulator.json"
RUN_MARKS = {"manifest.json", "summary.json", "scenario.yaml", "bets.csv"}
RUN_FILES = RUN_MARKS | {
    "bankroll.csv",
    "explain.json",
    "forecasts.csv",
    "log.csv",
    "matches.csv",
    "refused.csv",
    "report.html",
    "risk.csv",
    "set-aside.csv",
    "sweep.csv",
    "track.csv",
}
SLIP_FILES = {"slip.csv", "forecasts.csv"}
_SCRATCH = re.compile(r"\..+\.[0-9a-f]{8}\.(part|old)")


class Receipt(NamedTuple):
    kind: Kind
    sha256: str


_RECEIPTS = TypeAdapter(dict[str, Receipt])


class Receipts:
    """A hidden file in a folder that lists what was written there, so that a later change to it shows."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            self.files = _RECEIPTS.validate_json((folder / RECEIPTS).read_bytes())
        except (OSError, ValidationError):
            self.files = {}

    def kind(self, path: Path) -> Kind | None:
        """What was written to the path, if anything."""
        receipt = self.files.get(self._name(path))
        return receipt.kind if receipt else None

    def is_unchanged(self, path: Path) -> bool:
        receipt = self.files.get(self._name(path))
        return receipt is not None and path.is_file() and receipt.sha256 == _sha256(path)

    def add(self, paths: Iterable[Path], kind: Kind) -> None:
        self.files |= {self._name(path): Receipt(kind, _sha256(path)) for path in paths}
        with replacing(self.folder / RECEIPTS) as scratch:
            scratch.write_text(json.dumps(self.files, sort_keys=True) + "\n", encoding="utf-8")

    def _name(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix()


def outputs_among(names: set[str]) -> set[str]:
    """Which of a folder's files belong to a run or a slip, by their names alone."""
    if names >= RUN_MARKS:
        return names & RUN_FILES
    if names >= SLIP_FILES:
        return set(SLIP_FILES)
    return set()


def is_output(path: Path) -> bool:
    """Whether a search for matches must pass over this file."""
    path = Path(os.path.realpath(path))
    if _SCRATCH.fullmatch(path.parent.name):
        return True
    if path.name in RUN_FILES | SLIP_FILES and path.name in outputs_among(
        {each.name for each in path.parent.iterdir()}
    ):
        return True
    receipts = Receipts(path.parent)
    kind = receipts.kind(path)
    if kind == "fixture list":  # even with the user's own prices added, it holds no results
        return True
    if kind in (None, "results file"):
        return _is_log_or_features(path)
    return receipts.is_unchanged(path)


def _is_log_or_features(path: Path) -> bool:
    """By its header, since a journal or a copy has no receipt. With scores added, it is the user's data."""
    if not os.access(path, os.R_OK) or not path.is_file():
        return False
    with path.open("rb") as file:
        header = re.split("[,;\t]", file.readline(100_000).decode("latin-1").strip())
    is_features = header[:5] == ["date", "league", "season", "home", "away"] and "elo_diff" in header
    keys = set(map(heading_key, header))
    if {"odds", "stake"} <= keys:
        return keys.isdisjoint(FACTS["home_goals"])
    return is_features and keys.isdisjoint({*FACTS["home_goals"], *FACTS["score"]})


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
