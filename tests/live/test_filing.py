"""Several documents are filed together or not at all, and a key stands for them all."""

import json
import shutil

import pytest

import gatekit
from gatekit.evidence.files import Document
from gatekit.live.reader import Reader
from gatekit.live.storage.database import StoreError
from gatekit.live.storage.journal import Journal
from gatekit.live.verify import verify
from tests.evidence.made import mail
from tests.live.office import Office, code, dump, ok, sql
from tests.support import NOW, ROOT, workflow_from

RELEASED = ROOT / "tests" / "fixtures" / "keys-v1"
WORKFLOW = gatekit.load_workflow(RELEASED / "workflow.yaml")


def file(caller, names, key=None, case_id=None):
    papers = [Document(f"{name}.txt", f"Paper {name}", f"Paper {name}".encode()) for name in names.split()]
    return caller._file(papers, case_id, key)


def email(*names):
    return mail(**{f"{name}.txt": f"Paper {name}".encode() for name in names}).as_bytes()


def test_an_email_is_filed_at_one_reading_of_the_clock(any_db, closing):
    office = Office(closing(gatekit.Engine(WORKFLOW, db=any_db, clock=[NOW].pop)))
    replies = office.sam.file("m.eml", data=email("a", "b"))
    assert [ok(reply)["id"] for reply in replies] == ["documents-1", "documents-2", "documents-3"]
    assert [event["seq"] for event in office.engine.journal()] == [1, 2, 3]
    if any_db:
        assert closing(Reader(any_db)).original("documents-3") == ("b.txt", b"Paper b")
        assert verify(any_db)["problems"] == []


def test_a_refused_attachment_keeps_nothing_but_its_refusal(any_db, start):
    office = start(any_db, WORKFLOW)
    [reply] = office.sam.file("m.eml", data=email("a", "draft", "c"))
    message = "Drafts are not filed. 'draft.txt' was refused, so none of the 4 documents was filed."
    assert reply["error"] == {"code": "rule", "message": message}
    assert [(event["seq"], event["ok"], event["changes"]) for event in office.engine.journal()] == [(1, False, [])]
    assert any_db is None or dump(any_db)["originals"] == []
    assert ok(file(office.sam, "a")[0])["id"] == "documents-1"
    assert any_db is None or verify(any_db)["ok"]


def test_a_rule_sees_the_documents_before_it_in_the_same_filing(any_db, start):
    once = "count(documents, filename=row.filename) == 0"
    office = start(any_db, workflow_from(WORKFLOW.text.replace("row.filename != 'draft.txt'", once)))
    assert list(map(code, file(office.sam, "a b a"))) == ["rule"]
    assert list(map(code, file(office.sam, "a b"))) == [None, None]


def test_a_database_that_fails_at_the_last_document_keeps_none(db, start, monkeypatch):
    office, append = start(db, WORKFLOW), Journal.append

    def failing(journal, event):
        if event["seq"] == 3:
            raise StoreError("disk is full")
        append(journal, event)

    before = dump(db)
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "append", failing)
        with pytest.raises(StoreError):
            file(office.sam, "a b c", "k")
    assert dump(db) == before
    assert [ok(reply)["id"] for reply in file(office.sam, "a b c", "k")] == [f"documents-{n}" for n in (1, 2, 3)]


@pytest.mark.parametrize("names", ["a", "a b", "draft", "a draft", "draft a"])
def test_a_key_stands_for_the_whole_set(any_db, start, names):
    office = start(any_db, WORKFLOW)
    first, journal = file(office.sam, names, "k"), office.engine.journal()
    office = start(any_db, WORKFLOW) if any_db else office
    for other in {f"{names} c", "a", "b", "draft", "b a", "a c", "c draft"} - {names}:
        assert list(map(code, file(office.sam, other, "k"))) == ["invalid_call"], other
    assert list(map(code, file(office.dana, names, "k") + file(office.sam, names, "k", "C-1"))) == ["invalid_call"] * 2
    assert code(office.sam.call_once("k", "add_document", **journal[0]["args"])) == "invalid_call"
    assert file(office.sam, names, "k") == first
    assert office.engine.journal() == journal


def test_the_bytes_decide_whether_a_file_is_the_same(start):
    sam = start(None, WORKFLOW).sam
    first = file(sam, "a", "k")
    assert sam._file([Document("a.txt", "Read better", b"Paper a")], None, "k") == first
    assert code(sam._file([Document("a.txt", "Paper a", b"Paper a\n")], None, "k")[0]) == "invalid_call"


def test_keys_that_the_first_release_stored_replay_and_take_no_more_files(db, start, tmp_path):
    released = shutil.copy(RELEASED / "cases.sqlite", tmp_path / "cases.db")
    office = start(db, WORKFLOW)
    for table in ("events", "marks") if db.startswith("postgresql") else ():
        for row in dump(released)[table]:
            sql(db, f"INSERT INTO gatekit_{table} VALUES ({', '.join('?' * len(row))})", *row)
    answers = json.loads((RELEASED / "answers.json").read_text())
    for key, names in {"one": "a", "three": "a b c", "refused": "a draft c"}.items():
        assert file(office.sam, names, key) == answers[key]
    for key, names in [("one", "a b"), ("three", "a b"), ("three", "a b c d"), ("three", "a c b"), ("refused", "a")]:
        assert list(map(code, file(office.sam, names, key))) == ["invalid_call"]
    assert len(office.engine.journal()) == 6


def test_bound_work_runs_for_each_document_once_all_are_kept(any_db, start):
    office, seen = start(any_db, WORKFLOW), []

    def archive(filename, **_):
        seen.append((filename, sum("original" in event for event in office.engine.journal())))
        if filename == "b.txt":
            raise ConnectionError("the archive is down")
        return f"shelved {filename}"

    office.engine.bind("add_document", archive)
    assert (list(map(code, file(office.sam, "a draft"))), seen) == (["rule"], [])
    replies = file(office.sam, "a b c", "k")
    assert list(map(code, replies)) == [None, "work_failed", None]
    assert (replies[2]["result"], replies[2]["recorded"]["id"]) == ("shelved c.txt", "documents-3")
    assert file(office.sam, "a b c", "k") == replies
    assert seen == [("a.txt", 3), ("b.txt", 3), ("c.txt", 3)]
    assert office.engine.unfinished() == []
    assert any_db is None or verify(any_db)["ok"]
