"""A scenario's data, made ready to replay: which matches are history, which are forecast, and which are bet on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Ints
from ..core.dataset import Dataset
from ..core.errors import SimulatorError, suggest
from ..core.markets import result_market
from ..core.quotes import AVERAGE, CLOSE, EARLY, SHARPEST, moment_named
from ..data.join.joining import poor_coverage
from ..data.load import chosen_leagues
from ..engine.timeline import Timeline
from ..scenario.model import Betting

USUAL = "bet365"


@dataclass(frozen=True)
class BacktestScope:
    data: Dataset
    betting: Betting  # with every default filled in
    forecast: Bools
    bet: Bools
    gaps: list[str]  # warnings of seasons that the data lacks

    @classmethod
    def of(cls, data: Dataset, betting: Betting) -> "BacktestScope":
        leagues, ours = _bet_on(data, betting)
        first, last = betting.seasons or cls.usual_seasons(data, betting)
        bet = ours & (first <= data.season) & (data.season <= last)
        if not bet.any():
            there = f"{', '.join(leagues)} has the seasons {data.season[ours].min()} to {data.season[ours].max()}"
            raise SimulatorError(f"No matches in the seasons {first}-{last}: {there}. Change betting.seasons.")
        result = result_market(data.markets).type
        quoted = _quoted(data, moment_named(betting.at), result, bet)
        odds = betting.odds or (USUAL if quoted[USUAL] and quoted[USUAL] >= 0.9 * quoted[AVERAGE] else AVERAGE)
        gaps = [*_missing_seasons(data, leagues, betting.seasons, last), *poor_coverage(data, bet)]
        closers = _quoted(data, CLOSE, result, np.ones(len(data), bool))
        if betting.closing not in (SHARPEST, *closers):
            hint = suggest(betting.closing, closers)
            raise SimulatorError(f"betting.closing: the data has no closing prices from '{betting.closing}'. {hint}")
        betting = betting.model_copy(update={"markets": betting.markets or [result]})
        betting = betting.model_copy(update={"leagues": leagues, "seasons": (first, last), "odds": odds})
        forecast = ours & (first - betting.warmup <= data.season) & (data.season <= last)
        needed = slice(0, int(data.date.searchsorted(data.date[bet][-1], side="right")))
        return cls(data[needed], betting, forecast[needed], bet[needed], gaps)

    @staticmethod
    def usual_seasons(data: Dataset, betting: Betting) -> tuple[int, int]:
        """All but the first, or the only one."""
        seasons = np.unique(data.season[_bet_on(data, betting)[1]]).tolist()
        return seasons[len(seasons) > 1], seasons[-1]

    @property
    def moment(self) -> float:
        return moment_named(self.betting.at)

    @cached_property
    def matchdays(self) -> Ints:
        """Of each match that is bet on, counted from 0."""
        return np.unique(self.timeline.clock.matchday[self.bet], return_inverse=True)[1]

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline.of(self.data, self.betting.matchday, self.moment, self.betting.closing)

    def check_prices(self, strategy: str, bookmaker: str, market: str) -> None:
        """Closing prices are never substituted for early ones, nor one bookmaker's for another's."""
        early = self.betting.at == "early"
        others = _quoted(self.data, self.moment, market, self.bet)
        if bookmaker in others:
            return
        problem = f"has no {'early' if early else 'closing'} {market} prices from '{bookmaker}' in the betting seasons"
        remedy = f"For `odds`: {suggest(bookmaker, others)}" if others else "Use data with odds, or only `models`."
        if (bookmaker if others else AVERAGE) in _quoted(self.data, CLOSE if early else EARLY, market, self.bet):
            swap = "closing prices only: set `at: close`" if early else "early prices only: set `at: early`"
            remedy = f"It has {swap} under `betting` to bet at them."
        if stale := [note for note in self.data.notes if note.kind == "stale" and bookmaker in note.reason.lower()]:
            remedy = f"In {stale[0].file}, {stale[0].reason}. Choose other `odds`, or earlier seasons."
        elif any(note.kind == "price" for note in self.data.notes):
            remedy += " `simulator data` lists the prices that were set aside."
        raise SimulatorError(f"Strategy '{strategy}': the data {problem}. {remedy}")


def _bet_on(data: Dataset, betting: Betting) -> tuple[list[str], Bools]:
    leagues = chosen_leagues(betting.leagues, data, "betting.leagues")
    return leagues, np.isin(data.league.astype(str), leagues)


def _quoted(data: Dataset, moment: float, market: str, rows: Bools) -> Counter[str]:
    """How many of the matches each bookmaker has a price for."""
    counts: Counter[str] = Counter()
    for listing, quotes in data.quotes.items():
        if listing.market == market:
            counts[listing.bookmaker] = int(rows[quotes.as_of(moment).main_line(data.markets[market]).match].sum())
    return +counts


def _missing_seasons(data: Dataset, leagues: list[str], asked: tuple[int, int] | None, last: int) -> Iterator[str]:
    lacking: dict[tuple[int, ...], list[str]] = {}
    for league in leagues:
        there = set(data.season[data.league == league].tolist())
        expected = {*range(min(there), min(max(there), last)), *(range(asked[0], asked[1] + 1) if asked else ())}
        lacking.setdefault(tuple(sorted(expected - there)), []).append(league)
    for seasons, names in lacking.items():
        if seasons:
            listed = (
                ", ".join(map(str, seasons))
                if len(seasons) <= 8
                else f"{seasons[0]}, {seasons[1]} and {len(seasons) - 2} more"
            )
            yield f"The data has no matches of {', '.join(names)} in the season(s) {listed}."
