import shutil

import pytest
from playwright.sync_api import sync_playwright

from simulator.report import render

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def page(hostile, tmp_path_factory):
    file = tmp_path_factory.mktemp("report") / "report.html"
    file.write_text(render(hostile), encoding="utf-8")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        page = browser.new_page(viewport={"width": 375, "height": 700}, offline=True)
        page.trouble = []
        page.on("console", lambda message: message.type == "error" and page.trouble.append(message.text))
        page.on("request", lambda request: request.url == file.as_uri() or page.trouble.append(request.url))
        page.on("pageerror", lambda error: page.trouble.append(error))
        page.goto(file.as_uri())
        page.wait_for_selector("body[data-drawn]", timeout=120_000)
        yield page
        browser.close()


def test_every_chart_is_drawn_with_no_error_or_request(page):
    drawn = page.locator("figure").filter(has=page.locator(".trace, .hm image"))
    assert drawn.count() == page.locator("figure").count() > 10
    assert page.trouble == []


def test_names_stay_text(page):
    assert page.locator("img").count() == 0
    assert page.locator("h1").inner_text().startswith("</script><img")
    assert "<b>x[odds=best]" in page.locator("#league").inner_text()
    assert "<b>x v </script>" in page.locator("#basis").text_content()
    labels = page.locator(".chart text").all_text_contents()
    assert "<b>x" in labels and "<b>x[odds=best]" in labels


def test_the_table_sorts_both_ways_with_blanks_last(page):
    for descending in (True, False):
        page.locator("#league").get_by_role("button", name="Yield").first.click()
        cells = page.locator("#league tbody tr > :nth-child(3)").all_inner_texts()
        assert cells[-2:] == ["–", "–"]
        yields = [float(cell.replace("−", "-").strip("%")) for cell in cells[:-2]]
        assert yields == sorted(yields, reverse=descending)


def test_the_legend_hides_a_strategy_in_both_panels(page):
    lines = page.locator("#bankroll .scatterlayer .trace")
    before = lines.count()
    page.locator("#bankroll .legend button").first.click()
    assert lines.count() == before - 2


def test_it_fits_a_phone(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
