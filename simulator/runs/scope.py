"""A scenario's data, made ready to replay: which matches are history, which are forecast, and which are bet on."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..core.arrays import Bools, Ints, numbered
from ..core.dataset import Dataset
from ..core.errors import SimulatorError, suggest
from ..core.markets import result_market
from ..core.memory import release_memory
from ..core.quotes import AVERAGE, BACK, BEST, CLOSE, EARLY, EXCHANGE, SHARPEST, moment_named, seconds_in
from ..data.coverage import note_warnings
from ..data.join.joining import poor_coverage
from ..data.load import chosen_leagues
from ..data.snapshots import USUAL_TIME, snapshots
from ..engine.timeline import Timeline
from ..scenario.model import Betting

USUAL_BOOKMAKER = "bet365"


@dataclass(frozen=True)
class BacktestScope:
    timed_data: Dataset  # before `data` keeps only the quotes of each decision and close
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
        gaps = [
            *_missing_seasons(data, leagues, betting.seasons, last),
            *poor_coverage(data, bet),
            *note_warnings(data.notes),
        ]
        closers = quoted(data, CLOSE, result, np.ones(len(data), bool))
        if betting.closing not in (SHARPEST, *closers, *([AVERAGE, BEST] if closers else [])):
            hint = suggest(betting.closing, closers)
            raise SimulatorError(f"betting.closing: the data has no closing prices from '{betting.closing}'. {hint}")
        if betting.at == "early" and _has_only_timed_prices(data, bet, betting.bookmakers):
            betting = betting.timed(USUAL_TIME)
        defaults = {"markets": betting.markets or [result], "leagues": leagues, "seasons": (first, last)}
        betting = betting.model_copy(update=defaults)
        forecast = ours & (first - betting.warmup <= data.season) & (data.season <= last)
        needed = slice(0, int(data.date.searchsorted(data.date[bet][-1], side="right")))
        scope = cls(data[needed], betting, forecast[needed], bet[needed], gaps)
        # This default comes last, since it depends on the scope's own prices.
        betting.odds = betting.odds or _usual_odds(quoted(scope.data, scope.price_moment, result, scope.bet))
        return scope

    @staticmethod
    def usual_seasons(data: Dataset, betting: Betting) -> tuple[int, int]:
        """All but the first, or the only one."""
        seasons = np.unique(data.season[_bet_on(data, betting)[1]]).tolist()
        return seasons[min(1, len(seasons) - 1)], seasons[-1]

    def narrowed(self, forecast: Bools, bet: Bools) -> "BacktestScope":
        """With only those of its matches forecast and bet on."""
        scope = replace(self, forecast=self.forecast & forecast, bet=self.bet & bet)
        vars(scope).update(data=self.data, timeline=self.timeline)  # as cached properties
        return scope

    @property
    def moment(self) -> float:
        return moment_named(self.betting.at)

    @property
    def price_moment(self) -> float:
        """Which of the prices in `data` are bet at."""
        return CLOSE if self.moment == CLOSE else EARLY

    @cached_property
    def data(self) -> Dataset:
        """With the prices that stood at each decision as the early ones."""
        return snapshots(self.timed_data, self.moment, seconds_in(self.betting.max_age))

    @cached_property
    def matchdays(self) -> Ints:
        """Of each match that is bet on, counted from 0."""
        return np.unique(self.timeline.clock.matchday[self.bet], return_inverse=True)[1]

    @cached_property
    def timeline(self) -> Timeline:
        timeline = Timeline.of(self.data, self.betting.matchday, self.moment, self.betting.closing)
        release_memory(len(timeline))  # of reading the files
        return timeline


def _bet_on(data: Dataset, betting: Betting) -> tuple[list[str], Bools]:
    leagues = chosen_leagues(betting.leagues, data, "betting.leagues")
    return leagues, data.in_leagues(leagues)


def quoted(data: Dataset, moment: float, market: str, rows: Bools, side: str = BACK) -> Counter[str]:
    """How many of the matches each bookmaker has a price for."""
    counts: Counter[str] = Counter()
    for listing, quotes in data.quotes.items():
        if (listing.market, listing.side) == (market, side):
            known = quotes.match[(quotes.moment == moment) | quotes.timed & (quotes.moment > moment)]
            counts[listing.bookmaker] = int(np.count_nonzero(np.bincount(known, minlength=len(data))[rows]))
    return +counts


def _usual_odds(counts: Counter[str]) -> str:
    if counts[USUAL_BOOKMAKER] and counts[USUAL_BOOKMAKER] >= 0.9 * counts[AVERAGE]:
        return USUAL_BOOKMAKER
    return EXCHANGE if counts[EXCHANGE] and not counts[AVERAGE] else AVERAGE


def _has_only_timed_prices(data: Dataset, rows: Bools, bookmakers: list[str]) -> bool:
    """Before the close. It is asked of the bookmakers if they are in the data, and otherwise of all."""
    named = [quotes for listing, quotes in data.quotes.items() if listing.bookmaker in bookmakers]
    quotes = named or list(data.quotes.values())
    if any(rows[each.match[each.moment == EARLY]].any() for each in quotes):
        return False
    return any(rows[each.match[each.timed]].any() for each in quotes)


def _missing_seasons(data: Dataset, leagues: list[str], asked: tuple[int, int] | None, last: int) -> Iterator[str]:
    lacking: dict[tuple[int, ...], list[str]] = {}
    names, codes = numbered(data.league)
    for league in leagues:
        there = set(data.season[codes == names.index(league)].tolist())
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
