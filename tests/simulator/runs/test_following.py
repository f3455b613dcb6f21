import pandas as pd
import pytest

import simulator
from simulator.analysis.walk_forward import CHOSEN

PERCENT = {"type": "percent", "fraction": 0.01}
SEEDS = {"strategies.s.pick.seed": [1, 2, 3]}
BET = ["date", "home", "selection", "odds"]


def scenario(stake=PERCENT, sweep=SEEDS, **more):
    strategies = {"s": {"pick": "random", "stake": stake}}
    return {"betting": {"odds": "best", "histories": 0}, "strategies": strategies, "sweep": sweep} | more


@pytest.fixture
def table(season_table):
    return season_table(seasons=6)


def bets(run, name):
    return run.bets[run.bets["strategy"] == name]


@pytest.mark.parametrize(
    "sweep", [SEEDS, SEEDS | {"betting.warmup": [0, 1]}, SEEDS | {"strategies.s.at": ["early", "close"]}]
)
def test_the_record_has_the_chosen_bets_and_one_bankroll(table, sweep):
    run = simulator.sweep(scenario(sweep=sweep, choose="yield"), data=table)
    own, choices = bets(run, CHOSEN), run.selection.choices
    assert len({each.variant for each in choices}) > 1
    followed = pd.concat(bets(run, each.variant).query(f"season == {each.season}") for each in choices)
    assert own[BET].to_numpy().tolist() == followed[BET].to_numpy().tolist()
    assert own["clv"].tolist() == pytest.approx(followed["clv"].tolist(), nan_ok=True)

    for _, season in own.groupby("season"):
        left = 1000 + own.loc[own["date"] < season["date"].min(), "profit"].sum()
        assert season["stake"].iloc[0] == pytest.approx(left / 100, abs=0.01)
    row = run.summary.loc[CHOSEN]
    assert row["final_bankroll"] == pytest.approx(1000 + own["profit"].sum())
    assert (row["level_yield"], row["bets"]) == (pytest.approx(run.selection.honest), run.selection.honest_count)
    assert row["verdict"] in ("unclear", "losing") and CHOSEN not in set(run.sweep["strategy"])


def test_a_bankroll_that_resets_stakes_as_the_variants_did(table):
    run = simulator.sweep(scenario(), data=table, set={"betting.reset": "season"})
    for choice in run.selection.choices:
        ours, theirs = (bets(run, name).query(f"season == {choice.season}") for name in (CHOSEN, choice.variant))
        assert ours["stake"].tolist() == theirs["stake"].tolist()


def test_the_record_is_saved_and_compared(table, tmp_path):
    run = simulator.sweep(scenario(choose={"by": "clv"}), data=table, out=tmp_path / "run")
    opened = simulator.compare(tmp_path / "run")
    pd.testing.assert_frame_equal(opened.summary, run.summary)
    assert opened.selection.choices[-1].variant == run.selection.choices[-1].variant and opened.selection.by == "clv"


@pytest.mark.parametrize("by", ["clv", "yield", "expected_yield"])
def test_each_choice_is_the_best_of_a_sweep_of_the_earlier_seasons(table, by):
    choice = simulator.sweep(scenario(choose=by), data=table).selection.choices[-1]
    earlier = simulator.sweep(scenario(), data=table, set={"betting.seasons": f"2016-{choice.season - 1}"}).sweep
    figure = earlier.set_index("strategy")[by if by == "expected_yield" else f"level_{by}"]
    assert (choice.variant, choice.earlier) == (figure.idxmax(), pytest.approx(figure.max()))


def test_a_lucky_handful_is_not_followed(season_table):
    table = season_table(teams=20)
    wins = table.index[(table["FTHG"] > table["FTAG"]) & (table["B365H"] > 2)]
    table["tip"] = table.index.isin([*wins[:8], *table.index[::12]]) * 1
    tips = {"s": {"where": "selection == 'home' and tip >= n", "params": {"n": 0}}}
    changes = {"data.known_before": ["tip"], "strategies": tips, "betting.seasons": "2015-2017"}
    swept = scenario(sweep={"strategies.s.params.n": [0, 1]}, choose="yield")
    run = simulator.sweep(swept, data=table, set=changes)
    first = bets(run, "s[n=1]").query("season == 2015")
    assert 30 < len(first) < 50 and first["level_profit"].mean() > 0.1
    assert [each.variant for each in run.selection.choices] == ["s[n=0]"] * 2
    eager = simulator.sweep(swept | {"choose": {"by": "yield", "min_bets": 30}}, data=table, set=changes)
    assert eager.selection.choices[0].variant == "s[n=1]"


@pytest.mark.parametrize("played", [0, 60])
def test_predict_follows_the_choice_for_the_season(table, played):
    swept, first = scenario(choose="yield"), 5 * 132 + played
    fixtures = table[first : first + 6].drop(columns=["FTHG", "FTAG", "HS", "AS"])
    run = simulator.sweep(swept, data=table)
    prediction = simulator.predict(swept, fixtures, data=table[:first], bankroll=500)
    slip, expected = prediction.slip.query("stake > 0"), bets(run, CHOSEN).query("season == 2020")[played : played + 6]
    assert slip[BET[1:]].to_numpy().tolist() == expected[BET[1:]].to_numpy().tolist()
    assert set(slip["strategy"]) == {CHOSEN} and set(slip["stake"]) == {5}
    assert f"follows '{run.selection.choices[-1].variant}'" in prediction.warnings[0]
    assert set(simulator.predict(scenario(), fixtures, data=table[:first]).slip["strategy"]) == {"s"}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"choose": "roi"}, "expected_yield"),
        ({"choose": {"min_bets": 5000}}, "no variant can be followed in 2020"),
        ({"choose": "clv", "sweep": {}}, "nothing to sweep"),
        ({"choose": "clv", "strategies": {"s": {"pick": "random"}, CHOSEN: {"pick": "home"}}}, "Use another"),
    ],
)
def test_what_cannot_be_followed_is_refused(table, changes, message):
    with pytest.raises(simulator.SimulatorError, match=message):
        simulator.predict(scenario() | changes, table[-6:].drop(columns=["FTHG", "FTAG"]), data=table[:-6])


def test_variants_on_different_invented_leagues_can_be_followed():
    data = {"synthetic": {"teams": 12, "seasons": 4}}
    run = simulator.sweep(scenario(sweep={"data.synthetic.seed": [1, 2, 3]}, data=data))
    assert run.summary.loc[CHOSEN, "level_yield"] == pytest.approx(run.selection.honest)
