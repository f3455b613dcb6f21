"""The arguments and options that several commands share."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from ..scenario.bundled import bundled

if TYPE_CHECKING:
    from ..runs.options import RunOptions

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def scenario_names(context: click.Context, parameter: click.Parameter, start: str) -> list[CompletionItem]:
    names = [CompletionItem(name) for name in bundled() if name.startswith(start)]
    files = [CompletionItem(str(path)) for path in sorted(Path().glob("*.y*ml")) if path.name.startswith(start)]
    return names + files or [CompletionItem(start, type="file")]


def _changes(context: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any]:
    from ..scenario.yaml_text import parse

    if not all("=" in pair for pair in pairs):
        raise click.BadParameter("write it as KEY=VALUE, such as betting.odds=best")
    return {key.strip(): parse(text, f"--set {key}")[0] for key, _, text in (pair.partition("=") for pair in pairs)}


def pairs(context: click.Context, parameter: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    if not all("=" in value for value in values):
        raise click.BadParameter(f"write it as {parameter.metavar}")
    return {name.strip(): text.strip() for name, _, text in (value.partition("=") for value in values)}


def together(*decorators: Decorator) -> Decorator:
    def decorate(function: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return decorate


set_option = click.option(
    "--set", "changes", multiple=True, metavar="KEY=VALUE", callback=_changes, help="Change a key. Can be repeated."
)
data_option = click.option(
    "--data",
    multiple=True,
    type=click.Path(),
    callback=lambda _, __, paths: list(paths) or None,
    help="Use this file, folder or glob as the data.",
)
scenario_options = together(click.argument("scenario", shell_complete=scenario_names), data_option, set_option)
jobs_option = click.option(
    "--jobs", default=1, type=click.IntRange(1, 512), metavar="N", help="Forecast in N processes."
)
execution_options = together(
    jobs_option, click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
)
force_option = click.option("--force", is_flag=True, help="Replace this command's earlier output, if unchanged.")
folder_options = together(
    click.option("--out", type=click.Path(), metavar="DIR", help="The folder to write. Default: a new one in runs/."),
    force_option,
    click.option("--no-report", is_flag=True, help="Write no report.html."),
)


def execution(jobs: int = 1, no_cache: bool = False, scheduler: str | None = None) -> "RunOptions":
    from ..runs.options import RunOptions

    return RunOptions(jobs, scheduler, not no_cache, progress_bar)


def progress_bar(steps: Iterable[Any], label: str, total: int) -> Iterator[Any]:
    if not sys.stderr.isatty():
        yield from steps
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import track

    yield from track(steps, escape(label[:40]), total, console=Console(stderr=True), transient=True)
