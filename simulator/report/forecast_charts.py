"""Charts of how good the forecasts were."""

import numpy as np

from ..analysis.forecasts import Scoreboard, rps
from ..core.arrays import Dates
from .plots import GREY, Chart, axis, days, line, percent_axis, thinned
from .spotlight import Pen

MARKET = Pen("the market", GREY, "3,3")
FEWEST = 20  # probabilities behind a point


def calibration(board: Scoreboard, pens: list[Pen]) -> Chart:
    said = {pen: board.said[:, pen.column] for pen in pens}
    if np.isfinite(board.market).any():
        said[MARKET] = board.market[:, 0]
    data = []
    for pen, probabilities in said.items():
        tenths = board.calibration(probabilities).query(f"count >= {FEWEST}")
        sizes = [f"{count:,} probabilities" for count in tenths["count"]]
        data.append(line(pen, tenths["said"].round(4).tolist(), tenths["came"], mode="lines+markers", text=sizes))
    ideal = {
        "type": "line",
        "x0": 0,
        "y0": 0,
        "x1": 1,
        "y1": 1,
        "layer": "below",
        "line": {"color": "#ccc", "width": 1},
    }
    layout = {
        "xaxis": percent_axis("Probability given", range=[0, 1]),
        "yaxis": percent_axis("How often it happened", range=[0, 1]),
        "shapes": [ideal],
    }
    return Chart("Calibration", data, layout, list(said))


def skill(board: Scoreboard, dates: Dates, pens: list[Pen]) -> Chart:
    at, ahead = thinned(len(dates)), -board.by_matchday(board.gaps(rps)[:, [pen.column for pen in pens]])[0]
    data = [line(pen, days(dates[at]), sums.cumsum()[at]) for pen, sums in zip(pens, ahead.T, strict=True)]
    return Chart("Skill against the market", data, {"yaxis": axis("Market's RPS less own, summed", ".2f")}, pens)
