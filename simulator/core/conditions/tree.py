"""The parts of a parsed condition. `at` is where each begins in the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")


@dataclass(frozen=True)
class Constant:
    at: int
    value: float | bool | str


@dataclass(frozen=True)
class Name:
    at: int
    name: str


@dataclass(frozen=True)
class Call:
    """A function, or `not` or `-` before one operand."""

    at: int
    function: str
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Chain:
    """Operands with signs of equal rank between them: `a + b - c`, `a < b <= c`, `a and b and c`."""

    at: int
    signs: tuple[str, ...]
    operands: tuple["Node", ...]


@dataclass(frozen=True)
class Among:
    """Whether the first operand equals any of the others. A name among those can be a parameter that holds a list."""

    at: int
    operands: tuple["Node", ...]


Node: TypeAlias = Constant | Name | Call | Chain | Among


def names_in(node: Node) -> Iterator[Name]:
    if isinstance(node, Name):
        yield node
    elif not isinstance(node, Constant):
        for operand in node.operands:
            yield from names_in(operand)
