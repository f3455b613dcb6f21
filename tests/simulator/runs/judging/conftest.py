import pandas as pd
import pytest

RESULTS = [
    ("2023-08-19", "15:00", "Ashby United", "Brill", 2, 1),
    ("2023-08-19", "15:00", "Corby", "Deal 04", 0, 0),
    ("2023-08-20", "14:00", "Eccles", "Frome Town", 1, 4),
    ("2023-08-26", "15:00", "Brill", "Corby", 1, 1),
    ("2023-08-26", "15:00", "Frome Town", "Ashby United", 0, 1),
    ("2023-09-02", "15:00", "Deal 04", "Eccles", None, None),
]


@pytest.fixture
def results():
    table = pd.DataFrame(RESULTS, columns=["Date", "Time", "HomeTeam", "AwayTeam", "FTHG", "FTAG"])
    return table.assign(Div="X", PSCH=3.0, PSCD=3.0, PSCA=3.0)


@pytest.fixture(autouse=True)
def no_fetched_data(tmp_path, monkeypatch):
    monkeypatch.setenv("SIMULATOR_DATA", str(tmp_path / "nothing"))
