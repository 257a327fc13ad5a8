import random
import re

import pytest

from gatekit.live.migration.migrate import migrate
from gatekit.model.expressions import Actor
from gatekit.synthesis.samples import sample_case, sample_documents
from tests.live.office import WORKFLOW, certificate, ok
from tests.serve.http.site import Site, marks, submit, words
from tests.support import NOW, WORKFLOWS, data_of, shipped, workflow_from


def test_a_long_history_is_paged(site):
    site.office.approved()
    for n in range(35):
        ok(site.office.sam.call("add_case_note", case_id="CONN-1", text=f"note<{n}>"))
    sam = site.signed_in("sam")
    first = sam.get("/case?id=CONN-1")
    second = sam.get("/case", params={"id": "CONN-1", "before": re.search(r"before=(\d+)", first.text)[1]})
    history = "".join(words(each).partition(" History ")[2] for each in (first, second))
    assert re.findall(r"note<(\d+)>", history) == [str(n) for n in reversed(range(35))]


def test_a_double_click_does_it_once_and_an_edited_form_is_another_call(site):
    site.office.ready()
    sam = site.signed_in("sam")
    form = marks(sam) | {"tool": "book_crew", "case": "CONN-1", "arg.case_id": "CONN-1"}
    for date in ("2026-07-01", "2026-07-01", "2026-07-02"):
        assert "is added: date" in words(sam.post("/act", data=form | {"arg.date": date}, follow_redirects=True))
    assert len(ok(site.office.sam.call("list_bookings", case_id="CONN-1"))) == 2


def test_what_a_page_does_not_offer_the_engine_still_refuses(site):
    site.office.approved()
    sam = site.signed_in("sam")
    assert not {"Waive", "Release", "Suspend"} & set(words(sam.get("/case?id=CONN-1")).split())
    assert "Not done." in submit(sam, "set_condition", condition_id="CONN-1:easement", status="waived", note="Ours")
    assert "Not done." in submit(sam, "attempt_action", action_id="CONN-1:install")
    assert "Not done. Unknown tool" in submit(sam, "nothing")
    assert [event["error"]["code"] for event in site.events()[2:]] == ["not_allowed", "blocked", "invalid_call"]


def test_the_inbox_offers_only_documents_that_pass_and_a_bad_upload_says_why(site):
    site.office.approved()
    for case_id in ("CONN-1", "CONN-2"):
        ok(site.office.sam.call("add_document", filename=f"for-{case_id}.txt", text=certificate(case_id)))
    dana = site.signed_in("dana")
    assert re.findall(r'checked><span class="unseen">Cite </span><bdi>(.*?)<', dana.get("/case?id=CONN-1").text) == [
        "for-CONN-1.txt"
    ]
    assert "Wrong entity evidence" in words(dana.get("/document?id=documents-2&case=CONN-1"))
    sent = {"data": marks(dana) | {"case": "CONN-1"}, "files": {"file": ("empty.txt", b"")}}
    assert "Not done. empty.txt: the file is empty" in words(dana.post("/upload", follow_redirects=True, **sent))


def test_a_page_shows_failed_and_unfinished_work_and_a_migration(site):
    def crash(**args):
        raise KeyboardInterrupt if args["date"] == "2026-07-02" else RuntimeError("The depot is shut.")

    site.service.engine.bind("book_crew", crash)
    site.office.ready().book()
    with pytest.raises(KeyboardInterrupt):
        site.office.book(date="2026-07-02")
    data = data_of(WORKFLOW.path)
    data["conditions"]["wayleave"] = data["conditions"].pop("easement") | {"title": "Wayleave"}
    data["actions"]["install"]["requires"] = ["site_safety", "wayleave"]
    migrate(site.db, workflow_from(data), Actor("admin", "migration"), dry_run=False)
    with Site(site.db, workflow_from(data)) as restarted:
        page = words(restarted.client("sam").get("/case?id=CONN-1"))
    for expected in ("Book crew is unfinished", "The depot is shut", "CONN-1:easement: removed", "wait for: Wayleave"):
        assert expected in page
    assert "Book crew: the work failed RuntimeError" in page
    assert "refused" not in page.partition("History")[2].partition("Opened the case")[0]


SHIPPED = [shipped(path.stem) for path in sorted(WORKFLOWS.glob("*.yaml"))]


# One in which nobody opens cases only describes a log.
@pytest.mark.parametrize("workflow", [each for each in SHIPPED if each.case.decided_by], ids=repr)
def test_every_shipped_workflow_has_pages_for_every_role(workflow, tmp_path):
    rng = random.Random(1)
    with Site(tmp_path / "a.db", workflow, roles={role: role for role in workflow.roles}) as site:
        decider = site.service.engine.actor("dana", min(workflow.case.decided_by))
        fields = sample_case(workflow, "X-1", NOW, rng)
        ok(decider.call("open_case", case_id="X-1", fields=fields))
        blocks = f"X-1:{next(iter(workflow.actions))}"
        ok(decider.call("add_condition", case_id="X-1", condition_id="extra", title="One more", blocks=blocks))
        filed = [
            ok(decider.call("add_document", case_id="X-1", filename="a.txt", text=text))["id"]
            for condition in workflow.conditions.values()
            if condition.evidence
            for text in sample_documents(workflow, condition.evidence, {"id": "X-1", **fields}, NOW, rng) or ()
        ]
        for role in workflow.roles:
            page = words(site.client(role).get("/case?id=X-1"))
            assert all(each.title in page for each in (*workflow.conditions.values(), *workflow.actions.values()))
            assert "One more" in page
        for path in ("/", "/cases", "/inbox", "/reports", "/new", *(f"/document?id={each}" for each in filed)):
            assert site.client(role).get(path).status_code == 200
