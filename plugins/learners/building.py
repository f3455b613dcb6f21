"""From the names and plain values of a scenario to a scikit-learn estimator."""

import inspect
import pkgutil
import re
from collections.abc import Iterator, Mapping
from copy import deepcopy
from numbers import Integral
from typing import Any

KNOWN = ("sklearn.", "simulator_plugins.")


def is_estimator(thing: object) -> bool:
    return hasattr(thing, "fit") and hasattr(thing, "get_params")


def build(estimator: Any, params: Mapping[str, Any]) -> Any:
    """An unfitted estimator that shares nothing with the arguments."""
    from sklearn.base import clone

    try:
        found = pkgutil.resolve_name(estimator) if isinstance(estimator, str) else estimator
    except (ImportError, AttributeError, ValueError):
        raise ValueError(f"cannot import '{estimator}'. Give its full name, such as sklearn.svm.SVC") from None
    if not is_estimator(found):
        raise ValueError(f"'{estimator}' is not a scikit-learn estimator")
    values = {name: _value(value) for name, value in deepcopy(dict(params)).items()}
    learner = _instance(found, values) if isinstance(found, type) else clone(found)
    for name, default in learner.get_params().items():
        if isinstance(default, tuple) and isinstance(values.get(name), list):
            values[name] = tuple(values[name])  # YAML has no tuples
    return learner.set_params(**values)


def with_number_keys(value: Any) -> Any:
    """YAML's keys are read as text, and those of `class_weight` must be the classes 0, 1 and 2."""
    if isinstance(value, dict):
        return {_key(key): with_number_keys(item) for key, item in value.items()}
    return [with_number_keys(item) for item in value] if isinstance(value, list) else value


def is_foreign(estimator: Any, params: Mapping[str, Any]) -> bool:
    """Whether any part is neither scikit-learn's nor ours."""
    return not all(name.startswith(KNOWN) for name in _origins({"estimator": estimator, "params": params}))


def _instance(cls: type, values: Mapping[str, Any]) -> Any:
    required = [
        name
        for name, each in inspect.signature(cls).parameters.items()
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    ]
    if missing := [name for name in required if name not in values]:
        raise ValueError(
            f"{cls.__name__} needs `{missing[0]}` under `params`. Write an estimator there as "
            "{estimator: sklearn.svm.SVC, params: {C: 2}}, and several as a list of [name, estimator]"
        )
    return cls(**{name: values[name] for name in required})


def _value(value: Any) -> Any:
    """A parameter, with the estimators that it names built."""
    if isinstance(value, str) and value.startswith(KNOWN):
        return build(value, {})
    if _names_estimator(value):
        return build(value["estimator"], value.get("params") or {})
    if not isinstance(value, list | tuple):
        return value
    items = [_value(item) for item in value]
    is_step = len(items) > 1 and isinstance(items[0], str) and is_estimator(items[1])
    return tuple(items) if is_step or isinstance(value, tuple) else items


def _names_estimator(value: Any) -> bool:
    return isinstance(value, Mapping) and set(value) - {"params"} == {"estimator"}


def _key(key: Any) -> Any:
    is_number = isinstance(key, Integral) or (isinstance(key, str) and re.fullmatch(r"-?\d+", key))
    return int(key) if is_number else key


def _origins(value: Any) -> Iterator[str]:
    """The dotted name or the module of every piece of code in a value."""
    if isinstance(value, Mapping):
        if _names_estimator(value) and isinstance(value["estimator"], str):
            yield value["estimator"]
        yield from _origins(list(value.values()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _origins(item)
    elif is_estimator(value) and not isinstance(value, type):
        yield type(value).__module__
        yield from _origins(value.get_params(deep=False))
    elif callable(value):
        yield getattr(value, "__module__", None) or ""
