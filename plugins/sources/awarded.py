"""Matches that were awarded or abandoned, which Football-Data marks only by leaving out the half-time score.

The mark is a win to nil with no half-time score. Voiding such wins where the blank means anything else would take
results of one kind out of a backtest, so a league's season is judged as a whole.
"""

import numpy as np

from simulator import Bools, Column, Ints, Matches

HALF_TIME_RELIABLE_FROM = 2000  # earlier seasons lack it for many matches that were played
MOST_SHARE = 0.1  # of a season's results; two clubs' withdrawals have made it 7%
MOST_SINGLES, MOST_SINGLE_SHARE = 2, 0.01  # that no withdrawal explains; the larger limit holds
WITHDRAWAL = 3  # marked results, at the least, in the run of defeats to nil that ends a club's season

VOID = "a win to nil with no half-time score, so taken as awarded or abandoned: bets on it are void"


def find_awarded(matches: Matches) -> tuple[Bools, dict[int, str]]:
    judged = ~np.isnan(matches.home_goals) & (matches.season >= HALF_TIME_RELIABLE_FROM)
    blank = judged & np.isnan(np.fmax(matches.half_time_home_goals, matches.half_time_away_goals))
    marked = blank & ((matches.home_goals == 0) != (matches.away_goals == 0))
    seasons = Column("", matches.league).codes * 10_000 + matches.season
    awarded = np.zeros(len(matches), dtype=bool)
    notes: dict[int, str] = {}
    for season in np.unique(seasons[marked]):
        rows = np.flatnonzero(judged & (seasons == season))
        suspects = rows[marked[rows]]
        if blank[rows].sum() == len(suspects) and _rare(matches, rows, marked):
            awarded[suspects] = True
            notes |= dict.fromkeys(suspects.tolist(), VOID)
        elif not blank[rows].all():
            reason = (
                f"{blank[rows].sum()} of this season's {len(rows)} results have no half-time score, so none is taken "
                "as awarded. If one was, delete its score"
            )
            notes[int(suspects[0])] = reason
    return awarded, notes


def _rare(matches: Matches, rows: Ints, marked: Bools) -> bool:
    """Whether a season has no more marked results than withdrawals and the odd abandoned match account for."""
    suspects = rows[marked[rows]]
    if len(suspects) > MOST_SHARE * len(rows):
        return False
    home, away = matches.home[rows], matches.away[rows]
    home_goals, away_goals = matches.home_goals[rows], matches.away_goals[rows]
    loser = np.where(home_goals < away_goals, home, away)
    beaten_to_nil = np.where((home_goals == 0) != (away_goals == 0), loser, "")
    singles = marked[rows]
    for club in set(beaten_to_nil[singles]):
        games = np.flatnonzero((home == club) | (away == club))
        last_defeats = games[np.logical_and.accumulate(beaten_to_nil[games][::-1] == club)[::-1]]
        if marked[rows[last_defeats]].sum() >= WITHDRAWAL:
            singles[last_defeats] = False
    return bool(singles.sum() <= max(MOST_SINGLES, MOST_SINGLE_SHARE * len(rows)))
