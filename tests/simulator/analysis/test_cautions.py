import pytest

import simulator


@pytest.mark.parametrize(
    ("scenario", "warning"),
    [
        ({"betting": {"seasons": "2015-2019"}}, "The data has no matches of SYN1 in the season(s) 2016, 2019."),
        ({}, "The data has no matches of SYN1 in the season(s) 2016."),
        (
            {"betting": {"seasons": 2015}, "models": {"m": "elo"}},
            "'m' forecast as few as 30 of the 132 played matches.",
        ),
        ({"strategies": {"s": {"pick": "home", "limits": {"min_stake": 20}}}}, "'s' placed no bet: see refused.csv."),
        ({"betting": {"odds": "bet365"}}, "Only 50% of the matches have 1x2 prices from bet365. `odds: average`"),
    ],
)
def test_a_run_says_what_is_missing(season_table, scenario, warning):
    table = season_table()
    table.loc[396:, ["B365H", "B365D", "B365A"]] = None
    run = simulator.run({"strategies": {"s": {"pick": "home"}}} | scenario, data=[table[:132], table[264:]])
    assert any(each.startswith(warning) for each in run.warnings), run.warnings
    if "odds" not in scenario.get("betting", {}) and "models" not in scenario:
        assert run.accounts["s"].odds == "average"
