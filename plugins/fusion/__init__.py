"""Rules that merge the forecasts of a committee's members."""

from simulator import Registered

from .evidence import DecisionTemplates, DempsterShafer, FuzzyIntegral
from .pools import LogPool, Mean, Stacking
from .votes import MajorityVote, WeightedVote

RULES: Registered = {
    "mean": Mean,
    "majority-vote": MajorityVote,
    "weighted-vote": WeightedVote,
    "log-pool": LogPool,
    "decision-templates": DecisionTemplates,
    "dempster-shafer": DempsterShafer,
    "fuzzy-integral": FuzzyIntegral,
    "stacking": Stacking,
}
