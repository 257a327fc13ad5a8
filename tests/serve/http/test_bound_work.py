"""Real work behind the server."""

import sys
from datetime import UTC, datetime, timedelta

import httpx
import pytest

import gatekit
from tests.live.office import WORKFLOW, Office, wait_until
from tests.running import command
from tests.serve.http.processes import Server
from tests.serve.http.site import call, marks, submit, words

BOOKING = {"case_id": "CONN-1", "date": "2026-07-01"}
DISPATCH = """
import logging

logging.basicConfig()


def bind(engine):
    engine.bind("add_case_note", lambda **_: {}["words of a note"])
    engine.bind_release("install", lambda release: logging.warning("sent %s", release["action_id"]))
"""


def fail(*_, **__):
    raise OSError("Dispatch is <down>")


def test_the_command_binds_work_logs_in_json_and_indexes_unasked(site, tmp_path):
    with gatekit.Engine(WORKFLOW, db=site.db) as engine:
        Office(engine).ready(inspected=str(datetime.now(UTC).date() - timedelta(1)))
    (tmp_path / "dispatch.py").write_text(DISPATCH)
    headers = {"Authorization": f"Bearer {site.secret('sam')}"}
    with (
        Server(tmp_path, "--db", site.db, "--bind", "dispatch:bind") as server,
        httpx.Client(base_url=server.url, headers=headers, trust_env=False, timeout=60) as sam,
    ):
        wait_until(tmp_path.joinpath("cases.db-index").exists)
        assert call(sam, "attempt_action", action_id="CONN-1:install").json()["work"][0]["ok"]
        assert call(sam, "add_case_note", case_id="CONN-1", text="Rang.").status_code == 424
    lines = server.stop()
    assert [line["message"] for line in lines[1:4]] == [
        "Real work is bound to add_case_note and the release of install.",
        "sent CONN-1:install",
        "POST /api/v1/tools/{tool} 200",
    ]
    assert (lines[4]["level"], lines[4]["outcome"], "words of a note" in str(lines)) == ("error", "work_failed", False)


@pytest.mark.parametrize(
    ("source", "target", "cause"),
    [
        ("def bind(engine): ...", "crews", "Write MODULE:FUNCTION"),
        ("import nothing_like_it", "crews:bind", "cannot import"),
        ("def binds(engine): ...", "crews:bind", "Did you mean 'binds'"),
        ("def bind(engine): ...", "crews:bind", "bound nothing"),
        ("async def bind(engine): ...", "crews:bind", "is async"),
        ("def bind(engine): engine.bind_release('instal', print)", "crews:bind", "Did you mean 'install'"),
        ("def bind(e): e.bind_release('install', print)\ndef b(e): e.bind_release('install', id)", "crews:b", "second"),
    ],
)
def test_a_server_that_could_not_bind_does_not_start(tmp_path, monkeypatch, source, target, cause):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "crews.py").write_text(source)
    done = command("serve", WORKFLOW.path, "--port", 0, "--bind", "crews:bind", "--bind", target)
    sys.modules.pop("crews", None)
    assert done.status == 2
    assert cause in done.err


def test_the_api_tells_failed_work_from_a_refusal_and_repeats_the_answer(site):
    site.office.ready()
    site.service.engine.bind_release("install", fail)
    first, again = (call(site.client("sam"), "book_crew", key="k", **BOOKING) for _ in range(2))
    assert (first.status_code, again.status_code, first.json()) == (424, 424, again.json())
    assert (first.json()["error"]["code"], first.json()["recorded"]["id"]) == ("work_failed", "crew_bookings-1")


def test_the_board_says_that_the_call_stands_and_its_work_failed(site):
    site.office.ready()
    site.service.engine.bind_release("install", fail)
    sam = site.signed_in("sam")
    said = submit(sam, "book_crew", **BOOKING)
    assert "Recorded, but needs checking. The work that follows from it failed." in said
    assert "Not done" not in said
    later = sam.get("/case?id=CONN-1")
    assert "Release of “Install the connection”: the work failed" in words(later)
    assert "Dispatch is &lt;down&gt;" in later.text
    warning = "Install the connection was released, but the work that follows from that failed"
    assert warning in words(later)
    assert warning not in submit(sam, "complete_action", action_id="CONN-1:install", note="Rang them.")


def test_the_board_names_an_unfinished_release_wherever_it_lists_one(site):
    def interrupted(_):
        raise KeyboardInterrupt

    site.office.ready().engine.bind_release("install", interrupted)
    with pytest.raises(KeyboardInterrupt):
        site.office.book()
    sam = site.signed_in("sam")
    for path in ("/", "/cases", "/case?id=CONN-1"):
        assert "Release of “Install the connection”" in words(sam.get(path))


def test_the_board_goes_by_what_was_recorded_whatever_a_function_returns(site):
    site.office.ready()
    for tool in ("attempt_action", "add_document"):
        site.service.engine.bind(tool, lambda **_: 7)
    sam = site.signed_in("sam")
    assert "is now released" in submit(sam, "attempt_action", action_id="CONN-1:install")
    form, files = marks(sam) | {"case": "CONN-1"}, {"file": ("plan.txt", b"A plan")}
    assert "Filed plan.txt." in words(sam.post("/upload", data=form, files=files, follow_redirects=True))
