"""The first rule base, before any learning: a grid over the inputs, or a rule per cluster."""

import math
from itertools import product

import numpy as np

from simulator import Floats, SimulatorError

from .clustering import cluster_centres
from .options import FuzzyOptions
from .premises import Conjunctions, conjunctions
from .shapes import HALF_WIDTH, SHAPES

MOST_COEFFICIENTS = 2048  # they are solved for together, after every matchday
MOST_CLUSTERED = 2000  # rows; clustering takes time in proportion to their square
FEWEST_RULES, MOST_RULES = 3, 8  # when the radius is left to the data


def partition(x: Floats, y: Floats, options: FuzzyOptions, order: int) -> Conjunctions:
    room = max(MOST_COEFFICIENTS // (1 + order * len(x)), 1)
    return _grid(x, options, room) if options.partition == "grid" else _subtractive(x, y, options, room)


def _grid(x: Floats, options: FuzzyOptions, room: int) -> Conjunctions:
    """Evenly spaced sets that cross at one half, and a rule for each combination. A constant input has one set."""
    counts = [options.sets if varies else 1 for varies in np.ptp(x, axis=1) > 0]
    if math.prod(counts) > room:
        raise SimulatorError(
            f"a grid of {options.sets} sets on each of {counts.count(options.sets)} inputs makes "
            f"{options.sets}^{counts.count(options.sets)} rules, and at most {room} can be fitted. Use "
            "'partition: subtractive', fewer 'sets', or fewer inputs, as in 'select: {by: info-gain, top: 3}'."
        )
    # The outer sets sit inside the range, so that a freak value does not leave them empty.
    low, high = np.quantile(x, [0.05, 0.95], axis=1)
    low, high = np.where(high > low, [low, high], [x.min(axis=1), x.max(axis=1)])
    spacing = np.where(high > low, high - low, 1) / (options.sets - 1)
    rules = np.array(list(product(*map(range, counts))), dtype=np.intp)
    centres, sigma = np.linspace(low, high, options.sets), spacing / 2 / HALF_WIDTH
    return conjunctions(SHAPES[options.membership], centres, sigma, options.conjunction, rules)


def _subtractive(x: Floats, y: Floats, options: FuzzyOptions, room: int) -> Conjunctions:
    """A rule at each cluster of inputs and target in the unit cube, with σ = r · range / √8."""
    sample = np.linspace(0, len(y) - 1, min(len(y), MOST_CLUSTERED)).round().astype(np.intp)
    points = np.column_stack([x.T[sample], y[sample]])
    ranges = np.ptp(points, axis=0)
    ranges[ranges == 0] = 1
    cube = (points - points.min(axis=0)) / ranges
    if options.radius:
        radius, centres = options.radius, cluster_centres(cube, options.radius, options.squash, room + 1)
    else:
        radius, centres = _suitable_clusters(cube, options.squash, min(MOST_RULES, room))
    if len(centres) > room:
        raise SimulatorError(
            f"a radius of {radius:g} on {len(x)} inputs makes more than the {room} rules that can be fitted. "
            "Use a larger 'radius', leave it out, or use fewer inputs."
        )
    rules = np.tile(np.arange(len(centres))[:, None], len(x))
    sigma = radius * ranges[:-1] / math.sqrt(8)
    return conjunctions(SHAPES[options.membership], points[centres, :-1], sigma, options.conjunction, rules)


def _suitable_clusters(cube: Floats, squash: float, most: int) -> tuple[float, list[int]]:
    """A radius and its centres. Distances grow with the number of inputs, so it starts from the points' own spread.

    It shrinks while there are too few rules: a single constant rule would give every match the same score.
    """
    spread = math.sqrt(cube.var(axis=0).sum()) or 1.0
    for radius in (spread * 0.8**shrunk for shrunk in range(6)):
        centres = cluster_centres(cube, radius, squash, most)
        if len(centres) >= min(FEWEST_RULES, most):
            break
    return radius, centres
