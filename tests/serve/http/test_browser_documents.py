"""Forms, scans and photographs on the board, in Chromium with JavaScript turned off."""

import io

import pytest
from PIL import Image

from tests.evidence.made import mail
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.papers import FACTS, file, scan, ticked_form, typed_page
from tests.serve.http.test_browser import MARKUP, press, said, upload, visit  # noqa: F401
from tests.serve.http.test_documents import site  # noqa: F401

pytestmark = pytest.mark.usefixtures("without_ocr")


@pytest.fixture
def without_ocr(monkeypatch):
    monkeypatch.setenv("GATEKIT_OCR", "0")


def test_the_box_of_a_failed_fact_is_round_the_ticked_option(site, visit):  # noqa: F811
    kim = visit("kim", "/case?id=CONN-1")
    upload(kim, "form.pdf", ticked_form())
    kim.locator("#documents .line a").first.click()
    page, box = kim.locator(".original image").bounding_box(), kim.locator(".box.bad rect").bounding_box()
    scale = 480 / page["width"]
    left, top = (box["x"] - page["x"]) * scale, (box["y"] - page["y"]) * scale
    right, bottom = left + box["width"] * scale, top + box["height"] * scale
    # The form has "Unsatisfactory" from 320 to 396 across, on a line 190 down, and the other option ends at 255.
    assert 260 < left < 322 < 394 < right < 410
    assert 170 < top < 183 < 190 < bottom < 200
    assert kim.locator(".box").count() == len(FACTS)
    drawn = Image.open(io.BytesIO(kim.locator(".original svg").screenshot())).convert("L")
    title = drawn.crop([round(each / scale) for each in (50, 40, 250, 65)])
    assert title.getextrema()[0] < 60


def test_a_scan_is_attested_from_its_proposed_facts_and_accepted(site, visit):  # noqa: F811
    file(site, "scan.png", scan(), recognised=typed_page())
    kim = visit("kim", "/case?id=CONN-1", width=390)
    kim.get_by_text("Read and attest").click()
    assert kim.evaluate("document.documentElement.scrollWidth") == 390
    assert [each.input_value() for each in kim.locator(".proposed input").all()] == [*FACTS.values()]
    assert kim.get_by_text("Only proposed.").count() == kim.locator(".box.warn").count() == len(FACTS)
    assert not kim.get_by_label("Grantor").is_visible()
    kim.get_by_label("Result").fill("Unsatisfactory")
    kim.get_by_label("Note").fill(MARKUP)
    press(kim, "Attest")
    assert "is Unsatisfactory, but must be satisfactory. attested by kim" in " ".join(
        kim.locator("li.failed").inner_text().split()
    )
    assert kim.locator(".said").inner_text() == MARKUP

    kim.get_by_text("Replace the attestation").click()
    assert kim.locator(".proposed").count() == 0
    kim.get_by_label("Result").fill("Satisfactory")
    press(kim, "Attest")
    kim.goto("/case?id=CONN-1")
    assert kim.locator("#unread").count() == 0
    press(kim.locator("#condition-0"), "Accept")
    assert site.office.statuses()["site_safety"] == "satisfied"
    assert "Attested scan.png" in kim.locator("#history").inner_text()


def test_an_emails_photograph_stays_in_view_until_it_is_moved_or_withdrawn(site, visit):  # noqa: F811
    site.office.approved("CONN-2")
    dana = visit("dana", "/case?id=CONN-1")
    upload(dana, "from site.eml", mail(**{"trench.jpg": scan("JPEG")}).as_bytes())
    assert dana.locator("#unread img").evaluate("picture => picture.naturalWidth") == 480
    dana.get_by_text("Look at it").click()
    dana.get_by_text("Move it to another case").click()
    dana.get_by_label("Case id").fill("CONN-9")
    press(dana, "Move")
    assert said(dana).startswith("Not done.")
    assert dana.get_by_label("Case id").input_value() == "CONN-9"
    dana.get_by_label("Case id").fill("CONN-2")
    press(dana, "Move")
    dana.get_by_text("Withdraw it", exact=True).click()
    dana.get_by_label("Why").fill("Only a view of the trench.")
    press(dana, "Withdraw")
    assert "Withdrawn by dana" in dana.locator("main").inner_text()
    for case_id, told in (("CONN-1", "Moved from CONN-1 to CONN-2"), ("CONN-2", "Withdrew trench.jpg")):
        dana.goto(f"/case?id={case_id}")
        assert dana.locator("#unread").count() == 0
        assert told in dana.locator("#history").inner_text()


def test_a_document_is_moved_from_the_inbox(site, visit):  # noqa: F811
    file(site, "loose.pdf", typed_page(), None)
    kim = visit("kim")
    kim.get_by_text("Inbox").first.click()
    kim.get_by_role("link", name="loose.pdf").click()
    kim.get_by_label("Case id").fill("CONN-1")
    press(kim, "Move")
    assert "passes the checks" in kim.locator("main").inner_text()
    kim.goto("/inbox")
    assert kim.get_by_text("loose.pdf").count() == 0
