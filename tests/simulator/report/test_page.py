import re
from dataclasses import replace
from html import unescape

import pandas as pd
import pytest

import simulator
from simulator.report import render
from simulator.report.figures import share
from simulator.runs.folder.files import read_run, write_run

SMALL = {"data": {"synthetic": {"seasons": 3, "teams": 6}}, "betting": {"odds": "bet365"}}
HOME, NAIVE = {"s": {"pick": "home"}}, {"m": {"type": "base-rates"}}


def small(command=simulator.run, **parts):
    return command(SMALL | parts, cache=False)


def words(run):
    """What the page says before its script has run."""
    text = render(run).partition("<body")[2].partition("</footer>")[0]
    assert not {"nan", "nan%", "None", "inf"} & set(re.split(r"[<> ]", text.replace("None of", "")))
    return text


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"strategies": HOME}, "too short a record"),
        ({"models": NAIVE}, "forecasts only"),
        ({"strategies": {"s": {"pick": {"type": "home", "min_odds": 900}}}}, "placed no bets"),
        ({"strategies": HOME, "betting": {"odds": "bet365", "at": "close"}}, "closing prices, a yield"),
        ({"strategies": {"s": {"pick": "draw", "stake": {"type": "flat", "amount": 5000}}}}, "went bust on"),
        ({"strategies": {"s": {"pick": "home", "limits": {"min_stake": 50}}}}, "see refused.csv"),
    ],
)
def test_sparse_runs_read_well(parts, said):
    text = words(small(**parts))
    assert said in text and "Synthetic data" in text


def test_results_with_no_prices(tmp_path):
    rows = [f"2020-09-{day:02},T{day % 4},T{(day + 1) % 4},{day % 3},1" for day in range(1, 29)]
    (tmp_path / "E0.csv").write_text("\n".join(["Date,HomeTeam,AwayTeam,FTHG,FTAG", *rows]))
    text = words(simulator.run({"data": {"files": str(tmp_path / "E0.csv")}, "models": NAIVE}))
    assert "calibrated" in text
    assert not any(each in text for each in ("skill line", "Synthetic", str(tmp_path)))


def test_open_bets_are_neither_void_nor_missing():
    log = pd.DataFrame({"date": ["2099-01-03"], "home": "A", "away": "B", "selection": "home", "odds": 2, "stake": 1})
    run = simulator.judge(log)
    assert "No bet has a result yet" in words(run) and "has 1 open bet," in words(run) and run.warnings == []


def test_many_warnings_do_not_fold_away_that_runs_cover_different_matches():
    ruinous = {"pick": "draw", "stake": {"type": "flat", "amount": 5000}}
    long = small(name="long", strategies={f"s{each}": ruinous for each in range(6)})
    short = small(name="short", strategies=HOME, betting={"odds": "bet365", "seasons": 2017})
    both = simulator.compare(long, short)
    assert sum("went bust" in each for each in both.warnings) == 1
    both = replace(both, manifest=both.manifest | {"gaps": [f"Gap {each}." for each in range(5)]})
    plain, _, folded = words(both).partition('<details class="warning">')
    assert "cover different matches" in plain and "Gap 4." in folded


def test_a_run_folder_gives_the_same_bytes(tmp_path):
    run = small(strategies=HOME, models=NAIVE)
    write_run(run, tmp_path)
    assert render(read_run(tmp_path)) == render(run)


def test_markup_stays_text_and_home_folders_are_not_shown(marked_up):
    for text in (words(marked_up), marked_up._repr_html_(), marked_up.plot()._repr_html_()):
        assert "/home/someone" not in text and "<img" not in text and "<b>x" not in text


def test_of_many_strategies_the_page_opens_with_the_best_the_median_and_the_last(swept):
    opening = words(swept).partition('id="strategies"')[0]
    assert {"no. 1", "mid-table", "last", "no hindsight"} <= set(re.findall(r"</a> \((.+?)\)", opening))
    assert "The lay prices of" in opening and "honest figure" in opening


def test_a_comparison_says_that_the_matches_differ():
    later = small(name="later", strategies=HOME, betting={"odds": "best", "seasons": 2017})
    text = words(simulator.compare(small(name="all", strategies=HOME), later))
    assert "cover different matches" in text and "later: s" in text


def test_folders_of_one_name_keep_what_differs(tmp_path):
    for name in ("cautious", "bold"):
        simulator.run(SMALL | {"strategies": HOME, "models": NAIVE}, out=tmp_path / name / "run", report=False)
    both = simulator.compare(tmp_path / "cautious/run", tmp_path / "bold/run")
    assert set(both.accounts) == set(both.manifest["rules"]) == {"cautious/run: s", "bold/run: s"}
    assert both.manifest["forecasters"]["bold/run: m"]["type"] == "base-rates"


def test_prices_are_counted_for_each_market(season_table):
    table = season_table().assign(**{"B365>2.5": 1.9, "B365<2.5": 1.9})
    table.loc[table.index % 4 > 0, ["B365>2.5", "B365<2.5"]] = None
    strategies = {"result": {"pick": "home"}, "both": {"pick": "favourite", "markets": ["1x2", "totals"]}}
    run = simulator.run({"betting": {"odds": "bet365"}, "strategies": strategies}, data=table)
    said = [each.partition(".")[0] for each in run.warnings if each.startswith("Only")]
    assert said == ["Only 25% of the matches have totals prices from bet365"]


def test_what_was_set_aside_in_the_runs_own_matches_comes_first(season_table, tmp_path):
    table = season_table()
    table.loc[[*range(20), 300], "B365H"] = 0.5
    table.to_csv(tmp_path / "E0.csv", index=False)
    run = simulator.run({"strategies": HOME}, data=tmp_path / "E0.csv", out=tmp_path / "run")
    match = table.loc[300]
    for each in (run, read_run(tmp_path / "run")):
        own, others = words(each).partition("Data set aside")[2].split("In other rows", 1)
        assert f"{match.HomeTeam} v {match.AwayTeam} on {match.Date}" in own and "line 302" in own
        assert others.startswith(": 20 ")


def test_a_notebook_shows_the_verdicts(swept):
    rows = re.findall(r"<tr><th>([^<]*)</th><td><b>(\w+)", swept._repr_html_())
    assert {unescape(name): verdict for name, verdict in rows} == swept.summary["verdict"].to_dict()
    forecasts = small(models=NAIVE)
    assert f"{forecasts.scores.loc['m', 'rps']:.4f}" in forecasts._repr_html_()
    with pytest.raises(simulator.SimulatorError, match="Did you mean 'layer'"):
        swept.plot("layr")


def test_a_small_chance_is_not_shown_as_none():
    assert [share(each) for each in (0, 0.004, 0.5, 0.996, float("nan"))] == ["0%", "<1%", "50%", ">99%", "–"]


def test_the_features_that_a_model_names_are_explained():
    model = {"type": "least-squares", "features": ["elo_diff"], "select": {"by": "info-gain", "top": 1}}
    run = small(models={"m": model}, data={"synthetic": {"seasons": 3, "teams": 18}})
    assert list(run.manifest["features"]) == ["elo_diff"] and "home less away" in run.manifest["features"]["elo_diff"]
