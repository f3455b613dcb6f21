"""What a reader must know before trusting a run's figures."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..core.prices import AVERAGE, BEST, EXCHANGE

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
    for name, z in scores["market_z"][scores["suspicious"]].items():
        yield (
            f"'{name}' beats the market's log loss with z = {z:.1f}, which honest forecasts almost never do. "
            "Look for look-ahead: a column, file or plugin that knows the results."
        )
    if len(few := scores["matches"][scores["matches"] < MOST_MATCHES * played]):
        yield (
            f"{_some(list(few.index))} forecast as few as {few.min():,} of the {played:,} played matches. The cause is "
            "too little history, missing prices, or other dates or names in a file of forecasts."
        )


def _on_strategies(run: "Run") -> Iterator[str]:
    accounts = run.accounts.values()
    if idle := list(run.figures.index[run.figures["bets"] == 0]):
        refused = run.refused["strategy"].isin(idle).any()
        yield f"{_some(idle)} placed no bet: " + ("see refused.csv." if refused else "nothing was picked and staked.")
    if any(each.odds == EXCHANGE and not each.commission for each in accounts):
        yield "The exchange charges commission, and these figures have none. Set `commission`."
    if any(each.stale_prices for each in accounts):
        yield (
            "With `matchday: date`, a bet may use results that came after its early price was recorded, "
            "so no verdict is better than unclear. `matchday: round` avoids this."
        )
    for odds, share in {each.odds: each.priced for each in accounts if each.priced < MOST_MATCHES}.items():
        remedy = (
            "`simulator data` shows who priced what." if odds in (AVERAGE, BEST) else "`odds: average` may cover more."
        )
        yield f"Only {share:.0%} of the matches have prices from {odds}. {remedy}"


def _some(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names[:4]) + f" and {len(names) - 4:,} more" * (len(names) > 4)
