"""A condition's text, cut into numbers, quoted text, names and signs."""

import math
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

WORDS = ("and", "or", "not", "in", "true", "false")
_TOKEN = re.compile(
    r"""(?P<space>\s+)
    | (?P<season>(?:19|20)[0-9]{2}[/-][0-9]{2}(?:[0-9]{2})?\b)
    | (?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    | (?P<name>[^\W\d]\w*(?:\.[^\W\d]\w*)?)
    | `(?P<quoted_name>[^`]+)`
    | (?P<text>"[^"]*"|'[^']*')
    | (?P<sign>[<>=!]=|(?!<>)[<>]|(?!\*\*)[-+*/()\[\],])
    | (?P<stray>=>|=<|<>|\*\*|.)""",
    re.VERBOSE | re.DOTALL,
)
_REMEDIES = {
    "=": "Write == to compare",
    "%": "Write 0.05 for 5%",
    "!": "Write `not`",
    "&": "Write `and`",
    "|": "Write `or`",
    **dict.fromkeys(["=>", "≥"], "Write >="),
    **dict.fromkeys(["=<", "≤"], "Write <="),
    **dict.fromkeys(["<>", "≠"], "Write !="),
    **dict.fromkeys("−–—", "Write a plain -"),
    **dict.fromkeys("“”‘’„", 'Write plain quotes, as in "home"'),
    **dict.fromkeys(["**", "^"], "There are no powers: multiply"),
}


class ConditionError(ValueError):
    """A mistake at the character `at` of a condition, counted from 0."""

    def __init__(self, message: str, at: int) -> None:
        super().__init__(message)
        self.at = at


class Token(NamedTuple):
    kind: Literal["number", "text", "name", "sign", "end"]  # words such as `and` count as signs
    text: str
    at: int


def tokens(condition: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(condition):
        text, at = found[0], found.start()
        match found.lastgroup:
            case "number" if math.isinf(float(text)):
                raise ConditionError("this number is too large", at)
            case "number":
                yield Token("number", text, at)
            case "name" if text.lower() not in WORDS:
                yield Token("name", text, at)
            case "name" | "sign":
                yield Token("sign", text.lower(), at)
            case "quoted_name":
                yield Token("name", text[1:-1], at)
            case "text":
                yield Token("text", text[1:-1], at)
            case "season":
                raise ConditionError(f"a season is the year in which it starts. Write {text[:4]}, not {text}", at)
            case "stray" if text in "\"'`":
                raise ConditionError(f"this {text} is never closed", at)
            case "stray":
                raise ConditionError(f"{text!r} has no meaning here. {_REMEDIES.get(text, 'Remove it')}", at)
    yield Token("end", "", len(condition))
