"""Mamdani inference (Mamdani and Assilian, 1975)."""

import numpy as np

from simulator import Floats

from .shapes import FLOOR, Shape

POINTS = 201
CELLS = 1 << 16  # grades held at once


class OutputSets:
    """A fuzzy set around each rule's conclusion, sampled on a common axis that runs 4σ past the outermost."""

    def __init__(self, shape: Shape, centres: Floats, spread: float) -> None:
        # The sets are laid out with their centres between 0 and 1, which also serves when all coincide.
        low, span = centres.min(), np.ptp(centres)
        axis = np.linspace(-4 * spread, 1 + 4 * spread, POINTS)
        places = (centres[:, None] - low) / (span or 1)
        self.axis: Floats = low + span * axis
        self.grades = np.exp(shape.log_grade(axis - places, np.exp(shape.around(np.zeros(()), spread)[1:])))

    def centre_of_area(self, strengths: Floats, implication: str) -> Floats:
        """∫ y·μ(y) dy / ∫ μ(y) dy for each row of `strengths[rule, row]`, where μ = max_r (strength_r ∘ set_r).

        The implication ∘ is `min`, which clips a set, or `product`, which scales it.
        """
        imply = np.minimum if implication == "min" else np.multiply
        output = np.empty(strengths.shape[1])
        block = max(CELLS // self.grades.size, 1)
        for start in range(0, len(output), block):
            union = imply(strengths[:, start : start + block, None], self.grades[:, None]).max(axis=0)
            output[start : start + block] = union @ self.axis / union.sum(axis=1)
        return output


def firing_strengths(log_firing: Floats) -> Floats:
    """Where no rule fires, all are raised alike until the strongest just does, so that there is an area."""
    return np.asarray(np.exp(log_firing - np.minimum(log_firing.max(axis=0) - np.log(FLOOR), 0)))
