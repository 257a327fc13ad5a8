"""Databases that cannot be used, and the one that every release must be able to."""

import hashlib
import shutil
import sqlite3
from datetime import timedelta

import pytest

import gatekit
from gatekit import LoadError
from gatekit.live.reader import Reader
from gatekit.live.storage import schema
from gatekit.live.storage.database import StoreError
from gatekit.live.tokens import Tokens
from gatekit.live.verify import verify
from tests.live.office import WORKFLOW, code, dump, ok, sql
from tests.postgres import PASSWORD
from tests.support import NOW, ROOT, Clock

FIXTURE = ROOT / "tests" / "fixtures" / "database-v1"
OPENERS = (lambda db: gatekit.Engine(WORKFLOW, db=db), Reader, Tokens, verify)


def test_a_newer_schema_is_refused_untouched(db, start):
    start(db).approved().engine.close()
    sql(db, "UPDATE gatekit_meta SET value = '2' WHERE name = 'schema_version'")
    before = dump(db)
    for opener in OPENERS:
        with pytest.raises(LoadError, match="schema version 2, which is newer"):
            opener(db)
    assert dump(db) == before


def test_somebody_elses_file_is_refused_untouched(tmp_path, closing):
    (tmp_path / "notes.txt").write_text("Not a database. " * 100)
    closing(sqlite3.connect(tmp_path / "shop.db")).execute("CREATE TABLE orders (id)")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for name, cause in (("notes.txt", "not a database"), ("shop.db", "not gatekit's"), ("", "is a folder")):
        for opener in OPENERS:
            with pytest.raises(LoadError, match=cause):
                opener(tmp_path / name)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_looking_never_makes_a_database(db, tmp_path):
    for opener in OPENERS[1:] * 2:
        with pytest.raises(LoadError, match="The first call"):
            opener(db)
    assert list(tmp_path.iterdir()) == []


def test_a_path_is_only_a_path_and_outlasts_a_change_of_folder(tmp_path, start, monkeypatch):
    monkeypatch.chdir(tmp_path)
    office = start(name := "Łódź 100%?mode=memory#1.db").approved()
    office.engine.close()
    monkeypatch.chdir(ROOT)
    office.approved("CONN-2")
    assert verify(tmp_path / name)["events"] == 4


@pytest.mark.parametrize(
    "db",
    [
        "postgresql://dana:hunter2@hunter2@127.0.0.1/cases",
        "postgresql://dana:hunter2/hunter2@127.0.0.1/cases",
        "postgresql://dana:hunter2%zz@127.0.0.1/cases",
        "postgresql://127.0.0.1:hunter2",
        "postgresql://127.0.0.1/cases?password=x&hunter2=1",
        "postgresql+psycopg://dana:hunter2@127.0.0.1/cases",
        "postgresql:/dana:hunter2@127.0.0.1/cases",
        "host=127.0.0.1 password=hunter2",
        ":memory:",
        "",
    ],
)
def test_a_name_that_cannot_be_used_is_not_quoted_and_makes_no_file(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(LoadError, match="postgresql://") as raised:
        gatekit.Engine(WORKFLOW, db=db)
    assert "hunter2" not in str(raised.value)
    assert list(tmp_path.iterdir()) == []


def test_no_message_has_the_password(postgres, postgres_url):
    with pytest.raises(StoreError, match="password authentication failed") as wrong:
        gatekit.Engine(WORKFLOW, db=postgres.url(password="hunter2"))
    with pytest.raises(LoadError, match="is empty") as right:
        Reader(f"{postgres_url}&password={PASSWORD}")
    assert "hunter2" not in str(wrong.value)
    assert PASSWORD not in str(right.value)


def test_look_ups_that_another_release_built_are_built_again(db, start, monkeypatch):
    office = start(db).ready()
    assert [code(office.book()) for _ in range(3)] == [None] * 3
    sql(db, "DELETE FROM gatekit_lookups")
    monkeypatch.setattr(schema, "RELEASE", "99.0")
    assert code(start(db).book()) == "failed_check"
    assert verify(db)["ok"]


def test_the_version_1_database_opens_whole(tmp_path, closing):
    """The fixture is never made again. If this fails, the release has broken its users' databases."""
    db, clock = shutil.copy(FIXTURE / "cases.sqlite", tmp_path), Clock(NOW + timedelta(1))
    verdict = verify(db, (FIXTURE / "digest.txt").read_text())
    assert (verdict["problems"], verdict["events"], verdict["unfinished"]) == ([], 36, [12])
    reader = closing(Reader(db, clock=clock))
    assert [(case["id"], case["actions"][0]["status"]) for case in reader.every_case()] == [
        ("CONN-1", "halted"),
        ("PA/2018/852", "blocked"),
    ]
    assert [event["seq"] for event in reader.history("CONN-1")] == [1, 2, 3, 4, 5, 9, 10, 12, 13, *range(14, 37)]
    assert reader.original("documents-2") == ("deed.txt", "Deed of easement\r\nGrantor: Zoë\r\n".encode("utf-16"))
    [token] = closing(Tokens(db)).all()
    assert (token.actor, dump(db)["tokens"][0][1]) == ("dana", hashlib.sha256(b"gk_fixture").hexdigest())
    engine = closing(gatekit.Engine(gatekit.load_workflow(FIXTURE / "workflow.yaml"), db=db, clock=clock))
    sam, dana = engine.actor("sam", "case_officer"), engine.actor("dana", "planning_officer")
    booking = {"case_id": "CONN-1", "date": "2026-07-01"}
    assert ok(sam.call_once("first", "book_crew", **booking)) == {"crew": 7}
    assert code(sam.call_once("second", "book_crew", **booking)) == "unfinished"
    ok(dana.call("set_condition", condition_id="CONN-1:fee", status="satisfied"))
    assert ok(sam.call("book_crew", **booking))["id"] == "crew_bookings-3"
    assert code(sam.call("book_crew", **booking)) == "failed_check"
    assert verify(db, verdict["digest"])["problems"] == []
