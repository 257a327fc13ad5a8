"""An applicant's pages and letters, and the officer's worklist, tell the same story."""

import pytest

from tests.live.office import FIELDS, certificate, ok
from tests.serve.http.site import Site, words
from tests.serve.http.test_visibility import ROLES, workflow_in

PAGE, SAFETY = "/case?id=A-1", "A-1:site_safety"


@pytest.fixture
def site(tmp_path):
    with Site(tmp_path / "cases.db", workflow_in(tmp_path), roles=ROLES) as site:
        yield site


def upload(site, name, text):
    ok(site.service.engine.actor("ann", "applicant").call("add_document", filename=name, text=text, case_id="A-1"))


@pytest.mark.parametrize(("result", "verb"), [("Satisfactory", "Accept"), ("Failed", "Decide on")])
def test_a_renewal_is_warned_of_and_is_then_urgent(site, result, verb):
    office, ann, sam = site.office.ready("A-1"), site.signed_in("ann"), site.signed_in("sam")
    ok(office.dana.call("amend_case", case_id="A-1", fields={"applicant": "ann"}))
    ok(office.dana.call("attempt_action", action_id="A-1:install"))
    office.ready("A-2", "2025-06-20")  # It is expiring, which would otherwise come first.
    assert "A newer “Site safety certificate” replaces" in words(ann.get(PAGE))
    assert "pauses until an officer accepts the new one" in words(ann.get(PAGE))
    assert "halted" not in words(ann.get("/"))
    upload(site, "renewal.txt", certificate("A-1", "2026-06-10", result))
    assert "Work is halted, and must stop: Install the connection." in words(ann.get("/"))
    items = site.client("sam").get("/api/v1/worklist").json()["result"]["items"]
    assert [each["kind"] for each in items[:3]] == ["at_risk", "decide", "expiring"]
    assert f"Urgent {verb} renewal.txt, for which work has stopped: Site safety certificate" in words(sam.get("/"))


def test_a_referral_that_cites_nothing_is_about_what_the_case_had(site):
    office, ann = site.office.approved("A-1", FIELDS | {"applicant": "ann"}), site.signed_in("ann")
    assert "the case has none yet. Decided by" in words(ann.get(PAGE))
    assert "replaces the one" not in words(ann.get(PAGE))
    upload(site, "bad.txt", certificate("A-1", result="Failed"))
    assert "A decision on Site safety certificate" in words(ann.get(PAGE))
    ok(office.sam.call("set_condition", condition_id=SAFETY, status="referred_back", reason="failed_result"))
    letter = ann.get(f"/letter?id={SAFETY}").text
    [failed] = (line[2:] for line in letter.splitlines() if line.startswith("- "))
    assert failed.startswith("“Result” is Failed, but must be")
    assert f"A new document for Site safety certificate It was referred back. bad.txt fails. {failed}" in words(
        ann.get(PAGE)
    )
    assert "A decision on" not in words(ann.get(PAGE))
    upload(site, "worse.txt", certificate("A-1", "2026-06-02", "Dangerous"))
    assert "A decision on Site safety certificate" in words(ann.get(PAGE))
    assert ann.get(f"/letter?id={SAFETY}").text == letter


def test_a_case_and_the_worklist_show_what_waits_in_the_inbox(site):
    office, sam = site.office.ready("A-1").ready("A-2"), site.signed_in("sam")
    text = certificate("A-1", "2026-06-10", "Failed")
    ok(site.service.engine.actor("bob", "applicant").call("add_document", filename="late.txt", text=text))
    assert office.statuses("A-1")["site_safety"] == "satisfied"
    assert "Sort late.txt, which waits in the inbox" in words(sam.get(PAGE))
    assert "waits in the inbox" not in words(sam.get("/case?id=A-2"))
    assert "Find the case for late.txt, which names A-1" in words(sam.get("/"))
