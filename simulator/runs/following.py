"""Following each season's chosen variant with one bankroll, as a strategy of its own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..analysis.analyse import matches_table
from ..analysis.bankrolls import Account, Bankrolls, with_busts
from ..analysis.closing import stale_closes, valued
from ..analysis.run import Run
from ..analysis.walk_forward import CHOSEN, Candidates, leaders
from ..core.arrays import Dates
from ..core.bets import Bets, labels
from ..core.dataset import Dataset
from ..core.errors import SimulatorError
from ..engine.betting.batch import StrategyBatch
from ..engine.betting.ledger import Entries
from ..engine.clock import Decision
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from .betting import Steps, bets_of, replayed
from .compare import KEY
from .forecasting import needing_grids
from .options import RunOptions
from .scope import BacktestScope


class FollowedSeason(NamedTuple):
    """A season of one variant: the matches after the date `after`, up to `last`."""

    variant: str
    after: np.datetime64
    last: np.datetime64


class VariantSource(NamedTuple):
    """What a variant was run on. A sweep keeps only its latest data in memory, and `data` reads any other again."""

    scenario: Scenario
    data: Callable[[], Dataset]

    def replay_inputs(
        self, names: Sequence[str], sweep: Run, how: RunOptions
    ) -> tuple[Scenario, BacktestScope, RunOptions]:
        """What it takes to replay some variants that bet at one time. With the same grids, no forecast is made anew."""
        scenario = only(self.scenario, names)
        scope = BacktestScope.of(self.data(), scenario.betting)
        if not scope.timed_data.digests.items() <= sweep.manifest["data"].items():
            raise SimulatorError("The data changed while the sweep ran. Run it again.")
        return scenario, scope, replace(how, grids=needing_grids(self.scenario, scope))


def with_chosen(
    run: Run, candidates: Candidates, origins: Mapping[str, VariantSource], registry: Registry, how: RunOptions
) -> Run:
    """A sweep in which nothing is ever chosen is left as it is."""
    dates, spans = run.totals.dates, run.totals.spans
    stints = [
        FollowedSeason(candidates.names[leader], dates[span[0] - 1], dates[span[-1]])
        for span, leader in zip(spans[1:], leaders(candidates), strict=False)
        if leader is not None
    ]
    if not stints:
        return run
    account = _account([run.accounts[each.variant] for each in stints])
    follower, parts = Follower(account), []
    # Variants that were replayed together are followed in one replay.
    for _, together in groupby(
        stints, lambda each: (id(origins[each.variant].scenario), run.accounts[each.variant].at)
    ):
        own = list(together)
        scenario, scope, options = origins[own[0].variant].replay_inputs([each.variant for each in own], run, how)
        parts.append(on_matches(follower.follow(own, scenario, scope, registry, options), scope, run.matches))
    bets = Bets.concatenate(parts, [CHOSEN])
    bankrolls = Bankrolls.of(bets, {CHOSEN: account}, run.matches)
    accounts = run.accounts | with_busts({CHOSEN: account}, bankrolls, bets, run.matches)
    return replace(
        run,
        all_bets=Bets.concatenate([run.all_bets, bets], list(accounts)),
        accounts=accounts,
        bankrolls=[*run.bankrolls, bankrolls],
    )


def only(scenario: Scenario, names: Sequence[str]) -> Scenario:
    """With just these strategies, which bet at one time, and the forecasters that they need."""
    strategies = {name: scenario.strategies[name] for name in names}
    needed = {each.forecast for each in strategies.values()}
    for name in reversed(scenario.in_order()):
        if name in needed:
            needed |= set(scenario.committees[name].members)
    models = {name: each for name, each in scenario.models.items() if name in needed}
    committees = {name: each for name, each in scenario.committees.items() if name in needed}
    narrowed = scenario.model_copy(update={"strategies": strategies, "models": models, "committees": committees})
    return narrowed.by_time()[0]


def _account(followed: Sequence[Account]) -> Account:
    """The terms of the latest variant, or of one whose prices are in doubt, with the bankroll of the first."""
    terms = next((each for each in followed if each.stale_prices), followed[-1])
    return replace(
        terms,
        forecast=terms.forecast if len({each.forecast for each in followed}) == 1 else None,
        odds=" or ".join(dict.fromkeys(each.odds for each in followed)),
        starting_bankroll=followed[0].starting_bankroll,
        reset=followed[0].reset,
        min_stake=min(each.min_stake for each in followed),
        sealed=all(each.sealed for each in followed),
    )


@dataclass
class Follower:
    """The chosen variants are replayed, and each begins its season with the bankroll that the earlier choices left."""

    account: Account
    _followed: list[tuple[StrategyBatch, int, int]] = field(default_factory=list)  # batch, strategy and decision

    def follow(
        self,
        stints: Sequence[FollowedSeason],
        scenario: Scenario,
        scope: BacktestScope,
        registry: Registry,
        how: RunOptions,
    ) -> Bets:
        first = len(self._followed)
        replay = replayed(scenario, scope, registry, how, wrap_steps=partial(self._steps, stints, scope.data.date))
        for batch in replay.batches:
            batch.entries = {
                decision: _own(batch.entries[decision], strategy_id)
                for each, strategy_id, decision in self._followed[first:]
                if each is batch
            }
        bets = Bets.concatenate(
            [bets_of(each, scope) for each in replay.batches if each.entries], [*scenario.strategies]
        )
        bets = replace(bets, strategy=labels(np.zeros(len(bets)), [CHOSEN]))[np.argsort(bets.placed_at, kind="stable")]
        closing, accounts = scope.betting.closing, {CHOSEN: replace(self.account, at=scope.betting.at)}
        return valued(
            bets, scope.data[scope.bet], accounts, closing, stale_closes(scope.timed_data, closing)[scope.bet]
        )

    def _steps(
        self, stints: Sequence[FollowedSeason], dates: Dates, steps: Steps, batches: list[StrategyBatch]
    ) -> Steps:
        places = {name: (batch, strategy_id) for batch in batches for strategy_id, name in enumerate(batch.names)}
        current = None
        for step in steps:
            if not isinstance(step, Decision):
                yield step
                continue
            date = dates[step.matches].min()
            stint = next((each for each in stints if each.after < date <= each.last), None)
            if stint and stint is not current:
                current = stint
                places[stint.variant][0].fund(np.array(self._bankroll()))
            yield step
            if stint and step.number in places[stint.variant][0].entries:
                self._followed.append((*places[stint.variant], step.number))

    def _bankroll(self) -> float:
        if self.account.reset == "season":
            return self.account.starting_bankroll
        followed = ((batch.entries[decision], strategy_id) for batch, strategy_id, decision in self._followed)
        profit = sum(entries.profit @ (entries.strategy_id == strategy_id) for entries, strategy_id in followed)
        return max(self.account.start + profit, 0) / 100


def _own(entries: Entries, strategy_id: int) -> Entries:
    return Entries._make(column[entries.strategy_id == strategy_id] for column in entries)


def on_matches(bets: Bets, scope: BacktestScope, matches: pd.DataFrame) -> Bets:
    """With the matches and matchdays numbered as in the whole sweep."""
    keys = [*KEY, "home_goals", "away_goals"]  # invented leagues may share the rest
    own = matches_table(scope.data[scope.bet], scope.matchdays, scope.betting.closing)[keys]
    match = own.merge(matches.drop_duplicates(keys), "left", keys)["match"].to_numpy()[bets.match]
    return replace(bets, match=match, matchday=matches["matchday"].to_numpy()[match])
