"""The risk of ruin of a log, which has no stake rule: its matchdays are drawn again at the stakes that they had."""

from dataclasses import dataclass

import numpy as np

from ...analysis.ruin import risk
from ...analysis.run import Run
from ...core.arrays import Floats, Ints
from ..risks import FEW, shows_its_risk, true_yields


@dataclass
class LoggedStakes:
    """`profit` and `staked` are those of each matchday, and then of one with no bets."""

    profit: Floats
    staked: Floats
    histories: int
    least_bankroll: float = 0.0

    def restart(self) -> None:
        pass

    def play(self, days: Ints, bankrolls: Floats) -> tuple[Floats, Floats]:
        """A bankroll that is too small for a matchday's stakes scales them down."""
        share = np.minimum(bankrolls / np.maximum(self.staked[days], 1), 1)
        return share * self.profit[days], share * self.staked[days]


def add_logged_risks(run: Run, histories: int) -> None:
    """Of many records, those with the most bets."""
    totals = run.totals
    spans = totals.spans if totals.resets.any() else [np.arange(len(totals.dates))]
    for at in sorted(np.argsort(-totals.bets.sum(axis=0), kind="stable")[: FEW if histories else 0]):
        name, counts = totals.names[at], totals.bets[:, at].astype(int)
        if not shows_its_risk(run, name):
            continue
        rule = LoggedStakes(np.append(totals.profit[:, at], 0), np.append(totals.staked[:, at], 0), histories)
        if found := risk(rule, counts, totals.start[at], spans, totals.dates, true_yields(run, name, histories)):
            run.risks[name] = found
