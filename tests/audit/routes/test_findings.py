from dataclasses import replace

import pytest

from gatekit import load_workflow
from gatekit.audit.routes import search
from gatekit.audit.routes.audit import audit_routes, routes_of
from gatekit.audit.routes.effects import tables_written
from manual.tools import WORKFLOW as EVERY_FEATURE
from tests.audit.routes.made_up import CASE, EVIDENCE, JOB, JOBS, TOOLS, create, tool, update, workflow_with
from tests.audit.routes.replaying import check_witness
from tests.support import WORKFLOWS, shipped, workflow_from


def findings(data, **unenforced):
    """Every witness is replayed on the way."""
    workflow = workflow_from(data | {"unenforced": unenforced})
    found = audit_routes(workflow).audit["findings"]
    for finding in (finding for finding in found if finding["witness"]):
        check_witness(workflow, finding)
    return found


def brief(found):
    return [(finding["level"], finding["kind"], finding["tool"], finding["subject"]) for finding in found]


def steps(finding):
    return [step.get("tool", "wait") for step in finding["witness"]]


def having(data, **tools):
    return data | {"tools": data["tools"] | {name: {"roles": ["clerk"], **each} for name, each in tools.items()}}


OPENED = ["open_case", "set_case", "add_document", "set_condition", "add_document", "set_condition"]


@pytest.mark.parametrize("path", sorted(WORKFLOWS.glob("*.yaml")), ids=lambda path: path.stem)
def test_a_shipped_workflow_has_no_error_and_every_gate_with_roles_can_open(path):
    workflow = shipped(path.stem)
    audit = audit_routes(workflow).audit
    assert all(route["gated"] for route in audit["routes"])
    assert {finding["kind"] for finding in audit["findings"]} <= {"self_approval" if workflow.roles else "dead_gate"}


def test_cancelling_and_listing_are_not_routes():
    workflow = replace(
        shipped("new-connection"), unenforced=frozenset({("gate", "move_booking"), ("gate", "cancel_booking")})
    )
    routes = {route["tool"]: route["gated"] for route in routes_of(workflow)}
    assert routes == {"attempt_action": True, "book_crew": True, "move_booking": False}
    assert brief(audit_routes(workflow).audit["findings"]) == [("error", "ungated_route", "move_booking", "install")]


def test_a_shared_table_gives_each_action_only_the_tools_that_can_write_its_rows():
    actions = {phase: {"work": [{"table": "jobs", "where": {"phase": phase}}]} for phase in ("dig", "lay")}
    routes = routes_of(workflow_from(workflow_with("book", "book_phase", actions=actions)))
    pairs = {(route["action"], route["tool"]) for route in routes if route["tool"] != "attempt_action"}
    assert pairs == {("dig", "book"), ("dig", "book_phase"), ("lay", "book_phase")}


@pytest.mark.parametrize(
    ("name", "helpers", "expected"),
    [
        ("book", [], ["open_case", "set_case", "book"]),
        ("book_if_large", [], ["open_case", "set_case", "amend_case", "book_if_large"]),
        ("book_after_looking", [], ["open_case", "set_case", "get_case", "book_after_looking"]),
        ("book_on_c0", [], [*OPENED[:4], "book_on_c0"]),
        ("confirm", ["draft"], ["open_case", "set_case", "draft", "confirm"]),
        ("rephase", ["book"], [*OPENED, "book", "set_condition", "rephase"]),
        ("revive", ["book", "cancel"], [*OPENED, "book", "cancel", "set_condition", "revive"]),
        ("revive_all", ["book", "cancel"], [*OPENED, "book", "cancel", "set_condition", "revive_all"]),
        ("repoint", ["book"], [*OPENED, "book", "open_case", "set_case", "repoint"]),
    ],
)
def test_a_route_is_proved_by_a_short_witness(name, helpers, expected):
    [finding] = findings(workflow_with(name, *helpers), gate=[name])
    assert brief([finding]) == [("error", "ungated_route", name, "a0")]
    assert steps(finding) == expected
    assert {step["role"] for step in finding["witness"]} == {"chief", "clerk"}


def test_a_tool_that_closes_the_gate_as_it_books():
    data = workflow_with("book_and_reopen")
    data["tools"]["book_and_reopen"]["checks"] = TOOLS["book_if_ready"]["checks"]
    assert steps(*findings(data, gate=["book_and_reopen"])) == [*OPENED, "book_and_reopen"]


def test_a_tool_that_copies_the_gate_misses_work_dated_past_its_evidence():
    data = workflow_with(tables={"jobs": {"fields": {"case_id": "case", "date": "date"}}})
    data["documents"]["report"]["fields"]["on"] = {"type": "date", "labels": ["Date"]}
    data["conditions"]["c0"] = data["conditions"]["c0"] | {"evidence": EVIDENCE | {"valid_until": "doc.on + days(30)"}}
    data["actions"]["a0"]["work"] = [{"table": "jobs", "at": "date"}]
    effect = {"create": "jobs", "values": {"case_id": "=args.case_id", "date": "=args.date"}}
    book = tool(CASE | {"date": "date"}, effect, check=TOOLS["book_if_ready"]["checks"][0]["that"])
    [finding] = findings(having(data, book=book), gate=["book"])
    assert steps(finding) == [*OPENED, "book"]
    assert "blocked by CASE-1:c0 (its evidence runs out on" in finding["recorded"]


def test_a_tool_that_checks_both_conditions_misses_one_that_is_added():
    both = "case.status == 'approved' and count(conditions, case_id=case.id, status='satisfied') == 2"
    [finding] = findings(having(workflow_with(), book=tool(CASE, create("booked"), check=both)), gate=["book"])
    assert "add_condition" in steps(finding)


def test_a_witness_waits_for_a_deemed_discharge():
    transitions = [
        {"from": "open", "to": "lodged", "by": ["clerk"]},
        {"from": "lodged", "to": "deemed", "when": "now >= since + days(56)"},
    ]
    lifecycles = {"condition": {"clears": ["deemed"], "transitions": transitions}}
    data = workflow_with("book", "rephase", conditions={"c0": {}, "c1": {}}, lifecycles=lifecycles)
    [finding] = findings(data, gate=["rephase"])
    assert {"wait": "56d"} in finding["witness"]


def test_arguments_are_solved_for_checks_and_rules():
    jobs = {"fields": JOBS["fields"] | {"crew": "integer", "code": "text"}}
    effect = create("booked")
    effect["values"] |= {"crew": "=args.crew * 2", "code": "=args.code"}
    book = tool(CASE | {"crew": "integer", "code": "text"}, effect, check="args.code == 'X9' and args.crew > 700")
    rules = {"small": {"table": "jobs", "that": "row.crew < 1404"}}
    [finding] = findings(having(workflow_with(tables={"jobs": jobs}, rules=rules), book=book), gate=["book"])
    assert finding["witness"][-1]["args"] == {"case_id": "CASE-1", "crew": 701, "code": "X9"}


def test_checks_may_read_the_caller_the_case_and_the_row_together():
    check = "actor.role == 'clerk' and case.size > 5 and jobs[args.job_id].status == 'draft'"
    data = having(workflow_with("draft"), confirm=tool(JOB | CASE, update(status="booked"), check=check))
    assert sorted(steps(*findings(data, gate=["confirm"]))[2:]) == ["amend_case", "confirm", "draft"]


def test_blank_text_slips_past_an_except_that_wants_it_given():
    data = workflow_with(
        "book", tables={"jobs": {"fields": JOBS["fields"] | {"why": {"type": "text", "optional": True}}}}
    )
    data["actions"]["a0"]["work"] = [{"table": "jobs", "except": {"why": {"$exists": True}}}]
    [finding] = findings(having(data, shelve=tool(JOB | {"why": "text"}, update(why="=args.why"))), gate=["shelve"])
    assert finding["witness"][-1]["args"] == {"job_id": "jobs-1", "why": ""}


def test_a_witness_reads_what_a_rule_says_must_be_read():
    rule = {
        "tools": ["set_condition"],
        "that": "args.status != 'satisfied' or called('read_document', document_id=args.evidence)",
    }
    [finding] = findings(workflow_with("book", "rephase", rules={"read_first": rule}), gate=["rephase"])
    assert steps(finding).count("read_document") == 2


def test_a_witness_leans_on_another_breach_only_when_it_must():
    data = workflow_with("book", "rephase")
    assert steps(findings(data, gate=["book", "rephase"])[1]) == [*OPENED, "book", "set_condition", "rephase"]
    data["conditions"]["c1"] = {}
    assert steps(findings(data, gate=["book", "rephase"])[1]) == ["open_case", "set_case", "book", "rephase"]


def test_a_route_that_cannot_be_proved_is_a_warning_that_says_so():
    [finding] = findings(workflow_with("book", "revive"), gate=["revive"])
    assert brief([finding]) == [("warning", "ungated_route", "revive", "a0")]
    assert "No witness was found" in finding["message"]
    assert finding["witness"] == []


def test_a_search_that_runs_out_of_effort_leaves_a_warning(monkeypatch):
    monkeypatch.setattr(search, "EFFORT", 3)
    found = findings(workflow_with("book", "cancel", "revive"), gate=["revive"])
    assert brief(found) == [("warning", "ungated_route", "revive", "a0")]


@pytest.mark.parametrize(
    ("rule", "name", "subjects"),
    [
        ("evidence", "tick", ["c0", "c1"]),
        ("evidence", "tick_all", ["c0", "c1"]),
        ("evidence", "tick_c0_on", ["c0"]),
        ("evidence", "waive_c0", []),
        ("four_eyes", "tick_c0_on", ["c0"]),
        ("four_eyes", "tick", ["c0", "c1"]),
        ("four_eyes", "tick_all", ["c0", "c1"]),
        ("four_eyes", "set_condition", ["c0", "c1"]),
    ],
)
def test_a_tool_that_ticks_a_condition(rule, name, subjects):
    found = findings(workflow_with("tick", "tick_all", "tick_c0_on", "waive_c0"), **{rule: [name]})
    assert brief(found) == [("error", "unchecked_clearance", name, subject) for subject in subjects]


@pytest.mark.parametrize(
    ("name", "subject", "role"),
    [
        ("book", "a0", "chief"),
        ("waive_c0", "c0", "chief"),
        ("resize", "case", "chief"),
        ("amend_case", "case", "clerk"),
        ("set_case", "case", "clerk"),
        ("open_case", "cases", "clerk"),
        ("complete_action", "actions", "chief"),
        ("cancel", "jobs", "chief"),
    ],
)
def test_a_tool_that_lets_the_wrong_role_act(name, subject, role):
    [finding] = findings(workflow_with("book", "cancel", "waive_c0", "resize"), role=[name])
    assert brief([finding]) == [("error", "unauthorised_change", name, subject)]
    assert finding["witness"][-1]["role"] == role


def test_reading_by_the_wrong_role_and_a_workflows_own_rule_are_warnings_with_witnesses():
    rules = {"digging": {"table": "jobs", "that": "row.phase == 'dig'"}}
    data = workflow_with("book", "book_phase", "list_jobs", rules=rules)
    found = findings(data, role=["list_jobs"], digging=["book", "book_phase"])
    assert [each[:3] for each in brief(found)] == [
        ("warning", "unenforced_rule", name) for name in ("list_jobs", "book_phase")
    ]
    assert all(finding["witness"] for finding in found)


def attestable():
    data = workflow_with()
    data["documents"]["report"]["attested_by"] = ["chief"]
    return data


@pytest.mark.parametrize("name", ["attest", "move_document", "withdraw_document"])
def test_a_rule_on_documents_binds_the_tools_that_change_one(name):
    rules = {"r": {"table": "documents", "that": "actor.role == 'clerk'"}}
    [finding] = findings(attestable() | {"rules": rules}, r=[name])
    assert brief([finding]) == [("warning", "unenforced_rule", name, "r")]
    assert steps(finding)[-1] == name


@pytest.mark.parametrize("name", ["move_document", "withdraw_document"])
def test_a_rule_on_conditions_binds_the_tools_that_reopen_one(name, monkeypatch):
    monkeypatch.setattr(search, "EFFORT", 300)
    rules = {"r": {"table": "conditions", "that": "row.status != 'open' or not present(row.note)"}}
    assert brief(findings(workflow_with(rules=rules), r=[name])) == [("warning", "unenforced_rule", name, "r")]


@pytest.mark.parametrize("name", ["attest", "move_document", "withdraw_document"])
def test_the_wrong_role_may_change_a_document(name):
    assert brief(findings(attestable(), role=[name])) == [("error", "unauthorised_change", name, "documents")]


def test_the_audit_knows_what_every_built_in_tool_writes():
    workflow = load_workflow(EVERY_FEATURE)
    unknown = [name for name, each in workflow.tools.items() if each.writes and not tables_written(workflow, each)]
    assert unknown == ["assign_case"]


def test_a_value_with_called_in_it_is_no_call():
    rules = {"r": {"table": "jobs", "that": "row.status != 'called_off'"}}
    jobs = {"fields": JOBS["fields"] | {"status": "text"}}
    assert findings(workflow_with("book", rules=rules, tables={"jobs": jobs}), r=["book"]) == []


def test_no_role_check_on_a_tool_that_every_role_may_use_is_only_a_warning():
    [finding] = findings(workflow_with(), role=["add_case_note"])
    assert (finding["level"], finding["witness"]) == ("warning", [])


def test_undeclared_work():
    data = workflow_with("book", "list_jobs")
    data["actions"]["a0"]["work"] = []
    assert brief(findings(data)) == [("warning", "undeclared_work", "book", "jobs")]
    assert findings(data | {"tables": {"jobs": JOBS | {"work": False}}}) == []


def test_a_loose_filter_is_blamed_on_the_tools_that_write_the_unclaimed_value():
    data = workflow_with("book", "book_phase", "rephase", "cancel")
    data["actions"]["a0"]["work"][0]["where"] = {"phase": "dig"}
    found = findings(data)
    assert brief(found) == [("warning", "loose_work_filter", name, "jobs") for name in ("book_phase", "rephase")]
    assert "phase is lay" in found[0]["message"]


@pytest.mark.parametrize(("upper", "loose"), [({"$gte": 10}, False), ({"$gt": 10}, True), ({"$gte": 11}, True)])
def test_a_gap_between_ranges_is_loose(upper, loose):
    work = [{"table": "jobs", "where": {"size": test}} for test in ({"$lt": 10}, upper)]
    data = workflow_with(tables={"jobs": {"fields": {"case_id": "case", "size": "number"}}})
    data["actions"]["a0"]["work"] = work
    book = tool(
        CASE | {"size": "number"}, {"create": "jobs", "values": {"case_id": "=args.case_id", "size": "=args.size"}}
    )
    assert brief(findings(having(data, book=book))) == [("warning", "loose_work_filter", "book", "jobs")] * loose


@pytest.mark.parametrize(("where", "loose"), [("dig", False), ({"$exists": True}, True)])
def test_a_row_that_lacks_the_filtered_value_is_work_unless_the_filter_asks(where, loose):
    data = workflow_with(tables={"jobs": {"fields": {"case_id": "case", "phase": {"type": "text", "optional": True}}}})
    data["actions"]["a0"]["work"] = [{"table": "jobs", "where": {"phase": where}}]
    data = having(data, book=tool(CASE, {"create": "jobs", "values": {"case_id": "=args.case_id"}}))
    expected = ("warning", "loose_work_filter", "book", "jobs") if loose else ("error", "ungated_route", "book", "a0")
    assert brief(findings(data, gate=["book"])) == [expected]


@pytest.mark.parametrize(
    "check",
    [
        "requests[args.id].size > 7000",
        "requests[args.id].why == 'storm' and requests[args.id].size == 41",
        "requests[args.id].size > count(jobs) + 900 * 900",
        "count(requests, why='storm') > 0",
    ],
)
def test_a_route_that_needs_the_right_value_in_an_earlier_call(check):
    fields = {"case_id": "case", "size": "integer", "why": "text"}
    data = workflow_with(tables={"jobs": JOBS, "requests": {"fields": fields, "work": False}})
    request = tool(fields, {"create": "requests", "values": {name: f"=args.{name}" for name in fields}})
    rush = tool(CASE | {"id": "text"}, *TOOLS["book"]["effects"]) | {"checks": [{"that": check}]}
    [finding] = findings(having(data, request=request, rush=rush), gate=["rush"])
    assert steps(finding)[-2:] == ["request", "rush"]


def test_free_text_slips_past_a_filter():
    data = workflow_with(tables={"jobs": {"fields": JOBS["fields"] | {"phase": "text"}}})
    data["actions"]["a0"]["work"][0]["where"] = {"phase": "dig"}
    data = having(data, book=TOOLS["book"], rename=tool(JOB | {"phase": "text"}, update(phase="=args.phase")))
    assert brief(findings(data)) == [("warning", "loose_work_filter", "rename", "jobs")]


def test_self_approval_unless_a_rule_keeps_filing_from_deciding():
    data = workflow_with()
    data["conditions"]["c1"] = {"decided_by": ["clerk"], "evidence": EVIDENCE}
    assert brief(findings(data)) == [("warning", "self_approval", "set_condition", "c1")]
    rule = {"tools": ["set_condition"], "that": "not called('add_document')"}
    assert findings(data | {"rules": {"apart": rule}}) == []


@pytest.mark.parametrize(
    ("c1", "requires", "cause"),
    [
        ({}, ["c0", "c1"], "No calls can release a0: no role may clear c1."),
        ({}, [{"any_of": ["c1", "c0"]}], None),
        ({"waived_by": ["chief"]}, ["c0", "c1"], None),
        ({"applies_if": "case.size < 5"}, ["c0", "c1"], None),
        ({"applies_if": "case.size < 5"}, [{"at_least": 2, "of": ["c0", "c1"]}], "no role may clear c1"),
        (
            {
                "decided_by": ["chief"],
                "four_eyes": True,
                "evidence": EVIDENCE | {"checks": [{"that": "doc.case_ref != doc.case_ref", "reason": "wrong"}]},
            },
            ["c0", "c1"],
            "The audit found no calls that release a0",
        ),
    ],
)
def test_dead_gate(c1, requires, cause):
    data = workflow_with()
    data["conditions"]["c1"], data["actions"]["a0"]["requires"] = c1, requires
    found = findings(data)
    assert brief(found) == [("warning", "dead_gate", None, "a0")] * bool(cause)
    assert all(cause in finding["message"] for finding in found)


def test_a_condition_is_idle_unless_an_action_waits_for_it_however_indirectly():
    plain = {"decided_by": ["chief"]}
    conditions = {"c0": plain, "c1": plain | {"after": ["c2"]}, "c2": plain, "c3": plain | {"after": ["a0"]}}
    assert brief(findings(workflow_with(conditions=conditions))) == [("warning", "idle_condition", None, "c3")]


def test_a_gate_of_200_conditions_is_opened_once_for_all_its_witnesses():
    conditions = {f"c{n}": {"decided_by": ["chief"], "after": [f"c{n - 1}"] * bool(n)} for n in range(200)}
    data = workflow_with("book", "cancel", "revive", "rephase", "repoint", conditions=conditions)
    data["actions"]["a0"]["requires"] = ["c199"]
    result = audit_routes(workflow_from(data | {"unenforced": {"gate": ["revive", "rephase", "repoint"]}}))
    assert [finding["level"] for finding in result.audit["findings"]] == ["error"] * 3
    assert len({state.since()[200] for _, state in result.proofs}) == 1
