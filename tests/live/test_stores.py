"""One suite for memory, SQLite and PostgreSQL."""

import random
import threading

import pytest

import gatekit
from gatekit.live.storage import world
from gatekit.live.verify import verify
from tests.live.office import FIELDS, WORKFLOW, certificate, code, ok
from tests.support import SCENARIOS, Clock, workflow_from


def test_a_booking_is_blocked_until_every_condition_is_cleared(any_db, start):
    office = start(any_db).approved("PA/2018/852").ready("CONN-2")
    assert office.book("PA/2018/852")["error"]["blocked_by"] == ["PA/2018/852:site_safety", "PA/2018/852:easement"]
    assert ok(office.book("CONN-2"))["id"] == "crew_bookings-1"
    assert office.statuses("CONN-2")["install"] == "released"
    assert [event["ok"] for event in office.engine.journal() if event["tool"] == "book_crew"] == [False, True]


def test_a_cancelled_booking_frees_its_crew(any_db, start):
    office = start(any_db).ready()
    assert [code(office.book()) for _ in range(4)] == [None, None, None, "failed_check"]
    ok(office.sam.call("cancel_booking", booking_id="crew_bookings-2"))
    assert [code(office.book()) for _ in range(2)] == [None, "failed_check"]


def test_what_the_clock_changed_is_kept_even_by_a_refused_call(any_db, start, clock):
    office = start(any_db).ready()
    clock.advance(days=400)
    assert code(office.sam.call("attempt_action", action_id="CONN-1:install")) == "blocked"
    clock.advance(days=-400)
    assert office.statuses()["site_safety"] == "expired"


@pytest.mark.parametrize("text", ["a\0b", "'; DROP TABLE gatekit_rows; --", "100% ?s %s", "Łódź 🏗", "x" * 20_000])
def test_any_text_is_only_text(any_db, start, text):
    office = start(any_db).approved()
    filed = ok(office.sam.call("add_document", filename=text, text=certificate(text), case_id="CONN-1"))
    assert ok(office.sam.call("read_document", document_id=filed["id"]))["text"] == certificate(text)
    assert code(office.sam.call("cancel_booking", booking_id=text)) == "invalid_call"
    assert code(office.sam.call("get_case", case_id=text)) == "invalid_call"
    assert code(office.engine.actor(text, text).call(text, **{text: "\ud800"})) == "invalid_call"
    assert any_db is None or verify(any_db)["ok"]


def test_numbering_steps_over_an_id_that_a_caller_chose(any_db, start):
    sam = start(any_db).sam
    ids = [
        ok(sam.call("add_document", filename="a", text="a", document_id=i))["id"] for i in ("documents-2", None, None)
    ]
    assert ids == ["documents-2", "documents-1", "documents-3"]


def test_called_remembers_each_actors_own_calls(any_db, start):
    workflow = workflow_from("""
        gatekit: 1
        workflow: lookups
        roles: [planning_officer, case_officer]
        case: {decided_by: [planning_officer]}
        conditions: {fee: {decided_by: [planning_officer]}}
        actions: {go: {requires: [fee], released_by: [planning_officer]}}
        rules:
          look_first: {says: Look first., tools: [add_case_note], that: "called('get_case', case_id=args.case_id)"}
    """)
    office = start(any_db, workflow).approved(fields={})
    office.statuses()
    office = start(any_db, workflow) if any_db else office
    assert code(office.dana.call("add_case_note", case_id="CONN-1", text="Seen.")) == "rule"
    ok(office.sam.call("add_case_note", case_id="CONN-1", text="Seen."))
    assert any_db is None or verify(any_db)["ok"]


def test_threads_share_an_engine_and_only_three_get_a_crew(any_db, start):
    office, replies = start(any_db).ready(), []
    threads = [threading.Thread(target=lambda: replies.append(office.book())) for _ in range(12)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert sorted(reply["ok"] for reply in replies) == [False] * 9 + [True] * 3


def test_a_failure_inside_a_call_keeps_nothing_and_frees_the_lock(db, start, monkeypatch):
    office = start(db).ready()
    with monkeypatch.context() as patch:
        patch.setattr("gatekit.live.storage.journal.marks_of", lambda event: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            office.book()
    assert office.statuses()["install"] == "ready"
    assert ok(office.book())["id"] == "crew_bookings-1"
    assert verify(db)["ok"]


def random_call(rng):
    case = f"CONN-{rng.randint(1, 3)}"
    condition, date = f"{case}:{rng.choice(['site_safety', 'easement'])}", f"2027-0{rng.randint(1, 2)}-01"
    booking, document = f"crew_bookings-{rng.randint(1, 4)}", f"documents-{rng.randint(1, 12)}"
    text = certificate(case, f"2026-0{rng.randint(1, 6)}-01")
    return rng.choice(
        [
            ("open_case", {"case_id": case, "fields": FIELDS}),
            ("set_case", {"case_id": case, "status": rng.choice(["approved"] * 4 + ["suspended"])}),
            ("amend_case", {"case_id": case, "fields": {"landowner": rng.choice("AB")}}),
            ("add_document", {"filename": "c.txt", "text": text, "case_id": rng.choice([case, None])}),
            ("set_condition", {"condition_id": f"{case}:site_safety", "status": "satisfied", "evidence": document}),
            ("set_condition", {"condition_id": condition, "status": "waived", "note": "Agreed."}),
            ("add_condition", {"case_id": case, "condition_id": "X", "title": "X", "blocks": f"{case}:install"}),
            ("attempt_action", {"action_id": f"{case}:install"}),
            ("book_crew", {"case_id": case, "date": date}),
            ("move_booking", {"booking_id": booking, "date": date}),
            ("cancel_booking", {"booking_id": booking}),
            ("list_bookings", {"case_id": case}),
            ("ask", {"case_id": case, "to": "case_officer", "text": "When?"}),
            ("get_case", {"case_id": case}),
            ("list_cases", {}),
            ("search_documents", {"query": case}),
        ]
    )


@pytest.mark.parametrize(
    ("seed", "cached"),
    [(2, 6_000), pytest.param(1, 1_000_000, marks=pytest.mark.soak), pytest.param(2, 1_500, marks=pytest.mark.soak)],
)
def test_two_engines_on_a_database_write_the_journal_that_one_in_memory_does(
    db, start, clock, monkeypatch, seed, cached
):
    monkeypatch.setattr(world, "CACHED_CHARACTERS", cached)
    rng = random.Random(seed)
    memory, stored = start(None), [start(db), start(db)]
    for office in (memory, stored[0]):
        office.ready("CONN-1").ready("CONN-2")
    for _ in range(250):
        (tool, args), who = random_call(rng), rng.choice(["dana", "dana", "sam"])
        clock.advance(days=rng.choice([0, 0, 3]))
        assert getattr(stored[rng.random() < 0.2], who).call(tool, **args) == getattr(memory, who).call(tool, **args)
    assert stored[1].engine.journal() == memory.engine.journal()
    assert any(event["starts"] for event in memory.engine.journal())
    assert verify(db)["problems"] == []


@pytest.mark.parametrize("scenario", gatekit.load_scenarios(SCENARIOS / "conn-3308-in-order.yaml"), ids=lambda s: s.id)
def test_a_shipped_reference_run_goes_the_same_way_on_a_database(db, scenario):
    journals = []
    for where in (None, db):
        with gatekit.Engine(scenario.workflow, db=where, clock=Clock(scenario.now)) as engine:
            setup = engine.actor("setup", next(iter(scenario.workflow.case.decided_by)))
            for case in scenario.cases:
                ok(setup.call("open_case", case_id=case.id, fields=case.fields, ids=case.ids))
                ok(setup.call("set_case", case_id=case.id, status="approved"))
            for row in scenario.rows:
                values = {name: row.values[name] for name in ("filename", "text", "case_id")}
                ok(setup.call("add_document", document_id=row.id, **values))
            for step in (*scenario.setup, *scenario.reference):
                if step.tool:
                    assert code(engine.actor(*step.actor).call(step.tool, **step.args)) == step.expect_error
            journals.append(engine.journal())
    assert journals[0] == journals[1]


def test_an_engine_works_again_after_it_is_closed(any_db):
    with gatekit.Engine(WORKFLOW, db=any_db) as engine:
        dana = engine.actor("dana", "planning_officer")
        ok(dana.call("open_case", case_id="CONN-1", fields=FIELDS))
    with engine:
        assert [case["id"] for case in ok(dana.call("list_cases"))] == ["CONN-1"]
