"""Finding plugins: those installed under the entry-point group, and single files."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from types import ModuleType
from typing import Any

import pluggy

from . import hooks
from .betting import Pick, Stake
from .blame import PluginError, authors_view, blaming
from .errors import SimulatorError, suggest
from .forecasting import FeatureSet, Forecaster, Fusion, Ranker
from .plugin import File, Plugin, Preset, configured

KINDS: dict[str, type[Plugin]] = {base.kind: base for base in (Forecaster, FeatureSet, Ranker, Fusion, Pick, Stake)}
NOUNS = {
    "models": "model",
    "features": "feature set",
    "rankers": "ranker",
    "fusions": "fusion rule",
    "picks": "pick rule",
    "stakes": "stake rule",
}
HOOKS = [*(f"register_{kind}" for kind in KINDS), "on_event"]
FILE_PREFIX = "simulator_plugin_file_"


class Registry:
    """The plugins that one scenario can use. A broken installed plugin is remembered, and stops nothing else."""

    def __init__(self, files: Iterable[File] = (), installed: bool = True) -> None:
        self.manager = pluggy.PluginManager(hooks.PROJECT)
        self.manager.add_hookspecs(hooks)
        self.offered: dict[str, dict[str, dict[str, Preset]]] = {kind: {} for kind in KINDS}  # by name, then origin
        self.broken: dict[str, str] = {}
        for point in sorted(entry_points(group=hooks.PROJECT)) if installed else ():
            try:
                self._add(point.load(), point.value)
            except KeyboardInterrupt:
                raise
            except BaseException as error:
                self.broken[point.value] = _reason(error, point.module.partition(".")[0])
        self.files = list(dict.fromkeys(files))
        for file in self.files:
            with blaming_file(file):
                self._add(import_file(file), str(file.path))

    @cached_property
    def observers(self) -> dict[str, Callable[..., object]]:
        """Each `on_event`, by its origin, so that an error can name it."""
        return {hook.plugin_name: hook.function for hook in self.manager.hook.on_event.get_hookimpls()}

    @property
    def broken_report(self) -> str:
        return "".join(f"\nThe installed plugin {origin} is broken:\n{why}" for origin, why in self.broken.items())

    def names(self, kind: str) -> list[str]:
        return sorted(self.offered[kind])

    def find(self, kind: str, name: str) -> Preset:
        origins = self.offered[kind].get(name)
        if origins is None:
            raise ValueError(f"unknown {NOUNS[kind]} '{name}'. {suggest(name, self.offered[kind])}{self.broken_report}")
        if len(origins) > 1:
            raise ValueError(_duplicate(kind, name, origins))
        return next(iter(origins.values()))

    def build(self, kind: str, options: Mapping[str, Any], context: Mapping[str, Any] | None = None) -> Plugin:
        if not isinstance(options["type"], str):
            options = {**options, **self._adoption(kind, options["type"])}
        name = options["type"]
        preset = self.find(kind, name if name in self.offered[kind] else name.lower())
        merged = preset.options | {key: _over(preset.options.get(key), value) for key, value in options.items()}
        return configured(preset.plugin, merged, context or {"registry": self})

    def _adoption(self, kind: str, thing: object) -> dict[str, Any]:
        for name, origins in self.offered[kind].items():
            for preset in origins.values():
                if not preset.options and (
                    options := blaming(f"The plugin '{name}'", None, preset.plugin.adopts, thing)
                ):
                    return {"type": name, **options}
        raise ValueError(
            f"give the name of a {NOUNS[kind]} or a subclass of simulator.{_base(kind)}, not {thing!r:.60}"
        )

    def _add(self, module: object, origin: str) -> None:
        self._check_hook_names(module)
        found = [(kind, name, entry) for kind in KINDS for name, entry in _registered(module, kind).items()]
        for kind, name, _ in found:
            # Two installed packages that clash stop only the scenarios that use the name.
            if name in self.offered[kind] and getattr(module, "__name__", "").startswith(FILE_PREFIX):
                raise SimulatorError(_duplicate(kind, name, [*self.offered[kind][name], origin]))
        self.manager.register(module, origin)
        for kind, name, entry in found:
            self.offered[kind].setdefault(name, {})[origin] = entry

    def _check_hook_names(self, module: object) -> None:
        for name in dir(module):
            marked = self.manager.parse_hookimpl_opts(module, name) is not None
            if marked and name not in HOOKS:
                raise SimulatorError(f"'{name}' is not a hook. {suggest(name, HOOKS)}")
            if name in HOOKS and not marked:
                raise SimulatorError(f"'{name}' would never be called. Put @simulator.hookimpl above it.")


@contextmanager
def blaming_file(file: File) -> Iterator[None]:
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


def _registered(module: object, kind: str) -> dict[str, Preset]:
    entries: object = getattr(module, f"register_{kind}", dict)() or {}
    if not isinstance(entries, Mapping):
        raise SimulatorError(f"register_{kind} must return a mapping such as {{'my-name': MyClass}}.")
    presets = {}
    for name, entry in entries.items():
        plugin = entry.plugin if isinstance(entry, Preset) else entry
        if not (isinstance(plugin, type) and issubclass(plugin, KINDS[kind])):
            raise SimulatorError(
                f"register_{kind}: '{name}' must be a subclass of simulator.{_base(kind)}, not {plugin!r}."
            )
        if missing := sorted(plugin.__abstractmethods__):
            raise SimulatorError(f"{plugin.__name__} needs a method named {' and one named '.join(missing)}.")
        presets[name] = (
            entry if isinstance(entry, Preset) else Preset(plugin, (plugin.__doc__ or "").partition("\n")[0])
        )
    return presets


def _base(kind: str) -> str:
    return "Model" if kind == "models" else KINDS[kind].__name__


def _over(default: Any, value: Any) -> Any:
    return {**default, **value} if isinstance(default, Mapping) and isinstance(value, Mapping) else value


def _duplicate(kind: str, name: str, origins: Iterable[str]) -> str:
    return f"the {NOUNS[kind]} '{name}' is registered by both {' and '.join(origins)}. Rename one of them."


def _reason(error: BaseException, package: str = "") -> str:
    if getattr(error, "code", None) in ("model-field-missing-annotation", "model-field-overridden"):
        return f"{authors_view(error, package).partition('. ')[0]}. Give each option a type, as in `rate: float = 0.1`."
    return str(error) if isinstance(error, SimulatorError) else authors_view(error, package)
