"""TSK hybrid training beside anfis-toolbox: the same 8 Gaussian rules on 6 inputs and 1,900 rows."""

from itertools import islice
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

from simulator import Floats
from simulator_plugins.fuzzy.hybrid import epochs
from simulator_plugins.fuzzy.options import FuzzyOptions
from simulator_plugins.fuzzy.premises import Conjunctions, conjunctions
from simulator_plugins.fuzzy.shapes import Gaussian

RULES, INPUTS, ROWS, EPOCHS, REPEATS = 8, 6, 1900, 20, 3
RIDGE = 1e-6  # what the peer adds to its normal equations


def compare(x: Floats, y: Floats) -> tuple[float, float, str]:
    """The best of three trainings each, on one thread, from standardised inputs."""
    start = conjunctions(
        Gaussian(), x[:RULES], np.array(2.0), "product", np.tile(np.arange(RULES)[:, None], x.shape[1])
    )
    with threadpool_limits(1):
        runs = [(_ours(start, x, y), _peer(start, x, y)) for _ in range(REPEATS)]
    (seconds, errors), (peer_seconds, peer_errors) = (min(side) for side in zip(*runs, strict=True))
    # The first epoch solves the same problem. After it the two size their steps differently.
    first, last = (abs(errors[i] / peer_errors[i] - 1) for i in (0, -1))
    assert first < 1e-4 and last < 0.02, f"the training errors differ: {errors} against {peer_errors}"
    return seconds, peer_seconds, f"squared error within {first:.0e} at epoch 1 and {last:.1%} at epoch {EPOCHS}"


def _ours(start: Conjunctions, x: Floats, y: Floats) -> tuple[float, list[float]]:
    began = process_time()
    training = epochs(start, np.ascontiguousarray(x.T), y, 1, RIDGE, FuzzyOptions().step)
    errors = [epoch.error for epoch in islice(training, EPOCHS)]
    return process_time() - began, errors


def _peer(start: Conjunctions, x: Floats, y: Floats) -> tuple[float, list[float]]:
    from anfis_toolbox import ANFISRegressor
    from anfis_toolbox.membership import GaussianMF

    sets = {j: [GaussianMF(c, np.exp(s)) for c, s in start.sets[:, :, j].T] for j in range(x.shape[1])}
    model = ANFISRegressor(inputs_config=sets, rules=start.rules.tolist(), optimizer="hybrid", epochs=EPOCHS)
    began = process_time()
    model.fit(x, y)
    return process_time() - began, model.training_history_["train"]
