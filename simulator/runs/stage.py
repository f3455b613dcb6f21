"""A scenario's data, made ready to replay: which matches are history, which are forecast, and which are bet on."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..core.arrays import Bools
from ..core.errors import SimulatorError, suggest
from ..core.prices import AVERAGE, SHARPEST, Prices
from ..core.settlement import Market
from ..data.dataset import Dataset
from ..data.load import load
from ..data.synthetic import generate
from ..engine.timeline import Timeline
from ..scenario.model import Betting, Data

USUAL_BOOKMAKER = "bet365"


def dataset(source: Data, cache: bool = True) -> Dataset:
    if source.synthetic is None:
        return load(source, cache=cache)
    data = generate(source.synthetic)
    return data[np.isin(data.league, chosen_leagues(source.leagues, data, "data.leagues"))] if source.leagues else data


@dataclass(frozen=True)
class Stage:
    data: Dataset
    betting: Betting  # with every default filled in
    forecast: Bools
    bet: Bools
    gaps: list[str]  # warnings of seasons that the data lacks

    @classmethod
    def of(cls, data: Dataset, betting: Betting) -> "Stage":
        leagues, ours = _bet_on(data, betting)
        first, last = betting.seasons or cls.usual_seasons(data, betting)
        bet = ours & (first <= data.season) & (data.season <= last)
        if not bet.any():
            there = f"{', '.join(leagues)} has the seasons {data.season[ours].min()} to {data.season[ours].max()}"
            raise SimulatorError(f"No matches in the seasons {first}-{last}: {there}. Change betting.seasons.")
        offered = data.offered(betting.at)
        usual, anyone = (_quoted(offered, bookmaker, "1x2", bet) for bookmaker in (USUAL_BOOKMAKER, AVERAGE))
        odds = betting.odds or (USUAL_BOOKMAKER if usual and usual >= 0.9 * anyone else AVERAGE)
        gaps = list(_missing_seasons(data, leagues, betting.seasons, last))
        if betting.closing not in (SHARPEST, *data.closing.bookmakers()):
            raise SimulatorError(f"betting.closing: at the close, {data.closing.lacking(betting.closing)}")
        betting = betting.model_copy(update={"leagues": leagues, "seasons": (first, last), "odds": odds})
        forecast = ours & (first - betting.warmup <= data.season) & (data.season <= last)
        needed = slice(0, int(data.date.searchsorted(data.date[bet][-1], side="right")))
        return cls(data[needed], betting, forecast[needed], bet[needed], gaps)

    @staticmethod
    def usual_seasons(data: Dataset, betting: Betting) -> tuple[int, int]:
        """All but the first, or the only one."""
        seasons = np.unique(data.season[_bet_on(data, betting)[1]]).tolist()
        return seasons[len(seasons) > 1], seasons[-1]

    @cached_property
    def timeline(self) -> Timeline:
        return Timeline.of(self.data, self.betting.matchday, self.betting.at, self.betting.closing)

    def check_prices(self, strategy: str, bookmaker: str, market: Market) -> None:
        """Closing prices are never substituted for early ones, nor one bookmaker's for another's."""
        early = self.betting.at == "early"
        offered, other = (self.data.early, self.data.closing) if early else (self.data.closing, self.data.early)
        if _quoted(offered, bookmaker, market, self.bet):
            return
        others = [name for name in offered.bookmakers(market) if _quoted(offered, name, market, self.bet)]
        problem = f"has no {'early' if early else 'closing'} {market} prices from '{bookmaker}' in the betting seasons"
        remedy = f"For `odds`: {suggest(bookmaker, others)}" if others else "Use data with odds, or only `models`."
        if _quoted(other, bookmaker if others else AVERAGE, market, self.bet):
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


def _quoted(prices: Prices, bookmaker: str, market: Market, rows: Bools) -> int:
    return int(np.isfinite(prices.odds(bookmaker, market)[rows]).any(axis=1).sum())


def _missing_seasons(data: Dataset, leagues: list[str], asked: tuple[int, int] | None, last: int) -> Iterator[str]:
    lacking: dict[tuple[int, ...], list[str]] = {}
    for league in leagues:
        there = set(data.season[data.league == league].tolist())
        expected = {*range(min(there), min(max(there), last)), *(range(asked[0], asked[1] + 1) if asked else ())}
        lacking.setdefault(tuple(sorted(expected - there)), []).append(league)
    for seasons, names in lacking.items():
        if seasons:
            listed = ", ".join(map(str, seasons[:8])) + ", ..." * (len(seasons) > 8)
            yield f"The data has no matches of {', '.join(names)} in the season(s) {listed}."


def chosen_leagues(wanted: list[str] | None, data: Dataset, key: str) -> list[str]:
    known = {league.casefold(): league for league in sorted(set(data.league))}
    for league in wanted or ():
        if league.casefold() not in known:
            raise SimulatorError(f"{key}: the data has no league '{league}'. {suggest(league, known.values())}")
    return sorted({known[league.casefold()] for league in wanted}) if wanted else list(known.values())
