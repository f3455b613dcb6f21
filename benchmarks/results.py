"""Every figure of docs/results.md, as Markdown tables.

python benchmarks/results.py [FOLDER] [--seasons 2019-2024] [--later 2025-2026] [--sources FOLDER]
"""

import argparse
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import simulator
from simulator.analysis.bootstrap import Bootstrap
from simulator.analysis.forecasts import OUTCOMES, log_loss, rps
from simulator.analysis.run import Run
from simulator.data.load import load
from simulator.data.options import DataOptions

KEY = ["date", "league", "home"]
PINNACLE = {"betting.closing": "pinnacle", "models.sharpest.odds": "pinnacle"}
MULTIPLICATIVE = [f"multiplicative_{outcome}" for outcome in OUTCOMES]
RIVALS = ["closing-line", "buchdahl"]
BIG_FIVE = ["D1", "E0", "F1", "I1", "SP1"]
VALUE = {"forecast": "closing-line", "pick": {"type": "value", "min_edge": 0.02, "max_odds": 10, "outcomes": "all"}}
SPI = {"p_home": "prob1", "p_draw": "probtie", "p_away": "prob2"}
# At prices that one account can get.
ONE_ACCOUNT = {
    "strategies.at-bet365": VALUE | {"odds": "bet365"},
    "strategies.on-the-exchange": VALUE | {"odds": "betfair-exchange", "commission": 0.02},
    "strategies.on-the-exchange-at-5": VALUE | {"odds": "betfair-exchange", "commission": 0.05},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="default: SIMULATOR_TEST_DATA/data/football-data")
    parser.add_argument("--seasons", default="2019-2024", help="scored against Pinnacle's close")
    parser.add_argument("--later", default="2025-2026", help="scored against the sharpest close there is")
    parser.add_argument("--sources", help="holds understat/ and fivethirtyeight/; default: sources, beside the folder")
    options = parser.parse_args()
    if not options.folder and "SIMULATOR_TEST_DATA" not in os.environ:
        parser.error("name the folder of season files, or set SIMULATOR_TEST_DATA")
    folder = options.folder or Path(os.environ["SIMULATOR_TEST_DATA"]) / "data" / "football-data"
    sources = Path(options.sources or Path(folder).parent / "sources")
    with_xg = {"data.join": [{"files": str(sources / "understat/big5_2014_2025.csv")}]}
    prices = prices_of(folder)

    def run(scenario: str, changes: dict[str, Any], seasons: str = options.seasons) -> Run:
        return simulator.run(scenario, data=folder, set=changes | {"betting.seasons": seasons, "betting.histories": 0})

    full = run("beat-the-close", PINNACLE | ONE_ACCOUNT)
    no_odds = run("no-odds", {"betting.closing": "pinnacle", "models.dixon-coles": {"type": "dixon-coles"}})
    bets = [bets_of(full, prices), bets_of(no_odds, prices, "value", "no-odds")]
    for name, changes in (("without Pinnacle", {"features.prices.ignore": ["pinnacle"]}), ("with xG", with_xg)):
        bets.append(bets_of(run("beat-the-close", PINNACLE | changes), prices, "closing-line", name))
    show_bets(pd.concat(bets).query("pinnacle"))
    plain = forecasts_of(no_odds, prices)
    show_forecasts(pd.concat([forecasts_of(full, prices), plain]).query("pinnacle"))
    spi = {"type": "file", "path": str(sources / "fivethirtyeight/spi_played_union.csv"), "columns": SPI}
    joined_xg = run("no-odds", {"betting.closing": "pinnacle", "models.fivethirtyeight": spi} | with_xg)
    show_xg(forecasts_of(joined_xg, prices).query("pinnacle"), plain.query("pinnacle"))
    later = run("beat-the-close", {}, options.later)
    show("Later seasons", bets_of(later, prices).groupby(["season", "strategy"]), money)


def prices_of(folder: str | Path) -> pd.DataFrame:
    """For each match: whether Pinnacle priced it early and at the close, and whether the best prices are a sure bet."""
    data = load(DataOptions(files=folder))
    early, close = data.early.odds("pinnacle"), data.closing.odds("pinnacle")
    table = pd.DataFrame({name: getattr(data, name) for name in KEY})
    table["pinnacle"] = data.played & np.isfinite(early + close).all(axis=1)
    table["sure"] = (1 / data.early.odds("best")).sum(axis=1) < 1
    table[MULTIPLICATIVE] = simulator.devig(close, "multiplicative")
    return table


def joined(rows: pd.DataFrame, run: Run, prices: pd.DataFrame) -> pd.DataFrame:
    rows = rows.assign(matchday=run.matches["matchday"].to_numpy()[rows["match"]])
    return rows.astype({"league": str, "home": str}).merge(prices, on=KEY, validate="m:1")


def bets_of(run: Run, prices: pd.DataFrame, only: str = "", name: str = "") -> pd.DataFrame:
    bets = joined(run.bets.astype({"strategy": str}).query("result != 'void'"), run, prices)
    chosen = bets["selection"].to_numpy(object)[:, None] == np.array(OUTCOMES, object)
    bets["multiplicative"] = (bets[MULTIPLICATIVE] * chosen).sum(axis=1) * bets["odds"] - 1
    return bets[bets["strategy"] == only].assign(strategy=name) if only else bets


def forecasts_of(run: Run, prices: pd.DataFrame) -> pd.DataFrame:
    board, rows = run.forecast_scores, run.forecasts.astype({"forecaster": str})
    at = rows["match"].to_numpy(), run.forecasts["forecaster"].cat.codes.to_numpy()
    scores = {"rps": board.scores(rps), "gap": board.gaps(rps), "log_loss": board.scores(log_loss)}
    return joined(rows.assign(**{name: values[at] for name, values in scores.items()}), run, prices)


def show_bets(bets: pd.DataFrame) -> None:
    main = bets[bets["market"] == "1x2"]
    show("1X2", main.groupby(["strategy"]), money)
    show("Totals and handicaps", bets[bets["market"] != "1x2"].groupby(["strategy"]), money)
    judged = [
        rows.assign(matches=matches, devig=method, clv=rows[column])
        for matches, rows in (("all", main), ("no sure bets", main[~main["sure"]]))
        for method, column in (("power", "clv"), ("multiplicative", "multiplicative"))
    ]
    both = pd.concat(judged)
    rivals = both[both["strategy"].isin([*RIVALS, "without Pinnacle"])]
    show("Margins and sure bets", rivals.groupby(["matches", "devig", "strategy"]), money)
    show("Closing-line profit, as a multiple of Buchdahl's", both.groupby(["matches", "devig"]), multiple)
    ours = main[main["strategy"] == "closing-line"]
    show("Claimed edge by weekday", ours.assign(weekday=ours["date"].dt.strftime("%u %A")).groupby(["weekday"]), claims)
    for key in ("season", "league"):
        show(f"By {key}", main[main["strategy"].isin(RIVALS)].groupby([key, "strategy"]), money)


def show_forecasts(rows: pd.DataFrame) -> None:
    show("Forecasts", rows.groupby(["forecaster"]), scores)
    pair = rows.pivot_table("log_loss", ["matchday", "match"], "forecaster").reset_index()
    gain = estimate(pair.assign(gain=pair["closing-line"] - pair["sharpest"]), "gain", "+.5f")
    print(f"\nLog loss, closing-line less Pinnacle's early prices: {gain}")
    for key in ("season", "league"):
        show(f"no-odds by {key}", rows.query("forecaster == 'panel'").groupby([key]), scores)


def show_xg(rows: pd.DataFrame, plain: pd.DataFrame) -> None:
    panels = pd.concat([plain.assign(xG="no"), rows.assign(xG="yes")]).query("forecaster == 'panel'")
    show("The five big leagues", panels[panels["league"].isin(BIG_FIVE)].groupby(["xG"]), scores)
    pair = rows.pivot_table("gap", ["matchday", "league", "match"], "forecaster")[["panel", "fivethirtyeight"]]
    pair = pair.dropna().reset_index().assign(lead=lambda both: both["panel"] - both["fivethirtyeight"])
    both = pd.concat([pair.assign(leagues="all"), pair[pair["league"].isin(BIG_FIVE)].assign(leagues="big five")])
    show("RPS gaps beside FiveThirtyEight", both.groupby(["leagues"]), beside_spi)


def beside_spi(rows: pd.DataFrame) -> dict[str, str]:
    gaps = {name: f"{rows[name].mean():+.5f}" for name in ("panel", "fivethirtyeight")}
    return {"matches": f"{len(rows):,}", **gaps, "difference": estimate(rows, "lead", "+.5f")}


def claims(bets: pd.DataFrame) -> dict[str, str]:
    bets = bets.assign(edge=bets["probability"] * bets["odds"] - 1)
    figures = {"bets": f"{len(bets):,}", "claimed": f"{bets['edge'].mean():+.1%}", "CLV": f"{bets['clv'].mean():+.1%}"}
    return figures | {"difference": estimate(bets.assign(short=bets["clv"] - bets["edge"]), "short", "+.1%")}


def money(bets: pd.DataFrame) -> dict[str, str]:
    return {
        "bets": f"{len(bets):,}",
        "CLV": estimate(bets, "clv", "+.1%"),
        "closing-line profit": str(round(bets["clv"].sum())) if bets["clv"].notna().any() else "",
        "yield": estimate(bets, "level_profit", "+.1%"),
    }


def multiple(bets: pd.DataFrame) -> dict[str, str]:
    totals = bets.pivot_table("clv", "matchday", "strategy", "sum", fill_value=0)
    return {"multiple": ratio(totals["closing-line"], totals["buchdahl"], ".2f")}


def scores(rows: pd.DataFrame) -> dict[str, str]:
    means = {"RPS": f"{rows['rps'].mean():.4f}", "log loss": f"{rows['log_loss'].mean():.4f}"}
    return {"matches": f"{len(rows):,}", **means, "RPS gap": estimate(rows, "gap", "+.5f")}


def estimate(rows: pd.DataFrame, column: str, form: str) -> str:
    totals = rows.groupby("matchday")[column]
    return ratio(totals.sum(), totals.count(), form)


def ratio(top: "pd.Series[Any]", bottom: "pd.Series[Any]", form: str) -> str:
    """Σ top / Σ bottom over the matchdays, with its 95% interval."""
    if not bottom.sum():
        return ""
    (low,), (high,) = Bootstrap(len(top)).interval(*(each.to_numpy(float)[:, None] for each in (top, bottom)))
    interval = "" if np.isnan(low) else f" ({low:{form}} to {high:{form}})"
    return f"{top.sum() / bottom.sum():{form}}{interval}"


def show(title: str, groups: Any, figures: Callable[[pd.DataFrame], dict[str, str]]) -> None:
    rows = [dict(zip(groups.keys, key, strict=True)) | figures(group) for key, group in groups]
    print(f"\n## {title}\n")
    for cells in [rows[0], ["---"] * len(rows[0]), *(row.values() for row in rows)] if rows else ():
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)


if __name__ == "__main__":
    main()
