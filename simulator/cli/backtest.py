"""`run`, `sweep`, `compare` and `features`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.errors import SimulatorError
from .options import execution, execution_options, folder_options, force_option, scenario_options

if TYPE_CHECKING:
    from ..analysis.run import Run


@click.command()
@scenario_options
@folder_options
@execution_options
def run(scenario: str, data: Any, changes: dict[str, Any], jobs: int, no_cache: bool, **folder: Any) -> None:
    """Replay a scenario and write a run folder.

    SCENARIO is a YAML file, or the name of a bundled one such as demo or premier-league.
    """
    from ..api import run_draft
    from ..scenario.draft import Draft

    _finish(
        lambda: run_draft(Draft.of(scenario, data, changes), execution(jobs, no_cache)), Path(scenario).stem, **folder
    )


@click.command()
@scenario_options
@folder_options
@execution_options
@click.option("--scheduler", metavar="ADDRESS", help="Forecast on the Dask cluster at this address.")
def sweep(
    scenario: str, data: Any, changes: dict[str, Any], jobs: int, no_cache: bool, scheduler: str | None, **folder: Any
) -> None:
    """Run every combination of a scenario's `sweep` values."""
    from ..runs.sweeping import run_sweep
    from ..scenario.draft import Draft

    how = execution(jobs, no_cache, scheduler)
    _finish(lambda: run_sweep(Draft.of(scenario, data, changes), how), f"{Path(scenario).stem}-sweep", **folder)


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=click.Path())
@folder_options
def compare(runs: tuple[str, ...], **folder: Any) -> None:
    """Judge several run folders in one report."""
    from .. import api

    if folder["out"] and Path(folder["out"]).resolve() in {Path(each).resolve() for each in runs}:
        raise SimulatorError(f"{folder['out']} is one of the runs being compared. Give --out another folder.")
    _finish(lambda: api.compare(*runs), "comparison", **folder)


@click.command()
@scenario_options
@click.option("--out", required=True, type=click.Path(dir_okay=False, path_type=Path), help="The CSV file to write.")
@force_option
def features(scenario: str, data: Any, changes: dict[str, Any], out: Path, force: bool) -> None:
    """Write every match's features to a CSV file."""
    from .. import api
    from ..core.storage import replacing
    from ..runs.spreadsheet import write_csv

    if out.exists() and not force:
        raise SimulatorError(f"{out} exists. Give --out another name, or add --force.")
    table = api.features(scenario, data=data, set=changes)
    with replacing(out) as scratch:
        write_csv(table.round(dict.fromkeys(table.columns[5:], 6)), scratch)
    click.echo(f"Wrote {table.shape[1] - 5} features of {len(table):,} matches to {out}")


def _finish(work: Callable[[], "Run"], name: str, out: str | None, force: bool, no_report: bool) -> None:
    from ..api import saved
    from ..runs.destination import Destination
    from .scoreboard import show_run

    destination = Destination.of(out, name, force)
    show_run(saved(work(), destination, not no_report))
    click.echo(f"Saved in {destination.path}" + ("" if no_report else f". Open {destination.path / 'report.html'}"))


COMMANDS = (run, sweep, compare, features)
