"""Markets on how many goals are scored."""

import itertools

import numpy as np

from simulator import Bools, Floats, Ints, Market, over_and_under

MOST_LISTED = 3  # goals for a side, in a correct score that has a price of its own
SCORES = list(itertools.product(range(MOST_LISTED + 1), repeat=2))
OVER_UNDER = {"o": "over", "u": "under"}


class Totals(Market):
    """Over or under a line of goals."""

    cacheable = has_line = True
    selections = ("over", "under")
    usual_line = 2.5
    spellings = dict.fromkeys(("total", "ou", "over/under", "over/under goals", "total goals"), "totals") | {
        "over goals": "over",
        "under goals": "under",
    }
    nicknames, typed = ("", "over/under", "over under", "o/u", "ou", "asian", "line"), OVER_UNDER

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home + away - line)


class HomeTotals(Market):
    """Over or under a line of the home team's goals."""

    cacheable = has_line = True
    selections = ("over", "under")
    usual_line = 1.5
    nicknames, typed = ("home",), OVER_UNDER

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(home - line)

    def describe(self, selection: str, line: float) -> str:
        return f"home {selection} {line:g}"


class AwayTotals(Market):
    """Over or under a line of the away team's goals."""

    cacheable = has_line = True
    selections = ("over", "under")
    usual_line = 1.5
    nicknames, typed = ("away",), OVER_UNDER

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Floats, ...]:
        return over_and_under(away - line)

    def describe(self, selection: str, line: float) -> str:
        return f"away {selection} {line:g}"


class BothScore(Market):
    """Whether both teams score."""

    cacheable = True
    selections = ("yes", "no")
    spellings = {"bts": "btts", "both teams to score": "btts"}
    nicknames, typed = ("bts", "both teams to score", "both to score", "gg"), {"": "yes", "y": "yes", "n": "no"}

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        both = np.minimum(home, away) > 0
        return both, ~both

    def describe(self, selection: str, line: float) -> str:
        return f"btts {selection}"


class CorrectScore(Market):
    """The scores from 0-0 to 3-3, and any other home win, draw or away win, as exchanges list them."""

    cacheable = True
    selections = (*(f"{home}-{away}" for home, away in SCORES), "any-other-home", "any-other-draw", "any-other-away")
    spellings = {"cs": "correct-score", "any other home win": "any-other-home", "any other away win": "any-other-away"}
    nicknames = ("", "cs", "score", "exact score")

    def payoff(self, home: Ints, away: Ints, line: Floats) -> tuple[Bools, ...]:
        listed = ((home == ours) & (away == theirs) for ours, theirs in SCORES)
        other = np.maximum(home, away) > MOST_LISTED
        return *listed, other & (home > away), other & (home == away), other & (home < away)
