"""Run folders of earlier formats, as today's runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...analysis.run import Run
from ...analysis.suspicion import suspect, suspicions, too_good
from ...core.bets import WEAK, labels
from ...core.quotes import BACK


def bets_of_format_1(bets: pd.DataFrame, matches: pd.DataFrame, strategies: dict[str, Any]) -> pd.DataFrame:
    """They were all back bets, at their strategy's prices. Their times, and whose close valued them, were not kept.

    Neither was the edge. It follows from the probability, except at a line where a stake can be returned.
    """
    rates = np.array([strategies[name]["commission"] for name in bets["strategy"].cat.categories], float)
    commission, chance = rates[bets["strategy"].cat.codes], bets["probability"]
    edge = chance * (bets["odds"] - 1) * (1 - commission) - (1 - chance)
    return bets.assign(
        side=labels(np.zeros(len(bets)), [BACK]),
        risk=bets["stake"],
        bookmaker=labels(
            bets["strategy"].cat.codes, [strategies[name]["odds"] for name in bets["strategy"].cat.categories]
        ),
        expected=bets["clv"],
        reference=labels(bets["clv"].notna(), ["", WEAK]),
        placed_at=None,
        settled_at=None,
        commission=commission,
        edge=edge.where(bets["line"].fillna(0.5) % 1 == 0.5),
        matchday=matches["matchday"].to_numpy()[bets["match"].to_numpy(int)],
    )


def from_format_1(run: Run) -> Run:
    """It kept no suspicions, which its tables are enough to find, and no risks, for which they are not."""
    scenarios = dict(_scenarios(run.scenario, ""))
    early = all(scenario.get("betting", {}).get("at") == "early" for scenario in scenarios.values())
    found = suspicions(run.forecast_scores, run.matches, before_close=early)
    committees: dict[str, list[str]] = {}
    for label, scenario in scenarios.items():
        variants = {name: name.removeprefix(label) for name in run.forecast_scores.names if name.startswith(label)}
        for committee, options in scenario.get("committees", {}).items():
            members = [name for name, own in variants.items() if any(_is_variant(own, m) for m in options["members"])]
            committees |= {name: members for name, own in variants.items() if _is_variant(own, committee)}
    run.suspicions.update(found)
    suspect(run, too_good(run.totals), committees)
    return replace(run)  # whose figures are worked out afresh


def _scenarios(scenario: dict[str, Any], label: str) -> Iterator[tuple[str, dict[str, Any]]]:
    """Those of a comparison, each with the label that its names begin with."""
    if "runs" not in scenario:
        yield label, scenario
    for name, inner in scenario.get("runs", {}).items():
        yield from _scenarios(inner, f"{label}{name}: ")


def _is_variant(name: str, base: str) -> bool:
    return name == base or name.startswith(f"{base}[")
