"""`audit`."""

import sys
from typing import Any

import click

from .options import execution, jobs_option, scenario_options


@click.command()
@scenario_options
@click.option("--cuts", default=3, show_default=True, type=click.IntRange(1, 1000), help="How many dates to cut at.")
@jobs_option
def audit(scenario: str, data: Any, changes: dict[str, Any], cuts: int, jobs: int) -> None:
    """Test whether any forecast or bet depends on the future. Exits 1 if so."""
    from ..checks.audit import audit_draft
    from ..scenario.draft import Draft
    from .terminal import say

    result = audit_draft(Draft.of(scenario, data, changes), cuts, execution(jobs, no_cache=True))
    for finding in result.findings:
        say(f"FAILED: {finding}", "red")
    if result.findings:
        sys.exit(1)
    say(
        f"Passed: with the future scrambled from {', '.join(result.cuts)}, no earlier forecast or bet changed,", "green"
    )
    say("and no forecaster beats the market by more than an honest one could.", "green")
