"""A backtest's own bets, judged; and a journal, kept week by week."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator import SimulatorError
from simulator.analysis.ruin import CHANCES
from simulator.engine.clock import periods

KELLY = {"forecast": "goals", "stake": {"type": "kelly", "fraction": 0.1}, "odds": "best", "commission": 0.02}
SCENARIO = {
    "models": {"goals": "dixon-coles"},
    "strategies": {"kelly": KELLY, "lay": {"pick": "draw", "side": "lay", "odds": "pinnacle", "lay_spread": 0.02}},
    "betting": {"haircut": 0.01, "histories": 50},
}
FLAT = {"strategies": {"home": {"pick": "home", "stake": {"type": "percent", "fraction": 0.05}}}}
MONEY = ["strategy", "date", "home", "market", "selection", "side", "odds", "stake", "profit"]


@pytest.mark.parametrize("at", ["early", "close"])
def test_a_backtests_own_bets_give_its_figures(season_table, tmp_path, at):
    season_table().to_csv(tmp_path / "all.csv", index=False)
    run = simulator.run(SCENARIO, data=tmp_path / "all.csv", set={"betting.at": at}, out=tmp_path / "run", report=False)
    shutil.copy(tmp_path / "run/bets.csv", tmp_path / "copy.csv")
    for judged in (
        simulator.judge(tmp_path / "run/bets.csv"),
        simulator.judge(tmp_path / "copy.csv", data=tmp_path / "all.csv"),
    ):
        pd.testing.assert_frame_equal(*(each.summary.drop(columns=[*CHANCES, "prices"]) for each in (judged, run)))
        assert judged.bankroll.equals(run.bankroll) and not judged.log["late"].any()


def weeks(table, first):
    rounds = periods(table["Date"].to_numpy("datetime64[D]"), "round")
    for each in np.unique(rounds[table["Date"] >= first]):
        yield table[rounds < each], table[rounds == each].drop(columns=["FTHG", "FTAG"])


def test_a_journal_equals_the_backtest_to_the_cent(season_table, tmp_path):
    table, journal = season_table()[:-108], tmp_path / "journal.csv"
    scenario = SCENARIO | {"betting": SCENARIO["betting"] | {"seasons": 2018}}
    for past, fixtures in weeks(table, "2018-07-01"):
        simulator.predict(scenario, fixtures, data=past, journal=journal)
    judged, run = simulator.judge(journal, data=table), simulator.run(scenario, data=table)
    assert len(run.bets) > 30
    assert sorted(judged.bets[MONEY].values.tolist()) == sorted(run.bets[MONEY].values.tolist())


@pytest.fixture
def week(season_table, tmp_path):
    listed = list(weeks(season_table()[:-108], "2018-07-01"))

    def week(number, known=None, **options):
        past = listed[number if known is None else known][0]
        return simulator.predict(FLAT, listed[number][1], data=past, journal=tmp_path / "journal.csv", **options)

    return week


def test_twice_adds_nothing_and_shows_the_same_stakes(week, tmp_path):
    first, written = week(0), (tmp_path / "journal.csv").read_bytes()
    again = week(0)
    assert (first.added, again.added) == (6, 0) and (tmp_path / "journal.csv").read_bytes() == written
    assert again.slip["stake"].equals(first.slip["stake"])


def test_open_bets_are_held_back_from_the_journals_own_bankroll(week):
    assert week(0, bankroll=200).bankrolls == {"home": 200}
    assert week(1, known=0).bankrolls == {"home": 200 - 6 * 10}


def test_open_bets_count_towards_the_exposure(season_table, tmp_path):
    (past, first), (_, second), *_ = weeks(season_table()[:-108], "2018-07-01")
    scenario = {"strategies": {"home": FLAT["strategies"]["home"] | {"limits": {"max_exposure": 0.36}}}}
    slips = [simulator.predict(scenario, each, data=past, journal=tmp_path / "j.csv").slip for each in (first, second)]
    assert [slip["stake"].sum() for slip in slips] == [300, 60]


def test_what_the_user_changed_in_a_spreadsheet_is_kept_and_used(week, tmp_path):
    journal = tmp_path / "journal.csv"
    week(0)
    table = pd.read_csv(journal, parse_dates=["date"]).assign(remark="café")
    table["stake"], table["date"] = [0, 10.5, 0, 0, 0, 0], table["date"].dt.strftime("%d %b %Y")
    table[table.columns[::-1]].to_csv(
        journal, index=False, sep=";", decimal=",", encoding="cp1252", lineterminator="\r\n"
    )
    journal.chmod(0o600)
    edited = journal.read_bytes()
    assert week(0).added == 0 and week(1, known=0).bankrolls == {"home": 989.5}
    after = pd.read_csv(journal, sep=";", decimal=",", encoding="cp1252")
    assert journal.read_bytes().startswith(edited) and after["stake"][6:].tolist() == [49.47] * 6
    assert journal.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_full_disk_or_a_kill_leaves_the_journal_as_it_was(week, tmp_path, monkeypatch, failure):
    week(0)
    before = (tmp_path / "journal.csv").read_bytes()

    def fail(descriptor):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(SimulatorError if isinstance(failure, OSError) else KeyboardInterrupt):
        week(1)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize("form", ["%d/%m/%Y", "%m/%d/%Y"])
def test_dates_that_a_spreadsheet_left_ambiguous_are_told_by_the_matches(tmp_path, form):
    games = pd.DataFrame({"date": ["2023-08-05", "2023-09-02", "2023-09-09"], "home": list("ABA"), "away": list("BAB")})
    games = games.assign(home_odds=2, draw_odds=3.4, away_odds=3.8)
    scored, journal = games.assign(score="1-0"), tmp_path / "j.csv"
    simulator.predict(FLAT, games[1:2], data=scored[:1], journal=journal)
    pd.read_csv(journal).assign(date=pd.Timestamp("2023-09-02").strftime(form)).to_csv(journal, index=False)
    for added in (1, 0):
        assert simulator.predict(FLAT, games[2:], data=scored[:2], journal=journal).added == added
    assert pd.read_csv(journal)["stake"].tolist() == [50, 52.5]


def test_a_file_that_is_no_journal_is_left_alone(week, tmp_path):
    (tmp_path / "journal.csv").write_text("date,match,selection,odds,stake\n")
    with pytest.raises(SimulatorError, match="has no column for home, away, market"):
        week(0)


def test_the_band_is_that_of_so_many_of_the_backtests_bets(season_table):
    table = season_table()
    backtest = simulator.run({"strategies": {"home": {"pick": "home", "stake": "flat"}}}, data=table)
    log = backtest.bets[["date", "home", "away", "selection", "odds", "stake"]]
    judged = simulator.judge(log[:200], data=table, against=backtest)
    last, level = judged.tracks["log"].iloc[-1], backtest.bets["level_profit"]
    normal = level.mean() + np.array([-1.96, 1.96]) * level.std() / 200**0.5
    assert last[["yield_low", "yield_high"]].tolist() == pytest.approx(normal, abs=0.04)
    assert last["yield"] == pytest.approx(level[:200].mean()) and "is on track" in judged.findings[1]
    worse = simulator.judge(log[:200].assign(odds=lambda bets: bets["odds"] * 0.96), data=table, against=backtest)
    assert "off track by CLV:" in worse.findings[1]


def test_the_commands(command, season_table):
    table = season_table()
    table[:-6].to_csv("all.csv", index=False)
    Path("s.yaml").write_text(json.dumps(FLAT | {"data": {"files": "all.csv"}}))
    table[-6:].drop(columns=["FTHG", "FTAG"]).to_csv("fixtures.csv", index=False)
    assert command("run", "s.yaml", "--out", "backtest", "--no-report").status == 0
    assert "Added 6 bet(s)" in command("predict", "s.yaml", "fixtures.csv", "--journal", "journal.csv").out
    assert "6 still open" in command("judge", "journal.csv", "--data", "s.yaml", "--against", "backtest").out
    table.to_csv("all.csv", index=False)
    done = command("judge", "journal.csv", "--data", "all.csv", "--against", "backtest", "--out", "live")
    assert "6 settled" in done.out and "After 6 bets" in done.out and Path("live/report.html").exists()
    assert json.loads(Path("live/summary.json").read_text())["log"] == {"settled": 6}
    assert command("compare", "live", "--no-report").status == 0
