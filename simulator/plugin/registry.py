"""Finding plugins: those installed under the entry-point group, and single files."""

import copy
import hashlib
import sys
import traceback
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache, cached_property
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType
from typing import Any

import pluggy

from ..core.arrays import Floats
from ..core.devig import Devig
from ..core.errors import SimulatorError, suggest
from ..core.events import Event
from ..core.implied import implied_grid
from ..core.markets import Market, Markets
from ..core.options import File
from ..core.plugin import Plugin, Preset, configured
from ..core.plugin_errors import PluginError, call_plugin, plugin_error, short_traceback
from . import hooks
from .forecasters import FeatureSet, Forecaster, Fusion, Ranker
from .rules import Pick, Stake
from .sources import Source

KINDS: dict[str, type[Plugin]] = {
    base.kind: base for base in (Forecaster, FeatureSet, Ranker, Fusion, Pick, Stake, Market, Source)
}
HOOKS = [*(f"register_{kind}" for kind in KINDS), "on_event"]
FILE_PREFIX = "simulator_plugin_file_"


class Registry:
    """The plugins that one scenario can use. A broken installed plugin is remembered, and stops nothing else.

    A plugin's origin is its entry point, or the path of its file.
    """

    def __init__(self, files: Iterable[File] = ()) -> None:
        self.manager = pluggy.PluginManager(hooks.PROJECT)
        self.manager.add_hookspecs(hooks)
        self.origins: dict[tuple[str, str], list[str]] = defaultdict(list)  # by kind and name
        self.broken: dict[str, str] = {}
        self._add_installed()
        self.files = list(dict.fromkeys(files))
        for file in self.files:
            with naming_file(file):
                self._add(import_file(file), str(file.path))
        self.offered: dict[str, dict[str, Preset]] = {kind: {} for kind in KINDS}
        self._clashes: dict[tuple[str, str], str] = {}
        for kind in KINDS:
            self._collect(kind)

    @cached_property
    def markets(self) -> Markets:
        """In the order of their registration, which is that of the columns of offers."""
        names = dict.fromkeys([*(name for kind, name in self.origins if kind == "markets"), *self.offered["markets"]])
        return self._all_of("markets", [name for name in names if name in self.offered["markets"]])

    @cached_property
    def sources(self) -> Mapping[str, Source]:
        return self._all_of("sources", self.offered["sources"])

    def preferring(self, plugin: Market | Source) -> "Registry":
        """A copy in which this instance stands for its name, and as a source is asked first."""
        twin = copy.copy(self)
        if isinstance(plugin, Market):
            twin.markets = {**self.markets, plugin.type: plugin}
        else:
            twin.sources = {plugin.type: plugin, **self.sources} | {plugin.type: plugin}
        return twin

    def _all_of(self, kind: str, names: Iterable[str]) -> dict[str, Any]:
        try:
            return {name: self.build(kind, {"type": name}) for name in names}
        except ValueError as error:
            raise PluginError(f"The {kind} cannot be used: {error}") from None

    @property
    def observers(self) -> list[str]:
        """The origin of each `on_event`."""
        return [hook.plugin_name for hook in self.manager.hook.on_event.get_hookimpls()]

    def publish(self, event: Event) -> None:
        try:
            self.manager.hook.on_event(event=event)
        except KeyboardInterrupt:
            raise
        except BaseException as error:
            called = {frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__)}
            observers = self.manager.hook.on_event.get_hookimpls()
            failed = [each for each in observers if getattr(each.function, "__code__", None) in called] or observers
            raise plugin_error(f"The observer in {failed[0].plugin_name}", event.date, error) from error

    @property
    def broken_report(self) -> str:
        return "".join(f"\nThe installed plugin {origin} is broken:\n{why}" for origin, why in self.broken.items())

    def names(self, kind: str) -> list[str]:
        return sorted(self.offered[kind])

    def find(self, kind: str, name: str) -> Preset:
        if name not in self.offered[kind]:
            hint = suggest(name, self.offered[kind])
            raise ValueError(f"unknown {KINDS[kind].noun} '{name}'. {hint}{self.broken_report}")
        if (kind, name) in self._clashes:
            raise ValueError(self._clashes[kind, name])
        return self.offered[kind][name]

    def build(self, kind: str, options: Mapping[str, Any], context: Mapping[str, Any] | None = None) -> Plugin:
        if not isinstance(options["type"], str):
            options = {**options, **self._adoption(kind, options["type"])}
        name = options["type"]
        preset = self.find(kind, name if name in self.offered[kind] else name.lower())
        merged = preset.options | {key: _over(preset.options.get(key), value) for key, value in options.items()}
        return configured(preset.plugin, merged, context or {"registry": self})

    def _adoption(self, kind: str, thing: object) -> dict[str, Any]:
        """The options of the plugin that can wrap an object, such as a scikit-learn estimator."""
        for name, preset in self.offered[kind].items():
            options = call_plugin(f"The plugin '{name}'", None, preset.plugin.adopts, thing)
            if options and not preset.options:
                return {"type": name, **options}
        raise ValueError(f"give the name of a {KINDS[kind].noun} or a subclass of {_base(kind)}, not {thing!r:.60}")

    def _add_installed(self) -> None:
        for point in sorted(entry_points(group=hooks.PROJECT)):
            try:
                self._add(point.load(), point.value)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self.broken[point.value] = _reason(error, point.module.partition(".")[0])
                self.manager.set_blocked(point.value)

    def _add(self, module: object, origin: str) -> None:
        """Its hooks are called once by themselves, so that a fault is laid at the right door."""
        self._check_hook_names(module)
        self.manager.register(module, origin)
        for kind in KINDS:
            own = [
                each for each in getattr(self.manager.hook, f"register_{kind}").get_hookimpls() if each.plugin is module
            ]
            answers = (each.function() for each in own if not (each.wrapper or each.hookwrapper))
            for name, _ in _presets(kind, (answer for answer in answers if answer is not None)):
                self.origins[kind, name].append(origin)

    def _collect(self, kind: str) -> None:
        hook = getattr(self.manager.hook, f"register_{kind}")
        for name, preset in _presets(kind, call_plugin(f"A wrapper of {hook.name}", None, hook)):
            if self.offered[kind].setdefault(name, preset) is preset:
                continue
            origins = self.origins[kind, name]
            clash = f"the {KINDS[kind].noun} '{name}' is registered by both {' and '.join(origins)}. Rename one."
            if any(str(file.path) in origins for file in self.files):
                raise PluginError(f"The plugin file {origins[-1]} cannot be used:\n{clash}")
            self._clashes[kind, name] = clash  # two installed packages stop only the scenarios that use the name

    def _check_hook_names(self, module: object) -> None:
        for name in dir(module):
            marks = self.manager.parse_hookimpl_opts(module, name)
            if marks is None:
                if name in HOOKS:
                    raise SimulatorError(f"'{name}' would never be called. Put @simulator.hookimpl above it.")
            elif (hook := marks.get("specname") or name) not in HOOKS and not marks.get("optionalhook"):
                raise SimulatorError(f"'{hook}' is not a hook. {suggest(hook, HOOKS)}")


def fit_grid(quotes: Mapping[str, Floats], method: Devig = "power") -> Floats:
    """The score grids that some prices imply. A match needs the result's prices, or both a total and a handicap.

    Args:
        quotes: For each market's name, its quotes as `Prices.reference` gives them.
        method: How the margins are taken out.
    """
    markets = installed_markets()
    if unknown := sorted(quotes.keys() - markets.keys()):
        raise SimulatorError(f"fit_grid: there is no market '{unknown[0]}'. {suggest(unknown[0], markets)}")
    return implied_grid([(market, quotes[name]) for name, market in markets.items() if name in quotes], method)


@cache
def installed_markets() -> Markets:
    return Registry().markets


@contextmanager
def naming_file(file: File) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        raise PluginError(f"The plugin file {file.path} cannot be used:\n{_reason(error)}") from error


def module_name(file: File) -> str:
    """The same in every run, as numba's cache and pickle need."""
    return FILE_PREFIX + hashlib.sha256(bytes(file.path)).hexdigest()[:12]


def import_file(file: File) -> ModuleType:
    name = module_name(file)
    spec = spec_from_file_location(name, file.path)
    if spec is None:
        raise SimulatorError("A plugin file is Python source, and its name ends in .py.")
    module = sys.modules[name] = module_from_spec(spec)
    # From the bytes, not the path: a worker may not have the file, and bytecode misses an edit within one second.
    exec(compile(file.data, file.path, "exec"), vars(module))
    return module


def _presets(kind: str, answers: Iterable[object]) -> Iterator[tuple[str, Preset]]:
    for answer in answers:
        if not isinstance(answer, Mapping):
            raise SimulatorError(f"register_{kind} must return a mapping such as {{'my-name': MyClass}}.")
        for name, entry in answer.items():
            plugin = entry.plugin if isinstance(entry, Preset) else entry
            if not (isinstance(plugin, type) and issubclass(plugin, KINDS[kind])):
                raise SimulatorError(f"register_{kind}: '{name}' must be a subclass of {_base(kind)}, not {plugin!r}.")
            if missing := sorted(plugin.__abstractmethods__):
                raise SimulatorError(f"{plugin.__name__} needs a method named {' and one named '.join(missing)}.")
            if issubclass(plugin, Market) and not getattr(plugin, "selections", ()):
                raise SimulatorError(f'{plugin.__name__} needs its selections, as in `selections = ("yes", "no")`.')
            about = (plugin.__doc__ or "").partition("\n")[0]
            yield name, entry if isinstance(entry, Preset) else Preset(plugin, about)


def _base(kind: str) -> str:
    return "simulator.Model" if kind == "models" else f"simulator.{KINDS[kind].__name__}"


def _over(default: Any, value: Any) -> Any:
    return {**default, **value} if isinstance(default, Mapping) and isinstance(value, Mapping) else value


def _reason(error: BaseException, package: str = "") -> str:
    if getattr(error, "code", None) in ("model-field-missing-annotation", "model-field-overridden"):
        return (
            f"{short_traceback(error, package).partition('. ')[0]}. Give each option a type, as in `rate: float = 0.1`."
        )
    return str(error) if isinstance(error, SimulatorError) else short_traceback(error, package)
