import pandas as pd
import pytest

from simulator.data.load import load
from simulator.data.options import DataOptions

MEN = pd.DataFrame({"date": "2023-08-12", "home": ["Ash", "Cedar", "Elm"], "away": ["Birch", "Damson", "Fir"]})


@pytest.mark.parametrize(
    ("cells", "joined"),
    [({"league": "WSL"}, 0), ({"league": "Top", "score": "0-3"}, 0), ({"league": "Top", "score": "1-0"}, 3)],
)
def test_other_sides_of_the_same_names_are_not_joined(tmp_path, cells, joined):
    MEN.assign(league="E0", score="1-0").to_csv(tmp_path / "men.csv", index=False)
    MEN.assign(home_xg=1.5, away_xg=0.5, **cells).to_csv(tmp_path / "more.csv", index=False)
    options = DataOptions(files=[str(tmp_path / "men.csv")], join=[{"files": [str(tmp_path / "more.csv")]}])
    assert load(options, cache=False).joins[0]["joined"] == joined
