import numpy as np
import pytest
from arch.bootstrap import CircularBlockBootstrap, StepM

from simulator.analysis.bootstrap import Bootstrap, stepdown


def test_intervals_agree_with_arch():
    random = np.random.default_rng(0)
    bets = random.integers(1, 12, 400).astype(float)
    profit = np.convolve(random.normal(size=402), [1, 1, 1], "valid") * np.sqrt(bets)  # neighbours are alike
    ours = Bootstrap(400)
    theirs = CircularBlockBootstrap(ours.block, profit, bets, seed=1)
    expected = theirs.conf_int(lambda p, b: np.array([p.sum() / b.sum()]), 4000, method="percentile").ravel()
    found = np.ravel(ours.interval(profit[:, None], bets[:, None]))
    assert found == pytest.approx(expected, abs=0.05 * np.ptp(expected))


def test_the_stepdown_finds_what_arch_finds():
    profit = np.random.default_rng(2).normal(size=(400, 30))
    profit += np.r_[0.3, 0.2, 0.115, 0.1, np.zeros(26)] - profit.mean(axis=0) * (np.arange(30) < 4)
    ours = Bootstrap(400)
    theirs = StepM(np.zeros(400), -profit, size=0.025, block_size=ours.block, bootstrap="circular", seed=1)
    theirs.compute()
    found = np.flatnonzero(stepdown([ours.studentised(profit, np.ones_like(profit))]) <= 0.025).tolist()
    assert found == sorted(theirs.superior_models) == [0, 1]
    assert stepdown([ours.studentised(profit[:, [2]], np.ones((400, 1)))]) <= 0.025  # alone, it would have passed


def test_a_few_matchdays_give_no_interval():
    assert np.isnan(Bootstrap(9).interval(np.arange(9.0)[:, None], np.ones((9, 1)))).all()
