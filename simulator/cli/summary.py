"""The tables that close a run."""

from rich.text import Text

from ..analysis.forecasts import best_first
from ..analysis.judged import JudgedRun
from ..analysis.run import Run
from ..analysis.strategies import ranked
from ..analysis.verdicts import MIN_BETS
from ..core.quotes import BEST
from ..data.coverage import set_aside
from ..report.figures import counted
from ..report.sentences import honest, overfitted
from .terminal import number, plain, say, show_table

MOST = 25  # rows of a table
COLOURS = {"edge": "green", "losing": "red", "unclear": "yellow"}
FIGURES = {
    "bets": ("bets", ","),
    "yield": ("yield", "+.1%"),
    "ROI": ("roi", "+.1%"),
    "bankroll": ("final_bankroll", ",.2f"),
    "drawdown": ("max_drawdown", ".0%"),
    "CLV": ("clv", "+.1%"),
    "expected": ("expected_yield", "+.1%"),
}


def show_run(run: Run) -> None:
    matches = run.matches
    leagues, first, last = sorted(set(matches["league"])), matches["season"].min(), matches["season"].max()
    say(run.name, "bold")
    say(
        f"{counted(len(matches), 'match', 'matches')} of {', '.join(leagues)}, "
        + (f"seasons {first} to {last}" if last > first else f"season {first}")
    )
    if aside := set_aside(run.notes):
        say(f"In the data: {aside} (see set-aside.csv)")
    if len(run.summary):
        _strategies(run)
    if len(run.scores):
        _forecasters(run)
    if len(run.goal_scores):
        _goal_markets(run)
    if run.selection is not None:
        say()
        say(overfitted(run.selection))
        say(honest(run.selection), "bold")
    say()
    if isinstance(run, JudgedRun):
        say("\n".join(run.findings))
    for warning in run.warnings:
        say(warning, "yellow")


def _strategies(run: Run) -> None:
    summary = run.summary
    shown = summary if len(summary) <= MOST else ranked(summary)[:MOST]
    # There is no room for the interval, without which a short record's figure would be believed.
    shown = shown.assign(expected_yield=shown["expected_yield"].where(shown["bets"] >= MIN_BETS))
    rows: list[list[str | Text]] = []
    for prices, group in shown.groupby("prices", sort=False):
        rows.append([plain(f"prices: {prices}", "dim")])
        for name, row in group.iterrows():
            figures = (number(row[key], form) for key, form in FIGURES.values())
            rows.append([str(name), *figures, plain(row["verdict"], COLOURS[row["verdict"]])])
    say()
    show_table(["strategy", *FIGURES, "verdict"], rows)
    if len(shown) < len(summary):
        say(
            f"These are the best {MOST} of {len(summary):,}, chosen with hindsight. "
            f"The median yield is {number(summary['yield'].median(), '+.1%')}."
        )
    say("yield = profit / staked. ROI = profit / starting bankroll.", "dim")
    say("CLV = the yield that the closing odds expected.", "dim")
    say(f"expected = the yield to expect, from both results and CLV. It needs {MIN_BETS} bets.", "dim")
    if any(run.accounts[name].odds == BEST for name in shown.index[shown["verdict"] == "edge"]):
        say(
            "An edge at the best price needs an account with every bookmaker, and that price is the first to go.",
            "yellow",
        )
    if run.totals.resets.any():
        say("A bankroll that resets each season shows its last season only. Yield and ROI cover them all.", "dim")
    for name, date in shown["bust"].dropna().items():
        say(f"'{name}' went bust on {date}.", "red")


def _forecasters(run: Run) -> None:
    scores = run.scores if len(run.scores) <= MOST else best_first(run.scores)[:MOST]
    rows = []
    for name, row in scores.iterrows():
        cells = [str(name), f"{row['market_matches'] or row['matches']:,}"]
        for score in ("rps", "log_loss"):
            own = row[f"market_{score}"] + row[f"{score}_gap"] if row["market_matches"] else row[score]
            cells += [number(own, ".4f"), number(row[f"market_{score}"], ".4f"), number(row[f"{score}_gap"], "+.4f")]
        rows.append(cells)
    say()
    show_table(["forecaster", "matches", "RPS", "market", "gap", "log loss", "market", "gap"], rows)
    closed = scores["closing_share"].min()
    which = (
        "closing prices"
        if closed == 1
        else "early prices"
        if scores["closing_share"].max() == 0
        else "closing prices, or else early ones,"
    )
    say(
        f"Lower is better. The market is the {which} on the same matches." if closed >= 0 else "Lower is better.", "dim"
    )


def _goal_markets(run: Run) -> None:
    forms = {"matches": ",", "log_loss": ".4f", "log_loss_gap": "+.4f"}
    rows = [
        [row["forecaster"], row["market"], *(number(row[key], form) for key, form in forms.items())]
        for row in run.goal_scores[:MOST].reset_index().to_dict("records")
    ]
    say()
    show_table(["forecaster", "market", "matches", "log loss", "gap to the market"], rows, left=2)
    if len(run.goal_scores) > MOST:
        say("summary.json has the rest.", "dim")
