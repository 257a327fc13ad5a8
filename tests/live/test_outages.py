"""A full disk, a dropped connection and a server that crashes."""

import contextlib
import resource
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from urllib.parse import quote

import pytest

import gatekit
from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.live.verify import verify
from tests.live.office import WORKFLOW, Office, code, lock_held, ok, sql
from tests.live.test_races import race
from tests.postgres import PASSWORD
from tests.support import NOW, ROOT


def file_until_it_fails(office):
    """The number of calls that were acknowledged, and the error."""
    for number in range(500):
        try:
            ok(office.sam.call_once(str(number), "add_document", filename="a.txt", text="word " * 2_000))
        except StoreError as error:
            return number, str(error)
    raise AssertionError("the disk never filled")


def assert_carries_on(office, db, filed):
    assert verify(db)["problems"] == []
    reply = office.sam.call_once(str(filed), "add_document", filename="a.txt", text="word " * 2_000)
    assert ok(reply)["id"] == f"documents-{filed + 1}"
    assert verify(db)["events"] == filed + 1


def test_a_full_database_refuses_a_call_whole_and_works_again_with_room(tmp_path, start):
    office = start(db := tmp_path / "cases.db")
    connection = office.engine._store.database
    connection.all("PRAGMA max_page_count = 60")
    filed, error = file_until_it_fails(office)
    assert filed > 0
    assert error == f"{db}: database or disk is full"
    connection.all("PRAGMA max_page_count = 100000")
    assert_carries_on(office, db, filed)


@pytest.mark.parametrize("room", [300_000, 412_345, 555_555])
def test_a_write_that_the_system_cuts_short_loses_nothing(tmp_path, start, room):
    office = start(db := tmp_path / "cases.db")

    def fill():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
        return file_until_it_fails(office)

    [(filed, error)] = race(fill)
    assert filed > 0
    assert "disk" in error
    assert_carries_on(office, db, filed)


def fill_a_real_disk(disk):
    """In a process that has a small file system at `disk`. SQLite needs room to copy its whole log into the file."""
    (ballast := disk / "ballast").write_bytes(bytes(shutil.disk_usage(disk).total * 6 // 10))
    with gatekit.Engine(WORKFLOW, db=(db := disk / "cases.db")) as engine:
        filed, error = file_until_it_fails(office := Office(engine))
        assert (filed > 0, error, shutil.disk_usage(disk).free) == (True, f"{db}: database or disk is full", 0)
        assert len(engine.journal()) == filed
        ballast.unlink()
        assert_carries_on(office, db, filed)


@pytest.mark.soak
@pytest.mark.parametrize("size", ["1000k", "1590k", "11m"])
def test_a_disk_that_is_really_full_loses_nothing(tmp_path, size):
    # In a mount namespace of its own, so that the disk goes when the process does.
    script = 'mount -t tmpfs -o "size=$1" tmpfs "$2" && shift 2 && exec "$@"'
    with_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh", size, tmp_path]
    if not shutil.which("unshare") or subprocess.run([*with_disk, "true"], capture_output=True).returncode:
        pytest.skip("a tmpfs cannot be mounted here: that needs Linux, unshare and user namespaces")
    program = "import sys, pathlib, tests.live.test_outages as t; t.fill_a_real_disk(pathlib.Path(sys.argv[1]))"
    subprocess.run([*with_disk, sys.executable, "-c", program, tmp_path], cwd=ROOT, check=True)


def test_a_server_that_reports_a_full_disk_at_commit_keeps_nothing(postgres_url, start):
    office = start(postgres_url)
    full = "BEGIN IF NEW.seq > 3 THEN RAISE disk_full USING MESSAGE = 'No space left'; END IF; RETURN NEW; END"
    sql(postgres_url, f"CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS $$ {full} $$")
    at_commit = "AFTER INSERT ON gatekit_events INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION fill()"
    sql(postgres_url, f"CREATE CONSTRAINT TRIGGER fill {at_commit}")
    filed, error = file_until_it_fails(office)
    assert (filed, error.endswith("No space left")) == (3, True)
    sql(postgres_url, "DROP FUNCTION fill CASCADE")
    assert_carries_on(office, postgres_url, filed)


def fill_up(office, db):
    if db.startswith("postgresql"):
        full = "BEGIN RAISE disk_full USING MESSAGE = 'disk is full'; END"
        sql(db, f"CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS $$ {full} $$")
        sql(db, "CREATE TRIGGER fill BEFORE INSERT ON gatekit_events EXECUTE FUNCTION fill()")
    else:
        office.engine._store.database.all("PRAGMA max_page_count = 1")


def assert_left_unfinished(office, reply, cause):
    assert (code(reply), reply["recorded"]["id"]) == ("unfinished", "crew_bookings-1")
    assert "The work was done, but that could not be recorded" in reply["error"]["message"]
    assert cause in reply["error"]["message"]
    assert [event["tool"] for event in office.engine.unfinished()] == ["book_crew"]
    assert code(office.book(key="k")) == "unfinished"


def test_work_whose_outcome_meets_a_full_disk_is_unfinished(db, start):
    office = start(db).ready()
    office.engine.bind("book_crew", lambda **_: fill_up(office, db) or "word " * 20_000)
    assert_left_unfinished(office, office.book(key="k"), "disk is full")
    assert verify(db)["ok"]


def test_work_whose_outcome_meets_a_held_lock_is_unfinished(db, start, monkeypatch):
    office = start(db).ready()
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0.2)
    with contextlib.ExitStack() as held:
        office.engine.bind("book_crew", lambda **_: held.enter_context(lock_held(db)))
        reply = office.book(key="k")
    assert_left_unfinished(office, reply, "has held the database")


def test_work_whose_outcome_meets_a_broken_clock_is_unfinished(any_db, start, clock):
    office = start(any_db).ready()
    office.engine.bind("book_crew", lambda **_: setattr(clock, "now", None))
    assert_left_unfinished(office, office.book(key="k"), "The gate passed in event 6.")


def test_every_commit_is_flushed(db, start):
    database = start(db).engine._store.database
    if db.startswith("postgresql"):
        database = start(f"{db}%20-csynchronous_commit%3Doff").engine._store.database
        assert database.one("SHOW synchronous_commit") == "on"
    else:
        assert (database.one("PRAGMA journal_mode"), database.one("PRAGMA synchronous")) == ("wal", 2)


def drop_connections(postgres):
    """Those of gatekit to this test process's own server."""
    postgres.sql("SELECT pg_terminate_backend(pid, 9000) FROM pg_stat_activity WHERE application_name = 'gatekit'")


def test_a_connection_that_is_lost_between_calls_is_made_again(postgres, postgres_url, start):
    office = start(postgres_url).ready()
    drop_connections(postgres)
    ok(office.book())


def test_a_connection_that_is_lost_inside_a_call_keeps_nothing(postgres, postgres_url, closing):
    mishaps = []

    def clock():
        while mishaps:
            mishaps.pop()(postgres)
        return NOW

    office = Office(closing(gatekit.Engine(WORKFLOW, db=postgres_url, clock=clock))).ready()
    mishaps.append(drop_connections)
    with pytest.raises(StoreError):
        office.book(key="k")
    assert office.statuses()["install"] == "ready"
    assert ok(office.book(key="k"))["id"] == "crew_bookings-1"
    assert verify(postgres_url)["ok"]


@contextlib.contextmanager
def relay(postgres, armed):
    """A socket's folder. Once armed, the relay hangs up in place of passing on the answer to one COMMIT."""

    def pass_on(client):
        with client, socket.socket(socket.AF_UNIX) as server:
            server.connect(str(postgres.socket))
            while True:
                source = select.select([client, server], [], [])[0][0]
                data = source.recv(65536)
                if not data or (armed.is_set() and source is server and b"COMMIT" in data):
                    return armed.clear()
                (server if source is client else client).sendall(data)

    def accept():
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=pass_on, args=(listener.accept()[0],), daemon=True).start()

    with tempfile.TemporaryDirectory(dir="/tmp") as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/{postgres.socket.name}")
        listener.listen()
        threading.Thread(target=accept, daemon=True).start()
        yield folder
        listener.shutdown(socket.SHUT_RDWR)


def test_a_commit_whose_answer_is_lost_is_not_repeated_by_its_key(postgres, postgres_url, start):
    with relay(postgres, armed := threading.Event()) as folder:
        office = start(postgres_url.replace(quote(str(postgres.folder), safe=""), quote(folder, safe=""))).ready()
        armed.set()
        with pytest.raises(StoreError, match="may have been recorded"):
            office.book(key="k")
        assert ok(office.book(key="k"))["id"] == "crew_bookings-1"
        assert len(ok(office.sam.call("list_bookings", case_id="CONN-1"))) == 1
    assert verify(postgres_url)["ok"]


def test_an_engine_outlives_a_crash_of_its_server(postgres, postgres_url, start):
    office = start(postgres_url).ready()
    first = office.book(key="k")
    postgres.stop()
    try:
        with pytest.raises(StoreError) as raised:
            office.book()
    finally:
        postgres.start()
    assert PASSWORD not in str(raised.value)
    assert office.book(key="k") == first
    assert ok(office.book())["id"] == "crew_bookings-2"
    assert verify(postgres_url)["ok"]
