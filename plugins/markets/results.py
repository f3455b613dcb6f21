"""Markets on who wins."""

import numpy as np

from simulator import Bools, Floats, Ints, Market, over_and_under

SIDES = {"h": "home", "1": "home", "a": "away", "2": "away"}


class Result(Market):
    """Home win, draw or away win."""

    cacheable = True
    selections = ("home", "draw", "away")
    spellings = SIDES | {"d": "draw", "x": "draw"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        return home > away, np.equal(home, away), home < away


class DoubleChance(Market):
    """Either of two results."""

    cacheable = True
    selections = ("home-or-draw", "home-or-away", "draw-or-away")
    spellings = {"dc": "double-chance", "1x": "home-or-draw", "12": "home-or-away", "x2": "draw-or-away"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        return home >= away, np.not_equal(home, away), home <= away


class DrawNoBet(Market):
    """Either side to win. A draw returns the stake."""

    cacheable = True
    selections = ("home", "away")
    spellings = SIDES | {"dnb": "draw-no-bet"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home - away + 0.0)

    def describe(self, selection: str, line: float) -> str:
        return f"{selection}, draw no bet"


class Handicap(Market):
    """The Asian handicap. The line is added to the home team's goals."""

    cacheable = has_line = True
    selections = ("home", "away")
    spellings = SIDES | {"ah": "handicap"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home - away + line)

    def describe(self, selection: str, line: float) -> str:
        return f"{selection} {(line if selection == 'home' else -line) + 0:+g}"
