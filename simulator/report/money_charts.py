"""Charts of what the strategies won and lost."""

import numpy as np
import pandas as pd

from ..analysis.ruin import Risk
from ..analysis.totals import MatchdayTotals
from .figures import share
from .plots import GREY, Chart, Json, axis, band, days, line, listed, percent_axis, text, thinned
from .series import COLOURS, SeriesStyle

SMALL = 210  # the height of a chart that is one of a set
VERDICTS = {"unclear": (GREY, "circle-open"), "losing": (COLOURS[1], "x"), "edge": (COLOURS[0], "diamond")}


def bankrolls(totals: MatchdayTotals, styles: list[SeriesStyle]) -> Chart:
    """The two panels share their dates, so that zooming one zooms both."""
    (balance, drawdown), at = totals.path, thinned(len(totals.dates))
    dates, data = days(totals.dates[at]), []
    if balance.shape[1] > len(styles):
        low, high = np.quantile(balance[at], [0.05, 0.95], axis=1) / 100
        data += band(dates, low, high, GREY)
    deepest = np.maximum.reduceat(drawdown, np.r_[0, at[:-1] + 1])  # thinning must not hide a fall
    for style in styles:
        data.append(line(style, dates, balance[at, style.column] / 100))
        data.append(line(style, dates, -deepest[:, style.column], yaxis="y2"))
    soared = any(balance[:, style.column].max() > 30 * totals.start[style.column] for style in styles)
    scale = {"type": "log"} if soared else {"rangemode": "tozero"}
    layout = {
        "height": 500,
        "xaxis": {"anchor": "y2"},
        "yaxis": axis("Bankroll (log scale)" if soared else "Bankroll", ",.2f", domain=[0.33, 1], **scale),
        "yaxis2": percent_axis("Drawdown", domain=[0, 0.27]),
    }
    return Chart("Bankroll and drawdown", data, layout, styles)


def intervals(summary: pd.DataFrame, styles: list[SeriesStyle], figure: str, title: str) -> Chart:
    rows = summary.iloc[[style.column for style in styles]]
    data: list[Json] = []
    value, low, high = (listed(rows[figure + end]) for end in ("", "_low", "_high"))
    for at, style in enumerate(styles):
        trace: Json = {"y": [at], "x": [value[at]], "mode": "markers", "name": "", "hoverinfo": "x"}
        ends: Json = {
            "y": [at, at],
            "x": [low[at], high[at]],
            "mode": "lines",
            "line": {"color": style.colour, "width": 3},
        }
        data += [trace | ends, trace | {"marker": {"color": style.colour, "size": 11}}]
    label = {"xref": "paper", "x": 0, "xanchor": "left", "yshift": 16, "showarrow": False, "bgcolor": "#ffffffc0"}
    layout = {
        "height": 60 + 44 * len(styles),
        "xaxis": percent_axis(rangemode="tozero"),
        "yaxis": {"visible": False, "range": [len(styles) - 0.6, -0.7], "fixedrange": True},
        "annotations": [label | {"y": at, "text": text(style.name, 46)} for at, style in enumerate(styles)],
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


def against_the_close(totals: MatchdayTotals, style: SeriesStyle) -> Chart:
    at, (expected, covered) = thinned(len(totals.dates), 400), totals.closing
    coverage = covered[:, style.column].sum() / totals.staked[:, style.column].sum()
    lines = {
        SeriesStyle("actual", style.colour): totals.covered_profit,
        SeriesStyle("expected", "#222222", "2,2"): expected,
    }
    data = [
        line(each, days(totals.dates[at]), sums[:, style.column].cumsum()[at] / 100) for each, sums in lines.items()
    ]
    layout = {"height": SMALL, "yaxis": axis("Profit", ",.2f")}
    return Chart(f"{style.name} (coverage {share(coverage)})", data, layout, list(lines))


def fan(totals: MatchdayTotals, style: SeriesStyle, risk: Risk) -> Chart:
    at, actual = thinned(len(risk.dates), 400), thinned(len(totals.dates), 400)
    dates, (low, middle, high) = days(risk.dates[at]), risk.bands[:, at]
    lines = [SeriesStyle("actual", style.colour), SeriesStyle("median", "#222222", "2,2")]
    data = band(dates, low, high, style.colour)
    data += [
        line(lines[0], days(totals.dates[actual]), totals.path[0][actual, style.column] / 100),
        line(lines[1], dates, middle),
    ]
    return Chart(style.name, data, {"height": SMALL, "yaxis": axis("Bankroll", ",.2f", rangemode="tozero")}, lines)
