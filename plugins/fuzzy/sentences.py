"""Rules in words."""

from collections.abc import Sequence

import numpy as np

from simulator import Floats

LEVELS = ("very low", "low", "medium", "high", "very high")
MOST_CLAUSES = 8
WORDS = {"diff": "difference"}
GOALS = "{:+.1f} goals to the home side"
UNITS = {"result": "{:+.2f} on the result scale", "closing": "{:+.2f} home minus away probability"}


def level(deviations: float) -> str:
    """The word for a value so many standard deviations from the mean: the nearest of −2 to 2."""
    return LEVELS[int(np.clip(np.rint(deviations), -2, 2)) + 2]


def condition(names: Sequence[str], centres: Floats) -> str:
    """A rule's IF part, from the centres of its sets in standard deviations. It names the most unusual inputs."""
    notable = [j for j in np.argsort(-np.abs(centres), kind="stable") if level(centres[j]) != "medium"]
    clauses = [f"{spoken(names[j])} is {level(centres[j])}" for j in sorted(notable[:MOST_CLAUSES])]
    rest = len(names) - len(clauses)
    if len(notable) > MOST_CLAUSES:
        clauses.append(f"{rest} more conditions" if rest > 1 else "1 more condition")
    elif rest == 1:
        clauses.append(f"{spoken(names[int(np.argmin(np.abs(centres)))])} is medium")
    elif rest or not clauses:
        clauses.append("every other input is medium" if clauses else "every input is medium")
    return "IF " + " AND ".join(clauses)


def amount(value: float, target: str) -> str:
    return UNITS.get(target, GOALS).format(value)


def steepest(names: Sequence[str], slopes: Floats) -> str:
    """The input that moves a linear rule's output most; nothing for a constant rule."""
    if not slopes.any():
        return ""
    j = int(np.argmax(np.abs(slopes)))
    return f" (steepest slope: {slopes[j]:+.2f} per standard deviation of {spoken(names[j])})"


def spoken(name: str) -> str:
    return " ".join(WORDS.get(word, word) for word in name.replace("-", "_").split("_"))
