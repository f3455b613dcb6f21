"""The score of a match in Betfair Hub's files, which work it out from how the markets were settled.

They fail mostly where a side scored four or more, and write nothing or a fraction such as 4.625. To void those matches
would flatter every bet on a close game, so their scores are narrowed down by the markets' winners.
"""

import itertools
from collections import defaultdict
from typing import Any

import numpy as np

from simulator import Bools, Table, heading_key

_HOME, _AWAY = np.array(
    sorted(itertools.product(range(13), repeat=2), key=lambda score: (abs(score[0] - score[1]), sum(score)))
).T
_NAMES = ("home_goals", "away_goals", "total_is_inexact", "margin_is_inexact")


def settled_scores(table: Table, events: list[tuple[str, ...]]) -> dict[str, list[Any]]:
    """`events` has each row's date, home club and away club."""
    rows = defaultdict(list)
    for row, event in enumerate(events):
        rows[event].append(row)
    runners = list(zip(table["MARKET_NAME"].map(heading_key), table["RUNNER_NAME"].map(str.strip), strict=True))
    home, away, total, margin, line, won = (
        (table.find(heading) or table.filled()).parse(number)
        for heading in ("HOME_SCORE", "AWAY_SCORE", "TOTAL_GOALS", "HOME_MARGIN", "HANDICAP", "IS_WINNER")
    )
    scores: dict[tuple[str, ...], tuple[Any, ...]] = {}
    for event, own in rows.items():
        first = own[0]
        won_at = ((runners[row][0], _winning(*runners[row], line[row], event)) for row in own if won[row] == 1)
        winners = [(market, cells) for market, cells in won_at if cells is not None]
        written = (home[first] == _HOME) & (away[first] == _AWAY)
        possible = np.all([np.ones(len(_HOME), bool), *(cells for _, cells in winners)], axis=0)
        if (written & possible).any() or not (possible.any() and any(market == "matchodds" for market, _ in winners)):
            scores[event] = (home[first], away[first], None, None) if written.any() else (None,) * 4
            if all(event) and not written.any() and np.nansum(won[own]):
                table.note("void", first, "the score cannot be told. Join these prices to a file of results")
            continue
        by_margin = abs(_HOME - _AWAY) > 4 if abs(margin[first]) > 4 else margin[first] == _HOME - _AWAY
        for hint in (total[first] == _HOME + _AWAY, by_margin):
            possible = possible & hint if (possible & hint).any() else possible
        ours, theirs = _HOME[possible], _AWAY[possible]
        scores[event] = ours[0], theirs[0], int(np.ptp(ours + theirs) > 0), int(np.ptp(ours - theirs) > 0)
        doubt = (
            ", one of several that fit. Bets that they would settle differently are left out" if len(ours) > 1 else ""
        )
        if all(event):
            reason = f"the score is missing or contradicts the winners, by which it is {ours[0]}-{theirs[0]}{doubt}"
            table.note("inexact", first, reason)
    return {name: [scores[event][at] for event in events] for at, name in enumerate(_NAMES)}


def _winning(market: str, runner: str, line: float, event: tuple[str, ...]) -> Bools | None:
    """The scores at which a runner wins, if it is one of those that narrow them down."""
    lead = {event[1]: _HOME - _AWAY, event[2]: _AWAY - _HOME}.get(runner)
    if market == "matchodds" and (lead is not None or runner == "The Draw"):
        return np.asarray(_HOME == _AWAY if lead is None else lead > 0)
    if market == "asianhandicap" and lead is not None and line % 1 == 0.5:
        return np.asarray(lead + line > 0)
    if market == "bothteamstoscore":
        return np.asarray((np.minimum(_HOME, _AWAY) > 0) == (runner == "Yes"))
    return None


def number(cell: str) -> float:
    try:
        return float({"true": "1", "false": "0"}.get(cell.strip().lower(), cell.replace(",", ".")))
    except ValueError:
        return np.nan
