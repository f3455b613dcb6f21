"""What the matcher found, in words: the pairs of names, and why a row was left out."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from ...core.arrays import Bools, Ints, Names, starts_of_runs
from ...core.dataset import Matches
from .matcher import UNPAIRED, pair_matches
from .schedule import NO_SCORE, Schedule, near
from .spelling import is_other_side

FEW = 10  # rows. In a longer list with no match at all, a resemblance is chance
FEWEST_SCORES = 3  # for their differing to show that a league is another
MOVED_BY = 120  # days, at the most, for a match on another date to be pointed out


@dataclass(frozen=True)
class Pairing:
    """`match` is our row for each of theirs, or UNPAIRED. `namesakes` has it for the rows that only look like it."""

    theirs: Schedule
    ours: Schedule
    match: Ints
    namesakes: dict[int, int] = field(default_factory=dict)

    @classmethod
    def of(cls, theirs: Schedule, ours: Schedule) -> Self:
        return cls(theirs, ours, pair_matches(theirs, ours))

    @property
    def paired(self) -> Bools:
        return np.asarray(self.match != UNPAIRED)

    @cached_property
    def _clubs(self) -> tuple[Ints, Ints]:
        return self.theirs.clubs[self.paired].ravel(), self.ours.clubs[self.match[self.paired]].ravel()

    def without_namesakes(self, league: Names, ours: Matches) -> Self:
        """A women's or youth match may have the names and the weekend of the men's. Its `league` or scores tell."""
        rows, match = np.flatnonzero(self.paired), self.match[self.paired]
        code, names = pd.factorize(league[rows])
        other = np.array([is_other_side(name) for name in names], bool)[code]
        # Only a league with a country has a name that says what it is.
        other[other] = [bool(ours.country[at]) and not is_other_side(ours.league[at]) for at in match[other]]
        this, that = self.theirs.score[rows], self.ours.score[match]
        scored = (this != NO_SCORE) & (that != NO_SCORE)
        compared, same = np.bincount(code, scored), np.bincount(code, scored & (this == that))
        other |= ((compared >= FEWEST_SCORES) & (2 * same < compared))[code]
        kept = self.match.copy()
        kept[rows[other]] = UNPAIRED
        return replace(self, match=kept, namesakes=dict(zip(rows[other].tolist(), match[other].tolist(), strict=True)))

    def clubs(self) -> list[dict[str, Any]]:
        """Each pair of names, and in how many matches it was found."""
        return counted_pairs(self.theirs.names[self._clubs[0]], self.ours.names[self._clubs[1]])

    def left_out(self, league: Names, our_league: Names) -> dict[int, str]:
        """Why, for the rows that should have been paired. A league that we lack has one reason, at its first row."""
        misses, lacking = self.near_misses(), ~np.isin(np.arange(len(self.ours)), self.match)
        code, our_code, reasons = pd.factorize(league)[0], pd.factorize(our_league)[0], {}
        for own in (code == each for each in np.unique(code)):
            rows = np.flatnonzero(own & ~self.paired).tolist()
            found = {row: misses[row][1] for row in rows if row in misses and lacking[misses[row][0]]}
            if len(rows) == own.sum() and (len(rows) > FEW or len(found) < len(rows)):
                clubs = ", ".join(sorted(set(self.theirs.names[self.theirs.clubs[own].ravel()])))
                reasons[rows[0]] = f"no match of '{league[rows[0]]}' ({len(rows):,}) is in the data. Its clubs: {clubs}"
                continue
            gaps = lacking & np.isin(our_code, our_code[self.match[own & self.paired]])
            beside_a_gap = np.array(rows, int)[near(0, self.theirs.day[rows], 0, self.ours.day[gaps])[0]]
            unclear = dict.fromkeys(beside_a_gap.tolist(), "it is not clear which match it is. Give its clubs aliases")
            reasons |= {row: f"{self.theirs.describe(row)}: {why}" for row, why in (unclear | found).items()}
        return dict(sorted(reasons.items()))

    def near_misses(self) -> dict[int, tuple[int, str]]:
        """For each unpaired row that resembles one of our matches: that match, and what to do about it."""
        rows = np.flatnonzero(~self.paired)
        day, ours = self.theirs.day[rows], self.ours
        home, away = self.our_clubs[self.theirs.clubs[rows]].T
        one_club = "If that is the same match, mend the name or give it an alias"
        searches = [  # the last that finds a match counts
            *((club, ours.clubs[:, side], 1, one_club) for club in (home, away) for side in range(2)),
            (self._meetings(rows), ours.meetings(*ours.clubs.T), MOVED_BY, "If that is the same match, mend the date"),
            (self._meetings(rows), ours.meetings(*ours.clubs.T[::-1]), 1, "Home and away are the other way round"),
        ]
        found = {}
        for key, our_key, days, advice in searches:
            at, match = near(key, day, our_key, ours.day, days)
            order = np.lexsort((abs(day[at] - ours.day[match]), at))
            closest = order[starts_of_runs(at[order])]
            for row, other in zip(rows[at[closest]].tolist(), match[closest].tolist(), strict=True):
                found[row] = other, f"the data has {ours.describe(other)}. {advice}"
        for row, other in self.namesakes.items():
            found[row] = other, f"the data has {ours.describe(other)}, but the league or the scores show other sides"
        return found

    def with_later(self, early: Bools, days: int) -> Self:
        """Rows that are dated `early` may be the next meeting of their two clubs, within so many days."""
        rows, ours, half = np.flatnonzero(early & ~self.paired), self.ours, days // 2
        meetings = ours.meetings(*ours.clubs.T)
        at, later = near(self._meetings(rows), self.theirs.day[rows] + days - half, meetings, ours.day, half)
        match = self.match.copy()
        match[rows[at[::-1]]] = later[::-1]
        return replace(self, match=match)

    def _meetings(self, rows: Ints) -> Ints:
        return self.ours.meetings(*self.our_clubs[self.theirs.clubs[rows]].T)

    @cached_property
    def our_clubs(self) -> Ints:
        """For each of their clubs: as it was paired, else the one of the same name, else UNPAIRED."""
        named = {key: club for club, key in enumerate(self.ours.keys)}
        clubs = np.array([named.get(key, UNPAIRED) for key in self.theirs.keys], int)
        clubs[self._clubs[0]] = self._clubs[1]
        return clubs


def counted_pairs(theirs: Names, ours: Names) -> list[dict[str, Any]]:
    counts = sorted(Counter(zip(theirs, ours, strict=True)).items())
    return [{"theirs": this, "ours": that, "matches": count} for (this, that), count in counts]
