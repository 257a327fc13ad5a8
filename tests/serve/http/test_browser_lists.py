"""The demo's caseload in Chromium: every page passes axe-core and fits a phone, and the keyboard is enough."""

import pytest

from gatekit.live.caseload.work import Kind
from gatekit.serve.demo import caseload
from tests.axe import violations
from tests.live.office import ok
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.site import Site
from tests.serve.http.test_browser import said, visit  # noqa: F401
from tests.serve.http.test_lists import text, tree
from tests.support import NOW, shipped


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    db, workflow = tmp_path_factory.mktemp("demo") / "cases.db", shipped(caseload.WORKFLOW)
    caseload.seed(workflow, db, NOW, 50)
    with Site(db, workflow, roles=caseload.VISITORS) as made:
        late = {"received_on": "2026-01-05", "plots": ["1"]}  # So few cases have no overdue one among them.
        ok(made.service.engine.actor("dana", "engineer").call("open_case", case_id="SL-1", fields=late))
        yield made


def test_every_kind_of_item_leads_to_its_spot(site):
    seen = set()
    for actor in caseload.VISITORS:
        client = site.client(actor)
        for kind in set(Kind) - seen:
            for link in tree(client.get("/", params={"kind": kind.value})).find_class("task")[:1]:
                spot = client.get(link.get("href")).headers["location"]
                element = tree(client.get(spot)).get_element_by_id(spot.partition("#")[2])
                if kind in (Kind.DECIDE, Kind.EXPIRING, Kind.EXPIRED, Kind.RELEASE, Kind.AT_RISK, Kind.ANSWER):
                    assert link.text.partition(": ")[2].partition(", plot")[0] in text(element)
                seen.add(kind)
    assert seen == set(Kind)


@pytest.mark.parametrize("width", [375, pytest.param(1280, marks=pytest.mark.soak)])
def test_every_page_passes_axe_and_fits_the_screen(visit, width):  # noqa: F811
    page = visit("dana", script=True, width=width)
    for path in ("/?mine=true", "/cases?q=alder", "/inbox", "/reports", "/new", "/cases?view=x", "/sign-in"):
        page.goto(path)
        assert (path, violations(page), page.evaluate("document.documentElement.scrollWidth")) == (path, [], width)


def tab_to(page, words):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent.trim()").startswith(words):
            return
    pytest.fail(f"Tab does not reach {words}")


def follow(page, words):
    tab_to(page, words)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_the_keyboard_alone_takes_a_document_from_the_inbox_and_releases_work(site, visit):  # noqa: F811
    page = visit("sam")
    page.keyboard.press("Tab")
    assert page.locator(".skip:focus").bounding_box()["width"] > 100
    follow(page, "Inbox")
    follow(page, "Move here")
    assert (site.events()[-1]["tool"], site.events()[-1]["ok"], page.title()[:5]) == ("move_document", True, "Inbox")
    for words in ("Worklist", "Ready", "Release the work", "Release"):
        follow(page, words)
    assert said(page).endswith("is now released.")
