"""A scenario as it was written: it can still be changed by key, and knows the line of each."""

import itertools
import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from ..core.errors import SimulatorError, nearest
from ..core.options import File, Options
from ..data.read.tables import decoded
from ..plugin.registry import Registry
from .bundled import bundled
from .model import Scenario
from .yaml_text import MAX_BYTES, MAX_DEPTH, Place, parse

MAX_VARIED = 1_000  # models that `vary` makes, in all the committees together
_SHORT_FOR_TYPE = ("pick", "stake", "fusion", "by")


class _PluginFiles(Options):
    plugins: list[File] = []


@dataclass(frozen=True)
class RawScenario:
    values: Mapping[str, Any]
    folder: Path
    origin: str = "the scenario"
    lines: Mapping[Place, int] = field(default_factory=dict)
    changed: tuple[Place, ...] = ()
    file: Path | None = None  # that it was read from

    @classmethod
    def of(
        cls, scenario: str | Path | Mapping[str, Any], data: Any = None, changes: Mapping[str, Any] | None = None
    ) -> Self:
        """From a mapping, a file, or the bare name of a bundled scenario; perhaps with other files or values."""
        if not isinstance(scenario, str | Path | Mapping):
            raise SimulatorError(f"A scenario is a file's name, a bundled name or a mapping, not {scenario!r:.60}.")
        if not isinstance(changes, Mapping | None):
            raise SimulatorError(f"`set` is a mapping such as {{'betting.odds': 'best'}}, not {changes!r:.60}.")
        raw = cls(scenario, Path.cwd()) if isinstance(scenario, Mapping) else cls._read(scenario)
        return (raw if data is None else raw._with_data(data)).with_values(changes or {})

    @classmethod
    def _read(cls, scenario: str | Path) -> Self:
        path = _expanded(scenario)
        if not path.is_file() and str(scenario) not in bundled():
            close = nearest(str(scenario), [*bundled(), *map(str, path.parent.glob("*.y*ml"))])
            hint = f"Did you mean '{close[0]}'?" if close else f"The bundled ones are {', '.join(bundled())}."
            raise SimulatorError(f"There is no scenario file {scenario}. {hint}")
        path = path if path.is_file() else bundled()[str(scenario)]
        if path.stat().st_size > MAX_BYTES:
            raise SimulatorError(
                f"{path} is over {MAX_BYTES // 10**6} MB, too large for a scenario. Is it a data file?"
            )
        values, lines = parse(decoded(path.read_bytes()) or "", str(scenario))
        if not isinstance(values, dict):
            raise SimulatorError(f"{path} is not a scenario: it has no keys. `simulator init` writes an example.")
        return cls({"name": path.stem} | values, path.resolve().parent, str(scenario), lines, file=path)

    def with_values(self, changes: Mapping[str, Any]) -> Self:
        """With dotted keys, such as `betting.odds`, set to other values."""
        for key in changes:
            if not isinstance(key, str) or not key or key.count(".") > MAX_DEPTH:
                raise self.error((), f"{key!r:.60} is not a key that can be changed. Write one such as betting.odds")
        values, changed = self.values, list(self.changed)
        for key, value in sorted(changes.items(), key=lambda change: change[0].count(".")):  # a block before its keys
            changed.append(self.place(key))
            values = self._put(values, changed[-1], value, ())
        return replace(self, values=values, changed=tuple(changed))

    def _with_data(self, files: Any) -> Self:
        """With other files. As an argument, a path is relative to the working folder and not to the scenario."""
        listed = files if isinstance(files, list | tuple) else [files]
        files = [str(_expanded(each).absolute()) if isinstance(each, str | Path) else each for each in listed]
        return self.with_values({"data.files": files, "data.synthetic": None})

    def place(self, key: str) -> Place:
        """Split at the dots, except those inside a name that the scenario has."""
        place: list[str] = []
        values: Any = self.values
        while key:
            names = [name for name in values if f"{key}.".startswith(f"{name}.")] if isinstance(values, dict) else []
            place.append(max(names, key=len) if names else key.partition(".")[0])
            values, key = values[place[-1]] if names else None, key[len(place[-1]) + 1 :]
        return tuple(place)

    def _put(self, values: Any, place: Place, value: Any, above: Place) -> Any:
        if not place:
            return value
        if isinstance(values, str | type) and (above[-1] in _SHORT_FOR_TYPE or above[:-1] == ("models",)):
            values = {"type": values}
        if not isinstance(values, Mapping | None):
            raise self.error(above, f"this is a single value, so it has no key '{place[0]}'.")
        if above in (("models",), ("committees",), ("strategies",)) and place[1:] and place[0] not in (values or {}):
            raise self.error(above, f"there is no '{place[0]}' to change. There are: {', '.join(values or ['none'])}.")
        return {
            **(values or {}),
            place[0]: self._put((values or {}).get(place[0]), place[1:], value, (*above, place[0])),
        }

    def inputs(self) -> set[Path]:
        """The scenario's own file, and every file that it names."""
        files = named_files(self.values, self.folder)
        return files if self.file is None else files | {self.file}

    def registry(self) -> Registry:
        return Registry(
            self._validated(_PluginFiles, {"plugins": self._written_out().get("plugins", [])}, None).plugins
        )

    def scenario(self, registry: Registry) -> Scenario:
        scenario: Scenario = self._validated(Scenario, self._written_out(), registry)
        for name, strategy in scenario.strategies.items():
            if strategy.where is not None:
                strategy.where = replace(strategy.where, origin=self._locate(("strategies", name, "where")))
        return scenario

    def error(self, place: Place, message: str) -> SimulatorError:
        stop = "" if message.endswith((".", "?")) or "\n" in message else "."
        return SimulatorError(f"{self._locate(place)}: {message}{stop}")

    def _locate(self, place: Place) -> str:
        """The file, the line and the key."""
        known = (place[:size] for size in range(len(place), 0, -1))
        line = next((self.lines[part] for part in known if part in self.lines), None)
        changed = any(place[: len(each)] == each[: len(place)] for each in self.changed) and place
        where = f"{self.origin}, as changed" if changed else f"{self.origin}, line {line}" if line else self.origin
        return f"{where}: {'.'.join(map(str, place))}" if place else where

    def _validated(self, model: type[Options], values: Mapping[str, Any], registry: Registry | None) -> Any:
        try:
            return model.model_validate(values, context={"folder": self.folder, "registry": registry})
        except ValidationError as invalid:
            first = invalid.errors()[0]
            raise self.error((*first["loc"], *first.get("ctx", {}).get("keys", ())), worded(first)) from None

    def _written_out(self) -> dict[str, Any]:
        """Without empty blocks, and with every short form in full."""
        values = {key: value for key, value in self.values.items() if value is not None}
        if isinstance(values.get("plugins"), str | Path):
            values["plugins"] = [values["plugins"]]
        if isinstance(sets := values.get("features"), Mapping):
            values["features"] = {
                name: {"type": name, **options} if isinstance(options, Mapping) else options
                for name, options in sets.items()
            }
        committees = values.get("committees")
        if not isinstance(committees, Mapping) or not isinstance(values.get("models", {}), Mapping):
            return values
        room = MAX_VARIED
        for name, committee in committees.items():
            members = committee.get("members") if isinstance(committee, Mapping) else None
            if isinstance(members, Mapping):
                models = dict(self._varied(name, members, room))
                room -= len(models)
                values["models"] = {**values.get("models", {}), **models}
                values["committees"] = {**values["committees"], name: {**committee, "members": list(models)}}
        return values

    def _varied(self, committee: str, members: Mapping[str, Any], room: int) -> Iterator[tuple[str, dict[str, Any]]]:
        model = dict(members)
        vary = model.pop("vary", None)
        if not (vary and isinstance(vary, Mapping) and all(isinstance(values, list) for values in vary.values())):
            example = "{type: epsilon-svr, vary: {features: [table, form]}}"
            raise self.error(
                ("committees", committee, "members"), f"give a list of names, or a model such as {example}"
            )
        if math.prod(map(len, vary.values())) > room:
            raise self.error(
                ("committees", committee, "members", "vary"),
                f"this takes the scenario over the limit of {MAX_VARIED:,} varied members. Use fewer values",
            )
        for values in itertools.product(*vary.values()):
            options = dict(zip(vary, values, strict=True))
            yield labelled(committee, options), model | options


def _expanded(path: str | Path) -> Path:
    return Path(os.path.expanduser(path))


def labelled(name: str, values: Mapping[str, Any]) -> str:
    """The name of a variant, such as `kelly[fraction=0.5]`."""
    return f"{name}[{', '.join(f'{key}={shown(value)}' for key, value in values.items())}]" if values else name


def shown(value: Any) -> str:
    if isinstance(value, Mapping):
        return " ".join(shown(item) if key == "type" else f"{key}:{shown(item)}" for key, item in value.items())
    return "+".join(map(shown, value)) if isinstance(value, list | tuple) else str(value)


def worded(error: ErrorDetails) -> str:
    kind, given = error["type"], error["input"]
    message = error["msg"].removeprefix("Value error, ")
    if kind in ("mistake", "value_error"):
        return message
    if kind == "missing":
        return "this key is required"
    if hasattr(given, "to_csv"):
        return "a DataFrame belongs under data.files, or in the argument `data`"
    if kind in ("model_type", "dict_type"):
        return f"keys and values are needed here, such as {{key: value}}, not {given!r:.60}"
    if kind == "float_parsing":
        return f"write a plain number, not {given!r:.60}: 0.05 for 5%, 0.25 for a quarter, 1000 for a thousand"
    share = ". It is a share: write 0.05 for 5%" if 1 in map(error.get("ctx", {}).get, ("lt", "le")) else ""
    return f"{message.replace('Input should', 'this should')}, not {given!r:.60}{share}"


def named_files(values: Any, folder: Path) -> set[Path]:
    """Any value that is the name of a file counts, since a plugin's plain option or a swept value can be one."""
    names: set[str] = set()
    waiting, seen = [values], set()
    while waiting:
        value = waiting.pop()
        if id(value) in seen:
            continue
        seen.add(id(value))
        if isinstance(value, str | Path):
            names.add(str(value))
        elif isinstance(value, File):
            names.add(str(value.path))
        elif isinstance(value, Options):
            waiting.extend(vars(value).values())
        elif isinstance(value, Mapping):
            waiting.extend(value.values())
        elif isinstance(value, list | tuple):
            waiting.extend(value)
    # Unlike pathlib, os.path accepts text that cannot be a path.
    paths = {folder / os.path.expanduser(name) for name in names}
    return set(filter(os.path.isfile, paths))
