"""A clock that steps back revives nothing, and an operator can undo what one that jumped ahead did."""

import json
from datetime import UTC, datetime, timedelta

import pytest

import gatekit
from gatekit.live.floors import lift_floors
from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault
from tests.live.office import certificate, code, ok, sql
from tests.support import NOW, ROOT, Clock, cli, workflow_from

TIMERS = gatekit.load_workflow(ROOT / "tests/fixtures/timers-v1/workflow.yaml")
OPERATOR = Actor("olu", "operator")


def accept(office, case_id="CONN-1"):
    row = {"condition_id": f"{case_id}:site_safety", "status": "satisfied"}
    return office.dana.call("set_condition", **row, evidence="documents-1")


def test_a_refused_write_sets_the_floor(any_db, start, clock):
    office = start(any_db).approved()
    ok(office.sam.call("add_document", filename="c.txt", text=certificate("CONN-1"), case_id="CONN-1"))
    clock.advance(days=400)
    assert code(accept(office)) == "bad_evidence"
    clock.advance(days=-390)
    assert code(accept(office)) == "bad_evidence"
    event = office.engine.journal()[-1]
    assert (event["at"][:10], event["judged_at"][:10]) == ("2026-06-25", "2027-07-20")


def test_a_read_sets_none_and_leaves_no_trace(any_db, start, clock):
    office = start(any_db).ready()
    clock.advance(days=400)
    assert office.statuses()["site_safety"] == "expired"
    ok(office.sam.call("list_cases"))
    clock.advance(days=-400)
    assert code(office.book()) is None


def test_a_call_that_finds_its_case_through_a_row_is_held_to_that_floor(any_db, start, clock):
    office = start(any_db).ready()
    ok(office.book())
    clock.advance(days=400)
    ok(office.sam.call("add_case_note", case_id="CONN-1", text="Chased."))
    clock.advance(days=-400)
    assert code(office.sam.call("move_booking", booking_id="crew_bookings-1", date="2026-07-02")) == "blocked"


def test_cases_can_be_loaded_one_after_another_each_with_its_own_dates(any_db, start, clock):
    office = start(any_db).ready()
    clock.now = datetime(2019, 3, 4, tzinfo=UTC)
    office.ready("CONN-2", inspected="2019-03-01")
    assert code(office.book("CONN-2", "2019-03-20")) is None
    assert not any("judged_at" in event for event in office.engine.journal())


def test_show_and_the_board_read_a_case_at_its_floor(db, start, clock, closing):
    office = start(db).ready()
    clock.advance(days=10)
    ok(office.sam.call("add_case_note", case_id="CONN-1", text="Chased."))
    at_floor = closing(Reader(db, clock=clock)).case("CONN-1")
    stepped_back = closing(Reader(db, clock=Clock(NOW - timedelta(300)))).case("CONN-1")
    assert stepped_back == at_floor | {"dated_ahead": "2026-06-25T09:00:00+01:00"}


def test_lifting_takes_back_what_the_wrong_clock_did(db, closing, clock):
    call = closing(gatekit.Engine(TIMERS, db=db, clock=clock)).actor("pat", "planner").call
    for case_id in ("K-1", "K-2"):
        ok(call("open_case", case_id=case_id, fields={"site": "Kiln"}))
        ok(call("set_case", case_id=case_id, status="approved"))
    before = ok(call("get_case", case_id="K-1"))
    clock.advance(days=36 * 365)
    ok(call("amend_case", case_id="K-1", fields={"site": "Mill"}))
    ok(call("open_case", case_id="K-3", fields={"site": "Kiln"}))
    clock.now = NOW + timedelta(1)
    assert ok(call("get_case", case_id="K-1"))["status"] == "lapsed"

    lifted = lift_floors(db, [], OPERATOR, "The year was 2062.", clock=clock)
    assert lifted["lifted"] == ["K-1", "K-3"]
    assert {"id": "K-1:drainage", "before": "deemed", "after": "open"} in lifted["moved"]
    assert ok(call("get_case", case_id="K-1")) == before | {"fields": {"site": "Mill", "parent": None}}
    clock.advance(days=28)
    assert [ok(call("get_case", case_id=each))["conditions"][0]["status"] for each in ("K-1", "K-3")] == ["overdue"] * 2
    assert lift_floors(db, [], OPERATOR, "Again.", clock=clock)["lifted"] == []
    assert verify(db)["problems"] == []


@pytest.mark.parametrize(("cases", "note", "cause"), [(["K-9"], "Why.", "no row"), ([], " ", "needs a note")])
def test_lifting_needs_real_cases_and_a_note(db, start, cases, note, cause):
    start(db).approved()
    with pytest.raises(Fault, match=cause):
        lift_floors(db, cases, OPERATOR, note)


def test_the_command_lifts_only_the_cases_that_it_is_given_and_is_journalled(tmp_path, start, clock):
    clock.now = datetime(2962, 1, 1, tzinfo=UTC)
    start(db := str(tmp_path / "cases.db")).approved().approved("CONN-2")
    done = cli("lift-floor", "CONN-2", "--db", db, "--note", "Wrong year.", "--actor", "olu", "--json")
    assert json.loads(done.stdout)["lifted"] == ["CONN-2"]
    assert "olu" in cli("journal", "CONN-2", "--db", db).stdout
    assert "1 case: CONN-1" in cli("lift-floor", "--db", db, "--note", "Wrong year.").stdout


@pytest.mark.parametrize("column", ["floor", "due"])
def test_verify_finds_a_time_that_was_edited(db, start, column):
    start(db).ready()
    sql(db, f"UPDATE gatekit_rows SET {column} = NULL")
    assert verify(db)["problems"] == ["The floor or the due time of the case CONN-1 disagrees with the journal."]


LINKED = workflow_from("""
    gatekit: 1
    workflow: linked
    roles: [officer]
    case: {decided_by: [officer], fields: {parent: {type: case, optional: true}}}
    lifecycles:
      case:
        transitions:
          - from: approved
            to: suspended
            when: cases[case.parent].status == 'suspended' or now >= since + days(8000)
      condition:
        clears: [deemed]
        transitions:
          - from: open
            to: deemed
            when: count(conditions, case_id=case.parent, status='deemed') > 0 or now >= since + days(28)
    conditions: {plan: {decided_by: [officer]}}
    actions: {dig: {requires: [plan], released_by: [officer]}}
""")


@pytest.fixture
def linked(tmp_path, closing, clock):
    db = str(tmp_path / "cases.db")
    call = closing(gatekit.Engine(LINKED, db=db, clock=clock)).actor("pat", "officer").call

    def approve(case_id, **fields):
        ok(call("open_case", case_id=case_id, fields=fields))
        ok(call("set_case", case_id=case_id, status="approved"))

    return call, approve, lambda *cases: lift_floors(db, cases, OPERATOR, "Wrong year.", clock=clock)


@pytest.mark.parametrize("opened", ["before the wrong write", "after it"])
def test_a_clearance_that_followed_from_a_lifted_case_is_taken_back_too(linked, clock, opened):
    call, approve, lift = linked
    approve("P")
    if opened == "before the wrong write":
        approve("C", parent="P")
    clock.advance(days=100)
    ok(call("add_case_note", case_id="P", text="Chased."))
    clock.now = NOW
    if opened == "after it":
        approve("C", parent="P")
    assert {"id": "C:plan", "before": "deemed", "after": "open"} in lift("P")["moved"]
    assert [code(call("attempt_action", action_id=f"{each}:dig")) for each in "CP"] == ["blocked"] * 2


@pytest.mark.parametrize("days", [100, 9000], ids=["a write caused it", "time hid the write"])
def test_a_hold_that_a_write_caused_or_would_have_caused_stands(linked, clock, days):
    call, approve, lift = linked
    approve("P")
    approve("C", parent="P")
    clock.advance(days=days)
    for status in ("approved", "suspended", "approved"):
        call("set_case", case_id="P", status=status)
    clock.now = NOW
    lift()
    assert ok(call("get_case", case_id="C"))["status"] == "suspended"


def test_show_says_when_a_case_is_dated_in_the_future(tmp_path, start, clock):
    clock.now = datetime(2962, 1, 1, tzinfo=UTC)
    start(db := str(tmp_path / "cases.db")).approved()
    assert "gatekit lift-floor" in cli("show", "CONN-1", "--db", db).stdout


def test_a_completed_action_runs_no_real_work_for_a_cancelled_booking(start):
    office, moved = start(None).ready(), []
    office.engine.bind("move_booking", lambda booking_id, date: moved.append(date))
    ok(office.book())
    ok(office.sam.call("cancel_booking", booking_id="crew_bookings-1"))
    ok(office.sam.call("complete_action", action_id="CONN-1:install"))
    reply = office.sam.call("move_booking", booking_id="crew_bookings-1", date="2026-07-02")
    assert (code(reply), moved) == ("bad_transition", [])


def test_lifting_decides_nothing_so_new_evidence_stays_on_the_worklist(db, start, clock, closing):
    clock.advance(days=400)
    office = start(db).approved()
    ok(office.sam.call("add_document", filename="c.txt", text=certificate("CONN-1"), case_id="CONN-1"))
    clock.now = NOW
    assert lift_floors(db, [], OPERATOR, "The year was wrong.", clock=clock)["lifted"] == ["CONN-1"]
    items, _ = closing(Reader(db, clock=clock)).caseload.worklist("case_officer")
    assert [(item.kind, item.subject) for item in items] == [("decide", "CONN-1:site_safety")]
