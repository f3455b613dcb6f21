"""A table's full-time scores.

A match without a score voids its bets. Scores that fail to read are mostly of one kind, such as draws settled on
penalties or wins to nil with a blank for 0, so a row that shows any sign of a result must give all of it.
"""

import re
from collections.abc import Collection, Mapping

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.errors import SimulatorError
from ...core.table import Column, Table
from . import numbers

MOST_SLIPS, MOST_SLIP_SHARE = 2, 0.01  # results that contradict their score; the larger limit holds
_NOT_PLAYED = re.compile(
    r"(match )?(postp|canc|aban|abd|susp|void|sched|not played|tb[acd]|vs?\b|p\W*p\b|p\b|x\W*$|\W*$).*"
)
_SIDES = (numbers.goals_in_score(0), numbers.goals_in_score(1))


def has_scores(facts: Collection[str]) -> bool:
    return "home_goals" in facts or "away_goals" in facts or "score" in facts


def read_goals(table: Table, facts: Mapping[str, Column]) -> tuple[Floats, Floats]:
    """Each side's goals, NaN where they cannot be read."""
    if ("home_goals" in facts) != ("away_goals" in facts):
        missing = "home_goals" if "away_goals" in facts else "away_goals"
        raise SimulatorError(f"{table.file} has no column for {missing}. Name it in data.columns.")
    if "home_goals" in facts:
        home, away = (goals_in(table, facts[fact]) for fact in ("home_goals", "away_goals"))
    elif "score" in facts:
        home, away = (numbers.parsed(table, facts["score"], side, "value", "a score such as 2-1") for side in _SIDES)
    else:
        home, away = np.full((2, len(table)), np.nan)
    return home, away


def goals_in(table: Table, column: Column) -> Floats:
    return numbers.parsed(table, column, numbers.goals, "value", "a number of goals")


def check_goals(table: Table, facts: Mapping[str, Column], home: Floats, away: Floats, matches: Bools) -> None:
    """Refuse a result that was not read, among the rows that are `matches`."""
    stated = facts["result"].parse(numbers.winner) if "result" in facts else np.full(len(table), np.nan)
    names = ("home_goals", "away_goals") if "home_goals" in facts else ("score",)
    for row in np.flatnonzero(matches & np.isnan(home + away) & has_scores(facts)):
        written = [facts[name].cells[row].strip() for name in names]
        if not all(map(_means_unplayed, written)):
            shown = " and ".join(f"'{cell}'" for cell in written)
            raise SimulatorError(
                f"{table.place(row)}: the score cannot be read from {shown}. Write both sides' goals after 90 minutes, "
                "with 0 for none, or leave the score empty if the match was not completed."
            )
        if not np.isnan(stated[row]):
            raise SimulatorError(
                f"{table.place(row)}: the match has a result and no score. Add the score, or delete the result if the "
                "match was not completed."
            )
    contradicted = np.flatnonzero(matches & (abs(stated - np.sign(home - away)) > 0))
    if len(contradicted) > max(MOST_SLIPS, MOST_SLIP_SHARE * matches.sum()):
        heading = facts["result"].heading
        raise SimulatorError(
            f"{table.place(contradicted[0])}: {heading} contradicts the score, here and in {len(contradicted) - 1} "
            "more rows. Check that the goals are the home and the away side's after 90 minutes. If they are, mend or "
            f"delete {heading}."
        )
    for row in contradicted:
        table.note("value", row, f"the result contradicts the score {home[row]:g}-{away[row]:g}, which is what counts")


def _means_unplayed(cell: str) -> bool:
    """For a match still to come, some tables write -1 or the time of kick-off. Any other word may be a result."""
    blank = cell.lower() in numbers.NO_VALUE or numbers.number(cell) == -1
    return blank or bool(numbers.KICK_OFF.fullmatch(cell) or _NOT_PLAYED.fullmatch(cell.lower()))
