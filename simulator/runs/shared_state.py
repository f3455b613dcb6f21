"""Variables through which one kind of plugin could show another the future.

Features, models, committees and strategies each go through all the seasons before the next kind begins. So what one
kind leaves in a global variable is, for the next, the state at the end of the last season.
"""

import gc
import pickle
import random
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from numbers import Number
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ..cache.code import is_installed
from ..core.plugin import Plugin
from ..core.plugin_errors import PluginError
from ..plugin.registry import Registry
from ..scenario.model import Scenario

BUILT_IN = ("simulator", "simulator_plugins", "simulator_strategies")


class Variable(NamedTuple):
    home: int  # the id of the module, class or closure that holds it
    name: str


Variables = dict[Variable, Callable[[], object]]


@contextmanager
def no_shared_state(scenario: Scenario, registry: Registry) -> Iterator[None]:
    """Raise if a variable that plugins of two kinds can reach is changed inside the block."""
    rules = (type(rule) for each in scenario.strategies.values() for rule in (each.pick, each.stake))
    kinds: list[Iterable[type[Plugin]]] = [
        [*(each.plugin for each in registry.offered["features"].values()), *map(type, scenario.features.values())],
        map(type, scenario.models.values()),
        (type(each.fusion) for each in scenario.committees.values()),
        rules,
    ]
    users: dict[Variable, dict[int, str]] = defaultdict(dict)
    values: Variables = {}
    for kind, plugins in enumerate(kinds):
        for plugin in dict.fromkeys(plugins):
            for variable, value in _reached_by(plugin).items():
                users[variable][kind], values[variable] = plugin.__name__, value
    before = {variable: _frozen(value) for variable, value in values.items() if len(users[variable]) > 1}
    yield
    for variable, frozen in before.items():
        if _frozen(values[variable]) != frozen:
            first, second, *_ = users[variable].values()
            raise PluginError(
                f"{first} and {second} share the variable '{variable.name}', which changed during the run. "
                f"{first} goes through every season before {second} starts, so that would show it the future. "
                "Keep state on self, and pass values on as features or as a forecast's score. "
                "Load a shared table with functools.cache."
            )


def watch_globals(plugins: Iterable[type]) -> Callable[[], bool]:
    """A test of whether the globals that these plugins can reach, and the global random numbers, are still as now.

    If they are not, the plugins' own state is not all that a replay would need to go on from.
    """
    values = [value for plugin in plugins for value in _reached_by(plugin).values()]
    values += [partial(_changeable_results, value()) for value in values if hasattr(type(value()), "cache_info")]
    if values:
        values += [random.getstate, np.random.get_state]
    before = list(map(_frozen, values))
    return lambda: list(map(_frozen, values)) == before


def _changeable_results(function: Any) -> list[bytes]:
    """Those that `functools.cache` holds for a function. Python shows them only to the garbage collector."""
    if not function.cache_info().currsize:
        return []
    held = [each for each in gc.get_referents(function) if each is not vars(function)]
    if function.cache_info().maxsize is None:
        held = [result for each in held if isinstance(each, dict) for result in each.values()]
    return [frozen for each in filter(_can_change, held) if (frozen := _frozen(partial(list, [each])))]


def _can_change(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_can_change, value))
    plain = value is None or type(value) is object or isinstance(value, str | bytes | Number | np.generic)
    return not (plain or callable(value))


def _reached_by(plugin: type[Plugin]) -> Variables:
    """The variables that its code names, and those of the author's functions, classes and modules that it names."""
    found: Variables = {}
    names: set[str] = set()
    holders: list[Any] = []
    waiting, seen = list[Any](plugin.__mro__), set()
    while waiting:
        thing = waiting.pop()
        if id(thing) in seen or not _is_authors(thing, plugin):
            continue
        seen.add(id(thing))
        if isinstance(thing, FunctionType):
            names |= (own := set(_names_in(thing.__code__)))
            reached = _among(thing.__globals__, id(thing.__globals__), own)
            for name, cell in zip(thing.__code__.co_freevars, thing.__closure__ or (), strict=True):
                reached[Variable(id(cell), name)] = partial(getattr, cell, "cell_contents", None)
            for name in ("__defaults__", "__kwdefaults__"):
                reached[Variable(id(thing), f"{thing.__name__}.{name}")] = partial(getattr, thing, name)
        else:
            holders.append(thing)
            reached = {}
            if isinstance(thing, type):
                waiting += map(_unwrapped, vars(thing).values())
        for holder in holders:
            reached |= _among(vars(holder), id(holder if isinstance(holder, type) else vars(holder)), names)
        waiting += [_unwrapped(value()) for value in reached.values()]
        found |= reached
    return found


def _unwrapped(member: object) -> object:
    if isinstance(member, classmethod | staticmethod):
        return member.__func__
    if hasattr(type(member), "cache_info"):
        return getattr(member, "__wrapped__", None)
    return member.fget if isinstance(member, property) else member


def _among(namespace: Mapping[str, object], home: int, names: Iterable[str]) -> Variables:
    return {Variable(home, name): partial(namespace.get, name) for name in names if not name.startswith("__")}


def _names_in(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names_in(constant)


def _is_authors(thing: object, plugin: type[Plugin]) -> bool:
    """Whether it is code of the plugin's own package, or other code that is not installed."""
    if not isinstance(thing, FunctionType | type | ModuleType):
        return False
    module = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__ or ""
    package = module.partition(".")[0]
    if package in BUILT_IN or package in sys.stdlib_module_names:
        return False
    return package == plugin.__module__.partition(".")[0] or not is_installed(package)


def _frozen(value: Callable[[], object]) -> bytes | None:
    with suppress(Exception):  # what cannot be pickled, such as an open file, cannot be compared
        return pickle.dumps(value())
    return None
