"""The built-in sources. The first that recognises a table reads it."""

from simulator import Registered

from .betfair_hub import BetfairHub
from .football_data import FootballData, OwnTable
from .footystats import FootyStats
from .odds_api import OddsApi
from .odds_harvester import OddsHarvester
from .open_data import InternationalResults, InternationalScorers, OpenFootball
from .statistics import Fbref, FiveThirtyEight, Understat
from .synthetic import Synthetic

SOURCES: Registered = {
    "betfair-hub": BetfairHub,
    "fbref": Fbref,
    "fivethirtyeight": FiveThirtyEight,
    "football-data": FootballData,
    "footystats": FootyStats,
    "international-results": InternationalResults,
    "international-scorers": InternationalScorers,
    "odds-api": OddsApi,
    "oddsharvester": OddsHarvester,
    "openfootball": OpenFootball,
    "synthetic": Synthetic,
    "understat": Understat,
    "table": OwnTable,
}
