"""A bet as it is typed, such as `Arsenal -0.75` or `BTTS yes`.

Every word must be understood: `Over 9.5 corners` and `Arsenal to qualify` are not bets on the score.
"""

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

from ...core.markets import Market, Markets
from ..join.spelling import plain, stands_for
from ..read import numbers

SIDES = ("home", "away")
_FILLER = re.compile(r"\b(to win|wins?|the|goals?|totals?|team|match|single|ft|full ?time|90 min\w*|lay|back)\b")
_TOKEN = re.compile(r"1x2|[12]x|x[12]|h2h|\d+-\d+|[+-]?\d+(?:\.\d+)?(?:[/,] ?[+-]?\d+(?:\.\d+)?)?|[^\W\d_]+|[+&@<>/]")
SCORE = re.compile(r"(\d\d?)-(\d\d?)")


class Wager(NamedTuple):
    """`line` is as the market has it, and `assumed` tells that it was taken to be written so."""

    market: str
    selection: str
    line: float
    assumed: bool = False


class WagerReader:
    def __init__(self, markets: Markets) -> None:
        self._markets = markets
        self._readings = cache(self._read)
        self._with_clubs = cache(self._club_readings)

    def wager(self, market: str, selection: str, line: str, names: tuple[frozenset[str], ...]) -> Wager | None:
        """From a log's three cells. `names` holds those of the home and of the away club, or nothing."""
        if found := self._readings(_words(market), _words(selection), line, False):
            return found
        for club, readings in self._with_clubs(market, selection, line) if names else []:
            sides = [side for side in range(2) if club in names[side]]
            sides = sides or [side for side in range(2) if any(stands_for(club, name) for name in names[side])]
            if len(sides) == 1:
                return readings[sides[0]]
        return None

    def _club_readings(self, market: str, selection: str, line: str) -> list[tuple[str, list[Wager | None]]]:
        """Each run of words that could be a club, the longest first, and the bet if it is the home or the away one."""
        words, found = re.sub(r"(?<!\d)/", " / ", selection).split()[:20], []
        for start, stop in sorted(combinations(range(len(words) + 1), 2), key=lambda span: span[0] - span[1]):
            club = " ".join(words[start:stop])
            texts = [" ".join([*words[:start], side, *words[stop:]]) for side in SIDES]
            readings = [self._readings(_words(market), _words(text), line, True) for text in texts]
            if any(readings) and not re.search(r"/|(^|[\s(])[+−–-]?\d+[.,:-]\d|[+−–-]\d|(^|[\s(])0\b", club):
                found.append((plain(club), readings))
        return found

    def _read(self, market: str, selection: str, line: str, by_club: bool) -> Wager | None:
        found = {each for known in self._markets.values() for each in _fits(known, market, selection, line, by_club)}
        return found.pop() if len(found) == 1 else None


def _fits(market: Market, named: str, text: str, line: str, by_club: bool) -> Iterator[Wager]:
    names = sorted({_words(name) for name in (market.type, *market.nicknames) if name}, key=len, reverse=True)
    name = re.compile(rf"(?<!\S)({'|'.join(map(re.escape, names))})(?!\S)")
    is_named = bool(name.search(named) or name.search(text))
    if not is_named and "" not in market.nicknames:
        return
    # Without a market's name, `Draw/Arsenal` is about half time.
    words, rest = name.sub("", text).replace("/ ", "or " if is_named else "/ ").split(), name.sub("", named).split()
    selections = {_words(each): each for each in market.selections} | dict(market.typed)
    if market.has_line:
        yield from _at_a_line(
            market, selections, words, [*rest, *[line.strip()] * bool(line.strip())], is_named, by_club
        )
    elif not rest and (not line.strip() or (numbers.line(line) == 0 and is_named)):
        if " ".join(words) in selections:
            yield Wager(market.type, selections[" ".join(words)], math.nan)
        elif "1-0" in selections and (score := _score(words, by_club)):
            yield Wager(market.type, score, math.nan)


def _at_a_line(
    market: Market, selections: dict[str, str], words: list[str], lines: list[str], is_named: bool, by_club: bool
) -> Iterator[Wager]:
    """The line follows the selection, or stands in another cell."""
    own = " ".join(words) not in selections
    selection = selections.get(" ".join(words[:-1] if own else words))
    values = [numbers.line(each) for each in (*words[-1:] * own, *lines)]
    if selection is None or not values or not math.isfinite(sum(values)) or len(set(map(abs, values))) > 1:
        return
    has_sides = any(market.line_of(each, 1) != 1 for each in market.selections)
    if (own and has_sides and not is_named and not re.match(r"[+-]|0$", words[-1])) or (
        values[0] < 0 and not has_sides
    ):
        return
    # As bets.csv writes it: `home` or `away`, and apart from it the market's own line.
    as_written = not own and not by_club and words == [selection]
    turned = market.line_of(selection, values[0])
    yield Wager(market.type, selection, values[0] if as_written else turned, as_written and turned != values[0])


def _score(words: list[str], by_club: bool) -> str | None:
    """Also one that the market does not list. After a club's name, its own goals come first."""
    if words and (score := SCORE.fullmatch(words[-1])):
        if len(words) == 1 or (by_club and words[:-1] == [SIDES[0]]):
            return f"{int(score[1])}-{int(score[2])}"
        if by_club and words[:-1] == [SIDES[1]] and int(score[1]) > int(score[2]):
            return f"{int(score[2])}-{int(score[1])}"
    return None


@cache
def _words(text: str) -> str:
    """Its words, numbers and signs with one space between them, and without the words that say nothing."""
    text = re.sub(r"[−–—]", "-", re.sub(" ?1⁄2|½", ".5", text.casefold()))
    text = re.sub(r"(?<![\d.,+-])(\d)(?: [-:] |:)(\d)(?![\d.,])", r"\1-\2", text)  # 2 - 1
    text = re.sub(r"(?<![\d.])(\d),(\d\d?)(?![\d.])", r"\1.\2", text)  # 2,5
    text = re.sub(r"([+-]) (?=\d(?!-))", r"\1", text)  # - 1
    return " ".join(_FILLER.sub(" ", " ".join(_TOKEN.findall(text))).split())
