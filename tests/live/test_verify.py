import contextlib
import hashlib
import json
import os
import shutil

import pytest

from gatekit import Engine
from gatekit.live.reader import Reader
from gatekit.live.storage import schema
from gatekit.live.storage.database import Damaged, StoreError
from gatekit.live.storage.journal import GENESIS, link
from gatekit.live.verify import verify
from gatekit.model.problems import Fault
from tests.live.office import WORKFLOW, Office, dump, ok, sql


@pytest.fixture
def office(db, start):
    office = start(db).ready()
    ok(office.book(key="k"))
    ok(office.sam.file("letter.txt", data=b"Dear Sir\r\n", case_id="CONN-1")[0])
    return office


def replacing(table, column, old, new):
    return f"UPDATE gatekit_{table} SET {column} = replace({column}, '{old}', '{new}')"


TAMPERING = {
    "Event 3 does not match its hash": replacing("events", "event", '"sam"', '"eve"') + " WHERE seq = 3",
    "Event 2 is missing": "DELETE FROM gatekit_events WHERE seq = 2",
    "Events 1 to 3 are missing": "DELETE FROM gatekit_events WHERE seq < 4",
    "Event 4 is stored in place 3": "UPDATE gatekit_events SET event = "
    "(SELECT event FROM gatekit_events WHERE seq = 4) WHERE seq = 3",
    "Event 5 cannot be read": "UPDATE gatekit_events SET event = '[' WHERE seq = 5",
    "Event 6 cannot be read": "UPDATE gatekit_events SET event = '{}' WHERE seq = 6",
    "documents-2 was made by no event": "DELETE FROM gatekit_events WHERE seq = 7",
    "CONN-1:easement disagrees": replacing("rows", "body", "waived", "satisfied"),
    "CONN-1:install disagrees": "UPDATE gatekit_rows SET body = 'null' WHERE tbl = 'actions'",
    "crew_bookings-1 disagrees": "UPDATE gatekit_rows SET case_id = 'CONN-2' WHERE tbl = 'crew_bookings'",
    "CONN-1:site_safety is missing": "DELETE FROM gatekit_rows WHERE id = 'CONN-1:site_safety'",
    "gatekit_lookups disagrees": "DELETE FROM gatekit_lookups WHERE id = 'crew_bookings-1'",
    "gatekit_marks disagrees": "DELETE FROM gatekit_marks WHERE mark = 'key k'",
    "numbers the rows of documents": "UPDATE gatekit_counters SET taken = 1",
    "documents-2 is missing": "DELETE FROM gatekit_originals",
    "documents-2 is not what was filed": "UPDATE gatekit_originals SET data = 'Dear Madam'",
    "stored workflow is missing, or does not match": replacing(
        "workflows", "source", "four_eyes: true", "four_eyes: no"
    ),
    "The table gatekit_tokens is missing": "DROP TABLE gatekit_tokens",
    "gatekit_meta has lost": "DELETE FROM gatekit_meta",
    "row documents-1 is out of order": "UPDATE gatekit_rows SET n = DEFAULT WHERE id = 'documents-1'",
    "The table gatekit_events is missing": "DROP TABLE gatekit_events",
    "CONN-1:site_safety disagrees": replacing("rows", "body", "status", "state"),
}


@pytest.mark.parametrize(
    ("db", "problem"),
    [
        pytest.param(db, problem, marks=[pytest.mark.soak] if db == "postgres" and number % 4 else [])
        for number, problem in enumerate(TAMPERING)
        for db in ("sqlite", "postgres")
    ],
    indirect=["db"],
)
def test_verify_finds_it(db, office, problem):
    sql(db, TAMPERING[problem] if db.startswith("postgresql") else TAMPERING[problem].replace("DEFAULT", "99"))
    verdict = verify(db)
    assert not verdict["ok"]
    assert problem in "\n".join(verdict["problems"])


def test_the_chain_can_be_checked_with_nothing_but_sha256_and_json(db, office):
    digest = "0" * 64
    for seq, text, stored in sql(db, "SELECT seq, event, hash FROM gatekit_events ORDER BY seq"):
        digest = hashlib.sha256((digest + text).encode()).hexdigest()
        assert (stored, json.loads(text)["seq"]) == (digest, seq)
        assert json.loads(text)["workflow"] == office.engine._workflow.digest
    before = dump(db)
    assert verify(db) == {"ok": True, "events": 7, "rows": 7, "digest": f"7:{digest}", "unfinished": [], "problems": []}
    assert dump(db) == before


def test_only_a_kept_digest_shows_that_the_journal_was_cut_short(db, office):
    earlier = verify(db)["digest"]
    office.sam.call("list_cases")
    latest = verify(db, earlier)
    assert latest["ok"]
    sql(db, "DELETE FROM gatekit_events WHERE seq = 8")
    assert verify(db)["ok"]
    problem = "The digest was taken at event 8, but the journal now ends at event 7."
    assert verify(db, latest["digest"])["problems"] == [problem]


def test_only_a_kept_digest_shows_that_the_whole_chain_was_rewritten(db, office):
    kept, digest = verify(db)["digest"], GENESIS
    for seq, text in sql(db, "SELECT seq, event FROM gatekit_events ORDER BY seq"):
        text = text.replace('"actor":"dana"', '"actor":"eve"')
        digest = link(digest, text)
        sql(db, "UPDATE gatekit_events SET event = ?, hash = ? WHERE seq = ?", text, digest, seq)
    assert verify(db)["ok"]
    assert "has been rewritten" in verify(db, kept)["problems"][0]
    with pytest.raises(Fault, match="is not a digest"):
        verify(db, kept[:-1])


@pytest.mark.parametrize(
    "problem", ["CONN-1:site_safety is missing", "CONN-1:install disagrees", "CONN-1:site_safety disagrees"]
)
def test_a_damaged_case_stops_a_call_and_opens_no_gate(db, office, start, problem):
    sql(db, TAMPERING[problem])
    with pytest.raises(StoreError, match="gatekit verify"):
        start(db).book()


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_no_value_in_any_column_passes_for_a_bug_or_an_outage(db, office, tmp_path):
    office.engine.close()
    tables = sorted(schema.TABLES - {"gatekit_tokens"})
    edits = [f"DROP TABLE {table}" for table in tables] + [
        f"UPDATE OR IGNORE {table} SET {column} = {value}"
        for table in tables
        for (column,) in sql(db, "SELECT name FROM pragma_table_info(?) WHERE NOT (pk AND type = 'INTEGER')", table)
        for value in ("x'ff00'", "CAST(x'ff41' AS TEXT)")
    ]
    for number, edit in enumerate(edits):
        sql(copy := shutil.copy(db, tmp_path / f"{number}.db"), edit)
        assert not verify(copy)["ok"], edit
        with contextlib.suppress(Damaged), Engine(WORKFLOW, db=copy) as engine:
            Office(engine).sam.call("add_document", filename="a.txt", text="a")


@pytest.mark.parametrize("db", ["sqlite"], indirect=True)
def test_a_file_that_was_cut_short_does_not_verify(db, office):
    office.engine.close()
    os.truncate(db, 20_000)
    assert "too damaged to check any further" in verify(db)["problems"][-1]


def test_a_refusal_that_was_edited_into_a_success_is_not_shown(db, office, closing):
    office.sam.call("get_case", case_id="CONN-9")
    sql(db, replacing("events", "event", '"ok":false', '"ok":true'))
    with pytest.raises(Damaged, match="gatekit verify"):
        list(closing(Reader(db)).history())


def test_a_changed_original_is_not_handed_out(db, office, closing):
    sql(db, TAMPERING["documents-2 is not what was filed"])
    with pytest.raises(StoreError, match="missing or changed"):
        closing(Reader(db)).original("documents-2")
