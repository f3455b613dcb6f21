"""Team state is held as arrays [side, match, ...], home first, so that one formula serves both sides."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np

from simulator import Bools, Fixtures, Floats, Ints, Results

HOME_AND_AWAY = np.array([[1.0], [-1.0]])
# A club's record has four parts: overall, at home, away and on neutral ground.
PARTS, _PARTS = 4, np.array([[[0, 0], [0, 0]], [[1, 3], [2, 3]]])
STATISTICS = ("goals", "shots", "shots_on_target", "corners", "xg")
TYPICAL = np.array([1.33, 12.0, 4.6, 5.1, 1.33])  # of each statistic, for one side in one match
_COLUMNS = [(f"home_{name}", f"away_{name}") for name in STATISTICS[1:]]
POINTS = np.array([[3.0, 1, 0], [0, 1, 3]])  # [side, outcome]


def clubs_of(fixtures: Fixtures) -> Ints:
    return np.array([fixtures.home_id, fixtures.away_id])


def parts_of(fixtures: Fixtures) -> Ints:
    """[overall or at this kind of venue, side, match]: the part of each side's record."""
    return _PARTS.take(fixtures.neutral.view(np.int8), axis=2)


def goals_of(results: Results) -> Floats:
    return np.array([results.home_goals, results.away_goals], dtype=float)


def tally_of(results: Results) -> Floats:
    """Points, goals for and goals against: [side, match, 3]."""
    goals = goals_of(results)
    return np.array([POINTS.take(results.outcome, axis=1), goals, goals[::-1]]).transpose(1, 2, 0)


def recorded(results: Results) -> Floats:
    """[side, match, statistic], NaN where the data has none."""
    stats, lacking = results.stats, np.full((2, len(results)), np.nan)
    pairs = [(stats[home], stats[away]) if home in stats and away in stats else lacking for home, away in _COLUMNS]
    return np.array([(results.home_goals, results.away_goals), *pairs]).transpose(1, 2, 0)


def completed(values: Floats) -> Floats:
    """What is `recorded`, with what is missing estimated from the rest."""
    goals = values[..., 0]
    estimate = TYPICAL + (goals - TYPICAL[0])[..., None] * _PER_GOAL
    estimate[..., 4] = np.where(np.isnan(values[..., 2]), goals, 0.3 * goals + 0.2 * values[..., 2])
    return np.where(np.isnan(values), estimate, values)


_PER_GOAL = TYPICAL / TYPICAL[0] * [1, 0.55, 0.7, 0.4, 1]  # good sides outshoot others by less than they outscore them


def grown(table: np.ndarray, size: int, fill: object) -> np.ndarray:
    """`table`, with room for at least `size` rows."""
    if size <= len(table):
        return table
    return np.concatenate([table, np.full((2 * size - len(table), *table.shape[1:]), fill, table.dtype)])


def moved_on(recent: Floats, newest: Floats) -> Floats:
    """Values [..., match, x] without the oldest match, and with the newest."""
    moved = np.empty_like(recent)
    moved[..., :-1, :], moved[..., -1, :] = recent[..., 1:, :], newest
    return moved


def add_by_league(table: Floats, leagues: Ints, changes: Floats) -> None:
    """As `np.add.at`, which is slow on rows."""
    cells = leagues[:, None] * table[0].size + np.arange(table[0].size)
    np.add.at(table.reshape(-1), cells.ravel(), changes.ravel())


class Sides(dict[str, Floats]):
    """`home_x`, `away_x` and `x_diff` for each x in `names`, from values [side, match, x], plus any `others`."""

    def __init__(self, names: tuple[str, ...], values: Floats, others: Mapping[str, Floats] | None = None) -> None:
        rows = np.empty((len(names), 3, values.shape[1]))
        rows[:, :2] = values.transpose(2, 0, 1)
        np.subtract(rows[:, 0], rows[:, 1], out=rows[:, 2])
        super().__init__(zip(_three_ways(names), rows.reshape(3 * len(names), -1), strict=True))
        self.update(others or {})


def unknown_sides(names: tuple[str, ...], unknown: Bools) -> dict[str, Bools]:
    """The answer of `FeatureSet.unknown` for `Sides`, from [side, match, x]. One x may stand for all."""
    home, away = np.broadcast_to(unknown, (*unknown.shape[:2], len(names))).transpose(0, 2, 1)
    rows = np.stack([home, away, home | away], axis=1)
    return dict(zip(_three_ways(names), rows.reshape(3 * len(names), -1), strict=True))


@cache
def _three_ways(names: Sequence[str]) -> list[str]:
    return [form.format(name) for name in names for form in ("home_{}", "away_{}", "{}_diff")]
