"""Whether a downloaded file holds all that it should."""

import csv
from collections import Counter
from datetime import date

import numpy as np

from ...core.dataset import Dataset

ABANDONED_IN_2020 = {"B1", "E2", "E3", "EC", "F1", "F2", "N1", "SC0", "SC1", "SC2", "SC3"}


def season_end(season: int) -> date:
    """A day by which every league has finished."""
    return date(2020, 9, 1) if season == 2019 else date(season + 1, 7, 1)


def ends_in_mid_row(data: bytes) -> bool:
    """Whether the last row has no line end, and fewer cells than the header."""
    if not data or data.endswith((b"\n", b"\r")):
        return False
    lines = data.splitlines()
    # Only the commas matter, and a row far longer than any of the site's would stop the reader.
    header, last = (next(csv.reader([line[:100_000].decode("latin-1")]), []) for line in (lines[0], lines[-1]))
    return len(last) < len(header)


def is_whole_season(matches: Dataset) -> bool:
    """Whether one league's season has the results that its schedule calls for."""
    played = matches[np.isfinite(matches.home_goals)]
    if not len(played):
        return False
    league, season, last_day = played.league[0], int(np.median(played.season)), played.date.max().item()
    if season == 2019 and league in ABANDONED_IN_2020:
        return bool(last_day >= date(2020, 3, 7))
    clubs = len({*played.home, *played.away})
    meetings = Counter(frozenset(pair) for pair in zip(played.home, played.away, strict=True))
    if len(meetings) < clubs * (clubs - 1) // 2 or min(meetings.values()) < 2:
        return False
    if len(set(meetings.values())) > 1:  # the league splits, or has play-offs
        return bool(last_day >= date(season + 1, 5, 1))
    if league.startswith("SC"):  # clubs meet up to four times
        return bool(last_day >= date(season + 1, 4, 15))
    return True
