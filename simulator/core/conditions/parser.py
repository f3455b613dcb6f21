"""Tokens into a tree, by recursive descent. From the loosest to the tightest: or, and, not, comparisons, + -, * /."""

from collections.abc import Callable
from functools import lru_cache

from .tokens import ConditionError, Token, tokens
from .tree import COMPARISONS, Among, Call, Chain, Constant, Name, Node

MAX_LENGTH, MAX_DEPTH = 2000, 20
_CLOSING = {"(": ")", "[": "]"}


@lru_cache(maxsize=256)
def parse(condition: str) -> Node:
    if len(condition) > MAX_LENGTH:
        raise ConditionError(f"this is over the limit of {MAX_LENGTH:,} characters. Write a pick plugin", MAX_LENGTH)
    return _Parser(condition).whole()


class _Parser:
    def __init__(self, condition: str) -> None:
        self._tokens, self._position, self._depth = list(tokens(condition)), 0, 0

    def whole(self) -> Node:
        node = self._either()
        if self._next.kind != "end":
            raise self._unexpected("`and`, `or` or a comparison")
        return node

    def _either(self) -> Node:
        return self._chain(("or",), self._both)

    def _both(self) -> Node:
        return self._chain(("and",), self._negation)

    def _negation(self) -> Node:
        if word := self._take("not"):
            return Call(word.at, "not", (self._deeper(self._negation),))
        return self._comparison()

    def _comparison(self) -> Node:
        subject = self._sum()
        if self._take("in"):
            return self._among(subject)
        if self._take("not"):
            self._expect("in")
            return Call(subject.at, "not", (self._among(subject),))
        return self._chain(COMPARISONS, self._sum, subject)

    def _among(self, subject: Node) -> Node:
        if self._next.kind == "name":
            return Among(subject.at, (subject, self._value()))
        if opening := self._take(*_CLOSING):
            return Among(subject.at, (subject, *self._listed(opening)))
        raise self._unexpected('a list such as ["E0", "E1"]')

    def _sum(self) -> Node:
        return self._chain(("+", "-"), self._product)

    def _product(self) -> Node:
        return self._chain(("*", "/"), self._signed)

    def _signed(self) -> Node:
        if sign := self._take("-", "+"):
            return Call(sign.at, sign.text, (self._deeper(self._signed),))
        return self._value()

    def _value(self) -> Node:
        token = self._next
        if self._take("("):
            inner = self._deeper(self._either)
            self._expect(")")
            return inner
        if self._take("true", "false"):
            return Constant(token.at, token.text == "true")
        if token.kind in ("sign", "end"):
            raise self._unexpected("a name, a number or text in quotes")
        self._position += 1
        if token.kind != "name":
            return Constant(token.at, float(token.text) if token.kind == "number" else token.text)
        if opening := self._take("("):
            return Call(token.at, token.text, self._listed(opening))
        return Name(token.at, token.text)

    def _chain(self, signs: tuple[str, ...], operand: Callable[[], Node], first: Node | None = None) -> Node:
        operands, between = [first or operand()], []
        while sign := self._take(*signs):
            between.append(sign.text)
            operands.append(operand())
        return Chain(operands[0].at, tuple(between), tuple(operands)) if between else operands[0]

    def _listed(self, opening: Token) -> tuple[Node, ...]:
        closing, items = _CLOSING[opening.text], [self._deeper(self._either)]
        while self._take(",") and self._next[:2] != ("sign", closing):
            items.append(self._deeper(self._either))
        self._expect(closing)
        return tuple(items)

    def _deeper(self, part: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise ConditionError(f"this is nested more than {MAX_DEPTH} levels deep. Flatten it", self._next.at)
        node = part()
        self._depth -= 1
        return node

    @property
    def _next(self) -> Token:
        return self._tokens[self._position]

    def _take(self, *signs: str) -> Token | None:
        token = self._next
        if token.kind != "sign" or token.text not in signs:
            return None
        self._position += 1
        return token

    def _expect(self, sign: str) -> None:
        if not self._take(sign):
            raise self._unexpected(f"`{sign}`")

    def _unexpected(self, wanted: str) -> ConditionError:
        token = self._next
        if token.kind == "end":
            return ConditionError(f"the condition ends where {wanted} is needed", token.at)
        remedy = ". Write decimals with a point, and join conditions with `and`" if token.text == "," else ""
        return ConditionError(f"{wanted} is needed here, not {token.text!r}{remedy}", token.at)
