"""The risk of ruin of a run's strategies, worked out while their rules are still at hand."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ..analysis.bootstrap import MIN_MATCHDAYS, TAIL
from ..analysis.expected import ExpectedYield
from ..analysis.ruin import RuinEstimate, risk
from ..analysis.run import Run
from ..analysis.strategies import ranked
from ..analysis.verdicts import MIN_EACH_WAY, UNCONFIRMED
from ..core.arrays import Floats
from ..core.plugin_errors import PluginError
from ..engine.betting.restaking import Picks, staking
from .betting import Replayed
from .options import RunOptions
from .scope import BacktestScope

FEW, LEADERS = 50, 20  # every one of a few strategies is resampled; of more, the leaders, the median and the last


def add_risks(run: Run, replay: Replayed, scope: BacktestScope, how: RunOptions) -> None:
    chosen = set(run.accounts) if len(run.accounts) <= FEW else worth_showing(run)
    strategies = _picks(replay, chosen, scope)
    totals, start = run.totals, run.totals.start[0]
    spans = totals.spans if scope.betting.reset == "season" else [np.arange(len(totals.dates))]
    found: dict[str, RuinEstimate | None] = {}
    for name, picks in how.progress(strategies, "Risk of ruin", len(chosen)):
        if not shows_its_risk(run, name):
            continue
        try:
            yields = true_yields(run, name, scope.betting.histories)
            rule, frozen = staking(picks, start, len(yields)), round(100 * (run.accounts[name].frozen or 0))
            found[name] = risk(rule, picks.counts, start, spans, totals.dates, yields, frozen)
        except PluginError as error:
            run.remarks.append(f"'{name}' has no risk of ruin, since its stake rule cannot be resampled. {error}")
    run.risks.update({name: each for name in run.accounts if (each := found.get(name))})


def shows_its_risk(run: Run, name: str) -> bool:
    """Resampling cannot draw a loss that has not happened. The run gets a remark if too few have."""
    level = run.totals.level[:, run.totals.names.index(name)]
    losses, winnings = level.losses.sum(), level.winnings.sum()
    decided = level.wins.sum() + losses
    due = decided * winnings / max(level.bets.sum() + winnings, 1)  # of fair bets at the mean price
    if losses >= min(MIN_EACH_WAY, due / 2) or np.count_nonzero(level.bets) < MIN_MATCHDAYS or run.accounts[name].bust:
        return True
    run.remarks.append(
        f"'{name}' has no risk of ruin: it lost {losses:.0f} of {decided:,.0f} bets where its odds imply {due:.1f}, "
        "so its record does not show what can go wrong."
    )
    return False


def true_yields(run: Run, name: str, histories: int) -> Floats:
    """The true yield in each history. A strategy whose profit cannot be trusted is given none, or only what it made."""
    level = run.totals.level[:, [run.totals.names.index(name)]]
    yields = ExpectedYield.of(level).draws(0, histories)
    barred, level_yield = run.figures["barred"][name], run.figures["level_yield"][name]
    return np.asarray(np.minimum(yields, level_yield if barred == UNCONFIRMED else 0)) if barred else yields


def worth_showing(run: Run) -> set[str]:
    """By the league table as it will about be. The real one takes resampling, and a sweep has yet to add to it."""
    estimates = ((each.names, ExpectedYield.of(each.level)) for each in run.totals.blocks())
    table = run.figures.join(
        pd.concat(
            pd.DataFrame({"expected_yield": each.value, "doubt": each.chance_of_no_edge}, names)
            for names, each in estimates
        )
    )
    verdict = np.where((table["doubt"] < TAIL) & (table["barred"] == ""), "edge", "")
    names = list(ranked(table.assign(verdict=verdict).query("bets > 0")).index)
    middle = max(len(names) // 2 - 1, 0)
    return {*names[:LEADERS], *names[middle : middle + 3], *names[-1:]}


def _picks(replay: Replayed, chosen: set[str], scope: BacktestScope) -> Iterator[tuple[str, Picks]]:
    matchdays = np.split(np.flatnonzero(scope.bet), np.flatnonzero(np.diff(scope.matchdays)) + 1)
    for batch in replay.batches:
        if chosen.isdisjoint(batch.names):
            continue
        offers = [
            batch.offers(replay.history.fixtures(ids), replay.forecasts_of(ids, batch), batch.features.stake)
            for ids in matchdays
        ]
        for strategy_id, name in enumerate(batch.names):
            if name in chosen:
                picked = np.zeros(batch.prices.odds.shape, bool)
                for ids, bits in batch.picked:
                    picked[ids] = np.unpackbits(bits[strategy_id], count=picked[ids].size).reshape(len(ids), -1)
                yield name, Picks(batch, strategy_id, offers, picked)
