"""Feature rankers, and the discretisers that they rest on."""

from .rankers import ChiSquared, GainRatio, InfoGain

__all__ = ["ChiSquared", "GainRatio", "InfoGain"]
