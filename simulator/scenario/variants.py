"""The variants of a scenario that its `sweep` block describes."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ..core.registry import Registry
from ..engine.strategy import Terms
from .draft import Draft, labelled, shown
from .model import Scenario
from .text import Place

MAX_VARIANTS = 20_000


@dataclass
class Group:
    """The variants that replay the same matches in the same way, gathered into one scenario."""

    scenario: Scenario
    models: dict[str, Any] = field(default_factory=dict)
    committees: dict[str, Any] = field(default_factory=dict)
    strategies: dict[str, Any] = field(default_factory=dict)


class Sweep:
    """Which swept keys each forecaster and strategy depends on. A variant is named after those alone."""

    def __init__(self, draft: Draft, base: Scenario) -> None:
        if not base.sweep:
            raise draft.error(
                (), "there is nothing to sweep. Add a block such as `sweep: {betting.odds: [average, best]}`"
            )
        if (size := math.prod(map(len, base.sweep.values()))) > MAX_VARIANTS:
            raise draft.error(("sweep",), f"{size:,} variants are over the limit of {MAX_VARIANTS:,}. Use fewer values")
        self._draft, self._base = draft, base
        self._found: dict[tuple[Place, ...], list[str]] = {}
        self._places = {key: draft.place(key) for key in base.sweep}
        for key, place in self._places.items():
            if place[0] in ("name", "plugins", "sweep") or len(place) < 2:
                raise draft.error(
                    ("sweep", key), "sweep a key inside data, betting, features, models, committees or strategies"
                )
            if len(set(map(shown, base.sweep[key]))) < len(base.sweep[key]):
                raise draft.error(("sweep", key), "a value is listed twice")
        self._term_keys = [
            key for key, place in self._places.items() if place[0] == "betting" and place[1] in Terms.model_fields
        ]
        self.replay_keys = [
            key for key in self._under(("data",), ("betting",), ("features",)) if key not in self._term_keys
        ]
        self._labels = {key: _shortest(place, self._places.values()) for key, place in self._places.items()}

    def variant(self, values: Mapping[str, Any], registry: Registry) -> Scenario:
        draft = self._draft.with_values(values)
        if all(place[0] == "strategies" for place in self._places.values()):
            # Models are taken as they are, so that a file of forecasts is not read a thousand times.
            kept = {"models": self._base.models, "committees": self._base.committees, "data": self._base.data}
            draft = replace(draft, values={**draft.values, **kept, "plugins": self._base.plugins, "sweep": {}})
        return draft.scenario(registry)

    def gather(self, variant: Scenario, values: Mapping[str, Any], group: Group) -> list[dict[str, Any]]:
        """Add the variant's parts to its group under their own names, and return its rows of `sweep.csv`."""
        keys: dict[str | None, list[str]] = {None: self.replay_keys}
        names: dict[str | None, str | None] = {None: None}
        for name, model in variant.models.items():
            owner = name.partition("[")[0]  # a committee's short form makes models that are named after it
            keys[name] = self.replay_keys + self._under(("models", name), ("committees", owner, "members"))
            names[name] = label = self.name(name, values, keys[name])
            group.models[label] = model
        for name in variant.in_order():
            committee = variant.committees[name]
            keys[name] = [key for member in committee.members for key in keys[member]] + self._under(
                ("committees", name)
            )
            names[name] = label = self.name(name, values, keys[name])
            group.committees[label] = committee.model_copy(
                update={"members": [names[each] for each in committee.members]}
            )
        parts = []
        for name, strategy in variant.strategies.items():
            inherited = [key for key in self._term_keys if getattr(strategy, str(self._places[key][1])) is None]
            used = keys[strategy.forecast] + self._under(("strategies", name)) + inherited
            label = self.name(name, values, used)
            if label not in group.strategies:
                group.strategies[label] = strategy.on(variant.betting).model_copy(
                    update={"forecast": names[strategy.forecast]}
                )
                parts.append(({"strategy": label, "base": name, "forecaster": names[strategy.forecast]}, used))
        if not variant.strategies:
            parts = [
                ({"strategy": None, "base": name, "forecaster": names[name]}, keys[name])
                for name in variant.forecasters
            ]
        return [
            row | {key: _cell(values[key]) if key in used else None for key in values} for row, used in parts if used
        ]

    def name(self, name: str, values: Mapping[str, Any], keys: list[str]) -> str:
        return labelled(name, {self._labels[key]: value for key, value in values.items() if key in keys})

    def _under(self, *blocks: Place) -> list[str]:
        """The swept keys that lie inside any of the blocks, or replace one."""
        if blocks not in self._found:
            touching = ((key, place, block) for key, place in self._places.items() for block in blocks)
            self._found[blocks] = [key for key, place, block in touching if place[: len(block)] == block[: len(place)]]
        return self._found[blocks]


def _shortest(place: Place, places: Iterable[Place]) -> str:
    """The shortest ending of a key that no other swept key has."""
    others = [other for other in places if other != place]
    size = next(size for size in itertools.count(1) if all(other[-size:] != place[-size:] for other in others))
    return ".".join(map(str, place[-size:]))


def _cell(value: Any) -> Any:
    return value if isinstance(value, int | float | str) else shown(value)
