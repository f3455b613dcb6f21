"""A football betting simulator. These names are the whole public API; each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.imports import record_imports

record_imports()

if TYPE_CHECKING:
    from .api import audit as audit
    from .api import compare as compare
    from .api import features as features
    from .api import predict as predict
    from .api import run as run
    from .api import sweep as sweep
    from .checks.subjects import check as check
    from .core import events as events
    from .core.arrays import Bools as Bools
    from .core.arrays import Floats as Floats
    from .core.arrays import Ints as Ints
    from .core.betting import Pick as Pick
    from .core.betting import Stake as Stake
    from .core.devig import Devig as Devig
    from .core.devig import devig as devig
    from .core.errors import SimulatorError as SimulatorError
    from .core.forecast import Forecast as Forecast
    from .core.forecasting import FeatureSet as FeatureSet
    from .core.forecasting import Forecaster as Forecaster
    from .core.forecasting import Fusion as Fusion
    from .core.forecasting import Model as Model
    from .core.forecasting import Ranker as Ranker
    from .core.grid import fit_grid as fit_grid
    from .core.grid import with_outcomes as with_outcomes
    from .core.hooks import Registered as Registered
    from .core.hooks import hookimpl as hookimpl
    from .core.matches import Fixtures as Fixtures
    from .core.matches import Results as Results
    from .core.offers import Offers as Offers
    from .core.plugin import File as File
    from .core.plugin import NameList as NameList
    from .core.plugin import Preset as Preset
    from .core.prices import Prices as Prices
    from .data.table import read_table as read_table
    from .data.teams import name_key as name_key
else:
    _HOMES = {
        "api": "audit compare features predict run sweep",
        "checks.subjects": "check",
        "core.arrays": "Bools Floats Ints",
        "core.betting": "Pick Stake",
        "core.devig": "Devig devig",
        "core.errors": "SimulatorError",
        "core.events": "events",
        "core.forecast": "Forecast",
        "core.forecasting": "FeatureSet Forecaster Fusion Model Ranker",
        "core.grid": "fit_grid with_outcomes",
        "core.hooks": "Registered hookimpl",
        "core.matches": "Fixtures Results",
        "core.offers": "Offers",
        "core.plugin": "File NameList Preset",
        "core.prices": "Prices",
        "data.table": "read_table",
        "data.teams": "name_key",
    }
    _HOME_OF = {name: home for home, names in _HOMES.items() for name in names.split()}
    __all__ = sorted(_HOME_OF)

    def __getattr__(name: str) -> Any:
        if name not in _HOME_OF:
            raise AttributeError(f"module 'simulator' has no attribute '{name}'")
        module = import_module(f".{_HOME_OF[name]}", __name__)
        return module if name == "events" else getattr(module, name)

    def __dir__() -> list[str]:
        return __all__
