"""How a table's matches ended, and their scores after 90 minutes.

A match without a score voids its bets. Scores that fail to read are mostly of one kind, such as wins to nil with a
blank for 0, so a row that shows any sign of a result must give all of it.
"""

import re
from collections.abc import Collection, Mapping
from enum import IntEnum

import numpy as np

from ...core.arrays import Bools, Floats, Ints
from ...core.errors import SimulatorError
from ...core.table import Column, Table, heading_key
from ..clean.teams import tidy
from . import numbers


class MatchStatus(IntEnum):
    UNKNOWN = -1
    AS_SCORED = 0
    NOT_COMPLETED = 1
    AWARDED = 2
    EXTRA_TIME = 3
    SHOOT_OUT = 4


MOST_SLIPS, MOST_SLIP_SHARE = 2, 0.01  # results that contradict their score; the larger limit holds
_NOT_PLAYED = re.compile(
    r"(match )?(postp|canc|aban|abd|susp|void|sched|not played|tb[acd]|vs?\b|p\W*p\b|p\b|x\W*$|\W*$).*"
)
_PAIR = r"(\d+) ?[-–—:] ?(\d+)"
_SCORE = re.compile(
    rf"(?P<kicks>\(\d+\) ?)?{_PAIR}(?(kicks) ?\(\d+\))(?P<rest>[^\d(]*(\(.*\))?[^\d(]*)",
)
_MARKS = {
    MatchStatus.SHOOT_OUT: re.compile(r"\b(pen(s|alties)?|pso|ap|p)\b"),
    MatchStatus.EXTRA_TIME: re.compile(r"\b(a?et|after extra time)\b"),
    MatchStatus.AWARDED: re.compile(r"\b(award(ed)?|awd|wo)\b"),
}


_WORDS = {
    MatchStatus.AS_SCORED: r"|complete|completed|finished|ft|fulltime|played|final|ended|result|true|yes",
    MatchStatus.NOT_COMPLETED: r"incomplete|unplayed|not(played|started)|ns|tb[acd]|timed|upcoming|fixture|pending"
    r"|false|no|pst"
    r"|(susp|postp|canc|aban|abd|sched|void|interrupt|delay|live|inplay|inprogress|paused)\w*|[12]h|ht|halftime|int",
    MatchStatus.AWARDED: r"awarded|awd|wo|walkover|forfeit(ed)?",
    MatchStatus.EXTRA_TIME: r"(a|after)?(et|extratime)",
    MatchStatus.SHOOT_OUT: r"ap|(after|ft)?pen(s|alties)?",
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


def _ending(cell: str) -> MatchStatus:
    key = re.sub("^(status|match)", "", heading_key(tidy(cell)))
    return next((ending for ending, words in _WORDS.items() if re.fullmatch(words, key)), MatchStatus.UNKNOWN)


def has_scores(facts: Collection[str]) -> bool:
    return "home_goals" in facts or "away_goals" in facts or "score" in facts


def read_goals(table: Table, facts: Mapping[str, Column], ending: Ints) -> tuple[Floats, Floats, Ints]:
    """Each side's goals as written, NaN where they cannot be read, and the `ending` with what the score says of it."""
    if ("home_goals" in facts) != ("away_goals" in facts):
        missing = "home_goals" if "away_goals" in facts else "away_goals"
        raise SimulatorError(f"{table.file} has no column for {missing}. Name it in data.columns.")
    if "home_goals" in facts:
        return goals_in(table, facts["home_goals"]), goals_in(table, facts["away_goals"]), ending
    score = facts.get("score", table.filled())
    home = numbers.parsed(table, score, lambda cell: _score(cell)[0], "value", "a score such as 2-1")
    _, away, marked = score.parse(_score, np.dtype((float, 3))).T
    return home, np.where(np.isnan(home), np.nan, away), np.where(marked < 0, ending, marked).astype(np.int8)


def _score(cell: str) -> tuple[float, float, MatchStatus]:
    """Of `2-1`, `2:1 (1:0)`, `2:1 ET`, `2:1 pen.` or `(4) 1–1 (3)`. Both halves in brackets give the 90 minutes."""
    text = " ".join(re.sub(r"(?<=[a-z])\.|(?<=\d)\.0\b", "", cell.lower()).split())
    score = _SCORE.fullmatch(text)
    if not score or numbers.KICK_OFF.fullmatch(text):
        return numbers.JUNK if text else np.nan, np.nan, MatchStatus.UNKNOWN
    goals, rest = [numbers.goals(score[side]) for side in (2, 3)], score["rest"]
    ending = next((ending for ending, mark in _MARKS.items() if mark.search(rest)), MatchStatus.UNKNOWN)
    for mark in _MARKS.values():
        rest = mark.sub("", rest)
    periods = np.array(re.findall(_PAIR, rest), float).reshape(-1, 2)
    if len(periods) > 1 and (periods[:3].sum(axis=0) <= goals).all():
        extended = ending > MatchStatus.AWARDED or len(periods) > 2
        if extended or (periods.sum(axis=0) == goals).all():
            return periods[:2, 0].sum(), periods[:2, 1].sum(), MatchStatus.AS_SCORED
    if re.search(r"\w", re.sub(_PAIR, "", rest)) or numbers.JUNK in goals or len(periods) > 1:
        return numbers.JUNK, np.nan, MatchStatus.UNKNOWN
    return goals[0], goals[1], MatchStatus.SHOOT_OUT if score["kicks"] else ending


def goals_in(table: Table, column: Column) -> Floats:
    return numbers.parsed(table, column, numbers.goals, "value", "a number of goals")


def check_goals(table: Table, facts: Mapping[str, Column], home: Floats, away: Floats, matches: Bools) -> None:
    """Refuse a result that was not read, among the rows that are `matches`."""
    stated = facts["result"].parse(numbers.winner) if "result" in facts else np.full(len(table), np.nan)
    names = ("home_goals", "away_goals") if "home_goals" in facts else ("score",)
    for row in np.flatnonzero(matches & np.isnan(home + away) & has_scores(facts)):
        written = [facts[name][row].strip() for name in names]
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
