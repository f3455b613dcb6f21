"""YAML text into plain values, with the line of every key."""

import re
from typing import Any

import yaml

from ..core.errors import SimulatorError

Place = tuple[str | int, ...]
MAX_BYTES, MAX_DEPTH, MAX_VALUES = 2_000_000, 30, 200_000  # values are counted with every alias written out
# YAML 1.2's plain scalars, so that a league named NO is not false and 1e-3 is a number.
_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}
_INTEGER, _FLOAT = re.compile(r"[-+]?\d{1,18}"), re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


def parse(text: str, origin: str) -> tuple[Any, dict[Place, int]]:
    reader, text = _Reader(origin), text.replace("\xa0", " ")  # text copied from a web page has no-break spaces
    try:
        reader.check_depth(text)
        node = yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark: Any = error.problem_mark
        start: Any = error.context_mark
        began = f" ({error.context} from line {start.line + 1})" if start else ""
        remedy = "Check the indentation (spaces, never tabs), colons and brackets, and quote text with : # or * in it."
        if "escape" in str(error.problem):
            remedy = "Put a Windows path in single quotes, or write it with /."
        raise reader.error(mark.line + 1 if mark else 1, f"broken YAML: {error.problem}{began}. {remedy}") from None
    except yaml.YAMLError:
        raise SimulatorError(f"{origin} holds characters that are not text. Save it as plain text.") from None
    return (None if node is None else reader.value(node, ())), reader.lines


class _Reader:
    def __init__(self, origin: str) -> None:
        self.origin, self.values = origin, 0
        self.lines: dict[Place, int] = {}

    def error(self, line: int, message: str) -> SimulatorError:
        return SimulatorError(f"{self.origin}, line {line}: {message}")

    def check_depth(self, text: str) -> None:
        """On the stream of events, since composing a deep document would overflow the stack."""
        depth = 0
        for event in yaml.parse(text, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            self._count(depth, event.start_mark.line + 1 if event.start_mark else 1)
        self.values = 0

    def _count(self, depth: int, line: int) -> None:
        self.values += 1
        if depth > MAX_DEPTH:
            raise self.error(line, f"nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if self.values > MAX_VALUES:
            raise self.error(line, f"more than {MAX_VALUES:,} values, counting aliases. Use `sweep` for many variants.")

    def value(self, node: yaml.Node, place: Place) -> Any:
        line = node.start_mark.line + 1
        self._count(len(place), line)
        self.lines.setdefault(place, line)
        if isinstance(node, yaml.SequenceNode):
            return [self.value(item, (*place, index)) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.ScalarNode):
            return node.value if node.style else scalar(node.value)
        merged: dict[str, Any] = {}
        own: dict[str, Any] = {}
        for key, item in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise self.error(line, "a key must be a plain name.")
            if key.value in own:
                raise self.error(
                    line, f"'{key.value}' is already set on line {self.lines[*place, key.value]}. Keep one."
                )
            if key.value == "<<":
                for source in item.value if isinstance(item, yaml.SequenceNode) else [item]:
                    values = self.value(source, (*place, "<<"))
                    if not isinstance(values, dict):
                        raise self.error(line, "<< merges a mapping, such as *defaults.")
                    merged = values | merged
            else:
                self.lines[*place, key.value] = line
                own[key.value] = self.value(item, (*place, key.value))
        return merged | own


def scalar(text: str) -> Any:
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    return int(text) if _INTEGER.fullmatch(text) else float(text) if _FLOAT.fullmatch(text) else text
