import pandas as pd
import pytest

import simulator
from simulator.cli.summary import show_run
from simulator.cli.terminal import show_table


def test_a_runs_tables_fit_80_columns_with_every_name_whole(swept, capsys):
    show_run(swept)
    tables = capsys.readouterr().out.partition("Lower is better")[0]
    assert max(map(len, tables.splitlines())) <= 80
    assert all(name in tables and f"{row['final_bankroll']:,.2f}" in tables for name, row in swept.summary.iterrows())


@pytest.mark.parametrize("name", ["short", "a long name " * 5, "名前" * 15])
@pytest.mark.parametrize("columns", [2, 7, 30])
def test_no_figure_is_cut_to_fit(capsys, name, columns):
    figures = [f"{1_000_000 + each:,}" for each in range(columns)]
    show_table(["name", *["figure"] * columns], [[name, *figures]])
    printed = capsys.readouterr().out
    assert max(len(line) + line.count("名") + line.count("前") for line in printed.splitlines()) <= 80
    assert [word for word in printed.split() if "," in word] == figures and name.strip() in printed


@pytest.mark.parametrize("arguments", [["plugin", "list"], ["plugin", "list", "tsk"]])
def test_the_plugins_fit_80_columns(command, arguments):
    lines = command(*arguments).out.splitlines()
    assert len(lines) > 10 and max(map(len, lines[1:])) <= 80


@pytest.mark.parametrize(("weeks", "expected"), [(2, None), (20, 0.5)])
def test_a_few_lucky_bets_are_not_printed_as_the_yield_to_expect(capsys, weeks, expected):
    log = pd.DataFrame({"date": pd.date_range("2020-08-01", periods=weeks, freq="7D"), "home": "A", "away": "B"})
    log = log.assign(selection="home", odds=3, stake=1, profit=[2, -1] * (weeks // 2))
    run = simulator.judge(log)
    show_run(run)
    row = next(line for line in capsys.readouterr().out.splitlines() if line.endswith("unclear"))
    assert row.split()[2] == "+50.0%" and row.split()[-2] == "-"
    assert run.summary["expected_yield"].dropna().tolist() == pytest.approx([expected] if expected else [])
