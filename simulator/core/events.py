"""What observers are told, in the order in which it happens."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .forecasts import CheckedForecast
from .matches import Fixtures, Results


class Bet(NamedTuple):
    strategy: str
    home: str
    away: str
    market: str
    selection: str
    line: float
    odds: float
    stake: float
    profit: float | None  # None until it is settled
    side: str
    risk: float  # the stake of a back bet, and the liability of a lay


@dataclass(frozen=True)
class Event:
    date: np.datetime64  # the matchday's first date until the results are known, then its last


@dataclass(frozen=True)
class SeasonStarted(Event):
    league: str
    season: int


@dataclass(frozen=True)
class MatchdayOpened(Event):
    fixtures: Fixtures


@dataclass(frozen=True)
class ForecastsMade(Event):
    fixtures: Fixtures
    forecasts: Mapping[str, CheckedForecast]


@dataclass(frozen=True)
class BetsPlaced(Event):
    bets: list[Bet]


@dataclass(frozen=True)
class ResultsKnown(Event):
    results: Results


@dataclass(frozen=True)
class BetsSettled(Event):
    bets: list[Bet]
    bankrolls: Mapping[str, float]


@dataclass(frozen=True)
class SeasonEnded(Event):
    league: str
    season: int
