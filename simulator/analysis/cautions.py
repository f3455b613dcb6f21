"""What a reader must know before trusting a run's figures."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..core.quotes import AVERAGE, BEST

if TYPE_CHECKING:
    from .run import Run

MOST_MATCHES = 0.95
SYNTHETIC = "The league is synthetic: these figures say nothing about real betting."


def cautions(run: "Run") -> Iterator[str]:
    if run.manifest["synthetic"]:
        yield SYNTHETIC
    yield from run.manifest["gaps"]
    yield from _on_forecasts(run)
    yield from _on_strategies(run)


def _on_forecasts(run: "Run") -> Iterator[str]:
    scores, played = run.scores, (run.matches["result"] != "void").sum()
    for name, reason in run.suspicions.items():
        yield f"'{name}' {reason}. Its bets get no edge, and it wins no comparison."
    if len(few := scores["matches"][scores["matches"] < MOST_MATCHES * played]):
        yield (
            f"{_some(list(few.index))} forecast as few as {few.min():,} of the {played:,} played matches. The cause is "
            "too little history, missing prices or features, or other dates or names in a file of forecasts."
        )


def _on_strategies(run: "Run") -> Iterator[str]:
    accounts = run.accounts.values()
    idle = run.figures[run.figures["bets"] == 0]
    for name, date in idle["bust"].dropna().items():
        yield f"'{name}' has no bet on these matches: it went bust on {date}."
    if names := list(idle.index[idle["bust"].isna()]):
        if run.refused["strategy"].isin(names).any():
            yield f"{_some(names)} placed no bet: see refused.csv."
        elif run.bets["strategy"].isin(names).any():
            yield f"{_some(names)} placed only void bets: the matches have no score. See `simulator data`."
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
    for odds, share in {each.odds: each.priced for each in accounts if each.priced < MOST_MATCHES}.items():
        remedy = (
            "`simulator data` shows who priced what." if odds in (AVERAGE, BEST) else "`odds: average` may cover more."
        )
        yield f"Only {share:.0%} of the matches have prices from {odds}. {remedy}"


def _some(names: list[str]) -> str:
    first = ", ".join(f"'{name}'" for name in names[:4])
    return f"{first} and {len(names) - 4:,} more" if len(names) > 4 else first
