import numpy as np
import pytest

import simulator
from simulator import SimulatorError

MATCH = {"B365H": 2.0, "B365D": 3.4, "B365A": 3.8, "p": [0.38, 0.32, 0.3]}  # edges −0.24, +0.088, +0.14


@pytest.mark.parametrize(
    ("pick", "backed"),
    [
        ("value", ["away"]),
        ({"type": "value", "outcomes": "all"}, ["draw", "away"]),
        ({"type": "value", "outcomes": "all", "min_edge": 0.1}, ["away"]),
        ({"type": "value", "min_edge": 0.14}, []),
        ({"type": "value", "max_odds": 3.5}, ["draw"]),
        ({"type": "value", "min_odds": 3.9}, []),
        ("most-likely", ["home"]),
        ({"type": "most-likely", "min_probability": 0.4}, []),
        ("all", ["home", "draw", "away"]),
        ("favourite", ["home"]),
        ("underdog", ["away"]),
        ("draw", ["draw"]),
    ],
)
def test_picks(play, pick, backed):
    assert play([MATCH], {"s": {"pick": pick}}).bets["selection"].tolist() == backed


def test_there_is_no_favourite_when_a_price_is_missing(play):
    assert len(play([{"B365H": None}, {}], {"s": {"pick": "favourite"}}).bets) == 1


def test_random_picks_are_even_and_follow_their_seed(play):
    strategies = {name: {"pick": {"type": "random", "seed": seed}} for name, seed in (("a", 1), ("b", 1), ("c", 2))}
    a, b, c = (
        list(each) for _, each in play([{}] * 300, strategies, bankroll=1e6).bets.groupby("strategy")["selection"]
    )
    assert a == b != c and all(75 < a.count(each) < 125 for each in ("home", "draw", "away"))


def test_consensus_wants_a_price_that_beats_the_average_less_a_margin(play):
    prices = {"AvgH": 2.0, "AvgD": 3.4, "AvgA": 3.8, "MaxD": 3.5, "MaxA": 4.0}
    run = play([prices | {"MaxH": 2.22}, prices | {"MaxH": 2.23}], {"s": {"pick": "consensus", "odds": "best"}})
    assert run.bets["odds"].tolist() == [2.23]  # 1 / (1/2 − 0.05) = 2.222


def committee_run(pick, forecast="panel"):
    models = {"a": "market", "b": "dixon-coles", "c": "elo"}
    scenario = {
        "data": {"synthetic": {"teams": 12, "seasons": 3}},
        "models": models,
        "committees": {"panel": {"members": list(models)}},
    }
    return simulator.run(
        scenario | {"strategies": {"s": {"forecast": forecast, "pick": pick}}, "betting": {"bankroll": 1e6}}
    )


def test_threshold_follows_the_score():
    run = committee_run({"type": "threshold", "home": 0.8, "away": -0.2, "draw": [0, 0.2]}, "b")
    score = run.forecasts.query("forecaster == 'b'").set_index("match")["score"]
    expected = np.select([score > 0.8, score < -0.2, score.between(0, 0.2)], ["home", "away", "draw"], "")
    assert run.bets["selection"].tolist() == expected[expected != ""].tolist()


@pytest.mark.parametrize("k", [2, 3])
def test_agreement_counts_the_members_votes(k):
    run = committee_run({"type": "agreement", "k": k})
    members = run.forecasts.query("forecaster != 'panel'")
    votes = members.assign(vote=members[["p_home", "p_draw", "p_away"]].idxmax(axis=1).str[2:]).value_counts(
        ["match", "vote"]
    )
    assert set(zip(run.bets["match"], run.bets["selection"], strict=True)) == set(votes[votes >= k].index)


def test_agreement_needs_a_committee():
    with pytest.raises(SimulatorError, match="must be a committee"):
        committee_run("agreement", "a")


def test_a_pick_that_can_never_bet_or_gives_numbers_is_an_error(play):
    class Edges(simulator.Pick):
        def pick(self, offers):
            return offers.edge

    for pick, message in (("over", "Set `markets`"), (Edges, "true or false")):
        with pytest.raises(SimulatorError, match=message):
            play([MATCH], {"s": {"pick": pick}})
