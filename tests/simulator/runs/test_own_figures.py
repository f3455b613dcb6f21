"""A strategy's figures are its own run's, whatever it is set beside."""

import pandas as pd
import pytest

import simulator

SCENARIO = {
    "data": {"synthetic": {"leagues": 2, "teams": 10, "seasons": 5}},
    "models": {"goals": "poisson"},
    "strategies": {"s": {"pick": "underdog", "stake": {"type": "flat", "amount": 150}, "forecast": "goals"}},
}


@pytest.mark.parametrize(
    ("key", "values"),
    [
        ("betting.matchday", ["round", "date"]),
        ("betting.at", ["early", "close"]),
        ("betting.seasons", ["2016-2019", 2018]),
        ("betting.leagues", ["SYN1", "SYN2"]),
    ],
)
def test_a_variant_has_the_figures_of_its_own_run(key, values, tmp_path):
    sweep = simulator.sweep(SCENARIO | {"sweep": {key: values}}, out=tmp_path / "sweep")
    for run in (sweep, simulator.compare(tmp_path / "sweep")):
        for number, value in enumerate(values):
            alone = simulator.run(SCENARIO, set={key: value})
            for table in ("summary", "scores"):
                one, other = getattr(run, table).iloc[number], getattr(alone, table).iloc[0]
                corrected = ["p_value", "verdict"]
                pd.testing.assert_series_equal(
                    *(each.drop(corrected, errors="ignore") for each in (one, other)), check_names=False
                )
            path = run.bankroll[run.bankroll["strategy"] == run.summary.index[number]]
            assert path["bankroll"].tolist() == alone.bankroll["bankroll"].tolist()
    assert sweep.summary["bust"].notna().any()


@pytest.mark.parametrize("other", [{"betting.seasons": 2019}, {"betting.leagues": "SYN2"}, {"betting.seasons": 2016}])
def test_a_comparison_keeps_each_bust_on_its_own_date(other, tmp_path):
    runs = [simulator.run(SCENARIO), simulator.run(SCENARIO, set=other)]
    both = simulator.compare(*runs, out=tmp_path / "both")
    own = [run.summary["bust"].item() for run in runs]
    assert own[0] is not None
    assert both.summary["bust"].tolist() == simulator.compare(tmp_path / "both").summary["bust"].tolist() == own
    assert not (both.summary["roi"] == 0).any() and not any("nothing was picked" in each for each in both.warnings)
