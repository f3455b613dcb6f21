"""A scenario's replay: first the forecasts, and then the strategies on those as recorded."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..analysis.bankrolls import matchday_seasons
from ..core.arrays import Ints
from ..core.bets import Bets, labels, results, unvalued
from ..core.errors import SimulatorError
from ..core.forecasts import CheckedForecast
from ..engine.betting.batch import RuleFeatures, StrategyBatch
from ..engine.betting.ledger import Entries
from ..engine.betting.limits import REASONS
from ..engine.betting.price_list import PriceList
from ..engine.betting.strategy import Strategy, batchable
from ..engine.clock import Decision, Settlement
from ..engine.forecasting.recording import Forecasts
from ..engine.history import History
from ..engine.observers import EventPublisher
from ..engine.pauses import START
from ..engine.replay import replay
from ..plugin.registry import Registry
from ..scenario.model import Scenario
from .conditions import check_text, columns_of, condition_warnings, features_read, lacking_a_team
from .coverage import check_prices
from .features import FeatureCatalogue
from .forecasting import forecast
from .options import RunOptions
from .scope import BacktestScope

Steps = Iterable[Decision | Settlement]


@dataclass(frozen=True)
class Replayed:
    forecasts: Forecasts
    batches: list[StrategyBatch]
    history: History
    remarks: list[str]

    def forecasts_of(self, ids: Ints, batch: StrategyBatch) -> dict[str, CheckedForecast]:
        return {
            name: self.forecasts[name].all_matches[ids]
            for name in self.forecasts.keys() & {batch.first.forecast, *batch.members}
        }


def replayed(
    scenario: Scenario,
    scope: BacktestScope,
    registry: Registry,
    how: RunOptions,
    observed: bool = False,
    wrap_steps: Callable[[Steps, list[StrategyBatch]], Steps] = lambda steps, batches: steps,
    narrowed: BacktestScope | None = None,
) -> Replayed:
    """Observers hear the betting if it is `observed`, and its steps pass through `wrap_steps`.

    The strategies are checked on the whole `scope`, though only a `narrowed` part of it may be replayed.
    """
    timeline, catalogue = scope.timeline, FeatureCatalogue(registry, scenario.features, scope.timeline)
    groups = batchable({name: strategy.with_defaults(scope.betting) for name, strategy in scenario.strategies.items()})
    firsts = dict(next(iter(group.items())) for group in groups)  # each stands for its group
    # These come first, so that mistakes are found before the long work.
    reads, requests = {}, {}
    for name, terms in firsts.items():
        check_prices(name, terms, scope)
        check_text(terms, scope.data)
        reads[name] = features_read(terms, catalogue)
        requests[name] = [catalogue.wanted(rule.features, f"Strategy '{name}'") for rule in (terms.pick, terms.stake)]
    scope = narrowed or scope
    forecasts = forecast(scenario, scope, catalogue, registry, how)
    wanted = [each for name, (pick, stake) in requests.items() for each in (*pick, *stake, *reads[name].values())]
    features = catalogue.recorded(wanted, how)
    columns = [
        RuleFeatures(features.columns(pick), features.columns(stake), columns_of(reads[name], features))
        for name, (pick, stake) in requests.items()
    ]
    remarks = [
        each for name in firsts for each in condition_warnings(name, firsts[name], reads[name], catalogue, scope.bet)
    ]
    batches = list(_batches(groups, columns, scenario, scope, forecasts))

    needed = {name for batch in batches for name in (batch.first.forecast, *batch.members)}
    observed = observed and bool(registry.observers)
    start = START if observed else timeline.pause_before(scope.bet)
    events = EventPublisher()
    history = History(timeline, features, start)
    if observed:
        events.subscribe(registry.publish, scope.data, batches)
    if batches or observed:
        steps = timeline.clock.steps[start.step :]
        forecasters = {name: each for name, each in forecasts.items() if observed or name in needed}
        shown = wrap_steps(how.progress(steps, "Betting", len(steps)), batches)
        replay(shown, history, scope.bet, forecasters, None, batches, events)
    remarks += [each for batch in batches for each in lacking_a_team(batch, scope.data)]
    return Replayed(forecasts, batches, history, list(dict.fromkeys(remarks)))


def _batches(
    groups: Sequence[Mapping[str, Strategy]],
    features: Sequence[RuleFeatures],
    scenario: Scenario,
    scope: BacktestScope,
    forecasts: Forecasts,
) -> Iterator[StrategyBatch]:
    betting, matchday = scope.betting, scope.timeline.clock.matchday
    season = np.zeros(len(matchday), int)
    if betting.reset == "season":
        season[scope.bet] = matchday_seasons(matchday[scope.bet], scope.data.season[scope.bet])
    price_lists: dict[Hashable, PriceList] = {}
    for group, columns in zip(groups, features, strict=True):
        name, terms = next(iter(group.items()))
        if terms.price_terms not in price_lists:
            price_lists[terms.price_terms] = PriceList(scope.data, scope.price_moment, terms)
        prices, committee = price_lists[terms.price_terms], scenario.committees.get(terms.forecast or "")
        if terms.forecast and prices.selections.need_grid and _lacks_grid(forecasts[terms.forecast].all_matches):
            raise SimulatorError(
                f"Strategy '{name}': '{terms.forecast}' gives only home, draw and away probabilities, so it cannot "
                f"price {' or '.join(prices.selections.need_grid)}. Change `markets`, or use a goal model."
            )
        members = committee.members if committee else ()
        yield StrategyBatch(group, prices, members, columns, betting.bankroll, matchday, season)


def _lacks_grid(forecast: CheckedForecast) -> bool:
    has_forecast = ~np.isnan(forecast.probabilities[:, 0])
    return bool(has_forecast.any() and (forecast.grid is None or np.isnan(forecast.grid[has_forecast, 0, 0]).all()))


def bets_of(batch: StrategyBatch, scope: BacktestScope) -> Bets:
    """Every bet that was asked for. Matches and matchdays are numbered among those that are bet on."""
    prices, clock = batch.prices, scope.timeline.clock
    strategy_id = np.concatenate([each.strategy_id for each in batch.entries.values()])
    order = np.argsort(strategy_id.astype(np.min_scalar_type(len(batch.names))), kind="stable")
    entries = Entries._make(np.concatenate(column).take(order) for column in zip(*batch.entries.values(), strict=True))
    match, column = np.divmod(entries.offer, len(prices.selections))
    row = (np.cumsum(scope.bet) - 1)[match]
    return Bets(
        strategy=labels(entries.strategy_id, batch.names),
        market=labels(column, prices.selections.market),
        selection=labels(column, prices.selections.name),
        line=prices.line.take(entries.offer),
        odds=prices.odds.take(entries.offer),
        probability=entries.probability,
        edge=entries.edge,
        stake=entries.stake,
        profit=entries.profit,
        result=results(prices.shares.ravel(), prices.stands.ravel())[entries.offer],
        level_profit=prices.level_profits(entries.offer),
        wanted=entries.wanted,
        limit=labels(entries.limit, REASONS),
        match=row,
        side=labels(column, prices.selections.side),
        risk=entries.risk,
        bookmaker=labels(*prices.bookmakers(entries.offer)),
        placed_at=clock.decided_at[match],
        settled_at=clock.over_at[match],
        matchday=scope.matchdays[row],
        commission=prices.rates(entries.offer),
        **unvalued(len(match)),
    )
