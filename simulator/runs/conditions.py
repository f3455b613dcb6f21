"""The names and the text in a strategy's `where`, held against the data before any long work."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from ..core.arrays import Bools
from ..core.conditions.condition import Condition
from ..core.conditions.kinds import checked, numbers_beside
from ..core.conditions.tokens import ConditionError
from ..core.conditions.vocabulary import BUILT_IN, FROM_THE_FORECAST, WEEKDAYS, for_each_side, too_late
from ..core.dataset import Dataset
from ..core.errors import nearest, suggest
from ..core.matches import FeatureColumns
from ..engine.betting.batch import StrategyBatch
from ..engine.betting.strategy import Strategy
from ..engine.betting.where import NEITHER, teams_of
from ..engine.recorded_features import FeatureRequest, RecordedFeatures
from .features import FeatureCatalogue

Reads = Mapping[str, FeatureRequest]  # each feature of a condition, under its name there
_FRACTIONS = re.compile(r"_share|_price_move|price_(home|draw|away|over|margin)_")
PERCENTAGE = 2  # and more, beside a fraction
_REMEDIES = {
    "market": "It is not among this strategy's `markets`.",
    "selection": "It is not in this strategy's `markets`.",
    "side": "Set the strategy's `side`.",
}


def features_read(strategy: Strategy, catalogue: FeatureCatalogue) -> Reads:
    """What `where` needs of the feature sets. A name that none of them has is an error."""
    if (condition := strategy.where) is None:
        return {}
    reads = {}
    for name, at in condition.names.items():
        if name in strategy.params or name in BUILT_IN:
            continue
        sides = None if catalogue.find(name) else for_each_side(name)
        for each in sides or [name]:
            if each in BUILT_IN:
                continue
            found = catalogue.find(each)
            if len(found) != 1:
                problem = _ambiguous(name, found) if found else _unknown(name, each, strategy, catalogue)
                raise condition.error(ConditionError(problem, at))
            reads[each] = found[0]
    return reads


def check_text(strategy: Strategy, data: Dataset) -> None:
    """A misspelt team or selection would silently select nothing, or after != everything."""
    if (condition := strategy.where) is None:
        return
    markets = [data.markets[name] for name in strategy.markets or ()]
    for kind, text, at in checked(condition.tree, strategy.params):
        known = _known(kind, strategy, data)
        if text.casefold() not in {each.casefold() for each in known}:
            problem = f"there is no {kind} '{text}'. {_REMEDIES.get(kind, '')} {suggest(text, known)}"
            raise condition.error(ConditionError(problem.replace("  ", " "), at))
    used = _about_a_team(condition, strategy, data)
    if used and all((teams_of(market) == NEITHER).all() for market in markets):
        listed = " or ".join(strategy.markets or ())
        problem = f"no selection in {listed} is about one team. Write {_either_side(used[0])}"
        raise condition.error(ConditionError(problem, condition.names[used[0]]))


def columns_of(reads: Reads, features: RecordedFeatures) -> FeatureColumns:
    return replace(features.columns(reads.values()), names=tuple(reads))


def condition_warnings(
    name: str, strategy: Strategy, reads: Reads, catalogue: FeatureCatalogue, bet: Bools
) -> Iterator[str]:
    """Warnings of features that leave a condition undecided in every match, or that it takes for percentages."""
    if (condition := strategy.where) is None:
        return
    whose = f"The `where` of '{name.partition('[')[0]}'"
    for used in condition.names:
        requests = [reads[each] for each in (used, *(for_each_side(used) or ())) if each in reads]
        values = np.abs([catalogue.values(each.key, *each.names)[bet] for each in requests])
        if requests and np.isnan(values).all():
            yield (
                f"{whose} reads {used}, which is not known for any match of the betting seasons. "
                "A comparison with it selects nothing."
            )
        elif used in FROM_THE_FORECAST or (requests and _FRACTIONS.search(used) and np.nanmedian(values) <= 1):
            for number in numbers_beside(condition.tree, used, strategy.params):
                if abs(number) >= PERCENTAGE:
                    yield f"{whose} compares {used} with {number:g}. For {number:g}%, write {number / 100:g}."


def lacking_a_team(batch: StrategyBatch, data: Dataset) -> Iterator[str]:
    """A hint for a condition that never held, and may have asked for the team of a draw."""
    terms = batch.first
    if terms.where is None or batch.entries:
        return
    used = _about_a_team(terms.where, terms, data)
    named = {text.casefold() for kind, text, _ in checked(terms.where.tree, terms.params) if kind == "selection"}
    named.add(getattr(terms.pick, "selection", ""))
    for market, _ in batch.prices.selections.books:
        for selection, team in zip(market.selections, teams_of(market), strict=True):
            if used and team == NEITHER and selection in named:
                yield (
                    f"The `where` of '{batch.names[0].partition('[')[0]}' reads {used[0]}, but '{selection}' is about "
                    f"neither team. Write {_either_side(used[0])}."
                )


def _either_side(name: str) -> str:
    return " or ".join(sorted(for_each_side(name) or (), reverse=True))


def _about_a_team(condition: Condition, strategy: Strategy, data: Dataset) -> list[str]:
    own = {*strategy.params, *data.extra}
    return [name for name in condition.names if for_each_side(name) and name not in own]


def _known(kind: str, strategy: Strategy, data: Dataset) -> set[str]:
    match kind:
        case "market":
            return set(strategy.markets or ())
        case "selection":
            return {name for market in strategy.markets or () for name in data.markets[market].selections}
        case "side":
            return set(strategy.sides)
        case "league":
            return set(data.league)
        case "team":
            return {*data.home, *data.away}
    return set(WEEKDAYS)


def _ambiguous(name: str, found: list[FeatureRequest]) -> str:
    first, second = (each.key for each in found[:2])
    return f"the sets '{first}' and '{second}' both have '{name}'. Write `{first}.{name}` or `{second}.{name}`"


def _unknown(written: str, name: str, strategy: Strategy, catalogue: FeatureCatalogue) -> str:
    features = [name for each in catalogue.offered() for name in each.names]
    known = {*BUILT_IN, *strategy.params, *features}
    sided = [name for name in known if name.startswith("home_") and f"away{name.removeprefix('home')}" in known]
    known |= {whose + name.removeprefix("home") for name in sided for whose in ("team", "opponent")}
    statistics = catalogue.timeline.labels["stats"]
    if name in statistics:
        return (
            f"'{written}' is known only after the match, so no bet can depend on it. Use its `recent_` feature, or "
            "list it in data.known_before if it really is known before"
        )
    if f"home_{name}" in known:
        return f"'{name}' belongs to a team. Write team_{name}, opponent_{name}, home_{name} or away_{name}"
    if problem := too_late(written):
        return problem
    awkward = [each for each in sorted(known) if not each.isidentifier() and each.startswith(name)]
    if close := awkward or nearest(written, known):
        return f"there is no '{written}'. Did you mean {close[0] if close[0].isidentifier() else f'`{close[0]}`'}?"
    return f"there is no '{written}'. Set it under `params`, or see `simulator features --list`"
