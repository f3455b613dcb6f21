"""The hooks. Each `register_*` returns a mapping from the names that scenarios use to classes or presets."""

from collections.abc import Mapping
from typing import TypeAlias

import pluggy

from ..core.events import Event
from ..core.plugin import Plugin, Preset

PROJECT = "betting_simulator"
Registered: TypeAlias = Mapping[str, type[Plugin] | Preset]
hookimpl = pluggy.HookimplMarker(PROJECT)
hookspec = pluggy.HookspecMarker(PROJECT)


@hookspec
def register_models() -> Registered | None:
    """Subclasses of `Model` or `Forecaster`."""


@hookspec
def register_features() -> Registered | None:
    """Subclasses of `FeatureSet`."""


@hookspec
def register_rankers() -> Registered | None:
    """Subclasses of `Ranker`."""


@hookspec
def register_fusions() -> Registered | None:
    """Subclasses of `Fusion`."""


@hookspec
def register_picks() -> Registered | None:
    """Subclasses of `Pick`."""


@hookspec
def register_stakes() -> Registered | None:
    """Subclasses of `Stake`."""


@hookspec
def register_markets() -> Registered | None:
    """Subclasses of `Market`."""


@hookspec
def register_sources() -> Registered | None:
    """Subclasses of `Source`. They are asked in the order of the calls, and the first to recognise a table reads it."""


@hookspec
def on_event(event: Event) -> None:
    """Observe the replay, in the main process."""
