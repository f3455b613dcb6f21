"""Models of each side's goals, which give the chance of every score."""

from simulator import Preset, Registered

from .models import DixonColes, Poisson

_OTHERS = {
    "bivariate-poisson": "A goal model in which both sides share some of their goals.",
    "negative-binomial": "A goal model in which goals vary more than Poisson goals do.",
    "zero-inflated": "A goal model in which a side fails to score more often than Poisson goals do.",
    "weibull-count": "A goal model with Weibull waits between goals, and the two sides tied by a copula.",
}
MODELS: Registered = {
    "poisson": Poisson,
    "dixon-coles": DixonColes,
    **{name: Preset(Poisson, about, distribution=name) for name, about in _OTHERS.items()},
}

__all__ = ["MODELS", "DixonColes", "Poisson"]
