"""A log's rows, under the usual names and in the usual units."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from pydantic import Field, ValidationError

from ...core.arrays import Bools, Floats, Names
from ...core.errors import SimulatorError, suggest
from ...core.markets import as_backed, unit_return
from ...core.money import LARGEST_AMOUNT
from ...core.quotes import EXCHANGE_COMMISSION, EXCHANGES
from ...core.table import Column, Table, heading_key
from ..clean.teams import spellings, tidy
from ..options import FileOptions, OddsFormat
from ..read.dates import read_dates, read_times
from ..read.files import DataFile, unpack
from ..read.layout import split_teams
from ..read.price_names import bookmaker_named
from ..read.tables import NoTableError, overflowing, read_tables
from .cells import MOST_COMMISSION, currencies, read_commission, read_money, read_odds, share_won

UNNAMED_RECORD = "log"
# The likeliest first.
HEADINGS = {
    "date": "matchdate eventdate gamedate kickoff starttime date datetime datum fecha data day",
    "placed_at": "placedat placed betplaced dateplaced timeplaced placeddate betdate loggedat logged postedat posted "
    "timestamp",
    "home": "home hometeam team1 heim local",
    "away": "away awayteam team2 visitor gast visitante",
    "match": "match fixture game event teams matchup spiel partido",
    "league": "league div division competition comp liga",
    "sport": "sport",
    "market": "market markettype markt mercado",
    "type": "bettype type",
    "selection": "selection pick tip bet wager tipp apuesta",
    "line": "line handicap hcp",
    "side": "side backlay backorlay bl bidtype",
    "lay": "lay laybet islay",
    "odds": "odds oddstaken price pricetaken decimalodds avgodds odd quote cuota",
    "stake": "stake staked amount betamount wagered wager units points risk einsatz importe",
    "liability": "liability",
    "bookmaker": "bookmaker bookie book sportsbook exchange buchmacher",
    "commission": "commission comm commissionrate commissionpaid",
    "profit": "profit pl pnl profitloss netprofit net netpl gewinn beneficio",
    "returns": "returns return returned payout",
    "result": "result wl winloss wonlost outcome ergebnis resultado",
    "status": "status",
    "in_play": "inplay live",
    "cashed_out": "cashedout cashout",
    "free_bet": "freebet",
    "period": "period half",
    "legs": "legs folds",
    "notes": "notes note comment comments remarks",
    "strategy": "strategy tipster system capper",
    "starting_bankroll": "startingbankroll",
    "matchday": "matchday",
    "scenario": "scenario",
}
_FOOTBALL = "(association )?foot(ball)?|soccer|f[uú]te?bol|fu(ß|ss)ball|calcio|voetbal"
_UNSETTLEABLE = {
    "it was cashed out": r"cash\W*(ed)?\W*out|cashed",
    "it was placed in play": r"in\W?play|in\W?running|\blive\b",
    "it is an accumulator": r"\bacca|accumulator|parlay|multi|treble|combo|\w+\W?fold|builder|^double$",
    "it is a free bet": r"free\W*bet",
}
_NOT_GOALS = (
    r"(total |asian |yellow )?(cards?|bookings?|corners?|shots?( on target)?)|(1st|first|2nd|second) half|half.?time"
)
_NO = r"|-|no?|false|\W?0([.,]0+)?"
# Columns that rule out settling by the score, unless they hold one of these.
_FLAGS = {
    "cashed_out": (_NO, "it was cashed out"),
    "in_play": (rf"{_NO}|pre.*", "it was placed in play"),
    "free_bet": (_NO, "it is a free bet"),
    "legs": (rf"{_NO}|1(\.0)?|single", "it is an accumulator"),
    "period": (
        rf"{_NO}|ft|f(ull)?\W*(time|match|game)?|match|game|reg.*|90.*|[\d\W]{{4,}}",
        "it is on part of a match",
    ),
}


class LogOptions(FileOptions):
    """How to read a log."""

    odds_format: OddsFormat | None = Field(default=None, description="Default: as the cells show.")  # type: ignore[assignment]
    commission: float | None = Field(
        default=None, ge=0, le=MOST_COMMISSION, description="Where the log has no column. Default: 0.05 at an exchange."
    )

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(options)
        except ValidationError as error:
            problem = error.errors()[0]
            raise SimulatorError(
                f"{'.'.join(map(str, problem['loc'])) or 'judge'}: {problem['msg'].removeprefix('Value error, ')}"
            ) from None


@dataclass(frozen=True)
class Log:
    """`rows` has one for each row of the file. Money is in cents, and NaN where the log does not tell.

    Its `fault` says why a row is no bet, `unsettleable` why a bet does not rest on a score alone, and `undated` that
    its date is that of the bet and not of the match.
    """

    file: DataFile
    rows: pd.DataFrame
    headings: dict[str, str]  # the file's own for each name
    warnings: list[str]


def read_log(file: DataFile, options: LogOptions, zone: str) -> Log:
    """`zone` is that of times which name none."""
    if unknown := sorted(options.columns.keys() - HEADINGS.keys()):
        raise SimulatorError(f"'{unknown[0]}' is not a column of a log. {suggest(unknown[0], HEADINGS)}")
    try:
        tables = [
            table
            for each in unpack(file)
            for table in read_tables(each, partial(_lacking, given=options.columns), options.encoding)
        ]
    except NoTableError as error:
        raise SimulatorError(f"{error} Name its columns, as in --column 'stake=My heading'.") from None
    found = [_with_side(table, headings_in(table.header.headings, options.columns)) for table in tables]
    columns = [
        {name: table[heading] for name, heading in own.items()} for table, own in zip(tables, found, strict=True)
    ]
    unread = [_unread(table, own) for table, own in zip(tables, found, strict=True)]
    rows = pd.concat(
        [_rows(*each, options, zone) for each in zip(tables, columns, unread, strict=True)], ignore_index=True
    )
    rows["strategy"] = rows["strategy"].map(spellings(rows["strategy"].tolist(), {}))
    signs = {sign for each in columns if "stake" in each for sign in currencies(each["stake"])}
    warnings = []
    others = dict.fromkeys(column.heading for each in unread for column in each)
    if others and "starting_bankroll" not in found[-1] and "matchday" not in found[-1]:  # else the simulator wrote it
        warnings.append(
            f"Columns not read: {', '.join(others)}. "
            "If one says what was bet, name it, as in --column 'market=My heading'."
        )
    if len(signs) > 1:
        warnings.append(f"The stakes are in {' and '.join(sorted(signs))}, and are added up as if in one currency.")
    if options.commission is None and not any("commission" in own for own in found) and rows["commission"].any():
        warnings.append(
            f"Bets at an exchange are taken to pay {EXCHANGE_COMMISSION:.0%} commission. Give your own rate with "
            "--commission, or in a column."
        )
    return Log(file, rows, found[-1], warnings)


def headings_in(row: Sequence[str], given: Mapping[str, str]) -> dict[str, str]:
    """The heading of each column that is there. A unit in brackets is no part of it."""
    keys = {heading_key(re.sub(r"\(.*\)|\[.*\]", "", each.replace("+/-", "profit"))): each for each in reversed(row)}
    found = {name: each for name, heading in given.items() for each in row if heading_key(each) == heading_key(heading)}
    for name, usual in HEADINGS.items():
        free = (keys[key] for key in usual.split() if key in keys and keys[key] not in found.values())
        if name not in given and (heading := next(free, None)):
            found[name] = heading
    if "selection" in found and "stake" not in found and heading_key(found["selection"]) == "wager":
        found["stake"] = found.pop("selection")
    return found


def _with_side(table: Table, found: dict[str, str]) -> dict[str, str]:
    """A column of nothing but `back` and `lay` is the side, whatever its heading."""
    if "side" not in found:
        for column in _unread(table, found):
            words = {cell.strip().lower() for cell in set(column)} - {"", "l"}  # `l` alone may mean lost
            if words and words <= {"back", "lay", "b"}:
                return found | {"side": column.heading}
    return found


def _unread(table: Table, found: Mapping[str, str]) -> list[Column]:
    others = (table[heading] for heading in table.header.headings if heading and heading not in found.values())
    return [column for column in others if any(map(str.strip, set(column)))]


def _lacking(row: Sequence[str], given: Mapping[str, str]) -> list[str]:
    found = headings_in(row, given)
    needed = (("date", "placed_at"), ("odds",), ("stake", "liability"), *([name] for name in given))
    return list(dict.fromkeys(given.get(names[0], names[0]) for names in needed if found.keys().isdisjoint(names)))


def _rows(
    table: Table, found: Mapping[str, Column], unread: list[Column], options: LogOptions, zone: str
) -> pd.DataFrame:
    blank = Column("", np.full(len(table), "", object))
    texts = "league market type selection line side bookmaker strategy sport result status notes matchday scenario"
    text = {name: found.get(name, blank).map(_text) for name in texts.split()}
    rows: dict[str, Any] = {"file": table.file, "row": table.lines} | {name: each.cells for name, each in text.items()}
    rows |= _times(table, found, options, zone)
    rows["home"], rows["away"] = _teams(found, blank)
    rows["strategy"] = text["strategy"].parse(lambda name: name or UNNAMED_RECORD, object)
    rows["lay"] = _mentions(r"^l\.?$", text, "side") | _mentions(
        r"\blay\b", text, "side", "type", "market", "selection"
    )
    if "lay" in found:
        rows["lay"] |= _mentions(r"^\s*(y(es)?|true|1(\.0)?|x|l(ay)?|[✅✔✓]\S?)\s*$", found, "lay")
    rows["odds"] = read_odds(table, found["odds"], options.odds_format)
    rows["void"] = _mentions(
        r"^(v$|void|cancel|refund|postp|aband|reject|declin|unmatched|lapsed|not placed)", text, "result", "status"
    )
    rows["pending"] = _mentions(r"^(open|pending|unsettled|running)", text, "result", "status")
    rate = _usual_commission(text["bookmaker"], rows["lay"], options.commission)
    with np.errstate(invalid="ignore", divide="ignore"):  # cells that are no numbers become faults
        rows |= _money(table, found, rows["odds"], rows["lay"], rate)
    rows["other_sport"] = ~_mentions(rf"^\W*(|{_FOOTBALL})\W*$", text, "sport")
    rows["unsettleable"] = first_of(*_unsettleable(found, text, rows["other_sport"]), *_not_on_goals(unread))
    rows["fault"] = first_of(*_faults(table, found, rows, text))
    return pd.DataFrame(
        {name: pd.Series(each, range(len(table)), getattr(each, "dtype", None)) for name, each in rows.items()}
    )


def _text(cell: str) -> str:
    """Without the apostrophe that keeps a spreadsheet from taking it for a formula."""
    return re.sub(r"^'(?='*[=+\-@\d])", "", tidy(cell))


def _mentions(pattern: str, text: Mapping[str, Column], *columns: str) -> Bools:
    found = [text[name].parse(lambda cell: bool(re.search(pattern, cell.lower())), bool) for name in columns]
    return np.asarray(np.any(found, axis=0))


def first_of(*cases: tuple[Any, Any]) -> Names:
    """For each row, the text of the first case whose mask holds, or "". A text is one for all rows or one for each."""
    return np.select([mask for mask, _ in cases], [np.array(text, object) for _, text in cases], "")


def _teams(found: Mapping[str, Column], blank: Column) -> list[Names]:
    """`Leeds @ Arsenal` names the visitors first."""
    if "home" in found and "away" in found:
        teams = found["home"], found["away"]
    else:
        teams = split_teams(
            found.get("match", blank).map(lambda cell: re.sub(r"(.+) (?:@|at) (.+)", r"\2 v \1", tidy(cell)))
        )
    return [each.parse(_text, object) for each in teams]


def _times(table: Table, found: Mapping[str, Column], options: LogOptions, zone: str) -> dict[str, Any]:
    """`placed_on` is the day of the bet as written, and `placed_at` its time, in UTC."""
    placed = found.get("placed_at")
    is_clock = placed is not None and all(
        re.fullmatch(r"[\d:\sapm]{0,11}", cell.lower()) and not cell.isdigit() for cell in set(placed)
    )
    dated = [found[name] for name in ("date", "placed_at") if name in found and not (name == "placed_at" and is_clock)]
    if not dated:
        raise SimulatorError(f"{table.file} has no column for date. Name it, as in --column 'date=My heading'.")
    # Read as one column, since either may show whether the day or the month comes first.
    both = table.only(np.tile(np.arange(len(table)), len(dated)))
    cells = Column("", np.concatenate([each.cells for each in dated]))
    days = read_dates(both, cells, options.date_order, None, "--date-order").reshape(len(dated), -1)
    never = np.full(len(table), np.datetime64("NaT", "s"))
    return {
        "date": days[0].astype("datetime64[s]"),
        "undated": "date" not in found,
        "placed_on": days[-1].astype("datetime64[s]") if placed else never,
        "placed_at": read_times(placed, days[-1], options.timezone or zone) if placed else never,
    }


def _usual_commission(bookmaker: Column, lay: Bools, given: float | None) -> Floats:
    """As in a backtest, a `given` rate is everyone's unless some bets are an exchange's."""
    traded = lay | bookmaker.parse(
        lambda name: bookmaker_named(name) in (*EXCHANGES, "betfair", "bf", "bfe") or "exchange" in name.lower(), bool
    )
    return np.where(traded, EXCHANGE_COMMISSION, 0) if given is None else np.where(traded | ~traded.any(), given, 0)


def _money(table: Table, found: Mapping[str, Column], odds: Floats, lay: Bools, rate: Floats) -> dict[str, Floats]:
    """The log's own profit is as it states, else its returns less the risk, else by its word for the result.

    A bet that it calls lost has lost, also where the amount is 0 or has no minus.
    """
    nothing = np.full(len(table), np.nan)
    stake, liability, profit, returns, start = (
        read_money(table, found[name]) * 100 if name in found else nothing
        for name in ("stake", "liability", "profit", "returns", "starting_bankroll")
    )
    if "stake" in found and heading_key(found["stake"].heading) == "risk":
        stake, liability = nothing, stake
    stake = np.rint(np.where(np.isnan(stake), liability / np.where(lay, odds - 1, 1), stake))
    risk = stake * np.where(lay, odds - 1, 1)
    rate, paid = read_commission(table, found["commission"]) if "commission" in found else (rate, 0 * rate)
    by_word = nothing
    for name in found.keys() & {"result", "status"}:
        by_word = np.fmax(
            by_word, risk * unit_return(found[name].parse(share_won), as_backed(odds, lay), rate) - 100 * paid
        )
    for other in (returns - risk, by_word):
        profit = np.where(np.isfinite(profit), profit, other)
    free = _flagged(found, "free_bet", len(table))
    for name in found.keys() & {"type", "market", "selection", "notes"}:
        free |= _mentions(_UNSETTLEABLE["it is a free bet"], found, name)
    profit = np.where((by_word < 0) & ((profit == 0) | (abs(profit + by_word) < 1)) & ~free & ~lay, by_word, profit)
    profit = np.where(np.isfinite(profit), np.rint(profit), np.nan)
    return {
        "stake": stake,
        "commission": rate,
        "paid": np.rint(100 * paid),
        "profit": profit,
        "starting_bankroll": start,
    }


def _flagged(found: Mapping[str, Column], name: str, rows: int) -> Bools:
    return ~_mentions(rf"^\s*({_FLAGS[name][0]})\s*$", found, name) if name in found else np.zeros(rows, bool)


def _unsettleable(
    found: Mapping[str, Column], text: Mapping[str, Column], other_sport: Bools
) -> Iterator[tuple[Bools, str]]:
    yield other_sport, "it is on another sport"
    for name, (_, reason) in _FLAGS.items():
        yield _flagged(found, name, len(other_sport)), reason
    for reason, words in _UNSETTLEABLE.items():
        yield _mentions(words, text, "type", "market", "selection", "result", "status"), reason
        # A remark may be about anything, so only one that begins with the words counts.
        yield _mentions(rf"^\W*({words})", text, "notes"), reason


def _not_on_goals(unread: list[Column]) -> Iterator[tuple[Bools, str]]:
    """`Over 2.5` may have `Cards` beside it, under any heading."""
    for column in unread:
        says_so = column.parse(lambda cell: bool(re.fullmatch(_NOT_GOALS, cell.strip().lower())), bool)
        yield says_so, f"its column '{column.heading}' shows that it is not on the full-time score"


def _faults(
    table: Table, found: Mapping[str, Column], rows: Mapping[str, Any], text: Mapping[str, Column]
) -> Iterator[tuple[Bools, str]]:
    yield np.isin(np.arange(len(table)), overflowing(table)), "it has more cells than the header"
    yield np.isnat(rows["date"]), "it has no date"
    yield ~np.isfinite(rows["odds"]), "its odds cannot be read"
    yield np.isnan(rows["stake"]) | (rows["stake"] == 0), "it has no stake"
    yield (rows["stake"] < 0) | (rows["stake"] > 100 * LARGEST_AMOUNT), "its stake is not an amount above 0"
    yield ~_mentions(r"^(|b|back|l|lay)\.?$", text, "side"), "its side is neither back nor lay"
    if "liability" in found and found.keys().isdisjoint(("side", "lay")) and not rows["lay"].any():
        yield read_money(table, found["liability"]) > 0, "it has a liability, but no column says that it is a lay"
