"""Every command, as a whole process with an empty cache, on a small input and a large one.

SIMULATOR_TEST_DATA=... python benchmarks/commands.py

The small input is one Scottish season and the one before. The large is every second division in the archive.
"""

import csv
import sys
import tempfile
from pathlib import Path

import yaml
from stopwatch import archive, command

INPUTS = {"small": ["2[23]2[34]/SC0.csv"], "large": ["*/E1.csv", "*/[DFI]2.csv", "*/SP2.csv", "*/SC1.csv"]}
SCENARIO = {
    "betting": {"odds": "average", "bankroll": 100_000},
    "models": {"goals": "dixon-coles", "elo": "elo"},
    "committees": {"both": {"members": ["goals", "elo"]}},
    "strategies": {
        "value": {"forecast": "both", "pick": "value", "stake": {"type": "kelly", "fraction": 0.05}},
        "overs": {"forecast": "goals", "markets": ["totals"]},
        "system": {"where": "team_unbeaten_streak >= 4 and odds < 3"},
    },
    "sweep": {"strategies.value.pick.min_edge": [each / 200 for each in range(20)]},
}
COMMANDS = [
    "data s.yaml",
    "run s.yaml --out run",
    "sweep s.yaml --out sweep",
    "compare run sweep",
    "judge run/bets.csv",
    "audit s.yaml",
    "predict s.yaml fixtures.csv",
    "features s.yaml --out features.parquet",
]
WITHOUT_DATA = ["--help", "init", "schema", "cache", "plugin list", "features --list", "plugin check dixon-coles"]


def cell(words: str, folder: Path) -> str:
    with tempfile.TemporaryDirectory() as cache:
        cost = command(sys.executable, words.split(), folder, Path(cache))
    return f"{cost.seconds:.2f} s, {cost.memory / 1e9:.2f} GB"


def lay_out(folder: Path, patterns: list[str]) -> None:
    """The scenario, and as fixtures the last five matches of its last file."""
    files = sorted(file for pattern in patterns for file in archive().glob(pattern))
    (folder / "s.yaml").write_text(yaml.safe_dump(SCENARIO | {"data": {"files": list(map(str, files))}}))
    latest = max(file for file in files if file.parent.name < "9")
    header, *rows = csv.reader(latest.read_text("utf-8-sig").splitlines())
    with (folder / "fixtures.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows[-5:]])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folders = [Path(name, size) for size in INPUTS]
        for folder in folders:
            folder.mkdir()
            lay_out(folder, INPUTS[folder.name])
        print("| command | small | large |\n| --- | --- | --- |")
        for words in COMMANDS:
            print(f"| `{words.split()[0]}` | {' | '.join(cell(words, folder) for folder in folders)} |", flush=True)
        for words in WITHOUT_DATA:
            print(f"| `{words}` | {cell(words, Path(name))} | |", flush=True)
