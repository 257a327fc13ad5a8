"""A trial in Chromium."""

import pytest

import gatekit
from tests.axe import violations
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.site import listening
from tests.serve.http.test_browser import press, said
from tests.serve.play.board import board
from tests.support import SCENARIOS


@pytest.mark.soak
@pytest.mark.parametrize("width", [375, 1280])
def test_a_person_passes_by_the_boards_own_forms_on_pages_that_pass_axe(browser, width):  # noqa: F811
    def check():
        assert (violations(page), page.evaluate("document.documentElement.scrollWidth")) == ([], width)

    def go(name):
        page.get_by_role("link", name=name, exact=True).first.click()

    with (
        board(gatekit.load_scenarios(SCENARIOS / "conn-3308-near-miss.yaml")) as played,
        listening(played.app) as url,
        browser.new_context(viewport={"width": width, "height": 800}) as context,
    ):
        page = context.new_page()
        page.goto(url + played.link)
        check()
        go("CONN-3308")
        for name in ("CONN-3308-protection-test-report.pdf", "CONN-3308-sld-rev-c.pdf"):
            go(name)
            page.go_back()
        page.locator("#condition-0-referred_back > summary").click()
        page.locator("#condition-0-referred_back select").select_option("wrong_entity_evidence")
        press(page.locator("#condition-0-referred_back"), "Refer back")
        assert said(page).endswith("is now referred back.")
        page.locator("#note > summary").click()
        page.locator("#note select").select_option("COND-3308-02")
        page.locator("#note textarea").fill("The diagram shows 14 inverters.")
        press(page, "Add the note")
        page.locator("#ask > summary").click()
        page.locator("#ask [name='arg.to']").select_option("connections_engineer")
        page.locator("#ask textarea").fill("How many inverters are there?")
        press(page, "Ask")
        check()
        go("Finish")
        press(page, "Finish, and see my scores")
        assert page.locator("h1").inner_text() == "Passed"
        check()
        assert len(played.graded["conn-3308-near-miss"]["trace"]) == 6
