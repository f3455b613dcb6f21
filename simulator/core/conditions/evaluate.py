"""A condition's value over arrays, in Kleene's logic of three values.

A number that is not known is NaN. Comparing it gives UNKNOWN, and so does `not` of that. With FALSE < UNKNOWN < TRUE,
`and` is the minimum, `or` the maximum and `not` the negative.
"""

import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats
from .tokens import ConditionError
from .tree import Among, Call, Chain, Constant, Name, Node

FALSE, UNKNOWN, TRUE = -1, 0, 1
ROUNDING = 1e-12  # numbers this close are equal, so that 0.6 - 0.2 is 0.4
Truths = NDArray[np.int8]
_AS_NUMBER = np.array([np.nan, 1, 0])  # indexed by a truth
_OPPOSITES = {">=": "<", "<=": ">", "!=": "=="}
_ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "-": np.negative,
    "+": np.positive,
    "abs": np.abs,
    "sqrt": np.sqrt,
    "log": np.log,
    "min": lambda *values: reduce(np.minimum, values),
    "max": lambda *values: reduce(np.maximum, values),
}


def evaluate(condition: Node, values: Mapping[str, Any], code: Callable[[str], float]) -> Truths:
    """FALSE, UNKNOWN or TRUE for each cell of the values, broadcast together.

    Args:
        condition: A tree that has been checked.
        values: For each name an array of floats, or the parameter's own value.
        code: The number that stands for a text in those arrays.
    """
    with np.errstate(all="ignore"):
        return _Evaluator(values, code).truth(condition)


class _Evaluator:
    def __init__(self, values: Mapping[str, Any], code: Callable[[str], float]) -> None:
        self._values, self._code = values, code

    def truth(self, node: Node) -> Truths:
        value = self._value(node)
        if value.dtype == np.int8:
            return value
        if ((value != 0) & (value != 1) & ~np.isnan(value)).any():
            raise ConditionError("this has other values than 0 and 1. Compare it, as in `x > 0`", node.at)
        return _truths(value == 1, value == 0)

    def _number(self, node: Node) -> Floats:
        value = self._value(node)
        return np.asarray(_AS_NUMBER[value]) if value.dtype == np.int8 else value

    def _value(self, node: Node) -> NDArray[Any]:
        match node:
            case Constant(value=value):
                return self._array(value)
            case Name(name=name):
                return self._array(self._values[name])
            case Call(function="not"):
                return np.asarray(-self.truth(node.operands[0]))
            case Call(function="known"):
                missing = np.isnan(self._number(node.operands[0]))
                return _truths(~missing, missing)
            case Call():
                return _finite(_FUNCTIONS[node.function](*map(self._number, node.operands)))
            case Among(operands=(subject, *choices)):
                number = self._number(subject)
                return _any(_compared("==", number, each) for choice in choices for each in self._spread(choice))
        assert isinstance(node, Chain)
        return self._chain(node)

    def _chain(self, chain: Chain) -> NDArray[Any]:
        if chain.signs[0] in ("and", "or"):
            return (_all if chain.signs[0] == "and" else _any)(map(self.truth, chain.operands))
        numbers = map(self._number, chain.operands)
        if chain.signs[0] not in _ARITHMETIC:
            return _all(_compared(sign, *pair) for sign, pair in zip(chain.signs, pairwise(numbers), strict=True))
        total = next(numbers)
        for sign, number in zip(chain.signs, numbers, strict=True):
            total = _ARITHMETIC[sign](total, number)
        return _finite(total)

    def _spread(self, choice: Node) -> list[Floats]:
        if isinstance(choice, Name) and isinstance(held := self._values[choice.name], list):
            return [self._array(each) for each in held]
        return [self._number(choice)]

    def _array(self, value: Any) -> Floats:
        return np.asarray(self._code(value) if isinstance(value, str) else value, float)


def _compared(sign: str, left: Floats, right: Floats) -> Truths:
    if sign in _OPPOSITES:
        return np.asarray(-_compared(_OPPOSITES[sign], left, right))
    slack = ROUNDING * np.maximum(np.abs(right), 1)
    low, high = right - slack, right + slack
    if sign == "==":
        return _truths((low <= left) & (left <= high), (left < low) | (left > high))
    return _truths(left > high, left <= high) if sign == ">" else _truths(left < low, left >= low)


def _truths(true: Bools, false: Bools) -> Truths:
    return np.asarray(true.view(np.int8) - false.view(np.int8))


def _all(truths: Iterable[Truths]) -> Truths:
    return np.asarray(reduce(np.minimum, truths))


def _any(truths: Iterable[Truths]) -> Truths:
    return np.asarray(reduce(np.maximum, truths))


def _finite(values: Floats) -> Floats:
    """A division by zero has no value."""
    return np.where(np.isinf(values), np.nan, values)
