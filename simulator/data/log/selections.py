"""A bet as it is typed, such as `Arsenal -0.75` or `BTTS yes`.

Every word must be understood: `Over 9.5 corners` and `Arsenal to qualify` are not bets on the score.
"""

import math
import re
from collections.abc import Collection, Iterator
from functools import cache, lru_cache
from itertools import combinations
from typing import NamedTuple

from ...core.markets import Market, Markets
from ..join.spelling import plain, stands_for
from ..read import numbers

SIDES = ("home", "away")
_FILLER = re.compile(r"\b(to win|wins?|the|match|single|ft|full ?time|90 min\w*|lay|back)\b")
_BESIDE_A_LINE = re.compile(r"\b(goals?|totals?|team)\b")  # elsewhere they matter: `Total goals 2` is no away win
_TOKEN = re.compile(
    r"1x2|[12]x|x[12]|h2h|\d+-\d+|[+-]?\d+(?:\.\d+)?(?:[/,] ?[+-]?\d+(?:\.\d+)?)?|[^\W\d_]+"
    r"|[^\w\s().,:;'’!*\[\]-]"  # any sign but punctuation
)
# A line or a score is no part of a club's name, and nor is the sign that joins it to a second bet.
_NO_NAME = re.compile(r"/|\d[.,:]\d|[+−–-] ?\d|(^|[\s(])0\b|^[&+]|[&+,]$")
MOST_WORDS = 16
SCORE = re.compile(r"(\d\d?)-(\d\d?)")


class Wager(NamedTuple):
    """`line` is as the market has it, and `assumed` tells that it was taken to be written so."""

    market: str
    selection: str
    line: float
    assumed: bool = False


class Vocabulary(NamedTuple):
    """A market, a pattern for its names, and its selections by their words."""

    market: Market
    name: re.Pattern[str]
    selections: dict[str, str]

    @classmethod
    def of(cls, market: Market) -> "Vocabulary":
        names = sorted(
            {_said(market, _words(name)) for name in (market.type, *market.nicknames)} - {""}, key=len, reverse=True
        )
        selections = {_words(each): each for each in market.selections} | dict(market.typed)
        return cls(market, re.compile(rf"(?<!\S)({'|'.join(map(re.escape, names))})(?!\S)"), selections)


class WagerReader:
    """A bet is typed in up to three cells: the market, the selection and the line."""

    def __init__(self, markets: Markets) -> None:
        self._vocabularies = list(map(Vocabulary.of, markets.values()))
        self._read, self._by_club = cache(self._only_fit), cache(self._club_readings)

    def wager(self, market: str, selection: str, line: str) -> Wager | None:
        """If it names no club."""
        return self._read(_words(market), _words(selection), line, False)

    def on_club(self, cells: tuple[str, str, str], side: int, names: Collection[str]) -> tuple[float, Wager | None]:
        """How far it is from naming the club that has these plain `names`, and the bet if it does."""
        for rank, (club, wagers) in enumerate(self._by_club(*cells)):
            if any(stands_for(club, name) or club == name for name in names):
                return 2 * rank + (club not in names), wagers[side]
        return math.inf, None

    def _club_readings(self, market: str, selection: str, line: str) -> list[tuple[str, list[Wager | None]]]:
        """Each run of words that could be a club, the longest first, and the bet if it is the home or the away one."""
        words, found = re.sub(r"(?<!\d)/", " / ", selection).split(), []
        spans = combinations(range(len(words) + 1 if len(words) <= MOST_WORDS else 0), 2)
        for start, stop in sorted(spans, key=lambda span: span[0] - span[1]):
            club = " ".join(words[start:stop])
            texts = (" ".join([*words[:start], side, *words[stop:]]) for side in SIDES)
            wagers = [self._read(_words(market), _words(text), line, True) for text in texts]
            if any(wagers) and not _NO_NAME.search(club):
                found.append((plain(club), wagers))
        return found

    def _only_fit(self, market: str, selection: str, line: str, by_club: bool) -> Wager | None:
        found = {
            each for known in self._vocabularies for each in _fits(known, market, selection, line.strip(), by_club)
        }
        return found.pop() if len(found) == 1 else None


def _fits(vocabulary: Vocabulary, named: str, text: str, line: str, by_club: bool) -> Iterator[Wager]:
    market, name, selections = vocabulary
    named, text = _said(market, named), _said(market, text)
    is_named = bool(name.search(named) or name.search(text))
    if not is_named and "" not in market.nicknames:
        return
    # Without a market's name, `Draw/Arsenal` is about half time.
    words, rest = name.sub("", text).replace("/ ", "or " if is_named else "/ ").split(), name.sub("", named).split()
    if market.has_line:
        yield from _at_a_line(market, selections, words, [*rest, line] if line else rest, is_named, by_club)
    elif not rest and (not line or numbers.line(line) == 0):
        if " ".join(words) in selections:
            yield Wager(market.type, selections[" ".join(words)], math.nan)
        elif "1-0" in selections and (score := _score(words, by_club)):
            yield Wager(market.type, score, math.nan)


def _said(market: Market, words: str) -> str:
    return " ".join(_BESIDE_A_LINE.sub("", words).split()) if market.has_line else words


def _at_a_line(
    market: Market, selections: dict[str, str], words: list[str], lines: list[str], is_named: bool, by_club: bool
) -> Iterator[Wager]:
    """The line follows the selection, or stands in another cell."""
    own = " ".join(words) not in selections
    selection = selections.get(" ".join(words[:-1] if own else words))
    values = [numbers.line(each) for each in ([*words[-1:], *lines] if own else lines)]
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


@lru_cache(maxsize=2**16)
def _words(text: str) -> str:
    """Its words, numbers and signs with one space between them, and without the words that say nothing."""
    text = re.sub(r"[−–—]", "-", re.sub(" ?1⁄2|½", ".5", text.casefold()))
    text = re.sub(r"(?<![\d.,+-])(\d)(?: [-:] |:)(\d)(?![\d.,])", r"\1-\2", text)  # 2 - 1
    text = re.sub(r"(?<![\d.])(\d),(\d\d?)(?![\d.])", r"\1.\2", text)  # 2,5
    text = re.sub(r"([+-]) (?=\d(?!-))", r"\1", text)  # - 1
    text = re.sub(r"(\bwins?\b|,)\W*(?=over|under|[ou] ?\d)", " & ", text)  # two bets, not one team's goals
    return " ".join(_FILLER.sub(" ", " ".join(_TOKEN.findall(text))).split())
