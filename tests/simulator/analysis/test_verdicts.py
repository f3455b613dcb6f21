import runpy
from pathlib import Path

STUDY = runpy.run_path(str(Path(__file__).parents[3] / "benchmarks" / "verdicts.py"))


def test_no_skill_seldom_shows_an_edge():
    markets = [STUDY["fair"](seed, seasons=3) for seed in range(8)]
    assert {len(market) for market in markets} == {20}
    assert sum((market["verdict"] == "edge").any() for market in markets) <= 1


def test_a_planted_edge_is_found():
    (row,) = STUDY["planted"](1).itertuples()
    assert (row.verdict, round(row.clv, 3)) == ("edge", 0.05)
    assert 9000 < row.bets < 11_000


def test_stale_prices_never_give_an_edge(replay):
    verdicts = [
        replay({"home": {"pick": "home"}}, {"edge": 0.4}, {"matchday": matchday}).summary.loc["home", "verdict"]
        for matchday in ("round", "date")
    ]
    assert verdicts == ["edge", "unclear"]
