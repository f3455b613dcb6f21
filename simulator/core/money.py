"""Money is a whole number of cents, held in a float: exact up to 90 trillion, and it cannot wrap around."""

import numpy as np

from ..core.arrays import Floats

LARGEST_AMOUNT = 1e12  # of a starting bankroll or a stake
_UP, _DOWN = 1 + 2.0**-50, 1 - 2.0**-50  # so that 0.29 × 100 is 29 cents, though the float is a hair short


def round_down(cents: Floats) -> Floats:
    return np.floor(cents * _UP)  # type: ignore[no-any-return]


def round_up(cents: Floats) -> Floats:
    return np.ceil(cents * _DOWN)  # type: ignore[no-any-return]


def in_cents(amounts: Floats) -> Floats:
    """Stakes as a rule asked for them. A progression can ask for more than a float can count."""
    return round_down(np.minimum(amounts, 10 * LARGEST_AMOUNT) * 100)
