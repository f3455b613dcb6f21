"""The figures of docs/models/goals.md, as Markdown tables.

SIMULATOR_TEST_DATA=... python benchmarks/goals.py [peer] [scores] [nations]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from backtests import GOALS
from stopwatch import BIG_FIVE, archive, as_frame, files, matches, replayed

import simulator
from simulator_plugins.goals.models import DISTRIBUTIONS

# penaltyblog's class, its last parameters as our shape, and at how many dates its fit is timed.
PEERS: dict[str, tuple[str, Callable[[np.ndarray], list[float]], int]] = {
    "poisson": ("PoissonGoalsModel", lambda last: [], 30),
    "dixon-coles": ("DixonColesGoalModel", lambda last: [last[-1]], 30),
    "bivariate-poisson": ("BivariatePoissonGoalModel", lambda last: [last[-1]], 10),
    "negative-binomial": ("NegativeBinomialGoalModel", lambda last: [-np.log(last[-1])], 10),
    "zero-inflated": ("ZeroInflatedPoissonGoalsModel", lambda last: [np.log(last[-1] / (1 - last[-1]))], 30),
    "weibull-count": ("WeibullCopulaGoalsModel", lambda last: [np.log(last[-2]), last[-1]], 2),
}
TRUSTED_RATE = 1.5  # above it, penaltyblog's Weibull counts of shape 1 drift from the Poisson counts they should be
SOURCES = archive().parent / "sources"


def cpu_seconds(job: Callable[..., Any], *arguments: Any) -> tuple[float, Any]:
    start = time.process_time()
    result = job(*arguments)
    return time.process_time() - start, result


def peer() -> None:
    """Our whole replay beside penaltyblog's fits alone, which are timed at evenly spaced dates and scaled to all."""
    import penaltyblog as pb

    def fitted(kind: str, past: pd.DataFrame) -> Any:
        columns = (past[name].to_numpy(copy=True) for name in ("home_goals", "away_goals", "home", "away"))
        model = getattr(pb.models, kind)(*columns, pb.models.dixon_coles_weights(past["date"], 0.002))
        model.fit()
        return model

    data = matches(["E0"], 2014, 2023)
    table = as_frame(data)
    dates = table.loc[table["season"] >= 2019, "date"].unique()
    print(
        "| model | log likelihood | penaltyblog's | largest gap | replay | penaltyblog | ratio |\n" + "| --- " * 7 + "|"
    )
    for name, (kind, shape_of, count) in PEERS.items():
        ours = min(cpu_seconds(replayed, GOALS | {"models": {"goals": name}}, data)[0] for _ in range(2))
        windows = [table[table["date"] < date].tail(1900) for date in dates[:: -len(dates) // count]]
        fits = [cpu_seconds(fitted, kind, window) for window in windows]
        theirs, model = len(dates) * np.mean([seconds for seconds, _ in fits]), fits[0][1]
        ours_said, theirs_said, fastest = chances(name, model, shape_of(model.params_array))
        likelihood, gap = (
            model.weights @ np.log(ours_said),
            np.abs(ours_said - theirs_said)[fastest < TRUSTED_RATE].max(),
        )
        assert gap < 1e-5, (name, gap)
        cells = f"{likelihood:.3f} | {model.loglikelihood:.3f} | {gap:.0e} | "
        cells += f"{ours:.2f} s | {theirs:,.0f} s | {theirs / ours:.0f}×"
        print(f"| `{name}` | {cells} |", flush=True)


def chances(name: str, model: Any, shape: list[float]) -> np.ndarray:
    """Of each score that came, by our grids and penaltyblog's at its fitted parameters; and the higher rate."""
    (attack, defence), home, away = (
        model.params_array[: 2 * model.n_teams].reshape(2, -1),
        model.home_idx,
        model.away_idx,
    )
    advantage = model.params_array[2 * model.n_teams]
    rates = np.exp([advantage + attack[home] + defence[away], attack[away] + defence[home]])
    grid = DISTRIBUTIONS[name].grid(rates, np.array(shape))
    played = zip(grid, model.teams[home], model.teams[away], model.goals_home, model.goals_away, strict=True)
    both = [(ours[h, a], model.predict(one, other).grid[h, a]) for ours, one, other, h, a in played]
    return np.vstack([np.transpose(both), rates.max(axis=0)])


def scores() -> None:
    variants = {"uncertainty: true": {"uncertainty": True}, "target: blend": {"target": "blend"}}
    variants |= {"target: xg": {"target": "xg"}, "features: [strength_diff]": {"features": ["strength_diff"]}}
    models: dict[str, Any] = {name: name for name in DISTRIBUTIONS}
    models |= {f"variant{at}": {"type": "dixon-coles", **each} for at, each in enumerate(variants.values())}
    models["regressor"] = {"type": "least-squares", "totals": True}
    data = {"files": files(BIG_FIVE, 2014, 2024), "join": [{"files": str(SOURCES / "understat/big5_2014_2025.csv")}]}
    betting = {"seasons": "2019-2024", "warmup": 0, "markets": ["totals"]}
    run = simulator.run({"data": data, "betting": betting, "models": models})
    exact, totals = (run.goal_scores.xs(market, level="market") for market in ("exact score", "totals"))
    print(f"{exact['matches'].min():,} matches\n\n| model | exact score | over 2.5 | RPS |\n" + "| --- " * 4 + "|")
    for name, label in zip(models, [*DISTRIBUTIONS, *variants, "least-squares, totals: true"], strict=True):
        losses = f"{exact['log_loss'][name]:.4f} | {totals['log_loss'][name]:.4f}"
        print(f"| `{label}` | {losses} | {run.scores['rps'][name]:.4f} |")
    losses = f"{exact['market_log_loss'].iloc[0]:.4f} | {totals['market_log_loss'].iloc[0]:.4f}"
    print(f"| the closing market | {losses} | {run.scores['market_rps'].iloc[0]:.4f} |")


def nations() -> None:
    """The forecast less what happened, in home minus away: as chances against +1, 0 or −1, and in goals."""
    results = SOURCES / "assorted/martj42-results.csv"
    models = {name: name for name in ("dixon-coles", "elo", "pi-ratings", "tsk")}
    models["long"] = {"type": "dixon-coles", "window": None, "decay": 0.001}  # type: ignore[assignment]
    run = simulator.run({"data": {"files": str(results)}, "betting": {"seasons": "2018-2026"}, "models": models})
    venues = pd.read_csv(results).rename(columns={"home_team": "home", "away_team": "away"})
    rows = run.forecasts.join(run.matches[["home_goals", "away_goals"]].astype(float), on="match")
    rows = rows.astype({"date": str, "home": str, "away": str}).merge(venues[["date", "home", "away", "neutral"]])
    margin = rows["home_goals"] - rows["away_goals"]
    rows = rows.assign(chances=rows["p_home"] - rows["p_away"] - np.sign(margin), goals=rows["score"] - margin)
    print(
        rows.groupby(["forecaster", "neutral"], observed=True)[["chances", "goals"]]
        .agg(["mean", "sem", "count"])
        .round(3)
    )
    print(run.scores[["matches", "rps"]].round(4))


if __name__ == "__main__":
    for job in sys.argv[1:] or ("peer", "scores", "nations"):
        {"peer": peer, "scores": scores, "nations": nations}[job]()
