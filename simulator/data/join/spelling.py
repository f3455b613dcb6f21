"""How alike two names of clubs are. It is a poor guide, and never decides alone."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from ...core.arrays import Floats

ALIKE = 0.45
OTHER_SIDE = -1.0  # the likeness of a club and its women's, youth or reserve side
_LETTERS = {"fc", "afc", "cf", "sc", "ac", "as", "sv", "fk"}
_ANY_CLUB = _LETTERS | {"united", "city", "town", "rovers", "wanderers", "athletic", "albion", "county", "hotspur"}
_SIDES = re.compile(
    r"\b(?:(w|wfc|wom[ae]ns?|ladies|frauen|fem|femenin[oa]|femminile|feminines?|vrouwen|dames)"
    r"|(u ?[12]\d|youth|academy|primavera|jong|res|reserves?|ii|b)|(esports?|srl))\b"
)
_OTHER_LEAGUE = re.compile(
    r"\b(w|\w{0,2}wsl\d?|uwcl|wom[ae]ns?|ladies|frauen\w*|fem[ei]n\w+|femminile|vrouwen|dam\w*|liga f"
    r"|u ?[12]\d|youth|primavera|reserves?|premier league 2|pl2|e ?soccer|esports?|srl)\b"
)


def is_other_side(league: str) -> bool:
    """Whether its name shows that it is not for men's first teams."""
    return bool(_OTHER_LEAGUE.search(plain(league).replace("_", " ")))


def likeness(these: Sequence[str], those: Sequence[str]) -> Floats:
    """[this, that], from 0 to 1 or OTHER_SIDE: two parts for runs of three letters, one for how the words begin."""
    texts = [plain(name) for name in (*these, *those)]
    runs = [{f" {text} "[at : at + 3] for at in range(len(text))} for text in texts]
    beginnings = [{word[:3] for word in text.split()} for text in texts]
    alike = (2 * _cosines(runs, len(these)) + _cosines(beginnings, len(these))) / 3
    side = np.array([found.lastindex if (found := _SIDES.search(text)) else 0 for text in texts])
    alike[side[: len(these), None] != side[len(these) :]] = OTHER_SIDE
    return alike


def _cosines(sets: list[set[str]], count: int) -> Floats:
    """Between each of the first `count` sets and each of the rest."""
    from scipy.sparse import csr_array

    sizes = np.array(list(map(len, sets)), int)
    distinct, column = np.unique([piece for each in sets for piece in each], return_inverse=True)
    row = np.arange(len(sets)).repeat(sizes)
    table = csr_array((sizes[row].astype(np.float32) ** -0.5, (row, column)), shape=(len(sets), len(distinct)))
    return np.asarray((table[:count] @ table[count:].T).toarray())


@cache
def stands_for(short: str, name: str) -> bool:
    """Whether each word of one plain name is a word of the other, cut or in full, or one that any club may add."""
    own = [word for word in short.split() if word not in _ANY_CLUB and not re.fullmatch(r"\d\d|\d{4}", word)]
    words = name.split()
    other_club = bool(_ANY_CLUB & set(words) - _LETTERS) and not _ANY_CLUB & set(short.split()) - _LETTERS <= set(words)
    found = (
        any(
            one == word or (len(min(one, word, key=len)) > 2 and (one.startswith(word) or word.startswith(one)))
            for word in words
        )
        for one in own
    )
    return 0 < len(own) == len(set(own)) and all(found) and not other_club


@cache
def plain(name: str) -> str:
    """In lower case, without accents or punctuation."""
    unaccented = re.sub(r"[\u0300-\u036f'’.]", "", unicodedata.normalize("NFKD", name).casefold())
    return " ".join(re.findall(r"\w+", re.sub(r"\butd\b", "united", unaccented)))
