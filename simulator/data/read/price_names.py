"""Which price a heading in plain words names, such as `pinnacle_home_close` or `Over 2.5 odds`."""

import re
from collections.abc import Collection
from functools import cache

from ...core.markets import Market, Markets
from ...core.quotes import AVERAGE, BEST, UNNAMED
from ...core.table import heading_key
from ...plugin.sources import EVERY, LINE, Price

_BOOKMAKERS = (
    "1xbet bet365 betfair-exchange betfair-sportsbook betfred betmgm betvictor blue-square bwin coral gamebookers "
    "interwetten ladbrokes paddy-power pinnacle sky-bet sporting-odds sportingbet stan-james stanleybet william-hill"
)
_NAMED = {name.replace("-", ""): name for name in _BOOKMAKERS.split()} | {"b365": "bet365"}
_KNOWN = _NAMED | {"avg": AVERAGE, "max": BEST, AVERAGE: AVERAGE, BEST: BEST}
_CLOSING = {"close", "closing"}
_PRICE = {"odds", "odd", "price", "open", "opening", "early", LINE, *_CLOSING}
_GOALS = r"\d\.(?:25|75|5|0)"


def bookmaker_named(name: str) -> str:
    """One spelling for each bookmaker."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return _KNOWN.get("".join(words), "-".join(words))


class PriceNames:
    """A market's name can be left out where it is the first to have the selection."""

    def __init__(self, markets: Markets) -> None:
        self._markets = markets
        self._first_with = {name: each.type for each in reversed(list(markets.values())) for name in each.selections}
        self._words = {name: _vocabulary(market) for name, market in markets.items()}
        self.in_heading = cache(self._in_heading)

    def _in_heading(self, key: str) -> Price | None:
        """Any unknown word, as in `odds_corners_over`, rules a heading out."""
        for name, vocabulary in self._words.items():
            known = sorted({*vocabulary, *_PRICE, *_KNOWN, "win"}, key=len, reverse=True)
            words = re.findall("|".join([_GOALS, *map(re.escape, known)]), key)
            if "".join(words) == key and (price := self._meaning(name, words, _NAMED)):
                return price
        return None

    def declared(self, name: str) -> Price | None:
        """The price that a key of `data.columns` names. Its unknown words are the bookmaker."""
        for market, vocabulary in self._words.items():
            spelt = sorted(("[ _-]?".join(map(re.escape, word)) for word in vocabulary), key=len, reverse=True)
            words = re.findall(rf"(?:{'|'.join(spelt)})(?![^\s_])|[^\s_]+", name.lower())
            words = [heading_key(word) if heading_key(word) in vocabulary else word for word in words]
            of_others = {word for each in self._words.values() for word in each} - vocabulary.keys() - _PRICE
            if of_others.isdisjoint(words) and (price := self._meaning(market, words, _KNOWN)):
                return price
        return None

    def _meaning(self, name: str, words: list[str], bookmakers: Collection[str]) -> Price | None:
        market, vocabulary = self._markets[name], self._words[name]
        meanings = [vocabulary[word] for word in words if word in vocabulary]
        selections, is_named = [each for each in meanings if each != name], name in meanings
        lines = [float(word) for word in words if re.fullmatch(_GOALS, word)]
        rest = [word for word in words if word not in {*vocabulary, *_PRICE, "win"} and not re.fullmatch(_GOALS, word)]
        implied = len(selections) == 1 and self._first_with[selections[0]] == name
        # `total_over` may be a count, but `ah_home` is nothing except a price.
        priced = any(word in _PRICE or word in bookmakers for word in words) or (is_named and not implied)
        if not priced or not (is_named or implied) or len(set(rest) & _KNOWN.keys()) > 1 or len(selections) > 1:
            return None
        bookmaker, at = bookmaker_named(" ".join(rest)), "close" if _CLOSING & set(words) else "early"
        if LINE in words or not selections:
            own = market.has_line and selections in ([], [market.selections[0]])
            return (
                Price(name, LINE, bookmaker or EVERY, at=at)
                if own and (LINE in words or not market.usual_line)
                else None
            )
        if lines and not market.usual_line:  # a heading cannot show the sign of a handicap
            return None
        return Price(name, selections[0], bookmaker or UNNAMED, lines[0] if lines else None, at)


def _vocabulary(market: Market) -> dict[str, str]:
    words = {name: name for name in (market.type, *market.selections)} | dict(market.spellings)
    return {heading_key(word): meaning for word, meaning in words.items()}
