"""Bets at a time before kick-off."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import SimulatorError
from simulator.core.quotes import CLOSE, EARLY, Listing, Quotes
from simulator.data import snapshots
from simulator.runs import backtest, scope

HOUR = 3600
LEAGUE = {"synthetic": {"teams": 8, "seasons": 3}}
NONE = [np.nan] * 3


@pytest.fixture
def timed(play, monkeypatch):
    """Play matches whose only quotes are (match, bookmaker, hours before kick-off, odds)."""
    load = backtest.load

    def timed(quotes, kickoffs=("2023-08-12T15:00",), strategy=None, **betting):
        def with_quotes(*arguments):
            found = {}
            for name in {quote[1] for quote in quotes}:
                match, _, hours, odds = map(np.array, zip(*(each for each in quotes if each[1] == name), strict=True))
                found[Listing("1x2", name)] = Quotes(match, match * 0.0, hours * 3600.0, odds)
            return replace(load(*arguments), quotes=found, kickoff=np.array(kickoffs, "datetime64[s]"))

        monkeypatch.setattr(backtest, "load", with_quotes)
        matches = [{"Date": each[:10], "p": [0.5, 0.3, 0.2]} for each in kickoffs]
        return play(matches, {"s": strategy or {"pick": "home"}}, histories=0, **betting)

    return timed


def test_quotes_stand_as_merge_asof_finds_them():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"match": random.integers(0, 40, 900), "line": random.integers(0, 3, 900) / 2})
    table["moment"] = random.integers(1, 60, 900) * 1.0
    table["odds"] = np.where(random.random(900) < 0.2, np.nan, random.uniform(1, 5, 900))
    quotes = Quotes(*(table[name].to_numpy() for name in ("match", "line", "moment", ["odds"])))
    for moment in (0, 10, 45):
        asked = table[["match", "line"]].drop_duplicates().assign(time=-1.0 * moment)
        known = table.assign(time=-table["moment"]).sort_values("time", kind="stable")
        found = pd.merge_asof(asked, known, on="time", by=["match", "line"], tolerance=8.0).dropna()
        found, ours = found.sort_values(["match", "line"]), quotes.as_of(moment, max_age=8)
        assert len(ours) > 20 and ours.match.tolist() == found["match"].tolist()
        assert ours.odds[:, 0].tolist() == found["odds"].tolist()


MOVING = [(0, "pinnacle", hours, [home, 3.4, 3.6]) for hours, home in {30: 2.2, 20: 2.15, 2: 2.1, 0.1: 2.05}.items()]


@pytest.mark.parametrize(("at", "odds"), [("early", 2.2), ("1d", 2.2), ("20h", 2.15), ("90m", 2.1), ("close", 2.05)])
def test_the_price_is_the_last_known_at_the_time(timed, at, odds):
    run = timed(MOVING, at=at, odds="pinnacle")
    assert run.bets["odds"].tolist() == [odds] and run.scenario["betting"]["matchday"] == "date"
    if at != "close":
        assert run.bets["clv"][0] == pytest.approx(odds * simulator.devig([2.05, 3.4, 3.6])[0] - 1)
    if at == "early":
        assert run.accounts["s"].at == "24h" and str(run.bets["placed_at"][0]).startswith("2023-08-11 15:00")


def test_the_best_price_is_among_those_that_still_stand(timed):
    others = [(0, "old", 30, [2.3, 3.3, 3.3]), (0, "gone", 5, [2.25, 3.3, 3.3]), (0, "gone", 4, NONE)]
    others.append((0, "late", 0.5, [2.3, 3.3, 3.3]))
    assert timed(MOVING + others, at="1h", odds="best").bets.loc[0, ["odds", "bookmaker"]].tolist() == [2.1, "pinnacle"]
    assert timed(MOVING + others, at="1h", odds="best", max_age="2d").bets["bookmaker"].tolist() == ["old"]


def test_a_time_with_no_prices_is_an_error_that_gives_the_times(timed):
    with pytest.raises(SimulatorError, match=r"3d before kick-off.*from 30h to 6m before"):
        timed(MOVING, at="3d", odds="pinnacle")


def test_early_prices_with_no_time_are_not_offered_at_a_time(play):
    with pytest.raises(SimulatorError, match="early prices only: set `at: early`"):
        play([{"p": [0.5, 0.3, 0.2]}], {"s": {"pick": "home"}}, at="3d", odds="bet365")


@pytest.mark.parametrize(("at", "stakes"), [("24h", [500, 250, 125]), ("1h", [500, 250, 875])])
def test_open_bets_hold_their_stakes(timed, at, stakes):
    kickoffs = ("2023-08-12T12:00", "2023-08-12T15:30", "2023-08-12T20:00")
    quotes = [(match, "b", 24, [2, 3.4, 3.8]) for match in range(3)]
    half = {"pick": "home", "stake": {"type": "percent", "fraction": 0.5}}
    assert timed(quotes, kickoffs, half, at=at, odds="b").bets["stake"].tolist() == stakes


def test_plugins_see_the_first_price_and_the_present_one(timed):
    seen = []

    class Spy(simulator.Pick):
        def pick(self, offers):
            seen.extend(each.odds("pinnacle")[0, 0] for each in (offers.fixtures.opening, offers.fixtures.odds))
            return False

    timed(MOVING, strategy={"pick": Spy}, at="1h", odds="pinnacle")
    assert seen == [2.2, 2.1]


def test_a_strategy_with_its_own_time_bets_as_in_a_sweep_of_times(tmp_path):
    scenario = {"data": LEAGUE, "models": {"m": "market"}, "betting": {"odds": "best", "histories": 0}}
    times = ["2d", "early", "1h", "close"]
    swept = simulator.sweep(scenario | {"strategies": {"s": {}}, "sweep": {"betting.at": times}})
    own = simulator.run(scenario | {"strategies": {at: {"at": at} for at in times}}, out=tmp_path / "run", report=False)
    assert list(own.summary.index) == times and own.summary["profit"].nunique() == 4
    assert own.summary["profit"].tolist() == [swept.summary["profit"][f"s[at={at}]"] for at in times]
    assert set(own.scores.index) == {"m", "m[at=2d]", "m[at=1h]", "m[at=close]"}
    assert simulator.run(tmp_path / "run/scenario.yaml").summary["profit"].tolist() == own.summary["profit"].tolist()


def test_asking_for_more_synthetic_prices_changes_no_other():
    alone = {"data": LEAGUE, "strategies": {"s": {"pick": "over", "markets": "totals", "odds": "best", "at": "6h"}}}
    more = {"pick": "all", "markets": ["btts", "totals"], "lines": "all", "side": "both", "odds": "betfair-exchange"}
    beside = alone | {"strategies": alone["strategies"] | {"t": more | {"at": "6h"}}}
    assert simulator.run(alone).summary.loc["s", "profit"] == simulator.run(beside).summary.loc["s", "profit"]


TIMED = {"data": LEAGUE, "betting": {"at": "6h", "odds": "bet365"}, "strategies": {"s": {"pick": "favourite"}}}


def test_the_audit_passes_honest_timed_bets():
    assert simulator.audit(TIMED).findings == []


@pytest.mark.parametrize("later", [3 * HOUR, CLOSE])
def test_the_audit_catches_a_reader_of_later_quotes(monkeypatch, later):
    monkeypatch.setattr(scope, "snapshots", lambda data, moment, age: snapshots.snapshots(data, later or 1, age))
    assert simulator.audit(TIMED).findings[0].startswith("The bet of 's'")


def test_a_snapshot_never_holds_an_untimed_early_price(synthetic):
    assert not snapshots.snapshots(synthetic(teams=4, seasons=1), 6 * HOUR, 24 * HOUR).quotes_at(EARLY)
