"""Running a model plugin: its window, its features, and when it learns."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import Ints, Rows
from ...core.forecasts import CheckedForecast
from ...core.matches import FeatureColumns, Fixtures, Results
from ...core.plugin_errors import PluginError, call_plugin
from ...plugin.forecasters import Forecaster, Model, Select
from ..history import History
from .checking import checked
from .recording import RecordedForecasts
from .state import State, pickled_by_league, unpickled


@dataclass
class Learner:
    """One instance of a model, and how far it has come."""

    model: Model
    inputs: FeatureColumns
    season: int = -1
    prepared_on: int = 0  # the size of the window when it last chose its structure
    seen: int = 0


class ModelRunner:
    def __init__(
        self, name: str, plugin: Forecaster, inputs: FeatureColumns, history: History, recorded: RecordedForecasts
    ) -> None:
        self._who = f"Model '{name}' ({plugin.type})"
        self._plugin, self._inputs, self._history, self._recorded = plugin, inputs, history, recorded
        self._grids = recorded.all_matches.grid is not None
        self._learners: dict[int | None, Learner] = {}
        self._ready: list[tuple[Learner, Ints]] = []  # those that can forecast this decision, with their fixtures
        self._forecasters: dict[int | None, Forecaster] = {}  # one for all leagues, if the plugin does not learn

    def state(self) -> State | None:
        return pickled_by_league(self._learners or self._forecasters, self._history, self._inputs)

    def resume(self, state: State) -> None:
        kept = self._learners if isinstance(self._plugin, Model) else self._forecasters
        kept.update({league: unpickled(each, self._history, self._inputs) for league, each in state.items()})

    def learn(self, fixtures: Fixtures) -> None:
        self._ready = []
        if isinstance(self._plugin, Model):
            for league, rows in by_league(fixtures, self._plugin.pool):
                ids = fixtures.id[rows]
                if learner := self._taught(self._plugin, league, self._history.fixtures(ids)):
                    self._ready.append((learner, ids))

    def forecast(self, fixtures: Fixtures, others: Mapping[str, CheckedForecast]) -> CheckedForecast:
        if not isinstance(self._plugin, Model):
            self._ask_forecaster(fixtures)
        for learner, ids in self._ready:
            if len(complete := ids[self._history.complete(learner.inputs)[ids]]):
                self._predict(learner.model, self._history.fixtures(complete, learner.inputs))
        return self._recorded.all_matches[fixtures.id]

    def _ask_forecaster(self, fixtures: Fixtures) -> None:
        date = fixtures.date[0]
        if not self._forecasters:
            self._forecasters[None] = call_plugin(self._who, date, self._plugin.fresh)
            facts = self._explained(self._forecasters[None], date)
            self._recorded.explain(fixtures, None, int(fixtures.season.max()), facts)
        self._predict(self._forecasters[None], fixtures)

    def _taught(self, plugin: Model, league: int | None, fixtures: Fixtures) -> Learner | None:
        """The league's model, brought up to date. None while it has too little to learn from."""
        played = self._history.played(league)
        if len(_window(plugin, played)) < plugin.min_history:
            return None
        date, season = fixtures.date[0], int(fixtures.season.max())
        if league not in self._learners:
            model = call_plugin(self._who, date, plugin.fresh)
            self._learners[league] = Learner(model, self._inputs)
        learner = self._learners[league]
        usable = self._history.played(league, learner.inputs)
        window = _window(plugin, usable)
        new = min(len(usable) - learner.seen, len(window))
        if season > learner.season or len(window) >= 2 * learner.prepared_on:
            facts = self._prepare(learner, league, date)
            if facts is None:
                return None
            learner.season = max(season, learner.season)
            self._recorded.explain(fixtures, None if league is None else fixtures.league[0], learner.season, facts)
        elif new and plugin.refit == "matchday":
            history, latest = (self._history.results(rows, learner.inputs) for rows in (window, window[-new:]))
            call_plugin(self._who, date, learner.model.update, history, latest)
            learner.seen = len(usable)
        return learner

    def _prepare(self, learner: Learner, league: int | None, date: object) -> dict[str, Any] | None:
        """Choose the model's features and structure, and fit it. None if too few matches have the features."""
        model = learner.model
        inputs = self._candidates(_window(model, self._history.played(league))) if model.select else learner.inputs
        window = _window(model, self._history.played(league, inputs))
        if len(window) < model.min_history:
            return None
        ranking: dict[str, Any] = {}
        if model.select:
            learner.inputs, ranking = _selected(model.select, self._history.results(window, inputs), inputs, date)
        usable = self._history.played(league, learner.inputs)
        history = self._history.results(_window(model, usable), learner.inputs)
        call_plugin(self._who, date, model.prepare, history)
        call_plugin(self._who, date, model.fit, history)
        learner.prepared_on, learner.seen = len(history), len(usable)
        return ranking | self._explained(model, date)

    def _explained(self, forecaster: Forecaster, date: object) -> dict[str, Any]:
        facts = call_plugin(self._who, date, forecaster.explain) or {}
        if not isinstance(facts, Mapping):
            raise PluginError(f"{self._who}: explain must return a mapping, such as {{'rules': ['a sentence']}}.")
        return dict(facts)

    def _candidates(self, recent: Ints) -> FeatureColumns:
        """What `select` chooses among. A feature that most matches lack would leave few to compare the others on."""
        missing = np.isnan(self._history.fixtures(recent, self._inputs).features)
        common = np.flatnonzero(2 * missing.sum(axis=0) <= len(recent))
        return _some(self._inputs, common) if len(common) else self._inputs

    def _predict(self, forecaster: Forecaster, fixtures: Fixtures) -> None:
        answer = call_plugin(self._who, fixtures.date[0], forecaster.predict, fixtures)
        self._recorded.record(fixtures.id, checked(self._who, answer, fixtures, self._grids))


def by_league(fixtures: Fixtures, pool: str) -> Iterator[tuple[int | None, Rows]]:
    """Each league's number and rows, or all the rows under None where the leagues are pooled."""
    if pool == "all":
        yield None, slice(None)
        return
    leagues = fixtures.league_id
    for league in sorted(set(leagues.tolist())):
        yield league, leagues == league


def _window(model: Model, ids: Ints) -> Ints:
    return ids[-model.window :] if model.window else ids


def _some(inputs: FeatureColumns, positions: Ints) -> FeatureColumns:
    return FeatureColumns(tuple(inputs.names[each] for each in positions), inputs.columns[positions])


def _selected(
    select: Select, history: Results, candidates: FeatureColumns, date: object
) -> tuple[FeatureColumns, dict[str, Any]]:
    """The best features, and their ranking for the report."""
    who, names = f"Ranker '{select.by.type}'", candidates.names
    ranker = call_plugin(who, date, select.by.fresh)
    merits = np.asarray(call_plugin(who, date, ranker.merits, history.features, history.outcome), float)
    if merits.shape != (len(names),) or not np.isfinite(merits).all():
        raise PluginError(f"{who} must give one finite merit for each of the {len(names)} features, on {date}.")
    order = np.argsort(-merits, kind="stable")
    kept, shown = order[: select.top], order[: select.top + 10]
    ranking = [{"feature": names[i], "merit": float(merits[i]), "used": i in kept} for i in shown]
    return _some(candidates, kept), {"ranking": ranking}
