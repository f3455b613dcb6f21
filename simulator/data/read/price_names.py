"""Which price a heading in plain words names, such as `pinnacle_home_close` or `Over 2.5 odds`."""

import re
from collections.abc import Collection
from functools import cache

from ...core.markets import Market, Markets
from ...core.quotes import AVERAGE, BACK, BEST, EXCHANGE, LAY, UNNAMED
from ...core.table import heading_key
from ...plugin.sources import EVERY, LINE, Price

_BOOKMAKERS = (
    "1xbet bet365 betdaq betfair-exchange betfair-sportsbook betfred betmgm betvictor blue-square bwin coral "
    "gamebookers interwetten ladbrokes matchbook paddy-power pinnacle sky-bet smarkets sporting-odds sportingbet "
    "stan-james stanleybet william-hill"
)
_NAMED = {name.replace("-", ""): name for name in _BOOKMAKERS.split()} | {"b365": "bet365", "onexbet": "1xbet"}
_NAMED |= {f"betfairex{region}": EXCHANGE for region in ("uk", "eu", "au")} | {"betfairsbuk": "betfair-sportsbook"}
_NAMED |= {f"{name}exchange": name for name in ("betdaq", "matchbook", "smarkets")}
_KNOWN = _NAMED | {"avg": AVERAGE, "max": BEST, AVERAGE: AVERAGE, BEST: BEST}
_CLOSING = {"close", "closing"}
_PRICE = {"odds", "odd", "price", "open", "opening", "early", BACK, LAY, LINE, *_CLOSING}
_FILLERS = {"win", "ft", "team"}
_GOALS = r"\d\.(?:25|75|5|0)"
_NUMBER = re.compile(r"(?<![\w.])[+-]?\d+(?:\.\d+)?(?![\w.])")


def bookmaker_named(name: str) -> str:
    """One spelling for each bookmaker."""
    words = re.findall(r"[^\W_]+", name.casefold())
    return _KNOWN.get("".join(words), "-".join(words))


class PriceNames:
    """A market's name can be left out where it is the first to have the selection."""

    def __init__(self, markets: Markets) -> None:
        self.markets = markets
        self._first_with = {name: each.type for each in reversed(list(markets.values())) for name in each.selections}
        self._words = {name: _vocabulary(market) for name, market in markets.items()}
        self.in_heading = cache(self._in_heading)
        self._in_any_market = {word for each in self._words.values() for word in each}

    def market(self, text: str) -> tuple[Market | None, float | None]:
        """The market that a cell such as `Over/Under 2.5` names, and the line that it gives."""
        for name, vocabulary in self._words.items():
            meaning, line = _look_up(text, vocabulary, self.markets[name].has_line)
            if meaning == name:
                return self.markets[name], line
        return None, None

    def selection(self, market: Market, text: str) -> tuple[str | None, float | None]:
        """As `market`, for a cell such as `Over 2.5`."""
        meaning, line = _look_up(text, self._words[market.type], market.has_line)
        return (meaning, line) if meaning in market.selections else (None, None)

    def implied_by(self, selection: str) -> Market | None:
        """The first market to have it."""
        return next((each for each in self.markets.values() if self.selection(each, selection)[0]), None)

    def of_rows(self, name: str) -> Price | None:
        """What a heading such as `odds` or `pinnacle_lay_close` holds, where each row names its selection."""
        words = re.findall("|".join(sorted({*_PRICE, *_KNOWN} - {LINE}, key=len, reverse=True)), heading_key(name))
        bookmakers = [_KNOWN[word] for word in words if word in _KNOWN] or [UNNAMED]
        if words and "".join(words) == heading_key(name) and len(bookmakers) == 1:
            return Price(bookmaker=bookmakers[0], at=_moment(words), side=_side(words))
        return None

    def _in_heading(self, key: str) -> Price | None:
        """Any unknown word, as in `odds_corners_over`, rules a heading out."""
        key = re.sub(r"(over|under)(\d)5(?!\d)", r"\1\2.5", key)
        for name, vocabulary in self._words.items():
            known = sorted({*vocabulary, *_PRICE, *_KNOWN, *_FILLERS}, key=len, reverse=True)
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
            of_others = self._in_any_market - vocabulary.keys() - _PRICE
            if of_others.isdisjoint(words) and (price := self._meaning(market, words, _KNOWN)):
                return price
        return None

    def _meaning(self, name: str, words: list[str], bookmakers: Collection[str]) -> Price | None:
        market, vocabulary = self.markets[name], self._words[name]
        meanings = [vocabulary[word] for word in words if word in vocabulary]
        selections, is_named = [each for each in meanings if each != name], name in meanings
        lines = [float(word) for word in words if re.fullmatch(_GOALS, word)]
        rest = [
            word for word in words if word not in {*vocabulary, *_PRICE, *_FILLERS} and not re.fullmatch(_GOALS, word)
        ]
        implied = len(selections) == 1 and self._first_with[selections[0]] == name
        # `total_over` may be a count, but `ah_home` is nothing except a price.
        priced = any(word in _PRICE or word in bookmakers for word in words) or (is_named and not implied)
        if not priced or not (is_named or implied) or len(set(rest) & _KNOWN.keys()) > 1 or len(selections) > 1:
            return None
        bookmaker, at = bookmaker_named(" ".join(rest)), _moment(words)
        if LINE in words or not selections:
            own = market.has_line and selections in ([], [market.selections[0]])
            return (
                Price(name, LINE, bookmaker or EVERY, at=at)
                if own and (LINE in words or not market.usual_line)
                else None
            )
        if lines and not market.usual_line:  # a heading cannot show the sign of a handicap
            return None
        return Price(name, selections[0], bookmaker or UNNAMED, lines[0] if lines else None, at, _side(words))


def _moment(words: list[str]) -> str:
    return "close" if _CLOSING & set(words) else "early"


def _side(words: list[str]) -> str:
    return LAY if LAY in words else BACK


def _look_up(text: str, vocabulary: dict[str, str], has_line: bool) -> tuple[str | None, float | None]:
    number = _NUMBER.search(text)
    if heading_key(text) in vocabulary or not (has_line and number):
        return vocabulary.get(heading_key(text)), None
    return vocabulary.get(heading_key(_NUMBER.sub("", text, 1))), float(number[0])


def _vocabulary(market: Market) -> dict[str, str]:
    words = {name: name for name in (market.type, *market.selections)} | dict(market.spellings)
    return {heading_key(word): meaning for word, meaning in words.items()}
