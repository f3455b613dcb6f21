import datetime
import itertools

import numpy as np
import pytest

from simulator.data.load import load
from simulator.data.options import DataOptions


@pytest.fixture
def write(tmp_path):
    def write(content, name="E0.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    return lambda content, name="E0.csv", **options: load(
        DataOptions(files=write(content, name), **options), cache=False
    )


@pytest.fixture
def priced(read):
    """One match with the given price columns, each written as `B365H,B365D,B365A=2,3.4,3.8`."""

    def priced(*columns, **options):
        names, values = (",".join(side) for side in zip(*(column.split("=") for column in columns), strict=True))
        return read(f"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,{names}\nE0,13/08/2023,Ash,Birch,1,0,{values}\n", **options)

    return priced


@pytest.fixture
def season():
    """Rows of a double round robin, evenly spread between two dates."""

    def season(first, last, teams="ABCDEF", league="E0"):
        first, last = datetime.date.fromisoformat(first), datetime.date.fromisoformat(last)
        pairs = list(itertools.permutations(teams, 2))
        days = [first + (last - first) * at // (len(pairs) - 1) for at in range(len(pairs))]
        return [
            f"{league},{day:%d/%m/%Y},{home},{away},{day.day % 4},1"
            for day, (home, away) in zip(days, pairs, strict=True)
        ]

    return season


@pytest.fixture
def assert_same():
    def assert_same(one, other):
        for name in ("date", "league", "country", "season", "home", "away", "home_goals", "away_goals", "awarded"):
            np.testing.assert_array_equal(getattr(one, name), getattr(other, name), err_msg=name)
        for name in ("early", "closing"):
            assert getattr(one, name).books == getattr(other, name).books
            np.testing.assert_array_equal(getattr(one, name).table, getattr(other, name).table)
        np.testing.assert_equal((one.stats, one.extra), (other.stats, other.extra))

    return assert_same
