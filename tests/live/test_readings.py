"""A document is read once, and the reading is stored with it."""

import pytest

import gatekit
from gatekit.evidence import facts, rereading
from gatekit.live.migration.migrate import migrate
from gatekit.model.expressions import Actor
from tests.evidence.made import FACTS, LINES, TEXT, WORKFLOW, mail, pdf, write_lines
from tests.support import workflow_from


@pytest.fixture
def path(tmp_path):
    with gatekit.Engine(WORKFLOW, db=tmp_path / "cases.db") as engine:
        fields = {"site_name": "Depot", "landowner": "Ash Ltd"}
        assert engine.actor("dana", "planning_officer").call("open_case", case_id="CONN-0912", fields=fields)["ok"]
    return tmp_path / "cases.db"


def sam(engine):
    return engine.actor("sam", "case_officer")


def reviewed(engine, document="documents-1"):
    reply = sam(engine).call("review_evidence", condition_id="CONN-0912:site_safety", evidence=[document])
    return reply["result"]["documents"][0]


def test_a_later_finder_changes_no_fact(path, monkeypatch):
    with gatekit.Engine(WORKFLOW, db=path) as engine:
        sam(engine).file("a.pdf", data=pdf(), case_id="CONN-0912")
    monkeypatch.setattr("gatekit.evidence.finder.find.find", None)
    monkeypatch.setattr("gatekit.evidence.first_release.find", None)
    with gatekit.Engine(WORKFLOW, db=path) as engine:
        assert reviewed(engine)["facts"] == FACTS


def test_a_caller_can_neither_give_nor_see_a_reading(path):
    with gatekit.Engine(WORKFLOW, db=path) as engine:
        call = sam(engine).call
        assert call("add_document", filename="a", text="a", reading={"facts": FACTS})["error"]["code"] == "invalid_call"
        replies = [call("add_document", filename="a", text=TEXT), call("read_document", document_id="documents-1")]
    columns = {"id", "case_id", "filename", "added_by"}
    assert [set(each["result"]) for each in replies] == [columns, columns | {"text"}]


def test_pictures_are_filed_unread_pass_nothing_and_differ_by_their_bytes(path):
    attached = {"a.jpg": b"\xff\xd8\xff1", "b.jpg": b"\xff\xd8\xff2"}
    with gatekit.Engine(WORKFLOW, db=path) as engine:
        replies = sam(engine).file("m.eml", data=mail(**attached).as_bytes(), case_id="CONN-0912")
        assert ["unread" in each["result"] for each in replies] == [False, True, True]
        assert reviewed(engine, "documents-2")["reasons"] == ["incomplete_evidence"]
        rows = [
            change["after"]
            for event in engine.journal()
            for change in event["changes"]
            if change["table"] == "documents"
        ]
    assert len({facts.reading_of(WORKFLOW, row).fingerprint for row in rows}) == 3


def test_a_document_of_the_first_release_is_judged_from_its_text_as_it_was():
    text = TEXT.replace("9th Jun 2026", "09/06/26")
    assert facts.reading_of(WORKFLOW, {"text": text}).facts == FACTS | {"inspected_on": None}


def test_migrating_reads_again_only_the_fields_that_changed(path, monkeypatch):
    data = pdf(lambda canvas: write_lines(canvas, [line.replace("Result", "Verdict") for line in LINES]))
    with gatekit.Engine(WORKFLOW, db=path) as engine:
        sam(engine).file("a.pdf", data=data, case_id="CONN-0912")
        assert reviewed(engine)["facts"]["result"] is None
    find = rereading.find

    def later_finder(*args):
        found = find(*args)
        return found | {"facts": found["facts"] | {"signed_by": "Somebody else"}}

    monkeypatch.setattr(rereading, "find", later_finder)
    changed = workflow_from(WORKFLOW.text.replace("[Result, Outcome]", "[Result, Verdict]"))
    migrate(path, changed, Actor("admin", "migration"), dry_run=False)
    with gatekit.Engine(changed, db=path) as engine:
        assert reviewed(engine)["facts"] == FACTS
