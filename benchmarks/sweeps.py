"""Large sweeps on ten Premier League seasons. The first release runs out of memory on the larger."""

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from stopwatch import Cost, Row, archive, beside_the_release, command, python, released

FRACTIONS, BANKROLL = 50, 10_000
SCENARIO = {
    "data": {"leagues": ["E0"]},
    "betting": {"seasons": "2015-2024", "odds": "bet365", "bankroll": BANKROLL},
    "models": {"goals": "dixon-coles"},
}


class Swept(NamedTuple):
    cost: Cost
    disk: int
    figures: dict[str, tuple[int, float]]  # each variant's bets and profit


def swept(interpreter: str, variants: int, folder: Path) -> Swept:
    """Edges and Kelly fractions, on forecasts from a file, since the model has been revised since the release."""
    edges = variants // FRACTIONS
    scenario = SCENARIO | {
        "models": {"goals": {"type": "file", "path": "goals/forecasts.csv"}},
        "strategies": {"kelly": {"pick": "value", "stake": "kelly"}},
        "sweep": {
            "strategies.kelly.pick.min_edge": [round(0.2 * each / edges, 6) for each in range(edges)],
            "strategies.kelly.stake.fraction": [(each + 1) / 200 for each in range(FRACTIONS)],
        },
    }
    (folder / "sweep.yaml").write_text(json.dumps(scenario))
    with tempfile.TemporaryDirectory() as name:
        out = Path(name, "run")
        arguments = ["sweep", "sweep.yaml", "--data", str(archive()), "--out", str(out)]
        cost = command(interpreter, arguments, folder, Path(name, "cache"))
        rows = json.loads((out / "summary.json").read_text())["strategies"]
        figures = {name: (row["bets"], row["profit"]) for name, row in rows.items() if "[" in name}
        return Swept(cost, sum(each.stat().st_size for each in out.iterdir()), figures)


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "s.yaml").write_text(json.dumps(SCENARIO))
        python("-m", "simulator", "run", "s.yaml", "--data", archive(), "--out", "goals", folder=name)
        theirs, small = (swept(interpreter, 2000, folder) for interpreter in (released(), sys.executable))
        large = swept(sys.executable, 20_000, folder)
    # A club's second match in a round is now staked from what the first has left, which moves a few Kelly stakes.
    gap = max(abs(profit - theirs.figures[name][1]) for name, (_, profit) in small.figures.items()) / BANKROLL
    assert gap < 0.02 and small.figures.items() <= large.figures.items(), gap
    agreement = (
        f"profits within {gap:.1%} of the bankroll; {small.disk / 1e6:.0f} MB of disk against {theirs.disk / 1e6:.0f}"
    )
    yield beside_the_release("a sweep of 2,000 variants", small.cost, theirs.cost, agreement)
    agreement = f"the same for those 2,000; {large.disk / 1e6:.0f} MB of disk; {large.cost.memory / 1e9:.2f} GB"
    yield Row("a sweep of 20,000 variants", "ours of 2,000", large.cost.seconds, small.cost.seconds, agreement)
