"""YAML text into plain values with the line of every key, and back."""

import io
from collections.abc import Iterator
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, SequenceNode
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent

from ..core.errors import SimulatorError

Place = tuple[str | int, ...]
MAX_BYTES, MAX_DEPTH, MAX_VALUES = 2_000_000, 30, 200_000  # values are counted with every alias written out


def parse(text: str, origin: str) -> tuple[Any, dict[Place, int]]:
    yaml, text = YAML(typ="safe", pure=True), text.replace("\xa0", " ")  # web pages are copied with no-break spaces
    lines: dict[Place, int] = {}
    try:
        _check_size(_nesting(text), origin)  # first, since composing a deep document would overflow the stack
        root = yaml.compose(text)
        if root is None:
            return None, lines
        _check_size(((len(place), line) for place, line in _places(root, ())), origin)
        for place, line in _places(root, ()):
            lines.setdefault(place, line)
        return yaml.constructor.construct_document(root), lines
    except MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SimulatorError(f"{origin}, line {line}: {_problem(error)}") from None
    except YAMLError:
        raise SimulatorError(f"{origin} holds characters that are not text. Save it as plain text.") from None
    except (ValueError, TypeError, LookupError) as error:
        raise SimulatorError(f"{origin}: a value cannot be read ({error}). Put it in quotes.") from None


def as_yaml(values: Any) -> str:
    yaml, text = YAML(typ="safe", pure=True), io.StringIO()
    yaml.default_flow_style = yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(values, text)
    return text.getvalue()


def _problem(error: MarkedYAMLError) -> str:
    if isinstance(error, DuplicateKeyError):
        key = str(error.problem).split('"')[1]
        return f"'{key}' is already set in this block. Keep one."
    began = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
    remedy = "Check the indentation (spaces, never tabs), colons and brackets, and quote text with : # or * in it."
    if "escape" in str(error.problem):
        remedy = "Put a Windows path in single quotes, or write it with /."
    return f"broken YAML: {error.problem}{began}. {remedy}"


def _nesting(text: str) -> Iterator[tuple[int, int]]:
    depth = 0
    for event in YAML(typ="safe", pure=True).parse(text):
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        yield depth, event.start_mark.line + 1


def _places(node: Node, place: Place) -> Iterator[tuple[Place, int]]:
    yield place, node.start_mark.line + 1
    if isinstance(node, SequenceNode):
        for index, item in enumerate(node.value):
            yield from _places(item, (*place, index))
    elif isinstance(node, MappingNode):
        for key, item in node.value:
            yield (*place, str(key.value)), key.start_mark.line + 1
            yield from _places(item, (*place, str(key.value)))


def _check_size(depths_and_lines: Iterator[tuple[int, int]], origin: str) -> None:
    for count, (depth, line) in enumerate(depths_and_lines):
        if depth > MAX_DEPTH:
            raise SimulatorError(f"{origin}, line {line}: nested more than {MAX_DEPTH} levels deep. Flatten it.")
        if count > MAX_VALUES:
            raise SimulatorError(
                f"{origin}, line {line}: more than {MAX_VALUES:,} values, counting aliases. Use `sweep` for variants."
            )
