import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from click.testing import CliRunner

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
        server.answers, server.asked = {ADDRESS: [(200, SEASON)]}, []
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
