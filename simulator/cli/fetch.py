"""`simulator fetch`: download results and odds."""

import math
from pathlib import Path

import click

SITE = "https://www.football-data.co.uk"
CREDIT = f"""Results and odds are compiled by Football-Data, {SITE}, and carry no open licence.
They are reported to be free to private individuals for match prediction, and not for commercial use,
training data products or automated scraping. Read the terms on the site before you use them.
"""


@click.command()
@click.argument("leagues", metavar="LEAGUE...", nargs=-1, required=True)
@click.option("--seasons", metavar="A-B", help="The years in which they start, such as 2015-2024, or one year.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Default: the folder that scenarios read; for fixtures, the current one.",
)
@click.option("--force", is_flag=True, help="Download finished seasons again, and replace files that you changed.")
@click.option("--site", default=SITE, envvar="SIMULATOR_SITE", show_envvar=True, help="The address of a mirror.")
@click.option("--pause", type=click.FloatRange(0, 600), default=1.0, show_default=True, help="Seconds between files.")
def fetch(
    leagues: tuple[str, ...], seasons: str | None, out: Path | None, force: bool, site: str, pause: float
) -> None:
    """Download results and odds from football-data.co.uk.

    A LEAGUE is one of the site's codes, such as E0, I1 or BRA. `fixtures` saves the coming matches as fixtures.csv,
    and `extra-fixtures` those of leagues such as BRA as new_league_fixtures.csv.
    """
    from ..core.errors import SimulatorError
    from ..data.fetch.download import fetch_file, has_finished, is_short, plan
    from ..data.fetch.site import GiveUpError, Site

    if math.isnan(pause):
        raise click.BadParameter("give a number of seconds", param_hint="--pause")
    downloads, server, failures = plan(leagues, seasons, out), Site(site, pause), []
    click.echo(CREDIT)
    for download in downloads:
        if not force and has_finished(download):
            click.echo(f"{download.path}: already complete")
            continue
        try:
            click.echo(f"{download.path}: {fetch_file(download, server, force):,} matches")
        except GiveUpError as error:
            advice = "Files already on disk are unchanged, and the same command carries on from here."
            raise SimulatorError(f"Stopped at {download.address}: {error}. {advice}") from error
        except SimulatorError as error:
            click.echo(f"{download.path}: not saved")
            failures.append(f"\n  {download.address}: {error}")
        else:
            if is_short(download):
                click.echo(f"{download.path}: this season seems to lack matches, so it will be fetched again", err=True)
    if failures:
        raise SimulatorError(
            f"{len(failures)} of {len(downloads)} files were not saved, and any earlier copies are unchanged. "
            f"Unless a remedy follows, check the leagues and seasons, or try again later.{''.join(failures)}"
        )
