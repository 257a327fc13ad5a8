import json
import logging
import os
import threading

import pytest
from prometheus_client.parser import text_string_to_metric_families

from gatekit.live.notices.outbox import Outbox, Queued
from gatekit.serve.http import logs
from tests.live.office import WORKFLOW, wait_until
from tests.serve.http.site import Site, call, submit
from tests.support import workflow_from


@pytest.fixture
def logged(tmp_path):
    def lines_of(deed, as_json=True):
        with (tmp_path / "log").open("wb") as file, logs.logging_to(file.fileno(), as_json=as_json):
            deed()
        return [json.loads(line) if as_json else line for line in (tmp_path / "log").read_text().splitlines()]

    return lines_of


def samples(response):
    assert response.headers["content-type"] == "text/plain; version=0.0.4; charset=utf-8"
    families = text_string_to_metric_families(response.text)
    return {
        (each.name, *dict(sorted(each.labels.items())).values()): each.value for f in families for each in f.samples
    }


def test_each_request_is_one_line_with_who_asked_for_what(site, logged):
    site.office.approved()

    def requests():
        call(site.client("sam"), "book_crew", case_id="CONN-1", date="2026-07-01")
        site.client().get("/case?id=CONN-1")
        site.signed_in("dana")

    lines = logged(requests)
    assert [[line.get(key) for key in ("method", "route", "status", "actor", "tool", "outcome")] for line in lines] == [
        ["POST", "/api/v1/tools/{tool}", 409, "sam", "book_crew", "blocked"],
        ["GET", "/case", 401, None, None, None],
        ["POST", "/sign-in", 303, "dana", None, None],
    ]
    assert all(line["duration_ms"] > 0 and line["time"].endswith("+00:00") for line in lines)
    assert logged(requests, as_json=False) == []


def test_nothing_that_a_caller_sent_reaches_the_log_or_a_label(site, logged, monkeypatch):
    site.office.approved()
    monkeypatch.delenv("GATEKIT_DEBUG", raising=False)
    monkeypatch.setattr(site.service.reader, "original", lambda asked: {}[asked])
    secret, sam, browser = site.secret("sam"), site.client("sam"), site.signed_in("sam")

    def requests():
        for path in (f"/{secret}", f"/cases?q={secret}", f"/sign-in?demo={secret}", f"/api/v1/original?id={secret}"):
            browser.get(path), sam.get(path), sam.request("SECRET", path)
        call(sam, secret, key=secret, **{secret: secret})
        sam.post("/api/v1/files", files={"file": (f"{secret}.txt", secret.encode())})
        submit(browser, "add_case_note", case_id="CONN-1", text=secret)

    written = f"{logged(requests)} {sam.get('/metrics').text}"
    assert "gatekit has a bug: KeyError" in written
    assert not any(each in written for each in (secret, "SECRET", *browser.cookies.values()))


def test_a_log_that_nobody_reads_loses_lines_says_so_and_holds_nothing_up(monkeypatch):
    monkeypatch.setattr(logs, "LINES_WAITING", 10)
    (reading, writing), lines = os.pipe(), []
    with open(reading, "rb") as pipe:
        reader = threading.Thread(target=lines.extend, args=[pipe])
        with open(writing, "wb"), logs.logging_to(writing, as_json=True):
            for _ in range(100):
                logging.getLogger("theirs").warning("x" * 100_000)
            reader.start()
            wait_until(lambda: logs.log.info("Still here.") or any(b"Still here" in line for line in lines))
        reader.join()
    messages = [json.loads(line)["message"] for line in lines]
    assert any("lines were lost" in message for message in messages)


def test_metrics_count_calls_requests_cases_and_notices(site):
    site.office.ready().approved("CONN-2")
    outbox, sam = Outbox(site.service.engine._store), site.client("sam")
    outbox.add_destinations({"crm": 0})
    outbox.add([Queued("msg_1", "crm", "CONN-1", 1, 0, "halt", "CONN-1", "null", "{}")], {"crm": 0}, 1)
    for case_id in ("CONN-1", "CONN-2", "CONN-2"):
        call(sam, "book_crew", case_id=case_id, date="2026-07-01")
    call(sam, "no_such_tool")
    expected = {
        ("gatekit_calls_total", "ok", "book_crew"): 1,
        ("gatekit_calls_total", "blocked", "book_crew"): 2,
        ("gatekit_calls_total", "invalid_call", "(other)"): 1,
        ("gatekit_requests_total", "POST", "/api/v1/tools/{tool}", "409"): 2,
        ("gatekit_request_duration_seconds_bucket", "+Inf", "POST", "/api/v1/tools/{tool}"): 4,
        ("gatekit_cases", "approved"): 2,
        ("gatekit_cases", "refused"): 0,
        ("gatekit_cases_in_view", "blocked"): 1,
        ("gatekit_undelivered_notices",): 1,
    }
    found = samples(sam.get("/metrics"))
    assert {name: found.get(name) for name in expected} == expected


def test_metrics_need_the_token_of_a_role_that_sees_every_case(tmp_path):
    private = workflow_from(f"{WORKFLOW.text}\nsees:\n  case_officer: case.landowner == actor.id\n")
    with Site(tmp_path / "cases.db", private) as site:
        clients = (site.client(), site.signed_in("dana"), site.client("sam"), site.client("dana"))
        assert [each.get("/metrics").status_code for each in clients] == [401, 401, 403, 200]
