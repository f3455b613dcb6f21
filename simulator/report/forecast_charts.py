"""Charts of how good the forecasts were."""

import numpy as np

from ..analysis.forecasts import ForecastScores, rps
from ..core.arrays import Dates
from .plots import GREY, Chart, axis, days, line, percent_axis, thinned
from .series import SeriesStyle

MARKET = SeriesStyle("the market", GREY, "3,3")
FEWEST = 20  # probabilities behind a point


def calibration(scores: ForecastScores, styles: list[SeriesStyle]) -> Chart:
    said = {style: scores.said[:, style.column] for style in styles}
    if np.isfinite(scores.market).any():
        said[MARKET] = scores.market[:, 0]
    data = []
    for style, probabilities in said.items():
        tenths = scores.calibration(probabilities).query(f"count >= {FEWEST}")
        sizes = [f"{count:,} probabilities" for count in tenths["count"]]
        data.append(line(style, tenths["said"].round(4).tolist(), tenths["came"], mode="lines+markers", text=sizes))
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


def skill(scores: ForecastScores, dates: Dates, styles: list[SeriesStyle]) -> Chart:
    at, ahead = thinned(len(dates)), -scores.by_matchday(scores.gaps(rps)[:, [style.column for style in styles]])[0]
    data = [line(style, days(dates[at]), sums.cumsum()[at]) for style, sums in zip(styles, ahead.T, strict=True)]
    return Chart("Skill against the market", data, {"yaxis": axis("Market's RPS less own, summed", ".2f")}, styles)
