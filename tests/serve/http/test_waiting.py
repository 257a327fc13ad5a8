"""The server while the database is held or silent, and while the machine's clock is wrong."""

import json
import threading
import time
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor

import pytest
from starlette.testclient import TestClient

from gatekit.live.reader import Reader
from gatekit.live.storage import waiting
from gatekit.serve.http import limits
from gatekit.serve.http.app import make_app
from gatekit.serve.http.service import Service
from tests.live.conftest import db  # noqa: F401
from tests.live.office import WORKFLOW, lock_held, wait_until
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.serve.http.site import Site, call

WRITERS = 50  # More than there are threads.


def status(url, secret, body=None):
    headers = {"Authorization": f"Bearer {secret}", "Content-Type": "application/json"}
    request = urllib.request.Request(url, body and json.dumps(body).encode(), headers)
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=60) as response:
            return response.status
    except urllib.error.HTTPError as error:
        with error:
            return error.code


def test_reads_are_answered_while_waiting_writers_fill_the_threads(db):  # noqa: F811
    with Site(db) as site, site.listening() as url, ThreadPoolExecutor(WRITERS) as threads:
        site.office.ready()
        sam, note = site.secret("sam"), {"case_id": "CONN-1", "text": "Rang."}
        with lock_held(db):
            writes = [threads.submit(status, f"{url}/api/v1/tools/add_case_note", sam, note) for _ in range(WRITERS)]
            wait_until(lambda: site.service._writing.statistics().tasks_waiting == WRITERS - 40)
            for path in ("/health", "/", "/case?id=CONN-1", "/api/v1/cases", "/api/v1/journal", "/api/v1/me"):
                assert status(url + path, sam) == 200
            assert not any(write.done() for write in writes)
        assert {write.result() for write in writes} == {200}


def test_time_spent_waiting_for_a_thread_counts(site, monkeypatch):
    site.service._writing.total_tokens, left = 1, []
    begin = site.service.engine._store.database.begin

    def watched(write, deadline):
        left.append(waiting.seconds_until(deadline))
        begin(write, deadline)

    monkeypatch.setattr(site.service.engine._store.database, "begin", watched)
    monkeypatch.setattr(waiting, "WAIT_SECONDS", 2)
    with site.listening() as url, ThreadPoolExecutor(3) as threads, lock_held(site.db):
        send = (status, f"{url}/api/v1/tools/get_case", site.secret("sam"), {"case_id": "CONN-1"})
        assert {write.result() for write in [threads.submit(*send) for _ in range(3)]} == {503}
    assert (len(left), sum(left) < 5) == (3, True)


def test_health_does_not_hang_with_a_silent_database(site, monkeypatch):
    answer = threading.Event()
    monkeypatch.setattr(limits, "HEALTH_SECONDS", 0.1)
    monkeypatch.setattr(Reader, "workflow", property(lambda _: answer.wait(60)))
    try:
        with site.listening() as url:
            assert status(f"{url}/health", "") == 503
    finally:
        answer.set()


def test_a_timer_that_steps_back_takes_nothing_from_a_rate(site):
    sam = site.client("sam")
    assert call(sam, "list_cases").status_code == 200
    site.clock.advance(hours=-1)
    assert call(sam, "list_cases").status_code == call(site.client("dana"), "list_cases").status_code == 200


@pytest.mark.parametrize("step", [-86_400, 86_400])
def test_the_machines_clock_moves_no_rate(tmp_path, monkeypatch, step):
    with Service(WORKFLOW, tmp_path / "cases.db", rate=3) as service:
        assert service._timer is time.monotonic
        client = TestClient(make_app(service), follow_redirects=False)
        client.post("/sign-in", data={"token": service.tokens.add("sam", "case_officer")[1]})
        monkeypatch.setattr(time, "time", lambda now=time.time: now() + step)
        assert [client.get("/new").status_code for _ in range(3)] == [200, 200, 429]
