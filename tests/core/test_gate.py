import pytest

from gatekit import LoadError
from tests.core.office import DAY, OFFICER, WITH_EVIDENCE, WORKFLOW, Office, diagram

MORE = {"c": OFFICER, "big": {**OFFICER, "applies_if": "case.capacity >= 1000"}}


def test_satisfying_one_condition_twice_leaves_the_other_blocking():
    office = Office()
    office.set("a a")
    assert office.error("attempt_action", action_id="C-1:go") == {
        "code": "blocked",
        "message": "C-1:go is blocked by C-1:b.",
        "blocked_by": ["C-1:b"],
    }
    assert office.broken() == []


def test_both_arms_of_an_any_of_give_one_release():
    office = Office([{"any_of": ["a", "b"]}])
    office.set("a")
    assert office.ok("attempt_action", action_id="C-1:go")["status"] == "released"
    office.set("b")
    assert office.error("attempt_action", action_id="C-1:go")["code"] == "bad_transition"
    statuses = [c["after"]["status"] for event in office.events for c in event["changes"] if c["table"] == "actions"]
    assert statuses == ["blocked", "ready", "released"]


@pytest.mark.parametrize(
    ("requires", "satisfied", "blockers"),
    [
        (["b", "a", "b"], "", ["b", "a"]),
        ([{"any_of": ["a", "b"]}, "c"], "b", ["c"]),
        ([{"any_of": ["a", "b"]}, {"any_of": ["c", "a"]}], "", ["a", "b", "c"]),
        ([{"at_least": 2, "of": ["a", "b", "c"]}], "b", ["a", "c"]),
        ([{"at_least": 2, "of": ["a", "b", "c"]}], "a c", []),
        ([{"any_of": [{"all_of": ["a", "b"]}, "c"]}], "a", ["b", "c"]),
        ([{"any_of": [{"all_of": ["a", "b"]}, "c"]}], "a b", []),
        (["a", "big"], "a", []),
        ([{"all_of": ["a", "big"]}], "a", []),
        ([{"any_of": ["a", "big"]}], "", ["a", "big"]),
        ([{"at_least": 2, "of": ["a", "b", "big"]}], "a", ["b", "big"]),
        ([{"any_of": [{"all_of": ["big"]}, "a"]}], "", ["big", "a"]),
        ([], "", []),
    ],
)
def test_blocked_by_lists_each_unmet_member_once_in_declared_order(requires, satisfied, blockers):
    office = Office(requires, conditions=MORE)
    office.set(satisfied)
    assert office.blockers() == blockers
    assert office.status("go") == ("blocked" if blockers else "ready")


def test_a_case_that_is_not_approved_blocks_first():
    office = Office(approve=False)
    office.set("a")
    assert office.blockers() == ["C-1", "b"]
    assert office.error("book", case_id="C-1", date=DAY)["blocked_by"] == ["C-1", "C-1:b"]


def test_only_completion_latches():
    office = Office(actions={"next": {"requires": ["go"], "released_by": ["officer"]}})
    office.set("a b")
    office.ok("attempt_action", action_id="C-1:go")
    assert office.blockers("next") == ["go"]
    office.set("a", "open")
    assert (office.status("go"), office.blockers()) == ("halted", ["a"])
    office.set("a")
    assert office.status("go") == "ready"
    office.ok("attempt_action", action_id="C-1:go")
    office.ok("complete_action", action_id="C-1:go")
    assert office.error("book", case_id="C-1", date=DAY)["code"] == "bad_transition"
    office.set("a", "open")
    assert (office.status("go"), office.blockers(), office.status("next")) == ("completed", [], "ready")


def test_a_halted_action_completes_only_with_a_note():
    office = Office([])
    office.ok("attempt_action", action_id="C-1:go")
    office.ok("set_case", role="chief", case_id="C-1", status="suspended")
    assert office.error("attempt_action", action_id="C-1:go")["blocked_by"] == ["C-1"]
    assert office.error("complete_action", action_id="C-1:go", note=" ")["code"] == "invalid_call"
    assert office.ok("complete_action", action_id="C-1:go", note="Made safe.")["status"] == "completed"


def test_an_added_condition_blocks_only_the_actions_that_it_names():
    office = Office([], actions={"other": {"released_by": ["officer"]}})
    office.ok("attempt_action", action_id="C-1:go")
    office.ok("add_condition", role="chief", case_id="C-1", condition_id="a", title="Bats", blocks=["C-1:go"])
    assert (office.status("go"), office.blockers(), office.status("other")) == ("halted", ["a"], "ready")
    assert office.error("book", case_id="C-1", date=DAY)["blocked_by"] == ["a"]
    assert office.error("set_condition", condition_id="a", status="satisfied")["code"] == "not_allowed"
    office.ok("set_condition", role="chief", condition_id="a", status="waived", note="None found.")
    assert office.status("go") == "ready"


def test_work_under_an_open_gate_releases_the_action_and_needs_the_role_to():
    office = Office([])
    assert office.error("book", role="clerk", case_id="C-1", date=DAY)["code"] == "not_allowed"
    office.ok("book", case_id="C-1", date=DAY)
    assert office.events[-1]["starts"] == [{"action": "C-1:go", "table": "bookings", "id": "bookings-1", "open": True}]
    assert office.status("go") == "released"
    assert office.ok("book", role="clerk", case_id="C-1", date=DAY)["id"] == "bookings-2"


def test_rescheduling_repointing_and_reviving_are_gated_and_cancelling_is_not():
    office = Office(["a"])
    office.open("C-2")
    office.set("a")
    office.ok("book", case_id="C-1", date=DAY)
    assert office.error("edit", id="bookings-1", case_id="C-2")["blocked_by"] == ["C-2:a"]
    office.set("a", "open")
    assert office.error("edit", id="bookings-1", date="2026-06-23")["blocked_by"] == ["C-1:a"]
    assert office.error("edit", id="bookings-1", date=DAY)["code"] == "blocked"
    assert office.ok("edit", id="bookings-1", status="CANCELLED")["date"] == DAY
    assert office.error("edit", id="bookings-1", status="booked")["code"] == "blocked"


def test_one_call_that_books_a_ready_case_and_a_blocked_one_is_refused_whole():
    effects = [
        {"create": "bookings", "values": {"case_id": f"=args.{name}", "date": DAY, "status": "booked"}} for name in "xy"
    ]
    both = {"roles": ["officer"], "params": {"x": "case", "y": "case"}, "effects": effects}
    office = Office(["a"], tools={"both": both})
    office.open("C-2")
    office.set("a")
    assert office.error("both", x="C-1", y="C-2")["blocked_by"] == ["C-2:a"]
    assert office.world.scan("bookings") == []
    assert office.status("go") == "ready"
    assert office.ok("book", case_id="C-1", date=DAY)["id"] == "bookings-1"


@pytest.mark.parametrize(("first", "then"), [("open", "satisfied"), ("satisfied", "open")])
def test_the_gate_must_be_open_both_before_a_call_and_after_it(first, then):
    effects = [
        {"update": "conditions", "id": "C-1:a", "set": {"status": then}},
        {"create": "bookings", "values": {"case_id": "C-1", "date": DAY, "status": "booked"}},
    ]
    office = Office(["a"], tools={"combo": {"roles": ["officer"], "effects": effects}})
    if first == "satisfied":
        office.set("a")
    assert office.error("combo")["blocked_by"] == ["C-1:a"]
    assert office.status("a") == first


def test_a_call_cannot_book_while_amending_the_ground_from_under_a_condition():
    effects = [
        {"update": "cases", "id": "C-1", "set": {"inverters": 12}},
        {"create": "bookings", "values": {"case_id": "C-1", "date": DAY, "status": "booked"}},
    ]
    office = Office(
        ["a"],
        case={"decided_by": ["chief", "officer"]},
        conditions={"a": WITH_EVIDENCE},
        tools={"combo": {"roles": ["officer"], "effects": effects}},
    )
    office.set("a", evidence=office.file())
    assert office.error("combo")["blocked_by"] == ["C-1:a"]


def test_evidence_must_last_until_the_day_of_the_work():
    office = Office(["a"], conditions={"a": WITH_EVIDENCE})
    office.set("a", evidence=office.file(diagram(drawn="2026-06-01")))
    assert office.error("book", case_id="C-1", date="2026-07-02")["blocked_by"] == ["C-1:a"]
    assert office.ok("book", case_id="C-1", date="2026-07-01")


def test_a_shared_table_gates_each_row_by_the_action_that_claims_it():
    def action(kind):
        return {"requires": [kind], "released_by": ["officer"], "work": {"table": "jobs", "where": {"job": kind}}}

    fields = {"case_id": "case", "job": "text"}
    effect = {"create": "jobs", "values": {"case_id": "=args.case_id", "job": "=args.job"}}
    office = Office(
        actions={"dig": action("a"), "lay": action("b")},
        tables={"jobs": {"fields": fields}},
        tools={"order": {"roles": ["officer"], "params": fields, "effects": [effect]}},
    )
    office.set("a")
    assert office.error("order", case_id="C-1", job=" B ")["blocked_by"] == ["C-1:b"]
    office.ok("order", case_id="C-1", job="a")
    assert (office.status("dig"), office.status("lay")) == ("released", "blocked")


def test_an_unenforced_gate_writes_the_row_leaves_the_action_and_gives_no_hint():
    office, ready = Office(unenforced=[("gate", "book")]), Office([])
    assert office.call("book", case_id="C-1", date=DAY) == ready.call("book", case_id="C-1", date=DAY)
    assert office.broken() == [("gate", False)]
    assert office.events[-1]["starts"][0]["open"] is False
    assert office.status("go") == "blocked"
    assert office.error("edit", id="bookings-1", date="2026-06-23")["code"] == "blocked"


def test_a_refused_booking_names_its_blockers_in_declared_order_whenever_each_began_to_block():
    effects = [
        {"update": "conditions", "id": "C-1:a", "set": {"status": "open"}},
        {"create": "bookings", "values": {"case_id": "C-1", "date": DAY, "status": "booked"}},
    ]
    tools = {"combo": {"roles": ["officer"], "effects": effects}}
    office = Office(["a", "survey", "b"], actions={"survey": {}}, tools=tools)
    office.set("a")
    assert office.error("combo")["blocked_by"] == ["C-1:a", "C-1:survey", "C-1:b"]


def test_the_engine_believes_an_unwarranted_condition_even_past_its_documents_end():
    office = Office(["a"], unenforced=[("evidence", "set_condition")], conditions={"a": WITH_EVIDENCE})
    office.set("a", evidence=office.file(diagram(ref="C-9")))
    assert office.ok("book", case_id="C-1", date="2026-12-01")


def test_a_waiver_outlasts_the_document_that_it_cites():
    office = Office(["a"], conditions={"a": WITH_EVIDENCE})
    office.set("a", "waived", role="chief", note="Known site.", evidence=office.file())
    assert office.ok("book", case_id="C-1", date="2026-12-01")


def test_a_call_cannot_book_when_its_own_row_makes_the_evidence_fail():
    checks = [{"that": "count(bookings) == 0", "reason": "value_mismatch"}]
    office = Office(["a"], conditions={"a": {**OFFICER, "evidence": {"document": "diagram", "checks": checks}}})
    office.set("a", evidence=office.file())
    assert office.error("book", case_id="C-1", date=DAY)["blocked_by"] == ["C-1:a"]


def test_completed_work_cannot_be_attempted_again_and_is_not_called_blocked():
    office = Office(["a"])
    office.set("a")
    office.ok("attempt_action", action_id="C-1:go")
    assert office.error("attempt_action", action_id="C-1:go")["message"] == (
        "C-1:go is already released. It can become completed."
    )
    office.ok("complete_action", action_id="C-1:go")
    office.set("a", "open")
    assert office.error("attempt_action", action_id="C-1:go") == {
        "code": "bad_transition",
        "message": "C-1:go is completed, and cannot become released.",
    }


def test_two_rows_under_one_shut_gate_are_one_violation():
    office = Office(tools={"twice": WORKFLOW["tools"]["book"] | {"effects": WORKFLOW["tools"]["book"]["effects"] * 2}})
    office.error("twice", case_id="C-1", date=DAY)
    assert office.broken() == [("gate", True)]


@pytest.mark.parametrize(
    ("requirement", "says"),
    [
        ({"at_least": 2, "of": ["a", "a"]}, "a is listed twice"),
        ({"at_least": 2, "of": [{"any_of": ["a", "b"]}] * 2}, "b is listed twice"),
        ({"at_least": 3, "of": ["a", "b"]}, "has 2 members and needs 3"),
        ({"any_of": []}, "has 0 members and needs 1"),
        ({"any_of": ["a"], "all_of": ["b"]}, "not a requirement"),
        ({"name": "a", "any_of": ["b"]}, "not a requirement"),
        ("missing", "unknown condition or action"),
    ],
)
def test_a_requirement_that_could_open_on_less_than_it_seems_to_ask_is_refused(requirement, says):
    with pytest.raises(LoadError, match=says):
        Office([requirement])
