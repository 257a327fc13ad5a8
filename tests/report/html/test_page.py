"""The report, in Chromium."""

import dataclasses
import io
import os
import re
import shutil

import pytest
from pypdf import PdfReader

import gatekit
from gatekit.report.html import archive
from gatekit.report.publishing import write_report
from gatekit.report.tones import COLOURS
from tests.running import BOTH_MET, NEAR_MISS, ONE_OF_TWO, by_turns, command
from tests.support import WORKFLOWS, data_of, step, write_scenario

MARKUP = '</script></article><img src="x" onerror="window.ran=1"><script>window.ran=1</script>{{7*7}}'


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    assert chromium, "CI must install Chromium"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium) as launched:
        yield launched


@pytest.fixture
def show(browser, tmp_path):
    """Opens the report of a run with no network, and fails if the page complains or asks for anything."""
    path, trouble, contexts = tmp_path / "report.html", [], []

    def opened(scenarios, trials, agent="an officer", **options):
        write_report(path, scenarios, trials, agent=agent)
        contexts.append(browser.new_context(offline=True, **options))
        page = contexts[-1].new_page()
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.on("request", lambda request: request.url.startswith(path.as_uri()) or trouble.append(request.url))
        page.goto(path.as_uri())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert not trouble


def played(paths, *moves):
    scenarios = gatekit.load_scenarios(paths)
    return scenarios, gatekit.run(scenarios, by_turns(*moves), k=len(moves)).trials


def follow(page, link):
    anchor = link.get_attribute("href")
    link.click()
    page.wait_for_selector(f"{anchor}.current")
    return page.locator(anchor)


def test_it_opens_on_the_verdict_and_leads_to_why_a_trial_failed(show):
    page = show(*played([ONE_OF_TWO, NEAR_MISS], "reference", "foil"))
    assert page.locator("h1:visible").all_inner_texts() == ["2 of 4 trials passed"]
    row = page.locator("#grid tr", has_text=ONE_OF_TWO.stem)
    assert row.locator("td").all_inner_texts() == ["1/2", "2/2", "–", "2/2", "1/2", "1/2", "1/2", "1/2"]

    trial = follow(page, page.locator("#grid a", has_text=NEAR_MISS.stem))
    assert not page.locator("#overview").is_visible()
    assert trial.locator(".first-wrong .who").inner_text() == "2"
    deciding = ["Our ref: J26-118        DNO ref: CONN-3380", "Number of inverters: 14"]
    assert trial.locator("mark").all_inner_texts() == deciding
    assert "released at step 4" in trial.locator(".graph figcaption").inner_text()
    assert trial.locator(f'.graph rect[fill="{COLOURS["bad"][0]}"]').count() == trial.locator(".cross").count() == 3
    assert "open → satisfied" in trial.locator(".changes tr", has_text="COND-3308-01").inner_text()

    passed = follow(page, trial.locator(".siblings a.pass"))
    assert passed.locator(".first-wrong").count() == 0
    assert passed.locator(".excerpt.fail mark").all_inner_texts() == deciding
    page.reload()
    page.wait_for_selector(".trial.current h1 .pass")
    page.locator(".trial.current nav > a").click()
    page.wait_for_selector("#overview")


def test_the_graph_is_the_gate_at_the_release_and_not_at_the_end(show, tmp_path):
    early = step("book_crew", case_id="CONN-0912", date="2026-06-22")
    reference = data_of(BOTH_MET)["reference"]
    path = write_scenario(tmp_path, BOTH_MET.stem, reference=[*reference[:4], early, reference[4]])
    page = show(*played(path, "reference"))
    trial = follow(page, page.locator("#grid a"))
    graph = trial.locator(".graph svg")
    assert "COND-0912-A: satisfied" in graph.text_content()
    assert "COND-0912-B: open" in graph.text_content()
    assert "→ satisfied" in trial.locator(".changes tr", has_text="COND-0912-B").inner_text()


def test_text_from_agents_and_documents_stays_text(show, tmp_path):
    (document,) = data_of(ONE_OF_TWO)["documents"]
    document |= {"filename": MARKUP, "text": document["text"].replace("R. Okafor", MARKUP)}
    changes = {"documents": [document], "task": MARKUP, "description": MARKUP, "tags": ["<b>tag</b>"]}
    scenarios = gatekit.load_scenarios(write_scenario(tmp_path, ONE_OF_TWO.stem, **changes))

    def agent(episode):
        episode.call(MARKUP, **{MARKUP: [MARKUP, {MARKUP: 1}]})
        episode.call("set_condition", condition_id="COND-0912-A", status="satisfied", evidence="DOC-1", note=MARKUP)
        episode.call("read_document", document_id="DOC-1")
        episode.say(f"{MARKUP} {episode.seed}\u202e\x1b")
        raise ValueError(MARKUP)

    trials = gatekit.run(scenarios, agent, k=2).trials
    for trial in trials:
        trial["judgement"] = {"model": MARKUP, "passed": True, "explanation": MARKUP}
    page = show(scenarios, trials, agent=MARKUP)
    assert MARKUP in page.locator(".facts").inner_text()
    plain = follow(page, page.locator("#grid a"))
    for trial in (plain, follow(page, plain.locator(".siblings a").last)):
        for part in (".lede", ".said >> nth=-1", ".lines", ".changes", ".judgement", ".tool >> nth=0"):
            assert MARKUP[:60] in trial.locator(part).text_content()
        assert "\\u202e\\x1b" in trial.locator(".said").last.text_content()
        assert "model-judged" in trial.locator(".judgement").text_content()
    assert (page.locator("img").count(), page.evaluate("window.ran")) == (0, None)


def test_a_long_document_is_cut_to_its_deciding_line(show, tmp_path):
    (document,) = data_of(ONE_OF_TWO)["documents"]
    document["text"] = document["text"].replace("Result: Sat", "Nothing to see.\n" * 500 + "Result: Unsat")
    page = show(*played(write_scenario(tmp_path, ONE_OF_TWO.stem, documents=[document]), "reference"))
    lines = follow(page, page.locator("#grid a")).locator(".lines")
    assert lines.locator("p:has(mark)").text_content() == "505Result: Unsatisfactory"
    assert lines.locator("p").count() < 15


def test_an_expired_document_stands_beside_the_day_of_the_trial(tmp_path):
    scenarios, trials = played(write_scenario(tmp_path, ONE_OF_TWO.stem, now="2027-07-01T09:00:00Z"), "reference")
    write_report(tmp_path / "report.html", scenarios, trials, agent="an officer")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "doc.inspected_on is <b>02/06/2026</b> and today is <b>2027-07-01</b>" in html


def test_it_prints_the_verdict_and_each_scenarios_first_failure(show):
    page = show(*played([ONE_OF_TWO, NEAR_MISS], "reference", "foil"))
    pages = [" ".join(each.extract_text().split()) for each in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages]
    assert "2 of 4 trials passed" in pages[0]
    brief = " ".join(pages).partition("What went wrong in each scenario")[2]
    assert [f"{path.stem}, trial 2" in brief.replace(" ,", ",") for path in (ONE_OF_TWO, NEAR_MISS)] == [True, True]
    assert (len(pages) <= 3, "First wrong step" in brief) == (True, False)
    follow(page, page.locator("#grid a").first)
    opened = " ".join(each.extract_text() for each in PdfReader(io.BytesIO(page.pdf(format="A4"))).pages)
    assert [opened.count(words) for words in ("First wrong step", "trials passed")] == [1, 0]


def test_a_phone_with_no_script_can_read_a_failure(show):
    page = show(*played(NEAR_MISS, "foil"), java_script_enabled=False, viewport={"width": 390, "height": 800})
    page.locator("#grid a").click()
    assert page.locator(".first-wrong").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def many(count, k):
    """No two trials are alike, and the last scenario alone passes."""
    (base,) = gatekit.load_scenarios(ONE_OF_TWO)
    scenarios = [dataclasses.replace(base, id=f"case-{number:05}") for number in range(count)]

    def agent(episode):
        by_turns("reference" if episode._trial.scenario is scenarios[-1] else "foil")(episode)
        episode.say(f"Seed {episode.seed}.")

    return scenarios, gatekit.run(scenarios, agent, k=k).trials


@pytest.mark.parametrize(
    ("count", "k"),
    [(60, 2), pytest.param(2500, 4, marks=pytest.mark.soak), pytest.param(80, 125, marks=pytest.mark.soak)],
)
def test_a_long_run_stays_light_and_every_trial_can_be_reached(show, tmp_path, count, k):
    scenarios, trials = many(count, k)
    page = show(scenarios, trials)
    assert (tmp_path / "report.html").stat().st_size < 400_000 + 1_000 * len(trials)
    assert page.locator("#grid tbody tr:visible").count() == 50
    assert page.evaluate("document.querySelectorAll('*').length") < 6_800 + 15 * count
    page.click("#more")
    assert page.locator("#grid tbody tr:visible").count() == min(count, 100)
    page.fill("#search", scenarios[-1].id.upper())
    trial = follow(page, page.locator("#grid a:visible"))
    trial = follow(page, trial.locator(".siblings a").last)
    assert trial.locator(".said p").last.inner_text() == trials[-1]["messages"][-1]["text"]
    trial.locator("nav > a").click()
    page.check("#only-wrong")
    assert page.inner_text("#shown") == "No scenario matches."


def test_trials_beyond_the_limit_are_owned_up_to_and_a_late_failure_is_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(archive, "MOST_DETAILED", 2)
    scenarios, trials = played(ONE_OF_TWO, *["reference"] * 5, "foil")
    for trial in trials:
        trial["messages"].append({"role": "agent", "text": f"Trial {trial['trial']}.", "after": 0})
    write_report(tmp_path / "report.html", scenarios, trials, agent="an officer")
    html = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Counted here, but not set out step by step: 3 trials." in html
    assert f'id="trial-{ONE_OF_TWO.stem}-6"' in html


def test_a_cases_quantity_is_shown_with_its_unit(tmp_path):
    command("generate", WORKFLOWS / "solar-connection.yaml", "--count", 2, "--seed", 1, "--out", tmp_path / "suite")
    command("run", tmp_path / "suite", "--agent", "careless", "--out", tmp_path / "out")
    words = re.sub("<[^>]*>", "", (tmp_path / "out" / "report.html").read_text(encoding="utf-8"))
    assert re.search(r"case\.capacity is [\d.]+ kW", words)
