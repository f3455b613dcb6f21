from dataclasses import replace

import pandas as pd
import pytest

import simulator
from simulator.core.dataset import Note

BOLD, BREAKOUT = "<b>x", "</script><img src=x onerror=alert(1)>"
WHEN = {"date": "2016-08-01", "league": BOLD, "season": 2016}


@pytest.fixture(scope="session")
def hostile():
    """A sweep with markup in every kind of name, and explanations of every shape."""
    scenario = {
        "name": BREAKOUT,
        "data": {"synthetic": {"seasons": 4, "teams": 12}},
        "betting": {"odds": "bet365"},
        "models": {BOLD: {"type": "market", "odds": "pinnacle"}, BREAKOUT: {"type": "base-rates"}},
        "strategies": {
            BOLD: {"pick": "home", "stake": {"type": "flat", "amount": 1}},
            BREAKOUT: {"pick": "underdog", "stake": {"type": "flat", "amount": 300}},
            "idle": {"pick": {"type": "home", "min_odds": 900}},
            "swept": {"forecast": BREAKOUT},
        },
        "sweep": {"strategies.swept.pick.min_edge": [0, 0.2], "betting.odds": ["bet365", "best"]},
    }
    run = simulator.sweep(scenario, cache=False)
    explain = [
        WHEN | {"weights": {BOLD: 0.4, BREAKOUT: 0.6}},
        WHEN | {"weights": [1, None], "rules": "one", "ranking": [{"merit": None}], "settings": 3, "season": [1]},
        WHEN | {"weights": {"a": "much"}, "rules": [{"a": 1}], "ranking": [{"feature": 1, "merit": 0}], "date": None},
        WHEN | {"rules": [BREAKOUT], "ranking": [{"feature": BOLD, "merit": 0.2, "used": True}], "settings": {BOLD: 1}},
    ]
    league = pd.Categorical([BOLD] * len(run.bets))
    return replace(
        run,
        bets=run.bets.assign(league=league, home=league),
        matches=run.matches.assign(league=BOLD),
        variants=run.variants.replace({"best": BOLD}),
        explain={BOLD: explain},
        notes=[Note("name", "/home/someone/data/E0.csv", 3, f"{BOLD} v {BREAKOUT}")],
    )
