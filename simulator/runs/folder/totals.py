"""`totals.npz`: the totals and bankrolls of a large sweep's variants, which would be too long as tables."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from ...analysis.bankrolls import Bankrolls
from ...analysis.condensed import Condensed, packed, unpacked
from ...analysis.run import Run

FILE = "totals.npz"


def write_totals(run: Run, folder: Path) -> None:
    bankrolls, about = {each.names[0]: each for each in run.bankrolls}, []
    arrays: dict[str, Any] = {}
    for number, each in enumerate(run.condensed):
        own = bankrolls[each.names[0]]
        peak = np.rint(np.divide(own.balance, 1 - own.drawdown, out=np.ones(own.balance.shape), where=own.drawdown < 1))
        # Steps are small and often none, so they take less room.
        steps = {"balance": np.diff(own.balance, axis=0, prepend=0), "peak": np.diff(peak, axis=0, prepend=0)}
        stored = each.sums | {name: packed(values) for name, values in steps.items()}
        arrays |= {f"{number}/{name}": np.frombuffer(data, np.uint8) for name, data in stored.items()}
        arrays |= {f"{number}/{name}": values for name, values in each.figures.items()}
        arrays |= {f"{number}/dates": each.dates, f"{number}/bankroll_dates": own.dates}
        about.append({"names": each.names, "sums": list(each.sums), "figures": list(each.figures)})
    np.savez(folder / FILE, about=np.frombuffer(json.dumps(about).encode(), np.uint8), **arrays)


def read_totals(folder: Path) -> tuple[list[Condensed], list[Bankrolls]]:
    totals, bankrolls = [], []
    with np.load(folder / FILE) as file:
        for number, each in enumerate(json.loads(file["about"].tobytes())):
            sums = {name: file[f"{number}/{name}"].tobytes() for name in each["sums"]}
            figures = {name: file[f"{number}/{name}"] for name in each["figures"]}
            totals.append(Condensed(each["names"], file[f"{number}/dates"], sums, figures))
            balance, peak = (
                unpacked(file[f"{number}/{name}"].tobytes()).cumsum(axis=0) for name in ("balance", "peak")
            )
            bankrolls.append(Bankrolls(each["names"], file[f"{number}/bankroll_dates"], balance, 1 - balance / peak))
    return totals, bankrolls
