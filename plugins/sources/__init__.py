"""The built-in sources."""

from .football_data import FootballData, OwnTable
from .synthetic import Synthetic

__all__ = ["FootballData", "OwnTable", "Synthetic"]
