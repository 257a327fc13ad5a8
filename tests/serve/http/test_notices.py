"""The server sends notices by itself, and the board gives a referral's letter."""

import html
import os
import re
import subprocess
import sys
from datetime import UTC, datetime

import gatekit
from gatekit.live.notices.ticker import Ticker
from tests.live.notices.receivers import SECRET, Receiver, hook, write_settings
from tests.live.office import FIELDS, WORKFLOW, Office, ok, wait_until
from tests.serve.http.site import Site, words
from tests.support import ROOT, workflow_from


def test_the_server_journals_what_has_fallen_due_and_sends_it(tmp_path):
    receiver, db = Receiver(), tmp_path / "cases.db"
    settings = write_settings(tmp_path / "settings.yaml", {"crm": hook(receiver)})
    with gatekit.Engine(WORKFLOW, db=db, clock=lambda: datetime(2020, 6, 15, tzinfo=UTC)) as engine:
        ok(Office(engine).ready(inspected="2020-06-01").book(date="2020-07-01"))
    command = [sys.executable, "-m", "gatekit", "serve", WORKFLOW.path, "--port=0", "--db", db, "--settings", settings]
    env = {**os.environ, "PYTHONPATH": str(ROOT), "HOOK_SECRET": SECRET}
    with subprocess.Popen(command, env=env, stderr=subprocess.PIPE, text=True) as server:
        try:
            wait_until(lambda: receiver.taken)
        finally:
            server.terminate()
            receiver.close()
        assert ("The destination crm is new" in server.stderr.read(), server.wait(60)) == (True, 0)
    assert receiver.told() == [("halt", "CONN-1:install")]


def test_a_referred_condition_links_to_its_letter(site):
    case_id = "PA/2018/852 <b>"
    office, client = site.office.approved(case_id), site.signed_in("sam")
    row_id = f"{case_id}:easement"
    assert client.get("/letter", params={"id": row_id}).status_code == 404
    ok(
        office.dana.call(
            "set_condition", condition_id=row_id, status="referred_back", reason="unsigned", note="<i>Sign"
        )
    )
    [link] = re.findall(r'href="(/letter[^"]+)"', client.get("/case", params={"id": case_id}).text)
    letter = client.get(html.unescape(link))
    assert letter.headers["Content-Disposition"].startswith('attachment; filename="referral-PA-2018-852')
    assert all(each in letter.content.decode() for each in (f"Case {case_id}", "<i>Sign", "needs a document titled"))
    assert site.client().get(html.unescape(link)).status_code == 401
    assert client.get("/letter", params={"id": "unknown"}).status_code == 404


def test_a_cases_history_tells_what_a_tick_journalled(site):
    site.office.ready()
    with Ticker(site.db, clock=site.clock) as ticker:
        for days in (340, 30):
            site.clock.advance(days=days)
            ticker.tick()
    page = words(site.signed_in("sam").get("/case", params={"id": "CONN-1"}))
    assert "Evidence is expiring: Site safety certificate" in page
    assert all(each in page for each in ("Its last day: 1 Jun 2027", "By the clock", "satisfied → expired"))


def test_a_hidden_case_has_no_letter(tmp_path):
    workflow = workflow_from(WORKFLOW.text + "sees: {case_officer: case.landowner == actor.id}\n")
    with Site(tmp_path / "cases.db", workflow) as site:
        client, grounds = site.signed_in("sam"), {"status": "referred_back", "reason": "unsigned"}
        for case_id, landowner in (("OWN", "sam"), ("OTHER", "another")):
            office = site.office.approved(case_id, FIELDS | {"landowner": landowner})
            ok(office.dana.call("set_condition", condition_id=f"{case_id}:easement", **grounds))
        answers = [client.get("/letter", params={"id": f"{each}:easement"}) for each in ("OWN", "OTHER")]
        assert [each.status_code for each in answers] == [200, 404]
