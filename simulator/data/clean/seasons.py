"""Which season a match belongs to, from dates and clubs alone: never from results or file names."""

import datetime
import re

import numpy as np

from ...core.arrays import Bools, Dates, Ints, Names, numbered
from ...core.dataset import Dataset
from ..leagues import MAIN

UNKNOWN = 0
BREAK = 30  # days without a match, at the least, between two seasons
LONG_BREAK, FULL_SEASON = 80, 240  # days
NEWCOMER_WITHIN = 30  # matches
YEAR_GONE = 330  # days; 2019/20 resumed 323 days after it began
LONGEST_SEASON = 400  # days


def labelled_season(label: str, first: datetime.date) -> int:
    """The starting year in `2019/2020`, `2019-20`, `19/20`, `1920` or `2019`, given the season's first date."""
    year, month = first.year, first.month
    text = re.sub(r"^([12])[,.\s](\d{3})$", r"\1\2", label.strip().removesuffix(".0"))
    starts = []
    if span := re.fullmatch(r"\D*(\d{4}|\d\d?)\s*[-–/_]?\s*(\d{4}|\d\d)", text):
        starts += [int(span[1])] if (int(span[2]) - int(span[1])) % 100 == 1 else []
    if re.fullmatch(r"\d{4}", text):
        named_by_its_end = int(text) == year + 1 and month >= 7
        starts.insert(0, year if named_by_its_end else int(text))
    return next((near for start in starts for near in (year, year - 1) if start in (near, near % 100)), UNKNOWN)


def fill_seasons(date: Dates, league: Names, home: Names, away: Names, season: Ints) -> Ints:
    """`season` with every UNKNOWN filled in. The matches are in date order."""
    filled = season.copy()
    names, codes = numbered(league)
    for code in np.unique(codes[season == UNKNOWN]):
        rows = np.flatnonzero(codes == code)
        filled[rows] = _league_seasons(date[rows], home[rows], away[rows], season[rows], names[code] in MAIN)
    return filled


def continued_seasons(history: Dataset, fixtures: Dataset) -> Ints:
    """The fixtures' seasons: those of `history` carried on, or the next ones."""
    columns = [
        np.concatenate([getattr(history, name), getattr(fixtures, name)])
        for name in ("date", "league", "home", "away", "season")
    ]
    order = np.argsort(columns[0], kind="stable")
    return fill_seasons(*(column[order] for column in columns))[np.argsort(order)][len(history) :]


def _league_seasons(date: Dates, home: Names, away: Names, given: Ints, winter: bool) -> Ints:
    season, day = given.copy(), date.astype(int)
    pause = np.diff(day, prepend=day[0])
    unbroken = _overdue(day, pause)
    cuts = np.flatnonzero((pause >= BREAK) | unbroken | np.diff(given == UNKNOWN, prepend=given[0] != UNKNOWN))
    for start, end in zip(cuts, [*cuts[1:], len(day)], strict=True):
        if given[start] != UNKNOWN:
            continue
        opening = date[start].item()
        year = opening.year - (winter and opening.month < 7)
        if start == 0:
            follows = end < len(day) and pause[end] < BREAK and given[end] != UNKNOWN
            season[:end] = given[end] if follows else year
            continue
        current = np.flatnonzero(season[:start] == season[start - 1])
        soon = slice(start, np.searchsorted(day, day[min(start + NEWCOMER_WITHIN, end) - 1], side="right"))
        newcomer = bool({*home[soon], *away[soon]} - {*home[current], *away[current]})
        age = day[start] - day[current[0]]
        summer = date[start - 1] < np.datetime64(f"{opening.year}-07-01") <= date[start]
        # A club that is new after a short winter break is a respelling, not a promotion.
        promoted = newcomer and (summer or age >= FULL_SEASON or pause[start] >= LONG_BREAK)
        over = age >= (FULL_SEASON if summer else YEAR_GONE)
        new = unbroken[start] or (pause[start] >= BREAK and (winter or promoted or over))
        if new and not winter and year == season[0] == season[start - 1] and given[0] == UNKNOWN:
            season[:start] -= 1  # the data began in the spring of a season
        season[start:end] = max(year, season[start - 1]) if new else season[start - 1]
    return season


def _overdue(day: Ints, pause: Ints) -> Bools:
    """Where play goes on for too long without a break, a season starts after its longest late pause."""
    starts = np.zeros(len(day), dtype=bool)
    stretches = np.flatnonzero(pause >= BREAK)
    for start, end in zip([0, *stretches], [*stretches, len(day)], strict=True):
        while day[end - 1] - day[start] > LONGEST_SEASON:
            age = day[start:end] - day[start]
            late = np.flatnonzero((age > 200) & (age <= LONGEST_SEASON))
            start += late[np.lexsort((abs(age[late] - 364), -pause[start + late]))[0]]
            starts[start] = True
    return starts
