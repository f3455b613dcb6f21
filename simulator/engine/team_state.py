"""Running the feature sets: reading them before a matchday, and teaching them after it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.arrays import Floats
from ..core.blame import PluginError, blaming
from ..core.forecasting import FeatureSet
from ..core.matches import Fixtures, Results
from .history import History
from .timeline import Timeline


@dataclass(frozen=True)
class Wanted:
    """A feature set, and those of its features that somebody uses."""

    key: str
    features: FeatureSet
    names: tuple[str, ...]


class TeamState:
    def __init__(self, wanted: Sequence[Wanted] = ()) -> None:
        self._sets = [(_who(each.features), _started(each.features), each.names) for each in wanted]
        features = [(each.key, name) for each in wanted for name in each.names]
        self.columns = {feature: column for column, feature in enumerate(features)}

    def read(self, fixtures: Fixtures) -> Floats:
        date = fixtures.date[0]
        return np.concatenate([_values(who, date, features, names, fixtures) for who, features, names in self._sets]).T

    def update(self, results: Results) -> None:
        if not self._sets:
            return
        date, played = results.date[0], results.played
        played_waves = list(_waves(results if played.all() else results[played]))
        for who, features, _ in self._sets:
            with_awarded = features.counts_awarded and results.awarded.any()
            for wave in _waves(results[played | results.awarded]) if with_awarded else played_waves:
                blaming(who, date, features.update, wave)


def feature_names(features: FeatureSet, timeline: Timeline) -> tuple[str, ...]:
    """What a set offers on this data, found by showing a spare copy the first matchday."""
    fixtures = History(timeline).open(timeline.matchdays[0])
    values = blaming(_who(features), fixtures.date[0], _started(features).read, fixtures)
    if not isinstance(values, Mapping):
        raise PluginError(f"{_who(features)}: read must return a mapping from feature names to arrays.")
    return tuple(values)


def _started(features: FeatureSet) -> FeatureSet:
    return blaming(_who(features), None, features.fresh)


def _who(features: FeatureSet) -> str:
    return f"Feature set '{features.type}'"


def _values(who: str, date: object, features: FeatureSet, names: tuple[str, ...], fixtures: Fixtures) -> Floats:
    read = blaming(who, date, features.read, fixtures)
    try:
        values = np.array([read[name] for name in names], dtype=float).reshape(len(names), len(fixtures))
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
    return values


def _waves(results: Results) -> Iterator[Results]:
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
