"""`init` and `schema`."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from ..core.errors import SimulatorError


@click.command()
@click.argument("file", default="scenario.yaml", type=click.Path(dir_okay=False, path_type=Path))
def init(file: Path) -> None:
    """Write a commented scenario to start from."""
    write_templates({file: "scenario.yaml"})
    click.echo(f"Next:\n  simulator run {file}")


@click.command()
@click.argument(
    "plugins", metavar="[PLUGIN_FILE]...", nargs=-1, type=click.Path(exists=True, dir_okay=False, path_type=Path)
)
def schema(plugins: tuple[Path, ...]) -> None:
    """Print the JSON Schema of scenarios, for editors."""
    from ..core.options import File
    from ..plugin.registry import Registry
    from ..scenario.schema import json_schema

    click.echo(json.dumps(json_schema(Registry(File(path.resolve(), path.read_bytes()) for path in plugins)), indent=1))


def write_templates(files: Mapping[Path, str], **values: Any) -> None:
    import jinja2

    if taken := [path for path in files if path.exists()]:
        raise SimulatorError(f"{taken[0]} already exists. Choose another name, or move it.")
    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    templates = jinja2.Environment(
        loader=loader, keep_trailing_newline=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    for path, template in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(templates.get_template(f"{template}.jinja").render(values), encoding="utf-8")
        click.echo(f"Wrote {path}")
