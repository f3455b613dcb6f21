"""The findings in plain words."""

from typing import Any

import pandas as pd

from ..analysis.bankrolls import Account
from ..analysis.strategies import MIN_BETS
from ..analysis.walk_forward import WalkForward
from ..core.quotes import AVERAGE, BEST
from .figures import counted, known, money, number, share, signed

_CATCHES = {
    BEST: " The best price needs an account with every bookmaker, and is the first to go.",
    AVERAGE: " The average is a price that nobody may have offered.",
}


def headline(summary: pd.DataFrame) -> str:
    edges, size = int((summary["verdict"] == "edge").sum()), len(summary)
    if not summary["bets"].any():
        return "No bets were placed." if size else "These are forecasts only: nothing was bet."
    prices = " or ".join(sorted({each.replace(", ", " ") for each in summary["prices"][summary["verdict"] == "edge"]}))
    if size == 1:
        return f"The strategy shows an edge, at {prices} prices." if edges else "The strategy shows no edge."
    if not edges:
        return "Neither strategy shows an edge." if size == 2 else f"None of the {size:,} strategies shows an edge."
    return f"{edges:,} of the {size:,} strategies {'shows' if edges == 1 else 'show'} an edge, at {prices} prices."


def crowd(summary: pd.DataFrame) -> str:
    verdicts = summary["verdict"].value_counts()
    tally = ", ".join(f"{verdicts.get(each, 0):,} {each}" for each in ("edge", "unclear", "losing"))
    return (
        f"Of {len(summary):,} strategies, {(summary['profit'] > 0).sum():,} made a profit and "
        f"{summary['bust'].count():,} went bust. The median yield is {signed(summary['yield'].median())}. "
        f"Verdicts: {tally}."
    )


def story(row: dict[str, Any], account: Account, tried: int) -> str:
    """What follows a strategy's name."""
    if not row["bets"]:
        return f"went bust on {account.bust}, and has no bets here." if account.bust else "placed no bets."
    result = f"{'won' if row['profit'] > 0 else 'lost'} {money(abs(row['profit']))}" if row["profit"] else "broke even"
    bust = f", and went bust on {row['bust']}" if isinstance(row["bust"], str) else ""
    bets = counted(row["bets"], "bet")
    doubt = f" The closing odds expected {signed(row['clv'])}." if row["clv_high"] < 0 else ""
    record = f"{result} on {bets} {_prices(account)}, a yield of {signed(row['yield'])}{bust}."
    catch = _CATCHES.get(account.odds, "") if row["profit"] > 0 else ""
    return f"{record} {_judgement(row, account, tried)}{doubt}{catch}"


def _prices(account: Account) -> str:
    whose = f"the {account.odds}" if account.odds in (AVERAGE, BEST) else f"{account.odds}'s"
    return f"at {whose} {'closing' if account.at == 'close' else 'early'} prices"


def _judgement(row: dict[str, Any], account: Account, tried: int) -> str:
    if row["suspicious"]:
        return "That cannot be trusted: its forecast is suspected of having seen the future."
    if row["bets"] < MIN_BETS or not known(row["level_yield_low"]):
        return "That is too short a record to tell skill from luck."
    same = signed(row["level_yield"]) == signed(row["yield"])
    level = "That" if same else f"At level stakes it is {signed(row['level_yield'])}, which"
    others = f" with {tried:,} strategies tried" if tried > 1 else ""
    if row["verdict"] == "edge":
        return f"{level} is more than luck explains{', even' if others else ''}{others}."
    if row["verdict"] == "losing":
        return f"{level} is worse than bad luck explains."
    if account.stale_prices and row["level_yield"] > 0:
        return f"{level} cannot be trusted: it may have bet at prices that were no longer on offer."
    if not known(row["p_value"]):
        return "It has too few wins or too few losses to tell skill from luck."
    if row["level_yield_low"] > 0:
        return f"{level} looks good on its own, but luck could explain it{others}."
    return f"{level} is within the reach of chance."


def measured(selection: WalkForward, value: float) -> str:
    return number(value, ".4f") if selection.measure == "rps" else signed(value)


def honest(selection: WalkForward) -> str:
    if not selection.honest_count:
        return "There is no honest figure: it needs a season to choose on and a later one to try the choice."
    value, low, high = (
        measured(selection, each) for each in (selection.honest, selection.honest_low, selection.honest_high)
    )
    interval = f" (95% interval {low} to {high})" if known(selection.honest_low) else ""
    result = (
        f"scored an RPS of {value} on {counted(selection.honest_count, 'match', 'matches')}"
        if selection.measure == "rps"
        else f"yielded {value} at level stakes on {counted(selection.honest_count, 'bet')}"
    )
    return (
        f"The honest figure: choosing each season from earlier seasons alone would have {result}{interval}. "
        f"The best of the {selection.variants:,} in hindsight, {selection.best}, "
        f"shows {measured(selection, selection.hindsight)} by the same measure."
    )


def overfitted(selection: WalkForward) -> str:
    if not known(selection.overfitting_probability):
        return (
            "There is no probability of backtest overfitting: the record is too short, or the variants are all alike."
        )
    return (
        f"The probability of backtest overfitting is {share(selection.overfitting_probability)}: that often, the best "
        "on one half of the matchdays is below the median on the other. Pure noise gives about 50%."
    )
