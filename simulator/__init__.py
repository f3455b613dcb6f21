"""A football betting simulator. These names are the whole public API; each is imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .core.arrays import Bools, Floats, Ints
    from .core.betting import Pick, Stake
    from .core.devig import Devig, devig
    from .core.errors import SimulatorError
    from .core.forecast import Forecast
    from .core.forecasting import FeatureSet, Forecaster, Fusion, Model, Ranker
    from .core.grid import fit_grid
    from .core.hooks import Registered, hookimpl
    from .core.matches import Fixtures, Results
    from .core.offers import Offers
    from .core.plugin import File, Preset

_HOMES = {
    "core.arrays": "Bools Floats Ints",
    "core.betting": "Pick Stake",
    "core.devig": "Devig devig",
    "core.errors": "SimulatorError",
    "core.forecast": "Forecast",
    "core.forecasting": "FeatureSet Forecaster Fusion Model Ranker",
    "core.grid": "fit_grid",
    "core.hooks": "Registered hookimpl",
    "core.matches": "Fixtures Results",
    "core.offers": "Offers",
    "core.plugin": "File Preset",
}
__all__ = [
    "Bools", "Devig", "FeatureSet", "File", "Fixtures", "Floats", "Forecast", "Forecaster", "Fusion", "Ints", "Model",
    "Offers", "Pick", "Preset", "Ranker", "Registered", "Results", "SimulatorError", "Stake", "devig", "fit_grid",
    "hookimpl",
]  # fmt: skip

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        for module, names in _HOMES.items():
            if name in names.split():
                return getattr(import_module(f".{module}", __name__), name)
        raise AttributeError(f"module 'simulator' has no attribute '{name}'")
