from datetime import UTC, datetime

import pytest

from tests.core.office import DAY, OFFICER, WITH_EVIDENCE, Office, diagram

BIG = {**OFFICER, "applies_if": "case.capacity >= 1000"}


def accepted(**sections):
    office = Office(["a"], conditions={"a": WITH_EVIDENCE}, **sections)
    office.set("a", evidence=office.file())
    return office


def moves(event):
    return [(change["id"], change["after"].get("status"), change["auto"]) for change in event["changes"]]


def test_amending_a_field_that_the_evidence_was_checked_against_reopens_the_condition():
    office = accepted()
    office.ok("attempt_action", action_id="C-1:go")
    office.amend(site="Kiln Road")
    assert office.status("a") == "satisfied"
    office.amend(inverters=12)
    assert moves(office.events[-1]) == [("C-1", "approved", False), ("C-1:a", "open", True), ("C-1:go", "halted", True)]
    assert office.show("a")["reason"] == "value_mismatch"


def test_a_waiver_ends_only_when_a_field_that_the_condition_reads_really_changes():
    office = Office(conditions={"a": WITH_EVIDENCE})
    office.set("a b", "waived", role="chief", note="Known site.")
    office.amend(site="Elsewhere", inverters="10.0")
    assert office.status("a") == "waived"
    office.amend(inverters=11)
    assert (office.status("a"), office.status("b")) == ("open", "waived")


def test_a_date_lasts_to_the_end_of_its_day_in_the_workflows_zone():
    office = accepted()
    office.clock.now = datetime(2026, 7, 1, 22, 59, 59, tzinfo=UTC)
    assert office.status("a") == "satisfied"
    office.clock.advance(seconds=1)
    assert (office.status("a"), office.show("a")["reason"]) == ("expired", "expired_evidence")


def test_a_refused_call_still_records_what_the_clock_changed():
    office = accepted()
    office.clock.advance(days=60)
    assert office.error("book", case_id="C-1", date="2026-09-01")["blocked_by"] == ["C-1:a"]
    assert moves(office.events[-1]) == [("C-1:a", "expired", True), ("C-1:go", "blocked", True)]


def test_a_write_stores_what_the_clock_did_to_its_own_case_and_a_read_stores_nothing():
    office = accepted()
    office.open("C-2")
    office.clock.advance(days=60)
    office.ok("add_case_note", case_id="C-2", text="Chased.")
    assert [row_id for row_id, _, _ in moves(office.events[-1])] == ["notes-1"]
    assert (office.status("a"), office.events[-1]["changes"]) == ("expired", [])
    office.ok("add_case_note", case_id="C-1", text="Chased.")
    event = office.events[-1]
    assert moves(event)[0] == ("C-1:a", "expired", True)
    assert (event["at"], event["changes"][0]["due"]) == ("2026-08-14T09:00:00+01:00", "2026-07-02T00:00:00+01:00")


def test_an_expression_never_reads_a_stale_status():
    for that in (
        "conditions['C-1:a'].status == 'expired'",
        "count(conditions, status='expired') == 1",
        "count(conditions, case_id='c 1', status='satisfied') == 0",
    ):
        office = accepted(tools={"look": {"roles": ["officer"], "checks": [{"that": that}]}})
        assert office.error("look")["code"] == "failed_check"
        office.clock.advance(days=60)
        assert office.call("look")["ok"], that


def test_a_later_document_in_the_inbox_reopens_the_condition_at_once():
    office = accepted()
    office.file(diagram(ref="C-2", drawn="2026-06-10"), case_id=None)
    assert len(office.events[-1]["changes"]) == 1
    office.file(diagram(drawn="2026-06-10"), case_id=None)
    assert moves(office.events[-1])[1:] == [("C-1:a", "open", True), ("C-1:go", "blocked", True)]
    assert office.show("a")["reason"] == "superseded_evidence"


def test_a_future_dated_document_supersedes_once_its_day_comes():
    office = accepted()
    office.file(diagram(drawn="2026-06-16"))
    assert office.status("a") == "satisfied"
    office.clock.advance(days=1)
    assert office.status("a") == "open"


def test_a_condition_comes_and_goes_while_submitted_but_an_approved_case_never_loses_one():
    office = Office(conditions={"a": BIG}, approve=False)
    seen = [office.status("a")]
    for capacity in ("1 MW", 999):
        office.amend(capacity=capacity)
        seen.append(office.status("a"))
    office.ok("set_case", role="chief", case_id="C-1", status="approved")
    for capacity in (2000, 10):
        office.amend(capacity=capacity)
        seen.append(office.status("a"))
    assert seen == ["not_applicable", "open", "not_applicable", "open", "open"]


def test_an_unknown_applies_if_imposes_its_condition():
    assert Office(conditions={"a": {"applies_if": "case.capacity / (case.inverters - 10) > 1"}}).status("a") == "open"


def test_an_applies_if_that_would_flip_for_ever_ends_imposed():
    flips = {"applies_if": "conditions['C-1:a'].status == 'not_applicable'"}
    assert Office(conditions={"a": flips}).status("a") == "open"


DEEMED = {
    "condition": {
        "clears": ["deemed"],
        "transitions": [
            {"from": "open", "to": "under_review", "by": ["clerk"]},
            {"from": ["under_review", "deemed"], "to": ["satisfied", "referred_back"]},
            {"from": "under_review", "to": "deemed", "for": ["a"], "when": "now >= since + days(56)"},
        ],
    },
    "case": {"transitions": [{"from": "approved", "to": "lapsed", "when": "now >= since + days(1095)"}]},
}


def test_a_timed_transition_fires_by_itself_for_its_kinds_only():
    office = Office(["a"], lifecycles=DEEMED)
    office.clock.advance(days=10)
    assert office.error("set_condition", condition_id="C-1:a", status="under_review")["code"] == "not_allowed"
    office.set("a b", "under_review", role="clerk")
    for status in ("deemed", "open"):
        assert office.error("set_condition", condition_id="C-1:a", status=status)["code"] == "bad_transition"
    office.clock.advance(days=56, seconds=-1)
    assert office.status("a") == "under_review"
    office.clock.advance(seconds=1)
    assert (office.status("a"), office.status("b"), office.status("go")) == ("deemed", "under_review", "ready")


def test_a_timed_clearance_waits_for_approval_and_for_its_after():
    office = Office(["a"], approve=False, lifecycles=DEEMED, conditions={"a": {**OFFICER, "after": ["b"]}})
    office.set("a", "under_review", role="clerk")
    office.set("b")
    office.clock.advance(days=60)
    assert office.status("a") == "under_review"
    office.set("b", "open")
    office.ok("set_case", role="chief", case_id="C-1", status="approved")
    assert office.status("a") == "under_review"
    office.set("b")
    assert office.status("a") == "deemed"


@pytest.mark.parametrize(("reviewed_on", "status"), [(0, "deemed"), (1038, "deemed"), (1039, "under_review")])
def test_a_lapse_halts_work_and_races_a_deeming_by_their_due_times(reviewed_on, status):
    office = Office([], lifecycles=DEEMED)
    office.ok("book", case_id="C-1", date=DAY)
    office.clock.advance(days=reviewed_on)
    office.set("a", "under_review", role="clerk")
    office.clock.advance(days=2000)
    assert [case["id"] for case in office.ok("list_cases", status="lapsed")] == ["C-1"]
    assert (office.status("go"), office.status("a")) == ("halted", status)
    assert office.error("set_case", role="chief", case_id="C-1", status="approved")["code"] == "bad_transition"


def test_a_row_in_the_workflows_own_table_can_move_a_condition_in_the_same_event():
    when = {"from": "open", "to": "booked", "for": ["b"], "when": "count(bookings, case_id=case.id) > 0"}
    office = Office([], lifecycles={"condition": {"transitions": [when]}})
    office.ok("book", case_id="C-1", date=DAY)
    assert moves(office.events[-1])[-1] == ("C-1:b", "booked", True)


def test_a_later_document_on_the_case_reopens_the_condition_in_the_same_event():
    office = accepted()
    office.file(diagram(drawn="2026-06-10"))
    assert moves(office.events[-1])[1:] == [("C-1:a", "open", True), ("C-1:go", "blocked", True)]


def test_moving_a_row_between_cases_settles_both():
    counted = "count(bookings, case_id=case.id)"
    transitions = [
        {"from": "open", "to": "booked", "for": ["b"], "when": f"{counted} > 0"},
        {"from": "booked", "to": "dropped", "for": ["b"], "when": f"{counted} == 0"},
    ]
    office = Office([], lifecycles={"condition": {"transitions": transitions}})
    office.open("C-2")
    office.ok("book", case_id="C-1", date=DAY)
    office.ok("edit", id="bookings-1", case_id="C-2")
    assert {("C-1:b", "dropped", True), ("C-2:b", "booked", True)} <= set(moves(office.events[-1]))


def test_moves_that_follow_from_one_another_all_happen_in_one_event():
    transitions = [
        {"from": "open", "to": "booked", "for": ["b"], "when": "count(bookings, case_id=case.id) > 0"},
        {"from": "booked", "to": "noted", "for": ["b"], "when": "true"},
    ]
    office = Office([], lifecycles={"condition": {"transitions": transitions}})
    office.ok("book", case_id="C-1", date=DAY)
    assert moves(office.events[-1])[-1] == ("C-1:b", "noted", True)


def test_a_timed_transition_whose_condition_is_unknown_does_not_fire():
    never = {"from": "open", "to": "deemed", "when": "1 / 0 > 0"}
    office = Office(lifecycles={"condition": {"clears": ["deemed"], "transitions": [never]}})
    assert office.blockers() == ["a", "b"]


def test_a_timed_transition_that_clears_nothing_waits_for_nothing():
    lapses = {"from": "open", "to": "overdue", "for": ["a"], "when": "now >= since + days(1)"}
    office = Office(approve=False, lifecycles={"condition": {"transitions": [lapses]}})
    office.clock.advance(days=1)
    assert office.status("a") == "overdue"


def test_a_listing_by_status_is_never_stale():
    effect = {"list": "conditions", "where": {"status": "expired"}}
    office = accepted(tools={"expired": {"roles": ["officer"], "effects": [effect]}})
    office.clock.advance(days=60)
    assert [row["id"] for row in office.ok("expired")] == ["C-1:a"]


def test_a_condition_that_applies_stays_open_while_the_case_is_submitted():
    office = Office(conditions={"a": {**OFFICER, "applies_if": "case.capacity >= 500"}}, approve=False)
    office.clock.advance(days=1)
    office.amend(site="Kiln Road")
    assert moves(office.events[-1]) == [("C-1", "submitted", False)]


def test_any_document_filed_on_a_case_can_move_a_condition_in_the_same_event():
    when = {"from": "open", "to": "received", "for": ["b"], "when": "count(documents, case_id=case.id) > 0"}
    office = Office(conditions={"a": WITH_EVIDENCE}, lifecycles={"condition": {"transitions": [when]}})
    office.file("A letter")
    assert moves(office.events[-1])[-1] == ("C-1:b", "received", True)
