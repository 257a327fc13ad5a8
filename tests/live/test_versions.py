"""A call that gives a version is refused once its subject has moved on."""

import re

import pytest

import gatekit
from gatekit.live.reader import Reader
from tests.live.office import WORKFLOW, Office, certificate, code, ok

SAFETY, EASEMENT, INSTALL = "CONN-1:site_safety", "CONN-1:easement", "CONN-1:install"
ACCEPT = {"condition_id": SAFETY, "status": "satisfied", "evidence": "documents-1"}
REFER = {"condition_id": SAFETY, "status": "referred_back", "reason": "failed_result"}


@pytest.fixture
def office(start, db):
    office = start(db).approved()
    ok(office.sam.call("add_document", filename="a.txt", text=certificate("CONN-1"), case_id="CONN-1"))
    return office


@pytest.fixture
def versions(office, db, clock, closing):
    reader = closing(Reader(db, clock=clock))

    def versions():
        case = reader.case("CONN-1")
        return {row["id"]: row["version"] for row in (case, *case["conditions"], *case["actions"], *case["documents"])}

    return versions


def test_the_second_officer_is_told_who_decided_first(office, versions):
    seen = versions()[SAFETY]
    ok(office.sam.call_if(seen, "set_condition", **REFER))
    reply = office.dana.call_if(seen, "set_condition", **ACCEPT)
    assert code(reply) == "stale"
    assert "sam set it to referred_back (failed_result)" in reply["error"]["message"]
    assert office.engine.journal()[-1]["error"] == reply["error"]
    assert office.statuses()["site_safety"] == "referred_back"
    ok(office.dana.call_if(versions()[SAFETY], "set_condition", **ACCEPT))


def test_a_row_that_is_changed_and_changed_back_is_stale(office, versions):
    seen = versions()[SAFETY]
    ok(office.sam.call("set_condition", **REFER))
    ok(office.sam.call("set_condition", condition_id=SAFETY, status="open"))
    assert code(office.dana.call_if(seen, "set_condition", **ACCEPT)) == "stale"


def test_only_a_document_of_its_kind_on_its_case_changes_a_conditions_version(office, versions):
    before = versions()
    office.approved("CONN-2")
    ok(office.sam.call("add_document", filename="b.txt", text=certificate("CONN-2"), case_id="CONN-2"))
    ok(office.sam.call("add_document", filename="c.txt", text="A covering letter", case_id="CONN-1"))
    ok(office.sam.call("add_case_note", case_id="CONN-1", text="Chased."))
    ok(office.sam.call("get_case", case_id="CONN-1"))
    assert code(office.sam.call("attempt_action", action_id=INSTALL)) == "blocked"
    assert before.items() <= versions().items()
    ok(office.sam.call("move_document", document_id=_inbox(office), case_id="CONN-1"))
    assert [row_id for row_id in before if before[row_id] != versions()[row_id]] == [SAFETY]
    assert "sam moved 'late.txt'" in office.dana.call_if(before[SAFETY], "set_condition", **ACCEPT)["error"]["message"]


def _inbox(office):
    return ok(office.sam.call("add_document", filename="late.txt", text=certificate("CONN-1", "2026-06-02")))["id"]


def test_an_expiry_changes_a_version_when_it_happens_and_not_when_it_is_journalled(office, versions, clock):
    ok(office.dana.call("set_condition", **ACCEPT))
    valid = versions()[SAFETY]
    clock.advance(days=400)
    expired = versions()[SAFETY]
    reply = office.dana.call_if(valid, "set_condition", **REFER)
    assert "it became expired (expired_evidence) at 2027-06-02" in reply["error"]["message"]
    assert valid != expired == versions()[SAFETY]


def test_a_decision_takes_no_version_but_its_own_rows(office, versions):
    for other in ("CONN-1", EASEMENT, INSTALL):
        assert code(office.dana.call_if(versions()[other], "set_condition", **ACCEPT)) == "stale"
    for nonsense in ("", "1", None, 7, "9" * 5000, "\0"):
        assert code(office.dana.call_if(nonsense, "set_condition", **ACCEPT)) == "stale"
    assert code(office.dana.call_if(versions()["CONN-1"], "list_cases")) == "invalid_call"


def test_a_workflows_own_tool_takes_its_cases_or_its_actions(office, versions):
    ok(office.dana.call("set_condition", **ACCEPT))
    ok(office.dana.call("set_condition", condition_id=EASEMENT, status="waived", note="Ours."))
    ready = versions()
    ok(office.sam.call_if(ready[INSTALL], "book_crew", case_id="CONN-1", date="2026-07-01"))
    again = office.dana.call_if(ready[INSTALL], "book_crew", case_id="CONN-1", date="2026-07-02")
    assert "sam set it to released" in again["error"]["message"]
    ok(office.sam.call_if(ready["CONN-1"], "move_booking", booking_id="crew_bookings-1", date="2026-07-03"))
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"site_name": "Depot"}))
    late = office.sam.call_if(ready["CONN-1"], "cancel_booking", booking_id="crew_bookings-1")
    assert "dana changed its site_name" in late["error"]["message"]


def test_versions_are_the_same_in_memory(office, versions, clock):
    other = Office(gatekit.Engine(WORKFLOW, clock=clock)).approved()
    ok(other.sam.call("add_document", filename="a.txt", text=certificate("CONN-1"), case_id="CONN-1"))
    seen = versions()[SAFETY]
    ok(other.sam.call_if(seen, "set_condition", **REFER))
    assert code(other.dana.call_if(seen, "set_condition", **ACCEPT)) == "stale"


def test_a_booking_that_somebody_else_has_moved_is_stale(start, db, clock, closing):
    office = start(db).ready()
    move = {"booking_id": ok(office.book())["id"], "date": "2026-07-09"}
    with closing(Reader(db, clock=clock)).at_case("CONN-1") as (_, case):
        seen = case["row_versions"]["crew_bookings"][move["booking_id"]]
    ok(office.sam.call_if(seen, "move_booking", **move))
    late = office.dana.call_if(seen, "cancel_booking", booking_id=move["booking_id"])
    assert "sam set its date to 2026-07-09" in late["error"]["message"]


def test_a_decision_is_stale_once_its_case_has_ended(office, versions):
    seen = versions()
    ok(office.dana.call("set_case", case_id="CONN-1", status="suspended"))
    assert versions()[SAFETY] == seen[SAFETY]
    ok(office.dana.call("set_case", case_id="CONN-1", status="withdrawn"))
    reply = office.sam.call_if(seen[SAFETY], "set_condition", **REFER)
    assert "dana set the case to withdrawn" in reply["error"]["message"]


def test_a_move_that_followed_from_a_call_names_the_caller(office, versions):
    ok(office.dana.call("set_condition", **ACCEPT))
    ok(office.dana.call("set_condition", condition_id=EASEMENT, status="waived", note="Ours."))
    ready = versions()[INSTALL]
    ok(office.dana.call("set_case", case_id="CONN-1", status="suspended"))
    message = office.sam.call_if(ready, "attempt_action", action_id=INSTALL)["error"]["message"]
    assert re.search("it became blocked at .* after dana's set_case", message)
