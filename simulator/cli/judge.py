"""`judge`."""

from pathlib import Path
from typing import Any

import click

from .backtest import finish
from .options import folder_options, pairs


@click.command()
@click.argument("log", type=click.Path(exists=True, dir_okay=False))
@click.option(
    "--data",
    multiple=True,
    type=click.Path(),
    help="The results and closing prices: a file, folder or glob, or a scenario. Default: the folder that fetch fills.",
)
@click.option("--against", type=click.Path(), metavar="RUN", help="Set the record beside this backtest's band.")
@click.option("--bankroll", type=float, help="What each record started with. Default: the journal's, or 1000.")
@click.option("--closing", metavar="BOOKMAKER", help="Whose closing prices CLV is measured against.")
@click.option("--commission", type=float, metavar="RATE", help="If the log has none. Default: 0.05 at an exchange.")
@click.option(
    "--column", "columns", multiple=True, metavar="NAME=HEADING", callback=pairs, help="Your heading for a column."
)
@click.option(
    "--alias", "aliases", multiple=True, metavar="YOURS=THEIRS", callback=pairs, help="The data's name for a club."
)
@click.option("--date-order", type=click.Choice(["day-first", "month-first", "year-first"]), help="Of the log's dates.")
@click.option("--odds-format", type=click.Choice(["decimal", "fractional", "american"]), help="Default: as they show.")
@click.option("--timezone", metavar="ZONE", help="Of the times of the bets. Default: that of the data's kick-offs.")
@click.option("--encoding", metavar="NAME", help="Of the log, such as cp1253.")
@folder_options
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
def judge(
    log: str, data: tuple[str, ...], out: str | None, force: bool, no_report: bool, no_cache: bool, **options: Any
) -> None:
    """Judge a table of real bets as a backtest is judged.

    LOG has the columns date, home and away (or match), selection, odds and stake. With no data, its own profits count.
    """
    from .. import api
    from ..runs.folder.destination import Destination

    inputs = [Path(each) for each in (log, *data, options["against"]) if each]
    destination = Destination.of(out, Path(log).stem, force, "judged log", inputs)
    finish(api.judge(log, data=list(data) or None, cache=not no_cache, **options), destination, no_report)
