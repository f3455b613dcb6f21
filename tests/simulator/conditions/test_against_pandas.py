"""Ten systems of different shapes, beside what pandas picks from the features file."""

import pandas as pd
import pytest
import yaml

import simulator

KEY = ["date", "home", "selection"]
# Each with its other keys, and the same in pandas, whose != and ~ would let a missing value through.
SYSTEMS = {
    'selection == "home" and 3 <= odds <= 5 and team_losing_streak >= n': (
        {"params": {"n": 2}},
        lambda t: (t.selection == "home") & t.odds.between(3, 5) & (t.team_losing_streak >= 2),
    ),
    "not (team_win_share < 0.6 or opponent_last_won)": (
        {},
        lambda t: (t.team_win_share >= 0.6) & (t.opponent_last_won == 0),
    ),
    "team_last_points != 3 and opponent_winless_streak in [3, 4] and odds < 2.5": (
        {},
        lambda t: t.team_last_points.isin([0, 1]) & t.opponent_winless_streak.isin([3, 4]) & (t.odds < 2.5),
    ),
    'selection == "over" and min(home_btts_share, away_btts_share) >= 0.8': (
        {"markets": "totals"},
        lambda t: (t.selection == "over") & (t.home_btts_share >= 0.8) & (t.away_btts_share >= 0.8),
    ),
    'selection == "draw" and (abs(elo_diff) < 10 or h2h_draws >= 2)': (
        {},
        lambda t: (t.selection == "draw") & ((t.elo_diff.abs() < 10) | (t.h2h_draws >= 2)),
    ),
    "team_promoted and not opponent_new_to_league and round <= 8": (
        {},
        lambda t: (t.team_promoted == 1) & (t.opponent_new_to_league == 0) & (t["round"] <= 8),
    ),
    'weekday not in ["saturday", "sunday"] and month in (12, 1) and league == top and odds > 4': (
        {"params": {"top": "LEAGUE"}},
        lambda t: (
            (t.day.dt.day_of_week < 5) & t.day.dt.month.isin([12, 1]) & (t.league == t.league.min()) & (t.odds > 4)
        ),
    ),
    "(team_position < opponent_position) + (team_clean_sheet_share > 0.3) + (team_h2h_wins > 1) >= 2": (
        {"pick": "away"},
        lambda t: (
            (t.selection == "away")
            & t[["team_position", "opponent_position", "team_clean_sheet_share", "team_h2h_wins"]].notna().all(axis=1)
            & (
                (t.team_position < t.opponent_position) * 1 + (t.team_clean_sheet_share > 0.3) + (t.team_h2h_wins > 1)
                > 1
            )
        ),
    ),
    "(team_points - opponent_points) / team_played > 0.73 and team != club and odds * 2 > opponent_odds - 3": (
        {"params": {"club": "CLUB"}},
        lambda t: (
            ((t.team_points - t.opponent_points) / t.team_played.replace(0, None).astype(float) > 0.73)
            & (t.team != t.home.min())
            & (t.odds * 2 > t.opponent_odds - 3)
        ),
    ),
    "team_price_move <= -0.05 and season >= 2018": (
        {"at": "close"},
        lambda t: (t.team_price_move <= -0.05) & (t.season >= 2018),
    ),
}


def offers_of(command, scenario, terms):
    """A row for each selection on offer, with the features as that selection's team and opponent see them."""
    at = {"betting.at": terms.get("at", "early")}
    everything = {"strategies": {"all": {"pick": "all", "markets": ["1x2", "totals"]}}}
    table = simulator.run(scenario, set=at | everything).bets[[*KEY, "odds"]].astype(dict.fromkeys(KEY, str))
    assert command("features", "s.yaml", "--out", "f.csv", "--force", "--set", f"betting.at={at['betting.at']}")[0] == 0
    prices = table.pivot(index=KEY[:2], columns="selection", values="odds").add_suffix("_odds").reset_index()
    table = table.merge(pd.read_csv("f.csv").merge(prices), validate="m:1")
    seen = {"day": pd.to_datetime(table["date"])}
    for rest in (name[4:] for name in table if name.startswith("home") and f"away{name[4:]}" in table):
        for whose, (first, second) in {"team": ("home", "away"), "opponent": ("away", "home")}.items():
            other = table[second + rest].where(table["selection"] == "away")
            seen[whose + rest] = table[first + rest].where(table["selection"] == "home", other)
    return pd.concat([table, pd.DataFrame(seen)], axis=1)


@pytest.mark.parametrize("real", [False, True])
def test_ten_systems_pick_what_pandas_picks_and_pass_the_audit(command, request, tmp_path, real):
    scenario = {"data": {"synthetic": {"teams": 24, "seasons": 2, "start": 2017}}}
    scenario["features"], names = {"calendar": {"divisions": [["SYN1"]]}}, {"LEAGUE": "SYN1"}
    if real:
        folder = request.getfixturevalue("shared") / "data/football-data"
        files = [f"{folder}/{year}{year + 1}/{league}.csv" for year in range(18, 22) for league in ("E0", "E1", "I1")]
        scenario, names = {"data": {"files": files}}, {"LEAGUE": "E0"}
    scenario |= {"betting": {"bankroll": 1e6, "histories": 0}, "strategies": {"any": {"pick": "all"}}}
    names["CLUB"] = simulator.run(scenario).matches["home"].astype(str).min()
    scenario["strategies"] = {
        f"s{number}": {"where": where, **terms}
        | {"params": {key: names.get(each, each) for key, each in terms.get("params", {}).items()}}
        for number, (where, (terms, _)) in enumerate(SYSTEMS.items())
    }
    (tmp_path / "s.yaml").write_text(yaml.safe_dump(scenario))
    bets = simulator.run("s.yaml").bets.astype(dict.fromkeys(KEY, str))
    tables = {at: offers_of(command, scenario, {"at": at}) for at in ("early", "close")}
    for number, (where, (terms, picks)) in enumerate(SYSTEMS.items()):
        table = tables[terms.get("at", "early")]
        table = table[table["selection"].isin(["over", "under"]) == ("markets" in terms)]
        expected = sorted(table.loc[picks(table), KEY].itertuples(index=False))
        assert sorted(bets.loc[bets["strategy"] == f"s{number}", KEY].itertuples(index=False)) == expected, where
        assert len(expected) > (50 if real else 0), where
    assert simulator.audit("s.yaml", cuts=2).findings == []
