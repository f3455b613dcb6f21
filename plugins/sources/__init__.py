"""The built-in sources."""

from simulator import Registered

from .football_data import FootballData, OwnTable
from .synthetic import Synthetic

SOURCES: Registered = {"football-data": FootballData, "synthetic": Synthetic, "table": OwnTable}
