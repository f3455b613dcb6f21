"""Numbers that a club keeps from season to season, and takes along to another division."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from simulator import Bools, Fixtures, Floats, Ints, Results

from .sides import STATISTICS, clubs_of, grown, recorded

OUTSIDE = -1  # where a club comes from if it was not in the data last season
ARRIVAL_RATE = 0.12
LARGEST_DIVISION, SHORTEST_SEASON = 40, 26  # clubs, and a club's matches


@dataclass
class SeasonEnd:
    """A league as its last season left it."""

    mean: Floats
    spread: Floats


class Clubs:
    """`state[club]`, made ready for a season at the club's first fixture in it.

    A club that stays keeps `carry` of its distance from the league's mean. One that changes division keeps `moved`, and
    is shifted by how earlier arrivals on that route had fared a season later. `better` says which way is good in each
    column. A `centred` state is a rating: every league's mean returns to `start`.

    A club that was not in the data last season keeps nothing, and neither does a league.

    A team `roams`, as national teams do, if its last season had few matches, and those in several leagues or in one too
    large to be a division. It then keeps its state as it is, however long it has been away.
    """

    def __init__(
        self,
        start: ArrayLike,
        better: ArrayLike = 1,
        carry: ArrayLike = 1,
        moved: ArrayLike = 0.6,
        centred: bool = False,
    ) -> None:
        self._start, self._centred = np.asarray(start, dtype=float), centred
        self._better, self._carry, self._moved = np.asarray(better), np.asarray(carry), np.asarray(moved)
        self.state = np.empty((0, len(self._start)))
        self.arrived = np.empty(0, bool)  # new to its league this season
        self.unknown = np.empty(0, bool)  # not in the data last season
        self.roams = np.empty(0, bool)
        self._mixes = np.empty(0, bool)  # has had no fixed company this season
        self._met = np.empty(0, int)  # matches this season
        self._unseen = np.empty((0, len(STATISTICS)), bool)
        self.starters = np.empty(0, int)  # the clubs whose season began with the last fixtures met
        self._league, self._season = np.empty(0, int), np.empty(0, int)
        self._sizes: Counter[tuple[int, int]] = Counter()  # of each league and season, so far
        self._endings: dict[tuple[int, int], SeasonEnd] = {}
        self._latest: dict[int, tuple[int, SeasonEnd | None]] = {}  # each league's season, and how the one before ended
        self._shifts: dict[tuple[int, int], Floats] = {}
        self._travelled: Counter[tuple[int, int]] = Counter()  # by how many clubs each route's shift was learned
        self._arrivals: dict[tuple[int, int], list[tuple[int, int, Floats]]] = {}

    def meet(self, fixtures: Fixtures) -> Ints:
        """The clubs of the fixtures, [side, match]."""
        clubs = clubs_of(fixtures)
        size = int(clubs.max()) + 1
        if size > len(self.state):
            self.state = grown(self.state, size, self._start)
            self.arrived, self.unknown = grown(self.arrived, size, False), grown(self.unknown, size, False)
            self.roams, self._mixes = grown(self.roams, size, False), grown(self._mixes, size, False)
            self._met = grown(self._met, size, 0)
            self._unseen = grown(self._unseen, size, True)
            self._league, self._season = grown(self._league, size, OUTSIDE), grown(self._season, size, -1)
        starting = self._season[clubs] < fixtures.season
        self.starters = clubs[starting]
        if len(self.starters):
            leagues, seasons = fixtures.league_id, fixtures.season
            for match, side in np.argwhere(starting.T).tolist():
                self._enter(int(clubs[side, match]), int(leagues[match]), int(seasons[match]))
        self._met[clubs] += 1
        if np.count_nonzero(elsewhere := self._league[clubs] != fixtures.league_id):
            self._mix(clubs[elsewhere])
        return clubs

    def _mix(self, clubs: Ints) -> None:
        """A team with no last season is taken to roam from the start."""
        self._mixes[clubs] = True
        self.roams[clubs] |= self.unknown[clubs]

    def see(self, results: Results) -> tuple[Ints, Floats]:
        """Note what was recorded of these matches, and give their clubs and those statistics."""
        clubs, made = clubs_of(results), recorded(results)
        self._unseen[clubs] = np.isnan(made)
        return clubs, made

    def unseen(self, fixtures: Fixtures) -> Bools:
        """[side, match, statistic]: whether the club's last match lacks it, or there was none. Goals come first."""
        return self._unseen[clubs_of(fixtures)]

    def _enter(self, club: int, league: int, season: int) -> None:
        origin, last = int(self._league[club]), int(self._season[club])
        if last >= season:
            return
        previous, before = self._latest.get(league, (-1, None))
        if season > previous:
            before = self._ending(league, previous) if previous == season - 1 else None
            self._latest[league] = season, before
        level = self._start if self._centred or before is None else before.mean
        left = self._ending(origin, last) if last == season - 1 else None
        stayed = left is not None and left is before
        roamed = self._mixes[club] and self._met[club] < SHORTEST_SEASON
        self.roams[club], self._mixes[club], self._met[club] = roamed, False, 0
        if roamed:
            distance, stayed = self.state[club] - level, True
        elif left is not None and stayed:
            distance = self._carry * (self.state[club] - left.mean)
        elif left is not None:
            kept = self._moved * (self.state[club] - left.mean)
            # A club that was above its league's mean has gone up.
            guess = -1.4 * np.sign((kept * self._better / (left.spread + 1e-9)).sum()) * left.spread
            distance = self._arrive(club, origin, league, season, kept, guess)
        elif before is not None:
            distance = self._arrive(club, OUTSIDE, league, season, 0 * level, -0.7 * before.spread)
        else:
            distance = 0 * level
        self.state[club], self.arrived[club] = level + distance, not stayed
        self.unknown[club] = left is None and not roamed
        self._unseen[club] |= self.unknown[club]
        self._league[club], self._season[club] = league, season
        self._sizes[league, season] += 1
        if self._sizes[league, season] > LARGEST_DIVISION:
            self._mix(np.flatnonzero((self._league == league) & (self._season == season)))

    def _arrive(self, club: int, origin: int, league: int, season: int, kept: Floats, guess: Floats) -> Floats:
        self._arrivals.setdefault((league, season), []).append((club, origin, kept))
        return kept + self._shifts.setdefault((origin, league), guess * self._better)

    def _ending(self, league: int, season: int) -> SeasonEnd:
        if (league, season) not in self._endings:
            members = self.state[(self._league == league) & (self._season == season)]
            ending = self._endings[league, season] = SeasonEnd(members.mean(axis=0), members.std(axis=0))
            for club, origin, kept in self._arrivals.pop((league, season), []):
                shift = self._shifts[origin, league]
                self._travelled[origin, league] += 1
                # The first guess may even point the wrong way, so it counts as only two clubs.
                rate = max(ARRIVAL_RATE, 1 / (2 + self._travelled[origin, league]))
                shift += rate * (self.state[club] - ending.mean - kept - shift)
        return self._endings[league, season]
