"""The risk of ruin of a run's strategies, worked out while their rules are still at hand."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ..analysis.ruin import Risk, risk
from ..analysis.run import Run
from ..analysis.strategies import ranked
from ..core.arrays import Bools
from ..core.blame import PluginError
from ..core.matches import NO_INPUTS
from ..engine.book import Book
from ..engine.history import History
from ..engine.restaking import Picks
from ..engine.streams import Stream
from .options import Execution
from .stage import Stage

FEW, LEADERS = 50, 20  # every one of a few strategies is resampled; of more, the leaders, the median and the last


def add_risks(
    run: Run, books: Sequence[Book], streams: Mapping[str, Stream], history: History, stage: Stage, how: Execution
) -> None:
    chosen = set(run.accounts) if len(run.accounts) <= FEW else _featured(run.verdicts)
    strategies = _picks(books, chosen, streams, history, stage)
    daily = run.daily
    spans = daily.spans if stage.betting.reset == "season" else [np.arange(len(daily.dates))]
    found: dict[str, Risk | None] = {}
    for name, picks in how.progress(strategies, "Risk of ruin", len(chosen)):
        try:
            found[name] = risk(picks, daily.start[0], spans, daily.dates, stage.betting.histories)
        except PluginError as error:
            run.remarks.append(f"'{name}' has no risk of ruin, since its stake rule cannot be resampled. {error}")
    run.risks.update({name: each for name in run.accounts if (each := found.get(name))})


def _featured(verdicts: pd.DataFrame) -> set[str]:
    names = list(ranked(verdicts[verdicts["bets"] > 0]).index)
    return {*names[:LEADERS], *names[len(names) // 2 :][:1], *names[-1:]}


def _picks(
    books: Sequence[Book], chosen: set[str], streams: Mapping[str, Stream], history: History, stage: Stage
) -> Iterator[tuple[str, Picks]]:
    ids = np.flatnonzero(stage.bet)
    matchdays = np.split(ids, np.flatnonzero(np.diff(stage.timeline.matchday[ids])) + 1)
    for book in books:
        if chosen.isdisjoint(book.names):
            continue
        heard = {name: streams[name].opinion for name in streams.keys() & {book.terms.forecast, *book.members}}
        *offers, everything = (
            book.offers(history.fixtures(matches, NO_INPUTS), {name: each[matches] for name, each in heard.items()})
            for matches in (*matchdays, ids)
        )
        shares = book.shares(everything, history.results(ids, NO_INPUTS))
        for owner, name in enumerate(book.names):
            if name in chosen:
                yield name, Picks(book, owner, offers, shares, _picked(book, owner, len(stage.bet))[ids])


def _picked(book: Book, owner: int, matches: int) -> Bools:
    picked = np.zeros((matches, len(book.market)), bool)
    for ids, bits in book.picked:
        picked[ids] = np.unpackbits(bits[owner], count=len(ids) * len(book.market)).reshape(len(ids), -1)
    return picked
