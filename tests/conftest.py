import functools
import os
from collections import namedtuple
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

import simulator
from simulator.cli import main
from simulator.data.load import invented
from simulator.plugin.registry import Registry

Finished = namedtuple("Finished", "status out err")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=25, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SIMULATOR_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def shared():
    """The folder of real files, which are not part of the project."""
    folder = os.environ.get("SIMULATOR_TEST_DATA")
    if not folder:
        pytest.skip("SIMULATOR_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture
def play():
    """Run strategies on invented matches. A match is a dict of changes to a plain one; `p` is its forecast."""

    def play(matches, strategies, **betting):
        plain = {"Div": "X", "Date": "2023-08-12", "FTHG": 1, "FTAG": 0, "B365H": 2.0, "B365D": 3.4, "B365A": 3.8}
        rows = [
            plain | {"HomeTeam": f"Home {i:03}", "AwayTeam": f"Away {i:03}"} | each for i, each in enumerate(matches)
        ]
        said = {(row["Date"], row["HomeTeam"]): row.pop("p", None) for row in rows}

        class Given(simulator.Forecaster):
            def predict(self, fixtures):
                given = [said[str(date), home] for date, home in zip(fixtures.date, fixtures.home, strict=True)]
                if np.ndim(given[0]) < 2:
                    return given
                sides = (np.tril(given, -1), np.eye(len(given[0])) * given, np.triu(given, 1))
                return simulator.Forecast(
                    np.stack([each.sum(axis=(1, 2)) for each in sides], axis=1), grid=np.array(given)
                )

        scenario = {
            "models": {"given": Given},
            "strategies": strategies,
            "betting": {"seasons": "2000-2030", **betting},
        }
        return simulator.run(scenario, data=pd.DataFrame(rows), cache=False)

    return play


@pytest.fixture(scope="session")
def registry():
    return Registry()


@pytest.fixture(scope="session")
def synthetic(registry):
    return lambda **options: invented(registry.build("sources", {"type": "synthetic", **options}), registry.markets)


@pytest.fixture(scope="session")
def season_table(synthetic):
    """A synthetic league in football-data's layout."""

    @functools.cache
    def table(**options):
        data = synthetic(**{"teams": 12, "seasons": 4} | options)
        columns = {"Div": data.league, "Date": data.date.astype(str), "HomeTeam": data.home, "AwayTeam": data.away}
        columns |= {"FTHG": data.home_goals, "FTAG": data.away_goals}
        columns |= {"HS": data.stats["home_shots"], "AS": data.stats["away_shots"]}
        for prices, close in ((data.early, ""), (data.closing, "C")):
            for bookmaker, code in (("bet365", "B365"), ("pinnacle", "PS"), ("bwin", "BW")):
                columns |= dict(zip([f"{code}{close}{each}" for each in "HDA"], prices.odds(bookmaker).T, strict=True))
        return pd.DataFrame(columns)

    return lambda **options: table(**options).copy()


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Run `simulator ...` in an empty folder, giving its exit status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("signal.signal", lambda *_: None)

    def command(*arguments):
        monkeypatch.setattr("sys.argv", ["simulator", *map(str, arguments)])
        with pytest.raises(SystemExit) as exit:
            main()
        return Finished(int(exit.value.code or 0), *capsys.readouterr())

    return command
