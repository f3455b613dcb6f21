"""Feature sets: team state, and what is read from it."""

from simulator import Registered

from .calendar import Calendar
from .columns import Columns
from .form import Form
from .meetings import Meetings
from .motivation import Motivation
from .past_prices import PastPrices
from .price_moves import PriceMoves
from .prices import OnOffer
from .ratings import Ratings
from .shots import Shots
from .strength import Strength
from .table import Table
from .trends import Trends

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
    "trends": Trends,
    "meetings": Meetings,
    "calendar": Calendar,
    "price-moves": PriceMoves,
}
