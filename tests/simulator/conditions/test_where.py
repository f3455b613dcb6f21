"""Conditions in scenarios."""

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import SimulatorError
from simulator.engine.betting.strategy import batchable
from simulator.engine.betting.where import AWAY, HOME, NEITHER, teams_of
from simulator.runs import betting
from simulator.scenario.raw import RawScenario

SMALL = {"data": {"synthetic": {"teams": 8, "seasons": 3}}, "betting": {"bankroll": 1e6, "histories": 0}}


def run(strategies, **more):
    return simulator.run(SMALL | {"strategies": strategies} | more)


def bets(run, name):
    own = run.bets[run.bets["strategy"] == name]
    return own[["match", "market", "selection", "side", "odds", "stake"]].to_numpy().tolist()


def test_a_bet_needs_both_the_pick_and_the_condition():
    found = run(
        {
            "value": {"pick": "value"},
            "both": {"pick": "value", "where": 'selection != "draw"'},
            "all": {"where": "edge > 0"},
            "every-value": {"pick": {"outcomes": "all"}},
            "ranged": {"where": "edge > 0", "pick": {"max_odds": 3}},
        },
        models={"m": "base-rates"},
    )
    assert bets(found, "both") == [bet for bet in bets(found, "value") if bet[2] != "draw"] != bets(found, "value")
    assert bets(found, "all") == bets(found, "every-value") != []
    assert bets(found, "ranged") == [bet for bet in bets(found, "all") if bet[4] <= 3] != []


def test_sides_lines_and_markets():
    terms = {"markets": ["totals", "btts"], "lines": [1.5, 2.5], "side": "both", "odds": "betfair-exchange"}
    where = '(side == "lay" and line < 2) or (market == "btts" and selection == "YES")'
    found = run({"all": {"pick": "all", **terms}, "some": {"where": where, **terms}})
    every, some = (found.bets[found.bets["strategy"] == name] for name in ("all", "some"))
    every = every[(every["side"] == "lay") & (every["line"] < 2) | (every["selection"] == "yes")]
    assert len(some) == 4 * len(found.matches)
    assert some[["match", "odds", "side"]].to_numpy().tolist() == every[["match", "odds", "side"]].to_numpy().tolist()


def test_the_team_of_each_selection(registry):
    found = {name: teams_of(market).tolist() for name, market in registry.markets.items()}
    assert found["1x2"] == found["double-chance"] == [HOME, NEITHER, AWAY]
    assert found["handicap"] == found["draw-no-bet"] == [HOME, AWAY]
    assert found["totals"] == found["btts"] == [NEITHER, NEITHER]
    assert (found["home-totals"], found["away-totals"]) == ([HOME, HOME], [AWAY, AWAY])
    assert found["correct-score"][:16] == [NEITHER] * 16


def test_the_draw_has_no_team_even_after_not(play):
    rules = {
        "not": "not team_played > 5",
        "other": 'team != "Home 000"',
        "or": 'team_played > 5 or selection == "draw"',
    }
    found = play([{}], {name: {"where": where} for name, where in rules.items()})
    picked = {name: [bet[2] for bet in bets(found, name)] for name in rules}
    assert picked == {"not": ["home", "away"], "other": ["away"], "or": ["draw"]}


def test_asking_for_the_team_of_a_draw_gets_a_hint(play):
    found = play(
        [{}], {"s": {"where": 'selection == "draw" and team_played < 5'}, "none": {"where": "team_played > 5"}}
    )
    assert [each for each in found.warnings if "neither team" in each] == [
        "The `where` of 's' reads team_played, but 'draw' is about neither team. Write home_played or away_played."
    ]


def test_a_sweep_over_numbers_is_one_batch_and_equals_the_single_runs(monkeypatch):
    groups = []
    monkeypatch.setattr(betting, "batchable", lambda strategies: groups.append(batchable(strategies)) or groups[-1])
    where = "odds >= low and team_losing_streak in [n, n + 1] and selection in chosen"
    strategy = {"where": where, "params": {"low": 2, "n": 1, "chosen": ["home"]}, "stake": "percent"}
    values = {"low": [1.5, 3], "n": [0, 1, 2], "chosen": [["home"], ["home", "away"]]}
    keys = {f"strategies.s.params.{name}": each for name, each in values.items()}
    swept = simulator.sweep(SMALL | {"strategies": {"s": strategy}, "sweep": keys})
    assert [len(group) for group in groups[0]] == [6, 6]
    for name, params in {
        "s[low=1.5, n=0, chosen=home]": {"low": 1.5, "n": 0, "chosen": ["home"]},
        "s[low=3, n=2, chosen=home+away]": {"low": 3, "n": 2, "chosen": ["home", "away"]},
    }.items():
        assert bets(swept, name) == bets(run({"s": strategy | {"params": params}}), "s") != []


def test_a_condition_on_parameters_alone():
    scenario = {"strategies": {"s": {"where": "n > 1", "params": {"n": 1}}, "all": {"where": "true"}}}
    swept = simulator.sweep(SMALL | scenario | {"sweep": {"strategies.s.params.n": [1, 2]}})
    assert bets(swept, "s[n=1]") == [] != bets(swept, "s[n=2]") == bets(swept, "all")


def test_a_second_window_is_read_by_the_name_of_its_set():
    strategies = {"s": {"where": "short.team_win_share == 1 and team_win_share < 0.5"}}
    scenario = SMALL | {"features": {"short": {"type": "trends", "matches": 1}}, "strategies": strategies}
    table = simulator.features(scenario).query("season > 2015")
    pd.testing.assert_series_equal(table["short.home_win_share"], table["home_last_won"], check_names=False)
    expected = sum(((table[f"{x}_last_won"] == 1) & (table[f"{x}_win_share"] < 0.5)).sum() for x in ("home", "away"))
    assert len(simulator.run(scenario).bets) == expected > 0


def test_a_column_of_the_data_comes_before_a_built_in_feature_of_its_name(season_table):
    table = season_table(teams=4, seasons=2).assign(round=77)
    scenario = {"data": {"known_before": ["round"]}, "strategies": {"s": {"where": "round == 77", "pick": "home"}}}
    assert len(simulator.run(scenario, data=table).bets) == 12
    assert set(simulator.features(scenario, data=table)["round"]) == {77}


def test_predict_follows_the_condition(season_table):
    table = season_table(teams=8, seasons=2)
    past, coming = table[:-4], table[-4:].drop(columns=["FTHG", "FTAG", "HS", "AS"])
    scenario = {"strategies": {"s": {"where": "team_form_points > opponent_form_points and odds > 1.6"}}}
    slip = simulator.predict(scenario, coming, data=past).slip.query("stake > 0")
    later = simulator.run(scenario, data=table).bets.query("match >= 52")
    assert slip[["home", "selection"]].to_numpy().tolist() == later[["home", "selection"]].to_numpy().tolist() != []


def test_a_feature_that_is_never_known_is_reported():
    found = run({"s": {"where": "team_price_move <= 0"}, "late": {"where": "team_price_move < -0.02", "at": "close"}})
    assert found.summary["bets"]["s"] == 0 < found.summary["bets"]["late"]
    [warning] = [each for each in found.warnings if "not known for any match" in each]
    assert "'s' reads team_price_move" in warning


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("where: odds > 2 and team_loosing_streak > 1", "line 5.*character 14.*Did you mean team_losing_streak"),
        ("where: odds > 2 and\n      odds = 3", "line 5.*character 19.*Write =="),
        ("where: losing_streak > 1", "Write team_losing_streak, opponent_losing_streak"),
        ("where: home_goals > 1", "known only after the match"),
        ("where: team_shots > 10", "'team_shots' is known only after the match"),
        ("where: FTHG > 1", "known only after the match"),
        ('where: result == "home"', "known only after the match"),
        ("where: odds > closing_odds", "known only after the match"),
        ("where: price_home_william-hill > 0.5", "Did you mean `price_home_william-hill`"),
        ('where: selection != "hom"', "no selection 'hom'.*Did you mean 'home'"),
        ('where: selection == "over"', "not in this strategy's `markets`"),
        ('where: league in ["SYN1", "SYN9"]', "character 20.*no league 'SYN9'"),
        ('where: team != "Nobody"', "no team 'Nobody'"),
        ('where: weekday == "satruday"', "Did you mean 'saturday'"),
        ("where: team_points", "other values than 0 and 1"),
        ("where: team_points > 1\n    markets: totals", "Write home_points or away_points"),
        ("where: edge > 0", "needs a forecast"),
        ("where: odds > n", "Set it under `params`"),
        ("where: odds > n\n    params: {n: 1, m: 2}", "line 6.*does not use 'm'"),
        ("where: odds > line\n    params: {line: 1}", "already has a meaning"),
        ("where: odds > n\n    params: {n: .nan}", "a parameter is a number"),
        ("where: odds > n\n    params: {n: '1,5'}", "number cannot be compared with text"),
        ("params: {n: 1}\n    pick: home", "`where`, which is missing"),
        ("where: [odds > 2]", "write one condition"),
        ('where: leage == "SYN1"', "character 1,.*Did you mean 'league'"),
        ("{where: max(odds, 2) > 3}", "single quotes"),
    ],
)
def test_a_mistake_names_the_line_the_place_and_the_remedy(tmp_path, keys, message):
    path = tmp_path / "s.yaml"
    path.write_text(f"data:\n  synthetic: {{teams: 4, seasons: 2}}\nstrategies:\n  s:\n    {keys}\n")
    with pytest.raises(SimulatorError, match=f"s.yaml.*{message}"):
        simulator.run(path)


def test_a_set_that_cannot_work_is_blamed_and_not_the_name():
    with pytest.raises(SimulatorError, match="no prices from 'pinacle'"):
        run({"s": {"where": "team_price_move < 0"}}, features={"price-moves": {"odds": "pinacle"}})


def test_a_written_scenario_reads_back(tmp_path, registry):
    strategy = {"where": "odds > low and league in some", "params": {"low": np.float32(3), "some": ("SYN1",)}}
    first = simulator.run(SMALL | {"strategies": {"s": strategy}}, out=tmp_path / "run", report=False)
    assert RawScenario.of(tmp_path / "run/scenario.yaml").scenario(registry).strategies["s"].params["low"] == 3
    assert bets(simulator.run(tmp_path / "run/scenario.yaml"), "s") == bets(first, "s") != []


def test_the_odds_range_holds_for_a_pick_of_ones_own(play):
    class Anything(simulator.Pick):
        needs_forecast = False

        def pick(self, offers):
            return offers.odds > 0

    found = play([{}], {"s": {"pick": {"type": Anything, "min_odds": 2.5, "max_odds": 3.4}}})
    assert found.bets["selection"].tolist() == ["draw"]


def test_every_bundled_system_bets():
    found = simulator.run("systems", set={"data.synthetic": {"seasons": 3}, "betting.histories": 0})
    assert len(found.summary) == 10 and found.summary["bets"].all()


def test_rounding_does_not_decide_a_comparison():
    found = run({"sharp": {"where": "win_share_diff >= 0.4"}, "loose": {"where": "win_share_diff > 0.39"}})
    assert bets(found, "sharp") == bets(found, "loose") != []


def test_a_percentage_is_pointed_out_and_a_short_year_refused():
    found = run({"s": {"where": "team_win_share < 60 and team_points < 60 and team_draw_share <= 1"}})
    assert found.remarks == ["The `where` of 's' compares team_win_share with 60. For 60%, write 0.6."]
    with pytest.raises(SimulatorError, match="the whole year"):
        run({"s": {"where": "season >= 16"}})


def test_a_feature_of_the_match_is_not_offered_as_a_team_s():
    with pytest.raises(SimulatorError, match=r"there is no 'team_edge'(?!.*team_edge)"):
        run({"s": {"where": "team_edge > 0"}})
