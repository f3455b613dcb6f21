"""Finding the plugins that an author wants checked."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..core.errors import SimulatorError, suggest
from ..core.options import File
from ..core.plugin import Plugin, Preset, configured
from ..plugin.registry import Registry
from .contract import Check, checks
from .trials import trial

Subject = str | Path | type[Plugin]


def check_all(subject: Subject, options: Mapping[str, Any]) -> Iterator[tuple[str, Iterator[Check]]]:
    """The checks of a class, of an installed plugin's name, or of everything that a file registers."""
    if not isinstance(subject, str | Path) and not (isinstance(subject, type) and issubclass(subject, Plugin)):
        raise SimulatorError(
            "Give a plugin's class, file or name, and its options as keywords: check(MyModel, rate=2)."
        )
    path = Path(subject).resolve() if isinstance(subject, str | Path) and Path(subject).suffix == ".py" else None
    if path and not path.is_file():
        raise SimulatorError(f"There is no file {subject}. `simulator plugin new` writes one to start from.")
    registry = Registry([File(path, path.read_bytes())] if path else [])
    found = _registered(registry, subject, path)
    observes = str(path) in registry.observers
    if not found and not observes:
        names = [name for _, name in registry.origins]
        hint = "Give it a hook such as register_models." if path else suggest(str(subject), names)
        raise SimulatorError(f"No plugin was found for '{subject}'. {hint}{registry.broken_report}")
    if unknown := set(options) - {option for _, preset in found for option in preset.plugin.model_fields}:
        raise SimulatorError(f"'{subject}' has no option '{min(unknown)}'.")
    if observes:
        yield "the observer", _observed(registry)
    for name, preset in found:
        own = {key: value for key, value in options.items() if key in preset.plugin.model_fields}
        try:
            plugin = configured(preset.plugin, preset.options | own | {"type": name}, {"registry": registry})
        except ValidationError as error:
            problem = error.errors()[0]
            key = ".".join(map(str, problem["loc"])) or "KEY"
            raise SimulatorError(f"'{name}': {key}: {problem['msg']}. Give it with --set {key}=VALUE.") from None
        yield f"{plugin.noun} '{name}'", checks(plugin, registry)


def _registered(registry: Registry, subject: Subject, path: Path | None) -> list[tuple[str, Preset]]:
    if isinstance(subject, type):
        return [(subject.__name__, Preset(subject, ""))]
    return [
        (name, preset)
        for kind, named in registry.offered.items()
        for name, preset in named.items()
        if name == subject or str(path) in registry.origins[kind, name]
    ]


def _observed(registry: Registry) -> Iterator[Check]:
    try:
        trial(registry.build("stakes", {"type": "flat"}), registry, newcomers=True, observed=True)
    except SimulatorError as error:
        yield Check("every event", False, str(error))
    else:
        yield Check("every event", True)


def check(plugin: Subject, **options: Any) -> None:
    """For an author's tests: raise AssertionError, saying what to change, unless every check passes.

    Args:
        plugin: A plugin's class, its file, or the name of an installed one.
        **options: The plugin's options.
    """
    __tracebackhide__ = True
    failures = [
        f"{name}, {each.name}: {each.detail}"
        for name, found in check_all(plugin, options)
        for each in found
        if not each.passed
    ]
    if failures:
        raise AssertionError("\n\n".join(failures))
