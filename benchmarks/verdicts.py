"""How often the verdict is wrong, and how many bets it needs. The real-league parts need SIMULATOR_TEST_DATA.

python benchmarks/verdicts.py [PART ...]

A verdict needs only totals by matchday. So one replay of many invented leagues serves as that many markets, and one
replay that backs everything serves for thousands of systems. Leaving out the close gives the verdict by results alone.
"""

import os
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import simulator
from simulator.analysis.expected import ExpectedYield, Mean
from simulator.analysis.level import LevelTotals
from simulator.analysis.run import Run
from simulator.analysis.verdicts import MIN_BETS, expectations, reasons_barred, with_verdicts
from simulator.core.bets import SHARP, Bets, labels
from simulator.core.conditions.evaluate import ROUNDING

MARKETS, RECORDS, SYSTEMS = 200, 200, 4000
PICKS: dict[str, Any] = {
    **{name: name for name in ("favourite", "underdog", "home", "draw", "away")},
    "short favourites": {"type": "favourite", "max_odds": 1.6},
    "odds-on": {"type": "favourite", "max_odds": 2},
    "long shots": {"type": "underdog", "min_odds": 5},
    **{f"random {seed}": {"type": "random", "seed": seed} for seed in range(12)},
}
SKILL_FREE = {name: {"pick": pick} for name, pick in PICKS.items()}
RICH = {"bankroll": 1e9, "histories": 0}


def made(level: LevelTotals) -> Mean:
    """The yield of all the bets, doubtful or not."""
    return ExpectedYield.of(replace(level, doubtful_profit=0 * level.bets)).results


def judged(level: LevelTotals) -> pd.DataFrame:
    no = np.zeros(level.bets.shape[1], bool)
    table = expectations(level).assign(
        bets=level.bets.sum(axis=0), suspicious=no, barred=reasons_barred(level, no, no, no)
    )
    return with_verdicts(table.assign(level_yield=made(level).value), [level])


def without_close(level: LevelTotals) -> LevelTotals:
    by_the_close = ("judged", "judged_profit", "expected", "weak", "doubtful", "doubtful_profit")
    return replace(level, **dict.fromkeys(by_the_close, 0 * level.bets))


def by_league(run: Run) -> LevelTotals:
    """[matchday, league, strategy]"""
    bets, league = run.placed, run.matches["league"].cat.codes.to_numpy()
    shape = (len(run.totals.dates), int(league.max()) + 1, len(run.accounts))
    cell = np.ravel_multi_index((bets.matchday, league[bets.match], bets.strategy.codes), shape)
    return LevelTotals.of(
        bets, np.zeros(len(league), bool), lambda values: np.bincount(cell, values, np.prod(shape)).reshape(shape)
    )


def fair_market(strategies: dict[str, Any], **synthetic: Any) -> dict[str, Any]:
    """Four seasons at the true odds, with no margin. `error` scales the noise in the close."""
    data = {"synthetic": {"seasons": 4, "margin": 0, "truth": True, **synthetic}}
    return {"data": data, "betting": RICH | {"odds": "truth", "seasons": "2015-2018"}, "strategies": strategies}


def fair_markets(count: int, error: float) -> Iterator[LevelTotals]:
    """The close is always taken as sharp, since so many leagues together would show it up sooner than one does."""
    for seed in range(0, count, 50):
        leagues = min(50, count - seed)
        level = by_league(simulator.run(fair_market(SKILL_FREE, seed=seed, leagues=leagues, error=error), cache=False))
        yield from (replace(level, weak=0 * level.weak)[:, league] for league in range(leagues))


def stopped_when_ahead(level: LevelTotals) -> LevelTotals:
    """As under a stake rule that stops for good once it has 200 bets and is two standard errors up."""
    bets, profit, squares = (each.cumsum(axis=0) for each in (level.bets, level.profit, level.profit**2))
    ahead = (bets >= MIN_BETS) & (profit > 2 * np.sqrt(squares))
    betting = ahead.cumsum(axis=0) - ahead == 0
    return LevelTotals(**{name: values * betting for name, values in vars(level).items()})


def with_an_edge(markets: list[LevelTotals]) -> int:
    return sum((judged(each)["verdict"] == "edge").any() for each in markets)


def fair() -> None:
    print(f"Of {MARKETS} fair markets with 20 skill-free strategies, those with any edge (by results alone):")
    for error in (0, 1, 3):
        markets = list(fair_markets(MARKETS, error))
        cases = {
            "": markets,
            ", stopping when ahead": list(map(stopped_when_ahead, markets)),
            ", one strategy that stops": [stopped_when_ahead(each[:, [8]]) for each in markets],
        }
        for name, levels in cases.items():
            alone = with_an_edge(list(map(without_close, levels))) if error == 0 else "-"
            print(f"  error {error}{name}: {with_an_edge(levels)} ({alone})", flush=True)


def misled() -> None:
    """The worst case: the prices are true, and the picks follow an error that the close shares."""
    strategies = {"value": {"pick": "value"}, "5%": {"pick": {"type": "value", "min_edge": 0.05}}}
    models = {"early": {"type": "market", "odds": "pinnacle"}}
    for error in (1, 2, 3):
        scenarios = (fair_market(strategies, seed=seed, error=error) | {"models": models} for seed in range(50))
        false = sum((simulator.run(each, cache=False).summary["verdict"] == "edge").any() for each in scenarios)
        print(f"Value picks that share the close's error {error}: an edge in {false} of 50 markets", flush=True)


def planted(pool: Bets, days: int, price: float, chance: float, records: int = RECORDS) -> LevelTotals:
    """[matchday, record]: 20 bets a matchday from a pool, with their prices and the close's chances scaled."""
    random, shape = np.random.default_rng(0), (days, records, 20)
    bets = pool[random.integers(len(pool), size=np.prod(shape))]
    returned = 1 + bets.expected - pool.expected.mean()
    won = random.random(len(bets)) < chance * returned / bets.odds
    odds, expected = price * bets.odds, price * returned - 1
    bets = replace(
        bets, odds=odds, expected=expected, level_profit=won * odds - 1, reference=labels(np.zeros(len(bets)), [SHARP])
    )
    return LevelTotals.of(
        bets, np.zeros(pool.match.max() + 1, bool), lambda values: values.reshape(shape).sum(axis=2) * 1.0
    )


def near_evens() -> Bets:
    """Home bets whose prices scatter around the close about as real ones do."""
    home = {"home": {"pick": {"type": "home", "min_odds": 1.7, "max_odds": 2.5}}}
    return simulator.run(fair_market(home, leagues=20, error=2), cache=False).placed


def found(records: LevelTotals) -> float:
    """The share of the records that get `edge`, each judged alone."""
    return float(np.mean([judged(records[:, [at]])["verdict"].item() == "edge" for at in range(records.bets.shape[1])]))


def bets_needed(records: LevelTotals) -> int:
    """The fewest, to within 6%, on which nine records in ten get `edge`."""
    low, high = 9, len(records.bets)
    while high > max(1.06 * low, low + 1):
        days = round(np.sqrt(low * high))
        hopeful = (expectations(records[:days])["expected_yield_low"] > 0).mean() >= 0.9  # which is quicker to see
        low, high = (low, days) if hopeful and found(records[:days]) >= 0.9 else (days, high)
    return int(records.bets[:high, 0].sum())


def power() -> None:
    pool = near_evens()
    cases = {
        "4% in the early prices": (1.04, 1),
        "4% that a fair close does not see": (1, 1.04),
        "4% that the close does not see, at a margin of 2.5%": (0.975, 1.04 / 0.975),
        "7% that a fair close does not see": (1, 1.07),
    }
    print("Bets on which an edge is found nine times in ten (by results alone):")
    for name, (price, chance) in cases.items():
        records = planted(pool, round(1.6 / (price * chance - 1) ** 2), price, chance)
        ours, alone = bets_needed(records), bets_needed(without_close(records))
        print(f"  {name}: {ours:,} ({alone:,}), a ratio of {ours / alone:.2f}", flush=True)


def real(strategies: dict[str, Any], **more: Any) -> dict[str, Any]:
    folder = Path(os.environ["SIMULATOR_TEST_DATA"]) / "data" / "football-data"
    files = [str(folder / f"{year:02}{year + 1:02}") for year in range(10, 25)]
    return {"data": {"files": files}, "betting": RICH | {"seasons": "2012-2024"}, "strategies": strategies, **more}


def skill_free() -> None:
    names = ("favourite", "underdog", "home", "draw", "away", "random 0")
    run = simulator.run(real({name: SKILL_FREE[name] | {"odds": "bet365"} for name in names}))
    level = by_league(run)
    print("Skill-free records of one league and three seasons at bet365 that are losing (by results alone):")
    for first in (2013, 2016, 2019, 2022):
        days = (first <= run.totals.seasons) & (run.totals.seasons < first + 3)
        records = LevelTotals(**{name: each[days].reshape(days.sum(), -1) for name, each in vars(level).items()})
        records = records[:, records.bets.sum(axis=0) >= MIN_BETS]
        ours, alone = ((judged(each)["verdict"] == "losing").sum() for each in (records, without_close(records)))
        print(f"  from {first}: {ours} of {records.bets.shape[1]} ({alone})", flush=True)


def random_systems(features: pd.DataFrame) -> Iterator[tuple[str, str, list[tuple[str, str, float]]]]:
    """Prices, a selection, and two conditions on features. One in four also asks for value by Pinnacle's early price.

    `features` are those of the seasons that the systems are judged on.
    """
    random, cuts = np.random.default_rng(0), features.loc[:, features.std() > 0].quantile(np.arange(1, 10) / 10)
    for _ in range(SYSTEMS):
        conditions = []
        for name in random.choice(cuts.columns, 2):
            tenths, sign = random.integers(5), random.choice(["<=", ">="])
            conditions.append((name, sign, float(f"{cuts[name].iloc[tenths if sign == '<=' else 8 - tenths]:.4g}")))
        if random.random() < 0.25:
            conditions.append(("edge", ">=", random.choice([0, 0.01, 0.02, 0.03])))
        yield random.choice(["bet365", "best"]), random.choice(["home", "draw", "away"]), conditions


def systems() -> None:
    models = {"early": {"type": "market", "odds": "pinnacle"}}
    everything = {odds: {"pick": "all", "odds": odds, "forecast": "early"} for odds in ("bet365", "best")}
    scenario = real(everything, models=models)
    run, features = simulator.run(scenario), simulator.features(scenario).query("2012 <= season <= 2024")
    features = features.loc[:, ~features.columns.str.contains("xg")]  # these files have none
    assert features["home"].tolist() == run.matches["home"].tolist()
    drawn, placed, days = (
        list(random_systems(features[features["season"] <= 2018].iloc[:, 5:])),
        run.placed,
        len(run.totals.dates),
    )
    # `where` does not see the neutral numbers that models get.
    read = {name for *_, conditions in drawn for name, _, _ in conditions} - {"edge"}
    features = simulator.features(real({name: {"where": f"known({name})"} for name in sorted(read)}))
    features = features.query("2012 <= season <= 2024")
    pools = {
        key: placed[(placed.strategy == key[0]) & (placed.selection == key[1])] for key in {each[:2] for each in drawn}
    }
    columns = []
    for odds, selection, conditions in drawn:
        bets = pools[odds, selection]
        for name, sign, cut in conditions:
            values = bets.probability * bets.odds - 1 if name == "edge" else features[name].to_numpy()[bets.match]
            bets = bets[values <= cut + ROUNDING if sign == "<=" else values >= cut - ROUNDING]
        total = partial(np.bincount, bets.matchday, minlength=days)
        columns.append(vars(LevelTotals.of(bets, np.zeros(len(features), bool), total)))
    level = LevelTotals(**{name: np.column_stack([each[name] for each in columns]) * 1.0 for name in columns[0]})

    written = {
        str(at): everything[odds]
        | {"where": " and ".join([f"selection == '{selection}'", *(f"{a} {b} {c}" for a, b, c in conditions)])}
        for at, (odds, selection, conditions) in enumerate(drawn[:10])
    }
    replayed = simulator.run(real(written, models=models)).totals.level
    same = np.isclose(replayed.profit, level.profit[:, :10]).all(axis=0)
    assert same.all(), f"the short cut differs from `where` for {[drawn[at] for at in np.flatnonzero(~same)]}"
    for last, end in ((2015, 2018), (2018, 2024)):
        print(f"Judged on 2012-{last} and followed through {last + 1}-{end}:")
        followed(level[run.totals.seasons <= last], level[(last < run.totals.seasons) & (run.totals.seasons <= end)])


def followed(before: LevelTotals, after: LevelTotals) -> None:
    enough = np.minimum(before.bets.sum(axis=0), after.bets.sum(axis=0)) >= MIN_BETS
    before, after = before[:, enough], after[:, enough]
    table, (later, luck) = judged(before), made(after)
    ours, plain = (np.sqrt(np.mean((table[each] - later) ** 2 - luck)) for each in ("expected_yield", "level_yield"))
    print(f"  {len(table):,} systems. Error net of luck: {ours:.2%}, and {plain:.2%} by yield: {ours / plain:.0%}")
    end = np.where(later < table["expected_yield"], table["expected_yield_low"], table["expected_yield_high"])
    reach = np.hypot(end - table["expected_yield"], 1.96 * np.sqrt(luck))
    print(
        f"  The interval, widened by the later luck, holds {(abs(later - table['expected_yield']) <= reach).mean():.1%}"
    )
    groups = {name: table["verdict"] == name for name in ("edge", "unclear", "losing")}
    for name, rows in (groups | {"level yield's interval above zero": table["level_yield_low"] > 0}).items():
        if rows.any():
            pooled = LevelTotals(**{key: each[:, rows].sum(axis=1, keepdims=True) for key, each in vars(after).items()})
            (value,), (variance,) = made(pooled)
            print(
                f"  {name}: {rows.sum():,}, expected {table['expected_yield'][rows].mean():+.1%}. Later "
                f"{later[rows].mean():+.1%} each, and {value:+.1%} ± {1.96 * np.sqrt(variance):.1%} on all their bets"
            )


PARTS = {each.__name__: each for each in (fair, misled, power, skill_free, systems)}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
