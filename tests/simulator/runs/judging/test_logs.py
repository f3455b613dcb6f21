"""Invented logs. Every profit is worked out by hand, from the scores in conftest.py."""

import datetime

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import SimulatorError

STYLES = {
    "british tipster": (
        """My tips, 2023/24

Date,Fixture,Tip,Price,Stake (£),Bookie,W/L,P/L
19/08/2023,Ashby Utd v Brill,Ashby Utd to win,6/4,£10.00,Coral,W,£15.00
19/08/2023,Corby v Deal,The Draw,9/4,£4.00,Coral,W,£9.00
20/08/2023,Eccles v Frome,BTTS yes,Evs,£20.00,Sky,W,£20.00
26/08/2023,Brill v Corby,Over 2.5 goals,4/5,"£1,000.00",Sky,L,"-£1,000.00"
""",
        [15, 9, 20, -1000],
    ),
    "german sheet": (
        """Datum;Spiel;Tipp;Quote;Einsatz
19.08.2023;Ashby United - Brill;1;2,10;10,00 €
19.08.2023;Corby - Deal 04;1X;1,30;1.000,00 €
20.08.2023;Eccles - Frome Town;Frome Town -2,75;1,90;10,00 €
26.08.2023;Brill - Corby;Under 2,25;2,00;5,50 €
26.08.2023;Frome Town - Ashby United;X;3,20;5,00 €
""",
        [11, 300, 4.5, 2.75, -5],
    ),
    "american": (
        """Date\tGame\tBet\tOdds\tRisk
8/19/2023\tBrill @ Ashby United\tAshby ML\t+150\t$100
8/19/2023\tDeal 04 @ Corby\tDeal 04 +0.5\t-125\t$50
8/20/2023\tFrome Town @ Eccles\to3.5\t220\t$10
8/26/2023\tAshby United at Frome Town\tAshby -1\t-110\t$110
""",
        [150, 40, 22, 0],
    ),
    "exchange": (
        """Start time,Event,Market,Selection,Back/Lay,Avg odds,Stake,Commission
19-Aug-23 15:00,Ashby United v Brill,Match Odds,Brill,Lay,4.5,10,5%
19-Aug-23 15:00,Ashby United v Brill,Correct Score,2 - 1,Back,9,2,5%
19-Aug-23 15:00,Corby v Deal 04,Match Odds,The Draw,Lay,3.5,10,5%
20-Aug-23 14:00,Eccles v Frome Town,Over/Under 2.5 Goals,Under 2.5 Goals,Lay,2,20,2%
20-Aug-23 14:00,Eccles v Frome Town,Correct Score,1-4,Back,51,1,2%
""",
        [9.5, 15.2, -25, 19.6, 49],
    ),
    "several tipsters": (
        """tipster,date,home,away,bet type,pick,line,odds,units
Ann,2023-08-19,ASHBY UNITED,brill,Asian Handicap,Ashby United,-0.75,2.0,2u
ann,2023-08-19,Corby FC,Deal,Draw no bet,Deal,,2.4,1u
Bob,2023-08-20,Eccles,Frome,Double chance,X2,,1.5,2u
Bob,2023-08-26,Frome,Ashby,Asian Handicap,Ashby,-1.25,2.0,4u
Bob,2023-08-26,Brill,Corby,Single,Corby over 0.5,,1.5,1u
""",
        [1, 0, 1, -2, 0.5],
    ),
}


@pytest.fixture
def judge(tmp_path, results):
    def judge(text, **options):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return simulator.judge(tmp_path / "mine.csv", **{"data": results} | options)

    return judge


def bets(*rows, **shared):
    plain = {"date": "2023-08-19", "match": "Ashby United v Brill", "selection": "1", "odds": 2.0, "stake": 10}
    return pd.DataFrame([plain | shared | row for row in rows])


@pytest.mark.parametrize("style", STYLES)
def test_a_style_of_spreadsheet(judge, style):
    run, profits = judge(STYLES[style][0]), STYLES[style][1]
    assert run.log["profit"].tolist() == profits and set(run.log["status"]) == {"settled"}
    assert run.summary["profit"].sum() == pytest.approx(sum(profits))
    assert list(run.summary.index) == (["Ann", "Bob"] if "tipsters" in style else ["log"])


def test_a_workbook_with_real_dates(tmp_path, results):
    bets({"date": datetime.datetime(2023, 8, 19)}).to_excel(tmp_path / "mine.xlsx", index=False)
    assert simulator.judge(tmp_path / "mine.xlsx", data=results).log["profit"].tolist() == [10]


def test_how_a_selection_is_read(results):
    understood = {
        "Home": "1x2: home",
        "2": "1x2: away",
        "Brill FC": "1x2: away",
        "Lay the draw": "1x2: draw",
        "12": "double-chance: home-or-away",
        "Brill or draw": "double-chance: draw-or-away",
        "DC Draw/Ashby": "double-chance: home-or-draw",
        "Brill (+0.75)": "handicap: away +0.75",
        "Brill 0": "handicap: away +0",
        "AH 2 -0.5/-1": "handicap: away -0.75",
        "Ashby −1": "handicap: home -1",
        "Brill DNB": "draw-no-bet: away, draw no bet",
        "U 2½": "totals: under 2.5",
        "Both teams to score - No": "btts: btts no",
        "BTTS": "btts: btts yes",
        "Ashby under 1.5": "home-totals: home under 1.5",
        "2:1": "correct-score: 2-1",
        "Brill to win 2-1": "correct-score: 1-2",
        "Any other home win": "correct-score: any-other-home",
    }
    others = [
        "Over 9.5 corners",
        "Ashby to qualify",
        "Ashby to win to nil",
        "Ashby & BTTS",
        "HT 1",
        "1st half over 0.5",
    ]
    others += ["Over", "Yes", "Corby", "Ashby City", "Ashby U21", "Ashby -1 (3-way)", "1/1", "Ashby 2", "Ashby corners"]
    others += [
        "Ashby/Ashby",
        "Draw/Ashby",
        "Over -2.5",
        "Smith to score",
        "=1+1",
        "Total goals 2",
        "2-3 goals",
        "Ashby goal",
        "Over 2.4",
    ]
    log = simulator.judge(bets(*({"selection": each} for each in [*understood, *others])), data=results).log
    assert dict(zip([*understood, *others], log["read_as"], strict=True)) == understood | dict.fromkeys(others, "")


def test_every_row_is_accounted_for(results):
    rows = {
        "settled": {"profit": 10},
        "own profit, it is on another sport": {"sport": "Basketball", "profit": -10},
        "own profit, it is an accumulator": {"type": "Acca", "profit": -10},
        "own profit, it was cashed out": {"result": "Cashed out", "profit": 3.5},
        "own profit, it was placed in play": {"placed": "2023-08-19 15:40", "profit": 10},
        "own profit, the selection is not understood": {"selection": "Over 9.5 corners", "result": "Lost"},
        "own profit, its match is not in the data": {"match": "Real v Unreal", "returns": 20},
        "void, the log says so": {"result": "Void", "selection": "2"},
        "open": {"date": "2023-09-02", "match": "Deal v Eccles"},
        "open, ": {"date": "2023-09-09", "match": "Brill v Eccles"},
        "not counted, the data has Ashby United v Brill on 2023-08-19. Home": {"match": "Brill v Ashby United"},
        "not counted, the data has Ashby United v Brill on 2023-08-19. If that": {"date": "2023-08-15"},
        "not counted, its odds cannot be read": {"odds": "SP", "profit": -10},
        "not counted, it has no date": {"date": "Total"},
    }
    run = simulator.judge(bets(*rows.values()), data=results)
    for expected, (status, reason) in zip(rows, run.log[["status", "reason"]].to_numpy(), strict=True):
        assert f"{status}, {reason}".startswith(expected)
    assert run.summary.loc["log", ["bets", "profit", "open_bets"]].tolist() == [7, 3.5, 2]
    assert run.bets["clv"].dropna().tolist() == pytest.approx([2 / 3 - 1])
    assert "Not counted: 4 rows" in run.warnings[0] and "profit of -10.00" in run.warnings[0]


def test_where_the_log_differs_both_are_shown_and_ours_counts(results):
    run = simulator.judge(bets({"selection": "2", "profit": 10}, {"profit": 10}), data=results)
    assert run.log[["logged_profit", "our_profit", "profit"]].values.tolist() == [[10, -10, -10], [10, 10, 10]]
    assert "line 2: it says +10.00 where the scores give -10.00" in run.warnings[0]


def test_a_bet_logged_after_kick_off_is_flagged_and_bars_an_edge(results):
    times = ["2023-08-19 14:59", "2023-08-19 15:01", "2023-08-19", "2023-08-20"]
    log = bets(*({"placed": time} for time in times))
    run = simulator.judge(log, data=results)
    assert run.log["late"].tolist() == [False, True, False, True] and run.summary["suspicious"].all()
    assert not simulator.judge(log[:2], data=results, timezone="Europe/Berlin").log["late"].any()


def test_a_log_that_dates_only_its_bets_finds_the_next_match(results):
    log = bets({"date": "2023-08-15"}).rename(columns={"date": "Date placed"})
    assert simulator.judge(log, data=results).log["profit"].tolist() == [10]


def test_with_no_data_the_logs_own_profits_count(judge):
    run = judge(STYLES["british tipster"][0], data=None)
    assert run.summary.loc["log", ["bets", "staked", "profit"]].tolist() == [4, 1034, -956]
    with pytest.raises(SimulatorError, match="Name the results with --data"):
        judge(STYLES["american"][0], data=None)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"odds": "5/2"}, {"odds": "2"}], "line 3: the odds '2' can be read in two ways"),
        ([{"odds": "2.5"}, {"odds": "-110"}, {"odds": "150"}], "line 4: the odds '150' can be read in two ways"),
        ([{"commission": 0.38}], "call the column 'commission paid'"),
        ([{"date": "02/09/2023"}], "Set `--date-order`"),
    ],
)
def test_what_is_ambiguous_is_refused(results, rows, message):
    with pytest.raises(SimulatorError, match=message):
        simulator.judge(bets(*rows), data=results)


def test_own_headings_and_aliases(results):
    log = bets({"match": "Reds v Blues", "selection": "Reds"}).rename(columns={"stake": "Outlay"})
    with pytest.raises(SimulatorError, match="no column for stake"):
        simulator.judge(log, data=results)
    run = simulator.judge(log, data=results, columns={"stake": "Outlay"}, aliases={"Reds": "Ashby United"})
    assert run.log["profit"].tolist() == [10]


def test_tipsters_are_corrected_for_their_number():
    random, days = np.random.default_rng(3), np.datetime64("2020-01-01") + np.arange(400)
    log = pd.concat(
        pd.DataFrame({"tipster": f"T{n}", "date": days, "odds": 2, "stake": 1, "profit": random.choice([-1, 1], 400)})
        for n in range(40)
    )
    together = simulator.judge(log).summary
    best = together["profit"].idxmax()
    assert simulator.judge(log[log["tipster"] == best]).summary["p_value"][best] < 0.05 < together["p_value"][best]


def test_a_nickname_that_only_the_opponent_explains_is_pointed_out(results):
    run = simulator.judge(bets({}, {"match": "Ashby United v The Bees", "selection": "The Bees"}), data=results)
    assert run.log["profit"].tolist() == [10, -10] and "'The Bees' as Brill" in " ".join(run.warnings)


def test_two_bets_in_one_are_not_settled_as_one_of_them(results):
    typed = ["Ashby & Over 1.5", "Ashby + over 1.5", "Ashby, over 1.5", "Ashby to win over 1.5", "Ashby - Ashby"]
    log = simulator.judge(bets(*({"selection": each} for each in typed), profit=-10), data=results).log
    assert set(log["status"]) == {"own profit"}


@pytest.mark.parametrize(
    ("cells", "status", "profit"),
    [
        ({"Lay?": "Y"}, "settled", -10),
        ({"Period": "FT", "Legs": 1, "Free bet": "no", "sport": "Football ⚽"}, "settled", 10),
        ({"Period": "1st half"}, "not counted", 0),
        ({"Legs": 3, "profit": -10}, "own profit", -10),
        ({"Free bet": "Y", "selection": "2", "result": "Lost", "profit": 0}, "own profit", 0),
        ({"Liability": 10}, "not counted", 0),
        ({"status": "Unmatched"}, "void", 0),
        ({"bookmaker": "Smarkets"}, "settled", 9.5),
        ({"bookmaker": "Smarkets", "commission": 0}, "settled", 10),
        ({"side": "lay", "selection": "2"}, "settled", 9.5),
        ({"league": "WSL", "profit": -10}, "own profit", -10),
        ({"league": "Serie B"}, "settled", 10),
        ({"sport": "Tennis", "result": "L", "profit": 10}, "own profit", -10),
        ({"sport": "Tennis", "result": "Lost", "profit": 0}, "own profit", -10),
    ],
)
def test_other_columns_change_the_bet(results, cells, status, profit):
    run = simulator.judge(bets(cells, {"match": "Corby v Deal"}), data=results.assign(Div="E0"))
    assert run.log.loc[0, ["status", "profit"]].tolist() == [status, profit]


def test_a_given_commission_is_the_exchanges(results):
    log = bets({"bookie": "Betfair"}, {"bookie": "Coral"})
    assert simulator.judge(log, data=results, commission=0.02).log["profit"].tolist() == [9.8, 10]
    assert "taken to pay 5% commission" in " ".join(simulator.judge(log, data=results).warnings)


def test_goals_are_not_settled_by_a_score_with_extra_time():
    data = pd.DataFrame({"date": ["2023-08-19"], "home": "Ashby United", "away": "Brill", "score": "3:2 ET"})
    log = simulator.judge(bets({"selection": "Over 3.5"}, {"selection": "X"}, profit=-10), data=data).log
    assert log[["status", "profit"]].values.tolist() == [["own profit", -10], ["settled", 10]]


def test_returns_under_the_heading_of_profit_are_refused():
    log = bets(*({"profit": each} for each in (20, 20, 20, 0)))
    with pytest.raises(SimulatorError, match="a stake of 10 at 2 cannot win 20"):
        simulator.judge(log)
    assert simulator.judge(log, columns={"returns": "profit"}).summary["profit"].sum() == 20


def test_a_column_of_back_and_lay_is_the_side_under_any_heading(results):
    log = bets({"Action": "Lay"}, {"Action": "back"}, odds=3.0)
    assert simulator.judge(log, data=results, commission=0).log["profit"].tolist() == [-20, 20]


def test_an_unknown_column_is_named_and_can_keep_a_bet_off_the_goals(results):
    run = simulator.judge(bets({"Category": "Goals"}, {"Category": "Cards"}, selection="Over 2.5"), data=results)
    assert run.log["status"].tolist() == ["settled", "not counted"]
    assert any("Columns not read: Category." in warning for warning in run.warnings)


def test_a_name_that_is_one_club_is_not_also_its_neighbour():
    rows = [("2024-08-16", "Man United", "Fulham", 1, 0), ("2024-08-18", "Chelsea", "Man City", 0, 2)]
    results = pd.DataFrame(rows, columns=["date", "home", "away", "home_goals", "away_goals"])
    log = bets(
        {"date": "2024-08-16", "match": "Man Utd v Fulham"}, {"date": "2024-08-18", "match": "Chelsea v Man Utd"}
    )
    assert simulator.judge(log, data=results).log["status"].tolist()[0] == "settled"
    assert simulator.judge(log, data=results).log["status"].tolist()[1] != "settled"
