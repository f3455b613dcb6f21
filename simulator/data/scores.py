"""A sheet's full-time scores.

A match without a score voids its bets. Scores that fail to read are mostly of one kind, such as draws settled on
penalties or wins to nil with a blank for 0, so a row that shows any sign of a result must give all of it.
"""

import re

import numpy as np

from ..core.arrays import Bools, Floats
from ..core.errors import SimulatorError
from . import numbers
from .reading import Reading

MOST_SLIPS, MOST_SLIP_SHARE = 2, 0.01  # results that contradict their score; the larger limit holds
_SCORE_SIDES = (numbers.goals_in_score(0), numbers.goals_in_score(1))


def has_scores(reading: Reading) -> bool:
    return bool({"home_goals", "away_goals", "score"} & set(reading.layout.facts))


def read_goals(reading: Reading) -> tuple[Floats, Floats]:
    """Each side's goals, NaN where they cannot be read."""
    facts = reading.layout.facts
    if ("home_goals" in facts) != ("away_goals" in facts):
        missing = "home_goals" if "away_goals" in facts else "away_goals"
        raise SimulatorError(f"{reading.sheet.file} has no column for {missing}. Name it in data.columns.")
    if _score_facts(reading) == ["score"]:
        home, away = (reading.fact("score", side, "a score such as 2-1") for side in _SCORE_SIDES)
    else:
        home, away = (reading.fact(fact, numbers.goals, "a number of goals") for fact in ("home_goals", "away_goals"))
    return home, away


def check_goals(reading: Reading, home: Floats, away: Floats, matches: Bools) -> None:
    """Refuse a result that was not read, among the rows that are `matches`."""
    stated = reading.fact("result", numbers.winner, "a result")
    cells = [reading.cells(fact) for fact in _score_facts(reading)]
    for row in np.flatnonzero(matches & np.isnan(home + away)).tolist():
        written, place = [column[row].strip() for column in cells], reading.sheet.place(row)
        if any(map(_holds_goals, written)):
            shown = " and ".join(f"'{cell}'" for cell in written)
            raise SimulatorError(
                f"{place}: the score cannot be read from {shown}. Write both sides' goals after 90 minutes, with 0 "
                "for none, or leave the score empty if the match was not completed."
            )
        if has_scores(reading) and not np.isnan(stated[row]):
            raise SimulatorError(
                f"{place}: the match has a result and no score. Add the score, or delete the result if the match was "
                "not completed."
            )
    contradicted = np.flatnonzero(matches & (abs(stated - np.sign(home - away)) > 0)).tolist()
    if len(contradicted) > max(MOST_SLIPS, MOST_SLIP_SHARE * matches.sum()):
        heading = reading.sheet.header[reading.layout.facts["result"]]
        raise SimulatorError(
            f"{reading.sheet.place(contradicted[0])}: {heading} contradicts the score, here and in "
            f"{len(contradicted) - 1} more rows. Check that the goals are the home and the away side's after 90 "
            f"minutes. If they are, mend or delete {heading}."
        )
    for row in contradicted:
        reading.note(
            "value", row, f"the result contradicts the score {home[row]:g}-{away[row]:g}, which is what counts"
        )


def _score_facts(reading: Reading) -> list[str]:
    facts = reading.layout.facts
    return ["score"] if "score" in facts and "home_goals" not in facts else ["home_goals", "away_goals"]


def _holds_goals(cell: str) -> bool:
    """For a match still to come, some tables write -1 or the time of kick-off."""
    return bool(re.search(r"\d", cell)) and not (numbers.number(cell) == -1 or numbers.KICK_OFF.fullmatch(cell))
