"""Feature sets at work."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

import numpy as np

from ...core.arrays import Floats
from ...core.matches import Fixtures, Results
from ...core.plugin_errors import PluginError, call_plugin
from ...plugin.forecasters import FeatureSet
from ..clock import Decision
from ..history import History
from ..packed import ColumnRange
from ..recorded_features import FeatureRequest
from ..timeline import Timeline
from .state import pickled, unpickled

IF_KNOWN = "\0if known"  # after a feature's name, asks for NaN in place of a neutral number


class FeatureRunner:
    """Reads the feature sets before each decision, into their `values[match, feature]`, and teaches them each result.

    A set goes on from its stored state, if it has one.
    """

    def __init__(
        self,
        requests: Sequence[FeatureRequest],
        values: Sequence[ColumnRange],
        history: History,
        states: Sequence[bytes | None],
    ) -> None:
        self.values, self._history = values, history
        self._sets = [
            (_who(each.features), unpickled(state, history) if state else _started(each.features), each.names)
            for each, state in zip(requests, states, strict=True)
        ]

    def state(self, number: int) -> bytes | None:
        return pickled(self._sets[number][1], self._history)

    def read(self, fixtures: Fixtures) -> None:
        ids, date = fixtures._rows, fixtures.date[0]
        for values, (who, features, names) in zip(self.values, self._sets, strict=True):
            values[ids] = _values(who, date, features, names, fixtures).T

    def update(self, results: Results) -> None:
        played = results.played
        played_waves = list(_without_repeated_teams(results if played.all() else results[played]))
        for who, features, _ in self._sets:
            with_awarded = features.counts_awarded and results.awarded.any()
            waves = _without_repeated_teams(results[played | results.awarded]) if with_awarded else played_waves
            for wave in waves:
                call_plugin(who, wave.date[0], features.update, wave)


def feature_names(features: FeatureSet, timeline: Timeline) -> tuple[str, ...]:
    """What a set offers on this data, found by showing a spare copy the first fixtures."""
    first = next(step for step in timeline.clock.steps if isinstance(step, Decision))
    fixtures = History(timeline).open(first.matches)
    values = call_plugin(_who(features), fixtures.date[0], _started(features).read, fixtures)
    if not isinstance(values, Mapping):
        raise PluginError(f"{_who(features)}: read must return a mapping from feature names to arrays.")
    return tuple(values)


def _started(features: FeatureSet) -> FeatureSet:
    return call_plugin(_who(features), None, features.fresh)


def _who(features: FeatureSet) -> str:
    return f"Feature set '{features.type}'"


@cache
def _plain(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.removesuffix(IF_KNOWN) for name in names)


def _values(who: str, date: object, features: FeatureSet, asked: tuple[str, ...], fixtures: Fixtures) -> Floats:
    read = call_plugin(who, date, features.read, fixtures)
    names = _plain(asked)
    unknown = call_plugin(who, date, features.unknown, fixtures) if asked != names else {}
    try:
        values = np.array([read[name] for name in names], dtype=float).reshape(len(names), len(fixtures))
        blank = {
            row: np.broadcast_to(np.asarray(unknown[name], bool), len(fixtures))
            for row, name in enumerate(names)
            if name in unknown and name != asked[row]
        }
    except (KeyError, ValueError, TypeError) as error:
        remedy = "Return the same features on every matchday, each with one number for each fixture."
        raise PluginError(f"{who} gave other features than expected on {date} ({error}). {remedy}") from None
    invalid = np.isinf(values) if features.allows_missing else ~np.isfinite(values)
    if invalid.any():
        feature, match = np.argwhere(invalid)[0]
        raise PluginError(
            f"{who} gave {names[feature]} = {values[feature, match]} for {fixtures.describe(match)}. "
            "Where nothing is known, give a neutral value, or give NaN and set `allows_missing = True` on the class."
        )
    for row, matches in blank.items():
        values[row, matches] = np.nan
    return values


def _without_repeated_teams(results: Results) -> Iterator[Results]:
    """Split results so that no team plays twice in a part, and each team's matches stay in date order."""
    home, away = results.home_id.tolist(), results.away_id.tolist()
    if len({*home, *away}) == 2 * len(home):
        if home:
            yield results
        return
    latest: dict[int, int] = {}
    waves = np.empty(len(home), int)
    for match, (one, other) in enumerate(zip(home, away, strict=True)):
        waves[match] = latest[one] = latest[other] = max(latest.get(one, -1), latest.get(other, -1)) + 1
    for wave in range(waves.max() + 1):
        yield results[waves == wave]
