"""Support vector regression, re-solved after each matchday from the last solution."""

from .models import EpsilonSvr, NuSvr

__all__ = ["EpsilonSvr", "NuSvr"]
