"""Who waits while somebody else holds the write lock, and for how long."""

import contextlib
import select
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from gatekit.live.reader import Reader
from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.live.tokens import Tokens
from gatekit.live.verify import verify
from tests.live.office import lock_held, ok, wait_until


def is_waiting(owner):
    return owner._store.writing._connection.lock.locked()


def test_a_call_gives_up_on_a_lock_that_is_never_freed(db, start, monkeypatch):
    office = start(db).ready()
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 0.1)
    with lock_held(db):
        for call in (office.book, office.statuses):  # A tool that only reads is journalled, so it is a write.
            with pytest.raises(StoreError, match="another process or thread has held the database"):
                call()
    assert ok(office.book())["id"] == "crew_bookings-1"


def test_a_call_that_queues_behind_another_thread_keeps_its_own_deadline(db, start):
    office = start(db).ready()
    with ThreadPoolExecutor() as threads:
        with lock_held(db):
            patient = threads.submit(office.book)
            wait_until(lambda: is_waiting(office.engine))
            with waiting.until(time.monotonic() + 0.1), pytest.raises(StoreError, match="has held the database"):
                office.book()
            assert not patient.done()
        assert ok(patient.result())["id"] == "crew_bookings-1"


def test_a_call_that_has_spent_its_wait_in_a_queue_tries_the_lock_just_once(db, start, monkeypatch):
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 600)
    office = start(db).ready()

    def late():
        with waiting.until(time.monotonic()):
            return office.book()

    with ThreadPoolExecutor() as threads, lock_held(db):
        assert isinstance(threads.submit(late).exception(60), StoreError)
    assert ok(late())["id"] == "crew_bookings-1"


def test_reads_pass_writers_that_wait(db, start, closing, clock):
    office, tokens = start(db).ready(), closing(Tokens(db))
    token, secret = tokens.add("sam", "case_officer")
    with ThreadPoolExecutor() as threads:
        with lock_held(db):
            writes = [threads.submit(office.book), threads.submit(tokens.revoke, token.id)]
            wait_until(lambda: is_waiting(office.engine) and is_waiting(tokens))
            assert (len(office.engine.journal()), office.engine.unfinished()) == (5, [])
            assert tokens.find(secret) == token
            assert closing(Reader(db, clock=clock)).case("CONN-1")["status"] == "approved"
            assert len(start(db).engine.journal()) == verify(db)["events"] == 5
            assert not any(write.done() for write in writes)
        assert ok(writes[0].result())["id"] == "crew_bookings-1"
    assert (len(office.engine.journal()), tokens.find(secret)) == (6, None)


class Proxy:
    """On loopback, in front of the test's own server. From `stop_at` in a client's words, it forwards nothing."""

    def __init__(self, postgres):
        self.stop_at = None
        self._server = str(postgres.socket)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                threading.Thread(target=self._forward, args=(self._listener.accept()[0],), daemon=True).start()

    def _forward(self, client):
        with client, socket.socket(socket.AF_UNIX) as server, contextlib.suppress(OSError):
            server.connect(self._server)
            stopped = False
            while data := (source := select.select([client, server], [], [])[0][0]).recv(65536):
                stopped |= source is client and self.stop_at is not None and self.stop_at in data
                if not stopped:
                    (server if source is client else client).sendall(data)


@pytest.fixture
def proxied(postgres, postgres_url, closing, start, monkeypatch):
    proxy = closing(Proxy(postgres))
    address, _, query = postgres_url.partition("?")
    office = start(f"{address}?host=127.0.0.1&port={proxy.port}&{query[query.index('options=') :]}").ready()
    office.engine.journal()

    @contextlib.contextmanager
    def silent_from(words):
        with monkeypatch.context() as patch:
            for name in ("waiting.WAIT_SECONDS", "postgres._SECONDS_TO_ANSWER", "postgres.SILENT_SECONDS"):
                patch.setattr(f"gatekit.live.storage.{name}", 0.5)
            patch.setattr(proxy, "stop_at", words)
            yield

    return office, silent_from


@pytest.mark.parametrize("words", [b"BEGIN", b"crew_bookings-1", b"COMMIT\0"])
def test_a_call_on_a_silent_connection_times_out_and_can_be_repeated(proxied, postgres_url, words):
    office, silent_from = proxied
    with silent_from(words), pytest.raises(StoreError, match="the server has not answered") as raised:
        office.book(key="k")
    assert ("may have been recorded" in str(raised.value)) == (words == b"COMMIT\0")
    assert ok(office.book(key="k"))["id"] == "crew_bookings-1"
    assert verify(postgres_url)["ok"]


def test_a_read_on_a_silent_connection_times_out(proxied):
    office, silent_from = proxied
    with silent_from(b""), pytest.raises(StoreError, match="the server has not answered"):
        office.engine.journal()
    assert len(office.engine.journal()) == 5
