"""No price is seen before it can have been set."""

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator.engine import clock

FRIDAY, SATURDAY, MONDAY = "2023-08-11", "2023-08-12", "2023-08-14"
CLOSE = {"B365CH": 2.0, "B365CD": 3.4, "B365CA": 3.8}
TWICE = [{"Date": FRIDAY, "HomeTeam": "Ash"}, {"Date": MONDAY, "AwayTeam": "Ash"}, {"Date": MONDAY}]


class Tell(simulator.Pick):
    """Backs a side whose next price, if it can be seen, is short."""

    needs_forecast = False

    def pick(self, offers):
        fixtures, backed = offers.fixtures, np.zeros(offers.odds.shape, bool)
        for row, club in enumerate(fixtures.home):
            later = (fixtures.away == club) & (fixtures.date > fixtures.date[row])
            backed[row, 0] = not later.any() or offers.odds[later, 2][0] < 3
        return backed


class Sunday(simulator.Pick):
    """Backs home sides if the last price that it can see is short."""

    needs_forecast = False

    def pick(self, offers):
        return (offers.selection == "home") & (offers.odds[-1, 0] < 2.2)


@pytest.fixture
def shown():
    """A pick rule that backs every home side, and the dates that it was shown in each call."""
    calls = []

    class Spy(simulator.Pick):
        needs_forecast = False

        def pick(self, offers):
            calls.append(offers.fixtures.date.astype(str).tolist())
            return offers.selection == "home"

    return Spy, calls


@pytest.fixture
def busy(season_table):
    """A league in which every tenth round comes two days after the one before it."""
    table = season_table()
    dates = pd.to_datetime(table["Date"])
    saturday = dates - (dates.dt.day_of_week - 5).to_numpy().astype("timedelta64[D]")
    week = saturday.rank(method="dense")
    dates = dates.where(week % 11 != 5, saturday).where(week % 11 != 6, saturday - np.timedelta64(5, "D"))
    return table.assign(Date=dates.dt.strftime("%Y-%m-%d"))


def test_a_clubs_second_match_is_decided_later_and_from_what_is_left(play, shown):
    run = play(
        [each | {"p": [0.5, 0.3, 0.2]} for each in TWICE],
        {"s": {"pick": shown[0], "stake": {"type": "percent", "fraction": 0.1}}},
    )
    assert shown[1] == [[FRIDAY, MONDAY], [MONDAY]]
    assert run.bets.set_index("away")["stake"].to_dict() == {"Away 000": 100, "Away 002": 100, "Ash": 80}
    assert run.bankroll["bankroll"].tolist() == [1280]


def test_the_exposure_limit_covers_all_of_a_matchdays_decisions(play):
    run = play(
        TWICE, {"s": {"pick": "home", "stake": {"type": "flat", "amount": 100}, "limits": {"max_exposure": 0.25}}}
    )
    assert sorted(run.bets["stake"]) == [50, 100, 100]


@pytest.mark.parametrize(("betting", "stakes"), [({}, [100, 110, 121]), ({"matchday": "round"}, [100, 90, 81])])
def test_closing_prices_appear_date_by_date(play, shown, betting, stakes):
    matches = [CLOSE | {"Date": date} for date in (FRIDAY, SATURDAY, MONDAY)]
    run = play(matches, {"s": {"pick": shown[0], "stake": {"type": "percent", "fraction": 0.1}}}, at="close", **betting)
    assert shown[1] == [[FRIDAY], [SATURDAY], [MONDAY]] and run.bets["stake"].tolist() == stakes


def test_a_committee_learns_from_every_decision_and_only_after_the_matchday(busy):
    learned = []

    class Spy(simulator.Fusion):
        def fit(self, opinions, outcome):
            learned.append(outcome.tolist())

        def fuse(self, opinions):
            return opinions[:, 0]

    simulator.run({"models": {"m": "market"}, "committees": {"c": {"members": ["m"], "fusion": Spy}}}, data=busy)
    outcome = 1 - np.sign(busy["FTHG"] - busy["FTAG"])
    assert np.bincount(learned[-1]).tolist() == outcome[:-6].value_counts().sort_index().tolist()


@pytest.mark.parametrize(("pick", "betting"), [(Tell, {}), (Sunday, {"at": "close", "matchday": "round"})])
def test_the_audit_catches_a_clock_that_shows_a_whole_round_at_once(busy, monkeypatch, pick, betting):
    scenario = {"betting": betting, "strategies": {"s": {"pick": pick}}}
    assert simulator.audit(scenario, data=busy).findings == []
    steps = clock._steps
    monkeypatch.setattr(clock, "_steps", lambda shown, *rest: steps(clock.periods(shown // clock.DAY, "round"), *rest))
    scrambled, shown_too_soon = simulator.audit(scenario, data=busy).findings
    assert scrambled.startswith("The bet of 's'") and "before they can have been set" in shown_too_soon


@pytest.mark.parametrize("vandal", ["offers.fixtures.odds.books.clear()", "offers.selections.books.clear()"])
def test_a_plugin_cannot_change_what_others_see(play, vandal):
    class Vandal(simulator.Pick):
        needs_forecast = False

        def pick(self, offers):
            return eval(vandal)

    with pytest.raises(simulator.SimulatorError, match="'Vandal' of strategy 's'"):
        play([{}], {"s": {"pick": Vandal}})


def test_a_second_price_gives_no_edge_on_real_matches(shared):
    assert "edge" not in set(simulator.run(shared / "cases/replay/second-match.yaml").summary["verdict"])
