"""Built-in rules that pick bets and size them."""

from simulator import Preset, Registered, hookimpl

from .blind import Always, Everything, Favourite, Random, Underdog
from .kelly import Kelly
from .picks import Agreement, Consensus, MostLikely, Threshold, Value
from .plain import Flat, Percent, ToWin
from .portfolio import DrawdownKelly, JointKelly, MaxSharpe
from .progressions import Fibonacci, Martingale


@hookimpl
def register_picks() -> Registered:
    always = {
        selection: Preset(Always, f"Always {selection}.", selection=selection)
        for selection in ("home", "draw", "away", "over", "under", "yes", "no")
    }
    return {
        "value": Value,
        "most-likely": MostLikely,
        "threshold": Threshold,
        "agreement": Agreement,
        "consensus": Consensus,
        "always": Always,
        "all": Everything,
        "favourite": Favourite,
        "underdog": Underdog,
        "random": Random,
        **always,
    }


@hookimpl
def register_stakes() -> Registered:
    return {
        "flat": Flat,
        "percent": Percent,
        "to-win": ToWin,
        "kelly": Kelly,
        "joint-kelly": JointKelly,
        "drawdown-kelly": DrawdownKelly,
        "max-sharpe": MaxSharpe,
        "martingale": Martingale,
        "fibonacci": Fibonacci,
    }
