"""`plugin list`, `plugin new` and `plugin check`."""

import json
import keyword
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.errors import SimulatorError
from .options import set_option
from .starters import write_templates

if TYPE_CHECKING:
    from ..core.plugin import Preset

KINDS = {
    "model": "models",
    "features": "features",
    "ranker": "rankers",
    "fusion": "fusions",
    "pick": "picks",
    "stake": "stakes",
    "market": "markets",
    "source": "sources",
    "observer": None,
}


@click.group()
def plugin() -> None:
    """List, write and check plugins."""


@plugin.command("list")
@click.argument("name", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print each kind's names as JSON.")
def list_plugins(name: str | None, as_json: bool) -> None:
    """Show the installed plugins, or the options of the one with this NAME."""
    from ..core.errors import suggest
    from ..plugin.registry import Registry
    from .terminal import say, show_table

    registry = Registry()
    if registry.broken:
        click.echo(registry.broken_report.strip(), err=True)
    if as_json:
        click.echo(json.dumps({kind: registry.names(kind) for kind in registry.offered}, indent=1))
        return
    if name and not any(name in named for named in registry.offered.values()):
        known = [each for named in registry.offered.values() for each in named]
        raise SimulatorError(f"There is no plugin '{name}'. {suggest(name, known)}")
    for kind, named in registry.offered.items():
        if name is None:
            show_table([kind, ""], [(each, named[each].about) for each in sorted(named)], left=2)
            say()
        elif name in named:
            say(f"{name}: {named[name].about}\n", "bold")
            show_table(["option", "default", ""], _options(named[name]), left=3)


def _options(preset: "Preset") -> Iterator[tuple[str, str, str]]:
    for key, field in preset.plugin.model_fields.items():
        default = "required" if field.is_required() else field.get_default(call_default_factory=True)
        shown = json.dumps(preset.options.get(key, default), default=str).replace('"', "")
        if key != "type":
            yield key, shown, field.description or ""


@plugin.command()
@click.argument("name")
@click.option("--kind", type=click.Choice(list(KINDS)), default="model", show_default=True)
@click.option("--package", is_flag=True, help="Write an installable package, with its entry point and a test.")
def new(name: str, kind: str, package: bool) -> None:
    """Write a working plugin, and a scenario that runs it."""
    from ..plugin.registry import Registry

    name = name.removesuffix(".py")
    module, title = name.replace("-", "_"), "".join(part[:1].upper() + part[1:] for part in re.split("[-_]", name))
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*([-_][A-Za-z0-9]+)*", name) or keyword.iskeyword(title):
        raise SimulatorError(f"'{name}' cannot name a plugin. Use letters, digits and hyphens, such as my-model.")
    if name in Registry().offered.get(KINDS[kind] or "", ()) or (package and module in sys.stdlib_module_names):
        raise SimulatorError(f"The name '{name}' is taken. Choose another, such as my-{name}.")
    files = {f"{name}.py": f"{kind}.py", f"{name}.yaml": "plugin.yaml"}
    if package:
        files = {
            f"{module}.py": f"{kind}.py",
            f"{name}.yaml": "plugin.yaml",
            "pyproject.toml": "pyproject.toml",
            f"test_{module}.py": "test.py",
        }
    if kind == "source":
        files |= {f"{name}.yaml": "source.yaml", f"{name}.csv": "source.csv"}
    folder = Path(name if package else "")
    write_templates(
        {folder / file: template for file, template in files.items()},
        name=name,
        module=module,
        title=title,
        kind=kind,
        package=package,
    )
    steps = [f"pip install -e ./{name}", f"pytest {name}"] if package else [f"simulator plugin check {name}.py"]
    click.echo("\n  ".join(["Next:", *steps, f"simulator run {folder / name}.yaml"]))


@plugin.command()
@click.argument("file")
@set_option
def check(file: str, changes: dict[str, Any]) -> None:
    """Test every plugin in FILE, or the installed one of that name. Exits 1 if a check fails."""
    from ..checks.subjects import check_all

    failed = False
    for name, checks in check_all(file, changes):
        click.secho(name, bold=True)
        for each in checks:
            mark = click.style("ok  ", fg="green") if each.passed else click.style("FAIL", fg="red")
            line = f"{each.name}: {each.detail}" if each.detail else each.name
            click.echo(f"  {mark} {line}".replace("\n", "\n       "))
            failed |= not each.passed
    sys.exit(failed)
