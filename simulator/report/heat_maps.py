"""A sweep's figures over its grid, two keys at a time."""

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np
import pandas as pd

from .figures import number
from .plots import Chart, Json, axis, listed, text

MOST = 12
SCALE = [[0, "#e8955a"], [0.5, "#f7f7f7"], [1, "#5aa5d6"]]  # light enough for dark figures throughout
MONEY = {"level_yield": "Yield at level stakes", "roi": "ROI"}
NAMES = ("strategy", "base", "forecaster")


def heat_maps(variants: pd.DataFrame, sweep: pd.DataFrame) -> list[Chart]:
    return list(islice(_maps([key for key in variants.columns if key not in NAMES], sweep), MOST))


def _maps(swept: list[str], sweep: pd.DataFrame) -> Iterator[Chart]:
    if sweep.empty:
        return
    score = {"rps_gap": "RPS gap to the market"} if "rps" in sweep and sweep["rps_gap"].count() else {"rps": "RPS"}
    for base, rows in sweep.groupby("base", sort=False):
        keys = [key for key in swept if rows[key].count()]
        averaged = ", mean over the other keys" if len(keys) > 2 else ""
        for pair in combinations(keys, min(len(keys), 2)):
            for figure, title in (MONEY if "roi" in sweep else score).items():
                if rows[figure].count():
                    yield _map(rows, pair, figure, f"{base}: {title}{averaged}")


def _map(rows: pd.DataFrame, keys: tuple[str, ...], figure: str, title: str) -> Chart:
    sides = [(key, *pd.factorize(rows[key].map(str))) for key in keys]
    sides.sort(key=lambda side: len(side[2]))  # a phone has room for few columns
    if len(sides) == 1:
        sides.insert(0, ("", np.zeros(len(rows), int), pd.Index([""])))
    (across, x, columns), (down, y, labels) = sides
    cells = rows[figure].astype(float).groupby([y, x]).mean().unstack().to_numpy()
    form = "+.1%" if figure in MONEY else ".4f"
    hints = [
        [f"{text(label)} {text(column)}: {number(value, form)}" for column, value in zip(columns, row, strict=True)]
        for label, row in zip(labels, cells, strict=True)
    ]
    trace: Json = {"type": "heatmap", "z": listed(cells, 5), "colorscale": SCALE, "reversescale": figure not in MONEY}
    trace |= {"hovertext": hints, "hoverinfo": "text"} | ({} if figure == "rps" else {"zmid": 0})
    if len(columns) <= 6 and len(labels) <= 20:
        trace |= {"text": [[number(value, form) for value in row] for row in cells], "texttemplate": "%{text}"}
        trace |= {"showscale": False, "textfont": {"color": "#1c2430"}, "xgap": 2, "ygap": 2}
    else:
        trace["colorbar"] = {"tickformat": form, "thickness": 10, "outlinewidth": 0}
    layout = {
        "height": min(90 + 42 * len(labels), 480),
        "xaxis": _side(across, list(columns)),
        "yaxis": _side(down, list(labels)),
    }
    return Chart(title, [trace], layout)


def _side(key: str, labels: list[str]) -> Json:
    at = list(range(0, len(labels), -(-len(labels) // 20)))
    ticks: Json = {"tickvals": at, "ticktext": [text(labels[each], 24) for each in at]}
    return axis(text(".".join(key.split(".")[-2:]), 30), showgrid=False, zeroline=False, fixedrange=True, **ticks)
