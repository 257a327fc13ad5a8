"""The board in Chromium, with JavaScript turned off."""

import pytest

from gatekit.report.tones import COLOURS
from tests.evidence.made import pdf, write_lines
from tests.live.office import FIELDS, certificate, ok
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.site import ODD_IDS

MARKUP = '</textarea></title><img src="x" onerror="document.title=1"><script>document.title=1</script>{{7*7}}'


@pytest.fixture
def visit(site, browser):  # noqa: F811
    """Signs in, and fails if a page breaks its own policy or asks for anything but a page or its pictures."""
    contexts, trouble = [], []

    def is_ours(asked):
        return asked.url.startswith({"document": url, "image": f"{url}/picture?"}.get(asked.resource_type, ()))

    def signed_in(actor, path="/", *, script=False, width=1280):
        size = {"width": width, "height": 800}
        contexts.append(browser.new_context(base_url=url, java_script_enabled=script, viewport=size))
        page = contexts[-1].new_page()
        page.on("console", lambda said: "Content Security" in said.text and trouble.append(said.text))
        page.on("request", lambda asked: is_ours(asked) or trouble.append(asked.url))
        page.goto(path)
        page.get_by_label("Token").fill(site.secret(actor))
        press(page, "Sign in")
        return page

    with site.listening() as url:
        yield signed_in
        for context in contexts:
            context.close()
    assert not trouble


def press(within, name):
    with getattr(within, "page", within).expect_navigation():
        within.get_by_role("button", name=name, exact=True).click()


def said(page):
    return " ".join(page.locator("[role=status], [role=alert]").inner_text().split())


def upload(page, name, data):
    page.locator("[type=file]").set_input_files({"name": name, "mimeType": "text/plain", "buffer": data})
    press(page, "Upload and check")


def test_two_officers_take_a_case_from_opening_to_release(site, visit):
    dana = visit("dana", "/new")
    for name, value in {"Case id": "PA/2018/852", "Site name": "Kiln Road", "Landowner": "Tolland Farms Ltd"}.items():
        dana.get_by_label(name).fill(value)
    press(dana, "Open the case")
    press(dana, "Approve")
    sam = visit("sam", dana.url)
    safety, easement = dana.locator("#condition-0"), dana.locator("#condition-1")

    upload(sam, "first.txt", certificate("PA/201/8852").encode())
    assert "PA/201/8852" in sam.locator("li.failed").inner_text()
    press(sam.locator("#condition-0"), "Refer back")
    assert site.events()[-1]["result"]["reason"] == "wrong_entity_evidence"
    assert sam.locator(f'svg rect[fill="{COLOURS["bad"][0]}"]').count() == 1

    upload(sam, "second.pdf", pdf(lambda canvas: write_lines(canvas, certificate("PA/2018/852").splitlines())))
    sam.locator("#condition-0-satisfied > summary").click()
    sam.locator("#condition-0-satisfied textarea").fill("Looks right.")
    press(sam.locator("#condition-0"), "Accept")
    assert site.events()[-1]["violations"][0]["rule"] == "four_eyes"
    assert said(sam).startswith("Not done. You filed second.pdf, so somebody else must accept it")
    assert sam.locator("#condition-0-satisfied textarea").input_value() == "Looks right."

    dana.reload()
    press(safety, "Accept")
    easement.locator("summary", has_text="Waive").click()
    easement.get_by_label("Why it is waived").fill("Our own land.")
    press(easement, "Waive")
    press(dana, "Release")
    assert said(dana) == "Install the connection is now released."
    assert "Tried to decide: Site safety certificate" in dana.locator("#history").inner_text()
    assert site.office.statuses("PA/2018/852") == {
        "site_safety": "satisfied",
        "easement": "waived",
        "install": "released",
    }

    site.revoke("sam")
    sam.reload()
    assert said(sam) == "Your token has been revoked."


def test_an_old_page_neither_releases_through_a_shut_gate_nor_undoes_an_amendment(site, visit):
    office = site.office.ready()
    dana = visit("dana", "/case?id=CONN-1", width=390)
    assert dana.evaluate("document.documentElement.scrollWidth") == 390
    ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status="open"))
    press(dana, "Release")
    assert said(dana).startswith("Not done. Install the connection has changed since you looked: it became blocked")
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"landowner": "New Owner"}))
    dana.get_by_text("Amend its details").click()
    dana.get_by_label("Site name").fill("Mill Lane")
    press(dana, "Amend")
    assert "dana changed its landowner" in said(dana)
    press(dana, "Amend")
    assert site.events()[-1]["result"]["fields"] == {"site_name": "Mill Lane", "landowner": "New Owner"}


def test_the_workflows_own_tools_and_the_other_forms_each_make_their_call(site, visit):
    site.office.ready()
    dana, earlier = visit("dana", "/case?id=CONN-1"), len(site.events())
    for place, button, name, value in (
        ("#tool-book_crew", "Book crew", "Date", "2026-07-01"),
        ("#tool-move_booking", "Move booking", "Date", "2026-07-03"),
        ("#impose", "Add the condition", "Title", "Road closure"),
        ("#action-0", "Complete", "Why it was finished", "It was nearly done."),
    ):
        dana.locator(f"{place} > summary, {place} > details > summary").click()
        dana.locator(place).get_by_role("textbox", name=name).fill(value)
        press(dana.locator(place), button)
    made = [(event["tool"], event["ok"]) for event in site.events()[earlier:]]
    assert made == [(tool, True) for tool in ("book_crew", "move_booking", "add_condition", "complete_action")]
    assert "3 Jul 2026" in dana.locator(".work").inner_text()


def test_any_id_can_be_followed_and_text_stays_text(site, visit):
    for case_id in ODD_IDS:
        site.office.approved(case_id, FIELDS | {"site_name": MARKUP})
    sam = site.office.sam
    ok(sam.call("add_case_note", case_id=case_id, text=MARKUP))
    ok(sam.call("add_document", case_id=case_id, document_id="..", filename=f"{MARKUP}.html", text=MARKUP))
    ok(
        site.office.dana.call(
            "add_condition", case_id=case_id, condition_id="?", title=MARKUP, blocks=f"{case_id}:install"
        )
    )
    page = visit("dana", "/cases", script=True)
    for case_id, link in zip(ODD_IDS, page.locator("a.id").evaluate_all("all => all.map(a => a.href)"), strict=True):
        page.goto(link)
        assert page.locator("h1 bdi").text_content() == case_id
    assert page.locator("img, script").count() == 0
    assert page.locator(".said").inner_text() == MARKUP
    press(page, "Sign out")
    page = visit("dana", link, script=True)
    page.locator("#documents .line a").click()
    assert page.locator("pre").inner_text() == MARKUP
    with page.expect_download() as download:
        page.get_by_text("Download the original").click()
    assert download.value.path().read_text() == MARKUP
