"""Rules that merge the forecasts of a committee's members."""

from .evidence import DecisionTemplates, DempsterShafer, FuzzyIntegral
from .pools import LogPool, Mean, Stacking
from .votes import MajorityVote, WeightedVote

__all__ = [
    "DecisionTemplates",
    "DempsterShafer",
    "FuzzyIntegral",
    "LogPool",
    "MajorityVote",
    "Mean",
    "Stacking",
    "WeightedVote",
]
