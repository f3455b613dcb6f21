"""The types of the keys `where` and `params`."""

import sys
from dataclasses import dataclass, field
from functools import cached_property
from numbers import Integral, Real
from typing import Annotated, Any

from pydantic import PlainValidator
from pydantic_core import core_schema

from ..errors import SimulatorError, suggest
from ..options import mistake
from .kinds import Params, Single, checked
from .parser import parse
from .tokens import ConditionError
from .tree import Node, names_in
from .vocabulary import BUILT_IN

MAX_LISTED = 500  # values in one parameter
_SHOWN = 36  # characters on either side of a mistake


@dataclass(frozen=True)
class Condition:
    """A `where` that has been parsed. `origin` says where it was written, for mistakes that only the data reveals."""

    text: str
    origin: str = field(default="where", compare=False)

    @property
    def tree(self) -> Node:
        return parse(self.text)

    @cached_property
    def names(self) -> dict[str, int]:
        """Each name, and where it is first used."""
        first: dict[str, int] = {}
        for each in names_in(self.tree):
            first.setdefault(each.name, each.at)
        return first

    def check(self, params: Params) -> None:
        """As a part of validating the block that has both keys."""
        for name in params:
            if name in BUILT_IN:
                raise mistake(f"'{name}' already has a meaning in `where`. Rename the parameter", "params", name)
            if name not in self.names:
                raise mistake(f"`where` does not use '{name}'. {suggest(name, self.names)}", "params", name)
        try:
            checked(self.tree, params)
        except ConditionError as error:
            raise mistake(_pointed_out(self.text, error), "where") from None

    def error(self, error: ConditionError) -> SimulatorError:
        return SimulatorError(f"{self.origin}: {_pointed_out(self.text, error)}")

    @classmethod
    def _read(cls, value: Any) -> "Condition":
        if isinstance(value, Condition):
            return value
        if not isinstance(value, str) or not value.strip():
            raise ValueError('write one condition, such as: selection == "home" and odds < 2')
        try:
            parse(value.strip())
        except ConditionError as error:
            raise ValueError(_pointed_out(value.strip(), error)) from None
        return cls(value.strip())

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_plain_validator_function(
            cls._read,
            json_schema_input_schema=core_schema.str_schema(),
            serialization=core_schema.plain_serializer_function_ser_schema(lambda condition: condition.text),
        )


def _pointed_out(text: str, error: ConditionError) -> str:
    """The message, and under it the stretch of the condition with a mark at the mistake."""
    start, end = max(error.at - _SHOWN, 0), error.at + _SHOWN
    before, after = "..." if start else "", "..." if end < len(text) else ""
    shown = "".join(each if each.isprintable() else " " for each in text[start:end])
    message = str(error) if str(error).endswith((".", "?")) else f"{error}."
    mark = " " * (len(before) + error.at - start) + "^"
    return f"at character {error.at + 1}, {message}\n    {before}{shown}{after}\n    {mark}"


def _single(value: Any) -> Single:
    if isinstance(value, bool | str):
        return value
    if isinstance(value, Real):
        number = int(value) if isinstance(value, Integral) else float(value)
        if abs(number) <= sys.float_info.max:
            return number
    raise ValueError(f"a parameter is a number, text, true or false, or a list of those, not {value!r:.60}")


def _parameter(value: Any) -> Single | list[Single]:
    if not isinstance(value, list | tuple):
        return _single(value)
    if not 1 <= len(value) <= MAX_LISTED:
        raise ValueError(f"a list needs from 1 to {MAX_LISTED} values")
    return [_single(each) for each in value]


Parameter = Annotated[Any, PlainValidator(_parameter, json_schema_input_type=Single | list[Single])]
