"""How alike two names of clubs are. It is a poor guide, and never decides alone."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from ...core.arrays import Floats

ALIKE = 0.4
OTHER_SIDE = -1.0  # the likeness of a club and its women's, youth or reserve side
_SIDES = re.compile(
    r"\b(?:(w|wfc|wom[ae]ns?|ladies|frauen|fem|femenin[oa]|femminile|feminines?|vrouwen|dames)"
    r"|(u ?[12]\d|youth|academy|primavera|jong|res|reserves?|ii|b)|(esports?|srl))\b"
)


def likeness(these: Sequence[str], those: Sequence[str]) -> Floats:
    """[this, that]: the cosine of their sets of three-letter runs, from 0 to 1, or OTHER_SIDE."""
    from scipy.sparse import csr_array

    plain = [_plain(name) for name in (*these, *those)]
    runs = [{f" {text} "[at : at + 3] for at in range(len(text))} for text in plain]
    sizes = np.array(list(map(len, runs)), int)
    distinct, column = np.unique([run for each in runs for run in each], return_inverse=True)
    row = np.arange(len(runs)).repeat(sizes)
    table = csr_array((np.float32(sizes[row]) ** -0.5, (row, column)), shape=(len(runs), len(distinct)))
    alike: Floats = (table[: len(these)] @ table[len(these) :].T).toarray()
    side = np.array([found.lastindex if (found := _SIDES.search(text)) else 0 for text in plain])
    alike[side[: len(these), None] != side[len(these) :]] = OTHER_SIDE
    return alike


def _plain(name: str) -> str:
    unaccented = re.sub(r"[\u0300-\u036f'’.]", "", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(re.findall(r"\w+", unaccented))
