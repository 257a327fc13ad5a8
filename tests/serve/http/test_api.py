import pytest

from gatekit.live.migration.migrate import migrate
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from tests.evidence.made import mail, pdf
from tests.live.office import FIELDS, WORKFLOW, certificate, ok
from tests.postgres import postgres, postgres_url  # noqa: F401
from tests.serve.http.site import ODD_IDS, Site, call
from tests.support import workflow_from


def outcome(response):
    return response.status_code, response.json()["error"]["code"]


def test_the_token_fixes_the_actor_and_role_and_the_server_the_time(site):
    site.office.approved()
    claims = {"X-Actor": "dana", "X-Role": "planning_officer", "Date": "Mon, 01 Jan 2001 00:00:00 GMT"}
    sam, waiver = site.client("sam"), {"condition_id": "CONN-1:easement", "status": "waived", "note": "Ours."}
    url = "/api/v1/tools/set_condition?actor=dana&role=planning_officer&now=2001-01-01"
    assert outcome(sam.post(url, json=waiver, headers=claims)) == (403, "not_allowed")
    for name in ("actor", "role", "now", "at", "key", "tool", "self"):
        assert outcome(sam.post(url, json=waiver | {name: "planning_officer"})) == (400, "invalid_call")
    recorded = {(event["actor"], event["role"], event["at"]) for event in site.events()[2:]}
    assert recorded == {("sam", "case_officer", "2026-06-15T09:00:00+01:00")}
    assert "open_case" not in ok(sam.get("/api/v1/me").json())["tools"]


def test_each_kind_of_refusal_has_its_status(site):
    site.office.approved().ready("CONN-2")
    sam = site.client("sam")
    assert outcome(call(sam, "attempt_action", action_id="CONN-1:install")) == (409, "blocked")
    assert outcome(call(sam, "book_crew", case_id="CONN-2", date="2026-06-15")) == (409, "rule")
    assert outcome(call(sam, "complete_action", action_id="CONN-2:install")) == (409, "bad_transition")
    assert outcome(call(sam, "book_crow")) == (400, "invalid_call")
    assert outcome(sam.get("/api/v1/case?id=CONN-9")) == (404, "not_found")
    assert outcome(sam.get("/api/v1/nothing")) == (404, "not_found")
    assert outcome(sam.get("/api/v1/tools/list_cases")) == (405, "method_not_allowed")
    for query in ("blockedby=easement", "blocked_by=easment", "limit=501", "after=-1", "status=fine"):
        assert outcome(sam.get(f"/api/v1/cases?{query}")) == (400, "invalid_call")


def test_a_key_makes_a_repeat_do_nothing(site):
    site.office.ready()
    sam, booking = site.client("sam"), {"case_id": "CONN-1", "date": "2026-07-01"}
    first = call(sam, "book_crew", "k-1", **booking)
    events = site.events()
    assert (first.status_code, first.json()) == (200, call(sam, "book_crew", "k-1", **booking).json())
    assert site.office.book(key="k-1") == first.json()
    assert outcome(call(sam, "book_crew", "k-1", **booking | {"date": "2026-07-02"})) == (400, "invalid_call")
    assert outcome(call(site.client("dana"), "book_crew", "k-1", **booking)) == (400, "invalid_call")
    for keys in ([""], ["k" * 256], ["a", "b"]):
        headers = [("Idempotency-Key", key) for key in keys]
        assert outcome(sam.post("/api/v1/tools/book_crew", json=booking, headers=headers)) == (400, "invalid_call")
    assert site.events() == events


@pytest.mark.parametrize(
    "body",
    [b"{", b"[]", b"\xff\xfe\xfd", b'{"query":"a","query":"b"}', b"[" * 100_000, b'{"query":' + b"9" * 5000 + b"}",
     b'{"query":NaN}', rb'{"query":"\ud800"}', rb'{"\ud800":1}'],
    ids=range(9),
)  # fmt: skip
def test_a_bad_body_is_an_invalid_call(site, body):
    assert outcome(site.client("sam").post("/api/v1/tools/search_documents", content=body)) == (400, "invalid_call")


def test_lists_are_filtered_and_paged_and_leave_no_event(site):
    site.office.ready("A-1", inspected="2025-07-01").approved("A-2").approved("A-3").ready("A-4")
    sam, events = site.client("sam"), site.events()

    def everything(path, name, **query):
        found, after = [], 0
        while after is not None:
            page = ok(sam.get(f"/api/v1/{path}", params={**query, "after": after, "limit": 1}).json())
            found, after = found + page[name], page["next"]
        return found

    assert [case["id"] for case in everything("cases", "cases", blocked_by="easement")] == ["A-2", "A-3"]
    assert [case["id"] for case in everything("cases", "cases", expiring=30)] == ["A-1"]
    assert [event["tool"] for event in everything("journal", "events", case_id="A-2")] == ["open_case", "set_case"]
    site.clock.advance(days=30)
    assert ok(sam.get("/api/v1/case?id=A-1").json())["conditions"][0]["status"] == "expired"
    assert site.events() == events


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_any_id_works_and_what_is_no_id_is_not_found(store, request, tmp_path):
    with Site(request.getfixturevalue("postgres_url") if store == "postgres" else tmp_path / "a.db") as site:
        dana = site.client("dana")
        for case_id in ODD_IDS:
            ok(call(dana, "open_case", case_id=case_id, fields=FIELDS).json())
            assert ok(dana.get("/api/v1/case", params={"id": case_id}).json())["id"] == case_id
            assert len(ok(dana.get("/api/v1/journal", params={"case_id": case_id}).json())["events"]) == 1
        for document_id in [*ODD_IDS, "..", ".", "/"]:
            ok(call(dana, "add_document", filename="a.txt", text=document_id, document_id=document_id).json())
            assert dana.get("/api/v1/original", params={"id": document_id}).text == document_id
        for bad in ("%00", "", "%ff", "x" * 5000):
            for path in ("/api/v1/case?id", "/api/v1/original?id", "/api/v1/journal?case_id", "/case?id"):
                assert dana.get(f"{path}={bad}").status_code == 404
            assert dana.get(f"/cases?q={bad}").status_code == 200
        assert outcome(call(dana, "get_case", case_id="a\0b")) == (400, "invalid_call")
        assert verify(site.db, None)["ok"]


def test_files_are_filed_once_and_come_back_as_attachments(site):
    site.office.approved()
    sam, page = site.client("sam"), b"<html><script>alert(1)</script><p>Hello</p></html>"
    files = [
        ("file", ('../é "x";.html', page)),
        ("file", ("c.pdf", report := pdf())),
        ("file", ("m.eml", mail().as_bytes())),
    ]
    sent = {"files": files, "data": {"case_id": "CONN-1"}, "headers": {"Idempotency-Key": "batch"}}
    filed = ok(sam.post("/api/v1/files", **sent).json())
    assert ok(sam.post("/api/v1/files", **sent).json()) == filed
    assert [event["tool"] for event in site.events()[2:]] == ["add_document"] * 3
    for path in ("/api/v1/original", "/download"):
        for document, data in zip(filed, (page, report), strict=False):
            got = sam.get(path, params={"id": document["id"]})
            assert got.content == data
            assert got.headers["content-type"] == "application/octet-stream"
            assert got.headers["content-disposition"].startswith("attachment; ")
            assert got.headers["content-disposition"].count('"') == 2
            assert got.headers["x-content-type-options"] == "nosniff"
            assert "sandbox" in got.headers["content-security-policy"]


def test_one_empty_file_or_a_misplaced_case_files_nothing(site):
    site.office.approved()
    sam, good = site.client("sam"), ("file", ("good.txt", certificate("CONN-1")))
    refused = sam.post("/api/v1/files", files=[good, ("file", ("bad.pdf", b""))])
    assert "bad.pdf" in refused.json()["error"]["message"]
    for sent in (
        {"files": [good], "params": {"case_id": "CONN-1"}},
        {"files": [good], "data": {"case": "CONN-1"}},
        {"files": [good] * 21},
        {"json": {}},
        {"content": b"junk", "headers": {"Content-Type": "multipart/form-data; boundary=x"}},
    ):
        assert outcome(sam.post("/api/v1/files", **sent)) == (400, "invalid_call")
    assert len(site.events()) == 2


def test_a_server_of_the_old_workflow_stops_answering_after_a_migration(site, caplog):
    site.office.ready()
    sam = site.client("sam")
    assert site.client().get("/health").json() == {"ok": True}
    assert site.client().head("/health").status_code == 200
    changed = workflow_from(WORKFLOW.text.replace("days(365)", "days(300)"))
    migrate(site.db, changed, Actor("admin", "migration"), dry_run=False)
    site.clock.advance(seconds=2)
    booking = call(sam, "book_crew", case_id="CONN-1", date="2026-07-01")
    for response in (booking, sam.get("/api/v1/cases"), sam.get("/"), site.client().get("/health")):
        assert response.status_code == 503
        assert "cases.db" not in response.text
    assert "migrated" in caplog.text


def test_a_bug_is_one_line_in_the_log_and_tells_the_caller_nothing(site, caplog, monkeypatch):
    monkeypatch.delenv("GATEKIT_DEBUG", raising=False)
    monkeypatch.setattr(site.service.reader, "case", lambda _: {}["a secret"])
    response = site.client("sam").get("/api/v1/case?id=1")
    assert outcome(response) == (500, "internal")
    assert "secret" not in response.text
    [line] = caplog.messages
    assert ("KeyError at test_api.py" in line, "secret" in line) == (True, False)
