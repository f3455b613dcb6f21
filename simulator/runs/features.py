"""From the names under a model's `features` to the feature sets that must be run."""

from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

import numpy as np

from ..core.arrays import Floats
from ..core.blame import PluginError
from ..core.errors import SimulatorError, suggest
from ..core.forecasting import FeatureSet
from ..core.matches import Inputs
from ..core.registry import Registry
from ..engine.history import History
from ..engine.replay import replay
from ..engine.team_state import TeamState, Wanted, feature_names
from ..engine.timeline import Timeline


class Catalogue:
    """The features on offer for one timeline. A set is asked for its names only when they are needed."""

    def __init__(self, registry: Registry, configured: Mapping[str, FeatureSet], timeline: Timeline) -> None:
        self._registry, self._configured, self._timeline = registry, configured, timeline
        self.sets = sorted({*registry.names("features"), *configured})
        self._found: dict[str, Wanted] = {}

    def wanted(self, patterns: Iterable[str], who: str) -> list[Wanted]:
        chosen: dict[str, dict[str, None]] = {}
        for pattern in patterns:
            if pattern in self.sets:
                found = {pattern: list(self._whole(pattern).names)}
            else:
                found = {key: self._matching(key, names, pattern) for key, names in self._all().items()}
            if not any(found.values()):
                known = [*self.sets, *(name for names in self._all().values() for name in names)]
                raise SimulatorError(f"{who}: there is no feature or set '{pattern}'. {suggest(pattern, known)}")
            for key, names in found.items():
                chosen.setdefault(key, {}).update(dict.fromkeys(names))
        wanted = [Wanted(key, self._found[key].features, tuple(names)) for key, names in chosen.items() if names]
        owners: dict[str, str] = {}
        for each in wanted:
            for name in each.names:
                if owners.setdefault(name, each.key) != each.key:
                    raise SimulatorError(
                        f"{who}: both '{owners[name]}' and '{each.key}' have a feature '{name}'. Name one set."
                    )
        return wanted

    def _matching(self, key: str, names: Iterable[str], pattern: str) -> list[str]:
        """A pattern such as *_diff must not slip prices into a model that is meant to see none."""
        guarded = self._found[key].features.uses_prices and "price" not in pattern
        return [name for name in names if name == pattern or (not guarded and fnmatchcase(name, pattern))]

    def without_prices(self) -> list[str]:
        return [key for key, names in self._all().items() if names and not self._found[key].features.uses_prices]

    def _whole(self, key: str) -> Wanted:
        if key not in self._found:
            try:
                features = self._configured.get(key) or self._registry.build("features", {"type": key})
            except ValueError as error:
                raise PluginError(f"Feature set '{key}': {error}") from None
            assert isinstance(features, FeatureSet)
            self._found[key] = Wanted(key, features, feature_names(features, self._timeline))
        return self._found[key]

    def _all(self) -> dict[str, tuple[str, ...]]:
        names = {}
        for key in self.sets:
            try:
                names[key] = self._whole(key).names
            except PluginError:
                continue  # a broken set stops only the scenarios that name it
        return names


def united(wanted: Iterable[Wanted]) -> list[Wanted]:
    """Each set once, with every feature that anyone wants from it."""
    sets: dict[str, Wanted] = {}
    for each in wanted:
        names = (*sets[each.key].names, *each.names) if each.key in sets else each.names
        sets[each.key] = Wanted(each.key, each.features, tuple(dict.fromkeys(names)))
    return list(sets.values())


def inputs(wanted: Iterable[Wanted], teams: TeamState) -> Inputs:
    features = [(each.key, name) for each in wanted for name in each.names]
    return Inputs(tuple(name for _, name in features), np.array([teams.columns[each] for each in features], np.intp))


def feature_columns(wanted: list[Wanted], timeline: Timeline) -> dict[str, Floats]:
    """Each feature as it stood before each match."""
    teams = TeamState(wanted)
    history = History(timeline, len(teams.columns))
    replay(timeline.matchdays, history, np.zeros(len(timeline), bool), {}, teams)
    fixtures = history.fixtures(np.arange(len(timeline)), inputs(wanted, teams))
    return dict(zip(fixtures.feature_names, fixtures.features.T, strict=True))
