"""The size of three large reports, and how soon they answer a click in Chromium. It exits 1 if one is over its limit.

SIMULATOR_TEST_DATA=... python benchmarks/report.py
"""

import shutil
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from stopwatch import archive, files, timed

import simulator
from simulator.analysis.run import Run
from simulator.report import render

MOST_BYTES, MOST_SECONDS = 12e6, 0.2
OFFLINE = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
# Each is timed on its first use, from the event until the next frame is painted. A list is set to its last choice.
CLICKS = {
    "follow a strategy": "select[name=Follow]",
    "set one beside it": "select[name=Beside] option:nth-child(2)",
    "sort the strategies": "#league th:nth-child(4) button",
    "redraw the heat map": "select[name=Figure]",
    "open a heat map's cell": ".heat button",
    "follow the best": ".stories a",
    "zoom": "#bankroll [aria-label='Zoom in']",
    "open a week": "#weeks button",
    "open a split": "#split-tables tbody button",
    "open all the bets": "#followed button",
    "sort the bets": "#bets th:nth-child(7) button",
    "sort the bets by date, latest first": "#bets th:first-child button",
    "filter the bets": "#bets select[name=Result]",
}
CLICK = """async (selector) => {
  let target = document.querySelector(selector);
  if (!target) return null;
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  if (!target.closest("dialog")) document.querySelector("dialog").close();
  target.scrollIntoView();
  if (selector.includes("first-child")) target.click();
  await painted();
  await painted();
  const [start, list] = [performance.now(), target.closest("select")];
  if (list) {
    list.selectedIndex = target.index ?? list.length - 1;
    list.dispatchEvent(new Event("change"));
  } else target.click();
  await painted();
  return (performance.now() - start) / 1000;
}"""


def variants(all_bets: bool = False) -> Run:
    """Kelly stakes on ten Premier League seasons, whose amounts hardly compress."""
    grid = {
        "strategies.kelly.pick.min_edge": [step / 200 for step in range(40)],
        "strategies.kelly.stake.fraction": [step / 200 for step in range(1, 26)],
    }
    parts = {"models": {"goals": "dixon-coles"}, "strategies": {"kelly": {"stake": "kelly"}}, "sweep": grid}
    betting = {"odds": "best", "all_bets": all_bets}
    return simulator.sweep({"data": {"files": files(["E0"], 2014, 2024)}, "betting": betting} | parts)


def bets() -> Run:
    """Every result of the whole archive for eleven seasons, and a second strategy to set beside it."""
    stake = {"type": "percent", "fraction": 1e-5}
    strategies = {"all": {"pick": "all", "stake": stake, "odds": "best"}, "home": {"pick": "home", "stake": stake}}
    scenario = {"data": {"files": str(archive())}, "betting": {"seasons": "2014-2024", "bankroll": 1e7}}
    return simulator.run(scenario | {"strategies": strategies})


def measured(run: Run, browser: Browser) -> bool:
    assert run.warnings is not None and len(run.summary)  # worked out now, since a run needs them with no report too
    seconds, text = timed(lambda: render(run), 2)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "report.html")
        size, page = file.write_bytes(text.encode()), browser.new_page()
        opening, _ = timed(lambda: (page.goto(file.as_uri()), page.wait_for_selector("body[data-drawn]")), 1)
        clicks = {job: taken for job, selector in CLICKS.items() if (taken := page.evaluate(CLICK, selector))}
        page.close()
    slowest = max(clicks, key=clicks.__getitem__)
    print(", ".join(f"{job} {taken:.3f}" for job, taken in clicks.items()), file=sys.stderr)
    print(
        f"| {len(run.accounts):,} | {len(run.placed):,} | {size / 1e6:.1f} MB | {seconds:.1f} s | {opening:.1f} s "
        f"| {clicks[slowest]:.2f} s, to {slowest} |"
    )
    return size < MOST_BYTES and clicks[slowest] < MOST_SECONDS


if __name__ == "__main__":
    runs = [variants(), variants(all_bets=True), bets()]
    print(
        "| strategies | bets kept | size | to write | to open | slowest click |\n| --- | --- | --- | --- | --- | --- |"
    )
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        within = [measured(run, chromium) for run in runs]
    sys.exit(not all(within))
