"""Chances made and allowed."""

import numpy as np
from pydantic import Field

from simulator import Bools, FeatureSet, Fixtures, Results

from .clubs import Clubs
from .sides import STATISTICS, TYPICAL, Sides, completed, unknown_sides

NAMES = tuple(f"{name}_{way}" for way in ("for", "against") for name in STATISTICS[1:])


class Shots(FeatureSet):
    """Shots, shots on target, corners and xG per match, for and against, exponentially weighted."""

    cacheable = True
    rests_on = {"xg": "home_xg"}
    meanings = {
        "*_for": "Its own, per match, recent matches counting more",
        "*_against": "Its opponents', per match, recent matches counting more",
    }

    half_life: float = Field(default=12, gt=0, description="In matches.")

    def start(self) -> None:
        self.clubs = Clubs(np.tile(TYPICAL[1:], 2), better=np.repeat([1, -1], 4), carry=0.9)

    def read(self, fixtures: Fixtures) -> Sides:
        clubs = self.clubs.meet(fixtures)
        return Sides(NAMES, self.clubs.state[clubs])

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        return unknown_sides(NAMES, np.tile(self.clubs.unseen(fixtures)[..., 1:], 2))

    def update(self, results: Results) -> None:
        clubs, recorded = self.clubs.see(results)
        made, state = completed(recorded)[..., 1:], self.clubs.state
        state[clubs] += (1 - 0.5 ** (1 / self.half_life)) * (np.concatenate([made, made[::-1]], axis=2) - state[clubs])
