"""`simulator features`: their values as a file, or their names and meanings."""

import os
from pathlib import Path
from typing import Any

import click

from .options import data_option, execution, force_option, progress_bar, scenario_names, set_option

ANY_SCENARIO = {"data": {"synthetic": {"teams": 4, "seasons": 1}}, "strategies": {"any": {"pick": "all"}}}


@click.command()
@click.argument("scenario", required=False, shell_complete=scenario_names)
@data_option
@set_option
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="The file to write: CSV, or Parquet if it ends in .parquet.",
)
@click.option("--list", "listed", is_flag=True, help="Print every name with its meaning. SCENARIO is then optional.")
@force_option
def features(
    scenario: str | None, data: Any, changes: dict[str, Any], out: Path | None, listed: bool, force: bool
) -> None:
    """Write every match's features to a CSV or Parquet file, or list their names."""
    if listed and out is None:
        _show_list(scenario, data, changes)
    elif scenario is not None and out is not None and not listed:
        _write(scenario, data, changes, out, force)
    else:
        raise click.UsageError("Give either a SCENARIO and --out FILE, or --list.")


def _show_list(scenario: str | None, data: Any, changes: dict[str, Any]) -> None:
    from ..runs.feature_list import feature_list
    from ..runs.feature_table import feature_catalogue
    from ..scenario.raw import RawScenario

    _, catalogue = feature_catalogue(RawScenario.of(scenario or ANY_SCENARIO, data, changes), execution())
    for section in feature_list(catalogue):
        click.secho(f"{section.name}: {section.about}", bold=True)
        width = max(map(len, section.meanings), default=0)
        click.echo("".join(f"  {name:{width}}  {meaning}\n" for name, meaning in section.meanings.items()))


def _write(scenario: str, data: Any, changes: dict[str, Any], out: Path, force: bool) -> None:
    from ..core.storage import replacing
    from ..data.receipts import Receipts
    from ..runs.feature_table import FeatureTable, feature_catalogue
    from ..runs.folder.replaceable import check_file
    from ..scenario.raw import RawScenario

    raw = RawScenario.of(scenario, data, changes)
    inputs = raw.inputs()
    check_file(out, "features file", inputs, force)
    valid, catalogue = feature_catalogue(raw, execution())
    table = FeatureTable(valid, catalogue)
    target = Path(os.path.realpath(out))
    with replacing(target) as scratch:
        table.write(scratch, out.suffix.lower() == ".parquet", progress_bar)
        check_file(out, "features file", inputs, force)  # again: it may have changed in the meantime
    Receipts(target.parent).add([target], "features file")
    click.echo(f"Wrote {len(table.columns)} features of {len(catalogue.timeline):,} matches to {out}")
