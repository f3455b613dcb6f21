"""The built-in markets."""

from simulator import Registered

from .goals import AwayTotals, BothScore, CorrectScore, HomeTotals, Totals
from .results import DoubleChance, DrawNoBet, Handicap, Result

MARKETS: Registered = {
    "1x2": Result,
    "totals": Totals,
    "handicap": Handicap,
    "btts": BothScore,
    "double-chance": DoubleChance,
    "draw-no-bet": DrawNoBet,
    "correct-score": CorrectScore,
    "home-totals": HomeTotals,
    "away-totals": AwayTotals,
}
