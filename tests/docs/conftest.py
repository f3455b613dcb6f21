"""A reader's machine: a mirror of invented season files on the loopback address, and the files that the docs name."""

import functools
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest

LEAGUES = {"SYN1": "E0", "SYN2": "E1"}
SEASONS = range(2008, 2027)
LAST_RESULT = "2026-09-14"


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


@pytest.fixture(scope="session")
def publisher(tmp_path_factory, season_table):
    folder = tmp_path_factory.mktemp("publisher")
    table = season_table(leagues=2, teams=8, seasons=len(SEASONS), start=SEASONS[0]).replace({"Div": LEAGUES})
    dates = pd.to_datetime(table["Date"])
    table = table.assign(Date=dates.dt.strftime("%d/%m/%Y")).astype({"FTHG": int, "FTAG": int})
    table.insert(
        6, "FTR", [" HA"[int(h > a) - int(h < a)].strip() or "D" for h, a in table[["FTHG", "FTAG"]].to_numpy()]
    )
    for (league, year), rows in table[dates <= LAST_RESULT].groupby(["Div", dates.dt.year]):
        path = folder / f"mmz4281/{year % 100:02}{(year + 1) % 100:02}/{league}.csv"
        path.parent.mkdir(parents=True, exist_ok=True)
        rows.to_csv(path, index=False)
    coming = table[dates > LAST_RESULT].head(8)
    coming.filter(regex="^(Div|Date|.*Team|(B365|PS|BW)[HDA])$").to_csv(folder / "fixtures.csv", index=False)
    return folder


@pytest.fixture
def reader(publisher, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with HTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=publisher)) as server:
        monkeypatch.setenv("SIMULATOR_SITE", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("SIMULATOR_DATA", str(tmp_path / "fetched"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        own_files(publisher / "mmz4281", tmp_path)
        yield
        server.shutdown()


def own_files(seasons, folder):
    shutil.copytree(seasons / "2324", folder / "football-data")
    shutil.copy(seasons / "2324/E0.csv", folder)
    table = pd.read_csv(folder / "E0.csv")
    table.to_excel(folder / "my-matches.xlsx", index=False)
    match = table[["Date", "HomeTeam", "AwayTeam"]]
    match.assign(r1=table["PSH"], r2=table["PSA"]).to_csv(folder / "ratings.csv", index=False)
    (folder / "understat").mkdir()
    match.assign(home_xg=table["HS"] / 9, away_xg=table["AS"] / 9).to_csv(folder / "understat/EPL.csv", index=False)
    sides = {"H": "home", "D": "draw", "A": "away"}
    prices = {
        f"{side}_{at}": table[book + code]
        for code, side in sides.items()
        for at, book in (("open", "PS"), ("close", "PSC"))
    }
    match.assign(FTHG=table["FTHG"], FTAG=table["FTAG"], **prices).to_csv(folder / "premier-league.csv", index=False)
    (folder / "scenario.yaml").write_text("data: {files: football-data}\nstrategies: {s: {pick: home}}")
