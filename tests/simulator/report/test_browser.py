"""The page as a reader uses it. What it shows is held against the run folder's own files."""

import re
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect

import simulator
from simulator.report import strategy_data
from simulator.runs import slices
from simulator.runs.folder.files import read_run

AXE = Path(__file__).parents[3] / "node_modules/axe-core/axe.min.js"
VARIANT = "value[min_edge=0.2, max_odds=20, min_odds=3.5]"
PHONE = {"viewport": {"width": 360, "height": 700}, "has_touch": True}
in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"])


@pytest.fixture
def report(swept, folder):
    return folder / "report.html"


@pytest.fixture
def bets(swept, folder):
    return pd.read_csv(folder / "bets.csv", parse_dates=["date"])


def number(text):
    return float(text.split()[0].replace("−", "-").replace(",", "").strip("%"))


def cells(table):
    """The lines of text in each cell of each row."""
    return table.locator("tbody tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.innerText.trim().split('\\n')))"
    )


def listed(page):
    """Date, match, odds, risk and profit of each bet in the open list."""
    rows = cells(page.locator("#bets"))
    return [(row[0][0], row[1][0], number(row[3][0]), number(row[4][0]), number(row[6][0])) for row in rows]


def as_listed(bets):
    return [(f"{b.date:%F}", f"{b.home} v {b.away}", b.odds, b.risk, b.profit) for b in bets.itertuples()]


def summed(bets):
    return f"{len(bets):,} bets: staked {bets['risk'].sum():,.2f}, profit {bets['profit'].sum():+,.2f}".replace(
        "-", "−"
    )


def follow(page, name):
    page.locator("select[name=Follow]").select_option(label=name)


@in_both_browsers
def test_a_strategy_is_followed_down_to_the_bets_of_its_worst_week(opened, report, bets, browser):
    page = opened(report, browser)
    page.locator("#league").locator("..").get_by_label("Find by name").fill("0.2 20 3.5")
    page.locator("#league").get_by_role("link").click()
    assert VARIANT in page.locator("#followed h3").text_content()
    own = bets[bets["strategy"] == VARIANT]
    weeks = own.groupby(own["date"].dt.to_period("W-MON"))
    worst = page.get_by_role("group", name="Worst weeks")
    assert [number(row[2][0]) for row in cells(worst)] == pytest.approx(list(weeks["profit"].sum().nsmallest(5)))
    worst.get_by_role("button").first.click()
    week = weeks.get_group(weeks["profit"].sum().idxmin())
    assert listed(page) == as_listed(week)
    assert page.locator("#bets-summary").text_content().startswith(summed(week))


@in_both_browsers
def test_the_keyboard_reads_the_bankroll_and_opens_a_week(opened, report, folder, bets, browser):
    page = opened(report, browser)
    follow(page, "layer")
    page.locator("#bankroll .plot").focus()
    for key in ("Home", "PageDown", "ArrowRight", "+"):
        page.keyboard.press(key)
    day = pd.read_csv(folder / "bankroll.csv").query("strategy == 'layer'").iloc[11]
    assert page.locator("#bankroll .reading").text_content() == day["date"]
    bankroll, drawdown = map(number, page.locator("#bankroll .legend b").all_text_contents())
    assert (bankroll, drawdown) == (day["bankroll"], -round(100 * day["drawdown"], 1))
    page.keyboard.press("Enter")
    in_week = bets["date"].dt.to_period("W-MON") == pd.Period(day["date"], "W-MON")
    assert listed(page) == as_listed(bets[in_week & (bets["strategy"] == "layer")])
    assert all(row[2][0] == "lay 1x2: draw" for row in cells(page.locator("#bets")))


def test_each_split_is_that_of_the_bets_and_opens_them(opened, report, bets):
    page, own = opened(report), bets[bets["strategy"] == "short"]
    follow(page, "short")
    assert "odds < n, with n = 2" in page.locator("#followed").text_content()
    clubs = {club: own[(own["home"] == club) | (own["away"] == club)] for club in own["home"].unique()}
    ways = {
        "season": {f"{year}/{year - 1999}": rows for year, rows in own.groupby("season")},
        "selection": {": ".join(key): rows for key, rows in own.groupby(["market", "selection"])},
        "bookmaker": dict(list(own.groupby("bookmaker"))),
        "odds": {"under 1.5": own[own["odds"] < 1.5], "1.5 to 2": own[own["odds"] >= 1.5]},
        "club": clubs,
    }
    for way, groups in ways.items():
        table = page.get_by_role("group", name=f"By {way}")
        tints = table.locator("td:nth-child(4)").evaluate_all("cells => cells.map(cell => cell.className)")
        assert len(tints) == min(len(groups), 12)
        for row, tint in zip(cells(table), tints, strict=True):
            rows = groups[row[0][0]]
            assert [number(row[1][0]), number(row[2][0])] == pytest.approx([len(rows), rows["profit"].sum()])
            assert tint == ("few" if len(rows) < 200 else "up" if rows["profit"].sum() > 0 else "down")
    table.locator("td button").first.click()
    assert page.locator("#bets-summary").text_content().startswith(summed(clubs[cells(table)[0][0][0]]))


def test_the_bets_sort_and_filter(opened, report, bets):
    page, own = opened(report), bets[bets["strategy"] == "short"]
    follow(page, "short")
    page.get_by_role("button", name="See its").click()
    for ends in (own["profit"].nlargest, own["profit"].nsmallest):
        page.locator("#bets").get_by_role("button", name="Profit").click()
        assert [row[4] for row in listed(page)] == list(ends(50))
    page.locator("#bets").get_by_label("Find").fill("UNDER bwin")
    page.locator("#bets").get_by_label("Result").select_option("won")
    wanted = own.query("selection == 'under' and bookmaker == 'bwin' and result == 'won'")
    assert len(wanted) and listed(page) == as_listed(wanted[:50])


def test_a_heat_map_weighs_by_bets_greys_short_records_and_opens_a_cell(opened, report, bets, swept):
    page = opened(report)
    page.locator("#heat-map").get_by_label("Figure").select_option("Level yield")
    placed = bets.merge(swept.variants.rename(columns=lambda key: key.split(".")[-1]), on="strategy")
    tints = iter(page.locator(".heat tbody td").evaluate_all("cells => cells.map(cell => cell.className)"))
    greyed = set()
    for (edge,), *row in cells(page.locator(".heat")):
        for odds, (value, count) in zip((4, 20), row, strict=True):
            own = placed[(placed["min_edge"] == float(edge)) & (placed["max_odds"] == odds)]
            assert number(count) == len(own)
            assert not len(own) or number(value) == pytest.approx(100 * own["level_profit"].mean(), abs=0.051)
            greyed.add(short := not (own["strategy"].value_counts() >= 200).any())
            assert (next(tints) == "few") == short
    assert greyed == {True, False}
    page.locator(".heat button").first.click()
    assert "That cell pools 2 variants" in page.locator("#bets").text_content()
    page.keyboard.press("Escape")
    page.locator("select[name$=min_odds]").select_option("3.5")
    page.locator(".heat button").first.focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert page.locator("#bets-summary").text_content().startswith(summed(bets[bets["strategy"] == VARIANT]))
    expect(page.locator("#followed h3")).to_contain_text(VARIANT, timeout=30_000)


def test_claimed_edge_is_set_against_clv(opened, report, bets):
    page, name = opened(report), "value[min_edge=0, max_odds=20, min_odds=1.1]"
    follow(page, name)
    page.locator("#claims summary").click()
    page.wait_for_selector("#claims td")
    own = bets[bets["strategy"] == name].eval("edge = probability * odds - 1").query("edge >= 0.25")
    means = [100 * (own[key] * own["risk"]).sum() / own["risk"].sum() for key in ("edge", "clv")]
    assert [number(cell[0]) for cell in cells(page.locator("#claims"))[-1][1:]] == pytest.approx(means, abs=0.051)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_page_is_accessible(opened, report, theme):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `make node_modules`")
    page = opened(report, color_scheme=theme)
    page.evaluate(AXE.read_text("utf-8"))
    check = "async () => (await axe.run({resultTypes: ['violations']})).violations.map(v => [v.id, v.nodes[0].html])"
    follow(page, "value[min_edge=0, max_odds=20, min_odds=1.1]")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")  # which opens what is folded
    assert page.evaluate(check) == []
    page.get_by_role("button", name="See its").click()
    assert page.evaluate(check) == []


def test_a_phone_shows_two_strategies_and_opens_a_week_by_touch(opened, report):
    page = opened(report, **PHONE)
    follow(page, VARIANT)
    page.locator("select[name=Beside]").select_option("layer")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    for table in page.locator(".figures .scroll").all():
        assert table.evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator("#bankroll .line").count() == 4
    page.locator("#bankroll .canvas").first.tap()
    page.locator("#bankroll").get_by_role("button", name="That week's bets").tap()
    assert page.locator("#bets select[name=Strategy] option").all_text_contents() == [VARIANT, "layer"]


def test_any_strategy_can_be_followed_and_every_chart_is_told_in_words(opened, report, swept):
    page = opened(report)
    for name in reversed(swept.accounts):
        follow(page, name)
        drawn = page.locator("main").inner_html().partition("The scenario")[0]
        assert not re.search(r"NaN|undefined|null<|Infinity|\[object", drawn)
    follow(page, "short")
    about, path = (
        page.locator("#bankroll .plot").get_attribute("aria-label"),
        swept.bankroll.query("strategy == 'short'"),
    )
    assert "ranges from {:,.2f} to {:,.2f}".format(*path["bankroll"].agg(["min", "max"])) in about
    assert page.locator(".plot[aria-label]").count() == page.get_by_text("As a table").count() > 4
    follow(page, "idle")
    assert "It placed no bets." in page.locator("#followed").text_content()
    assert page.locator("#histories figure").count() == 0


def test_names_stay_text_and_a_model_is_explained(opened, marked_up):
    page = opened(marked_up)
    page.locator("#weeks button").first.click()
    assert page.locator("img").count() == 0
    for part in ("h1", "#league", "#bets", "#model", "#basis"):
        assert "</script><img" in page.locator(part).text_content()
    page.keyboard.press("Escape")
    settings = cells(page.get_by_role("group", name="Settings"))
    assert settings[0] == [["C", "How hard it tries."], ["2"], ["Searched on earlier matches, among 1, 2"]]
    assert settings[1][0][1].startswith("Learn from the most recent") and "not searched" in settings[1][2][0]
    assert page.locator("#model h4").all_text_contents() == ["Rules", "Fuzzy sets", "Importance", "Merit"]
    page.get_by_label("As it stood on").select_option(index=2)
    assert "1, null" in page.locator("#model").text_content()
    page.locator("#model select[name=League]").select_option("Premier League (E0)")
    assert page.locator("#model li").all_text_contents() == ["of another league"]


def test_what_is_left_out_is_said_and_the_rest_is_true(opened, swept, folder, monkeypatch):
    for name, room in {"ROOM_FOR_MATCHDAYS": -1, "MOST_SPLIT": 0, "MOST_LISTED": 60}.items():
        monkeypatch.setattr(strategy_data, name, room)
    page = opened(swept)
    page.get_by_role("button", name="See its").click()
    assert "are left out of this list" in page.locator("#bets").text_content()
    page.keyboard.press("Escape")
    whole = {*page.locator(".stories a").all_text_contents()}
    name = next(name for name in swept.summary.query("bets > 0").index if name not in whole)
    follow(page, name)
    assert "a point every 2 matchdays" in page.locator("#bankroll").text_content()
    assert "is not split" in page.locator("#splits").text_content()
    page.locator("#bankroll .plot").press("End")
    assert number(page.locator("#bankroll .legend b").first.text_content()) == swept.summary.loc[name, "final_bankroll"]
    page.keyboard.press("Enter")
    assert "bets.csv in the run's folder has them" in page.locator("#bets").text_content()


def test_a_run_stored_by_the_first_release_is_drawn(opened):
    run = read_run(Path(__file__).parents[1] / "runs/format-1")
    page = opened(run)
    page.get_by_role("button", name="See its").click()
    name = page.locator("#bets h2").text_content().removeprefix("Bets of ")
    assert listed(page) == as_listed(run.bets[run.bets["strategy"] == name][:50])


def test_forecasts_alone_are_drawn_beside_the_market(opened):
    models = {"m": {"type": "market", "odds": "bwin"}}
    scenario = {"data": {"synthetic": {"seasons": 3, "teams": 8}}, "models": models}
    run = simulator.sweep(scenario | {"sweep": {"models.m.odds": ["bwin", "best"]}}, cache=False)
    page = opened(run)
    market = cells(page.locator("#forecasters"))[0]
    assert market[0] == ["the market"] and number(market[2][0]) == round(run.scores["market_rps"].iloc[0], 4)
    page.locator(".heat button").last.click()
    assert page.locator("#model h3").text_content() == "m[odds=best]"


def test_a_notebook_draws_the_charts_of_the_strategy_asked_for(opened, swept, tmp_path):
    (tmp_path / "cell.html").write_text(swept.plot("layer", beside="short")._repr_html_(), encoding="utf-8")
    chart = opened(tmp_path / "cell.html").frame_locator("iframe").locator("#bankroll")
    chart.locator(".line").first.wait_for(state="attached")
    assert chart.locator(".legend").first.inner_text().split() == ["Bankroll", "layer", "short"]


def test_a_judged_log_accounts_for_its_rows_and_is_drawn_in_its_backtests_band(opened, season_table):
    table = season_table()
    backtest = simulator.run({"strategies": {"s": {"pick": "home"}}, "betting": {"odds": "bet365"}}, data=table)
    log = backtest.bets[["date", "home", "away", "selection", "odds", "stake", "profit"]][-60:].astype(str)
    log.iloc[-1, 3:] = ["a treble", "9.0", "5", "40"]
    run = simulator.judge(log, data=table, against=backtest)
    page = opened(run)
    assert "59 settled from the data, 1 at the log's own profit" in page.locator("#verdict").text_content()
    first = cells(page.locator("#log-rows"))[0]
    assert (first[1][0], first[3][0], first[6][0]) == ("own profit", "a treble", "+40.00")
    page.locator("#tracks .plot").press("End")
    own, band = page.locator("#tracks .legend b").all_text_contents()[:2]
    ends = [number(each) for each in (own, *band.split(" to "))]
    assert ends == pytest.approx(
        list(100 * run.tracks["log"].iloc[-1][["yield", "yield_low", "yield_high"]]), abs=0.051
    )


def test_an_open_bet_has_no_profit_yet(opened):
    log = pd.DataFrame({"date": ["2099-01-03"], "home": "A", "away": "B", "selection": "home", "odds": 2, "stake": 1})
    [row] = cells(opened(simulator.judge(log)).locator("#log-rows"))
    assert (row[1][0], row[6][0]) == ("open", "–")


def test_a_comparison_says_which_bankrolls_moved_on_other_matches(opened):
    scenario = {"data": {"synthetic": {"leagues": 2, "seasons": 2, "teams": 6}}, "strategies": {"s": {"pick": "home"}}}
    both = simulator.run(scenario | {"name": "both"})
    one = simulator.run(scenario | {"name": "one", "betting": {"leagues": ["SYN1"]}})
    page = opened(simulator.compare(both, one))
    assert "left out of this comparison: both: s." in page.locator("#bankrolls").text_content()


def test_paper_gets_the_folded_parts_in_the_light_theme(opened, report):
    page = opened(report, color_scheme="dark")
    paper = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate(paper) != "rgb(255, 255, 255)" and not page.locator("#basis pre").is_visible()
    page.emulate_media(media="print")
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.evaluate(paper) == "rgb(255, 255, 255)" and page.locator("#basis pre").is_visible()


def test_the_mouse_zooms_both_panels_and_opens_the_week_under_it(opened, report):
    page = opened(report)
    upper, lower = page.locator("#bankroll .canvas").all()
    assert "2018" in lower.text_content()
    upper.drag_to(upper, source_position={"x": 60, "y": 50}, target_position={"x": 200, "y": 50})
    assert "2018" not in lower.text_content() and not page.locator("#bets").is_visible()
    upper.click()
    first, last = (page.locator("#bets").get_by_label(end, exact=True).input_value() for end in ("From", "To"))
    assert first <= page.locator("#bankroll .reading").text_content() <= last < "2017-06"


def test_a_variant_whose_bets_were_not_kept_does_not_point_to_a_file_that_lacks_them(opened, monkeypatch):
    monkeypatch.setattr(slices, "MOST_BETS", 1000)
    scenario = {"data": {"synthetic": {"seasons": 2, "teams": 8}}, "strategies": {"s": {"pick": "home"}}}
    grid = {"strategies.s.stake.amount": [1 + each / 10 for each in range(90)]}
    run = simulator.sweep(scenario | {"betting": {"histories": 0}, "sweep": grid}, cache=False)
    page = opened(run)
    follow(page, run.left_out[0])
    page.locator("#weeks button").first.click()
    for part in ("#bets", "#split-tables", "#limits"):
        said = page.locator(part).text_content()
        assert "kept only the totals" in said and "bets.csv" not in said and "No bet" not in said
