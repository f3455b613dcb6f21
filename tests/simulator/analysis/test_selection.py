import json
from itertools import combinations

import numpy as np
import pytest

import simulator
from simulator.analysis.walk_forward import CHOSEN, overfitting
from simulator.cli.summary import show_run
from simulator.runs.folder.files import write_run

BETS = np.full((120, 6), 5.0)
STRATEGY = {"s": {"pick": "random", "stake": {"type": "flat", "amount": 1}}}
SEEDS = {"strategies.s.pick.seed": [1, 2, 3, 4]}


def noise(seed):
    return np.random.default_rng(seed).normal(size=BETS.shape)


def test_overfitting_follows_its_definition():
    profit, logits = noise(0), []
    for half in combinations(range(12), 6):
        inside = np.isin(np.arange(120) // 10, half)
        rank = profit[~inside].sum(axis=0).argsort().argsort()[profit[inside].sum(axis=0).argmax()] + 1
        logits.append(np.log(rank / (7 - rank)))
    assert overfitting(profit, BETS) == pytest.approx(np.mean(np.array(logits) <= 0))


def test_noise_is_overfitted_half_the_time_and_skill_never():
    assert np.mean([overfitting(noise(seed), BETS) for seed in range(60)]) == pytest.approx(0.5, abs=0.08)
    assert overfitting(noise(0) + np.eye(6)[2], BETS) == 0


def test_copies_of_a_variant_count_once():
    copied = [0, 0, 0, 0, 1, 2, 3, 4, 5]
    assert overfitting(noise(1)[:, copied], BETS[:, copied]) == overfitting(noise(1), BETS)
    assert np.isnan(overfitting(noise(1)[:, [0, 0]], BETS[:, :2]))


def test_the_honest_figure_by_hand(replay, tmp_path, capsys):
    run = replay(STRATEGY, {"seasons": 6}, sweep=SEEDS, choose="yield")
    bets, earned = run.bets[run.bets["strategy"] != CHOSEN], []
    for season in range(2017, 2021):
        choice = bets[bets["season"] < season].groupby("strategy", observed=True)["level_profit"].mean().idxmax()
        earned += bets.loc[(bets["season"] == season) & (bets["strategy"] == choice), "level_profit"].tolist()
    write_run(run, tmp_path)
    saved = json.loads((tmp_path / "summary.json").read_text())["selection"]
    assert (saved["honest"], saved["honest_count"]) == (pytest.approx(np.mean(earned)), len(earned))
    assert saved["best"] == run.summary["expected_yield"].drop(CHOSEN).idxmax()
    best = bets[(bets["strategy"] == saved["best"]) & (bets["season"] >= 2017)]
    assert saved["hindsight"] == pytest.approx(best["level_profit"].mean())
    show_run(run)
    printed = capsys.readouterr().out
    assert f"on {len(earned):,} bets" in printed and "probability of backtest overfitting is" in printed


def test_a_choice_knows_nothing_of_a_season_that_another_league_has_yet_to_finish(tmp_path):
    """League A's 2020 starts while B's 2019 goes on, in which away wins would overturn the choice."""
    rounds = [("A", 2019, week, 1) for week in range(8)] + [("A", 2020, week, 1) for week in range(20, 30)]
    rounds += [("B", 2019, week, int(week < 8)) for week in [*range(8), *range(20, 50)]]
    rows = [
        f"{league},{season},{np.datetime64('2020-03-07') + 7 * week},{league}{week}h{n},{league}{week}a{n},"
        f"{won},{1 - won},2.6,3.4,2.7"
        for league, season, week, won in rounds
        for n in range(3)
    ]
    header = "Div,Season,Date,HomeTeam,AwayTeam,FTHG,FTAG,B365H,B365D,B365A"
    (tmp_path / "results.csv").write_text("\n".join([header, *rows]))
    (tmp_path / "s.yaml").write_text(
        "data: {files: results.csv}\nbetting: {odds: bet365, seasons: 2019-2020, bankroll: 10000}\n"
        "strategies: {s: {pick: home}}\nsweep: {strategies.s.pick: [away, home]}"
    )
    saved = simulator.sweep(tmp_path / "s.yaml").selection.as_json()
    assert [(each["variant"], each["count"]) for each in saved["choices"]] == [("s[pick=home]", 120)]
    assert saved["best"] == "s[pick=away]"


def test_one_season_has_no_honest_figure(replay):
    selection = replay(STRATEGY, {"seasons": 2}, sweep=SEEDS).selection
    assert (selection.as_json()["honest"], selection.choices) == (None, [])


def test_forecasters_are_chosen_by_the_lowest_rps(replay):
    models = {"m": {"type": "market", "odds": "truth"}}
    run = replay({}, {"truth": True, "error": 8}, models=models, sweep={"models.m.odds": ["bwin", "truth"]})
    assert {choice.variant for choice in run.selection.choices} == {"m[odds=truth]"}
    assert run.selection.hindsight == run.selection.honest  # the same variant, on the same matches
