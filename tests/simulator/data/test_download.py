import json
import threading
import time
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

import simulator
from simulator.cli.fetch import fetch
from simulator.core.errors import SimulatorError

SEASON = b"Div,Date,HomeTeam,AwayTeam,FTHG,FTAG\nE0,13/08/2023,A,B,2,1\nE0,20/08/2023,B,A,0,0\n"
ADDRESS = "/mmz4281/2324/E0.csv"


class Site(BaseHTTPRequestHandler):
    """Gives each path's answers in turn, and repeats the last."""

    def do_GET(self):
        self.server.asked.append((self.path, self.headers["User-Agent"]))
        answers = self.server.answers.get(self.path, [(404, b"")])
        status, body, *headers = answers.pop(0) if len(answers) > 1 else answers[0]
        self.server.logins.append(self.headers["Proxy-Authorization"])
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | dict(headers)).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def site(tmp_path, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Site) as server:
        server.answers, server.asked, server.logins = {ADDRESS: [(200, SEASON)]}, [], []
        monkeypatch.setenv("SIMULATOR_SITE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SIMULATOR_DATA", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def run(arguments="e0 --seasons 2023"):
    return CliRunner().invoke(fetch, [*arguments.split(), "--pause", "0"], catch_exceptions=False).output


def test_a_finished_season_is_fetched_once_with_credit_and_an_honest_name(site, tmp_path):
    assert "Football-Data" in run()
    assert "already complete" in run()
    assert (tmp_path / "2324/E0.csv").read_bytes() == SEASON
    assert [(path, agent.split("/")[0]) for path, agent in site.asked] == [(ADDRESS, "football-betting-simulator")]


def test_a_season_fetched_before_its_end_or_damaged_since_is_fetched_again(site, tmp_path):
    run()
    (tmp_path / ".fetched.json").write_text(json.dumps({ADDRESS[1:]: "2024-03-01"}))
    run()
    (tmp_path / "2324/E0.csv").write_text("")
    run()
    assert len(site.asked) == 3


@pytest.mark.parametrize(("options", "remedy"), [("", "Set SIMULATOR_DATA to"), ("--out mine", "Give --out")])
def test_a_folder_that_cannot_be_written_is_given_a_remedy(site, tmp_path, monkeypatch, options, remedy):
    monkeypatch.chdir(tmp_path)
    Path("mine").mkdir()
    for blocked in ("2324", "mine/2324"):
        Path(blocked).touch()
    with pytest.raises(SimulatorError, match=f"cannot write .* {remedy} another folder"):
        run(f"e0 --seasons 2023 {options}")


def test_a_busy_site_and_a_redirect(site, tmp_path):
    site.answers = {ADDRESS: [(503, b""), (301, b"", ("Location", "/moved"))], "/moved": [(200, SEASON)]}
    run()
    assert (tmp_path / "2324/E0.csv").read_bytes() == SEASON


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((300, b"<html>Multiple Choices</html>"), "300"),
        ((503, b""), "503"),
        ((200, b"<html>Sorry</html>"), "not a table of matches"),
        ((200, b""), "not a table of matches"),
        ((200, SEASON.replace(b"E0", b"EC")), "holds EC, not E0"),
        ((200, SEASON.replace(b"2023", b"2022")), "season 2022, not 2023"),
        ((200, SEASON, ("Content-Length", 999)), "cut short"),
        ((200, SEASON.rsplit(b"E0", 1)[0]), "only 1 results"),
    ],
)
def test_a_failed_download_leaves_the_good_file(site, tmp_path, answer, message):
    run()
    site.answers[ADDRESS] = [answer]
    with pytest.raises(SimulatorError, match=message):
        run("E0 --seasons 2023 --force")
    assert [path.read_bytes() for path in (tmp_path / "2324").iterdir()] == [SEASON]


def test_a_missing_file_does_not_stop_the_rest_but_a_refusal_does(site, tmp_path):
    with pytest.raises(SimulatorError, match="1 of 2 files were not saved"):
        run("E0 --seasons 2022-2023")
    assert (tmp_path / "2324/E0.csv").exists()
    site.answers["/mmz4281/2021/E0.csv"], site.asked = [(403, b"")], []
    with pytest.raises(SimulatorError, match="403"):
        run("E0 --seasons 2020-2023")
    assert len(site.asked) == 1


def test_extra_leagues_and_fixtures(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.answers["/new/BRA.csv"] = [
        (200, b"Country,League,Season,Date,Home,Away,HG,AG\nBrazil,X,2012,19/05/2012,A,B,1,1")
    ]
    site.answers["/fixtures.csv"] = [(200, b"Div,Date,HomeTeam,AwayTeam\nE0,13/08/2023,A,B")]
    run("BRA fixtures")
    assert sorted(path.name for path in tmp_path.rglob("*.csv")) == ["BRA.csv", "fixtures.csv"]


@pytest.mark.parametrize("arguments", ["E9 --seasons 2023", "E0", "E0 --seasons 2023-2020", "E0 --seasons 1980"])
def test_a_mistaken_request_asks_for_nothing(site, arguments):
    with pytest.raises(SimulatorError):
        run(arguments)
    assert not site.asked


FIXTURES = b"Div,Date,HomeTeam,AwayTeam,B365H,B365D,B365A\nE0,27/08/2023,A,C,2.1,3.4,3.6\n"


def schedule(league="E0", first=date(2023, 8, 12), last=date(2024, 5, 19), clubs=20, rounds=1):
    """The lines of a season in which every club is at home to every other `rounds` times."""
    pairs = [(home, (home + step) % clubs) for step in range(1, clubs) for home in range(clubs)] * rounds
    days = [first + (last - first) * at // (len(pairs) - 1) for at in range(len(pairs))]
    rows = [f"{league},{day:%d/%m/%Y},T{home},T{away},1,0,10" for day, (home, away) in zip(days, pairs, strict=True)]
    return [f"{line}\n".encode() for line in ["Div,Date,HomeTeam,AwayTeam,FTHG,FTAG,HS", *rows]]


def test_only_a_file_that_fetch_wrote_is_replaced_unasked(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path, later = Path("fixtures.csv"), FIXTURES.replace(b"2.1", b"2.2")
    site.answers["/fixtures.csv"] = [(200, FIXTURES)]
    path.write_text("mine")
    with pytest.raises(SimulatorError, match=r"fixtures\.csv is not as `fetch` left it.*--force"):
        run("fixtures")
    assert path.read_text() == "mine"
    run("fixtures --force")
    site.answers["/fixtures.csv"] = [(200, later)]
    run("fixtures")
    assert path.read_bytes() == later
    path.write_bytes(edited := later.replace(b"3.4", b"3.5"))
    with pytest.raises(SimulatorError, match="--force"):
        run("fixtures")
    assert path.read_bytes() == edited


def test_a_correction_to_a_results_file_is_kept(site, tmp_path):
    site.answers["/new/BRA.csv"] = [(200, b"Country,League,Date,Home,Away,HG,AG\nBrazil,X,19/05/2012,A,B,1,1\n")]
    run("BRA")
    path = tmp_path / "new/BRA.csv"
    path.write_bytes(mended := path.read_bytes().replace(b"1,1", b"2,1"))
    with pytest.raises(SimulatorError, match="--force"):
        run("BRA")
    assert path.read_bytes() == mended


def test_fixtures_go_to_out_and_are_not_read_as_results(site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    site.answers["/fixtures.csv"] = [(200, FIXTURES)]
    site.answers["/new_league_fixtures.csv"] = [
        (200, b"Country,League,Date,Time,Home,Away,PH,PD,PA\nBrazil,Serie A,27/08/2023,20:00,X,Y,2.1,3.4,3.6\n")
    ]
    run("E0 fixtures extra-fixtures --seasons 2023 --out data")
    assert sorted(map(str, Path().rglob("*fixtures.csv"))) == ["data/fixtures.csv", "data/new_league_fixtures.csv"]
    for files in ("data", "data/**/*.csv"):
        read = simulator.run({"models": {"elo": "elo"}}, data=files).manifest["data"]
        assert [Path(name).name for name in read] == ["E0.csv"]


@pytest.mark.parametrize(
    ("league", "lines", "kept"),
    [("E0", schedule(), 149), ("E0", schedule(), 379), ("SC1", schedule("SC1", clubs=10, rounds=2), 90)],
)
def test_part_of_a_finished_season_is_fetched_again(site, tmp_path, league, lines, kept):
    part, whole = b"".join(lines[: kept + 1]), b"".join(lines)
    site.answers[f"/mmz4281/2324/{league}.csv"] = [(200, part), (200, part), (200, whole)]
    said = [run(f"{league} --seasons 2023") for _ in range(4)]
    assert ["fetched again" in each for each in said] == [True, True, False, False]
    assert (tmp_path / f"2324/{league}.csv").read_bytes() == whole and len(site.asked) == 3


def test_part_of_a_season_that_an_earlier_release_kept_is_completed(site, tmp_path):
    (tmp_path / "2324").mkdir()
    (tmp_path / "2324/E0.csv").write_bytes(b"".join(schedule()[:150]))
    (tmp_path / ".fetched.json").write_text(json.dumps({ADDRESS[1:]: "2025-01-01"}))
    site.answers[ADDRESS] = [(200, b"".join(schedule()))]
    assert "380 matches" in run()


def test_a_body_cut_in_mid_row_is_not_kept(site, tmp_path):
    whole = b"".join(schedule())
    site.answers[ADDRESS] = [(200, whole[:-6])]
    with pytest.raises(SimulatorError, match="cut short"):
        run()
    assert not (tmp_path / "2324/E0.csv").exists()
    site.answers[ADDRESS] = [(200, whole[:-6]), (200, whole[:-2]), (200, whole)]
    assert "fetched again" in run()
    run()
    assert (tmp_path / "2324/E0.csv").read_bytes() == whole


def test_a_season_abandoned_in_2020_is_finished(site):
    lines = schedule("F1", date(2019, 8, 9), date(2020, 5, 23))
    site.answers["/mmz4281/1920/F1.csv"] = [(200, b"".join(lines[:150])), (200, b"".join(lines[:285]))]
    assert "fetched again" in run("F1 --seasons 2019")
    assert "fetched again" not in run("F1 --seasons 2019")
    assert "already complete" in run("F1 --seasons 2019")


def test_any_other_short_season_is_finished_once_the_site_has_sent_the_same_for_a_week(site, tmp_path):
    site.answers[ADDRESS] = [(200, b"".join(schedule()[:-1]))]
    run()
    record = tmp_path / ".fetched.json"
    record.write_text(record.read_text().replace(str(date.today()), str(date.today() - timedelta(days=7))))
    assert "fetched again" not in run()
    assert "already complete" in run() and len(site.asked) == 2


def test_retry_after_is_honoured(site, caplog):
    site.answers[ADDRESS] = [(429, b"", ("Retry-After", 1)), (503, b"", ("Retry-After", "soon")), (200, SEASON)]
    start = time.monotonic()
    assert "2 matches" in run()
    assert time.monotonic() - start >= 1 and "Waiting 1 s" in caplog.text


@pytest.mark.parametrize("wait", [3600, "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_a_long_retry_after_stops_the_command(site, wait):
    site.answers[ADDRESS] = [(503, b"", ("Retry-After", wait))]
    with pytest.raises(SimulatorError, match=f"Retry-After: {wait}"):
        run("E0 --seasons 2023-2024")
    assert len(site.asked) == 1


def test_the_environments_proxy_is_used(site, monkeypatch):
    address = f"127.0.0.1:{site.server_port}"
    monkeypatch.setenv("http_proxy", f"http://me:p%40ss@{address}")
    monkeypatch.setenv("no_proxy", "")
    site.answers = {f"http://{address}{ADDRESS}": [(200, SEASON)]}
    assert "2 matches" in run()
    assert site.logins == ["Basic bWU6cEBzcw=="]


def test_a_redirect_in_a_circle_or_a_broken_address_is_a_message(site):
    site.answers[ADDRESS] = [(302, b"", ("Location", ADDRESS))]
    with pytest.raises(SimulatorError, match="too many redirects"):
        run()
    with pytest.raises(SimulatorError, match="Check --site"):
        run("E0 --seasons 2023 --site http://[")
