import csv

import numpy as np
import pandas as pd
import pytest

import simulator
from simulator.data.coverage import coverage
from simulator.data.fixtures import load_fixtures
from simulator.data.load import load
from simulator.data.options import DataOptions
from simulator.plugin.registry import Registry


@pytest.fixture(scope="module")
def archive(shared):
    return load(DataOptions(files=shared / "data/football-data"), cache=False)


def test_every_match_and_goal_is_in_its_season(shared, archive):
    counts = ("matches", "home_goals", "away_goals")
    with (shared / "data/manifest.csv").open() as file:
        expected = {
            (row["league"], int(row["folder"][:2])): [int(row[name]) for name in counts] for row in csv.DictReader(file)
        }
    assert {
        (row["league"], row["season"] % 100): [row[name] for name in counts] for row in coverage(archive)
    } == expected
    assert archive.awarded.sum() == 64


@pytest.mark.parametrize(
    ("date", "home", "market", "selection", "at_most"),
    [
        ("2006-03-18", "Arsenal", "1x2", 0, 1.4),
        ("2011-05-10", "St Etienne", "1x2", 1, 3.5),
        ("2025-11-29", "Leverkusen", "handicap", 1, 2.1),
    ],
)
def test_the_known_typos_are_not_on_offer(archive, date, home, market, selection, at_most):
    prices = archive[(archive.date == np.datetime64(date)) & (archive.home == home)].early
    assert np.nanmax([prices.odds(name, market)[0, selection] for name in prices.bookmakers(market)]) < at_most


def test_few_prices_are_set_aside(archive):
    names = set(archive.early.bookmakers()) - {"average", "best"}
    kept = sum(
        np.isfinite(prices.odds(name)).all(axis=1).sum()
        for prices in (archive.early, archive.closing)
        for name in names
    )
    assert sum(" 1x2 " in note.reason.split(":")[0] for note in archive.notes) < 0.001 * kept
    recent = archive[(archive.league == "E0") & (archive.season >= 2019) & (archive.season <= 2023)]
    assert np.isfinite(recent.early.odds("bet365")).all()


def test_pasted_seasons_are_the_same_as_separate_files(shared, read, assert_same):
    paths = sorted(shared.glob("data/football-data/*/E0.csv"))
    assert_same(read(b"\n".join(path.read_bytes() for path in paths)), load(DataOptions(files=paths), cache=False))


def test_everything_else_that_holds_matches_loads(shared):
    for path in shared.glob("data/other/**/*.[cx][sl][vs]*"):
        assert len(load(DataOptions(files=path), cache=False)) > 10, path


def test_a_real_fixture_list(shared, archive):
    fixtures = load_fixtures(
        shared / "data/other/fixtures.csv", DataOptions(), Registry(), archive[archive.league == "SP1"]
    )
    assert (set(fixtures.league), set(fixtures.season)) == ({"SP1"}, {2025})


def test_missing_half_time_scores_do_not_turn_overs_into_a_profit(shared):
    tables = [pd.read_csv(shared / f"data/football-data/{year}{year + 1}/E0.csv") for year in range(19, 25)]
    blanked = [table.copy() for table in tables]
    for table in blanked:
        table.loc[int(0.6 * len(table)) :, ["HTHG", "HTAG"]] = np.nan
    betting = {"seasons": "2019-2024", "markets": ["totals"], "bankroll": 100_000}
    scenario = {"betting": betting, "strategies": {"over": {"pick": "over", "stake": {"type": "flat", "amount": 10}}}}
    full, partial = (simulator.run(scenario, data=each).summary.loc["over"] for each in (tables, blanked))
    assert (partial["bets"], partial["yield"]) == (full["bets"], full["yield"])
    assert partial["yield"] == pytest.approx(-0.051, abs=0.001)


def test_no_pinnacle_price_is_left_from_the_day_they_went_stale(archive):
    late = archive[archive.date >= np.datetime64("2025-07-23")]
    for prices in (late.early, late.closing):
        assert all(np.isnan(prices.odds("pinnacle", market)).all() for market in ("1x2", "totals", "handicap"))
