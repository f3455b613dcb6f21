"""A run whose bets are those of a log, and what there is to say of the log."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import pandas as pd

from ..core.bets import VOID
from ..core.errors import counted
from .run import Run
from .tracking import on_track

SETTLED, OWN_PROFIT, OPEN, NOT_COUNTED = "settled", "own profit", "open", "not counted"
_COUNTED_AS = {
    SETTLED: "settled from the data",
    OWN_PROFIT: "at the log's own profit",
    OPEN: "still open",
    VOID: "void",
    NOT_COUNTED: "not counted",
}
ROUNDING = 0.0101  # by which a bookmaker's profit may differ from ours


@dataclass(frozen=True, repr=False, eq=False)
class JudgedRun(Run):
    """A `Run` with these too.

    Attributes:
        log: A row for each row of the log, with its `status` and any `reason`.
        tracks: For each strategy that is set against a backtest, its record and the backtest's band, bet by bet.
    """

    log: pd.DataFrame = field(default_factory=pd.DataFrame)
    tracks: dict[str, pd.DataFrame] = field(default_factory=dict)

    @cached_property
    def findings(self) -> list[str]:
        """How the rows were counted, and whether each strategy is on track."""
        counts = self.log["status"].value_counts()
        parts = ", ".join(f"{counts[status]:,} {words}" for status, words in _COUNTED_AS.items() if status in counts)
        return [
            f"The log has {counted(len(self.log), 'row')}: {parts}.",
            *(on_track(*each) for each in self.tracks.items()),
        ]

    @cached_property
    def warnings(self) -> list[str]:
        """What a reader must know before trusting the figures, the log's own faults included."""
        return [*_on_rows(self.log), *super().warnings]

    def __repr__(self) -> str:
        return "\n\n".join([super().__repr__(), *self.findings])


def _on_rows(log: pd.DataFrame) -> Iterator[str]:
    if len(rows := log[log["status"] == NOT_COUNTED]):
        profit, first = rows["logged_profit"][rows["home"] != ""].sum(), rows.iloc[0]  # not that of a row of totals
        yield (
            f"Not counted: {counted(len(rows), 'row')}, see log.csv. On line {first['line']}, {first['reason']}."
            + (f" The log gives them a profit of {profit:+,.2f}." if profit else "")
        )
    if len(rows := log[(log["our_profit"] - log["logged_profit"]).abs() > ROUNDING]):
        yield (
            f"The log's profit differs from ours on {_lines(rows)}: it says {rows['logged_profit'].sum():+,.2f} where "
            f"the scores give {rows['our_profit'].sum():+,.2f}. Ours counts, unless the log calls the bet void."
        )
    elif len(rows := log[(log["status"] == VOID) & (log["our_profit"].abs() > 0)]):
        yield f"The log calls {_lines(rows)} void, where the scores give {rows['our_profit'].sum():+,.2f}."
    if (unchecked := log["profit"][log["status"] == OWN_PROFIT].sum()) > 0:
        yield f"Of the profit, {unchecked:+,.2f} is on the log's own word: no score in the data checks it."
    if len(rows := log[log["late"]]):
        yield f"Bets were logged after kick-off on {_lines(rows)}, for a profit of {rows['profit'].sum():+,.2f}."


def _lines(rows: pd.DataFrame) -> str:
    more = f" and {len(rows) - 3:,} more" if len(rows) > 3 else ""
    return f"{'lines' if len(rows) > 1 else 'line'} {', '.join(map(str, rows['line'][:3]))}{more}"
