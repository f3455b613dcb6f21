"""Bets settle on 90 minutes, but some tables give the score after extra time or a shoot-out."""

from dataclasses import replace

import numpy as np

from ...core.dataset import INEXACT, PLAYED, UNPLAYED, Dataset

WENT_ON = "went_to_extra_time"  # a fact: 1 where the score as it was read includes extra time or a shoot-out
LATE_GOALS = ("home_extra_time_goals", "away_extra_time_goals")
TWO_LEGS = np.timedelta64(35, "D")


def after_ninety_minutes(data: Dataset) -> Dataset:
    """Safe to repeat, as after a join."""
    if data.facts.keys() >= set(LATE_GOALS) and data.played.any():
        data = _without_extra_goals(data)
    return _drawn_after_ninety(data) if WENT_ON in data.facts else data


def with_unsettled_noted(data: Dataset) -> Dataset:
    """The prices stay, since their absence would tell a pick how the match went."""
    if data.facts.keys().isdisjoint(INEXACT.values()):
        return data
    void = np.zeros(len(data), bool)
    for listing, quotes in data.quotes.items():
        void[quotes.match] |= (data.played & ~data.settles(listing.market))[quotes.match]
    reason = (
        "its score is known only in part, so bets that need all of it are void. That depends on how the match "
        "went, and skews their yield. Give the score after 90 minutes"
    )
    return replace(data, notes=(*data.notes, *(data.note("unsettled", row, reason) for row in np.flatnonzero(void))))


def _without_extra_goals(data: Dataset) -> Dataset:
    facts = dict(data.facts)
    late = np.array([facts.pop(name).values for name in LATE_GOALS])
    home, away = np.array([data.home_goals, data.away_goals]) - late
    known = np.minimum(home, away) >= 0
    if WENT_ON in facts:
        facts[WENT_ON] = facts[WENT_ON]._replace(values=np.where(known, np.nan, facts[WENT_ON].values))
    notes = [note for note in data.notes if note.kind != "extra-time"]
    for row in np.flatnonzero(known & (late.sum(axis=0) > 0)):
        notes.append(data.note("ninety", row, f"it was {home[row]:g}-{away[row]:g} after 90 minutes, which counts"))
    home, away = np.where(known, home, data.home_goals), np.where(known, away, data.away_goals)
    data = replace(data, home_goals=home, away_goals=away, facts=facts, notes=tuple(notes))
    return data[~(np.isnan(home) & ~np.isnan(late.sum(axis=0)))]  # goals of a match that the results lack


def _drawn_after_ninety(data: Dataset) -> Dataset:
    """A single match goes on only when it is level. A second leg may go on at any score."""
    facts, notes = dict(data.facts), list(data.notes)
    went_on = facts.pop(WENT_ON)
    home, away, status = data.home_goals.copy(), data.away_goals.copy(), data.status.copy()
    inexact = facts[INEXACT["total"]].values.copy() if INEXACT["total"] in facts else np.zeros(len(data))
    for row in np.flatnonzero((went_on.values == 1) & (status == PLAYED)):
        recent = slice(*data.date.searchsorted([data.date[row] - TWO_LEGS, data.date[row]]))
        reverse = (data.home[recent] == data.away[row]) & (data.away[recent] == data.home[row])
        if (reverse & (data.league[recent] == data.league[row])).any() and home[row] + away[row]:
            home[row], away[row], status[row] = np.nan, np.nan, UNPLAYED
            notes.append(data.note("void", row, "a second leg that went on: the score after 90 minutes cannot be told"))
            continue
        home[row] = away[row] = min(home[row], away[row])
        inexact[row] = home[row] > 0
        others = ", and bets on the number of goals are void" if inexact[row] else ""
        notes.append(data.note("ninety", row, f"it was level after 90 minutes, so it counts as a draw{others}"))
    if inexact.any():
        facts[INEXACT["total"]] = went_on._replace(values=inexact)
    return replace(data, home_goals=home, away_goals=away, status=status, facts=facts, notes=tuple(notes))
