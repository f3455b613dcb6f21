"""The variants of a scenario that its `sweep` block describes."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..engine.betting.strategy import Terms
from ..plugin.registry import Registry
from .model import Scenario
from .raw import RawScenario, labelled, shown
from .yaml_text import Place

MAX_VARIANTS = 20_000
MAX_PARTS = 1_000_000  # each variant's models, committees and strategies, summed over the variants
MAX_FORECASTERS = 50_000  # that differ, and so have to be run
MAX_SYNTHETIC_MATCHES = 20_000_000  # summed over the replays
Row = dict[str, Any]


@dataclass
class Group:
    """The variants that replay the same matches in the same way, gathered into one scenario."""

    scenario: Scenario
    models: dict[str, Any] = field(default_factory=dict)
    committees: dict[str, Any] = field(default_factory=dict)
    strategies: dict[str, Any] = field(default_factory=dict)


class Sweep:
    """Which swept keys each forecaster and strategy depends on. A variant is named after those alone."""

    def __init__(self, raw: RawScenario, base: Scenario) -> None:
        if not base.sweep:
            raise raw.error(
                (), "there is nothing to sweep. Add a block such as `sweep: {betting.odds: [average, best]}`"
            )
        if (size := math.prod(map(len, base.sweep.values()))) > MAX_VARIANTS:
            raise raw.error(("sweep",), f"{size:,} variants are over the limit of {MAX_VARIANTS:,}. Use fewer values")
        self._raw, self._base = raw, base
        self._check_limit(size * _parts(base), MAX_PARTS, "models, committees and strategies")
        self._parts = self._synthetic_matches = 0
        self._strategies: dict[str, Row] = {}
        self._forecasters: dict[str, Row] = {}
        self._found: dict[tuple[Place, ...], list[str]] = {}
        self._places = {key: raw.place(key) for key in base.sweep}
        for key, place in self._places.items():
            if place[0] in ("name", "plugins", "sweep") or len(place) < 2:
                raise raw.error(
                    ("sweep", key), "sweep a key inside data, betting, features, models, committees or strategies"
                )
            if len(set(map(shown, base.sweep[key]))) < len(base.sweep[key]):
                raise raw.error(("sweep", key), "a value is listed twice")
        self._term_keys = [
            key for key, place in self._places.items() if place[0] == "betting" and place[1] in Terms.model_fields
        ]
        self.replay_keys = [
            key for key in self._under(("data",), ("betting",), ("features",)) if key not in self._term_keys
        ]
        self._labels = {key: _shortest(place, self._places.values()) for key, place in self._places.items()}

    def variant(self, values: Mapping[str, Any], registry: Registry) -> Scenario:
        raw = self._raw.with_values(values)
        if all(place[0] == "strategies" for place in self._places.values()):
            # Models are taken as they are, so that a file of forecasts is not read a thousand times.
            kept = {"models": self._base.models, "committees": self._base.committees, "data": self._base.data}
            raw = replace(raw, values={**raw.values, **kept, "plugins": self._base.plugins, "sweep": {}})
        return raw.scenario(registry)

    def gather(self, variant: Scenario, values: Mapping[str, Any], group: Group) -> None:
        """Add the variant's parts to its group, each under a name that shows the keys it depends on."""
        self._count(variant, group)
        keys: dict[str | None, list[str]] = {None: self.replay_keys}
        names: dict[str | None, str | None] = {None: None}

        def label(name: str, used: list[str], rows: dict[str, Row], **row: str | None) -> str:
            label = self.name(name, values, used)
            if used:
                cells = {key: _cell(value) if key in used else None for key, value in values.items()}
                rows[label] = {"strategy": label, "base": name, "forecaster": label, **row, **cells}
            return label

        for name in [*variant.models, *variant.in_order()]:
            if committee := variant.committees.get(name):
                keys[name] = self._under(("committees", name)) + [
                    key for each in committee.members for key in keys[each]
                ]
            else:
                # A committee's short form makes models that are named after it.
                own = self._under(("models", name), ("committees", name.partition("[")[0], "members"))
                keys[name] = self.replay_keys + own
            names[name] = own_name = label(name, keys[name], self._forecasters, strategy=None)
            if committee:
                members = [names[each] for each in committee.members]
                group.committees[own_name] = committee.model_copy(update={"members": members})
            else:
                group.models[own_name] = variant.models[name]
        for name, strategy in variant.strategies.items():
            inherited = [key for key in self._term_keys if getattr(strategy, str(self._places[key][1])) is None]
            used = keys[strategy.forecast] + self._under(("strategies", name)) + inherited
            forecast = names[strategy.forecast]
            resolved = strategy.with_defaults(variant.betting).model_copy(update={"forecast": forecast})
            group.strategies[label(name, used, self._strategies, forecaster=forecast)] = resolved
        self._check_limit(len(self._forecasters), MAX_FORECASTERS, "different forecasters")

    @property
    def rows(self) -> list[Row]:
        """The variants of the strategies; or, if no strategy varies, those of the forecasters."""
        return list((self._strategies or self._forecasters).values())

    def name(self, name: str, values: Mapping[str, Any], keys: list[str]) -> str:
        return labelled(name, {self._labels[key]: value for key, value in values.items() if key in keys})

    def _count(self, variant: Scenario, group: Group) -> None:
        """A swept value can make a variant larger than the scenario as written."""
        self._parts += _parts(variant)
        self._check_limit(self._parts, MAX_PARTS, "models, committees and strategies")
        if variant.data.synthetic and not (group.models or group.strategies):  # once for each replay
            self._synthetic_matches += variant.data.synthetic.size
            self._check_limit(self._synthetic_matches, MAX_SYNTHETIC_MATCHES, "synthetic matches")

    def _check_limit(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise self._raw.error(
                ("sweep",), f"the variants together are over the limit of {limit:,} {what}. Use fewer values"
            )

    def _under(self, *blocks: Place) -> list[str]:
        """The swept keys that lie inside any of the blocks, or replace one."""
        if blocks not in self._found:
            touching = ((key, place, block) for key, place in self._places.items() for block in blocks)
            self._found[blocks] = [key for key, place, block in touching if place[: len(block)] == block[: len(place)]]
        return self._found[blocks]


def _parts(scenario: Scenario) -> int:
    return len(scenario.models) + len(scenario.committees) + len(scenario.strategies)


def _shortest(place: Place, places: Iterable[Place]) -> str:
    """The shortest ending of a key that no other swept key has."""
    others = [other for other in places if other != place]
    size = next(size for size in itertools.count(1) if all(other[-size:] != place[-size:] for other in others))
    return ".".join(map(str, place[-size:]))


def _cell(value: Any) -> Any:
    return value if isinstance(value, int | float | str) else shown(value)
