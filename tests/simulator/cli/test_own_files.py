"""No command destroys the user's work, or reads its own output as matches."""

import errno
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import simulator

SCENARIO = """data: {files: mine.csv}
models: {market: market}
strategies: {home: {pick: home}}
sweep: {betting.odds: [bet365, bwin]}
"""
WRITERS = {
    "backtest": "run s.yaml --no-report",
    "comparison": "compare a a --no-report",
    "slip": "predict s.yaml coming.csv",
}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture
def do(command, season_table):
    """Run a command that must succeed, in a folder with data, fixtures, a scenario and its run `a`."""
    table = season_table(teams=6, seasons=2)
    table[:-3].to_csv("mine.csv", index=False)
    table[-3:].drop(columns=["FTHG", "FTAG"]).to_csv("coming.csv", index=False)
    Path("s.yaml").write_text(SCENARIO)

    def do(line):
        done = command(*line.split())
        assert done.status == 0, done.err
        return done.out

    do("run s.yaml --out a --no-report")
    return do


@pytest.fixture
def refusal(command, do):
    def refusal(line):
        before = contents()
        done = command(*line.split())
        assert done.status == 2 and contents() == before
        return done.err

    return refusal


@pytest.mark.parametrize("out", ["mine.csv", "link.csv", "s.yaml", "coming.csv", "a/bets.csv"])
@pytest.mark.parametrize("data", ["mine.csv", "m*.csv"])
def test_features_replaces_no_file_that_it_did_not_write(refusal, data, out):
    Path("link.csv").symlink_to("mine.csv")
    assert "Give --out another name" in refusal(f"features s.yaml --data {data} --out {out} --force")


def test_features_replaces_its_own_file_until_it_is_edited(do, refusal):
    for _ in range(2):
        do("features s.yaml --out f.csv --force")
    assert "is an input" in refusal("features s.yaml --data f.csv --out f.csv --force")
    pd.read_csv("f.csv").rename(columns={"elo_diff": "mine"}).to_csv("f.csv", index=False)
    assert "was changed" in refusal("features s.yaml --out f.csv --force")


@pytest.mark.parametrize("receipts", [True, False])
@pytest.mark.parametrize("kind", WRITERS)
def test_a_folder_is_replaced_only_by_its_own_kind(do, refusal, kind, receipts):
    do(f"{WRITERS[kind]} --out b")
    if not receipts:
        Path("b/.simulator.json").unlink()
    for other in WRITERS.keys() - {kind}:
        assert f"holds a {kind}" in refusal(f"{WRITERS[other]} --out b --force")
    do(f"{WRITERS[kind]} --out b --force")


@pytest.mark.parametrize(
    "line",
    [
        "run a/scenario.yaml --out a",
        "run link/scenario.yaml --out a",
        "sweep a/scenario.yaml --out link",
        "run s.yaml --data a/matches.csv --out a",
        "run s.yaml --set models.market={type:\xa0file,path:\xa0a/forecasts.csv} --out a",
        "sweep s.yaml --set sweep={data.files:\xa0[mine.csv,a/matches.csv]} --out a",
        "compare link --out a",
        "run a/scenario.yaml --out absent/../a",
    ],
)
def test_no_command_replaces_its_input(do, command, line):
    Path("link").symlink_to("a")
    before = contents()
    assert "is an input" in command(*line.split(" "), "--force").err
    assert contents() == before


def test_nor_does_a_function(do):
    do("compare a a --out b --no-report")
    before = contents()
    with pytest.raises(simulator.SimulatorError, match="is an input"):
        simulator.run("a/scenario.yaml", out="a", force=True)
    with pytest.raises(simulator.SimulatorError, match="is an input"):
        simulator.compare("a", "b", out="b", force=True)
    assert contents() == before


@pytest.mark.parametrize(("kind", "file"), [("backtest", "scenario.yaml"), ("slip", "slip.csv")])
def test_an_edited_folder_is_the_users_work(do, refusal, kind, file):
    do(f"{WRITERS[kind]} --out b")
    path = Path("b", file)
    path.write_text(path.read_text().replace("home", "away"))
    assert f"{path} was changed" in refusal(f"{WRITERS[kind]} --out b --force")
    path.rename("kept")
    do(f"{WRITERS[kind]} --out b --force")


def test_an_edited_scenario_is_noticed_without_receipts(refusal):
    Path("a/.simulator.json").unlink(missing_ok=True)
    later = Path("a/bets.csv").stat().st_mtime + 60
    os.utime("a/scenario.yaml", (later, later))
    assert "was changed" in refusal("run s.yaml --out a --force")


def test_the_old_run_comes_back_if_the_new_one_cannot_be_moved_in(refusal, monkeypatch):
    rename = Path.rename

    def failing(path, target):
        if path.suffix == ".part":
            raise OSError(errno.EIO, "Input/output error")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", failing)
    assert "Cannot write" in refusal("run s.yaml --out a --force --no-report")


def test_a_slip_is_saved_even_if_nobody_reads_the_tables(do, command, monkeypatch):
    def closed(*_, **__):
        raise SystemExit(1)  # as rich does at a closed pipe

    monkeypatch.setattr("rich.console.Console.print", closed)
    command("predict", "s.yaml", "coming.csv", "--out", "b")
    assert Path("b/slip.csv").exists()


@pytest.mark.parametrize("files", [".", "**/*.csv", "*", ".*/*.csv", "packed.zip"])
def test_searches_pass_over_our_own_output(do, files):
    do("run s.yaml --out runs/synthetic --no-report --set data={} --set data.synthetic.teams=4")
    do("compare a a --out runs/both --no-report")
    do("predict s.yaml coming.csv --out slip")
    shutil.copytree("a", ".a.0123abcd.part", ignore=shutil.ignore_patterns("*.json"))
    shutil.copytree("runs/synthetic", "old", ignore=shutil.ignore_patterns(".*"))
    Path("old/risk.csv").write_text("strategy,risk_of_ruin\n")
    Path("coming.csv").unlink()
    Path(".mine").mkdir()
    Path(".mine/mine.csv").write_bytes(Path("mine.csv").read_bytes())
    if files == "packed.zip":
        shutil.move(shutil.make_archive(f"{os.environ['SIMULATOR_CACHE']}/packed", "zip"), files)
    do("features s.yaml --out f.csv")
    shutil.copy("f.csv", "copy.csv")
    run = simulator.run("s.yaml", data=files)
    assert {Path(name).name for name in run.manifest["data"]} <= {"mine.csv", "s.yaml", "packed.zip"}
    assert {Path(note.file).name for note in run.notes} <= {"mine.csv", "s.yaml"}
    pd.testing.assert_frame_equal(run.matches, simulator.run("s.yaml").matches)


def test_the_users_data_is_found_inside_a_run_folder_and_under_a_runs_file_name(do):
    for folder, name in (("a", "mine.csv"), ("data", "matches.csv")):
        Path(folder).mkdir(exist_ok=True)
        shutil.copy("mine.csv", Path(folder, name))
        assert [Path(each).name for each in simulator.run("s.yaml", data=folder).manifest["data"]] == [name]


def test_features_with_scores_added_are_the_users_data(do):
    do("features s.yaml --out f.csv")
    Path("data").mkdir()
    scores = pd.read_csv("mine.csv")[["FTHG", "FTAG"]]
    pd.read_csv("f.csv").join(scores).to_csv("data/joined.csv", index=False)
    assert f"{len(scores)} played" in do("data data")


@pytest.mark.parametrize("name", ["desktop.ini", "Thumbs.db"])
def test_what_a_file_manager_leaves_is_no_obstacle(do, name):
    Path("b").mkdir()
    for folder in "ab":
        Path(folder, name).write_text("[.ShellClassInfo]")
    do("compare a --out c --no-report")
    do("run s.yaml --out a --force --no-report")
    do("run s.yaml --out b --no-report")
    assert Path("a/bets.csv").read_bytes() == Path("b/bets.csv").read_bytes() == Path("c/bets.csv").read_bytes()


@pytest.mark.parametrize("lock", ["~$bets.csv", ".~lock.bets.csv#"])
def test_a_folder_that_is_open_in_a_spreadsheet_is_named(refusal, lock):
    Path("a", lock).write_text("")
    assert "bets.csv seems to be open" in refusal("run s.yaml --out a --force")


def test_a_run_that_cannot_replace_a_folder_in_use_is_saved_beside_it(do, command, monkeypatch):
    rename, old = Path.rename, Path("a/bets.csv").read_bytes()

    def as_on_windows(path, target):
        if path.name == "a":
            raise PermissionError(errno.EACCES, "Access is denied")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    done = command("run", "s.yaml", "--out", "a", "--force", "--no-report", "--set", "betting.odds=bwin")
    assert done.status == 2 and "Excel" in done.err and "a-2" in done.err
    assert Path("a/bets.csv").read_bytes() == old and set(pd.read_csv("a-2/bets.csv")["bookmaker"]) == {"bwin"}
