"""Four models, their committee and ten strategies on the whole archive, in two processes, beside the first release."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import yaml
from stopwatch import Row, archive, beside_the_release, command, gaps, released

MODELS = {"tsk": "tsk", "eps": "epsilon-svr", "nu": "nu-svr", "goals": "dixon-coles"}
STAKES = [{"type": "flat", "amount": 1}, {"type": "kelly", "fraction": 0.02}]
SCENARIO = {
    "betting": {"odds": "best", "bankroll": 1e6},
    "models": MODELS,
    "committees": {"panel": {"members": list(MODELS)}},
    "strategies": {
        f"{forecast}-{stake['type']}": {
            "forecast": forecast,
            "pick": {"type": "value", "min_edge": 0.05},
            "stake": stake,
        }
        for forecast in [*MODELS, "panel"]
        for stake in STAKES
    },
}


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, arguments = Path(name), ["run", "s.yaml", "--no-cache", "--jobs", "2", "--out"]
        (folder / "s.yaml").write_text(yaml.safe_dump(SCENARIO | {"data": {"files": str(archive())}}))
        ours, theirs = (
            command(python, [*arguments, side], folder, folder / "cache")
            for python, side in ((sys.executable, "ours"), (released(), "theirs"))
        )
        gap = gaps(folder / "ours", folder / "theirs").mean()
    assert gap < 0.02, gap  # the models have been revised since
    yield beside_the_release("the archive, `--jobs 2`", ours, theirs, f"probabilities {gap:.4f} apart on average")
