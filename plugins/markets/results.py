"""Markets on who wins."""

import numpy as np

from simulator import Bools, Floats, Ints, Market, over_and_under

SIDES = {"h": "home", "1": "home", "a": "away", "2": "away"}


class Result(Market):
    """Home win, draw or away win."""

    cacheable = True
    selections = ("home", "draw", "away")
    spellings = SIDES | {"d": "draw", "x": "draw", "the draw": "draw", "h2h": "1x2", "match odds": "1x2"}
    nicknames = ("", "odds", "result", "winner", "moneyline", "money line", "ml", "ftr", "3 way", "h2h")
    typed = spellings | {"tie": "draw"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        return home > away, np.equal(home, away), home < away


class DoubleChance(Market):
    """Either of two results."""

    cacheable = True
    selections = ("home-or-draw", "home-or-away", "draw-or-away")
    spellings = {"dc": "double-chance", "1x": "home-or-draw", "12": "home-or-away", "x2": "draw-or-away"}
    spellings |= {"draw or home": "home-or-draw", "away or home": "home-or-away", "away or draw": "draw-or-away"}
    nicknames = ("", "dc")
    typed = {"1x": "home-or-draw", "x1": "home-or-draw", "draw or home": "home-or-draw", "1 or x": "home-or-draw"}
    typed |= {"x2": "draw-or-away", "2x": "draw-or-away", "away or draw": "draw-or-away", "x or 2": "draw-or-away"}
    typed |= {"12": "home-or-away", "1 or 2": "home-or-away"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        return home >= away, np.not_equal(home, away), home <= away


class DrawNoBet(Market):
    """Either side to win. A draw returns the stake."""

    cacheable = True
    selections = ("home", "away")
    spellings = SIDES | {"dnb": "draw-no-bet"}
    nicknames, typed = ("dnb",), SIDES

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home - away + 0.0)

    def describe(self, selection: str, line: float) -> str:
        return f"{selection}, draw no bet"


class Handicap(Market):
    """The Asian handicap. The line is added to the home team's goals."""

    cacheable = has_line = True
    selections = ("home", "away")
    spellings = SIDES | {"ah": "handicap", "asian handicap": "handicap", "spreads": "handicap"}
    nicknames, typed = ("", "ah", "asian handicap", "asian", "spread"), SIDES

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home - away + line)

    def describe(self, selection: str, line: float) -> str:
        return f"{selection} {self.line_of(selection, line):+g}"

    def line_of(self, selection: str, typed: float) -> float:
        return (typed if selection == "home" else -typed) + 0
