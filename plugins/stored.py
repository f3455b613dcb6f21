"""Forecasts made elsewhere."""

from typing import Literal

import numpy as np
from pydantic import Field

from simulator import File, Fixtures, Forecaster, SimulatorError

Row = tuple[float, float, float]
OUTCOMES = ("p_home", "p_draw", "p_away")


class Stored(Forecaster):
    """Forecasts from a file with the columns date, home, away, p_home, p_draw and p_away."""

    path: File = Field(description="The file, relative to the scenario. It abstains on matches that are not in it.")
    dates: Literal["day-first", "month-first"] | None = Field(default=None, description="If the file leaves it open.")

    def start(self) -> None:
        from simulator import read_table

        name = str(self.path.path)
        columns = {"date": "date", "home": "text", "away": "text"} | dict.fromkeys(OUTCOMES, "number")
        table = read_table(name, self.path.data, columns, date_order=self.dates)  # type: ignore[arg-type]
        rows = np.column_stack([table[outcome] for outcome in OUTCOMES])
        self.rows: dict[tuple[object, str, str], Row] = {}
        lines = {}
        for line, match, row in zip(
            table["line"], _keys(table["date"], table["home"], table["away"]), rows, strict=True
        ):
            if np.isnan(row).all():
                continue
            total = row.sum()
            # Two decimals each can be 0.015 out in all.
            if not (row.min() >= 0 and min(abs(total - 1), abs(total / 100 - 1)) <= 0.0151):
                raise SimulatorError(f"{name}, line {line}: {row.tolist()} must be three probabilities that sum to 1.")
            forecast = tuple((row / total).tolist())
            if self.rows.setdefault(match, forecast) != forecast:
                raise SimulatorError(f"{name}, lines {lines[match]} and {line}: two forecasts for one match. Keep one.")
            lines[match] = line

    def predict(self, fixtures: Fixtures) -> list[Row | None]:
        return [self.rows.get(match) for match in _keys(fixtures.date, fixtures.home, fixtures.away)]


def _keys(dates: np.ndarray, home: np.ndarray, away: np.ndarray) -> list[tuple[object, str, str]]:
    return [
        (date, one.casefold(), other.casefold()) for date, one, other in zip(dates.tolist(), home, away, strict=True)
    ]
