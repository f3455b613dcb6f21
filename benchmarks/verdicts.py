"""How often the verdict is `edge`: where no strategy has one, and where one is planted.

python benchmarks/verdicts.py [MARKETS]
"""

import sys
from typing import Any

import pandas as pd

import simulator

PICKS: dict[str, Any] = {
    **{name: name for name in ("favourite", "underdog", "home", "draw", "away")},
    "short favourites": {"type": "favourite", "max_odds": 1.6},
    "odds-on": {"type": "favourite", "max_odds": 2},
    "long shots": {"type": "underdog", "min_odds": 5},
    **{f"random {seed}": {"type": "random", "seed": seed} for seed in range(7)},
}
FLAT = {"type": "flat", "amount": 1}
SKILL_FREE = {name: {"pick": pick, "stake": FLAT} for name, pick in PICKS.items()} | {
    "martingale": {"pick": "favourite", "stake": "martingale"},
    "martingale on short favourites": {"pick": PICKS["short favourites"], "stake": "martingale"},
    "fibonacci on draws": {"pick": "draw", "stake": "fibonacci"},
    "percent": {"pick": {"type": "random", "seed": 7}, "stake": {"type": "percent", "fraction": 0.01}},
    "to win": {"pick": {"type": "random", "seed": 8}, "stake": {"type": "to-win", "amount": 1}},
}
NEAR_EVEN = {"type": "home", "min_odds": 1.7, "max_odds": 2.5}


def market(seed: int, strategies: dict[str, Any], **synthetic: Any) -> pd.DataFrame:
    scenario = {
        "data": {"synthetic": {"seed": seed, "margin": 0, "error": 0, "truth": True, **synthetic}},
        "betting": {"odds": "truth", "bankroll": 1000, "histories": 0},
        "strategies": strategies,
    }
    return simulator.run(scenario, cache=False).summary


def fair(seed: int, seasons: int = 6) -> pd.DataFrame:
    """Twenty strategies without skill, at true odds with no margin."""
    return market(seed, SKILL_FREE, seasons=seasons)


def planted(seed: int) -> pd.DataFrame:
    """One of the twenty gets prices 5% too long, on about 10,000 bets at near-even odds."""
    lucky = {"pick": NEAR_EVEN, "stake": FLAT, "odds": "bet365"}
    return market(seed, SKILL_FREE | {"home": lucky}, edge=0.05, leagues=11, seasons=6).loc[["home"]]


def main(markets: int) -> None:
    runs = [fair(seed) for seed in range(markets)]
    false = sum((run["verdict"] == "edge").any() for run in runs)
    alone = sum((run["level_yield_low"] > 0).any() for run in runs)
    every = pd.concat(runs).query("bets >= 200")
    covered = ((every["level_yield_low"] <= 0) & (every["level_yield_high"] >= 0)).mean()
    print(f"No skill: an edge in {false} of {markets} markets ({alone} without the correction).")
    print(f"The 95% interval holds the true yield in {covered:.1%} of {len(every):,} strategies.", flush=True)
    found = pd.concat(planted(seed) for seed in range(markets, markets + markets // 2))
    edges = (found["verdict"] == "edge").sum()
    print(f"Planted edge: found in {edges} of {len(found)} markets, on {found['bets'].mean():,.0f} bets on average.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 200)
