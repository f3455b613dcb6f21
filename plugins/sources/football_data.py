"""football-data.co.uk's two layouts, and users' own tables, which often borrow its codes."""

import re
from collections.abc import Collection
from functools import cache

from simulator import LEAGUE_COUNTRIES, Bools, Column, Columns, Header, Matches, Price, Source, Table, heading_key

from .awarded import find_awarded

BOOKMAKERS = {
    "1xbet": "1xb",
    "bet365": "b365 b36",  # the second is a misprint in some headers
    "betfair-sportsbook": "bf",
    "betfred": "bfd",
    "betfair-exchange": "bfe",
    "betmgm": "bmgm",
    "blue-square": "bs",
    "betvictor": "bv vc",
    "bwin": "bw",
    "coral": "cl",
    "gamebookers": "gb",
    "interwetten": "iw",
    "ladbrokes": "lb",
    "pinnacle": "p ps",
    "paddy-power": "pp",
    "sportingbet": "sb",
    "stan-james": "sj",
    "sky-bet": "skb",
    "sporting-odds": "so",
    "stanleybet": "sy",
    "william-hill": "wh",
    "average": "avg bbav",
    "best": "max bbmx",
}
_ENDINGS = {
    **{side[0]: Price("1x2", side) for side in ("home", "draw", "away")},
    **{f">{line / 4:g}": Price("totals", "over", line=line / 4) for line in range(2, 23)},
    **{f"<{line / 4:g}": Price("totals", "under", line=line / 4) for line in range(2, 23)},
    **{f"ah{side[0]}": Price("handicap", side) for side in ("home", "away")},
    "ah": Price("handicap", "line"),
}
_CODES = {code: bookmaker for bookmaker, codes in BOOKMAKERS.items() for code in codes.split()}
_CODED = re.compile(f"({'|'.join(_CODES)})(c?)({'|'.join(map(re.escape, _ENDINGS))})")
_SHARED_LINES = {"ahh": "early", "bbahh": "early", "ahch": "close"}
_UNUSED = re.compile(r"htr|[ha](hw|f|fkc|o|y|r|bp)|referee|bb(1x2|ou|ah)")  # cards, fouls, counts of bookmakers
_EXTRA_LEAGUES = {name.casefold(): code for code, name in LEAGUE_COUNTRIES.items() if re.fullmatch("[A-Z]{3}", code)}
PINNACLE_STALE_FROM = "2025-07-23"  # as reported for the site's feed


@cache
def coded_price(key: str) -> Price | None:
    """What a heading such as `B365CH` holds."""
    if key in _SHARED_LINES:
        return Price("handicap", "line", "*", at=_SHARED_LINES[key])
    code = _CODED.fullmatch(key)
    return code and _ENDINGS[code[3]]._replace(bookmaker=_CODES[code[1]], at="close" if code[2] else "early")


class OwnTable(Source):
    """Any table with a date and two teams, read by its headings."""

    cacheable = True
    example = "Date,Home,Away,Score,Home odds,Draw odds,Away odds\n2023-08-12,Ash,Birch,2-1,2.1,3.4,3.6"

    def recognises(self, header: Header) -> bool:
        return not header.lacking_for_matches()

    def read(self, table: Table) -> Columns:
        # Here PH, PD and PA are as likely probabilities as Pinnacle's prices.
        return _coded_prices(table, but=("ph", "pd", "pa"))

    def ignores(self, heading: str) -> bool:
        return bool(_UNUSED.fullmatch(heading_key(heading)))


class FootballData(OwnTable):
    """The files of football-data.co.uk: a season of a main league, or all seasons of an extra one."""

    cacheable = True
    date_order, timezone = "day-first", "Europe/London"
    example = "Div,Date,Time,HomeTeam,AwayTeam,FTHG,FTAG,PSH,PSD,PSA\nE0,12/08/2023,15:00,Ash,Birch,2,1,2.1,3.4,3.6"

    def recognises(self, header: Header) -> bool:
        return super().recognises(header) and (_is_main(header) or _is_extra(header))

    def read(self, table: Table) -> Columns:
        prices = {
            price._replace(stale_from=PINNACLE_STALE_FROM if price.bookmaker == "pinnacle" else None): column
            for price, column in _coded_prices(table).items()
        }
        _note_strangers(table, {column.heading for column in prices.values()})
        if _is_main(table.header):
            return prices
        goals = table.find("HG", "FTHG")
        if table.header.has("Season") or (goals and any(goals)):
            # This layout's results have only ever held closing prices, once under the names of early ones.
            closing = {price: column for price, column in prices.items() if price.at == "close"}
            prices = {price._replace(at="close"): column for price, column in prices.items()} | closing
        pairs = zip(table["Country"], table["League"], strict=True)
        return {"league": [_EXTRA_LEAGUES.get(country.strip().casefold(), name) for country, name in pairs], **prices}

    def ignores(self, heading: str) -> bool:
        return super().ignores(heading) or heading_key(heading) == "attendance"

    def awarded(self, matches: Matches) -> tuple[Bools, dict[int, str]]:
        return find_awarded(matches)


def _is_main(header: Header) -> bool:
    return header.has("Div", "HomeTeam") or header.has("Div", "HT")


def _is_extra(header: Header) -> bool:
    return header.has("Country", "League", "Home", "Away") and (header.has("HG") or any(map(coded_price, header.keys)))


def _coded_prices(table: Table, but: Collection[str] = ()) -> dict[Price, Column]:
    prices: dict[Price, Column] = {}
    keys = table.header.keys
    for at, (key, column) in enumerate(zip(keys, table.columns, strict=True)):
        if key in _CODES and keys.count(key) == 3:  # a header that reads LB,LB,LB
            key += "hda"[keys[:at].count(key)]
        if key not in but and (price := coded_price(key)):
            prices.setdefault(price, table[key] if keys.count(key) > 1 else column)
    return prices


def _note_strangers(table: Table, read: set[str]) -> None:
    """A new bookmaker's columns look like prices, but so do a user's own fair odds, so they are only reported."""
    mapped = set(map(heading_key, table.header.mapping.values()))
    for heading, key in zip(table.header.headings, table.header.keys, strict=True):
        if heading not in read and key not in mapped and not coded_price(key):
            triple = key[-1:] in tuple("hda") and table.header.has(*(key[:-1] + side for side in "hda"))
            if triple or re.search(r"[<>]\d|ah[ha]$", key):
                table.note(
                    "column", None, f"{heading} is no known bookmaker's price. To bet at it, map it in data.columns"
                )
