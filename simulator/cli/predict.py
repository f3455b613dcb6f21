"""`predict`."""

from heapq import nlargest
from itertools import groupby
from math import isnan
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import execution, execution_options, force_option, scenario_options

if TYPE_CHECKING:
    import pandas as pd

    from ..core.markets import Markets


@click.command()
@scenario_options
@click.argument("fixtures", type=click.Path(exists=True, dir_okay=False))
@click.option("--bankroll", type=float, help="What you have now; with --journal, what you started with.")
@click.option(
    "--journal", type=click.Path(dir_okay=False), metavar="FILE", help="Stake from this log, and add the bets to it."
)
@click.option("--out", type=click.Path(), metavar="DIR", help="Also write forecasts.csv and slip.csv to this folder.")
@force_option
@execution_options
def predict(
    scenario: str,
    fixtures: str,
    data: Any,
    changes: dict[str, Any],
    bankroll: float | None,
    journal: str | None,
    out: str | None,
    force: bool,
    **how: Any,
) -> None:
    """Forecast and size bets for unplayed matches.

    FIXTURES is a file of coming matches and their odds. Data from their round onward is ignored.
    """
    from ..runs.folder.destination import Destination
    from ..runs.folder.spreadsheet import write_csv
    from ..runs.judging.journal import IN_JOURNAL
    from ..runs.predict import predict_fixtures
    from ..scenario.raw import RawScenario
    from .terminal import say

    raw = RawScenario.of(scenario, data, changes)
    inputs = {*raw.inputs(), *(Path(each) for each in (fixtures, journal) if each)}
    destination = None if out is None else Destination.of(out, "", force, "slip", inputs)
    prediction = predict_fixtures(raw, fixtures, bankroll, execution(**how), journal)
    if destination:  # before printing, which a closed pipe can cut short
        with destination.writing() as folder:
            write_csv(prediction.forecasts, folder / "forecasts.csv")
            write_csv(prediction.slip, folder / "slip.csv")
    if len(prediction.forecasts):
        _show_forecasts(prediction.forecasts)
    for name, slip in prediction.slip.groupby("strategy", sort=False):
        new = slip["risk"][(slip["stake"] > 0) & (slip["limit"] != IN_JOURNAL)]
        say(
            f"\n{name}: {len(new)} bet(s), {new.sum():,.2f} of a bankroll of {prediction.bankrolls[str(name)]:,.2f}",
            "bold",
        )
        _show_slip(slip, prediction.markets)
    least = "the lowest price worth taking"
    if (prediction.slip["side"] == "lay").any():
        least += ", or for a lay the highest"
    say(f"\nleast = {least}. A forecast is not a promise: bet only what you can afford to lose.", "dim")
    for warning in prediction.warnings:
        say(warning, "yellow")
    if journal:
        say(f"Added {prediction.added} bet(s) to {journal}")
    if destination:
        say(f"Saved in {destination.path}")


def _match(row: Any) -> str:
    return f"{row['date']:%d %b} {row['home']} v {row['away']}"


def _show_forecasts(forecasts: "pd.DataFrame") -> None:
    from .terminal import number, show_table

    rows, last = [], ""
    for row in forecasts.sort_values(["date", "league", "home"], kind="stable").to_dict("records"):
        match = _match(row)
        chances = [row["p_home"], row["p_draw"], row["p_away"]]
        fair = " ".join(number(1 / chance if chance else None, "5.2f") for chance in chances)
        rows.append(["" if match == last else match, row["forecaster"], *(f"{chance:.1%}" for chance in chances), fair])
        last = match
    show_table(["match", "forecaster", "home", "draw", "away", "fair odds"], rows, left=2)


def _show_slip(slip: "pd.DataFrame", markets: "Markets") -> None:
    """A row for each bet, and for the selection of highest expected return in a forecast match that has none."""
    from .terminal import number, show_table

    rows = []
    for _, group in groupby(slip.to_dict("records"), itemgetter("date", "league", "home", "away")):
        offers = list(group)
        wanted = [row for row in offers if row["stake"] > 0 or row["limit"]]
        for row in wanted or nlargest(1, (row for row in offers if not isnan(row["edge"])), itemgetter("edge")):
            prices = [number(row[key], ".2f") for key in ("fair_odds", "least_odds", "odds")]
            stake = f"{row['stake']:,.2f}" if wanted else "no bet"
            if row["side"] == "lay" and row["stake"]:
                stake += f", risking {row['risk']:,.2f}"
            if row["limit"]:
                stake += f" ({row['limit']})"
            rows.append(
                [
                    _match(row),
                    ("lay " if row["side"] == "lay" else "")
                    + markets[row["market"]].describe(row["selection"], row["line"]),
                    number(row["probability"], ".1%"),
                    *prices,
                    row["bookmaker"] or "-",
                    stake,
                ]
            )
    if rows:
        show_table(["match", "selection", "chance", "fair", "least", "price", "bookmaker", "stake"], rows, left=2)
