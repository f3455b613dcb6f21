"""The findings in plain words."""

from typing import Any

import pandas as pd

from ..analysis import verdicts
from ..analysis.bankrolls import LOGGED, Account
from ..analysis.expected import LOOK_AHEAD_BETS
from ..analysis.verdicts import DISAGREE, MIN_BETS, NEXT
from ..analysis.walk_forward import WalkForward
from ..core.quotes import AVERAGE, BACK, BEST
from .figures import counted, known, money, number, share, signed

Row = dict[str, Any]  # of `Run.summary`
_BARS = {
    verdicts.LEAK: "it is suspected of having seen the future",
    verdicts.STALE: "it may have bet at prices that were no longer on offer",
    verdicts.UNSCORED: "many of its bets are void because their matches lack a score",
    verdicts.DOUBTFUL: "many of its prices are too far above the close to be real",
    verdicts.TOO_GOOD: "it beat the closing odds by more than any real edge does, which is luck or a leak",
    verdicts.UNCONFIRMED: "the closing odds promised a profit, and its results fall too far short of it",
}
_CHOSEN_BY = {"expected_yield": "expected yield", "clv": "CLV", "yield": "yield", "rps": "RPS"}
_CATCHES = {
    BEST: " The best price needs an account with every bookmaker, and is the first to go.",
    AVERAGE: " The average is a price that nobody may have offered.",
}


def headline(summary: pd.DataFrame) -> str:
    edges, size = int((summary["verdict"] == "edge").sum()), len(summary)
    if not summary["bets"].any() and summary["open_bets"].any():
        return "No bet has a result yet."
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


def story(row: Row, account: Account, tried: int) -> str:
    """What follows a strategy's name: its record, and the verdict on it."""
    if not row["bets"] and row["open_bets"]:
        return f"has {counted(row['open_bets'], 'open bet')}, and no result yet."
    if not row["bets"]:
        return f"went bust on {account.bust}, and has no bets here." if account.bust else "placed no bets."
    result = f"{'won' if row['profit'] > 0 else 'lost'} {money(abs(row['profit']))}" if row["profit"] else "broke even"
    bust = f", and went bust on {row['bust']}" if isinstance(row["bust"], str) else ""
    record = f"{result} on {counted(row['bets'], 'bet')} {_prices(account)}, a yield of {signed(row['yield'])}{bust}."
    catch = _CATCHES.get(account.odds, "") if row["profit"] > 0 or row["verdict"] == "edge" else ""
    return f"{record} {_judgement(row, tried)}{catch}"


def _prices(account: Account) -> str:
    if account.at == LOGGED:
        return "at the logged prices"
    if account.side != BACK or account.lay_spread is not None:
        return f"({account.prices})"
    whose = f"the {account.odds}" if account.odds in (AVERAGE, BEST) else f"{account.odds}'s"
    if account.at in ("early", "close"):
        return f"at {whose} {'closing' if account.at == 'close' else 'early'} prices"
    return f"at {whose} prices {account.at} before kick-off"


def _distrusted(row: Row) -> bool:
    """A record that loses in spite of what flatters it can still be believed."""
    return bool(row["suspicious"] or (row["barred"] and row["verdict"] != "losing"))


def _judgement(row: Row, tried: int) -> str:
    if _distrusted(row):
        return f"That cannot be trusted: {_BARS[row['barred']]}."
    if row["bets"] < MIN_BETS or not known(row["expected_yield_low"]):
        return "That is too short a record to tell skill from luck."
    basis = "Its results and the closing odds" if row["judged_share"] else "With no closing odds, its results"
    expect = f"{basis} point to {signed(row['expected_yield'])}"
    others = f" with {tried:,} strategies tried" if tried > 1 else ""
    if row["verdict"] == "edge":
        return f"{expect}, which is more than luck explains{', even' if others else ''}{others}."
    if row["verdict"] == "losing":
        return f"{expect}: it can be expected to lose."
    if not known(row["p_value"]):
        return "It has too few wins or too few losses to tell skill from luck."
    if row["expected_yield_low"] > 0:
        return f"{expect}, which looks good on its own, but luck could explain it{others}."
    return f"{expect}, which is too near zero to call."


def outlook(row: Row, account: Account) -> list[str]:
    """What to expect of the next bets, whether the results and the close agree, and what would settle the verdict."""
    if not row["bets"]:
        return []
    return [each for each in (next_bets(row, account), agreement(row), settling(row)) if each]


def next_bets(row: Row, account: Account) -> str:
    if _distrusted(row):
        return f"Nothing can be promised of its next bets, since {_BARS[row['barred']]}."
    if not known(row["next_profit_low"]):
        return "It has bet on too few matchdays to say what its next bets would bring."
    costs = [f"{100 * rate:g}% {name}" for name in ("commission", "haircut") if (rate := getattr(account, name))]
    profit, low, high = (
        number(each, "+,.0f")
        for each in (NEXT * row["expected_yield"], row["next_profit_low"], row["next_profit_high"])
    )
    return (
        f"Risking 1 on each of the next {NEXT:,} bets {_prices(account)}{', after ' if costs else ''}"
        f"{' and '.join(costs)}, expect {profit}, and 19 times in 20 between {low} and {high}. "
        f"The chance of ending behind is {share(min(max(row['next_chance_of_loss'], 0.001), 0.999))}."
    )


def agreement(row: Row) -> str:
    if not row["judged_share"]:
        return "There are no closing odds for its bets, so it is judged by its results alone, which takes far longer."
    some = (
        f"On the {share(row['judged_share'])} of its bets that they cover, the" if row["judged_share"] < 0.95 else "The"
    )
    both = (
        f"{some} closing odds expected {signed(row['level_clv'])} at level stakes, "
        f"and the results gave {signed(row['level_clv'] + row['results_gap'])}."
    )
    if row["results_gap_z"] > DISAGREE:
        reading = (
            "They disagree. The likely reasons are good luck, picking the best of many tries, a leak of results into "
            "the picks, or, least often, an edge that the close does not see."
        )
    elif row["results_gap_z"] < -DISAGREE:
        reading = (
            "They disagree. The likely reasons are bad luck, or a close that flatters these bets: it is stale, thin "
            "or mistyped, or it leaked into the picks."
        )
    else:
        reading = "They agree: luck covers the difference."
    weak = " These closing odds are a weak judge, so they count for less." if row["weak_share"] > 0.5 else ""
    return f"{both} {reading}{weak}"


def settling(row: Row) -> str:
    if row["verdict"] != "unclear" or row["barred"] or not known(row["expected_yield_low"]):
        return ""
    if not known(row["bets_to_settle"]):
        return f"Its expected yield is so near zero that {LOOK_AHEAD_BETS:,} more bets would not settle it."
    about = float(f"{max(row['bets_to_settle'], 10):.2g}")
    return f"If it goes on as expected, about {number(about)} more bets would settle it."


def measured(selection: WalkForward, value: float) -> str:
    return number(value, ".4f") if selection.measure == "rps" else signed(value)


def honest(selection: WalkForward) -> str:
    if not selection.choices and selection.next is None:
        lacking = {"clv": "bets with closing odds", "rps": "forecasts"}.get(selection.by, "bets")
        return f"There is no honest figure: no variant had enough {lacking} to be chosen."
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
        f"The honest figure: choosing each season by the {_CHOSEN_BY[selection.by]} of earlier seasons alone "
        f"would have {result}{interval}. "
        f"The variant that ranks first of the {selection.variants:,} in hindsight, {selection.best}, "
        f"shows {measured(selection, selection.hindsight)} over the same seasons."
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
