"""A write settles the cases that read what it changed, in the same call, and no others."""

from tests.core.office import OFFICER, WITH_EVIDENCE, WORKFLOW, Office, diagram

PARENT = {"fields": WORKFLOW["case"]["fields"] | {"parent": {"type": "case", "optional": True}}}
HOLDS = {"from": "approved", "to": "on_hold", "when": "cases[case.parent].status in ['suspended', 'on_hold']"}


def family(parents, *transitions, **sections):
    lifecycles = {"case": {"transitions": [HOLDS, *transitions]}} | sections.pop("lifecycles", {})
    office = Office([], case=PARENT, lifecycles=lifecycles, **sections)
    for case_id, parent in parents.items():
        office.open(case_id)
        office.ok("amend_case", role="chief", case_id=case_id, fields={"parent": parent})
    return office


def moved(office):
    return {
        c["id"]: c["after"]["status"] for c in office.events[-1]["changes"] if c["auto"] and c["table"] != "actions"
    }


def test_a_parent_that_is_suspended_for_a_day_holds_a_child_that_nobody_opened():
    office = family({"C-2": "C-1", "C-3": None})
    office.ok("set_case", role="chief", case_id="C-1", status="suspended")
    assert moved(office) == {"C-2": "on_hold"}
    office.clock.advance(days=1)
    office.ok("set_case", role="chief", case_id="C-1", status="approved")
    assert [case["status"] for case in office.ok("list_cases")] == ["approved", "on_hold", "approved"]


def test_a_chain_of_two_thousand_cases_settles_without_recursion():
    office = family({f"C-{n + 1}": f"C-{n}" for n in range(1, 2000)})
    office.ok("set_case", role="chief", case_id="C-1", status="suspended")
    assert len(moved(office)) == 1999


def test_a_timer_in_the_parent_starts_one_in_the_child_from_when_it_fell_due():
    pauses = {"from": "approved", "to": "suspended", "when": "case.id == 'C-1' and now >= since + days(10)"}
    lapses = {"from": "on_hold", "to": "lapsed", "when": "now >= since + days(5)"}
    office = family({"C-2": "C-1"}, pauses, lapses)
    office.clock.advance(days=100)
    office.ok("add_case_note", case_id="C-2", text="Chased.")
    dues = [(c["id"], c["due"][:10]) for c in office.events[-1]["changes"] if c["table"] == "cases"]
    assert dues == [("C-1", "2026-06-25"), ("C-2", "2026-06-25"), ("C-2", "2026-06-30")]


def test_an_applies_if_that_counts_cases_is_imposed_on_all_of_them_at_once():
    office = Office(conditions={"a": {**OFFICER, "applies_if": "count(cases, status='approved') > 120"}})
    for number in range(2, 121):
        office.open(f"C-{number}")
    assert office.status("a") == "not_applicable"
    office.open("C-121")
    assert list(moved(office).values()) == ["open"] * 121


def test_a_register_that_a_document_is_checked_against_reopens_only_those_who_cite_it():
    check = {"that": "count(bookings, date=doc.drawn) == 0", "reason": "wrong_case"}
    office = Office([], conditions={"a": {**WITH_EVIDENCE, "evidence": {"document": "diagram", "checks": [check]}}})
    for case_id, drawn in (("C-2", "2026-07-01"), ("C-3", "2026-07-02")):
        office.open(case_id)
        office.set("a", case_id=case_id, evidence=office.file(diagram(drawn=drawn), case_id))
    office.ok("book", case_id="C-1", date="2026-07-02")
    assert moved(office) == {"C-3:a": "open"}


def test_nothing_is_cleared_on_evidence_that_ends_at_the_same_instant():
    deems = {"from": "open", "to": "deemed", "for": ["a"], "when": "today > '2026-07-01'"}
    office = Office(
        ["a"],
        conditions={"a": {**OFFICER, "after": ["b"]}, "b": WITH_EVIDENCE},
        lifecycles={"condition": {"clears": ["deemed"], "transitions": [deems]}},
    )
    office.set("b", evidence=office.file())
    office.clock.advance(days=30)
    assert (office.status("a"), office.status("b")) == ("open", "expired")


def test_an_ended_case_stops_its_timers_and_still_takes_late_papers():
    overdue = {"from": "open", "to": "overdue", "when": "now >= since + days(5)"}
    office = Office(conditions={"a": WITH_EVIDENCE}, lifecycles={"condition": {"transitions": [overdue]}})
    office.ok("set_case", role="chief", case_id="C-1", status="withdrawn")
    assert office.world.due("C-1") is None
    office.clock.advance(days=10)
    office.set("a", evidence=office.file())
    assert (office.status("a"), office.status("b")) == ("satisfied", "open")
