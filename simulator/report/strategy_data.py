"""What the page holds of each strategy. The most wanted go in first, for as long as there is room."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from ..analysis.run import Run
from ..analysis.splits import Splits, in_order
from ..analysis.totals import MatchdayTotals
from ..core.arrays import Dates, Floats, Ints
from ..core.bets import VOID, Bets
from .archive import Archive, Json
from .names import league_name, season_names

# The size that the archive may have reached, in compressed bytes, for more of each kind to be added.
ROOM_FOR_MATCHDAYS, ROOM_FOR_BETS = 5_000_000, 7_500_000
SPARSE_POINTS = 100_000  # shared by the strategies for whose every matchday there is no room
AT_ONCE = 2500  # strategies of a large sweep whose totals are unpacked
MOST_SPLIT, MOST_LISTED = 3_000_000, 300_000  # bets


def add_matchdays(archive: Archive, run: Run, names: Sequence[str], featured: int) -> list[Json]:
    """Each strategy's totals by matchday, and its resampled bankrolls. The first `featured` are always whole."""
    found, stride = [], 1
    for place, name in enumerate(names):
        if place % AT_ONCE == 0:
            totals = run.totals.subset(list(names[place : place + AT_ONCE])) if run.condensed else run.totals
            column_of = {name: column for column, name in enumerate(totals.names)}
        if stride == 1 and place >= featured and archive.size > ROOM_FOR_MATCHDAYS:
            stride = max(2, len(totals.dates) * (len(names) - place) // SPARSE_POINTS)
        parts: Json = {"stride": stride, "matchdays": _matchdays(archive, totals, column_of[name], stride)}
        if stride == 1 and (risk := run.risks.get(name)):
            bands = dict(zip(["low", "median", "high"], risk.bands * 100, strict=True))
            parts["histories"] = archive.table({"date": days(risk.dates), **bands})
        found.append(parts)
    return found


def _matchdays(archive: Archive, totals: MatchdayTotals, column: int, stride: int) -> Json:
    """With a stride, sums are over that many matchdays, and the bankroll is the one after the last of them."""
    starts = np.arange(0, len(totals.dates), stride)
    ends = np.append(starts[1:], len(totals.dates)) - 1
    balance, drawdown = totals.balance_and_drawdown
    sums = {"bets": totals.bets, "staked": totals.staked, "profit": totals.profit}
    sums |= {"covered_profit": totals.covered_profit, "expected": totals.clv_sums[0]}
    columns = {"date": days(totals.dates[ends]), "bankroll": balance[ends, column], "drawdown": drawdown[ends, column]}
    columns |= {name: np.add.reduceat(values[:, column], starts) for name, values in sums.items()}
    return archive.table(columns, drawdown=3)


def add_bets(archive: Archive, run: Run, names: Sequence[str], featured: int) -> tuple[list[Json], Json]:
    """Each strategy's splits and bets, and the names that their codes stand for."""
    bets, rows = _wanted_bets(run, names, featured)
    bets = replace(bets, result=in_order(bets.result))
    splits = Splits(bets, run.matches)
    found: list[Json] = [{"splits": archive.table(splits.sums(each))} if each else {} for each in rows]
    sizes = [each.stop - each.start if each else 0 for each in rows]
    listed, room = _shares(sizes[:featured], MOST_LISTED), MOST_LISTED
    matches = {name: run.matches[name].to_numpy(float, na_value=np.nan) for name in ("home_goals", "away_goals")}
    matches["date"] = days(run.matches["date"].to_numpy("datetime64[D]"))
    for place, (parts, own, size) in enumerate(zip(found, rows, sizes, strict=True)):
        fits = size <= room and archive.size < ROOM_FOR_BETS
        count = listed[place] if place < featured else (size if fits else 0)
        if own and count:
            parts["listed"] = _listed(archive, bets, splits, matches, slice(own.stop - count, own.stop))
            parts["unlisted"] = size - count
            room -= count
    labels = _labels(bets, splits, run.matches)
    if run.summary["open_bets"].any():  # a bet with no result yet is recorded as a void one is
        labels["result"] = ["void or open" if each == VOID else each for each in labels["result"]]
    return found, labels


def _wanted_bets(run: Run, names: Sequence[str], featured: int) -> tuple[Bets, list[slice | None]]:
    """The bets of as many strategies as can be split in a moment, and where each one's are among them."""
    bets = run.placed
    codes = pd.Index(run.totals.names).get_indexer(pd.Index(names))
    counts = np.bincount(bets.strategy.codes, minlength=len(run.accounts))
    counts[codes[(counts[codes].cumsum() > MOST_SPLIT) & (np.arange(len(codes)) >= featured)]] = 0
    if counts.sum() < len(bets):
        bets = bets[(counts > 0)[bets.strategy.codes]]
    starts = np.append(0, counts.cumsum()).tolist()
    return bets, [slice(starts[code], starts[code + 1]) if counts[code] else None for code in codes]


def _shares(sizes: Sequence[int], room: int) -> dict[int, int]:
    """Equal shares of the room, by position. What one does not need goes to the others."""
    shares: dict[int, int] = {}
    for place in sorted(range(len(sizes)), key=sizes.__getitem__):
        shares[place] = min(sizes[place], (room - sum(shares.values())) // (len(sizes) - len(shares)))
    return shares


def _listed(archive: Archive, bets: Bets, splits: Splits, matches: dict[str, Floats], rows: slice) -> Json:
    columns: Json = {name: values[bets.match[rows]] for name, values in matches.items()}
    columns |= {way: groups.codes[rows] for way, groups in splits.groups.items()}
    columns |= {name: getattr(bets, name)[rows] for name in ("line", "stake", "risk", "profit", "clv")}
    columns |= {"price": bets.odds[rows], "result": bets.result.codes[rows]}
    return archive.table(columns, line=2, price=4, clv=4)


def _labels(bets: Bets, splits: Splits, matches: pd.DataFrame) -> Json:
    found = {way: groups.categories.tolist() for way, groups in splits.groups.items()}
    seasons = season_names(matches)
    return found | {
        "season": [seasons[int(each)] for each in found["season"]],
        "league": list(map(league_name, found["league"])),
        "result": bets.result.categories.tolist(),
    }


def days(dates: Dates) -> Ints:
    """Since 1970."""
    return dates.astype("datetime64[D]").astype(int)
