"""The built-in markets."""

import numpy as np

from simulator import Bools, Floats, Ints, Market, Registered, over_and_under


class Result(Market):
    """Home win, draw or away win."""

    cacheable = True
    selections = ("home", "draw", "away")
    spellings = {"h": "home", "1": "home", "d": "draw", "x": "draw", "a": "away", "2": "away"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        return home > away, np.equal(home, away), home < away


class Totals(Market):
    """Over or under a line of goals."""

    cacheable = has_line = True
    selections = ("over", "under")
    usual_line = 2.5
    spellings = {"total": "totals"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home + away - line)


class Handicap(Market):
    """The Asian handicap. The line is added to the home team's goals."""

    cacheable = has_line = True
    selections = ("home", "away")
    spellings = {"ah": "handicap", "h": "home", "1": "home", "a": "away", "2": "away"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home - away + line)

    def describe(self, selection: str, line: float) -> str:
        return f"{selection} {(line if selection == 'home' else -line) + 0:+g}"


MARKETS: Registered = {"1x2": Result, "totals": Totals, "handicap": Handicap}
