"""Built-in models, feature sets, rankers and fusion rules."""

from simulator import Preset, Registered, hookimpl

from . import features, fusion, goals, markets, sources
from .baselines import BaseRates, Market, Rating
from .closing_line import ClosingLine
from .fuzzy import Mamdani, Tsk
from .learners import PRESETS, Sklearn
from .ranking import ChiSquared, GainRatio, InfoGain
from .regressor import Regressor
from .stored import Stored
from .svr import EpsilonSvr, NuSvr

__all__ = ["Regressor"]


@hookimpl
def register_models() -> Registered:
    return {
        "tsk": Tsk,
        "mamdani": Mamdani,
        "epsilon-svr": EpsilonSvr,
        "nu-svr": NuSvr,
        **goals.MODELS,
        "closing-line": ClosingLine,
        "sklearn": Sklearn,
        **PRESETS,
        "base-rates": BaseRates,
        "market": Market,
        "file": Stored,
        "elo": Preset(Rating, "The difference in Elo ratings.", features=["elo_diff"]),
        "pi-ratings": Preset(Rating, "The difference in pi-ratings at the venue.", features=["pi_venue_diff"]),
    }


@hookimpl
def register_features() -> Registered:
    return features.SETS


@hookimpl
def register_rankers() -> Registered:
    return {"info-gain": InfoGain, "gain-ratio": GainRatio, "chi-squared": ChiSquared}


@hookimpl
def register_fusions() -> Registered:
    return fusion.RULES


@hookimpl
def register_markets() -> Registered:
    return markets.MARKETS


@hookimpl(trylast=True)  # since `table` takes almost any header
def register_sources() -> Registered:
    return sources.SOURCES
