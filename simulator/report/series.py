"""Which strategies and forecasters are shown in detail, and how each is told apart."""

from collections.abc import Sequence
from typing import NamedTuple

# After Okabe and Ito, whose colours stay distinct to the colour-blind. Dashes do the same in black and white.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#b8609a", "#c98a00", "#3aa0dc", "#222222", "#7a6a4f")
DASHES = ("", "7,3", "2,2", "9,2,2,2", "4,4", "12,3", "1,3", "6,2,2,2,2,2")
MOST, LEADERS = len(COLOURS), 4


class SeriesStyle(NamedTuple):
    name: str
    colour: str
    dash: str = ""
    column: int = 0  # in the run's arrays
    role: str = ""  # why it is shown, when not all are


def style(name: str, place: int, column: int = 0, role: str = "") -> SeriesStyle:
    return SeriesStyle(name, COLOURS[place % MOST], DASHES[(place + place // MOST) % MOST], column, role)


def featured(names: Sequence[str], best_first: Sequence[str]) -> list[SeriesStyle]:
    """All of a few. Of many, the best, and with them the median and the last, since the best alone would flatter."""
    roles = dict.fromkeys(range(len(best_first)), "")
    if len(best_first) > MOST:
        roles = {rank: f"no. {rank + 1}" for rank in range(LEADERS)}
        roles |= {len(best_first) // 2: "median", len(best_first) - 1: "last"}
    return [
        style(best_first[rank], place, names.index(best_first[rank]), role)
        for place, (rank, role) in enumerate(roles.items())
    ]
