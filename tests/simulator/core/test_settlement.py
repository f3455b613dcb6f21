import itertools

import numpy as np
import pytest
from scipy.stats import poisson

from simulator import Prices, fit_grid
from simulator.core.grid import outcome_probabilities, standard_grid
from simulator.core.markets import expected_return
from simulator.core.quotes import Listing, Quotes
from simulator.plugin.registry import Registry

MARKETS = Registry().markets


def settle(market, line, home, away):
    return MARKETS[market].settle(home, away, line)


def chances(market, line, probabilities, grid):
    return MARKETS[market].chances(line, probabilities, grid)


def by_halves(margin, line):
    """As a bookmaker's rules put it: a quarter line is two bets, on the lines either side."""
    halves = [line - 0.25, line + 0.25] if line % 0.5 else [line]
    return np.mean([np.sign(margin + half) for half in halves])


def test_every_line_and_score_settles_as_two_half_bets():
    for home, away, line in itertools.product(range(6), range(6), np.arange(-3, 3.1, 0.25)):
        score = np.array([home]), np.array([away])
        assert settle("handicap", np.array([line]), *score)[0].tolist() == [
            by_halves(home - away, line),
            by_halves(away - home, -line),
        ]
        total = line + 3.5
        assert settle("totals", np.array([total]), *score)[0].tolist() == [
            by_halves(home + away, -total),
            by_halves(-home - away, total),
        ]
        assert (settle("1x2", np.array([np.nan]), *score)[0] == 1).tolist() == [home > away, home == away, home < away]


def test_a_level_handicap_counts_the_push():
    grid = standard_grid(np.array([[[0.3, 0.3], [0.4, 0]]]))
    evens = np.array(1.0)  # the profit on a win at odds of 2
    assert expected_return(chances("handicap", np.zeros(1), None, grid), evens)[0] == pytest.approx([0.1, -0.1])


def poisson_grid(home, away):
    return standard_grid(np.outer(poisson.pmf(range(40), home), poisson.pmf(range(40), away))[None])


def fair_quote(grid, market, line):
    won, half_won, _, half_lost, lost = chances(market, np.array([line]), None, grid)[0].T
    return np.array([[*(1 + (lost + half_lost / 2) / (won + half_won / 2)), line]])


@pytest.mark.parametrize(("home", "away", "line"), [(1.5, 1.1, -0.25), (2.9, 0.6, -2.25), (0.8, 1.9, 1.0)])
def test_a_fitted_grid_is_fair_at_the_quotes_and_close_to_the_truth_at_other_lines(home, away, line):
    truth = poisson_grid(home, away)
    quotes = {
        "1x2": 1 / outcome_probabilities(truth),
        "totals": fair_quote(truth, "totals", 2.5),
        "handicap": fair_quote(truth, "handicap", line),
    }
    grid = fit_grid(quotes)
    assert fair_quote(grid, "handicap", line) == pytest.approx(quotes["handicap"], abs=1e-6)
    assert fair_quote(grid, "totals", 2.5) == pytest.approx(quotes["totals"], abs=2e-3)
    assert fair_quote(grid, "handicap", line + 0.5) == pytest.approx(
        fair_quote(truth, "handicap", line + 0.5), rel=0.02
    )


def test_the_sharpest_price_is_pinnacle_then_a_tight_exchange_then_the_average():
    tight, wide = [2.1, 3.6, 4.0], [1.8, 3.0, 3.3]
    books = {
        "pinnacle": [[2.05, 3.5, 3.9], [np.nan] * 3, [np.nan] * 3],
        "betfair-exchange": [tight, tight, wide],
        "average": [[2.0, 3.4, 3.7]] * 3,
    }
    prices = Prices.of(
        {
            Listing("1x2", name): Quotes(np.arange(3), np.zeros(3), np.zeros(3), np.array(odds))
            for name, odds in books.items()
        },
        MARKETS,
        3,
    )
    dates = np.array(["2026-01-01"] * 3, "datetime64[D]")
    assert prices.reference("sharpest", "1x2")[:, 0].tolist() == [2.05, 2.1, 2.0]
    assert prices.reference("sharpest", "1x2", dates)[:, 0].tolist() == [2.05, 2.1, 2.0]
