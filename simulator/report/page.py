"""Filling the templates. They escape everything but the page's own style and script."""

import re
from base64 import b64encode
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..analysis.walk_forward import CHOSEN
from . import figures, sentences

HERE = Path(__file__).parent
IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./([\w-]+\.js)";\n', re.MULTILINE)


def filled(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = _script("main.js", set())
    environment.filters |= figures.FILTERS
    environment.globals |= {
        "say": sentences,
        "chosen": CHOSEN,
        "style": (HERE / "report.css").read_text("utf-8"),
        "script": script,
        "script_hash": b64encode(sha256(script.encode()).digest()).decode(),
    }
    return environment


def _script(module: str, included: set[str]) -> str:
    """A module with those that it imports written out in their places, each once."""
    if module in included:
        return ""
    included.add(module)
    code = re.sub(r"^export ", "", (HERE / "script" / module).read_text("utf-8"), flags=re.MULTILINE)
    return IMPORT.sub(lambda found: _script(found[1], included), code)
