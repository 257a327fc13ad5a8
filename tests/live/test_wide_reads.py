"""Calls and dry runs that read the whole caseload hold nobody up, and do not swell the journal."""

import hashlib
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import gatekit
from gatekit.core import views
from gatekit.live import engine
from gatekit.live.caseload.updating import Updater
from gatekit.live.migration.migrate import migrate
from gatekit.live.reader import Reader
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.live.office import FIELDS, WORKFLOW, code, dump, lock_held, ok


def ids(reply):
    return [case["id"] for case in ok(reply)]


def test_list_cases_is_paged_on_request(start, any_db):
    office = start(any_db).approved("Z-1").approved("A-2")
    ok(office.dana.call("open_case", case_id="M-3", fields=FIELDS))
    office.approved("B-4")
    assert ids(office.sam.call("list_cases")) == ["Z-1", "A-2", "M-3", "B-4"]
    assert ids(office.sam.call("list_cases", limit=2)) == ["Z-1", "A-2"]
    assert ids(office.sam.call("list_cases", limit=1, after="A-2", status="approved")) == ["B-4"]
    assert ids(office.sam.call("list_cases", after="B-4")) == []
    assert {code(office.sam.call("list_cases", **bad)) for bad in ({"limit": 0}, {"after": "Q-9"})} == {"invalid_call"}


def test_a_write_goes_through_while_cases_are_listed(start, db, monkeypatch):
    office, summary = start(db).approved(), views.case_summary

    def write_meanwhile(view, case):
        monkeypatch.setattr(views, "case_summary", summary)
        with ThreadPoolExecutor(1) as pool:
            pool.submit(office.approved, "CONN-2").result(timeout=20)
        return summary(view, case)

    monkeypatch.setattr(views, "case_summary", write_meanwhile)
    assert ids(office.sam.call("list_cases")) == ["CONN-1"]
    assert [event["tool"] for event in office.engine.journal()[2:]] == ["open_case", "set_case", "list_cases"]
    assert verify(db)["ok"]


@pytest.mark.parametrize("key", [None, "k"])
def test_a_large_result_of_a_read_is_journalled_only_for_a_key(start, any_db, key):
    office = start(any_db)
    ok(office.sam.call("add_document", filename="long.txt", text="word " * 5000))
    result = ok(office.sam.call_once(key, "read_document", document_id="documents-1"))
    event, data = office.engine.journal()[-1], json.dumps(result, separators=(",", ":")).encode()
    if key:
        assert event["result"] == result == ok(office.sam.call_once(key, "read_document", document_id="documents-1"))
    else:
        assert event["result"] is None
        assert event["result_left_out"] == {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()}
    assert len(result["text"]) == 25_000


def test_a_dry_run_needs_no_lock_and_says_what_the_real_one_does(start, db, clock, tmp_path):
    start(db).ready().approved("CONN-2")
    (path := tmp_path / "new.yaml").write_text(WORKFLOW.text.replace("days(365)", "days(1)"))
    changed, actor, before = gatekit.load_workflow(path), Actor("root", "migration"), dump(db)
    with lock_held(db):
        tried = migrate(db, changed, actor, dry_run=True, clock=clock)
    assert dump(db) == before
    assert [each["action"] for each in tried["closes"]] == ["CONN-1:install"]
    assert migrate(db, changed, actor, dry_run=False, clock=clock) == tried | {"applied": True}


def test_an_engine_that_wrote_in_bulk_leaves_the_index_up_to_date(start, db, clock, closing, monkeypatch):
    monkeypatch.setattr(engine, "_BULK_EVENTS", 5)
    start(db).ready().engine.close()
    monkeypatch.delattr(Updater, "_step")
    assert closing(Reader(db, clock=clock)).caseload.counts().views["ready"] == 1
