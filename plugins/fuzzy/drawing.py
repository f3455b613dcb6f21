"""The fuzzy sets as curves, for the report."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .premises import Conjunctions, Premises
from .sentences import LEVELS, level
from .written import WrittenPremises

AXIS = np.linspace(-3, 3, 25)  # standard deviations from the mean
MOST_INPUTS, MOST_SETS = 6, 8


def curves(premises: Premises, names: Sequence[str], inputs: Sequence[int]) -> list[dict[str, Any]]:
    """For the first few inputs, the grades along `AXIS` of the sets that some rule uses."""
    drawn = []
    for j in inputs[:MOST_INPUTS]:
        grades, named = np.exp(premises.log_grades(AXIS, j)).round(2), list(_names(premises, j).items())
        sets = [{"name": name, "grades": grades[number].tolist()} for number, name in named[:MOST_SETS]]
        if sets:
            drawn.append({"input": names[j], "x": AXIS.tolist(), "sets": sets})
    return drawn


def _names(premises: Premises, j: int) -> dict[int, str]:
    if isinstance(premises, WrittenPremises):
        return {number: LEVELS[number] for number in np.unique(premises.levels[premises.inputs == j]).tolist()}
    assert isinstance(premises, Conjunctions)
    names = {}
    for number in np.unique(premises.rules[:, j]).tolist():
        users, word = np.flatnonzero(premises.rules[:, j] == number), level(premises.sets[0, number, j])
        names[number] = f"{word} (rule {users[0] + 1})" if len(users) == 1 else word
    return names
