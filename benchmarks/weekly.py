"""The weekly slip, the archive's backtest and the features file, as whole processes beside the first release.

`SIMULATOR_RELEASED` is the Python of an environment that has that release. `make bench` sets one up.
"""

import csv
import sys
import tempfile
from collections.abc import Iterator
from datetime import date, datetime
from pathlib import Path

import numpy as np
import pandas as pd
from stopwatch import Cost, Row, archive, beside_the_release, command, gaps, released

SEASON = "2425"
FRIDAYS = (date(2025, 4, 11), date(2025, 4, 18))
# Features whose definition has not changed since the release, except after a season that the archive lacks.
UNCHANGED = ["season", "home_points", "away_position", "elo_diff", "goals_slow_diff", "motivation_diff"]


def measure() -> Iterator[Row]:
    yield from slips("beat-the-close", within=0.03)
    yield from slips("premier-league", within=0.03)
    yield backtest()
    yield from features()


def slips(scenario: str, within: float) -> Iterator[Row]:
    """Each side starts with an empty cache, and keeps it for the second week. The models have changed a little."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def predict(python: str, side: str, *options: str) -> Cost:
            arguments = ["predict", scenario, "fixtures.csv", "--data", "data", "--out", side, "--force", *options]
            return command(python, arguments, folder, cache=folder / f"{side}-cache")

        for week, friday in zip(("with no cache", "a week later"), FRIDAYS, strict=True):
            lay_out(folder, friday)
            ours, theirs = predict(sys.executable, "ours"), predict(released(), "theirs")
            gap = gaps(folder / "ours", folder / "theirs").max()
            assert gap < within, gap
            if friday == FRIDAYS[-1]:
                predict(sys.executable, "cold", "--no-cache")
                for file in ("forecasts.csv", "slip.csv"):
                    assert (folder / "ours" / file).read_bytes() == (folder / "cold" / file).read_bytes()
            yield beside_the_release(f"`predict {scenario}`, {week}", ours, theirs, f"probabilities within {gap:.3f}")


def backtest() -> Row:
    with tempfile.TemporaryDirectory() as name:
        folder, arguments = Path(name), ["run", "beat-the-close", "--data", str(archive()), "--out"]
        ours, theirs = (
            command(python, [*arguments, side], folder, cache=folder / f"{side}-cache")
            for python, side in ((sys.executable, "ours"), (released(), "theirs"))
        )
        gap = gaps(folder / "ours", folder / "theirs").mean()
    assert gap < 0.005, gap
    return beside_the_release("`run beat-the-close`", ours, theirs, f"probabilities {gap:.4f} apart on average")


def features() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "s.yaml").write_text("models: {fuzzy: tsk}")

        def write(python: str, out: str) -> Cost:
            arguments = ["features", "s.yaml", "--data", str(archive()), "--out", out]
            return command(python, arguments, folder, cache=folder / f"{out}-cache")

        theirs = write(released(), "theirs.csv")
        then = pd.read_csv(folder / "theirs.csv", usecols=UNCHANGED)[UNCHANGED]
        for kind, read in (("CSV", pd.read_csv), ("Parquet", pd.read_parquet)):
            ours = write(sys.executable, f"ours.{kind.lower()}")
            now = read(folder / f"ours.{kind.lower()}", **{"usecols" if kind == "CSV" else "columns": UNCHANGED})
            gap = np.abs(now[UNCHANGED] - then)[then["season"] <= 2024].to_numpy().max()
            assert gap < 2e-6, gap
            yield beside_the_release(
                f"`features`, {len(now):,} matches, {kind}", ours, theirs, f"values within {gap:.0e}"
            )


def lay_out(folder: Path, friday: date) -> None:
    """Write `data`, the archive as it stood on that day, and `fixtures.csv`, the Premier League's next ten matches."""
    for file in sorted(archive().glob("*/*.csv")):
        season, copy = file.parent.name, folder / "data" / file.parent.name / file.name
        if SEASON < season < "9":
            continue
        copy.parent.mkdir(parents=True, exist_ok=True)
        if season != SEASON:
            copy.write_bytes(file.read_bytes())
            continue
        header, *rows = csv.reader(file.read_text("utf-8-sig", "replace").splitlines())
        dated = [(datetime.strptime(row[1], "%d/%m/%Y").date(), row) for row in rows if row and row[1]]
        _write(copy, [header, *(row for day, row in dated if day < friday)])
        if file.stem == "E0":
            _write(folder / "fixtures.csv", [header, *[row for day, row in dated if day >= friday][:10]])


def _write(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
