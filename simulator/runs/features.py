"""From the names under a plugin's `features` to the feature sets that must be run, and their recorded values."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase

from ..core.arrays import Floats
from ..core.errors import SimulatorError, suggest
from ..core.plugin_errors import PluginError
from ..engine.forecasting.features import IF_KNOWN, feature_names
from ..engine.packed import ColumnRange
from ..engine.recorded_features import FeatureRequest, RecordedFeatures
from ..engine.timeline import Timeline
from ..plugin.forecasters import FeatureSet
from ..plugin.registry import Registry
from .feature_recording import shared_features
from .options import RunOptions


class FeatureCatalogue:
    """The features on offer for one timeline. A set is asked for its names, and is run, only when that is needed."""

    def __init__(self, registry: Registry, configured: Mapping[str, FeatureSet], timeline: Timeline) -> None:
        self._registry, self._configured, self.timeline = registry, configured, timeline
        self.sets = sorted({*registry.names("features"), *configured})
        self._found: dict[str, FeatureRequest] = {}
        self._asked: dict[str, dict[str, None]] = defaultdict(dict)  # each set's features that anyone wants
        self._values: dict[tuple[str, tuple[str, ...]], ColumnRange] = {}

    def wanted(self, patterns: Iterable[str], who: str) -> list[FeatureRequest]:
        chosen: dict[str, dict[str, None]] = {}
        for pattern in patterns:
            if pattern in self.sets:
                found = {pattern: list(self._with_all_features(pattern).names)}
            else:
                found = {key: self._matching(key, names, pattern) for key, names in self._all().items()}
            if not any(found.values()):
                known = [*self.sets, *(name for names in self._all().values() for name in names)]
                raise SimulatorError(f"{who}: there is no feature or set '{pattern}'. {suggest(pattern, known)}")
            for key, names in found.items():
                if names and pattern not in self.sets:
                    self._check_recorded(key, pattern)
                chosen.setdefault(key, {}).update(dict.fromkeys(names))
        taken = {name for key, names in chosen.items() if not self._gives_way(key) for name in names}
        kept = {
            key: tuple(name for name in names if not (name in taken and self._gives_way(key)))
            for key, names in chosen.items()
        }
        wanted = [FeatureRequest(key, self._found[key].features, names) for key, names in kept.items() if names]
        owners: dict[str, str] = {}
        for each in wanted:
            for name in each.names:
                if owners.setdefault(name, each.key) != each.key:
                    raise SimulatorError(
                        f"{who}: both '{owners[name]}' and '{each.key}' have a feature '{name}'. Name one set."
                    )
            self._asked[each.key].update(dict.fromkeys(each.names))
        return wanted

    def find(self, name: str) -> list[FeatureRequest]:
        """The sets that have a feature of exactly this name, as `where` sees it: with no neutral numbers.

        `long.x` is the feature x of the set named long.
        """
        key, _, feature = name.partition(".")
        if key in self.sets and feature in self._with_all_features(key).names:
            keys = [key]
        else:
            keys, feature = [key for key, names in self._all().items() if name in names], name
            keys = [key for key in keys if not self._gives_way(key)] or keys
            # A second copy of a set, with other options, is read only by its own name.
            keys = [key for key in keys if self._found[key].features.type not in set(keys) - {key}]
        for key in keys:
            self._check_recorded(key, feature)
            self._asked[key][feature + IF_KNOWN] = None
        return [FeatureRequest(key, self._found[key].features, (feature + IF_KNOWN,)) for key in keys]

    def offered(self) -> list[FeatureRequest]:
        """Every set that works on this data, with all its features. One that the scenario sets up must work."""
        for key in self._configured:
            self._with_all_features(key)
        return [self._found[key] for key in self._all()]

    def recorded(self, requests: Iterable[FeatureRequest], how: RunOptions) -> RecordedFeatures:
        """Each set is run once, for all that anyone has asked of it so far, or is recalled from the cache."""
        asked = self.asked(each.key for each in requests)
        missing = [each for each in asked if (each.key, each.names) not in self._values]
        if missing:
            values = shared_features(missing, self.timeline, self._registry.files, how)
            self._values |= {(each.key, each.names): table for each, table in zip(missing, values, strict=True)}
        return RecordedFeatures({each.key: (each.names, self._values[each.key, each.names]) for each in asked})

    def asked(self, keys: Iterable[str]) -> list[FeatureRequest]:
        """For each of these sets, all that anyone has asked of it so far."""
        return [FeatureRequest(key, self._found[key].features, tuple(self._asked[key])) for key in dict.fromkeys(keys)]

    def values(self, key: str, name: str) -> Floats:
        """One feature that has been recorded, as it stood before each match."""
        recorded = tuple(self._asked[key])
        section = self._values[key, recorded]
        column = section.columns.start + recorded.index(name)
        return section.table.take(slice(0, len(self.timeline)), slice(column, column + 1))[:, 0]

    def _check_recorded(self, key: str, asked: str) -> None:
        for word, column in self._found[key].features.rests_on.items():
            if word in asked and column not in self.timeline.labels["stats"]:
                raise SimulatorError(
                    f"The feature '{asked}' needs the column {column}, and the data has none. "
                    "Add a source that has it under data.join, or leave the feature out."
                )

    def without_prices(self) -> list[str]:
        """The sets that use none, less any second copy of a set under another name."""
        sets = self._all()
        return [
            each.key
            for each in map(self._with_all_features, sets)
            if each.names
            and not each.features.uses_prices
            and (each.features.type == each.key or set(each.names).isdisjoint(sets.get(each.features.type, ())))
        ]

    def _matching(self, key: str, names: Iterable[str], pattern: str) -> list[str]:
        """A pattern such as *_diff must not slip prices into a model that is meant to see none."""
        features = self._found[key].features
        guarded = features.named_only or (features.uses_prices and "price" not in pattern)
        return [name for name in names if name == pattern or (not guarded and fnmatchcase(name, pattern))]

    def _gives_way(self, key: str) -> bool:
        return self._found[key].features.named_only

    def _with_all_features(self, key: str) -> FeatureRequest:
        if key not in self._found:
            try:
                features = self._configured.get(key) or self._registry.build("features", {"type": key})
            except ValueError as error:
                raise PluginError(f"Feature set '{key}': {error}") from None
            assert isinstance(features, FeatureSet)
            self._found[key] = FeatureRequest(key, features, feature_names(features, self.timeline))
        return self._found[key]

    def _all(self) -> dict[str, tuple[str, ...]]:
        names = {}
        for key in self.sets:
            try:
                names[key] = self._with_all_features(key).names
            except PluginError:
                continue  # a broken set stops only the scenarios that name it
        return names
