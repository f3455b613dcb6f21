"""What observers are told, in the order in which it happens."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from .forecasts import CheckedForecast
from .matches import Fixtures, Results


class Bet(NamedTuple):
    """One bet. For a lay, `stake` is the backer's and `risk` is the liability. `profit` is None until it is settled."""

    strategy: str
    home: str
    away: str
    market: str
    selection: str
    line: float
    odds: float
    stake: float
    profit: float | None
    side: str
    risk: float


@dataclass(frozen=True)
class Event:
    """Its `date` is the decision's first date until the results are known, and then its last."""

    date: np.datetime64


@dataclass(frozen=True)
class SeasonStarted(Event):
    """A `league` is about to have its first fixture of a `season`."""

    league: str
    season: int


@dataclass(frozen=True)
class MatchdayOpened(Event):
    """Some `fixtures` and their prices have become visible."""

    fixtures: Fixtures


@dataclass(frozen=True)
class ForecastsMade(Event):
    """The `forecasts` of the `fixtures`, by each forecaster's name."""

    fixtures: Fixtures
    forecasts: Mapping[str, CheckedForecast]


@dataclass(frozen=True)
class BetsPlaced(Event):
    """The `bets` of one decision."""

    bets: list[Bet]


@dataclass(frozen=True)
class ResultsKnown(Event):
    """Some `results` have become visible."""

    results: Results


@dataclass(frozen=True)
class BetsSettled(Event):
    """Some `bets` have been paid, leaving each strategy's `bankrolls`."""

    bets: list[Bet]
    bankrolls: Mapping[str, float]


@dataclass(frozen=True)
class SeasonEnded(Event):
    """A `league` has had its last result of a `season`."""

    league: str
    season: int
