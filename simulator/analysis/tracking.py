"""A live record beside what a backtest gave for as many bets. Yield and CLV are at level stakes."""

import numpy as np
import pandas as pd

from ..core.arrays import Floats, Ints
from ..core.bets import VOID, Bets
from ..core.errors import counted
from .bootstrap import MIN_MATCHDAYS, TAIL, ratio

HISTORIES, POINTS = 1000, 200
_MEASURES = {"yield": "yield", "clv": "CLV"}


def track(live: Bets, backtest: Bets) -> pd.DataFrame | None:
    """Each is one strategy's bets. None if there is no live result, or the backtest is too short to resample.

    The band holds 95% of the records that are made of the backtest's matchdays, drawn at random.
    """
    live, backtest = (bets[bets.result != VOID] for bets in (live, backtest))
    live, backtest = (bets[np.argsort(bets.matchday, kind="stable")] for bets in (live, backtest))
    _, starts, sizes = np.unique(backtest.matchday, return_index=True, return_counts=True)
    if not len(live) or len(starts) < MIN_MATCHDAYS:
        return None
    counts = np.unique(np.linspace(1, len(live), POINTS).round().astype(int))
    sums, random = _running(backtest), np.random.default_rng(0)
    records = np.array([_means(_resampled(sums, starts, sizes, counts, random), counts) for _ in range(HISTORIES)])
    table = {"bets": counts}
    for at, (name, own) in enumerate(zip(_MEASURES, _means(_running(live)[counts], counts), strict=True)):
        low, high = pd.DataFrame(records[:, at]).quantile([TAIL, 1 - TAIL]).to_numpy()
        table |= {name: own, f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame(table)


def standing(table: pd.DataFrame) -> dict[str, str | None]:
    """Whether the yield and the CLV end below, inside or above their bands. None where there is none to compare."""
    places = {}
    for key in _MEASURES:
        value, low, high = table[[key, f"{key}_low", f"{key}_high"]].iloc[-1].round(10)
        place = "below" if value < low else "above" if value > high else "inside"
        places[f"{key}_is"] = None if np.isnan(value + low) else place
    return places


def on_track(name: str, table: pd.DataFrame) -> str:
    last, places, parts = table.iloc[-1], standing(table), []
    for key, word in _MEASURES.items():
        band = f"the backtest's band of {last[f'{key}_low']:+.2%} to {last[f'{key}_high']:+.2%}"
        place = places[f"{key}_is"]
        parts.append(f"its {word} of {last[key]:+.2%} is {place} {band}" if place else f"there is no {word} to compare")
    behind = [word for key, word in _MEASURES.items() if places[f"{key}_is"] == "below"]
    verdict = f"off track by {' and by '.join(behind)}" if behind else "on track"
    return f"After {counted(int(last['bets']), 'bet')}, '{name}' is {verdict}: at level stakes {', and '.join(parts)}."


def _running(bets: Bets) -> Floats:
    """[bets so far, from 0; profit, CLV and the number that have a CLV]"""
    values = np.column_stack([bets.level_profit, np.nan_to_num(bets.clv), ~np.isnan(bets.clv)])
    return np.vstack([np.zeros(3), values.cumsum(axis=0)])


def _means(sums: Floats, counts: Ints) -> tuple[Floats, Floats]:
    return sums[:, 0] / counts, ratio(sums[:, 1], sums[:, 2].round())


def _resampled(sums: Floats, starts: Ints, sizes: Ints, counts: Ints, random: np.random.Generator) -> Floats:
    """The sums after each of the `counts` of bets, which may end in the middle of a matchday."""
    days = np.empty(0, int)
    while sizes[days].sum() < counts[-1]:
        days = np.append(days, random.integers(len(sizes), size=int(counts[-1] / sizes.mean()) + 1))
    first, last, made = starts[days], starts[days] + sizes[days], sizes[days].cumsum()
    day = made.searchsorted(counts)
    unmade = sums[last[day]] - sums[last[day] - (made[day] - counts)]
    return np.asarray((sums[last] - sums[first]).cumsum(axis=0)[day] - unmade)
