"""What a club did in its last few matches, in the terms that betting systems use."""

import numpy as np
from pydantic import Field

from simulator import FeatureSet, Fixtures, Floats, Results

from .sides import PARTS, Sides, clubs_of, goals_of, grown, moved_on, parts_of

LAST = {
    "last_won": "1 if it won its last match, else 0",
    "last_drew": "1 if it drew its last match, else 0",
    "last_lost": "1 if it lost its last match, else 0",
    "last_points": "Its points from its last match: 3, 1 or 0",
    "last_goals_for": "The goals that it scored in its last match",
    "last_goals_against": "The goals that it conceded in its last match",
    "last_at_home": "1 if it was the home team in its last match, else 0",
}
STREAKS = {
    "drawing_streak": "Draws in a row",
    "winless_streak": "Matches in a row without a win",
    "scoring_streak": "Matches in a row in which it scored",
    "scoreless_streak": "Matches in a row in which it did not score",
    "clean_sheet_streak": "Clean sheets in a row",
}
SHARES = {
    "win_share": "that it won",
    "draw_share": "that it drew",
    "loss_share": "that it lost",
    "btts_share": "in which both teams scored",
    "over_share": "with more goals than `line`",
    "clean_sheet_share": "in which it conceded no goal",
    "scoreless_share": "in which it did not score",
}
NAMES = (*LAST, *STREAKS, *SHARES, *(f"venue_{name}" for name in SHARES))


class Trends(FeatureSet):
    """The last result; streaks; shares of recent matches with both teams scoring, many goals or a clean sheet."""

    cacheable = True
    allows_missing = True
    named_only = True
    meanings = {
        **LAST,
        **STREAKS,
        **{name: f"The share of its last `matches` {which}" for name, which in SHARES.items()},
        **{f"venue_{name}": f"As {name}, counting only matches at this venue" for name in SHARES},
    }

    matches: int = Field(default=5, ge=1, le=100, description="How many matches a share is taken over.")
    line: float = Field(default=2.5, ge=0, description="The number of goals that `over_share` counts from.")

    def start(self) -> None:
        self.last, self.streaks = np.empty((0, len(LAST))), np.empty((0, len(STREAKS)))
        self.recent = np.empty((0, PARTS, self.matches, len(SHARES)))  # [club, part, match, share]
        self.season = np.empty(0, int)  # of each club's last match

    def read(self, fixtures: Fixtures) -> Sides:
        clubs = clubs_of(fixtures)
        size = int(clubs.max()) + 1
        self.last, self.streaks = grown(self.last, size, np.nan), grown(self.streaks, size, np.nan)
        self.recent, self.season = grown(self.recent, size, np.nan), grown(self.season, size, -1)
        absent = clubs[self.season[clubs] < fixtures.season - 1]
        self.last[absent] = self.streaks[absent] = self.recent[absent] = np.nan
        shares = np.ones(self.matches) @ self.recent[clubs, parts_of(fixtures)] / self.matches
        return Sides(NAMES, np.concatenate([self.last[clubs], self.streaks[clubs], *shares], axis=2))

    def update(self, results: Results) -> None:
        clubs, scored = clubs_of(results), goals_of(results)
        conceded = scored[::-1]
        won, drew, lost = scored > conceded, scored == conceded, scored < conceded
        at_home = (clubs == clubs[0]) & ~results.neutral
        blank, clean = scored == 0, conceded == 0
        self.last[clubs] = _columns(won, drew, lost, 3 * won + drew, scored, conceded, at_home)
        self.streaks[clubs] = np.fmax(self.streaks[clubs] + 1, 1) * _columns(drew, ~won, ~blank, blank, clean)
        newest = _columns(won, drew, lost, ~blank & ~clean, scored + conceded > self.line, clean, blank)
        parts = parts_of(results)
        self.recent[clubs, parts] = moved_on(self.recent[clubs, parts], newest)
        self.season[clubs] = results.season


def _columns(*values: np.ndarray) -> Floats:
    """[side, match, value]."""
    return np.array(values, float).transpose(1, 2, 0)
