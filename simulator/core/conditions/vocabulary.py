"""The names and functions that a condition has besides the features."""

import re
from typing import NamedTuple

NUMBER, TRUTH, TEXT = "number", "truth", "text"  # any other kind is text out of a known list, such as the teams
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


class Word(NamedTuple):
    kind: str
    meaning: str


BUILT_IN = {
    "odds": Word(NUMBER, "The price that the strategy is offered, after any haircut"),
    "probability": Word(NUMBER, "The forecast chance of the selection, whether it is backed or laid"),
    "edge": Word(NUMBER, "The forecast profit on a risk of 1"),
    "market": Word("market", 'The market, such as "1x2"'),
    "selection": Word("selection", 'The selection, such as "home" or "over"'),
    "side": Word("side", '"back" or "lay"'),
    "line": Word(NUMBER, "The line. A handicap's is the home team's, for both selections"),
    "league": Word("league", 'The league, such as "E0"'),
    "season": Word(NUMBER, "The year in which the season starts"),
    "month": Word(NUMBER, "From 1 for January to 12"),
    "weekday": Word("weekday", 'From "monday" to "sunday"'),
    "neutral": Word(NUMBER, "1 on neutral ground, else 0"),
    "home": Word("team", "The home team's name"),
    "away": Word("team", "The away team's name"),
    "team": Word("team", "The name of the team that the selection is about"),
    "opponent": Word("team", "The other team's name"),
    "home_odds": Word(NUMBER, "The home win's price at the strategy's bookmaker, whatever the market"),
    "draw_odds": Word(NUMBER, "The same for the draw"),
    "away_odds": Word(NUMBER, "The same for the away win"),
}
FROM_THE_FORECAST = {"probability", "edge"}
# The least and the most operands of each.
FUNCTIONS = {"abs": (1, 1), "sqrt": (1, 1), "log": (1, 1), "known": (1, 1), "min": (2, None), "max": (2, None)}
_AFTER_THE_MATCH = re.compile(
    r"(?i)(half_time_)?((home|away|team|opponent|total)_)?(goals|score|won|lost|result|outcome|winner)"
    r"|[fh]t([ha]g|r)|awarded|status|profit|payout|clv|clos(e|ing)(_\w+)?"
)


def too_late(name: str) -> str | None:
    """Why a name cannot be used, if it is one for how the match went."""
    if not _AFTER_THE_MATCH.fullmatch(name):
        return None
    return (
        f"'{name}' is known only after the match, so no bet can depend on it. For earlier matches, "
        "`simulator features --list` shows names such as team_last_goals_for"
    )


def for_each_side(name: str) -> tuple[str, str] | None:
    """What `team_x` or `opponent_x` stands for when the selection is about the home team, and about the away team."""
    if not (found := re.fullmatch(r"([^.]+\.)?(team|opponent)(_.+)?", name)):
        return None
    home, away = (f"{found[1] or ''}{side}{found[3] or ''}" for side in ("home", "away"))
    return (home, away) if found[2] == "team" else (away, home)
