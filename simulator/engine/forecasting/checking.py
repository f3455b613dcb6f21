"""Checking what a forecaster returns."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ...core.arrays import Bools, Floats
from ...core.forecasts import CheckedForecast, Forecast
from ...core.grid import SIZE, outcome_probabilities, standard_grid
from ...core.matches import Fixtures
from ...core.plugin_errors import PluginError, call_plugin

TOLERANCE = 1e-3  # a sum this close to 1 is rounding
# A bookmaker's own handicap and 1X2 prices are up to 0.14 apart. A transposed grid is further off in half of matches.
GRID_TOLERANCE = 0.2
TRANSPOSED_TOLERANCE = 0.1  # for a grid that fits exactly once home and away are swapped


def no_forecast(matches: int, grids: bool = False) -> CheckedForecast:
    grid = np.full((matches, SIZE, SIZE), np.nan, np.float32) if grids else None
    return CheckedForecast(np.full((matches, 3), np.nan), np.full(matches, np.nan), grid)


def checked(who: str, answer: Any, fixtures: Fixtures, grids: bool) -> CheckedForecast:
    """An invalid probability is an error and never an abstention, which has to be asked for."""
    matches = len(fixtures)
    if answer is None:
        raise PluginError(f"{who} returned nothing. Return home, draw and away probabilities for each fixture.")
    forecast = answer if isinstance(answer, Forecast) else Forecast(answer)
    rows, has_forecast = forecast.probabilities, np.ones(matches, bool)
    if forecast.abstain is not None:
        has_forecast = _array(who, "abstain", forecast.abstain, (matches,)) == 0
    if hasattr(rows, "columns"):
        rows = _by_name(rows)
    if isinstance(rows, Sequence) and len(rows) == matches:
        has_forecast &= [row is not None for row in rows]
        rows = [(np.nan,) * 3 if row is None else row for row in rows]
    probabilities = _distributions(
        who, "probabilities", _array(who, "probabilities", rows, (matches, 3)), has_forecast, fixtures
    )
    score = np.full(matches, np.nan)
    if forecast.score is not None:
        np.copyto(score, _array(who, "score", forecast.score, (matches,)), where=has_forecast)
    if not grids or forecast.grid is None:
        return CheckedForecast(probabilities, score)
    grid = np.asarray(
        call_plugin(who, fixtures.date[0], forecast.grid) if callable(forecast.grid) else forecast.grid, float
    )
    if grid.ndim != 3 or len(grid) != matches:
        raise PluginError(f"{who} gave a grid of shape {grid.shape}. It must be [fixture, home goals, away goals].")
    cells = standard_grid(grid).reshape(matches, -1)
    cells = _distributions(who, "score grid", cells, has_forecast & ~np.isnan(cells).all(axis=1), fixtures)
    grid = cells.reshape(matches, SIZE, SIZE)
    _check_agreement(who, probabilities, outcome_probabilities(grid), fixtures)
    return CheckedForecast(probabilities, score, grid.astype(np.float32))


def _check_agreement(who: str, stated: Floats, implied: Floats, fixtures: Fixtures) -> None:
    gap = np.abs(implied - stated).max(axis=1)
    transposed = np.abs(implied[:, ::-1] - stated).max(axis=1) <= TOLERANCE
    wrong = gap > np.where(transposed, TRANSPOSED_TOLERANCE, GRID_TOLERANCE)
    if wrong.any():
        match = int(wrong.argmax())
        raise PluginError(
            f"{who} gave a score grid that contradicts its probabilities for {fixtures.describe(match)}: home, draw "
            f"and away are {implied[match].round(2).tolist()} in the grid, and {stated[match].round(2).tolist()} as "
            "stated. Check that the grid is [fixture, home goals, away goals] and not transposed. If it is right, "
            "rescale it with simulator.with_outcomes(grid, probabilities)."
        )


def _by_name(table: Any) -> Any:
    """A DataFrame whose columns name the outcomes is read by those names."""
    found = [
        [name for name in table.columns if side in str(name).lower() or name == side[0].upper()]
        for side in ("home", "draw", "away")
    ]
    return table[[names[0] for names in found]] if all(len(names) == 1 for names in found) else table


def _array(who: str, name: str, value: Any, shape: tuple[int, ...]) -> Floats:
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError) as error:
        raise PluginError(f"{who} gave {name} that are not an array of numbers of shape {shape}: {error}") from None
    if array.shape != shape:
        raise PluginError(f"{who} gave {name} of shape {array.shape} for {shape[0]} fixtures. It must be {shape}.")
    return array


def _distributions(who: str, name: str, rows: Floats, has_forecast: Bools, fixtures: Fixtures) -> Floats:
    totals = rows.sum(axis=1)
    wrong = has_forecast & ~((np.abs(totals - 1) <= TOLERANCE) & (rows.min(axis=1) >= 0))
    if wrong.any():
        match = int(wrong.argmax())
        shown = rows[match].round(4).tolist() if rows.shape[1] == 3 else f"with sum {totals[match]:.4f}"
        raise PluginError(
            f"{who} gave the {name} {shown} for {fixtures.describe(match)}. "
            "They must be numbers from 0 to 1 that sum to 1. To abstain on a match, give None as its row."
        )
    return rows / np.where(has_forecast, totals, np.nan)[:, None]
