"""What a reader must know before trusting a run's figures."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pandas as pd

from ..core.quotes import AVERAGE, BEST
from .verdicts import DOUBTFUL, UNSCORED

if TYPE_CHECKING:
    from .run import Run

MOST_MATCHES = 0.95
MOST_LEAKS = 8  # named
ALL_BETS = "For every bet, run a variant by itself or set `betting.all_bets: true`."
SYNTHETIC = "The league is synthetic: these figures say nothing about real betting."


def cautions(run: "Run") -> Iterator[str]:
    if run.manifest["synthetic"]:
        yield SYNTHETIC
    yield from _on_leaks(run)
    yield from run.manifest["gaps"]
    yield from _on_forecasts(run)
    yield from _on_verdicts(run)
    yield from _on_strategies(run)
    if run.left_out:
        yield (
            f"Of so many strategies, only {len(run.listed):,} have their bets and bankrolls listed. "
            f"The other {len(run.left_out):,} are judged by their totals for each matchday. {ALL_BETS}"
        )


def _on_leaks(run: "Run") -> Iterator[str]:
    leaks = run.leaks()
    for leak in leaks[:MOST_LEAKS]:
        yield f"{leak} Its bets get no edge, and it wins no comparison."
    if len(leaks) > MOST_LEAKS:
        yield f"{len(leaks) - MOST_LEAKS:,} more are suspected of having seen the future: see summary.json."


def _on_forecasts(run: "Run") -> Iterator[str]:
    made = run.scores["matches"]
    played = pd.Series((run.matches["result"] != "void").sum(), made.index)
    if run.variants is not None:  # each may have been given only some of the leagues and seasons
        sizes = run.matches[run.matches["result"] != "void"].groupby(["league", "season"], observed=True).size()
        given = run.forecasts[["forecaster", "league", "season"]].drop_duplicates()
        own = given.join(sizes.rename("played"), on=["league", "season"]).groupby("forecaster", observed=True)
        played.update(own["played"].sum().rename(str).astype(int))
    if len(few := made[made < MOST_MATCHES * played]):
        yield (
            f"{_some(list(few.index))} forecast as few as {few.min():,} of the {played[str(few.idxmin())]:,} played "
            "matches. The cause is too little history, missing prices or features, or other dates or names in a file "
            "of forecasts."
        )


def _on_verdicts(run: "Run") -> Iterator[str]:
    table = run.verdicts[run.verdicts["bets"] > 0]
    if len(rows := table[table["barred"] == UNSCORED]):
        most = (rows["unscored_bets"] / (rows["bets"] + rows["unscored_bets"])).max()
        yield (
            f"{_some(list(rows.index))} can get no edge: up to {most:.1%} of the bets are void because a past match "
            "has no score. If certain scores were left blank, such as 0-0, or include extra time, the rest are "
            "flattered. Fill them in."
        )
    if len(rows := table[table["barred"] == DOUBTFUL]):
        yield (
            f"{_some(list(rows.index))} can get no edge: up to {(rows['doubtful_bets'] / rows['bets']).max():.0%} of "
            "the bets beat the close by more than real prices do. Look in bets.csv, by `expected`, for stale or "
            "mistyped prices."
        )
    if names := list(table.index[table["judged_share"] == 0]):
        yield f"The bets of {_some(names)} have no closing prices to go by, so they are judged by their results alone."
    if frozen := [name for name, each in run.accounts.items() if each.frozen is not None]:
        yield (
            f"{_some(frozen)} can no longer bet: the bankroll has shrunk until every stake falls under `min_stake`. "
            "That counts as bust, and as ruin."
        )


def _on_strategies(run: "Run") -> Iterator[str]:
    accounts = run.accounts.values()
    idle = run.figures[run.figures["bets"] + run.figures["open_bets"] == 0]
    if names := list(idle["bust"].dropna().index):
        yield f"{_some(names)} went bust by {idle['bust'].dropna().max()}, and so placed no bet on these matches."
    if names := list(idle.index[idle["bust"].isna()]):
        if run.refused["strategy"].isin(names).any():
            yield f"{_some(names)} placed no bet: see refused.csv."
        elif run.placed.strategy.isin(names).any():
            yield f"{_some(names)} placed only void bets: the matches have no score. See `simulator data`."
        elif run.left_out:
            yield f"{_some(names)} placed no bet."
        else:
            yield f"{_some(names)} placed no bet: nothing was picked and staked."
    if any(each.stale_prices for each in accounts):
        yield (
            "With `matchday: date`, a bet may use results that came after its early price was recorded, "
            "so no verdict is better than unclear. `matchday: round` avoids this."
        )
    if made := [name for name, each in run.accounts.items() if each.lay_spread is not None]:
        yield (
            f"The lay prices of {_some(made)} are not from the data: they are `lay_spread` above the sharpest "
            "margin-free price. An exchange's real ones may have been worse."
        )
    coverage = {
        (market, each.odds, each.at, round(share, 2))
        for each in accounts
        for market, share in (each.coverage or {"": each.priced}).items()
        if share < MOST_MATCHES
    }
    for market, odds, at, share in sorted(coverage):
        remedy = (
            "`simulator data` shows who priced what." if odds in (AVERAGE, BEST) else "`odds: average` may cover more."
        )
        when = {"early": "", "close": " at the close"}.get(at, f" {at} before kick-off")
        yield f"Only {share:.0%} of the matches have {f'{market} prices'.strip()} from {odds}{when}. {remedy}"


def _some(names: list[str]) -> str:
    first = ", ".join(f"'{name}'" for name in names[:4])
    return f"{first} and {len(names) - 4:,} more" if len(names) > 4 else first
