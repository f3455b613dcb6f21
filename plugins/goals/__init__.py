"""Models of each side's goals, which give the chance of every score."""

from .models import DixonColes, Poisson

__all__ = ["DixonColes", "Poisson"]
