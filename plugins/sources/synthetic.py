"""An invented league whose true probabilities are known: the demo, and the test bed for efficient markets."""

import itertools
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from simulator import Columns, Floats, Ints, InventedSource, Markets

from .synthetic_prices import InventedPrices

MAX_MATCHES = 1_000_000
KICKOFFS = np.array([750, 900, 900, 900, 1050, 1185], "timedelta64[m]")  # drawn for each match
MOVERS = 3  # up and down each season
SPREAD, DRIFT, SUMMER = 0.2, 0.012, 0.06  # of attack and defence: overall, from round to round, between seasons
BASE, HOME_ADVANTAGE = 0.1, 0.27
PLACES = ("Ash", "Bram", "Cold", "Dun", "Elm", "Fern", "Gold", "Hart", "Ivy", "Kings", "Lang", "Marl", "Nor", "Oak")
ENDINGS = ("ford", "wick", "bury", "mouth", "ham", "ton", "field", "bridge", "stead", "dale")


class Synthetic(InventedSource):
    """An invented league: goals are Poisson, given each side's drifting attack and defence."""

    cacheable = True

    leagues: int = Field(default=1, ge=1, le=200, description="Each pair is two divisions of one country.")
    seasons: int = Field(default=8, ge=1, le=200, description="How many seasons.")
    seed: int = Field(default=1, ge=0, description="The same seed gives the same matches.")
    teams: int = Field(default=20, ge=4, le=40, multiple_of=2, description="In each league.")
    start: int = Field(default=2015, ge=1900, le=2200, description="The first season.")
    margin: float = Field(default=1, ge=0, le=3, description="Scales the bookmakers' margins; 0 for none.")
    error: float = Field(default=1, ge=0, le=10, description="Scales their errors; 0 for an efficient market.")
    edge: float = Field(default=0, ge=0, le=0.5, description="Lengthens every early 1X2 home price by this share.")
    truth: bool = Field(default=False, description="Add a bookmaker named truth, who quotes the true fair odds.")

    @property
    def size(self) -> int:
        return self.leagues * self.seasons * self.teams * (self.teams - 1)

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if self.size > MAX_MATCHES:
            raise ValueError(
                f"{self.size:,} matches are over the limit of {MAX_MATCHES:,}. Use fewer leagues, seasons or teams"
            )
        return self

    def invent(self, markets: Markets, wanted: Collection[str]) -> Columns:
        random = np.random.default_rng(self.seed)
        seasons = [season for first in range(0, self.leagues, 2) for season in _country(self, first, random)]
        means, goals, rounds, teams = (
            np.concatenate([getattr(each, name) for each in seasons]) for name in ("means", "goals", "rounds", "teams")
        )
        league, country, year = (
            np.repeat([getattr(each, name) for each in seasons], len(rounds) // len(seasons))
            for name in ("league", "country", "year")
        )
        new_year = (year - 1970).astype("datetime64[Y]").astype("datetime64[D]")
        opening = np.busday_offset(new_year + 218, 0, "forward", "Sat")
        days = 7 * rounds if self.teams <= 22 else 7 * (rounds // 2) + 3 * (rounds % 2)  # with midweek rounds
        on_target = goals + random.poisson(2.4 * means**0.8)
        counts = {
            "goals": goals,
            "shots_on_target": on_target,
            "shots": on_target + random.poisson(6.5 * means**0.55),
            "corners": random.poisson(4.6 * means**0.45),
        }
        prices = InventedPrices(self, markets, wanted, means).columns(random)
        date = opening + days + (random.random(len(year)) < 0.35)
        kickoff = (date + random.choice(KICKOFFS, len(year))).astype("datetime64[s]")
        columns = {"date": date, "kickoff": kickoff, "season": year}
        columns |= {"league": league, "country": country, "home": teams[:, 0], "away": teams[:, 1]}
        for name, both in counts.items():
            columns[f"home_{name}"], columns[f"away_{name}"] = both.T * 1.0
        return {**columns, **prices}


@dataclass
class Season:
    league: str
    country: str
    year: int
    rounds: Ints
    teams: NDArray[np.str_]
    means: Floats  # expected goals, [match, side]
    goals: Ints


def _country(spec: Synthetic, first: int, random: np.random.Generator) -> Iterator[Season]:
    """Up to two divisions in the data, above an unseen one that supplies the newcomers."""
    shown, size, movers = min(2, spec.leagues - first), spec.teams, min(MOVERS, spec.teams // 4)
    suffix = f" {first // 2 + 1}" if first else ""
    names = random.permutation([place + ending + suffix for place, ending in itertools.product(PLACES, ENDINGS)])
    divisions = np.arange((shown + 1) * size).reshape(-1, size)
    tier = -0.25 * np.arange(shown + 1)[:, None, None]
    # Good sides tend to be good at both ends.
    strength = (tier + SPREAD * random.normal(size=(shown + 1, size, 3)) @ [[0.8, 0.8], [0.6, 0], [0, 0.4]]).reshape(
        -1, 2
    )
    for year in range(spec.start, spec.start + spec.seasons):
        for level, clubs in enumerate(divisions):
            rounds, pairs = _fixture_list(size)
            pairs = random.permutation(size)[pairs]
            path = strength[clubs] + DRIFT * random.normal(size=(rounds[-1] + 1, size, 2)).cumsum(axis=0)
            attack, defence = np.moveaxis(path[rounds[:, None], pairs], 2, 0)
            means = np.minimum(np.exp(attack - defence[:, ::-1] + BASE + [HOME_ADVANTAGE, 0]), 4.5)
            goals = random.poisson(means)
            if level < shown:
                league = f"SYN{first + level + 1}"
                yield Season(league, f"Synthetic {first}", year, rounds, names[clubs[pairs]], means, goals)
            points = np.array([1, 3, 0])[np.sign(goals - goals[:, ::-1])]
            strength[clubs] = tier[level] + 0.93 * (path[-1] - tier[level]) + SUMMER * random.normal(size=(size, 2))
            divisions[level] = clubs[np.argsort(-np.bincount(pairs.ravel(), points.ravel()), kind="stable")]
        for upper, lower in itertools.pairwise(divisions):
            upper[-movers:], lower[:movers] = lower[:movers].copy(), upper[-movers:].copy()


def _fixture_list(teams: int) -> tuple[Ints, Ints]:
    """A double round robin by the circle method: each match's round, and its (home, away)."""
    turn, seat = (each.ravel() for each in np.indices((teams - 1, teams // 2)))
    one, other = (turn + seat) % (teams - 1), np.where(seat == 0, teams - 1, (turn - seat) % (teams - 1))
    at_home = np.where(seat == 0, turn, seat) % 2 == 0
    pairs = np.column_stack([np.where(at_home, one, other), np.where(at_home, other, one)])
    return np.concatenate([turn, turn + teams - 1]), np.concatenate([pairs, pairs[:, ::-1]])
