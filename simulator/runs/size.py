"""The memory that a run will take, so that one which cannot fit is refused before the long work."""

from ..core.memory import check_memory

# Bytes at the peak, as measured on Football-Data's archive.
PER_PROCESS, PER_MATCH, PER_FEATURE = 300_000_000, 1800, 8
PER_FORECAST, PER_GRID, PER_BET = 400, 1000, 450
PER_STRATEGY, PER_CELL = 30_000, 60  # a cell is a strategy's matchday


def check_room(
    remedy: str,
    *,
    matches: int,
    features: int = 0,
    forecasts: int = 0,
    grids: int = 0,
    strategies: int = 0,
    matchdays: int = 0,
    bets: float = 0,
    workers: int = 0,
) -> None:
    needed = PER_PROCESS * (1 + workers) + matches * (PER_MATCH + PER_FEATURE * features)
    needed += PER_FORECAST * forecasts + PER_GRID * grids + strategies * (PER_STRATEGY + PER_CELL * matchdays)
    check_memory(needed + PER_BET * bets, "This job", remedy)
