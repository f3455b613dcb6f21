"""A record of fair coin tosses, improved in each of the ways that tipsters do."""

import numpy as np
import pandas as pd
import pytest

import simulator

DAYS = pd.Series(pd.date_range("2020-01-01", periods=400, freq="3D"))
WON = pd.Series(np.arange(400) % 2 == 0)
SOME = pd.Series(np.arange(400) % 10 < 2)
PRICES = {name + side: odds for name in ("B365", "BW", "WH") for side, odds in zip("HDA", (2, 3.5, 3.8), strict=True)}
TEAMS = {"home": [f"Ash {n % 20}" for n in range(400)], "away": [f"Birch {n // 20}" for n in range(400)]}
DATA = pd.DataFrame({"date": DAYS, **TEAMS, "home_goals": 2 * WON, "away_goals": 1, **PRICES})
DATA = DATA.rename(columns={"date": "Date", "home": "HomeTeam", "away": "AwayTeam"}).assign(Div="E0")
DATA = DATA.rename(columns={"home_goals": "FTHG", "away_goals": "FTAG"})
LOG = pd.DataFrame({"date": DAYS, **TEAMS, "pick": "1", "odds": 2.0, "stake": 10, "profit": np.where(WON, 10, -10)})
HIDDEN = SOME & ~WON


def said(log):
    run = simulator.judge(log, data=DATA)
    return run.summary.loc["log", "suspicious"], " ".join(run.warnings)


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (LOG.assign(result=np.where(HIDDEN, "void", "")), "calls 40 bets void, cashed out or the like"),
        (LOG.assign(cashout=HIDDEN, profit=LOG["profit"].mask(HIDDEN, 1)), "adds 11 points"),
        (LOG.assign(sport="Darts", profit=LOG["profit"].mask(HIDDEN)), "40 past bets that do not count"),
        (LOG.assign(sport="Darts", profit=LOG["profit"].mask(HIDDEN), status="pending"), "past bets that do not count"),
        (LOG.assign(placed=DAYS + pd.to_timedelta(1 * (WON & (LOG.index < 32)), "D")), "16 of its 400 bets logged"),
        (pd.concat([LOG, LOG[SOME & WON]]), "40 rows that repeat"),
        (pd.concat([LOG, LOG[SOME & WON].assign(home="Real", away="Unreal")]), "yield of +100% on 40 bets"),
        (LOG.assign(odds=2.2), "on 100% of the bets that can be compared, by 10%"),
    ],
)
def test_a_faked_record_can_get_no_edge(log, words):
    suspicious, warnings = said(log)
    assert suspicious and words in warnings


def test_the_same_marks_on_winners_and_losers_alike_are_no_fraud():
    assert not said(pd.concat([LOG.assign(result=np.where(SOME, "void", "")), LOG[-20:]]))[0]


def test_the_profit_that_is_owed_to_unquoted_odds_is_given():
    suspicious, warnings = said(LOG.assign(odds=np.where(SOME, 2.2, 2)))
    assert not suspicious and "on 80 bets. At the data's best prices its profit would be 80.00 less" in warnings
