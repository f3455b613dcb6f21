import numpy as np
import pandas as pd
import pytest

import simulator


@pytest.fixture
def league():
    """Makes a season in which everyone plays once on each Saturday. Earlier letters are stronger by `gap`."""

    def season(year=2010, teams="ABCDEFGH", name="E0", meetings=2, gap=0.15):
        random, order, rows = np.random.default_rng([year, *name.encode()]), list(teams), []
        first = np.busday_offset(f"{year}-08-01", 0, "forward", "Sat")
        for week in range(meetings * (len(teams) - 1)):
            for pair in zip(order[: len(order) // 2], order[::-1], strict=False):
                home, away = pair[::-1] if week % 2 else pair
                means = np.exp(np.array([0.35, 0.1]) + gap * (ord(away) - ord(home)) * np.array([1, -1]) / 2)
                counts = random.poisson(np.outer([1, 9, 3.5, 4], means)).ravel()
                rows.append([name, str(first + 7 * week), home, away, *counts])
            order.insert(1, order.pop())
        columns = ["Div", "Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG", "HS", "AS", "HST", "AST", "HC", "AC"]
        return pd.DataFrame(rows, columns=columns).assign(Season=year)

    return season


@pytest.fixture
def read():
    """Every feature of some tables of matches, beside the tables' own columns."""

    def features(*tables, ask="table", options=None, **data):
        matches = pd.concat(tables, ignore_index=True)
        scenario = {"data": data, "features": options or {}, "models": {"m": {"type": "logistic", "features": ask}}}
        found = simulator.features(scenario, data=matches)
        found = found.assign(Date=found["date"].astype(str), HomeTeam=found["home"].astype(str))
        return found.merge(matches, on=["Date", "HomeTeam"], validate="1:1")

    return features


@pytest.fixture
def games():
    """Makes matches from (date, home, away, home goals, away goals)."""
    columns = ["Date", "HomeTeam", "AwayTeam", "FTHG", "FTAG"]
    return lambda *rows: pd.DataFrame(rows, columns=columns).assign(Div="E0", Season=2010)
