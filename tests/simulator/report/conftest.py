import shutil
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import simulator
from simulator.core.dataset import Note
from simulator.report import render

BOLD, BREAKOUT = "<b>x", "</script><img src=x onerror=alert(1)>"
WHEN = {"date": "2016-08-01", "league": BOLD, "season": 2016}
PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
# Neither browser may call home.
OPTIONS = {
    "chromium": {"args": ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]},
    "firefox": {
        "channel": "moz-firefox",
        "firefox_user_prefs": {"network.dns.disabled": True, "network.proxy.type": 0},
    },
}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("report") / "run"


@pytest.fixture(scope="session")
def swept(folder):
    """A sweep of three keys, among other strategies, written to `folder`."""
    scenario = {
        "data": {"synthetic": {"seasons": 4, "teams": 12}},
        "betting": {"odds": "bet365", "histories": 50},
        "models": {"naive": {"type": "base-rates"}, "goals": {"type": "poisson"}},
        "strategies": {
            "value": {"forecast": "naive", "stake": {"type": "percent", "fraction": 0.002}},
            "layer": {"pick": "draw", "side": "lay", "lay_spread": 0.02},
            "short": {"where": "odds < n", "params": {"n": 2}, "markets": ["1x2", "totals"], "odds": "best"},
            "idle": {"pick": {"type": "home", "min_odds": 900}},
        },
        "sweep": {
            "strategies.value.pick.min_edge": [0, 0.2, 0.9],
            "strategies.value.pick.max_odds": [4, 20],
            "strategies.value.pick.min_odds": [1.1, 3.5],
        },
    }
    return simulator.sweep(scenario, out=folder, cache=False)


@pytest.fixture(scope="session")
def marked_up():
    """A sweep with markup in every kind of name, and explanations of every shape."""
    scenario = {
        "name": BREAKOUT,
        "data": {"synthetic": {"seasons": 3, "teams": 6}},
        "betting": {"odds": "bet365", "histories": 50},
        "models": {BOLD: {"type": "base-rates"}},
        "strategies": {BOLD: {"pick": "home"}, BREAKOUT: {"forecast": BOLD}},
        "sweep": {"betting.odds": ["bet365", "best"]},
    }
    run = simulator.sweep(scenario, cache=False)
    sets = [{"input": BOLD, "x": [-1, 0, 1], "sets": [{"name": BREAKOUT, "grades": [0, 1, 0]}]}]
    explain = [
        WHEN | {"weights": {BOLD: 0.4, BREAKOUT: 0.6}},
        WHEN | {"weights": [1, None], "rules": "one", "ranking": [{"merit": None}], "settings": 3, "season": [1]},
        WHEN | {"weights": {"a": "much"}, "rules": [{"a": 1}], "sets": [{"input": 1}], "date": None},
        WHEN | {"league": "E0", "rules": ["of another league"]},
        WHEN
        | {"rules": [BREAKOUT], "ranking": [{"feature": BOLD, "merit": 0.2, "used": True}], "sets": sets}
        | {"settings": {"C": 2, "window": 1900}, "searched": {"C": [1, 2]}, "meanings": {"C": "How hard it tries."}}
        | {"importances": {BREAKOUT: 1}},
    ]
    return replace(
        run,
        matches=run.matches.assign(league=BOLD, home=BREAKOUT),
        variants=run.variants.replace({"best": BOLD}),
        explain={BOLD: explain},
        notes=[Note("name", "/home/someone/data/E0.csv", 3, f"{BOLD} v {BREAKOUT}")],
    )


@pytest.fixture(scope="module")
def browsers():
    """Each browser by name, started on first use."""

    @cache
    def playwright():
        return running.enter_context(sync_playwright())

    @cache
    def browser(name):
        program = next(filter(None, map(shutil.which, PROGRAMS[name])), None) or pytest.skip(f"{name} is not on PATH")
        return running.enter_context(getattr(playwright(), name).launch(executable_path=program, **OPTIONS[name]))

    with ExitStack() as running:
        yield browser


@pytest.fixture
def opened(browsers, tmp_path):
    """Open a report's file, or a run's report. The test fails if the page reports an error or requests anything."""
    pages, trouble = [], []

    def opened(report, browser="chromium", **options):
        if not isinstance(report, Path):
            (tmp_path / "report.html").write_text(render(report), encoding="utf-8")
            report = tmp_path / "report.html"
        page = browsers(browser).new_page(**options)
        pages.append(page)
        page.set_default_timeout(30_000)
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("request", lambda sent: sent.url in (report.as_uri(), "data:,") or trouble.append(sent.url))
        page.on("pageerror", lambda error: trouble.append(error))
        page.goto(report.as_uri())
        page.wait_for_selector("body[data-drawn], iframe")
        return page

    yield opened
    for page in pages:
        page.context.close()
    assert trouble == []
