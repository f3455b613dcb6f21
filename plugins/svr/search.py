"""Choosing the hyperparameters that a scenario leaves unset, from the window alone."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from simulator import Floats

if TYPE_CHECKING:
    from .machine import Machine

Settings = dict[str, float]

_LATEST = 900  # matches that the search uses
_STANDARD_ERRORS = 3
_NOTICEABLE = 0.01  # of the squared error


def search(
    build: Callable[[Settings], "Machine"], start: Settings, others: Mapping[str, list[float]], x: Floats, y: Floats
) -> Settings:
    """Try each setting's other values in turn, learning from two thirds of the matches and scoring the last third.

    Results are so noisy that the lowest error is mostly luck. A value therefore replaces the present one only if its
    mean gain in squared error, match by match, is noticeable and exceeds three standard errors.
    """
    x, y = x[-_LATEST:], y[-_LATEST:]
    split = 2 * len(y) // 3

    def errors(settings: Settings) -> Floats:
        machine = build(settings)
        machine.solve(x[:split], y[:split])
        return np.square(machine.scores(x[split:]) - y[split:])

    if not others:
        return start
    best, least = start, errors(start)
    for name, values in others.items():
        for value in values:
            rival = best | {name: value}
            theirs = errors(rival)
            gain = least - theirs
            if gain.mean() > max(_STANDARD_ERRORS * gain.std() / np.sqrt(len(gain)), _NOTICEABLE * least.mean()):
                best, least = rival, theirs
    return best
