"""Ways round the gate in which every call is allowed."""

import pytest
import yaml

from gatekit.audit.routes.audit import audit_routes
from tests.audit.routes.replaying import check_witness, replay
from tests.support import workflow_from

BASE = """
gatekit: 1
workflow: allowed
roles: [planner, clerk, applicant]
case: {decided_by: [planner], fields: {received_on: {type: date, examples: [2026-01-05]}}}
conditions: {drainage: {decided_by: [planner]}}
actions: {dig: {requires: [drainage], released_by: [clerk]}}
"""
LODGE = "{from: open, to: lodged, by: [clerk]}, {from: lodged, to: [satisfied, referred_back]}"
NOTICES = """
tables: {notices: {work: false, fields: {case_id: case}}}
tools:
  serve: {roles: [applicant], params: {case_id: case}, effects: [{create: notices, values: {case_id: =args.case_id}}]}
"""
SERVED = "count(notices, case_id=case.id) > 0"
CLERKS_CASE = "case: {decided_by: [clerk], fields: {received_on: date}}"


def audited(*parts):
    data = {key: value for part in (BASE, *parts) for key, value in yaml.load(part, yaml.BaseLoader).items()}
    workflow = workflow_from(data)
    findings = audit_routes(workflow).audit["findings"]
    for finding in findings:
        assert finding["level"] == "warning"
        check_witness(workflow, finding)
    return workflow, findings


def brief(findings):
    return [(each["kind"], each["subject"], each["role"], each["tool"]) for each in findings]


def case_after(workflow, finding):
    look = {"tool": "get_case", "args": {"case_id": "CASE-1"}}
    return replay(workflow, [*finding["witness"], look])[-1]["result"]


def deemed(when, moves=LODGE):
    timed = f"{{from: lodged, to: deemed, when: '{when}'}}"
    return f"lifecycles: {{condition: {{clears: [deemed], transitions: [{moves}, {timed}]}}}}"


def clock(more="", runs_in="lodged"):
    return f"clocks: {{reply: {{of: [drainage], runs_in: [{runs_in}], allow: working_days(20){more}}}}}"


@pytest.mark.parametrize(
    ("parts", "role", "tool"),
    [
        ([deemed("today >= case.received_on + days(56)")], "clerk", "set_condition"),
        ([deemed("today > case.received_on + months(18)")], "clerk", "set_condition"),
        ([deemed("now >= since")], "clerk", "set_condition"),
        ([deemed("now >= since + days(56)", "{from: open, to: lodged, by: [clerk]}")], "clerk", "set_condition"),
        ([deemed("clocks.reply.overdue"), clock(", from: case.received_on")], "clerk", "set_condition"),
        ([deemed(SERVED, "{from: open, to: lodged}, {from: lodged, to: open}"), NOTICES], "applicant", "serve"),
        (
            [
                deemed("clocks.reply.overdue", "{from: open, to: lodged}, {from: lodged, to: open}"),
                clock(", from: case.received_on"),
                CLERKS_CASE,
            ],
            "clerk",
            "amend_case",
        ),
        (
            [
                deemed(
                    "today >= case.received_on + weeks(8)",
                    "{from: open, to: held, by: [clerk]}, {from: held, to: lodged, by: [clerk]}, "
                    "{from: lodged, to: open}",
                )
            ],
            "clerk",
            "set_condition",
        ),
    ],
    ids=["old case", "months", "no time", "locked out", "dated clock", "own row", "back-dated", "two moves"],
)
def test_a_role_with_no_say_gets_a_condition_deemed(parts, role, tool):
    workflow, findings = audited(*parts)
    assert brief(findings) == [("undecided_clearance", "drainage", role, tool)]
    case = case_after(workflow, findings[0])
    assert (case["conditions"][0]["status"], case["actions"][0]["status"]) == ("deemed", "ready")


@pytest.mark.parametrize(
    "parts",
    [
        [deemed("now >= since + days(56)")],
        [deemed("now >= since + hours(4)")],
        [deemed("clocks.reply.overdue"), clock()],
        [deemed(f"now >= since + weeks(8) and {SERVED}"), NOTICES],
        [deemed("today >= case.received_on + weeks(8) and now >= since + days(14)")],
        [deemed("today >= case.received_on + days(56)", "{from: open, to: lodged}")],
        [
            deemed(
                "clocks.reply.overdue",
                "{from: open, to: review, by: [clerk]}, {from: review, to: satisfied}, "
                "{from: review, to: lodged, when: now >= since + days(3)}",
            ),
            clock(runs_in="review, lodged"),
        ],
    ],
    ids=["since", "hours", "clock", "notice", "two periods", "deciders only", "earlier status"],
)
def test_a_deemed_discharge_after_the_deciders_time_is_no_finding(parts):
    assert audited(*parts)[1] == []


def test_two_roles_that_each_make_one_move_are_both_named():
    moves = "{from: open, to: held, by: [clerk]}, {from: held, to: lodged, by: [applicant]}, {from: lodged, to: open}"
    [finding] = audited(deemed("today >= case.received_on + weeks(8)", moves))[1]
    assert finding["message"].startswith(("applicant can clear", "clerk and applicant can clear"))
    assert finding["role"] == "applicant"


def test_a_case_that_is_approved_by_itself():
    moves = "{from: submitted, to: chased, by: [applicant]}, {from: chased, to: approved, when: now >= since}"
    workflow, findings = audited(f"lifecycles: {{case: {{transitions: [{moves}]}}}}")
    assert brief(findings) == [("undecided_clearance", "case", "applicant", "set_case")]
    assert case_after(workflow, findings[0])["status"] == "approved"


def test_a_condition_that_stops_applying_on_somebody_elses_row():
    condition = f"conditions: {{drainage: {{decided_by: [planner], applies_if: 'not {SERVED}'}}}}"
    assert brief(audited(condition, NOTICES)[1]) == [("undecided_clearance", "drainage", "applicant", "serve")]


@pytest.mark.parametrize(
    ("when", "runs", "found"),
    [
        ("now >= since + days(90)", "runs_in: [approved, on_hold]", True),
        ("clocks.validity.overdue", "runs_in: [approved]", True),
        ("clocks.validity.overdue", "runs_in: [approved], paused_in: [on_hold]", True),
        ("clocks.validity.overdue", "runs_in: [approved, on_hold]", False),
    ],
    ids=["since", "restarted", "paused", "runs through"],
)
def test_a_role_with_no_say_puts_off_a_lapse(when, runs, found):
    hold = "{from: approved, to: on_hold, by: [applicant]}, {from: on_hold, to: approved, by: [applicant]}"
    workflow, findings = audited(
        f"lifecycles: {{case: {{transitions: [{hold}, {{from: approved, to: lapsed, when: {when}}}]}}}}",
        f"clocks: {{validity: {{of: case, {runs}, allow: years(3)}}}}",
    )
    assert brief(findings) == [("undecided_extension", "case", "applicant", "set_case")] * found
    for finding in findings:
        assert case_after(workflow, finding)["status"] == "approved"
        without = [step for step in finding["witness"] if step.get("role") != "applicant"]
        assert case_after(workflow, {"witness": without})["status"] == "lapsed"


def bookings(excepted, status, more=""):
    return f"""
actions: {{dig: {{requires: [drainage], released_by: [clerk], work: {{table: jobs, except: {excepted}}}}}}}
tables: {{jobs: {{fields: {{case_id: case, status: text}}}}}}
tools:
  send:
    roles: [clerk]
    params: {{case_id: case, status: text}}
    effects: [{{create: jobs, values: {{case_id: =args.case_id, status: {status}}}}}]
  cancel: {{roles: [clerk], params: {{id: text}}, effects: [{{update: jobs, id: =args.id, set: {{status: off}}}}]}}
  {more}
"""


@pytest.mark.parametrize(
    ("excepted", "status", "found"),
    [
        ("{status: [off, emergency]}", "emergency", True),
        ("{status: [off, emergency]}", "=args.status", True),
        ("{status: {$ne: booked}}", "urgent", True),
        ("{status: [off, emergency]}", "booked", False),
    ],
)
def test_a_row_that_is_excepted_from_the_start(excepted, status, found):
    assert brief(audited(bookings(excepted, status))[1]) == [("excepted_work", "jobs", "clerk", "send")] * found


def test_a_check_that_bars_the_excepted_value_ends_the_warning():
    barred = "    checks: [{that: args.status != 'off'}]\n    effects: [{create"
    assert audited(bookings("{status: off}", "=args.status").replace("    effects: [{create", barred))[1] == []


@pytest.mark.parametrize(("check", "found"), [("== 'draft'", False), ("== 'off'", True), ("!= 'booked'", True)])
def test_a_draft_is_one_that_another_tool_looks_for_and_takes_through_the_gate(check, found):
    confirm = f"""confirm:
    roles: [clerk]
    params: {{id: text}}
    checks: [{{that: "jobs[args.id].status {check}"}}]
    effects: [{{update: jobs, id: =args.id, set: {{status: booked}}}}]"""
    assert len(audited(bookings("{status: [off, draft]}", "draft", confirm))[1]) == found


@pytest.mark.parametrize(
    ("column", "params", "value", "found"),
    [
        ("case", "job: case", "=args.job", True),
        ("text", "job: case", "=args.job", True),
        ("text", "case_id: case", "=case.id", True),
        ("text", "action_id: text", "=args.action_id", True),
        ("text", "name: text", "=args.name", False),
    ],
)
def test_a_table_that_is_tied_to_a_case_under_another_name(column, params, value, found):
    effect = f"{{create: trips, values: {{ref: {value}}}}}"
    tool = f"tools: {{go: {{roles: [applicant], params: {{{params}}}, effects: [{effect}]}}}}"
    findings = audited(f"tables: {{trips: {{fields: {{ref: {column}}}}}}}", tool)[1]
    assert brief(findings) == [("undeclared_work", "trips", "applicant", "go")] * found
    assert audited(f"tables: {{trips: {{work: false, fields: {{ref: {column}}}}}}}", tool)[1] == []


def test_self_approval_names_only_the_roles_that_can_do_both():
    [finding] = audited("""
documents: {plan: {titles: [Plan], fields: {ref: {type: text, labels: [Ref]}}}}
conditions: {drainage: {decided_by: [planner, clerk], evidence: {document: plan}}}
rules: {filing: {tools: [add_document], that: actor.role != 'clerk'}}
""")[1]
    assert finding["message"].startswith("One planner can both")
