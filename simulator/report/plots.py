"""The parts of a chart, as the JSON that plotly.js takes. `report.js` adds the look that all charts share."""

from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..core.arrays import Dates, Ints
from .series import SeriesStyle

Json = dict[str, Any]
POINTS = 1200  # of a line
GREY = "#6b7280"


class Chart(NamedTuple):
    title: str
    data: list[Json]
    layout: Json
    legend: Sequence[SeriesStyle] = ()


def text(value: object, longest: int = 70) -> str:
    """plotly reads labels as HTML."""
    whole = str(value)
    return escape(whole if len(whole) <= longest else f"{whole[: longest // 2]}…{whole[-longest // 2 :]}", quote=False)


def listed(values: ArrayLike, digits: int = 4) -> Any:
    array = np.round(np.asarray(values, float), digits)
    return np.where(np.isfinite(array), array.astype(object), np.array(None)).tolist()


def days(dates: Dates) -> list[str]:
    return [str(date) for date in dates.astype("datetime64[D]")]


def thinned(length: int, most: int = POINTS) -> Ints:
    return np.linspace(0, length - 1, min(length, most)).round().astype(int)


def line(style: SeriesStyle, x: Sequence[Any], y: ArrayLike, **more: Any) -> Json:
    dash = ",".join(f"{length}px" for length in style.dash.split(",")) if style.dash else "solid"
    stroke = {"color": style.colour, "dash": dash, "width": 1.8}
    mode = "lines" if len(x) > 1 else "markers"
    return {"x": x, "y": listed(y, 5), "mode": mode, "line": stroke, **named(style), **more}


def named(style: SeriesStyle) -> Json:
    """The legend finds a trace by its group."""
    return {"name": text(style.name), "legendgroup": style.colour + style.dash}


def band(x: Sequence[Any], low: ArrayLike, high: ArrayLike, colour: str) -> list[Json]:
    edge = {"x": x, "mode": "lines", "line": {"width": 0}, "hoverinfo": "skip"}
    return [edge | {"y": listed(low, 2)}, edge | {"y": listed(high, 2), "fill": "tonexty", "fillcolor": colour + "30"}]


def axis(title: str = "", form: str = "", **more: Any) -> Json:
    return {"title": {"text": title}, "hoverformat": form, **more}


def percent_axis(title: str = "", **more: Any) -> Json:
    return axis(title, ".1%", tickformat=".1~%", **more)
