"""Feature sets: team state, and what is read from it."""

from simulator import Registered

from .columns import Columns
from .form import Form
from .motivation import Motivation
from .past_prices import PastPrices
from .prices import OnOffer
from .ratings import Ratings
from .shots import Shots
from .strength import Strength
from .table import Table

SETS: Registered = {
    "table": Table,
    "form": Form,
    "shots": Shots,
    "ratings": Ratings,
    "strength": Strength,
    "motivation": Motivation,
    "past-prices": PastPrices,
    "prices": OnOffer,
    "columns": Columns,
}
