"""One case's page in Chromium: by keyboard alone, and under axe-core's checks."""

import pytest

from tests.axe import violations
from tests.live.office import certificate, ok
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.test_browser import press, said, visit  # noqa: F401
from tests.serve.http.test_case_page import PAGE, file


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("the keyboard does not reach it")


def test_enter_decides_nothing_but_on_a_button(site, visit):  # noqa: F811
    site.office.approved()
    file(site, "good.txt", certificate("CONN-1"))
    page, sent = visit("dana", PAGE), []
    page.on("request", lambda request: request.method == "POST" and sent.append(request.post_data))
    for place in ("#amend", "#assign"):
        page.locator(f"{place} > summary").click()
        page.locator(f"{place} [type=text]").first.fill("Kim")
        page.keyboard.press("Enter")
    page.get_by_role("link", name="Decide Site safety certificate").press("Enter")
    tab_to(page, page.locator("#condition-0-satisfied [type=checkbox]"))
    page.keyboard.press("Enter")
    page.keyboard.press("Tab")
    page.keyboard.type("Seen.")
    page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert (len(sent), site.events()[-1]["args"]["note"]) == (1, "Seen.")
    assert said(page) == "Site safety certificate is now satisfied."
    page.locator(".outcome:focus").wait_for()


def test_a_refused_form_and_a_document_pass_axe_on_a_phone(site, visit):  # noqa: F811
    ok(site.office.ready().book())
    bad = file(site, "bad.txt", certificate("CONN-1", "2026-06-02", "Poor"))
    page = visit("dana", PAGE, script=True, width=375)
    page.locator("#condition-0-satisfied > summary").click()
    press(page, "Accept")
    page.evaluate("document.querySelectorAll('details').forEach(each => { each.name = ''; each.open = true })")
    assert (violations(page), page.evaluate("document.documentElement.scrollWidth")) == ([], 375)
    page.goto(f"/document?id={bad}")
    assert (violations(page), page.evaluate("document.documentElement.scrollWidth")) == ([], 375)
