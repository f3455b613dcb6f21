"""What the page holds of a judged log."""

from ..analysis.judged import ROUNDING, SETTLED, JudgedRun
from .archive import Archive, Json

MOST_ROWS = 5000


def add_log(archive: Archive, run: JudgedRun) -> Json:
    """Its rows, first those that need a look, and each strategy's record beside its backtest."""
    log = run.log.assign(differs=(run.log["our_profit"] - run.log["logged_profit"]).abs() > ROUNDING)
    plain = (log["status"] == SETTLED) & ~log["late"] & ~log["differs"]
    rows = log.iloc[plain.argsort(kind="stable")[:MOST_ROWS]]
    tracks = {name: archive.json(track) for name, track in run.tracks.items()}
    return {"log": archive.json(rows), "unlisted_rows": len(log) - len(rows), "tracks": tracks}
