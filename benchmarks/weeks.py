"""The archive as it stood in two weeks running, each with the Premier League's next ten fixtures."""

import csv
from datetime import date, datetime
from pathlib import Path

from stopwatch import archive

SEASON = "2425"
FRIDAYS = (date(2025, 4, 11), date(2025, 4, 18))


def lay_out(folder: Path, friday: date) -> None:
    """Write `folder/data` with the results before that day, and `folder/fixtures.csv`."""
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
