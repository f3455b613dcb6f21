"""The log that `predict` adds its slips to. What is in the file already is never rewritten."""

import codecs
import csv
import io
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from ...analysis.judged import NOT_COUNTED, OPEN
from ...core.dataset import Dataset
from ...core.errors import SimulatorError
from ...core.storage import replacing
from ...data.log.reading import LogOptions, headings_in, read_log
from ...data.read.dates import DateOrderError
from ...data.read.files import DataFile, read_file
from ..folder.replaceable import check_parent
from ..folder.spreadsheet import guarded
from .settling import settled

NEEDED = ["date", "home", "away", "market", "selection", "line", "side", "odds", "stake", "commission", "strategy"]
COLUMNS = [*NEEDED, "league", "bookmaker", "placed_at", "scenario", "starting_bankroll"]
IN_JOURNAL = "in the journal"  # in place of a limit, on the slip


class Funds(NamedTuple):
    """What a strategy has left to stake, and what its open bets risk."""

    free: float
    at_risk: float = 0.0


@dataclass(frozen=True)
class Journal:
    """`content` is the file as it was read, and `rows` are its bets as `settled` gives them."""

    path: Path
    content: bytes
    rows: pd.DataFrame

    @classmethod
    def of(cls, path: str | Path, data: Dataset, aliases: Mapping[str, str], zone: str) -> Self:
        """`data` ends with the fixtures. A file that is not there is an empty journal."""
        path = Path(os.path.realpath(os.path.expanduser(path)))
        if path.suffix.lower() != ".csv":
            raise SimulatorError(f"A journal is a CSV file, and {path.name} is not. Give it a name that ends in .csv.")
        check_parent(path)
        content = _content(path)
        file = DataFile(str(path), content if content.strip() else _header())
        rows = _bets(file, data, aliases, zone)
        # A bet that cannot be told may have lost, so nothing is staked until it is mended.
        if len(faulty := rows[(rows["fault"] != "") & (rows["home"] != "") & (rows["stake"] != 0)]):
            first = faulty.iloc[0]
            raise SimulatorError(f"{path}, line {first['row']}: {first['fault']}. Mend it, or write a stake of 0.")
        return cls(path, content, rows)

    def funds(self, strategy: str, start: float, since: np.datetime64 | None) -> Funds:
        """A bet with no known result is still at risk."""
        rows = self.rows[self.rows["strategy"] == strategy]
        rows = rows if since is None else rows[rows["date"] >= since]
        at_risk = rows["risk"][rows["status"].isin([OPEN, NOT_COUNTED])].sum()
        return Funds(float(max(round(start * 100) + rows["counted"].sum() - at_risk, 0) / 100), float(at_risk / 100))

    def warnings(self, scenario: str) -> Iterator[str]:
        """`scenario` is the hash of today's rules."""
        if len(used := self.rows["scenario"][self.rows["scenario"] != ""]) and used.iloc[-1] != scenario:
            yield "The scenario is not the one of the journal's last bet. Other rules deserve another strategy name."
        rows = self.rows[(self.rows["status"] == NOT_COUNTED) & (self.rows["risk"] > 0)]
        for row, reason in rows[["row", "reason"]].to_numpy():
            yield (
                f"{self.path.name}, line {row} has no result, so its stake is held back: {reason}. "
                "Write its profit in a column named profit, or `void` in one named result."
            )

    def as_entered(self, slip: pd.DataFrame, data: Dataset) -> pd.DataFrame:
        """The slip, with the journal's own stakes wherever a strategy has a bet in that market of that match."""
        rows = self.rows[self.rows["match"] >= 0]
        entered = pd.DataFrame({name: getattr(data, name)[rows["match"]] for name in ("date", "home")})
        entered = entered.assign(**{name: rows[f"bet_{name}"].to_numpy() for name in ("market", "selection", "line")})
        entered = entered.assign(strategy=rows["strategy"].to_numpy(), side=np.where(rows["lay"], "lay", "back"))
        market = ["strategy", "date", "home", "market"]
        bet = [*market, "selection", "line", "side"]
        done = pd.MultiIndex.from_frame(slip[market]).isin(pd.MultiIndex.from_frame(entered[market]))
        if not done.any():
            return slip
        money = entered.assign(stake=rows["stake"].to_numpy() / 100, risk=rows["risk"].to_numpy() / 100)
        money = slip[bet].merge(money.groupby(bet, dropna=False, as_index=False).sum(), how="left")[["stake", "risk"]]
        slip = slip.copy()
        slip.loc[done, ["stake", "risk"]] = money[done].fillna(0).to_numpy()
        slip.loc[done, "limit"] = np.where(money["stake"][done].notna(), IN_JOURNAL, "")
        return slip

    def add(self, bets: pd.DataFrame) -> None:
        """At the end of the file, in its own order of columns, separator and encoding. Whole or not at all."""
        if bets.empty and self.content:
            return
        content = self.content if self.content.strip() else _header()
        lines = self._lines(content, bets)
        mark = codecs.BOM_UTF8 if content.isascii() and not lines.isascii() else b""  # for Excel
        with replacing(self.path) as scratch:
            try:
                with scratch.open("wb") as file:
                    file.write(mark + content + lines)
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise SimulatorError(f"{self.path}: {error.strerror}. Nothing was added, and it is unharmed.") from None
            if _content(self.path) != self.content:
                raise SimulatorError(
                    f"{self.path} changed while the slip was worked out. Nothing was added: run again."
                )
            if self.path.exists():
                shutil.copymode(self.path, scratch)

    def _lines(self, content: bytes, bets: pd.DataFrame) -> bytes:
        encoding = _encoding(content)
        text = content.decode(encoding)
        separator, places, width = self._layout(text)
        newline, lines = "\r\n" if "\r\n" in text else "\n", io.StringIO()
        lines.write("" if text.endswith(("\n", "\r")) else newline)
        writer = csv.writer(lines, delimiter=separator, lineterminator=newline)
        for bet in bets.to_dict("records"):
            cells = {at: _cell(bet[name], separator == ";") for name, at in places.items()}
            writer.writerow(cells.get(at, "") for at in range(width))
        try:
            return lines.getvalue().encode(encoding)
        except UnicodeEncodeError:
            raise SimulatorError(f"{self.path} cannot hold these clubs' names. Save it as CSV in UTF-8.") from None

    def _layout(self, text: str) -> tuple[str, dict[str, int], int]:
        """The separator, the place of each column that is there, and how many there are, by the last header."""
        headers = [
            (separator, row)
            for line in text.lstrip("\ufeff").splitlines()
            for separator in ",;\t|"
            if separator in line and "stake" in line.lower()
            for row in csv.reader([line], delimiter=separator)
            if headings_in(row, {}).keys() >= {"odds", "stake"}
        ]
        separator, row = headers[-1] if headers else (",", [])
        found = headings_in(row, {})
        if missing := [name for name in NEEDED if name not in found]:
            raise SimulatorError(f"{self.path} has no column for {', '.join(missing)}. Add it, or name a new journal.")
        return separator, {name: row.index(found[name]) for name in COLUMNS if name in found}, len(row)


def _bets(file: DataFile, data: Dataset, aliases: Mapping[str, str], zone: str) -> pd.DataFrame:
    """A spreadsheet may have saved the dates as 01/09/2023. They are then in the order that finds more matches."""

    def read(**options: Any) -> pd.DataFrame:
        return settled(read_log(file, LogOptions(**options), zone).rows, data, aliases)

    with suppress(DateOrderError):
        return read()
    readings = [read(date_order=order) for order in ("day-first", "month-first")]
    found = [(rows["match"] >= 0).sum() for rows in readings]
    if found[0] == found[1]:
        raise SimulatorError(f"{file.name} does not show whether the day or the month comes first. Write 2023-09-01.")
    return readings[np.argmax(found)]


def _content(path: Path) -> bytes:
    return read_file(path).data if path.exists() else b""


def _header() -> bytes:
    return f"{','.join(COLUMNS)}\n".encode()


def _encoding(content: bytes) -> str:
    """One that writes no second byte-order mark."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16-le" if content.startswith(codecs.BOM_UTF16_LE) else "utf-16-be"
    return "utf-8" if content.decode(errors="ignore").encode() == content else "cp1252"


def _cell(value: Any, decimal_comma: bool) -> str:
    if isinstance(value, pd.Timestamp):
        return f"{value:%Y-%m-%d}"
    if isinstance(value, float):
        text = "" if np.isnan(value) else np.format_float_positional(value, trim="-")
        return text.replace(".", ",") if decimal_comma else text
    return guarded(value)
