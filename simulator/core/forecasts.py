"""What a forecaster says about a list of matches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from numpy.typing import ArrayLike

from .arrays import Floats, Rows, read_only

Probabilities = ArrayLike | Sequence[ArrayLike | None]


@dataclass(frozen=True, slots=True)
class Forecast:
    """What `predict` can return, when it has more to say than probabilities.

    Attributes:
        probabilities: Of a home win, a draw and an away win, a row for each fixture. A row of `None` says nothing.
        score: The model's raw output for each fixture.
        grid: `grid[match, h, a]` is the chance of the score h–a. It may be a function, which is called only if needed.
        abstain: A mask of the fixtures on which it says nothing. The values in those rows are ignored.
    """

    probabilities: Probabilities
    score: ArrayLike | None = None
    grid: ArrayLike | Callable[[], ArrayLike] | None = None
    abstain: ArrayLike | None = None


@dataclass(frozen=True, slots=True)
class CheckedForecast:
    """A forecast as picks and observers are given it: arrays throughout, NaN where the forecaster abstained.

    Attributes:
        probabilities: [match, outcome], for a home win, a draw and an away win.
        score: The model's raw output for each match.
        grid: [match, home goals, away goals], if it was needed and the forecaster has one.
    """

    probabilities: Floats
    score: Floats
    grid: Floats | None = None

    def __getitem__(self, rows: Rows) -> "CheckedForecast":
        grid = None if self.grid is None else read_only(self.grid[rows])
        return CheckedForecast(read_only(self.probabilities[rows]), read_only(self.score[rows]), grid)
