"""What a forecaster says about a list of matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from .arrays import Floats, Rows, read_only

Probabilities = ArrayLike | Sequence[ArrayLike | None]


@dataclass(frozen=True, slots=True)
class Forecast:
    """Home, draw and away probabilities, a row for each fixture. A row of `None`, or `abstain`, says nothing.

    `score` is the model's raw output. `grid[match, h, a]` is the chance of the score h–a; it may be a function, which
    is called only if a strategy bets on totals or handicaps.
    """

    probabilities: Probabilities
    score: ArrayLike | None = None
    grid: ArrayLike | Callable[[], ArrayLike] | None = None
    abstain: ArrayLike | None = None  # a mask; the values in those rows are ignored


@dataclass(frozen=True, slots=True)
class CheckedForecast:
    """A checked forecast: arrays throughout, NaN where the forecaster abstained."""

    probabilities: Floats
    score: Floats
    grid: Floats | None = None

    def __getitem__(self, rows: Rows) -> "CheckedForecast":
        grid = None if self.grid is None else read_only(self.grid[rows])
        return CheckedForecast(read_only(self.probabilities[rows]), read_only(self.score[rows]), grid)
