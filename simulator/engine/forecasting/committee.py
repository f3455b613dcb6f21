"""A committee: a forecaster that fuses the forecasts of others, and learns only from what they said beforehand."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from ...core.arrays import Floats, Ints, read_only
from ...core.forecasts import CheckedForecast, Forecast
from ...core.grid import with_outcomes
from ...core.matches import Fixtures
from ...core.options import Options
from ...core.plugin import ByName
from ...core.plugin_errors import call_plugin
from ...plugin.forecasters import Fusion
from ..history import History
from .checking import checked
from .models import by_league
from .recording import RecordedForecasts
from .state import State, pickled_by_league, unpickled


class Committee(Options):
    members: list[str] = Field(min_length=1, description="Names of models or of other committees.")
    fusion: Annotated[Fusion, ByName("log-pool")] = Field(
        default="log-pool", validate_default=True, description="The rule."
    )
    window: int = Field(default=15_000, ge=1, description="Learn from the members' most recent N forecasts.")
    refit: Literal["matchday", "season"] = Field(default="matchday", description="How often the rule learns.")
    pool: Literal["league", "all"] = Field(default="all", description="One rule per league, or one for all.")


@dataclass
class FusionState:
    """One instance of a fusion rule, and the matches that it can learn from."""

    fusion: Fusion
    opinions: Floats
    outcome: Ints
    season: int
    waiting: list[tuple[Ints, Floats]] = field(default_factory=list)  # ids and opinions of matches without a result
    month: str = ""


class CommitteeRunner:
    def __init__(self, name: str, committee: Committee, history: History, recorded: RecordedForecasts) -> None:
        self._who = f"Committee '{name}' ({committee.fusion.type})"
        self._committee, self._history, self._recorded = committee, history, recorded
        self._members = sorted(committee.members)
        self._records: dict[int | None, FusionState] = {}

    def state(self) -> State | None:
        return pickled_by_league(self._records, self._history)

    def resume(self, state: State) -> None:
        self._records = {league: unpickled(each, self._history) for league, each in state.items()}

    def learn(self, fixtures: Fixtures) -> None:
        for league, rows in by_league(fixtures, self._committee.pool):
            if league in self._records:
                self._learn(self._records[league], int(fixtures.season[rows].max()), fixtures.date[0])

    def forecast(self, fixtures: Fixtures, others: Mapping[str, CheckedForecast]) -> CheckedForecast:
        members = [others[name] for name in self._members]
        heard = np.isfinite([member.probabilities[:, 0] for member in members]).sum(axis=0) > 0
        for league, own in by_league(fixtures, self._committee.pool):
            rows = np.arange(len(fixtures))[own][heard[own]]
            if len(rows):
                self._fuse(league, fixtures[rows], [member[rows] for member in members])
        return self._recorded.all_matches[fixtures.id]

    def _fuse(self, league: int | None, fixtures: Fixtures, members: list[CheckedForecast]) -> None:
        date, opinions = fixtures.date[0], np.stack([member.probabilities for member in members], axis=1)
        if league not in self._records:
            fusion = call_plugin(self._who, date, self._committee.fusion.fresh)
            self._records[league] = FusionState(fusion, opinions[:0], np.empty(0, np.intp), int(fixtures.season.max()))
        record = self._records[league]
        answer = call_plugin(self._who, date, record.fusion.fuse, read_only(opinions))
        fused = checked(self._who, answer, fixtures, grids=False)
        self._recorded.record(fixtures.id, self._completed(fused.probabilities, members, fixtures))
        if record.month != str(date)[:7]:
            record.month = str(date)[:7]
            self._recorded.explain(
                fixtures, None if league is None else fixtures.league[0], record.season, self._weights(record)
            )
        record.waiting.append((fixtures.id, opinions))

    def _learn(self, record: FusionState, season: int, date: object) -> None:
        """A match joins the record once its result is known."""
        if not any(ids[0] < self._history.revealed for ids, _ in record.waiting):
            return
        ids, opinions = map(np.concatenate, zip(*record.waiting, strict=True))
        over, window = ids < self._history.revealed, self._committee.window
        record.waiting = [] if over.all() else [(np.sort(ids[~over]), opinions[~over][np.argsort(ids[~over])])]
        results = self._history.results(ids[over])
        record.opinions = np.concatenate([record.opinions, opinions[over][results.played]])[-window:]
        record.outcome = np.concatenate([record.outcome, results.outcome[results.played]])[-window:]
        if len(record.outcome) and (self._committee.refit == "matchday" or season > record.season):
            call_plugin(self._who, date, record.fusion.fit, read_only(record.opinions), read_only(record.outcome))
        record.season = max(season, record.season)

    def _completed(self, probabilities: Floats, members: list[CheckedForecast], fixtures: Fixtures) -> CheckedForecast:
        """The score is home minus away probability. The grid is the members' mean, rescaled to fit."""
        grids = [member.grid for member in members if member.grid is not None]

        def grid() -> Floats:
            total = np.nansum(grids, axis=0, dtype=float)
            return with_outcomes(np.where(total.any(axis=(1, 2), keepdims=True), total + 1e-12, np.nan), probabilities)

        forecast = Forecast(probabilities, probabilities[:, 0] - probabilities[:, 2], grid if grids else None)
        return checked(self._who, forecast, fixtures, self._recorded.all_matches.grid is not None)

    def _weights(self, record: FusionState) -> dict[str, Any]:
        weights = call_plugin(self._who, record.month, record.fusion.weights)
        return {} if weights is None else {"weights": dict(zip(self._members, np.ravel(weights).tolist(), strict=True))}
