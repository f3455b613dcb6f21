"""The one way into analysis: bets, their matches and the matches' quotes go in, and a run comes out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ..core.arrays import Bools, Ints, numbered
from ..core.bets import VOID, Bets, labels
from ..core.dataset import MATCH_COLUMNS, Dataset, Note
from ..core.forecasts import CheckedForecast
from ..core.quotes import CLOSE, EARLY, SHARPEST
from .bankrolls import Account, Bankrolls, with_busts
from .closing import valued
from .forecasts import OUTCOMES
from .goal_markets import with_goal_markets
from .run import Run
from .suspicion import suspect, too_good


def analyse(
    bets: Bets,
    data: Dataset,
    matchday: Ints,
    accounts: Mapping[str, Account],
    closing: str,
    forecasts: Mapping[str, CheckedForecast],
    stale_closes: Bools | bool = False,
    tried: int = 1,
    **about: Any,
) -> Run:
    """`matchday`, `forecasts` and `old_closes` have a row for each match, and `about` holds the run's other fields.

    `tried` is the number of strategies in all, where these are only some of them.
    """
    matches = matches_table(data, matchday, closing)
    bankrolls = [Bankrolls.of(bets, accounts, matches)] if accounts else []
    about["notes"] = _with_matches(about["notes"], data)
    run = Run(
        matches=matches,
        forecasts=with_goal_markets(forecasts_table(forecasts, matches), forecasts, data, closing),
        all_bets=valued(bets, data, accounts, closing, stale_closes),
        accounts=with_busts(accounts, bankrolls[0], bets, matches) if accounts else {},
        bankrolls=bankrolls,
        **about,
    )
    suspect(run, too_good(run.totals, tried))
    return run


def _with_matches(notes: list[Note], data: Dataset) -> list[Note]:
    row_at = dict(zip(zip(data.file.tolist(), data.line.tolist(), strict=True), range(len(data)), strict=True))
    rows = [row_at.get((note.file, note.line)) for note in notes]
    return [
        note if at is None else note._replace(match=data.describe(at)) for note, at in zip(notes, rows, strict=True)
    ]


def matches_table(data: Dataset, matchday: Ints, closing: str) -> pd.DataFrame:
    columns: dict[str, Any] = {"match": np.arange(len(data)), "matchday": matchday}
    columns |= {name: getattr(data, name) for name in MATCH_COLUMNS}
    for name in ("league", "home", "away"):
        names, codes = numbered(columns[name])
        columns[name] = labels(codes, names)
    columns |= {name: pd.array(getattr(data, name), dtype="Int64") for name in ("home_goals", "away_goals")}
    outcome = np.where(data.played, data.outcome, len(OUTCOMES))
    columns["result"] = np.array([*OUTCOMES, VOID], object)[outcome]
    for moment, fair in {"close": data.fair(CLOSE, closing), "early": data.fair(EARLY, SHARPEST)}.items():
        columns |= {f"{moment}_{name}": fair[:, column] for column, name in enumerate(OUTCOMES)}
    return pd.DataFrame(columns)


def forecasts_table(forecasts: Mapping[str, CheckedForecast], matches: pd.DataFrame) -> pd.DataFrame:
    values = np.empty((len(forecasts), len(matches), 4))
    for block, forecast in zip(values, forecasts.values(), strict=True):
        block[:, :3], block[:, 3] = forecast.probabilities, forecast.score
    forecaster, match = np.nonzero(~np.isnan(values[..., 0]))
    about = {name: matches[name].array.take(match) for name in MATCH_COLUMNS}
    said = dict(zip(["p_home", "p_draw", "p_away", "score"], values[forecaster, match].T, strict=True))
    return pd.DataFrame({"forecaster": labels(forecaster, forecasts), **about, **said, "match": match})
