"""The league and country of each row of a sheet."""

import numpy as np

from ..core.arrays import Names
from .leagues import COUNTRIES, EXTRA_CODES
from .reading import Reading
from .teams import identity, tidy


def read_leagues(reading: Reading) -> tuple[Names, Names]:
    """The league is "" where a row leaves it blank and the sheet has several."""
    written: dict[tuple[str, str], int] = {}
    rows = [
        written.setdefault(pair, len(written))
        for pair in zip(reading.cells("league"), reading.cells("country"), strict=True)
    ]
    pairs = [tuple(tidy(pair)) for pair in written]
    given = {(league, country) for league, country in pairs if league}
    only = min(given)[0] if len({identity(league) for league, _ in given}) == 1 else ""
    fallback = only if given else reading.source.league or reading.sheet.title or "league"
    names = []
    for league, country in pairs:
        name = league or fallback
        if reading.layout.kind == "extra" and country.casefold() in EXTRA_CODES:
            name = EXTRA_CODES[country.casefold()]
        elif len({identity(other) for same, other in given if same == league and other}) > 1:
            name = f"{country} {name}"  # Italy and Brazil each have a Serie A
        name = name.upper() if name.upper() in COUNTRIES else name
        names.append((name, COUNTRIES.get(name, country)))
    table = np.array(names, dtype=object).reshape(-1, 2)[rows]
    return table[:, 0], table[:, 1]
