import pytest

import simulator
from simulator.report import render
from simulator.report.figures import share
from simulator.report.sentences import story
from simulator.runs.folder.files import read_run, write_run

SMALL = {"data": {"synthetic": {"seasons": 3, "teams": 6}}, "betting": {"odds": "bet365"}}
HOME, NAIVE = {"s": {"pick": "home"}}, {"m": {"type": "base-rates"}}


def small(command=simulator.run, **parts):
    return command(SMALL | parts, cache=False)


def words(run):
    page = render(run)
    text = page[: page.index("</footer>")]
    assert not {"nan", "nan%", "None", "inf"} & set(
        text.replace("None of", "").replace("<", " ").replace(">", " ").split()
    )
    return text


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ({"strategies": HOME}, "too short a record"),
        ({"models": NAIVE}, "forecasts only"),
        ({"strategies": {"s": {"pick": {"type": "home", "min_odds": 900}}}}, "placed no bets"),
        ({"strategies": HOME, "betting": {"odds": "bet365", "at": "close"}}, "There is no CLV"),
        ({"strategies": {"s": {"pick": "draw", "stake": {"type": "flat", "amount": 5000}}}}, "went bust on"),
        ({"strategies": {"s": {"pick": "home", "limits": {"min_stake": 50}}}}, "refused: under the least stake"),
    ],
)
def test_sparse_runs_read_well(parts, said):
    text = words(small(**parts))
    assert said in text and "Synthetic data" in text


def test_results_with_no_prices(tmp_path):
    rows = [f"2020-09-{day:02},T{day % 4},T{(day + 1) % 4},{day % 3},1" for day in range(1, 29)]
    (tmp_path / "E0.csv").write_text("\n".join(["Date,HomeTeam,AwayTeam,FTHG,FTAG", *rows]))
    text = words(simulator.run({"data": {"files": str(tmp_path / "E0.csv")}, "models": NAIVE}))
    assert "Calibration" in text
    assert not any(each in text for each in ("Skill against the market", "Synthetic", str(tmp_path)))


def test_a_run_folder_gives_the_same_bytes(tmp_path):
    run = small(strategies=HOME, models=NAIVE)
    write_run(run, tmp_path)
    assert render(read_run(tmp_path)) == render(run)


def test_odd_explanations_are_shown_and_home_folders_are_not(hostile):
    text = words(hostile)
    assert "[1, null]" in text and "Weights over time" in text and "Feature ranking" in text
    assert "/home/someone" not in text and "<img" not in text


def test_a_thousand_variants_are_summarised():
    grid = {"strategies.s.pick.min_odds": [1 + n / 20 for n in range(40)], "strategies.s.stake.amount": [*range(1, 26)]}
    page = render(small(simulator.sweep, strategies=HOME, sweep=grid))
    assert "Of 1,000 strategies" in page and page.count('<li><span class="verdict') == 6
    assert len(page.encode()) < 7e6


@pytest.mark.parametrize("strategies", [{}, HOME])
def test_a_sweep_of_forecasters(strategies):
    models = {"m": {"type": "market", "odds": "bwin"}, "n": {"type": "market", "odds": "bwin"}}
    grid = {f"models.{name}.odds": ["bwin", "best"] for name in models}
    text = words(small(simulator.sweep, models=models, strategies=strategies, sweep=grid))
    assert "RPS gap to the market" in text and "honest figure" in text


def test_a_comparison_says_that_the_matches_differ():
    later = small(name="later", strategies=HOME, betting={"odds": "best", "seasons": 2017})
    text = words(simulator.compare(small(name="all", strategies=HOME), later))
    assert "cover different matches" in text and "later: s" in text and "Risk of ruin" in text


@pytest.mark.parametrize(
    ("figures", "said"),
    [
        ({"verdict": "edge"}, "more than luck explains, even with 9 strategies tried"),
        ({"verdict": "edge", "clv": -0.02, "clv_high": -0.01}, "The closing odds expected −2.0%"),
        ({}, "luck could explain it with 9 strategies tried"),
        ({"verdict": "losing", "level_yield": -0.1}, "At level stakes it is −10.0%, which is worse than bad luck"),
        ({"p_value": float("nan")}, "too few wins or too few losses"),
    ],
)
def test_sentences(hostile, figures, said):
    row = {"bets": 500, "profit": 50, "yield": 0.1, "level_yield": 0.1, "level_yield_low": 0.01, "bust": None}
    row |= {"verdict": "unclear", "p_value": 0.1, "clv": 0, "clv_high": 0.01, "suspicious": False}
    assert said in story(row | figures, next(iter(hostile.accounts.values())), 9)


def test_a_small_chance_is_not_shown_as_none():
    assert [share(each) for each in (0, 0.004, 0.5, 0.996, float("nan"))] == ["0%", "<1%", "50%", ">99%", "–"]
