"""Ratings, which allow for the strength of the opponent. Each is relative to the club's own league."""

import numpy as np
from pydantic import Field

from simulator import Bools, FeatureSet, Fixtures, Floats, Ints, Results

from .clubs import Clubs
from .sides import HOME_AND_AWAY, STATISTICS, TYPICAL, Sides, add_by_league, completed, grown, unknown_sides

RATED = tuple(f"{name}_{speed}" for speed in ("slow", "fast") for name in STATISTICS)
NAMES = (*("elo", "pi", "pi_venue", *RATED), *(f"{name}_{end}" for end in ("attack", "defence") for name in RATED))
TOTALS = tuple(f"{name}_total" for name in RATED)
# The columns of a club's state.
ELO, PI, ATTACK, DEFENCE = 0, slice(1, 3), slice(3, 3 + len(RATED)), slice(3 + len(RATED), None)
# A statistic with less noise can be followed more closely.
PACE = np.array([1.0, 2.0, 1.5, 1.3, 1.4])
HOME_EDGE = np.log(TYPICAL) + HOME_AND_AWAY * 0.12
ELO_AT_HOME = 70
ROAMING_DOUBT = 1.0  # national teams play rarely, so each match counts for more
SIDE = np.array([[0], [1]])


class Ratings(FeatureSet):
    """Elo, pi-ratings, and attack and defence ratings for goals, shots, shots on target, corners and xG."""

    cacheable = True
    rests_on = {"xg": "home_xg"}
    meanings = {
        "elo": "Elo rating, from 1500",
        "pi": "The mean of its home and away pi-ratings",
        "pi_venue": "Its pi-rating at this venue",
        "*_attack": "How much more of this statistic it makes than the league, as a logarithm",
        "*_defence": "How much less of this statistic it allows than the league, as a logarithm",
        "*_total": "Both attacks less both defences: how open the match should be",
        "*_slow": "Attack + defence in this statistic, changing slowly",
        "*_fast": "Attack + defence in this statistic, changing fast",
        "league_home_advantage": "The logarithm of the league's home goals over its away goals",
        "league_goals": "The sum of the logarithms of the league's home and away goals",
        "league_draws": "The league's share of draws",
    }

    elo_k: float = Field(default=7, gt=0, description="Elo's step, which is multiplied by 1 + the goal margin.")
    pi_rate: float = Field(default=0.05, gt=0, le=1, description="How fast a pi-rating follows its errors.")
    pi_spill: float = Field(default=0.8, ge=0, le=1, description="The share of that change made at the other venue.")
    slow: float = Field(default=0.015, gt=0, le=0.2, description="The step of the slow attack and defence ratings.")
    fast: float = Field(default=0.05, gt=0, le=0.2, description="The step of the fast ones.")
    carry: float = Field(default=0.92, ge=0, le=1, description="How much of a rating is kept over the summer.")
    summer: float = Field(
        default=0.5, ge=0, le=3, description="The extra step at a season's start; double for arrivals."
    )

    def start(self) -> None:
        self.clubs = Clubs([1500, 0, 0] + [0, 0] * len(RATED), carry=self.carry, centred=True)
        self.steps = np.outer([self.slow, self.fast], PACE).ravel()
        self.doubt = np.empty(0)  # about each club; it fades as the season goes on
        self.levels = np.empty((0, 2, len(STATISTICS)))  # [league, side]: the log of an average side's statistic
        self.matches, self.draws = np.empty(0), np.empty(0)

    def read(self, fixtures: Fixtures) -> Sides:
        clubs, leagues = self.clubs.meet(fixtures), fixtures.league_id
        if len(starters := self.clubs.starters):
            self.doubt = grown(self.doubt, len(self.clubs.state), 0)
            self.doubt[starters] = self.summer * (1 + self.clubs.arrived[starters])
        size = int(leagues.max()) + 1
        self.levels, self.matches = grown(self.levels, size, HOME_EDGE), grown(self.matches, size, 30)
        self.draws = grown(self.draws, size, 0.27)
        state, (home_level, away_level) = self.clubs.state[clubs], self.levels[leagues, :, 0].T
        attack, defence, pi = state[..., ATTACK], state[..., DEFENCE], state[..., PI]
        venue = _at_venue(pi, fixtures.neutral)[..., None]
        values = [state[..., :1], (pi[..., :1] + pi[..., 1:]) / 2, venue, attack + defence, state[..., 3:]]
        others = dict(zip(TOTALS, (attack - defence).sum(axis=0).T, strict=True))
        others |= {"league_home_advantage": home_level - away_level, "league_goals": home_level + away_level}
        others["league_draws"] = self.draws[leagues]
        return Sides(NAMES, np.concatenate(values, axis=2), others)

    def unknown(self, fixtures: Fixtures) -> dict[str, Bools]:
        unseen = self.clubs.unseen(fixtures)
        rated = np.tile(unseen, 2)
        sides = np.concatenate([unseen[..., [0, 0, 0]], rated, rated, rated], axis=2)
        return unknown_sides(NAMES, sides) | dict(zip(TOTALS, (rated[0] | rated[1]).T, strict=True))

    def update(self, results: Results) -> None:
        clubs, recorded = self.clubs.see(results)
        made = completed(recorded)
        state, leagues, margin = self.clubs.state[clubs], results.league_id, made[0, :, 0] - made[1, :, 0]
        change, neutral = np.empty_like(state), results.neutral
        change[..., ELO] = HOME_AND_AWAY * self._elo(
            state[0, :, ELO] - state[1, :, ELO] + ELO_AT_HOME * ~neutral, margin
        )
        change[..., PI] = self._pi(_at_venue(state[..., PI], neutral), margin, neutral)
        surprise = self._surprise(state, leagues, made, neutral)
        change[..., ATTACK], change[..., DEFENCE] = self.steps * surprise, -self.steps * surprise[::-1]
        doubt = np.maximum(self.doubt[clubs], ROAMING_DOUBT * self.clubs.roams[clubs])
        self.clubs.state[clubs], self.doubt[clubs] = state + change * (1 + doubt[..., None]), 0.9 * doubt
        self._follow_leagues(leagues, surprise[..., : len(STATISTICS)])
        np.add.at(self.draws, leagues, ((margin == 0) - self.draws[leagues]) / 1500)

    def _elo(self, lead: Floats, margin: Floats) -> Floats:
        """The home side's gain: k (1 + |margin|) (result − expected), as in Hvattum and Arntzen (2010)."""
        expected = 1 / (1 + 10 ** (-lead / 400))
        return np.asarray(self.elo_k * (1 + np.abs(margin)) * ((1 + np.sign(margin)) / 2 - expected))

    def _pi(self, ratings: Floats, margin: Floats, neutral: Bools) -> Floats:
        """Constantinou and Fenton (2013): r is worth 10^(|r|/3) − 1 goals; an error e counts 3 log10(1 + e)."""
        error = margin - np.subtract(*_goals(ratings))
        step = self.pi_rate * 3 * np.copysign(np.log10(1 + np.abs(error)), error)
        shares = np.where(neutral[:, None], (1 + self.pi_spill) / 2, [[[1, self.pi_spill]], [[self.pi_spill, 1]]])
        return np.asarray(HOME_AND_AWAY[..., None] * step[:, None] * shares)

    def _surprise(self, state: Floats, leagues: Ints, made: Floats, neutral: Bools) -> Floats:
        """The Poisson gradient for log E[made] = league level + attack − opponent's defence, per average match."""
        level = np.exp(self.levels[leagues, SIDE])
        average = (level[0] + level[1]) / 2
        level[:, neutral] = average[neutral]
        made, level = (np.concatenate([each / average] * 2, axis=2) for each in (made, level))
        surprise: Floats = made - level * np.exp(state[..., ATTACK] - state[::-1, :, DEFENCE])
        return np.minimum(np.maximum(surprise, -3), 3)

    def _follow_leagues(self, leagues: Ints, surprise: Floats) -> None:
        """A running mean over about a season, which soon follows a change in how shots are counted."""
        count = np.bincount(leagues, minlength=len(self.matches))
        self.matches = np.maximum(np.minimum(self.matches + count, 300), count)
        add_by_league(self.levels, leagues, surprise.swapaxes(0, 1) / self.matches[leagues, None, None])


def _at_venue(pi: Floats, neutral: Bools) -> Floats:
    """From pi-ratings [side, match, at home or away]. On neutral ground a side has the mean of its two."""
    return np.where(neutral, (pi[..., 0] + pi[..., 1]) / 2, [pi[0, :, 0], pi[1, :, 1]])


def _goals(rating: Floats) -> Floats:
    return np.copysign(10 ** (np.abs(rating) / 3) - 1, rating)
