"""Forecasts made elsewhere."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

import simulator
from simulator import File, ForecastTable, SimulatorError

Column = Literal["date", "league", "home", "away", "p_home", "p_draw", "p_away"]
OUTCOMES = ("p_home", "p_draw", "p_away")
ROUNDING = 0.0151  # three numbers of two decimals can be this far from summing to 1


class Stored(ForecastTable):
    """Forecasts from a file with the columns date, home, away, p_home, p_draw and p_away."""

    cacheable = True

    path: File = Field(
        description="The file, relative to the scenario; from Python, also a DataFrame. "
        "It abstains on matches that are not in it."
    )
    columns: dict[Column, str] = Field(default={}, description="The file's own headings, as in `p_home: prob1`.")
    date_order: Literal["day-first", "month-first", "year-first"] | None = Field(
        default=None, description="If the file leaves it open."
    )

    def table(self) -> dict[str, NDArray[Any]]:
        name = str(self.path.path)
        kinds: Any = {"date": "date", "league": "text", "home": "text", "away": "text"}
        kinds |= dict.fromkeys(OUTCOMES, "number")
        headings = {str(column): heading for column, heading in self.columns.items()}
        table = simulator.read_table(name, self.path.data, kinds, ["league"], self.date_order, headings)
        rows = np.column_stack([table[outcome] for outcome in OUTCOMES])
        totals, given = rows.sum(axis=1), ~np.isnan(rows).all(axis=1)
        valid = (rows.min(axis=1) >= 0) & (np.minimum(np.abs(totals - 1), np.abs(totals / 100 - 1)) <= ROUNDING)
        if (given & ~valid).any():
            row = (given & ~valid).argmax()
            raise SimulatorError(
                f"{name}, line {table['line'][row]}: {rows[row].tolist()} must be three probabilities that sum to 1."
            )
        table |= {"probabilities": rows / totals[:, None], "file": np.full(len(rows), name, object)}
        return {column: values[given] for column, values in table.items()}
