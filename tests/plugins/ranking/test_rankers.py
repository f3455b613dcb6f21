import numpy as np
import pytest
from scipy.stats import chi2_contingency
from sklearn.datasets import load_iris
from sklearn.metrics import mutual_info_score

from simulator_plugins.ranking import ChiSquared, GainRatio, InfoGain
from simulator_plugins.ranking.counts import Tally, cross
from simulator_plugins.ranking.mdl import mdl_cuts

RANKERS = [InfoGain, GainRatio, ChiSquared]


@pytest.fixture(scope="module")
def iris():
    """As Weka ships it."""
    x, y = load_iris(return_X_y=True)
    x[[34, 37]] = 4.9, 3.1, 1.5, 0.1
    return x, y


@pytest.mark.parametrize(
    ("ranker", "weka"),
    [
        (InfoGain, [0.698, 0.376, 1.418, 1.378]),
        (GainRatio, [0.381, 0.242, 0.734, 0.871]),
        (ChiSquared, [126.413, 70.640, 268.419, 266.908]),
    ],
)
def test_merits_equal_wekas(iris, ranker, weka):
    assert ranker().merits(*iris) == pytest.approx(weka, abs=5e-4)


@pytest.mark.parametrize(
    ("column", "weka"), list(enumerate([[5.55, 6.15, 7.05], [2.95, 3.35], [2.45, 4.75, 5.15], [0.8, 1.75]]))
)
def test_mdl_cuts_equal_wekas(iris, column, weka):
    tally = Tally.of(iris[0][:, column], iris[1])
    cuts = mdl_cuts(tally)
    assert (tally.values[cuts - 1] + tally.values[cuts]) / 2 == pytest.approx(weka)


def test_merits_of_a_table_equal_the_libraries():
    rng = np.random.default_rng(0)
    table = cross(rng.integers(5, size=200), rng.integers(3, size=200))
    assert InfoGain().merit(table) == pytest.approx(mutual_info_score(None, None, contingency=table) / np.log(2))
    assert ChiSquared().merit(table) == pytest.approx(chi2_contingency(table).statistic)


@pytest.mark.parametrize("discretise", ["mdl", "chi2"])
@pytest.mark.parametrize("ranker", RANKERS)
class TestEveryRanker:
    def test_signal_ranks_above_noise_in_any_order(self, ranker, discretise):
        rng = np.random.default_rng(1)
        x = rng.normal(size=(1500, 30))
        x[:, 0] = 0
        outcome = np.digitize(x[:, 7] + 0.7 * x[:, 20] + rng.normal(size=1500), [-0.4, 0.4])
        merits = ranker(discretise=discretise).merits(x, outcome)
        assert list(np.argsort(-merits)[:2]) == [7, 20]
        assert merits[0] == 0
        assert ranker(discretise=discretise).merits(x[::-1, ::-1], outcome[::-1]) == pytest.approx(merits[::-1])

    @pytest.mark.parametrize("outcome", [[], [1], [2, 2, 2]])
    def test_one_result_gives_no_merit(self, ranker, discretise, outcome):
        x = np.arange(2.0 * len(outcome)).reshape(-1, 2)
        assert list(ranker(discretise=discretise).merits(x, np.array(outcome, dtype=int))) == [0, 0]

    def test_a_result_may_be_missing(self, ranker, discretise):
        x, outcome = np.arange(40.0)[:, None], np.repeat([0, 2], 20)
        assert ranker(discretise=discretise).merits(x, outcome) == pytest.approx([40 if ranker is ChiSquared else 1])
