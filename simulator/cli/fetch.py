"""`simulator fetch`: download results and odds."""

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
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Default: the folder scenarios read.")
@click.option("--force", is_flag=True, help="Download finished seasons again, to get the site's revisions.")
@click.option("--site", default=SITE, envvar="SIMULATOR_SITE", show_envvar=True, help="The address of a mirror.")
@click.option("--pause", type=click.FloatRange(0, 600), default=1.0, show_default=True, help="Seconds between files.")
def fetch(
    leagues: tuple[str, ...], seasons: str | None, out: Path | None, force: bool, site: str, pause: float
) -> None:
    """Download results and odds from football-data.co.uk.

    A LEAGUE is one of the site's codes, such as E0, I1 or BRA. `fixtures` saves the coming matches as fixtures.csv
    in the current folder.
    """
    from ..core.errors import SimulatorError
    from ..data.download import Fetcher, GiveUpError, plan
    from ..data.files import data_folder

    folder = out or data_folder()
    downloads, fetcher, failures = plan(leagues, seasons, folder), Fetcher(site, folder, pause), []
    click.echo(CREDIT)
    for download in downloads:
        if not force and fetcher.has_finished(download):
            click.echo(f"{download.path}: already complete")
            continue
        try:
            click.echo(f"{download.path}: {fetcher.fetch(download):,} matches")
        except GiveUpError as error:
            advice = "Files already on disk are unchanged, and the same command carries on from here."
            raise SimulatorError(f"Stopped at {download.address}: {error}. {advice}") from error
        except SimulatorError as error:
            click.echo(f"{download.path}: not saved")
            failures.append(f"\n  {download.address}: {error}")
    if failures:
        raise SimulatorError(
            f"{len(failures)} of {len(downloads)} files were not saved, and any earlier copies are unchanged. "
            f"Check the leagues and seasons, or try again later.{''.join(failures)}"
        )
