"""Which of our matches each of their rows is.

A name is the club that plays on the same days against the same opponents. First each row proposes its likeliest
match. Then only the proposals stand whose two pairs of clubs are borne out.
"""

import numpy as np
import pandas as pd

from ...core.arrays import Bools, Floats, Ints
from .schedule import NO_SCORE, Schedule, near
from .spelling import ALIKE, OTHER_SIDE, likeness

UNPAIRED = -1
ROUNDS, SURE = 12, 0.9
OTHER_DAY = 0.7  # how likely a match is that lies a day off, against one on the day
PROOF = 10  # points, which pair two names however they are spelt: 2 for a score, 1 for a regular opponent
REGULAR = 3  # matches


def pair_matches(theirs: Schedule, ours: Schedule) -> Ints:
    """Our row for each of theirs, or UNPAIRED. Several of theirs may be one match."""
    if not len(theirs):
        return np.full(len(theirs), UNPAIRED)
    # A fixture list spans a few days of a long history.
    during = np.flatnonzero((theirs.day.min() - 1 <= ours.day) & (ours.day <= theirs.day.max() + 1))
    if not len(during):
        return np.full(len(theirs), UNPAIRED)
    meeting = pd.factorize(theirs.meetings(*theirs.clubs.T))[0]
    _, first, copy_of = np.unique(meeting * 2**20 + theirs.day, return_index=True, return_inverse=True)
    matcher, match = _Matcher(theirs[first], ours[during]), np.full(len(first), UNPAIRED)
    row, found = matcher.borne_out(*matcher.likeliest())
    for _ in range(2):  # a club that is known tells who its opponent is, who tells the next
        if len(row) < len(first):
            row, found = matcher.borne_out(*matcher.implied(row, found))
    match[row] = during[found]
    return match[copy_of]


class _Matcher:
    """Its methods give and take proposals: some of their rows, and our match for each."""

    def __init__(self, theirs: Schedule, ours: Schedule) -> None:
        self.theirs, self.ours = theirs, ours
        keys = pd.factorize(np.concatenate([theirs.keys, ours.keys]))[0]
        self.their_key, self.our_key = keys[: len(theirs.keys)], keys[len(theirs.keys) :]
        self.spelling = likeness(list(theirs.keys), list(ours.keys))
        days, day = np.unique(theirs.day, return_inverse=True)
        self.their_days = _calendar(theirs.clubs, day, len(theirs.names), len(days))
        match, near_day = near(0, ours.day, 0, days)
        self.our_days = _calendar(ours.clubs[match], near_day, len(ours.names), len(days))

    def likeliest(self) -> tuple[Ints, Ints]:
        """By expectation-maximisation, as words are aligned in translation (Brown et al. 1993, model 1).

        A candidate is as likely as its two pairs of clubs, and a pair as likely as all the candidates that make it.
        """
        row, match = self._candidates()
        (home, away), this, that = self._pairs(row, match)
        spelling = self.spelling[this, that].clip(min=0)
        prior = np.where(self.theirs.day[row] == self.ours.day[match], 1, OTHER_DAY)
        prior *= (1 + spelling[home]) * (1 + spelling[away])
        prior[(spelling[home] >= ALIKE) & (spelling[away] >= ALIKE)] *= 100
        chance = _shares(prior, row)
        for _ in range(ROUNDS):
            if (chance == 1).all():
                break
            votes = np.bincount(home, chance, len(this)) + np.bincount(away, chance, len(this))
            chance = _shares(prior * votes[home] * votes[away], row)
            alive = chance > 1e-4
            row, match, home, away = (each[alive] for each in (row, match, home, away))
            prior, chance = prior[alive], chance[alive]
        return row[chance > SURE], match[chance > SURE]

    def implied(self, row: Ints, match: Ints) -> tuple[Ints, Ints]:
        """For each row, the one match within a day in which most of its clubs play, as paired or else as named."""
        theirs, ours = self.theirs, self.ours
        _, this, that = self._pairs(row, match)
        left = np.setdiff1d(np.arange(len(theirs.names)), this)
        at, namesake = near(self.their_key[left], 0, self.our_key, 0)
        this, that, found = np.append(this, left[at]), np.append(that, namesake), []
        for side in range(2):
            rows, pair = near(theirs.clubs[:, side], 0, this, 0)
            at, matches = near(that[pair], theirs.day[rows], ours.clubs[:, side], ours.day)
            found.append(rows[at] * len(ours) + matches)
        candidate, clubs = np.unique(np.concatenate(found), return_counts=True)
        row, match = np.divmod(candidate, len(ours))
        best = _shares(100.0 ** (2 * clubs + (theirs.day[row] == ours.day[match])), row) > SURE
        return row[best], match[best]

    def borne_out(self, row: Ints, match: Ints) -> tuple[Ints, Ints]:
        """A proposal that falls takes its support from the others, so this goes on until none falls."""
        pair, this, that = self._pairs(row, match)
        spelling, same_name = self.spelling[this, that], self.their_key[this] == self.our_key[that]
        names_another = np.isin(self.their_key, self.our_key)[this] & ~same_name
        alike = (spelling >= ALIKE) & ~names_another
        both_resemble = ((spelling >= ALIKE / 2) & ~names_another)[pair].all(axis=0)
        # A club cannot play twice in two days: where both clubs play, it is one match or they are two clubs.
        both_play = np.bitwise_count(self.their_days[this] & self.our_days[that]).sum(axis=1)
        scored = (self.theirs.score[row] != NO_SCORE) & (self.ours.score[match] != NO_SCORE)
        same_score = scored & (self.theirs.score[row] == self.ours.score[match])
        plausible = same_score | (~scored & (self.theirs.day[row] == self.ours.day[match]))
        standing = np.ones(len(row), bool)

        def count(rows: Bools) -> Ints:
            return np.bincount(pair[np.broadcast_to(rows & standing, pair.shape)], minlength=len(this))

        while True:
            agree = count(standing)
            points = 2 * count(same_score) + count((agree >= REGULAR)[pair[::-1]])
            proven = (points >= PROOF) & (agree >= 0.85 * both_play) & (count(same_score) >= 0.7 * count(scored))
            possible = (2 * agree >= both_play) & (spelling != OTHER_SIDE) & ~names_another
            # A name that is also paired with a club that it resembles more is not this one.
            likest = np.zeros(len(self.theirs.names))
            np.maximum.at(likest, this[agree > 0], spelling[agree > 0])
            possible &= (likest[this] < ALIKE) | (spelling >= likest[this])
            known = proven | (possible & (same_name | (alike & (count(both_resemble) > 0))))
            inferred = possible & ((agree > 1) | ((alike | (count(plausible) > 0)) & (agree == both_play)))
            stands = standing & known[pair].any(axis=0) & (known | inferred)[pair].all(axis=0)
            if (stands == standing).all():
                return row[stands], match[stands]
            standing = stands

    def _candidates(self) -> tuple[Ints, Ints]:
        """Our matches within a day of each row: that of the two likest names, or else all that its score allows."""
        theirs, ours = self.theirs, self.ours
        likest = np.where(
            self.spelling.max(axis=1) >= ALIKE, self.our_key[self.spelling.argmax(axis=1)], self.their_key
        )
        meeting = np.array([len(theirs.keys) + len(ours.keys), 1])
        found = [near(likest[theirs.clubs] @ meeting, theirs.day, self.our_key[ours.clubs] @ meeting, ours.day)]
        rest = np.setdiff1d(np.arange(len(theirs)), found[0][0])
        scored, unscored = rest[theirs.score[rest] != NO_SCORE], rest[theirs.score[rest] == NO_SCORE]
        for rows, key, our_key in (
            (scored, theirs.score[scored], ours.score),
            (scored, NO_SCORE, ours.score),
            (unscored, 0, 0),
        ):
            at, match = near(key, theirs.day[rows], our_key, ours.day)
            found.append((rows[at], match))
        row, match = np.concatenate(found, axis=1)
        return row, match

    def _pairs(self, row: Ints, match: Ints) -> tuple[Ints, Ints, Ints]:
        """Each proposal's pairs of clubs, as [side, proposal], and their club and ours in each pair."""
        size = len(self.ours.names)
        pair, distinct = pd.factorize((self.theirs.clubs[row] * size + self.ours.clubs[match]).T.ravel())
        return pair.reshape(2, -1), distinct // size, distinct % size


def _shares(weight: Floats, row: Ints) -> Floats:
    return np.asarray(weight / np.bincount(row, weight)[row])


def _calendar(clubs: Ints, day: Ints, club_count: int, day_count: int) -> Ints:
    """For each club, a bit for each day on which it plays."""
    bits = np.zeros((club_count, day_count // 64 + 1), np.uint64)
    np.bitwise_or.at(bits, (clubs, day[:, None] // 64), np.uint64(1) << (day[:, None] % 64).astype(np.uint64))
    return bits
