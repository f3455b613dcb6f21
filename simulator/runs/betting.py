"""Letting the strategies loose on the recorded forecasts."""

from collections.abc import Mapping

import numpy as np

from ..core.errors import SimulatorError
from ..engine.announcer import Announcer, Observers
from ..engine.book import Book
from ..engine.history import History
from ..engine.replay import NOBODY, replay
from ..engine.strategy import grouped
from ..engine.streams import Stream
from ..scenario.model import Scenario
from .options import Execution
from .stage import Stage


def open_books(scenario: Scenario, stage: Stage) -> list[Book]:
    books, betting = [], stage.betting
    for group in grouped({name: strategy.on(betting) for name, strategy in scenario.strategies.items()}):
        name, terms = next(iter(group.items()))
        for market in terms.markets or ():
            stage.check_prices(name, terms.odds or "", market)
        committee = scenario.committees.get(terms.forecast or "")
        books.append(Book(group, committee.members if committee else (), betting.bankroll, betting.reset == "season"))
    return books


def bet(
    books: list[Book], streams: Mapping[str, Stream], stage: Stage, observers: Observers, how: Execution
) -> History:
    check_grids(books, streams)
    timeline, history = stage.timeline, History(stage.timeline)
    if books or observers:
        needed = {name for book in books for name in (book.terms.forecast, *book.members)}
        voices = {name: stream for name, stream in streams.items() if observers or name in needed}
        announce = Announcer(observers, timeline, books) if observers else NOBODY
        matchdays = how.progress(timeline.matchdays, "Betting", len(timeline.matchdays))
        replay(matchdays, history, stage.bet, voices, books=books, announce=announce)
    return history


def check_grids(books: list[Book], streams: Mapping[str, Stream]) -> None:
    for book in books:
        others = [market for market in book.board.spans if market != "1x2"]
        if others and book.terms.forecast:
            opinion = streams[book.terms.forecast].opinion
            if (
                opinion.grid is not None
                and np.isnan(opinion.grid[:, 0, 0]).all()
                and not np.isnan(opinion.probabilities).all()
            ):
                raise SimulatorError(
                    f"Strategy '{book.names[0]}': '{book.terms.forecast}' gives only 1X2 probabilities, so it cannot "
                    f"price {' or '.join(others)}. Set `markets: [1x2]`, or use a goal model."
                )
