"""Charts of what the strategies won and lost."""

import numpy as np
import pandas as pd

from ..analysis.daily import Daily
from ..analysis.ruin import Risk
from .figures import share
from .plots import GREY, Chart, Json, axis, band, days, line, listed, percent_axis, text, thinned
from .spotlight import COLOURS, Pen

SMALL = 210  # the height of a chart that is one of a set
VERDICTS = {"unclear": (GREY, "circle-open"), "losing": (COLOURS[1], "x"), "edge": (COLOURS[0], "diamond")}


def bankrolls(daily: Daily, pens: list[Pen]) -> Chart:
    """The two panels share their dates, so that zooming one zooms both."""
    (balance, drawdown), at = daily.path, thinned(len(daily.dates))
    dates, data = days(daily.dates[at]), []
    if balance.shape[1] > len(pens):
        low, high = np.quantile(balance[at], [0.05, 0.95], axis=1) / 100
        data += band(dates, low, high, GREY)
    deepest = np.maximum.reduceat(drawdown, np.r_[0, at[:-1] + 1])  # thinning must not hide a fall
    for pen in pens:
        data.append(line(pen, dates, balance[at, pen.column] / 100))
        data.append(line(pen, dates, -deepest[:, pen.column], yaxis="y2"))
    soared = any(balance[:, pen.column].max() > 30 * daily.start[pen.column] for pen in pens)
    scale = {"type": "log"} if soared else {"rangemode": "tozero"}
    layout = {
        "height": 500,
        "xaxis": {"anchor": "y2"},
        "yaxis": axis("Bankroll" + " (log scale)" * soared, ",.2f", domain=[0.33, 1], **scale),
        "yaxis2": percent_axis("Drawdown", domain=[0, 0.27]),
    }
    return Chart("Bankroll and drawdown", data, layout, pens)


def intervals(summary: pd.DataFrame, pens: list[Pen], figure: str, title: str) -> Chart:
    rows = summary.iloc[[pen.column for pen in pens]]
    data: list[Json] = []
    value, low, high = (listed(rows[figure + end]) for end in ("", "_low", "_high"))
    for at, pen in enumerate(pens):
        trace: Json = {"y": [at], "x": [value[at]], "mode": "markers", "name": "", "hoverinfo": "x"}
        ends: Json = {
            "y": [at, at],
            "x": [low[at], high[at]],
            "mode": "lines",
            "line": {"color": pen.colour, "width": 3},
        }
        data += [trace | ends, trace | {"marker": {"color": pen.colour, "size": 11}}]
    label = {"xref": "paper", "x": 0, "xanchor": "left", "yshift": 16, "showarrow": False, "bgcolor": "#ffffffc0"}
    layout = {
        "height": 60 + 44 * len(pens),
        "xaxis": percent_axis(rangemode="tozero"),
        "yaxis": {"visible": False, "range": [len(pens) - 0.6, -0.7], "fixedrange": True},
        "annotations": [label | {"y": at, "text": text(pen.name, 46)} for at, pen in enumerate(pens)],
    }
    return Chart(title, data, layout)


def funnel(summary: pd.DataFrame) -> Chart:
    data: list[Json] = []
    for verdict, (colour, symbol) in VERDICTS.items():
        rows = summary[(summary["verdict"] == verdict) & (summary["bets"] > 0)]
        points = {"x": rows["bets"].tolist(), "y": listed(rows["level_yield"]), "text": list(map(text, rows.index))}
        data.append(points | {"mode": "markers", "name": verdict, "marker": {"color": colour, "symbol": symbol}})
    layout = {
        "xaxis": axis("Bets", ",", rangemode="tozero"),
        "yaxis": percent_axis("Yield at level stakes", rangemode="tozero", domain=[0, 0.95]),
        "showlegend": True,
    }
    return Chart("Every strategy: the fewer the bets, the wilder the yield", data, layout)


def against_the_close(daily: Daily, pen: Pen) -> Chart:
    at, (expected, covered) = thinned(len(daily.dates), 400), daily.closing
    coverage = covered[:, pen.column].sum() / daily.staked[:, pen.column].sum()
    lines = {Pen("actual", pen.colour): daily.covered_profit, Pen("expected", "#222222", "2,2"): expected}
    data = [line(each, days(daily.dates[at]), sums[:, pen.column].cumsum()[at] / 100) for each, sums in lines.items()]
    layout = {"height": SMALL, "yaxis": axis("Profit", ",.2f")}
    return Chart(f"{pen.name} (coverage {share(coverage)})", data, layout, list(lines))


def fan(daily: Daily, pen: Pen, risk: Risk) -> Chart:
    at, actual = thinned(len(risk.dates), 400), thinned(len(daily.dates), 400)
    dates, (low, middle, high) = days(risk.dates[at]), risk.bands[:, at]
    lines = [Pen("actual", pen.colour), Pen("median", "#222222", "2,2")]
    data = band(dates, low, high, pen.colour)
    data += [
        line(lines[0], days(daily.dates[actual]), daily.path[0][actual, pen.column] / 100),
        line(lines[1], dates, middle),
    ]
    return Chart(pen.name, data, {"height": SMALL, "yaxis": axis("Bankroll", ",.2f", rangemode="tozero")}, lines)
