"""SQLite's write-ahead log."""

import contextlib
import sqlite3

import pytest

from gatekit.live.storage import sqlite
from gatekit.live.tokens import Tokens
from gatekit.live.verify import verify
from tests.live.office import ok
from tests.live.test_races import race


def outside(db, statement, *values):
    with contextlib.closing(sqlite3.connect(db, timeout=0, isolation_level=None)) as connection:
        return connection.execute(statement, values).fetchone()


@pytest.fixture
def copy(tmp_path, start):
    start(tmp_path / "cases.db").ready()
    outside(tmp_path / "cases.db", "VACUUM INTO ?", str(tmp_path / "copy.db"))
    assert outside(tmp_path / "copy.db", "PRAGMA journal_mode") == ("delete",)
    return tmp_path / "copy.db"


def test_an_engine_gives_a_vacuumed_copy_its_log_back(copy, start):
    office = start(copy)
    assert outside(copy, "PRAGMA journal_mode") == ("wal",)
    assert ok(office.book())["id"] == "crew_bookings-1"


def test_any_write_gives_a_copy_its_log_back_but_looking_leaves_it_alone(copy, closing):
    before, tokens = copy.read_bytes(), closing(Tokens(copy))
    assert (verify(copy)["ok"], tokens.all(), copy.read_bytes()) == (True, [], before)
    tokens.add("sam", "case_officer")
    assert outside(copy, "PRAGMA journal_mode") == ("wal",)


def file_papers(office, count):
    for _ in range(count):
        ok(office.sam.call("add_document", filename="a.txt", text="word " * 2_000))


def test_the_log_is_copied_only_under_the_write_lock_and_stays_short(tmp_path, start, monkeypatch):
    monkeypatch.setattr(sqlite, "_SECONDS_BETWEEN_MEASURES", 0)
    monkeypatch.setattr(sqlite, "LOG_BYTES", 300_000)
    db, copy_log, copies = tmp_path / "cases.db", sqlite.Sqlite._copy_log, []

    def watched(database):
        copy_log(database)
        with pytest.raises(sqlite3.OperationalError, match="locked"):
            outside(db, "BEGIN IMMEDIATE")
        copies.append(db.stat().st_size)

    monkeypatch.setattr(sqlite.Sqlite, "_copy_log", watched)
    file_papers(office := start(db), 50)
    assert office.engine._store.database.one("PRAGMA wal_autocheckpoint") == 0
    assert 2 < len(set(copies)) == len(copies) < 25
    assert (tmp_path / "cases.db-wal").stat().st_size < 500_000


def test_several_writers_lose_nothing_while_the_log_is_begun_again(tmp_path, start, monkeypatch):
    monkeypatch.setattr(sqlite, "_SECONDS_BETWEEN_MEASURES", 0)
    monkeypatch.setattr(sqlite, "LOG_BYTES", 100_000)
    db = tmp_path / "cases.db"
    assert race(*[lambda: file_papers(start(db), 30)] * 4) == [None] * 4
    assert (verify(db)["problems"], verify(db)["events"]) == ([], 120)
