"""How a match ended, as a table's `status` column says."""

import re
from enum import IntEnum

import numpy as np

from ...core.arrays import Ints
from ...core.errors import SimulatorError
from ...core.table import Column, Table, heading_key
from ..clean.teams import tidy


class Ending(IntEnum):
    UNKNOWN = -1
    AS_SCORED = 0
    NOT_COMPLETED = 1
    AWARDED = 2
    EXTRA_TIME = 3
    SHOOT_OUT = 4


_WORDS = {
    Ending.AS_SCORED: r"|complete|completed|finished|ft|fulltime|played|final|ended|result|true|yes",
    Ending.NOT_COMPLETED: r"incomplete|unplayed|not(played|started)|ns|tb[acd]|timed|upcoming|fixture|pending|false"
    r"|no|pst"
    r"|(susp|postp|canc|aban|abd|sched|void|interrupt|delay|live|inplay|inprogress|paused)\w*|[12]h|ht|halftime|int",
    Ending.AWARDED: r"awarded|awd|wo|walkover|forfeit(ed)?",
    Ending.EXTRA_TIME: r"(a|after)?(et|extratime)",
    Ending.SHOOT_OUT: r"ap|(after|ft)?pen(s|alties)?",
}


def read_endings(table: Table, status: Column | None) -> Ints:
    return np.zeros(len(table), np.int8) if status is None else status.parse(_ending, np.int8)


def check_endings(table: Table, status: Column, doubtful: Ints) -> None:
    """A word that we do not know must not settle bets, nor void them."""
    if len(doubtful):
        raise SimulatorError(
            f"{table.place(doubtful[0])}: '{status[doubtful[0]]}' does not say whether the match was completed. Write "
            f"complete, postponed, abandoned or awarded, or add {status.heading} to data.ignore."
        )


def _ending(cell: str) -> Ending:
    key = re.sub("^(status|match)", "", heading_key(tidy(cell)))
    return next((ending for ending, words in _WORDS.items() if re.fullmatch(words, key)), Ending.UNKNOWN)
