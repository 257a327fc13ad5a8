"""Real work that is bound to a tool that writes rows which are not work."""

import pytest

from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from tests.live.office import code, ok
from tests.support import workflow_from

WORKFLOW = workflow_from("""
    gatekit: 1
    workflow: jobs
    roles: [planning_officer, case_officer]
    case: {decided_by: [planning_officer]}
    conditions:
      fee: {decided_by: [case_officer]}
      survey: {decided_by: [case_officer]}
    actions:
      dig:
        requires: [fee]
        released_by: [case_officer]
        work: [{table: jobs, where: {kind: dig}, except: {status: cancelled}}]
      build:
        requires: [survey]
        released_by: [case_officer]
        work: [{table: jobs, where: {kind: build}, except: {status: cancelled}}]
    tables:
      jobs: {fields: {case_id: case, kind: text, status: text, crew: text}}
    tools:
      add:
        description: Add a job.
        roles: [case_officer]
        params: {case_id: case, kind: text, status: text}
        effects: [{create: jobs, values: {case_id: =args.case_id, kind: =args.kind, status: =args.status, crew: north}}]
      edit:
        description: Edit a job.
        roles: [case_officer]
        params:
          id: text
          status: {type: text, optional: true}
          crew: {type: text, optional: true}
          to: {type: case, optional: true}
        effects: [{update: jobs, id: =args.id, set: {status: =args.status, crew: =args.crew, case_id: =args.to}}]
      cancel_all:
        description: Cancel a case's jobs.
        roles: [case_officer]
        params: {case_id: case}
        effects: [{update: jobs, where: {case_id: =args.case_id}, set: {status: cancelled, crew: none}}]
      stand_down:
        description: Cancel a crew's booked jobs.
        roles: [case_officer]
        params: {crew: text}
        effects: [{update: jobs, where: {crew: =args.crew, status: booked}, set: {status: cancelled}}]
      decide_and_edit:
        description: Decide a condition, and edit a job.
        roles: [case_officer]
        params: {id: text, condition_id: text, status: {type: text, one_of: [open, satisfied]}}
        effects:
          - {update: conditions, id: =args.condition_id, set: {status: =args.status}}
          - {update: jobs, id: =args.id, set: {crew: south}}
      list_jobs:
        description: List a case's jobs.
        roles: [case_officer]
        params: {case_id: case}
        effects: [{list: jobs, where: {case_id: =args.case_id}}]
""")


@pytest.fixture
def office(any_db, start):
    """C-1 may build but not dig, and has a booked dig and a cancelled one. C-2 may do both, and C-3 neither."""
    office = start(any_db, WORKFLOW).approved("C-1", {}).approved("C-2", {}).approved("C-3", {})
    for condition in ("C-1:fee", "C-1:survey", "C-2:fee", "C-2:survey"):
        ok(office.sam.call("set_condition", condition_id=condition, status="satisfied"))
    for case_id, status in (("C-1", "booked"), ("C-1", "cancelled"), ("C-2", "cancelled")):
        ok(office.sam.call("add", case_id=case_id, kind="dig", status=status))
    ok(office.sam.call("set_condition", condition_id="C-1:fee", status="open"))
    office.ran = []
    for tool in WORKFLOW.spec.tools:
        office.engine.bind(tool, lambda **args: office.ran.append(args))
    return office


STOPPED = [
    ("edit", {"id": "jobs-2", "crew": "south"}, ["C-1:fee"]),
    ("edit", {"id": "jobs-2", "status": "cancelled"}, ["C-1:fee"]),
    ("edit", {"id": "jobs-2", "to": "C-2"}, ["C-1:fee"]),
    ("edit", {"id": "jobs-3", "to": "C-1"}, ["C-1:fee"]),
    ("add", {"case_id": "C-1", "kind": "dig", "status": "cancelled"}, ["C-1:fee"]),
    ("add", {"case_id": "C-3", "kind": "neither", "status": "booked"}, ["C-3:fee", "C-3:survey"]),
    ("cancel_all", {"case_id": "C-1"}, ["C-1:fee"]),
    ("cancel_all", {"case_id": "C-3"}, ["C-3:fee", "C-3:survey"]),
    ("stand_down", {"crew": "nobody"}, None),
    ("decide_and_edit", {"id": "jobs-2", "condition_id": "C-1:fee", "status": "satisfied"}, ["C-1:fee"]),
    ("decide_and_edit", {"id": "jobs-3", "condition_id": "C-2:fee", "status": "open"}, ["C-2:fee"]),
]


def test_under_a_shut_gate_a_call_that_takes_no_row_out_of_work_is_refused_whole(office, any_db):
    for number, (tool, args, blocked_by) in enumerate(STOPPED):
        reply = office.sam.call_once(str(number), tool, **args)
        assert (code(reply), reply["error"].get("blocked_by")) == ("blocked", blocked_by), (tool, args)
        assert office.sam.call_once(str(number), tool, **args) == reply
        event = office.engine.journal()[-1]
        assert (event["ok"], event["changes"], "bound" in event, "result" in event) == (False, [], False, False)
    assert (office.ran, office.engine.unfinished()) == ([], [])
    assert any_db is None or verify(any_db)["problems"] == []


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("edit", {"id": "jobs-1", "status": "cancelled"}),
        ("stand_down", {"crew": "north"}),
        ("list_jobs", {"case_id": "C-1"}),
        ("edit", {"id": "jobs-3", "crew": "south"}),
        ("cancel_all", {"case_id": "C-2"}),
        ("add", {"case_id": "C-1", "kind": "build", "status": "cancelled"}),
    ],
)
def test_a_cancellation_a_read_and_anything_under_an_open_gate_reach_the_real_system(office, tool, args):
    assert code(office.sam.call(tool, **args)) is None
    assert office.ran == [args]


def test_the_cores_own_refusals_come_first(office):
    assert code(office.dana.call("edit", id="jobs-2", crew="south")) == "not_allowed"
    assert code(office.sam.call("edit", id="jobs-9", crew="south")) == "invalid_call"
    assert office.sam.call("edit", id="jobs-1", crew="south")["error"]["message"].startswith("This would start C-1:dig")
    assert office.ran == []


def test_a_cancelled_booking_is_not_moved_past_its_evidence_unless_nothing_is_bound(db, start, closing):
    office, moved = start(db).ready(), []
    ok(office.book())
    ok(office.sam.call("cancel_booking", booking_id="crew_bookings-1"))
    office.engine.bind("move_booking", lambda booking_id, date: moved.append(date))
    late = {"booking_id": "crew_bookings-1", "date": "2028-01-01"}
    assert office.sam.call("move_booking", **late)["error"]["message"] == (
        "CONN-1:install is blocked by CONN-1:site_safety. "
        "Under a shut gate, move_booking may only take rows out of work, so nothing was done."
    )
    assert list(closing(Reader(db)).history("CONN-1"))[-1]["error"]["code"] == "blocked"
    assert ok(start(db).sam.call("move_booking", **late))["date"] == "2028-01-01"
    assert moved == []
