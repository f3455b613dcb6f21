"""Recent results."""

import numpy as np
from pydantic import Field

from simulator import Bools, FeatureSet, Fixtures, Floats, Ints, Results

from .clubs import Clubs
from .sides import PARTS, Sides, clubs_of, grown, moved_on, parts_of, tally_of, unknown_sides
from .standings import NEUTRAL

_TALLY = ("points", "goals_for", "goals_against")
NAMES = (
    *(f"{kind}_{name}" for kind in ("form", "venue_form", "weighted", "venue_weighted") for name in _TALLY),
    "winning_streak",
    "unbeaten_streak",
    "losing_streak",
    "rest_days",
)
FULL_REST = 14
# A club's fixture is the number club × CLUB_APART + day, so in a sorted list its previous one comes just before it.
CLUB_APART = 10**6
NONE_LISTED: Ints = np.array([-CLUB_APART])


class Form(FeatureSet):
    """Points and goals per game over the last matches and exponentially weighted; streaks; rest days."""

    cacheable = True
    meanings = {
        "form_points": "Points per game over the last `matches`",
        "form_goals_for": "Goals scored per game over the last `matches`",
        "form_goals_against": "Goals conceded per game over the last `matches`",
        "weighted_points": "Points per game, recent matches counting more",
        "weighted_goals_for": "Goals scored per game, recent matches counting more",
        "weighted_goals_against": "Goals conceded per game, recent matches counting more",
        "venue_*": "As without `venue_`, counting only matches at this venue",
        "winning_streak": "Wins in a row",
        "unbeaten_streak": "Matches in a row without a defeat",
        "losing_streak": "Defeats in a row",
        "rest_days": "Days since its last match, at most 14",
    }

    matches: int = Field(default=6, ge=1, le=100, description="How many matches count as recent.")
    half_life: float = Field(default=12, gt=0, description="In matches, of the weighted averages.")

    def start(self) -> None:
        self.weighted = Clubs(np.tile(NEUTRAL, PARTS), better=[1, 1, -1] * PARTS, carry=0.85)
        self.recent = np.empty((0, PARTS, self.matches, 3))  # [club, part, match, tally]
        self.streaks, self.last_day = np.empty((0, 3)), np.empty(0, int)
        self.listed = NONE_LISTED  # the fixtures that have been read, and whose results are still to come
        self.round: tuple[int, bool] | None = None

    def read(self, fixtures: Fixtures) -> Sides:
        clubs = self.weighted.meet(fixtures)
        size = len(self.weighted.state)
        self.recent, self.streaks = grown(self.recent, size, np.nan), grown(self.streaks, size, 0)
        self.last_day = grown(self.last_day, size, -(10**6))
        starters = self.weighted.starters
        absent = starters[self.weighted.unknown[starters]]
        self.recent[absent], self.streaks[absent] = np.nan, 0
        parts = parts_of(fixtures)
        weighted = self._weighted()[clubs, parts]
        recent = _mean(self.recent[clubs, parts], weighted)
        rest = self._rest(clubs, fixtures.date.astype(int))
        return Sides(NAMES, np.concatenate([*recent, *weighted, self.streaks[clubs], rest[..., None]], axis=2))

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        clubs = clubs_of(fixtures)
        lacking = np.concatenate([np.isnan(self.recent[clubs, part]) for part in parts_of(fixtures)], axis=3)
        too_few, none = lacking[:, :, 0], lacking[:, :, -1]
        no_last = none[..., :1] & (self._rest(clubs, fixtures.date.astype(int))[..., None] == FULL_REST)
        return unknown_sides(NAMES, np.concatenate([too_few, none, none[..., :3], no_last], axis=2))

    def update(self, results: Results) -> None:
        clubs, tally, weighted = clubs_of(results), tally_of(results), self._weighted()
        parts = parts_of(results)
        self.recent[clubs, parts] = moved_on(self.recent[clubs, parts], tally)
        before = weighted[clubs, parts]
        weighted[clubs, parts] = before + (1 - 0.5 ** (1 / self.half_life)) * (tally - before)
        points = tally[..., 0]
        self.streaks[clubs] = (self.streaks[clubs] + 1) * np.stack([points == 3, points > 0, points == 0], axis=2)
        self.last_day[clubs] = results.date.astype(int)
        self.listed = NONE_LISTED

    def _weighted(self) -> Floats:
        return self.weighted.state.reshape(-1, PARTS, 3)

    def _rest(self, clubs: Ints, days: Ints) -> Floats:
        """A second match in one round is counted from the first, which the fixture list shows."""
        # A fixture of an earlier round that brought no result was not played.
        if _round_of(days[0]) != self.round:
            self.round, self.listed = _round_of(days[0]), NONE_LISTED
        fixtures = clubs * CLUB_APART + days
        self.listed = np.sort(np.append(self.listed, fixtures))
        since_listed = fixtures - self.listed[self.listed.searchsorted(fixtures) - 1]
        return np.minimum(np.minimum(since_listed, days - self.last_day[clubs]), FULL_REST).astype(float)


def _round_of(day: int) -> tuple[int, bool]:
    """The week, and whether it is Tuesday to Thursday. Day 1 was a Friday."""
    week, since_friday = divmod(int(day) - 1, 7)
    return week, since_friday >= 4


def _mean(recent: Floats, otherwise: Floats) -> Floats:
    """Over the matches, of [..., match, tally]. The tallies are whole, so the order of adding does not matter."""
    each = np.ones(recent.shape[-2])
    known = (~np.isnan(recent[..., 0]) @ each)[..., None]
    return np.where(known > 0, each @ np.fmax(recent, 0) / np.maximum(known, 1), otherwise)
