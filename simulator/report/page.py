"""Filling the templates. They escape everything but the page's own style and scripts."""

from functools import cache
from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..analysis.run import Run
from . import figures, sentences
from .contents import Contents

HERE = Path(__file__).parent


def filled(run: Run) -> str:
    assets = {"style": HERE / "report.css", "script": HERE / "report.js"}
    code = {name: path.read_text("utf-8") for name, path in assets.items()}
    plotly = (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")
    return _environment().get_template("page.html").render(run=run, page=Contents(run), plotly=plotly, **code)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= figures.FILTERS
    environment.globals["say"] = sentences
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
