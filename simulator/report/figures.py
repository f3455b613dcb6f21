"""Numbers as a reader sees them. A dash stands for one that is not known."""

from collections.abc import Callable
from math import isnan
from typing import Any

from ..core.errors import counted as counted


def known(value: float | None) -> bool:
    return value is not None and not isnan(value)


def number(value: float | None, form: str = ",.0f") -> str:
    return format(value, form).replace("-", "−") if known(value) else "–"


def signed(value: float | None) -> str:
    return number(value, "+,.1%")


def share(value: float | None) -> str:
    """Never rounded to nothing or to certainty."""
    if value is not None and (0 < value < 0.01 or 0.99 < value < 1):
        return "<1%" if value < 0.5 else ">99%"
    return number(value, ".0%")


def money(value: float | None) -> str:
    return number(value, ",.2f")


FILTERS: dict[str, Callable[..., Any]] = {
    each.__name__: each for each in (known, number, signed, share, money, counted)
}
