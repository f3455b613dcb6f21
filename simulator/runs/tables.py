"""What a replay left behind, as tables."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..analysis.bankrolls import Account, Bankrolls
from ..analysis.closing import closing_chances
from ..analysis.forecasts import OUTCOMES
from ..analysis.run import last_dates
from ..core.settlement import RESULTS, SELECTIONS, expected_return, unit_return
from ..engine.book import Book, Slip
from ..engine.limits import REASONS
from ..engine.money import round_down
from ..engine.streams import Stream
from ..engine.timeline import market_probabilities
from .stage import Stage

MATCH = ["date", "league", "season", "home", "away"]
_MARKETS, _SELECTIONS = list(SELECTIONS), [*OUTCOMES, *SELECTIONS["totals"]]


def matches_table(stage: Stage) -> pd.DataFrame:
    data, matchday = stage.data[stage.bet], stage.timeline.matchday[stage.bet]
    columns: dict[str, Any] = {"match": np.arange(len(data)), "matchday": np.unique(matchday, return_inverse=True)[1]}
    columns |= {name: getattr(data, name) for name in MATCH}
    columns |= {name: pd.array(getattr(data, name), dtype="Int64") for name in ("home_goals", "away_goals")}
    outcome = np.where(data.played, 1 - np.sign(data.home_goals - data.away_goals), 3).astype(int)
    columns["result"] = np.array([*OUTCOMES, "void"], object)[outcome]
    for moment, fair in zip(("close", "early"), market_probabilities(data, stage.betting.closing), strict=True):
        columns |= {f"{moment}_{name}": fair[:, column] for column, name in enumerate(OUTCOMES)}
    return pd.DataFrame(columns).astype(dict.fromkeys(["league", "home", "away"], "category"))


def forecasts_table(streams: Mapping[str, Stream], stage: Stage, matches: pd.DataFrame) -> pd.DataFrame:
    values = np.empty((len(streams), len(matches), 4))
    for block, stream in zip(values, streams.values(), strict=True):
        block[:, :3], block[:, 3] = stream.opinion.probabilities[stage.bet], stream.opinion.score[stage.bet]
    forecaster, match = np.nonzero(~np.isnan(values[..., 0]))
    said = dict(zip(["p_home", "p_draw", "p_away", "score"], values[forecaster, match].T, strict=True))
    return pd.DataFrame(
        {"forecaster": _named(forecaster, list(streams)), **_about(matches, match), **said, "match": match}
    )


def bets_table(books: Sequence[Book], names: list[str], stage: Stage, matches: pd.DataFrame) -> pd.DataFrame:
    """Every bet that was asked for, by strategy and then in order of time. A refused one has a stake of 0."""
    order = {name: number for number, name in enumerate(names)}
    parts = [_columns(book, np.array([order[name] for name in book.names]), stage) for book in books if book.slips]
    bets = {
        key: np.concatenate([part[key] for part in parts]) if parts else np.empty(0, kind)
        for key, kind in _KINDS.items()
    }
    rows = np.argsort(bets["strategy"].astype(np.min_scalar_type(len(names))), kind="stable")
    bets = {key: values[rows] for key, values in bets.items()}
    bets["match"] = (np.cumsum(stage.bet) - 1)[bets["match"]]
    labels: dict[str, Sequence[str]] = {
        "strategy": names,
        "market": _MARKETS,
        "selection": _SELECTIONS,
        "result": [*RESULTS, "void"],
        "limit": REASONS,
    }
    columns: dict[str, Any] = bets | {key: _named(bets[key], each) for key, each in labels.items()}
    return pd.DataFrame({"strategy": columns["strategy"]} | _about(matches, bets["match"]) | columns, copy=False)


_KINDS: dict[str, type] = (
    dict.fromkeys(["strategy", "market", "selection"], int)
    | dict.fromkeys(["line", "odds", "probability", "stake", "profit", "clv"], float)
    | {"result": int, "level_profit": float, "wanted": float, "limit": int, "match": int}
)


def _columns(book: Book, numbers: np.ndarray, stage: Stage) -> dict[str, Any]:
    slip, commission = Slip(*map(np.concatenate, zip(*book.slips, strict=True))), book.terms.commission or 0
    played = stage.data.played[slip.match]
    # Many strategies take the same offer, which is valued once.
    offer = slip.match * len(book.board.market) + slip.column
    example = np.full(len(stage.data) * len(book.board.market), -1)
    example[offer] = np.arange(len(offer))
    taken, clv = example[example >= 0], np.full(len(example), np.nan)
    for market, span in book.board.spans.items() if stage.betting.at == "early" else ():
        bets = taken[(span.start <= slip.column[taken]) & (slip.column[taken] < span.stop) & played[taken]]
        chances = closing_chances(stage.data, stage.betting.closing, market, slip.match[bets], slip.line[bets])
        clv[offer[bets]] = expected_return(
            chances[np.arange(len(bets)), slip.column[bets] - span.start], slip.odds[bets], commission
        )
    return {
        "strategy": numbers[slip.owner],
        "market": np.array([_MARKETS.index(name) for name in book.board.market], np.int8)[slip.column],
        "selection": np.array([_SELECTIONS.index(name) for name in book.board.selection], np.int8)[slip.column],
        "line": slip.line,
        "odds": slip.odds,
        "probability": slip.probability,
        "stake": slip.stake / 100,
        "profit": slip.profit / 100,
        "clv": clv[offer],
        "result": np.where(played, 2 - 2 * slip.share, len(RESULTS)).astype(np.int8),
        "level_profit": unit_return(slip.share, slip.odds, commission).round(10) + 0.0,
        "wanted": slip.wanted / 100,
        "limit": slip.reason.astype(np.int8),
        "match": slip.match,
    }


def bankrolls(books: Sequence[Book], stage: Stage, matches: pd.DataFrame) -> list[Bankrolls]:
    if not books:
        return []
    dates, spans = last_dates(matches), [np.arange(len(books[0].balances))]
    if stage.betting.reset == "season":
        seasons = matches.groupby("matchday")["season"].max().cummax()
        spans = np.split(spans[0], np.flatnonzero(np.diff(seasons)) + 1)
    names, balance = [name for book in books for name in book.names], np.hstack([book.balances for book in books])
    return [Bankrolls.of(names, dates, balance, _start(stage), spans)]


def _start(stage: Stage) -> float:
    return float(round_down(np.array(stage.betting.bankroll * 100)))


def accounts(books: Sequence[Book], stage: Stage, kept: Sequence[Bankrolls]) -> dict[str, Account]:
    betting, found = stage.betting, {}
    bust: dict[str, str | None] = {}
    for each in kept:
        min_stakes = np.concatenate([book.limits.min_stake for book in books])
        bust |= dict(zip(each.names, each.bust(_start(stage), min_stakes), strict=True))
    offered = stage.data.offered(betting.at)
    for book in books:
        terms = book.terms
        quotes = np.hstack([offered.odds(terms.odds or "", market)[stage.bet] for market in book.board.spans])
        priced = float(np.isfinite(quotes).any(axis=1).mean())
        for name, strategy in zip(book.names, book.strategies, strict=True):
            found[name] = Account(
                forecast=terms.forecast,
                odds=terms.odds or "",
                at=betting.at,
                matchday=betting.matchday,
                commission=terms.commission or 0.0,
                haircut=terms.haircut or 0.0,
                starting_bankroll=betting.bankroll,
                reset=betting.reset,
                min_stake=strategy.limits.min_stake,
                priced=priced,
                bust=bust[name],
            )
    return found


def _named(codes: np.ndarray, names: Sequence[str]) -> "pd.Categorical[str]":
    return pd.Categorical.from_codes(codes, pd.Index(names, dtype=str))


def _about(matches: pd.DataFrame, rows: np.ndarray) -> dict[str, Any]:
    return {name: matches[name].array.take(rows) for name in MATCH}
