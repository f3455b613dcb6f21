"""How far the season has come, and who is new to the league."""

from collections import defaultdict

import numpy as np
from pydantic import Field

from simulator import LEAGUE_COUNTRIES, FeatureSet, Fixtures, Ints, Results

from .sides import Sides, clubs_of, grown

OF_EACH_CLUB = {
    "new_to_league": "1 if it was not in this league last season, else 0",
    "promoted": "1 if it came up from a lower division for this season, else 0",
    "relegated": "1 if it came down from a higher division for this season, else 0",
}
LONGEST_ROUND = 3  # days from Friday to Monday
UP, DOWN, NOT_KNOWN = (1.0, 0.0), (0.0, 1.0), (np.nan, np.nan)  # as promoted and relegated


class Calendar(FeatureSet):
    """The round of the season, and whether a club is newly promoted or relegated."""

    cacheable = True
    counts_awarded = True
    allows_missing = True
    named_only = True
    meanings = OF_EACH_CLUB | {"round": "Which match of the season this is, for the club that has played more"}

    divisions: list[list[str]] = Field(
        default=[], description="Each country's leagues from the top down. Football-Data's codes are known."
    )

    def start(self) -> None:
        usual = defaultdict(list)
        for league, country in LEAGUE_COUNTRIES.items():
            usual[country].append(league)
        self.ladders = {league: ladder for ladder in (*usual.values(), *self.divisions) for league in ladder}
        self.members: dict[tuple[str, int], dict[int, None]] = {}  # of each league and season; no set, to resume
        self.season, self.played = np.empty(0, int), np.empty(0)
        self.arrival = np.empty((0, len(OF_EACH_CLUB)))
        self.listed = np.empty(0, int)  # the day of each club's last fixture
        self.latest = -(10**6)  # the day of the last result

    def read(self, fixtures: Fixtures) -> Sides:
        clubs, days = clubs_of(fixtures), fixtures.date.astype(int)
        size = int(clubs.max()) + 1
        self.season, self.played = grown(self.season, size, -1), grown(self.played, size, 0)
        self.arrival, self.listed = grown(self.arrival, size, np.nan), grown(self.listed, size, -(10**6))
        for side, match in np.argwhere(self.season[clubs] < fixtures.season).tolist():
            self._enter(int(clubs[side, match]), fixtures.league[match], int(fixtures.season[match]))
        rounds = (self.played[clubs] + self._awaited(clubs, days)).max(axis=0) + 1
        self.listed[clubs] = days
        return Sides(tuple(OF_EACH_CLUB), self.arrival[clubs], {"round": rounds})

    def update(self, results: Results) -> None:
        clubs = clubs_of(results)
        self.played[clubs] += self.season[clubs] == results.season
        self.latest = max(self.latest, int(results.date.astype(int).max()))

    def _awaited(self, clubs: Ints, days: Ints) -> np.ndarray:
        """Whether a club has an earlier fixture in this matchday, whose result is still to come."""
        listed = self.listed[clubs]
        return np.asarray((self.latest < listed) & (listed < days) & (days - listed <= LONGEST_ROUND))

    def _enter(self, club: int, league: str, season: int) -> None:
        self.season[club], self.played[club] = season, 0
        self.members.setdefault((league, season), {})[club] = None
        before = self.members.get((league, season - 1))
        if before is not None and club in before:
            self.arrival[club] = 0
        else:
            self.arrival[club] = np.nan if before is None else 1, *self._move(club, league, season - 1)
            if self.arrival[club, 1:].sum() == 1:
                self.arrival[club, 0] = 1

    def _move(self, club: int, league: str, last_season: int) -> tuple[float, float]:
        ladder = self.ladders.get(league, [])
        seen = {each: self.members[each, last_season] for each in ladder if (each, last_season) in self.members}
        for origin, members in seen.items():
            if club in members:
                return UP if ladder.index(origin) > ladder.index(league) else DOWN
        if league not in seen:
            return NOT_KNOWN
        # The club was in no league of the data, so it came from the side on which the data ends.
        tier = ladder.index(league)
        if tier == 0 or ladder[tier - 1] in seen:
            return UP
        return DOWN if seen.keys() & ladder[tier + 1 : tier + 2] else NOT_KNOWN
