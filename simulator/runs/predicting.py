"""A replay that stops before the fixtures' round, and then opens that round."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.cautions import SYNTHETIC
from ..core.errors import SimulatorError, nearest
from ..data.dataset import Dataset
from ..data.joining import join
from ..data.load import load_fixtures
from ..engine.book import Book
from ..engine.history import History
from ..engine.money import LARGEST_AMOUNT
from ..engine.replay import replay
from ..engine.timeline import periods
from ..scenario.draft import Draft
from ..scenario.model import Betting, Scenario
from .betting import check_grids, open_books
from .forecasting import forecast
from .options import Execution
from .slip import slip_table
from .stage import Stage, chosen_leagues, dataset
from .tables import forecasts_table, matches_table

STALE_AFTER = 18  # days; an international break is shorter


@dataclass(frozen=True)
class Prediction:
    forecasts: pd.DataFrame  # a row for each forecaster and fixture
    slip: pd.DataFrame  # a row for each strategy, fixture and selection
    bankroll: float
    warnings: list[str]


def predict_fixtures(draft: Draft, source: Any, bankroll: float | None, how: Execution) -> Prediction:
    registry = draft.registry()
    scenario = draft.scenario(registry)
    bankroll = scenario.betting.bankroll if bankroll is None else bankroll
    if not 0 <= bankroll <= LARGEST_AMOUNT:
        raise SimulatorError(f"The bankroll must be an amount from 0 to {LARGEST_AMOUNT:,.0f}, not {bankroll}.")
    past, fixtures = _past_and_fixtures(scenario, source, how)
    data = join(past, fixtures)
    stage = Stage.of(data, _through(scenario.betting, data, fixtures))
    books = open_books(scenario, stage)
    streams = forecast(scenario, stage, registry, how)
    check_grids(books, streams)

    history = History(stage.timeline)
    replay(_funded(stage.timeline.matchdays, books, len(past), bankroll), history, stage.bet, streams, books=books)
    coming = replace(stage, bet=np.arange(len(stage.data)) >= len(past))
    matches = matches_table(coming)
    forecasts = forecasts_table(streams, coming, matches)
    slip = slip_table(books, list(scenario.strategies), streams, history, np.flatnonzero(coming.bet))
    warnings = [*_doubts(past, fixtures), *_gaps(matches, forecasts, slip)]
    return Prediction(forecasts.drop(columns="match"), slip, bankroll, warnings)


def _funded(matchdays: list[slice], books: list[Book], first_fixture: int, bankroll: float) -> Iterator[slice]:
    """Give each strategy the user's bankroll for the fixtures, less what it has staked on their earlier rounds."""
    for matchday in matchdays:
        for book in books if matchday.start >= first_fixture else ():
            slips = [slip for slip in book.slips if (slip.match >= first_fixture).any()]
            staked = sum(
                (np.bincount(slip.owner, slip.stake, len(book.names)) for slip in slips), np.zeros(len(book.names))
            )
            book.fund(np.round(bankroll - staked / 100, 6))
        yield matchday


def _past_and_fixtures(scenario: Scenario, source: Any, how: Execution) -> tuple[Dataset, Dataset]:
    data, betting = dataset(scenario.data, how.cache), scenario.betting
    leagues = chosen_leagues(betting.leagues, data, "betting.leagues")
    fixtures = load_fixtures(source, scenario.data, data, at_close=betting.at == "close")
    fixtures = fixtures[np.isin(fixtures.league, leagues)]
    if not len(fixtures):
        raise SimulatorError(
            f"The fixture list has no match of betting.leagues ({', '.join(leagues)}). Use another list."
        )
    return data[periods(data.date, betting.matchday) < periods(fixtures.date[:1], betting.matchday)], fixtures


def _through(betting: Betting, data: Dataset, fixtures: Dataset) -> Betting:
    """The scenario's betting seasons, stretched or cut to end with the fixtures'."""
    first = Stage.usual_seasons(data, betting)[0] if betting.seasons is None else betting.seasons[0]
    return betting.model_copy(update={"seasons": (min(first, int(fixtures.season.min())), int(data.season.max()))})


def _gaps(matches: pd.DataFrame, forecasts: pd.DataFrame, slip: pd.DataFrame) -> Iterator[str]:
    if (rounds := matches["matchday"].nunique()) > 1:
        yield (
            f"The list spans {rounds} matchdays from {matches['date'].min():%Y-%m-%d}. All are forecast from the "
            "results before then, and later ones are staked from what the earlier ones leave."
        )
    for name, count in forecasts["forecaster"].value_counts(sort=False).items():
        if count < len(matches):
            yield f"'{name}' has no forecast for {len(matches) - count} fixture(s)."
    for name, offers in slip.groupby("strategy", sort=False):
        if unpriced := (offers.groupby(["date", "league", "home"])["odds"].count() == 0).sum():
            yield f"{name!r} has no price for {unpriced} fixture(s): the list lacks its bookmaker. Change `odds`."


def _doubts(past: Dataset, fixtures: Dataset) -> Iterator[str]:
    if past.synthetic:
        yield SYNTHETIC
    for league in sorted(set(fixtures.league)):
        coming = fixtures[fixtures.league == league]
        local = past.country == coming.country[0]
        known = {*past.home[local], *past.away[local]}
        for team in sorted({*coming.home, *coming.away} - known):
            similar = ", ".join(nearest(team, known, count=3, cutoff=0.3)) or "none"
            yield (
                f"'{team}' ({league}) is unknown, so it is rated as a newcomer. Nearest names: {similar}. "
                "If it is one of them, set data.aliases."
            )
        played = past.date[(past.league == league) & past.played]
        days = (coming.date[0] - played[-1]).astype(int) if len(played) else None
        if days is None or days > STALE_AFTER:
            last = "there is no result" if days is None else f"the last result is from {played[-1]}, {days} days"
            yield f"The history of {league} looks stale: {last} before the fixtures. Update the data if you can."
    for note in fixtures.notes:
        yield f"{note.file}, line {note.line}: {note.reason}"
