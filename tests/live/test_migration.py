import copy

import pytest

from gatekit import LoadError
from gatekit.live.migration import migrate as migration
from gatekit.live.reader import Reader
from gatekit.live.storage.database import StoreError
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.live.office import FIELDS, WORKFLOW, code, dump, ok
from tests.support import data_of, workflow_from

WRITTEN = data_of(WORKFLOW.path)
FEE = {"decided_by": ["planning_officer"]}


def changed(**edits):
    """The workflow with values replaced, at paths such as `actions__install`. None removes one."""
    data = copy.deepcopy(WRITTEN)
    for path, value in edits.items():
        *parents, last = path.split("__")
        place = data
        for parent in parents:
            place = place.setdefault(parent, {})
        place.pop(last) if value is None else place.update({last: value})
    return workflow_from(data)


WITH_FEE = changed(conditions__fee=FEE, actions__install__requires=["fee", "site_safety", "easement"])
WITHOUT_EASEMENT = changed(conditions__easement=None, actions__install__requires=["site_safety"])


@pytest.fixture
def migrate(db, clock):
    def run(workflow, dry_run=False):
        plan = migration.migrate(db, workflow, Actor("ada", "migration"), dry_run=dry_run, clock=clock)
        assert verify(db)["problems"] == []
        return plan

    return run


def test_a_changed_workflow_is_refused_but_a_new_comment_is_not(db, start):
    start(db).approved()
    with pytest.raises(LoadError, match="gatekit migrate"):
        start(db, WITH_FEE)
    assert start(db, workflow_from(f"# Reviewed.\n{WORKFLOW.text}")).statuses()["install"] == "blocked"


def test_a_new_condition_closes_gates_and_halts_work(db, start, migrate):
    ok(start(db).ready().ready("CONN-2").approved("CONN-3").book("CONN-2"))
    before, planned = dump(db), migrate(WITH_FEE, dry_run=True)
    assert dump(db) == before
    assert planned["differences"] == ["changed action install", "added condition fee"]
    assert planned["closes"] == [
        {"action": "CONN-1:install", "status": "blocked", "blocked_by": ["CONN-1:fee"]},
        {"action": "CONN-2:install", "status": "halted", "blocked_by": ["CONN-2:fee"]},
    ]
    assert migrate(WITH_FEE) == planned | {"applied": True}
    office = start(db, WITH_FEE)
    event = office.engine.journal()[-1]
    assert (event["tool"], event["actor"], event["args"]["to"]) == ("migrate", "ada", WITH_FEE.digest)
    assert code(office.book()) == "blocked"
    ok(office.dana.call("set_condition", condition_id="CONN-1:fee", status="satisfied"))
    ok(office.book())
    assert not migrate(WITH_FEE)["applied"]


def test_a_removed_condition_opens_gates_stays_in_the_journal_and_comes_back_open(db, start, migrate):
    office = start(db).ready().ready("CONN-2")
    ok(office.dana.call("set_condition", condition_id="CONN-2:easement", status="open"))
    plan = migrate(WITHOUT_EASEMENT)
    assert [gate["action"] for gate in plan["opens"]] == ["CONN-2:install"]
    office = start(db, WITHOUT_EASEMENT)
    removal = office.engine.journal()[-1]["changes"][0]
    assert (removal["before"]["note"], removal["after"]) == ("Our own land.", None)
    assert office.statuses("CONN-2") == {"site_safety": "satisfied", "install": "ready"}
    assert len(migrate(WORKFLOW)["closes"]) == 2
    assert start(db).statuses()["easement"] == "open"


def test_a_running_engine_stops_and_a_reader_follows(db, start, migrate, closing, clock):
    office, reader = start(db).ready(), closing(Reader(db, clock=clock))
    assert reader.case("CONN-1")["blocked_by"] == []
    migrate(WITH_FEE)
    for _ in range(2):
        with pytest.raises(StoreError, match="has been migrated"):
            office.book()
    assert [blocker["kind"] for blocker in reader.case("CONN-1")["blocked_by"]] == ["fee"]


def test_work_that_is_running_during_a_migration_is_still_journalled(db, start, migrate):
    office = start(db).ready()
    office.engine.bind("book_crew", lambda **_: migrate(WITH_FEE)["applied"])
    assert ok(office.book()) is True
    assert (verify(db)["problems"], verify(db)["unfinished"]) == ([], [])


def test_a_new_condition_is_imposed_only_where_it_may_apply(db, start, migrate):
    start(db).approved().approved("CONN-2", FIELDS | {"landowner": "Crown"})
    optional = {"type": "integer", "optional": True}
    workflow = changed(
        conditions__fee=FEE | {"applies_if": "case.landowner == 'crown'"},
        conditions__survey=FEE | {"applies_if": "case.floors > 2"},
        case__fields__floors=optional,
    )
    statuses = {moved["id"]: moved["after"] for moved in migrate(workflow)["conditions"]}
    assert statuses == {"CONN-1:fee": "not_applicable", "CONN-2:fee": "open"} | {
        f"CONN-{n}:survey": "open" for n in "12"
    }
    assert migrate(WITH_FEE)["conditions"][0] == {
        "id": "CONN-1:fee",
        "before": "not_applicable",
        "after": "open",
        "reason": None,
    }


def test_a_stricter_check_reopens_what_was_accepted(db, start, migrate):
    start(db).ready()
    checks = [{"that": "doc.signed_by == 'M. Lindqvist'", "reason": "unsigned"}]
    [moved] = migrate(changed(conditions__site_safety__evidence__checks=checks))["conditions"]
    assert (moved["after"], moved["reason"]) == ("open", "unsigned")


def test_what_had_expired_stays_expired_though_no_call_had_noticed(db, start, migrate, clock):
    start(db).ready()
    clock.advance(days=400)
    longer = changed(conditions__site_safety__evidence__valid_until="doc.inspected_on + days(900)")
    assert migrate(longer)["opens"] == []
    assert start(db, longer).statuses()["site_safety"] == "expired"


def test_actions_come_and_go_and_keep_their_declared_order(db, start, migrate):
    start(db).approved()
    workflow = changed(actions={"survey": {"released_by": ["case_officer"]}, **WRITTEN["actions"]})
    assert [gate["action"] for gate in migrate(workflow)["opens"]] == ["CONN-1:survey"]
    assert list(start(db, workflow).statuses())[2:] == ["survey", "install"]
    migrate(WORKFLOW)
    assert "survey" not in start(db).statuses()


def test_values_are_converted_and_a_new_field_starts_empty(db, start, migrate):
    start(db, changed(case__fields__load={"type": "quantity", "unit": "kW"})).approved(fields=FIELDS | {"load": 600})
    workflow = changed(case__fields__load={"type": "quantity", "unit": "MW"}, case__fields__floors="integer")
    migrate(workflow)
    office = start(db, workflow)
    assert ok(office.sam.call("get_case", case_id="CONN-1"))["fields"] == FIELDS | {"load": 0.6, "floors": None}
    ok(office.dana.call("amend_case", case_id="CONN-1", fields={"site_name": "Depot"}))


def test_new_look_ups_cover_old_rows_and_old_calls(db, start, migrate):
    office = start(db).ready()
    ok(office.book())
    office.statuses()
    rule = {"says": "Look first.", "tools": ["add_case_note"], "that": "called('get_case', case_id=args.case_id)"}
    check = {"that": "count(crew_bookings, case_id=args.case_id) < 1", "message": "One each."}
    workflow = changed(tools__book_crew__checks=[check], rules__look_first=rule)
    migrate(workflow)
    office = start(db, workflow)
    assert code(office.book()) == "failed_check"
    notes = [who.call("add_case_note", case_id="CONN-1", text="Seen.") for who in (office.sam, office.dana)]
    assert list(map(code, notes)) == [None, "rule"]


def test_a_large_migration_is_several_events_in_one_transaction(db, start, migrate, monkeypatch, closing):
    monkeypatch.setattr(migration, "CHANGES_IN_AN_EVENT", 2)
    start(db).approved().approved("CONN-2").approved("CONN-3")
    migrate(WITH_FEE)
    reader = closing(Reader(db))
    assert [event["cases"] for event in reader.history(after=6)] == [["CONN-1", "CONN-2"], ["CONN-3"]]


REVIEWED = {"condition": {"transitions": [{"from": "waived", "to": "under_review"}]}}
LOSSES = {
    r"case field site_name is gone, but has values \(CONN-1\)": {"case__fields__site_name": None},
    "case field site_name has values that": {"case__fields__site_name": "integer"},
    "condition status under_review is gone": {"lifecycles": {}},
    "action install is gone, but has been released": {"actions": {"build": WRITTEN["actions"]["install"]}},
    "table crew_bookings is gone": {"tables": None, "tools": None, "rules": None, "actions__install__work": None},
    "crew_bookings field date has values": {
        "tables__crew_bookings__fields__date": "integer",
        "tools": None,
        "rules": None,
        "actions__install__work": None,
    },
    "crew_bookings field van is required": {"tables__crew_bookings__fields__van": "text", "tools": None},
    "the id that fee would have is already in use": {"conditions__fee": FEE},
    "but the database keeps new-connection": {"workflow": "another"},
    "cannot run with a rule unenforced": {"unenforced": {"gate": ["book_crew"]}},
}


def test_whatever_would_lose_data_is_refused_with_nothing_changed(db, start, migrate):
    office = start(db, changed(lifecycles=REVIEWED)).ready()
    ok(office.book())
    ok(office.dana.call("set_condition", condition_id="CONN-1:easement", status="under_review"))
    ok(
        office.dana.call(
            "add_condition", case_id="CONN-1", condition_id="CONN-1:fee", title="F", blocks="CONN-1:install"
        )
    )
    before = dump(db)
    for cause, edits in LOSSES.items():
        workflow = changed(**{"lifecycles": REVIEWED} | edits)
        with pytest.raises(LoadError, match=cause):
            migrate(workflow)
        assert dump(db) == before
