import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from simulator import devig

PUBLISHED = {
    "multiplicative": [0.35873804, 0.42112726, 0.22013470],
    "additive": [0.35956180, 0.42397404, 0.21646416],
    "power": [0.35917110, 0.42373075, 0.21709815],
    "shin": [0.35934392, 0.42324385, 0.21741223],
    "odds-ratio": [0.35881036, 0.42256142, 0.21862822],
}


@pytest.mark.parametrize("method", PUBLISHED)
def test_reference_values(method):
    assert devig([2.7, 2.3, 4.4], method) == pytest.approx(PUBLISHED[method], abs=1e-8)


@pytest.mark.parametrize("method", PUBLISHED)
@given(st.lists(st.floats(0.002, 1), min_size=2, max_size=3), st.floats(0.9, 1.25))
def test_any_book_gives_probabilities_in_the_order_of_its_odds(method, weights, book):
    odds = np.maximum(sum(weights) / np.array(weights) / book, 1.01)
    fair = devig(odds, method)
    assert fair.sum() == pytest.approx(1) and fair.min() > 0
    assert (np.diff(fair[np.argsort(odds)]) <= 1e-12).all()


def test_a_set_with_a_missing_price_is_unknown_and_moves_no_other():
    fair = devig([[2.7, 2.3, 4.4], [2, np.nan, 4], [1.01, 15, 1000]])
    assert np.isnan(fair[1]).all()
    assert (fair[0] == devig([2.7, 2.3, 4.4])).all()
