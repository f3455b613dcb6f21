"""`run`, `sweep`, `compare` and `audit`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import execution, execution_options, folder_options, jobs_option, scenario_options

if TYPE_CHECKING:
    from ..analysis.run import Run
    from ..runs.folder.destination import Destination


@click.command()
@scenario_options
@folder_options
@execution_options
def run(
    scenario: str, data: Any, changes: dict[str, Any], out: str | None, force: bool, no_report: bool, **how: Any
) -> None:
    """Replay a scenario and write a run folder.

    SCENARIO is a YAML file, or the name of a bundled one such as demo or premier-league.
    """
    from ..runs.backtest import run_backtest
    from ..runs.folder.destination import Destination
    from ..scenario.raw import RawScenario

    raw = RawScenario.of(scenario, data, changes)
    destination = Destination.of(out, Path(scenario).stem, force, "backtest", raw.inputs())
    finish(run_backtest(raw, execution(**how)), destination, no_report)


@click.command()
@scenario_options
@folder_options
@execution_options
@click.option("--scheduler", metavar="ADDRESS", help="Spread the work over the Dask cluster at this address.")
def sweep(
    scenario: str, data: Any, changes: dict[str, Any], out: str | None, force: bool, no_report: bool, **how: Any
) -> None:
    """Run every combination of a scenario's `sweep` values."""
    from ..runs.folder.destination import Destination
    from ..runs.sweep import run_sweep
    from ..scenario.raw import RawScenario

    raw = RawScenario.of(scenario, data, changes)
    destination = Destination.of(out, f"{Path(scenario).stem}-sweep", force, "backtest", raw.inputs())
    finish(run_sweep(raw, execution(**how)), destination, no_report)


@click.command()
@click.argument("runs", metavar="RUN...", nargs=-1, required=True, type=click.Path())
@folder_options
def compare(runs: tuple[str, ...], out: str | None, force: bool, no_report: bool) -> None:
    """Judge several run folders in one report."""
    from .. import api
    from ..runs.folder.destination import Destination

    destination = Destination.of(out, "comparison", force, "comparison", [Path(each) for each in runs])
    finish(api.compare(*runs), destination, no_report)


def finish(result: "Run", destination: "Destination", no_report: bool) -> None:
    from ..saving import saved
    from .summary import show_run

    show_run(saved(result, destination, not no_report))
    click.echo(f"Saved in {destination.path}" + ("" if no_report else f". Open {destination.path / 'report.html'}"))


@click.command()
@scenario_options
@click.option("--cuts", default=3, show_default=True, type=click.IntRange(1, 1000), help="How many dates to cut at.")
@jobs_option
def audit(scenario: str, data: Any, changes: dict[str, Any], cuts: int, jobs: int) -> None:
    """Test whether any forecast or bet depends on the future. Exits 1 if so."""
    from ..checks.audit import audit_scenario
    from ..scenario.raw import RawScenario
    from .terminal import say

    result = audit_scenario(RawScenario.of(scenario, data, changes), cuts, execution(jobs, no_cache=True))
    for finding in result.findings:
        say(f"FAILED: {finding}", "red")
    if result.findings:
        sys.exit(1)
    say(
        f"Passed: with the future scrambled from {', '.join(result.cuts)}, no earlier forecast or bet changed,", "green"
    )
    say("and no forecaster beats the market by more than an honest one could.", "green")


COMMANDS = (run, sweep, compare, audit)
