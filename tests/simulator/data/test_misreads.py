import pytest

import simulator

SCENARIO = {"strategies": {"s": {"pick": "home"}}}


def test_home_and_away_prices_the_wrong_way_round_are_refused(season_table):
    honest = season_table(teams=20)
    swapped = {
        f"{code}{one}": f"{code}{other}"
        for code in ("B365", "PS", "BW", "B365C", "PSC", "BWC")
        for one, other in ("HA", "AH")
    }
    assert len(simulator.run(SCENARIO, data=honest).bets)
    with pytest.raises(simulator.SimulatorError, match="prices of home and away look swapped"):
        simulator.run(SCENARIO, data=honest.rename(columns=swapped))


def test_a_huge_cell_is_named_by_its_line(tmp_path):
    rows = ["date,home,away,home_goals,away_goals,note", "2020-01-01,A,B,1,0,", f"2020-01-08,B,A,1,0,{'x' * 140_000}"]
    (tmp_path / "long.csv").write_text("\n".join(rows))
    with pytest.raises(simulator.SimulatorError, match=r"long\.csv, line 3: a cell has over 131,072 characters"):
        simulator.run(SCENARIO, data=tmp_path / "long.csv")
