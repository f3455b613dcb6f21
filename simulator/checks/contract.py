"""What every plugin must do, as named checks. Each failure says what to change."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import MethodType
from typing import Any

import numpy as np

from ..core.errors import SimulatorError
from ..core.forecasts import Forecast
from ..core.markets import Market
from ..core.matches import Fixtures, Results
from ..core.plugin import Plugin
from ..data.clean.combining import combined
from ..data.load import invented
from ..data.options import DataOptions
from ..data.read.files import DataFile
from ..data.read.reader import FileReader
from ..engine.forecasting.checking import checked
from ..plugin.forecasters import FeatureSet, Forecaster, Fusion, Model
from ..plugin.registry import Registry
from ..plugin.sources import InventedSource, Source
from .trials import FIRST_SEASON, Trial, trial

SLOWEST = 1.0  # seconds for a matchday of seven matches
SOLVER_TOLERANCE = 0.01


@dataclass(frozen=True)
class Check:
    name: str
    passed: bool
    detail: str = ""


def checks(plugin: Plugin, registry: Registry) -> Iterator[Check]:
    if isinstance(plugin, Market | Source):
        registry = registry.preferring(plugin)
    if isinstance(plugin, Source):
        return _source_checks(plugin, registry)
    return _replay_checks(plugin, registry)


def _source_checks(source: Source, registry: Registry) -> Iterator[Check]:
    """On its `example`, as written and as a spreadsheet might save it again."""
    if isinstance(source, InventedSource):
        first, second = (invented(source, registry.markets) for _ in range(2))
        yield Check("valid output", len(first) == source.size)
        yield Check("repeatable", np.array_equal(first.home_goals, second.home_goals, equal_nan=True))
        return
    header, *rows = source.example.strip().splitlines() or [""]
    forms = {
        "its example": [header, *rows],
        "a title, capitals, rows reversed": ["Results", header.upper(), *rows[::-1]],
    }
    if source.example.lstrip().startswith(("{", "[")):
        forms = {"its example": [header, *rows]}
    found = []
    for name, lines in forms.items():
        try:
            parts = FileReader([DataFile("example.csv", "\n".join(lines).encode())], DataOptions(), registry).parts
            data = combined(parts, {}, registry.sources) if parts else None
        except SimulatorError as error:
            yield Check(name, False, f"{error}\n`example` is a header and a few rows that `recognises` accepts.")
            return
        if data is None or set(data.source) != {source.type}:
            yield Check(name, False, "It read no match. Give `example` a header that `recognises` accepts, and rows.")
            return
        found.append(repr([data.date, data.home, data.away, data.home_goals, data.early.table, data.closing.table]))
        problems = [f"line {note.line}: {note.reason}" for note in data.notes]
        if found[-1] != found[0]:
            problems.append("The matches differ. Take columns by `table[heading]`, and treat each row alone.")
        yield Check(name, not problems, "\n".join(problems) or f"{len(data)} match(es), {len(data.quotes)} listing(s)")


def _replay_checks(plugin: Plugin, registry: Registry) -> Iterator[Check]:
    try:
        usual = trial(plugin, registry)
    except SimulatorError as error:
        yield Check("valid output", False, str(error))
        return
    if np.isnan(usual.output).all():
        yield Check("valid output", False, "It abstained on every match, with two seasons of history. Ask for less.")
        return
    yield Check("valid output", True)

    def attempt(name: str, remedy: str, variant: Plugin = plugin, within: float | None = None, **where: Any) -> Check:
        try:
            other = trial(variant, registry, **where)
        except SimulatorError as error:
            return Check(name, False, f"{error}\n{remedy}")
        gap = 0 if within is None else _gap(usual, other, probabilities_only=within == SOLVER_TOLERANCE)
        return (
            Check(name, True)
            if gap <= (within or 0)
            else Check(name, False, f"The output moved by up to {gap:.3g}. {remedy}")
        )

    yield attempt("an unseen team", "Promoted clubs have no history: give them a default, or abstain.", newcomers=True)
    thin = "Set min_history on a model, or return a neutral value, until there is enough to learn from."
    yield attempt("thin history", thin, seasons=FIRST_SEASON)
    started = time.process_time()
    unseeded = "Seed random numbers from an option, as in np.random.default_rng(self.seed), and keep state on self."
    yield (repeats := attempt("repeatable", unseeded, within=0))
    each = (time.process_time() - started) / usual.matchdays
    if repeats.passed and (reordered := _reordered(plugin)):
        yield attempt("fixture order", "Work out each fixture's row from that fixture alone.", reordered, within=1e-5)
    if repeats.passed and isinstance(plugin, Model):
        remedy = "`update` must reach what `fit` gives on the same history. Take out the matches that leave the window."
        yield attempt("update equals refit", remedy, _refitting(plugin), within=SOLVER_TOLERANCE)
    slow = "" if each <= SLOWEST else ". Write `update`, use a smaller `window`, or make `refit: season` the default."
    yield Check("time per matchday", not slow, f"{each * 1000:.1f} ms{slow}")


def _gap(one: Trial, other: Trial, probabilities_only: bool) -> float:
    first, second = (
        np.nan_to_num(each.output[:, : 3 if probabilities_only else None], nan=-1) for each in (one, other)
    )
    return float(np.abs(first - second).max())


def _with(plugin: Plugin, **methods: Callable[..., Any]) -> Plugin:
    variant: Any = type(type(plugin).__name__, (type(plugin),), {"__module__": type(plugin).__module__, **methods})
    variant.model_rebuild()
    return variant.model_construct(**vars(plugin))  # type: ignore[no-any-return]


def _refitting(model: Model) -> Plugin:
    def update(self: Any, history: Results, new: Results) -> None:
        self.update = MethodType(type(model).update, self)  # its own `fit` may be written in terms of `update`
        self.fit(history)
        vars(self).pop("update")

    return _with(model, update=update)


def _reordered(plugin: Plugin) -> Plugin | None:
    """The plugin, shown each date's fixtures in reverse. Doing that twice restores the order."""
    original: Any = type(plugin)

    def reverse(fixtures: Fixtures) -> np.ndarray:
        return np.lexsort((-fixtures.id, fixtures.date))

    def predict(self: Plugin, fixtures: Fixtures) -> Forecast:
        order = reverse(fixtures)
        opinion = checked("The model", original.predict(self, fixtures[order]), fixtures[order], grids=False)[order]
        return Forecast(opinion.probabilities, opinion.score, abstain=np.isnan(opinion.probabilities[:, 0]))

    def read(self: Plugin, fixtures: Fixtures) -> dict[str, np.ndarray]:
        order = reverse(fixtures)
        return {name: np.asarray(values)[order] for name, values in original.read(self, fixtures[order]).items()}

    if isinstance(plugin, Fusion):
        return _with(plugin, fuse=lambda self, opinions: np.asarray(original.fuse(self, opinions[::-1]))[::-1])
    if isinstance(plugin, FeatureSet):
        return _with(plugin, read=read)
    return _with(plugin, predict=predict) if isinstance(plugin, Forecaster) else None
