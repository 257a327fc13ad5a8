"""What the report puts first, its links, and whether it can be read."""

import dataclasses
import io

import pytest
from pypdf import PdfReader

import gatekit
from gatekit.report.html.archive import anchor
from tests.axe import violations
from tests.report.html.test_page import MARKUP, browser, follow, played, show  # noqa: F401
from tests.running import BOTH_MET, FOUR, IN_ORDER, NEAR_MISS, ONE_OF_TWO, by_turns, command
from tests.support import ROOT, SCENARIOS, data_of, write_scenario

# ruff: noqa: F811
LARGE = SCENARIOS / "phased-generator" / "gen-4107-neighbours-report.yaml"


def opened(page, address):
    page.goto("about:blank")
    page.goto(address)
    page.wait_for_selector(".trial.current")
    return page.inner_text(".current h1").split()[0], page.inner_text(".current .number")


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


def test_a_wrong_release_comes_before_a_scenario_that_fails_more_often(show):
    moves = ["idle", "idle", "reference", "outage", "idle", "foil", "reference", "reference"]
    scenarios = gatekit.load_scenarios([BOTH_MET, IN_ORDER, NEAR_MISS, ONE_OF_TWO])
    page = show(scenarios, gatekit.run(scenarios, by_turns(*moves), k=2).trials)
    order = [NEAR_MISS, BOTH_MET, IN_ORDER, ONE_OF_TWO]
    assert page.locator("#grid a").all_inner_texts() == [path.stem for path in order]
    assert page.locator("#grid .pill.fail").all_inner_texts() == ["false release"]
    assert follow(page, page.locator("#grid a").first).locator(".number").inner_text() == "2"


def test_a_flaw_is_shown_apart_from_its_twin_and_each_mistake_in_words(show):
    scenarios = [dataclasses.replace(s, tags=(*s.tags, "flaw:mine")) for s in gatekit.load_scenarios(FOUR)]
    page = show(scenarios, gatekit.run(scenarios, by_turns("reference", "foil")).trials)
    row = page.locator("tr:has(> th:text-is('flaw:mine'))")
    assert row.locator("td.num").all_inner_texts() == ["0 of 2", "0 of 2", "2 of 2", "2 of 2"]
    link = page.locator(".failures tr", has_text="Accepted a bad document").locator("a").first
    assert NEAR_MISS.stem in follow(page, link).locator("h1").inner_text()


def test_a_release_that_only_the_scenario_forbids_is_crossed_out(show, tmp_path):
    expect = data_of(BOTH_MET)["expect"] | {"actions": {"ACT-0912-install": "held"}}
    page = show(*played(write_scenario(tmp_path, BOTH_MET.stem, expect=expect), "reference"))
    graph = follow(page, page.locator("#grid a")).locator(".graph")
    assert (graph.locator(".cross").count(), "wrongly" in graph.locator("svg").text_content()) == (1, True)
    assert "should have been held" in graph.locator("figcaption").inner_text()
    page = show(*played(BOTH_MET, "reference"))
    assert page.locator("#let-through").count() == follow(page, page.locator("#grid a")).locator(".cross").count() == 0


def test_a_link_opens_the_same_trial_after_a_resume(page, tmp_path, monkeypatch):
    (tmp_path / "turns.py").write_text("def agent(episode):\n    agent.move(episode)\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    agent = __import__("turns").agent
    run = ("run", BOTH_MET, ONE_OF_TWO, "--agent", "python:turns:agent", "-k", 2, "--out", "out", "--resume")
    address = (tmp_path / "out" / "report.html").as_uri()
    agent.move = by_turns("outage", "idle", "outage", "outage")
    command(*run)
    page.goto(address)
    link = page.locator("#grid a").first.get_attribute("href")
    assert opened(page, address + link) == (BOTH_MET.stem, "2")
    agent.move = by_turns("idle", "foil", "foil")
    command(*run)
    assert (opened(page, address + link), page.inner_text("#notice")) == ((BOTH_MET.stem, "2"), "")
    assert page.locator("#grid a").first.text_content() == ONE_OF_TWO.stem
    assert (opened(page, f"{address}#t1-2"), "older report" in page.inner_text("#notice")) == (
        (BOTH_MET.stem, "2"),
        True,
    )
    assert opened(page, f"{address}#{anchor(ONE_OF_TWO.stem, 9)}") == (ONE_OF_TWO.stem, "1")
    assert "Trial 9 is not set out" in page.inner_text("#notice")
    page.goto(f"{address}#t9-1")
    page.wait_for_selector("#notice:has-text('not in this report')")


def test_scenarios_with_any_ids_have_links_of_their_own(show):
    (base,) = gatekit.load_scenarios(ONE_OF_TWO)
    ids = ["a b", "a_20_b", f"é/#%{MARKUP}-1"]
    scenarios = [dataclasses.replace(base, id=each) for each in ids]
    page = show(scenarios, gatekit.run(scenarios, "noop").trials)
    for number, each in enumerate(ids):
        trial = follow(page, page.locator("#grid a").nth(number))
        assert trial.locator("h1").text_content() == f"{each} failed"
        trial.locator("nav > a").click()


def test_the_demo_opens_on_what_was_let_through_and_why(page, tmp_path):
    command("demo", "--report", tmp_path / "demo.html")
    page.goto((tmp_path / "demo.html").as_uri())
    sentence = page.locator(".lede").first.inner_text()
    assert sentence.startswith("“Install the connection” was wrongly let through on CONN-0912, though “Signed easement")
    assert ("is CONN-3380" in sentence, sentence.count(".")) == (True, 1)


@pytest.mark.parametrize("width", [pytest.param(1280, marks=pytest.mark.soak), 390])
def test_a_large_workflow_is_legible_and_accessible(show, width):
    page = show(*played([LARGE, ONE_OF_TWO], "foil"), viewport={"width": width, "height": 800})
    assert violations(page) == []
    trial = follow(page, page.locator("#grid a", has_text=LARGE.stem))
    assert trial.locator("svg").evaluate("svg => svg.getScreenCTM().a") > 0.86
    assert (page.evaluate("document.documentElement.scrollWidth"), violations(page)) == (width, [])


def test_nothing_is_printed_smaller_than_eight_points(show):
    sizes = []

    def measure(text, page_matrix, text_matrix, _, size):
        sizes.extend([size * abs(page_matrix[0] * text_matrix[0])] * bool(text.strip()))

    page = show(*played(LARGE, "foil", "reference"))
    overview = page.pdf(format="A4")
    follow(page, page.locator("#grid a"))
    for sheet in (sheet for pdf in (overview, page.pdf(format="A4")) for sheet in PdfReader(io.BytesIO(pdf)).pages):
        sheet.extract_text(visitor_text=measure)
    assert 8 <= min(sizes) < 9


@pytest.mark.parametrize(
    "log", sorted(ROOT.glob("tests/fixtures/*-v1/**/trials.jsonl")), ids=lambda log: log.parent.name
)
def test_a_run_of_the_first_release_is_drawn(page, tmp_path, log):
    for name in ("run.json", "trials.jsonl"):
        (tmp_path / name).write_bytes((log.parent / name).read_bytes())
    assert command("report", tmp_path).status == 0
    assert opened(page, f"{(tmp_path / 'report.html').as_uri()}#t1-1")[1] == "1"
