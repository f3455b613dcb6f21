"""A committee: a forecaster that fuses the forecasts of others, and learns only from what they said beforehand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ..core.arrays import Floats, Ints, read_only
from ..core.blame import blaming
from ..core.choice import ByName
from ..core.forecast import Forecast, Opinion
from ..core.forecasting import Fusion
from ..core.grid import with_outcomes
from ..core.matches import NO_INPUTS, Fixtures
from ..core.plugin import Options
from .history import History
from .opinions import checked
from .streams import Stream


class Committee(Options):
    members: list[str] = Field(min_length=1, description="Names of models or of other committees.")
    fusion: Annotated[Fusion, ByName("log-pool")] = Field(
        default="log-pool", validate_default=True, description="The rule."
    )
    window: int = Field(default=15_000, ge=1, description="Learn from the members' most recent N forecasts.")
    refit: Literal["matchday", "season"] = Field(default="matchday", description="How often the rule learns.")
    pool: Literal["league", "all"] = Field(default="all", description="One rule per league, or one for all.")


@dataclass
class Record:
    """One instance of a fusion rule, and the matches that it can learn from."""

    fusion: Fusion
    opinions: Floats
    outcome: Ints
    waiting: list[tuple[Ints, Floats]] = field(default_factory=list)  # ids and opinions of matches without a result
    season: int = -1
    month: str = ""


class LiveCommittee:
    def __init__(self, name: str, committee: Committee, history: History, stream: Stream) -> None:
        self._who = f"Committee '{name}' ({committee.fusion.type})"
        self._committee, self._history, self._stream = committee, history, stream
        self._members = sorted(committee.members)
        self._records: dict[int | None, Record] = {}

    def forecast(self, fixtures: Fixtures, others: Mapping[str, Opinion]) -> Opinion:
        members = [others[name] for name in self._members]
        heard = np.isfinite([member.probabilities[:, 0] for member in members]).sum(axis=0) > 0
        leagues = fixtures.league_id
        for league in [None] if self._committee.pool == "all" else sorted(set(leagues.tolist())):
            rows = heard if league is None else heard & (leagues == league)
            if rows.any():
                self._fuse(league, fixtures[rows], [member[rows] for member in members])
        return self._stream.opinion[fixtures.id]

    def _fuse(self, league: int | None, fixtures: Fixtures, members: list[Opinion]) -> None:
        date, opinions = fixtures.date[0], np.stack([member.probabilities for member in members], axis=1)
        if league not in self._records:
            fusion = blaming(self._who, date, self._committee.fusion.fresh)
            self._records[league] = Record(fusion, opinions[:0], np.empty(0, np.intp))
        record = self._records[league]
        self._learn(record, int(fixtures.season.max()), date)
        fused = checked(
            self._who, blaming(self._who, date, record.fusion.fuse, read_only(opinions)), fixtures, grids=False
        )
        self._stream.record(fixtures.id, self._completed(fused.probabilities, members, fixtures))
        if record.month != str(date)[:7]:
            record.month = str(date)[:7]
            self._stream.explain(
                fixtures, None if league is None else fixtures.league[0], record.season, self._weights(record)
            )
        record.waiting.append((fixtures.id, opinions))

    def _learn(self, record: Record, season: int, date: object) -> None:
        """Matches join the record once their matchday is over."""
        if record.waiting and not self._history.is_over(record.waiting[0][0][0]):
            return
        if record.waiting:
            ids, opinions = map(np.concatenate, zip(*record.waiting, strict=True))
            record.waiting, window = [], self._committee.window
            results = self._history.results(ids, NO_INPUTS)
            record.opinions = np.concatenate([record.opinions, opinions[results.played]])[-window:]
            record.outcome = np.concatenate([record.outcome, results.outcome[results.played]])[-window:]
        if len(record.outcome) and (self._committee.refit == "matchday" or season > record.season):
            blaming(self._who, date, record.fusion.fit, read_only(record.opinions), read_only(record.outcome))
        record.season = max(season, record.season)

    def _completed(self, probabilities: Floats, members: list[Opinion], fixtures: Fixtures) -> Opinion:
        """The score is home minus away probability. The grid is the members' mean, rescaled to the fused 1X2."""
        grids = [member.grid for member in members if member.grid is not None]

        def grid() -> Floats:
            total = np.nansum(grids, axis=0, dtype=float)
            return with_outcomes(np.where(total.any(axis=(1, 2), keepdims=True), total + 1e-12, np.nan), probabilities)

        forecast = Forecast(probabilities, probabilities[:, 0] - probabilities[:, 2], grid if grids else None)
        return checked(self._who, forecast, fixtures, self._stream.opinion.grid is not None)

    def _weights(self, record: Record) -> dict[str, Any]:
        weights = blaming(self._who, record.month, record.fusion.weights)
        return {} if weights is None else {"weights": dict(zip(self._members, np.ravel(weights).tolist(), strict=True))}
