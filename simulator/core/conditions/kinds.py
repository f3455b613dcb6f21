"""Whether a condition makes sense: numbers are compared with numbers, teams with teams, and the whole is true or false.

A name that is neither built in nor a parameter is taken as a feature. The data decides later whether there is one.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from ..errors import suggest
from .tokens import ConditionError
from .tree import COMPARISONS, Among, Call, Chain, Constant, Name, Node
from .vocabulary import BUILT_IN, FUNCTIONS, NUMBER, TEXT, TRUTH, WEEKDAYS, too_late

Single: TypeAlias = bool | int | float | str
Params: TypeAlias = Mapping[str, Single | list[Single]]


class Mention(NamedTuple):
    """Text that must be one of the teams, say, or one of the selections."""

    kind: str
    text: str
    at: int


def checked(condition: Node, params: Params) -> list[Mention]:
    """Raises ConditionError if it makes no sense. Otherwise gives the text that the data must bear out."""
    checker = _Checker(params)
    checker.need_truth(condition)
    return checker.mentions


def numbers_beside(node: Node, name: str, params: Params) -> Iterator[float]:
    """The numbers, written out or in a parameter, with which a name is directly compared."""
    if isinstance(node, Constant | Name):
        return
    if isinstance(node, Chain) and node.signs[0] in COMPARISONS:
        for pair in pairwise(node.operands):
            for one, other in (pair, pair[::-1]):
                if isinstance(one, Name) and one.name == name and (number := _number(other, params)) is not None:
                    yield number
    for operand in node.operands:
        yield from numbers_beside(operand, name, params)


def _number(node: Node, params: Params) -> float | None:
    if isinstance(node, Call) and node.function == "-":
        return (number := _number(node.operands[0], params)) and -number
    value = node.value if isinstance(node, Constant) else params.get(node.name) if isinstance(node, Name) else None
    return value if isinstance(value, int | float) else None


class _Checker:
    def __init__(self, params: Params) -> None:
        self._params = params
        self.mentions: list[Mention] = []

    def need_truth(self, node: Node) -> None:
        """A feature may stand alone, as `team_promoted` does."""
        may_be_flag = isinstance(node, Name) and (node.name == "neutral" or self._is_feature(node))
        if self._kind(node) != TRUTH and not may_be_flag:
            raise ConditionError("this is not true or false. Compare it, as in `x > 2` or `x in [2, 3]`", node.at)

    def _need_number(self, node: Node) -> None:
        """A truth counts as 1 or 0."""
        if self._kind(node) not in (NUMBER, TRUTH):
            raise ConditionError("this is text, and a number is needed", node.at)

    def _kind(self, node: Node) -> str:
        match node:
            case Constant(value=value):
                return TEXT if isinstance(value, str) else TRUTH if isinstance(value, bool) else NUMBER
            case Name(name=name) if name in self._params:
                if isinstance(held := self._params[name], list):
                    raise ConditionError(f"'{name}' is a list, so it can only follow `in`", node.at)
                return self._kind(Constant(node.at, held))
            case Name(name=name):
                return BUILT_IN[name].kind if name in BUILT_IN else NUMBER
            case Call():
                return self._kind_of_call(node)
            case Among(operands=(subject, *choices)):
                kind = self._kind(subject)
                for choice in (each for listed in choices for each in self._spread(listed)):
                    self._compare("==", (subject, kind), (choice, self._kind(choice)))
                return TRUTH
        assert isinstance(node, Chain)
        return self._kind_of_chain(node)

    def _kind_of_chain(self, chain: Chain) -> str:
        if chain.signs[0] in COMPARISONS:
            operands = [(each, self._kind(each)) for each in chain.operands]
            for sign, (left, right) in zip(chain.signs, pairwise(operands), strict=True):
                self._compare(sign, left, right)
            return TRUTH
        logical = chain.signs[0] in ("and", "or")
        for operand in chain.operands:
            (self.need_truth if logical else self._need_number)(operand)
        return TRUTH if logical else NUMBER

    def _kind_of_call(self, call: Call) -> str:
        if call.function == "not":
            self.need_truth(call.operands[0])
            return TRUTH
        if call.function not in (*FUNCTIONS, "-", "+"):
            raise ConditionError(
                f"there is no function '{call.function}'. {suggest(call.function, FUNCTIONS)}", call.at
            )
        least, most = FUNCTIONS.get(call.function, (1, 1))
        if not least <= len(call.operands) <= (most or len(call.operands)):
            raise ConditionError(f"{call.function} takes {'one value' if most else 'two values or more'}", call.at)
        if call.function == "known":
            self._kind(call.operands[0])
            return TRUTH
        for operand in call.operands:
            self._need_number(operand)
        return NUMBER

    def _compare(self, sign: str, left: tuple[Node, str], right: tuple[Node, str]) -> None:
        if {left[1], right[1]} <= {NUMBER, TRUTH}:
            for one, other in ((left[0], right[0]), (right[0], left[0])):
                short = 0 < (_number(other, self._params) or 0) < 1000
                if short and isinstance(one, Name) and one.name == "season":
                    raise ConditionError("a season is the whole year in which it starts, such as 2021", other.at)
            return
        (subject, kind), (other, other_kind) = (right, left) if left[1] in (NUMBER, TRUTH, TEXT) else (left, right)
        if kind in (NUMBER, TRUTH) or (kind == TEXT and other_kind != TEXT):
            for node in (subject, other):
                if isinstance(node, Name) and self._is_feature(node):
                    raise ConditionError(too_late(node.name) or _not_text(node.name), node.at)
            raise ConditionError("a number cannot be compared with text. Write it without quotes", right[0].at)
        if other_kind not in (kind, TEXT):
            example = other.name if isinstance(other, Name) else WEEKDAYS[5] if kind == "weekday" else "..."
            raise ConditionError(f'a {kind} is compared with text in quotes, as in "{example}"', other.at)
        if sign not in ("==", "!="):
            raise ConditionError(f"text has no order, so {sign} cannot compare it. Use ==, != or `in`", subject.at)
        if other_kind == TEXT != kind:
            assert isinstance(other, Name | Constant)
            text = self._params[other.name] if isinstance(other, Name) else other.value
            self.mentions.append(Mention(kind, str(text), other.at))

    def _spread(self, choice: Node) -> list[Node]:
        if isinstance(choice, Name) and isinstance(held := self._params.get(choice.name), list):
            return [Constant(choice.at, each) for each in held]
        return [choice]

    def _is_feature(self, node: Name) -> bool:
        return node.name not in self._params and node.name not in BUILT_IN


def _not_text(name: str) -> str:
    texts = [each for each, word in BUILT_IN.items() if word.kind != NUMBER]
    return f"'{name}' is not one of the names that hold text, and features are numbers. {suggest(name, texts)}"
