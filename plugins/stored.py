"""Forecasts made elsewhere."""

from functools import cache
from typing import Literal

import numpy as np
from pydantic import Field

import simulator
from simulator import File, Fixtures, Forecaster, SimulatorError

Match = tuple[object, str, str]  # date, home, away
OUTCOMES = ("p_home", "p_draw", "p_away")
ROUNDING = 0.0151  # three numbers of two decimals can be this far from summing to 1


class Stored(Forecaster):
    """Forecasts from a file with the columns date, home, away, p_home, p_draw and p_away."""

    cacheable = True

    path: File = Field(description="The file, relative to the scenario. It abstains on matches that are not in it.")
    aliases: dict[str, str] = Field(
        default={}, description="The data's name for a team that the file spells otherwise."
    )
    date_order: Literal["day-first", "month-first", "year-first"] | None = Field(
        default=None, description="If the file leaves it open."
    )

    def start(self) -> None:
        kinds = {"date": "date", "home": "text", "away": "text"} | dict.fromkeys(OUTCOMES, "number")
        table = simulator.read_table(str(self.path.path), self.path.data, kinds, date_order=self.date_order)  # type: ignore[arg-type]
        rows = np.column_stack([table[outcome] for outcome in OUTCOMES])
        totals, given = rows.sum(axis=1), ~np.isnan(rows).all(axis=1)
        valid = (rows.min(axis=1) >= 0) & (np.minimum(np.abs(totals - 1), np.abs(totals / 100 - 1)) <= ROUNDING)
        if (given & ~valid).any():
            row = (given & ~valid).argmax()
            raise self._error(table["line"][row], f"{rows[row].tolist()} must be three probabilities that sum to 1.")
        self.key = cache(simulator.name_key)
        renamed = {self.key(old): self.key(new) for old, new in self.aliases.items()}
        home, away = ([renamed.get(key, key) for key in map(self.key, table[side][given])] for side in ("home", "away"))
        self.rows: dict[Match, list[float]] = {}
        self.lines: dict[tuple[object, str], int] = {}  # by date and team
        matches = zip(table["date"][given].tolist(), home, away, strict=True)
        for line, match, row in zip(
            table["line"][given], matches, (rows[given] / totals[given, None]).tolist(), strict=True
        ):
            if self.rows.setdefault(match, row) != row:
                raise self._error(line, f"line {self.lines[match[:2]]} has another forecast for this match. Keep one.")
            self.lines[match[:2]] = self.lines[match[::2]] = line

    def predict(self, fixtures: Fixtures) -> list[list[float] | None]:
        matches = list(
            zip(fixtures.date.tolist(), map(self.key, fixtures.home), map(self.key, fixtures.away), strict=True)
        )
        for row, match in enumerate(matches):
            if match not in self.rows and (line := self.lines.get(match[:2]) or self.lines.get(match[::2])):
                raise self._error(
                    line, f"in the data this match is {fixtures.describe(row)}. Mend the line, or set `aliases`."
                )
        return [self.rows.get(match) for match in matches]

    def _error(self, line: int, message: str) -> SimulatorError:
        return SimulatorError(f"{self.path.path}, line {line}: {message}")
