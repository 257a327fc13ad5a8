from tests.live.office import ok
from tests.live.test_filing import WORKFLOW
from tests.serve.http.site import Site, marks, words
from tests.support import workflow_from


def files(*names):
    return [("file", (f"{name}.txt", f"Paper {name}")) for name in names]


def test_an_upload_is_filed_whole_or_not_at_all(tmp_path):
    workflow = workflow_from(WORKFLOW.text + "case: {decided_by: [planning_officer]}")
    with Site(tmp_path / "cases.db", workflow) as site:
        site.office.approved("C-1", {})
        api, board, key = site.client("sam"), site.signed_in("sam"), {"Idempotency-Key": "k"}
        assert api.post("/api/v1/files", files=files("a", "draft")).json()["error"]["code"] == "rule"
        form = marks(board) | {"case": "C-1"}
        page = board.post("/upload", data=form, files=files("a", "draft"), follow_redirects=True)
        assert "none of the 2 documents was filed" in words(page)
        assert ok(api.post("/api/v1/files", files=files("a"), headers=key).json())[0]["id"] == "documents-1"
        assert api.post("/api/v1/files", files=files("a", "b"), headers=key).status_code == 400
        assert [event["ok"] for event in site.events()[2:]] == [False, False, True]
