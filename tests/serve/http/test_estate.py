"""Clocks, units and linked cases on the board and in the API."""

from datetime import UTC, datetime

import jsonschema
import pytest

from gatekit.live.migration.migrate import migrate
from gatekit.model.expressions import Actor
from tests.core.estate import Estate, written
from tests.report.html.test_page import browser  # noqa: F401
from tests.serve.http.site import ODD_IDS, Site, call, marks, submit, words
from tests.serve.http.test_browser import MARKUP, press, said, visit  # noqa: F401
from tests.support import workflow_from


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "cases.db", workflow_from(written()), roles={"cy": "chief", "ola": "officer"}) as made:
        made.clock.now = datetime(2026, 12, 14, 9, tzinfo=UTC)
        made.estate = Estate()
        made.estate.engine, made.estate.clock = made.service.engine, made.clock
        yield made


def test_a_site_is_opened_and_worked_plot_by_plot(site, visit):  # noqa: F811
    site.estate.open("F")
    cy = visit("cy", "/new")
    for name, value in {"Case id": "E", "Plots": "\n".join(map(str, range(1, 41))), "Feed": "F"}.items():
        cy.get_by_label(name).fill(value)
    press(cy, "Open the case")
    cy.get_by_text("Extend it").click()
    cy.get_by_label("Due").fill("2027-02-01")
    cy.get_by_label("Who agreed").fill("By letter.")
    press(cy, "Extend")
    assert "Due 1 Feb 2027: 49 days left." in cy.locator("#clocks").inner_text()
    press(cy, "Approve")
    assert cy.get_by_role("link", name="Approval of F").first.get_attribute("href") == "/case?id=F"

    site.estate.set("E:road")
    site.estate.test_main()
    for plot in "78":
        site.estate.file("Certificate", plot=plot, on="2026-12-10")
    ola = visit("ola", "/case?id=E", width=390)
    assert ola.evaluate("document.documentElement.scrollWidth") == 390
    assert "Decide wiring, plot 8" in ola.locator("#next").inner_text()
    ola.locator(".units").get_by_role("link", name="7", exact=True).click()
    assert ola.locator(".cited-document").count() == 1
    assert "is 7, which matches this plot (7)" in ola.locator(".findings").inner_text()
    press(ola, "Accept")
    assert said(ola) == "wiring, plot 7 is now satisfied."
    ola.locator("#tool-fit summary").click()
    ola.get_by_role("textbox", name="Day").fill("2027-01-05")
    press(ola, "Fit")
    assert [site.estate.status(f"E:connect:{plot}") for plot in "78"] == ["released", "blocked"]

    cy.goto("/case?id=E&unit=8")
    cy.get_by_text("Add a condition").click()
    cy.get_by_label("Title").fill("Second test")
    cy.get_by_label("Like").select_option("wiring")
    press(cy, "Add the condition")
    assert said(cy) == "Second test, plot 8 is now open."
    cy.locator("[rel=next]").click()
    cy.get_by_text("Drop it from").click()
    cy.locator("#drop").get_by_label("Why").fill("It is a park.")
    press(cy, "Drop")
    site.estate.ok("amend_case", case_id="E", fields={"plots": [*site.events()[-1]["result"]["fields"]["plots"], "41"]})
    cy.get_by_text("Add plots").click()
    cy.get_by_label("New plots").fill("42\n43")
    press(cy, "Add")
    assert "changed its plots" in said(cy)
    press(cy, "Add")
    assert "1 to 8, 10 to 43" in cy.locator(".fields").inner_text()
    history = cy.locator("#history").inner_text()
    for line in ("plots added 42, 43", "Dropped plot 9", "It is a park.", "quote clock extended to 1 Feb 2027"):
        assert line in history
    assert "#" not in history
    assert "E:" not in history


def test_the_api_and_the_board_list_the_same_overdue_cases(site):
    estate, api, board = site.estate, site.client("cy"), site.signed_in("cy")
    estate.open("LATE", received="2026-11-02").open("SOON").open("STOPPED", "approved", received="2026-11-02")

    def listed(query):
        return [case["id"] for case in api.get(f"/api/v1/cases?{query}").json()["result"]["cases"]]

    # Fifteen working days from 14 December, less four days off, end on 8 January: in 25 days.
    assert [listed(query) for query in ("overdue=true", "due=24", "due=25")] == [["LATE"], ["LATE"], ["LATE", "SOON"]]
    assert [case["id"] for case in call(api, "list_cases", due=25).json()["result"]] == ["LATE", "SOON"]
    assert api.get("/api/v1/cases?due=-1").status_code == call(api, "list_cases", due=-1).status_code == 400
    page = words(board.get("/cases?view=overdue"))
    assert "Quote was due 23 Nov 2026: 21 days late" in page
    assert "SOON" not in page
    assert "STOPPED" not in page


def test_the_openapi_document_describes_what_is_sent_and_given(site):
    api = site.client("cy")
    site.estate.open("F").open("E", "approved", feed="F")
    document = api.get("/openapi.json").json()
    for tool, args in {
        "open_case": {"case_id": "N", "fields": {"plots": ["1", "2"]}},
        "set_clock": {"subject_id": "N", "clock": "quote", "due": "2027-03-01", "note": "Agreed."},
        "drop_unit": {"case_id": "E", "field": "plots", "unit": "2", "note": "Gone."},
        "add_condition": {
            "case_id": "E",
            "condition_id": "X",
            "title": "X",
            "blocks": ["E:connect:1"],
            "like": "wiring",
        },
    }.items():
        body = document["paths"][f"/api/v1/tools/{tool}"]["post"]["requestBody"]
        jsonschema.validate(args, body["content"]["application/json"]["schema"])
        assert call(api, tool, **args).status_code == 200
    jsonschema.validate(api.get("/api/v1/case?id=E").json()["result"], document | {"$ref": "#/components/schemas/Case"})


def test_any_unit_has_a_page_and_stays_text(site):
    units = [*ODD_IDS, MARKUP]
    site.estate.open("E", "approved", plots=units)
    board = site.signed_in("cy")
    assert "<img" not in board.get("/case?id=E").text
    for unit in units:
        page = board.get("/case", params={"id": "E", "per": "plots", "unit": unit})
        assert f"Plot {' '.join(unit.split())}" in words(page)
        assert "<img" not in page.text
    missing = board.get("/case?id=E&unit=99")
    assert (missing.status_code, "E has no '99' in plots" in words(missing)) == (404, True)


def test_a_linked_cases_decision_and_its_units_clocks_are_put_in_words(site):
    estate, board = site.estate, site.signed_in("ola")
    estate.open("F", "approved").open("E", "approved", feed="F", plots=map(str, range(1, 9)))
    estate.set("E:road")
    assert "main on F open" in words(board.get("/case?id=E"))
    estate.test_main("F")
    for plot in "23":
        estate.set(f"E:wiring:{plot}", "in_review")
    page = words(board.get("/case?id=E&kind=wiring&status=in_review"))
    assert "Decided: main on F lay: blocked → ready" in page
    assert "First due 8 Feb 2027 : wiring, plot 2" in page
    assert "Showing 2 of 8" in page
    refused = submit(board, "set_clock", case="E", subject_id="E:wiring:2", clock="review", due="2027-01-01", note="x")
    assert "Tried to extend the review clock: wiring, plot 2" in refused


def test_a_double_click_adds_units_once(site):
    site.estate.open("E")
    board = site.signed_in("cy")
    form = marks(board) | {"tool": "amend_case", "case": "E", "arg.case_id": "E", "arg.more.plots": "3\r\n4"}
    assert all("Amended." in words(board.post("/act", data=form, follow_redirects=True)) for _ in range(2))
    assert [event["args"]["fields"]["plots"] for event in site.events()[1:]] == [["1", "2", "3", "4"]]


def test_a_document_that_waits_for_another_conditions_is_not_put_up_for_referral(site):
    site.estate.open("E", "approved")
    site.estate.file("Certificate", plot="1", on="2026-12-10")
    page = words(site.signed_in("ola").get("/case?id=E&unit=1"))
    assert "is compared with a document that is yet to be accepted" in page
    assert "Decide wiring" not in page


PHASES = {
    "case__fields__phases": {"type": "list", "of": "integer"},
    "actions__pave": {"per": "phases", "requires": ["road"], "released_by": ["officer"]},
    "actions__pave__work": {"table": "pavings", "unit": "phase"},
    "tables__pavings": {"fields": {"case_id": "case", "phase": "integer"}},
    "tools__book_paving": {
        "roles": ["officer"],
        "params": {"case_id": "case", "phase": "integer"},
        "effects": [{"create": "pavings", "values": {"case_id": "=args.case_id", "phase": "=args.phase"}}],
    },
}


@pytest.fixture
def phased(tmp_path):
    """The case E is older than the workflow's list of phases, so it has none."""
    db, workflow = tmp_path / "cases.db", workflow_from(written(**PHASES))
    with (estate := Estate(db)).engine:
        estate.open("E", "approved").set("E:road")
    migrate(db, workflow, Actor("ada", "operator"), dry_run=False, clock=estate.clock)
    with Site(db, workflow, roles={"cy": "chief", "ola": "officer"}) as made:
        made.clock.now = estate.clock.now
        yield made


def test_a_case_that_lacks_a_new_list_has_a_page_on_which_to_add_it(phased):
    assert phased.signed_in("ola").get("/case?id=E").status_code == 200
    assert "Amended." in submit(phased.signed_in("cy"), "amend_case", "E", case_id="E", **{"more.phases": "1\n2"})
    assert phased.service.reader.case("E")["fields"]["phases"] == [1, 2]


def test_the_worklist_names_the_list_that_a_unit_is_from(phased):
    assert call(phased.client("cy"), "amend_case", case_id="E", fields={"phases": [1]}).status_code == 200
    assert "Release the work: pave, phase 1" in words(phased.signed_in("ola").get("/"))
