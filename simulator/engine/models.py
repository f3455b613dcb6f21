"""Running a model plugin: its window, its features, and when it learns."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.arrays import Ints
from ..core.blame import PluginError, blaming
from ..core.forecast import Opinion
from ..core.forecasting import Forecaster, Model
from ..core.matches import Fixtures, Inputs
from .history import History
from .opinions import checked
from .streams import Stream


@dataclass
class Learner:
    """One instance of a model, and how far it has come."""

    model: Model
    inputs: Inputs
    season: int = -1
    prepared_on: int = 0  # the size of the window when it last chose its structure
    seen: int = 0


class LiveModel:
    def __init__(self, name: str, plugin: Forecaster, inputs: Inputs, history: History, stream: Stream) -> None:
        self._who = f"Model '{name}' ({plugin.type})"
        self._plugin, self._inputs, self._history, self._stream = plugin, inputs, history, stream
        self._grids = stream.opinion.grid is not None
        self._learners: dict[int | None, Learner] = {}
        self._forecaster: Forecaster | None = None

    def forecast(self, fixtures: Fixtures, others: Mapping[str, Opinion]) -> Opinion:
        ids, plugin = fixtures.id, self._plugin
        if not isinstance(plugin, Model):
            self._ask_forecaster(fixtures)
        elif plugin.pool == "all":
            self._ask(plugin, None, ids)
        else:
            leagues = fixtures.league_id
            for league in sorted(set(leagues.tolist())):
                self._ask(plugin, league, ids[leagues == league])
        return self._stream.opinion[ids]

    def _ask_forecaster(self, fixtures: Fixtures) -> None:
        date = fixtures.date[0]
        if self._forecaster is None:
            self._forecaster = blaming(self._who, date, self._plugin.fresh)
            facts = blaming(self._who, date, self._forecaster.explain)
            self._stream.explain(fixtures, None, int(fixtures.season.max()), facts)
        self._predict(self._forecaster, fixtures)

    def _ask(self, plugin: Model, league: int | None, ids: Ints) -> None:
        played = self._history.played(league)
        window = played[-plugin.window :] if plugin.window else played
        if len(window) < plugin.min_history:
            return
        fixtures = self._history.fixtures(ids, self._inputs)
        date, season = fixtures.date[0], int(fixtures.season.max())
        if league not in self._learners:
            self._learners[league] = Learner(blaming(self._who, date, plugin.fresh), self._inputs)
        learner = self._learners[league]
        new = min(len(played) - learner.seen, len(window))
        if season > learner.season or len(window) >= 2 * learner.prepared_on:
            learner.season = max(season, learner.season)
            facts = self._prepare(learner, window, date)
            self._stream.explain(fixtures, None if league is None else fixtures.league[0], learner.season, facts)
            learner.seen = len(played)
        elif new and plugin.refit == "matchday":
            history, latest = (self._history.results(rows, learner.inputs) for rows in (window, window[-new:]))
            blaming(self._who, date, learner.model.update, history, latest)
            learner.seen = len(played)
        self._predict(learner.model, self._history.fixtures(ids, learner.inputs))

    def _prepare(self, learner: Learner, window: Ints, date: object) -> dict[str, Any]:
        ranking = self._select(learner, window, date)
        history = self._history.results(window, learner.inputs)
        blaming(self._who, date, learner.model.prepare, history)
        blaming(self._who, date, learner.model.fit, history)
        learner.prepared_on = len(window)
        return ranking | blaming(self._who, date, learner.model.explain)

    def _select(self, learner: Learner, window: Ints, date: object) -> dict[str, Any]:
        select, (names, columns) = learner.model.select, (self._inputs.names, self._inputs.columns)
        if select is None:
            return {}
        who, history = f"Ranker '{select.by.type}'", self._history.results(window, self._inputs)
        merits = np.asarray(blaming(who, date, select.by.fresh().merits, history.features, history.outcome), float)
        if merits.shape != columns.shape or not np.isfinite(merits).all():
            raise PluginError(f"{who} must give one finite merit for each of the {len(names)} features, on {date}.")
        order = np.argsort(-merits, kind="stable")
        kept = order[: select.top]
        learner.inputs = Inputs(tuple(names[each] for each in kept), columns[kept])
        shown = order[: select.top + 10]
        return {"ranking": [{"feature": names[i], "merit": float(merits[i]), "used": i in kept} for i in shown]}

    def _predict(self, forecaster: Forecaster, fixtures: Fixtures) -> None:
        said = blaming(self._who, fixtures.date[0], forecaster.predict, fixtures)
        self._stream.record(fixtures.id, checked(self._who, said, fixtures, self._grids))
