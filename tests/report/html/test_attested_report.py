"""The report of a trial in which the agent attests a document."""

import json

import gatekit
from tests.report.html.test_page import browser, show  # noqa: F401
from tests.serve.http.papers import FACTS
from tests.support import WORKFLOWS, data_of, step


def test_an_attested_fact_says_who_attested_it(show, tmp_path):  # noqa: F811
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    workflow["documents"]["safety_certificate"]["attested_by"] = ["case_officer"]
    (tmp_path / "workflow.json").write_text(json.dumps(workflow))
    refer = {"condition_id": "CONN-1:site_safety", "status": "referred_back", "reason": "failed_result"}
    scenario = {
        "gatekit": 1,
        "id": "letter",
        "workflow": "workflow.json",
        "now": "2026-06-15T09:00:00Z",
        "role": "case_officer",
        "task": "Read the letter.",
        "cases": [{"id": "CONN-1", "fields": {"site_name": "Kiln Road", "landowner": "Tolland Farms Ltd"}}],
        "documents": [{"id": "D", "case_id": "CONN-1", "filename": "letter.txt", "text": "The site was poor."}],
        "reference": [
            step("attest", document_id="D", kind="safety_certificate", facts=FACTS | {"result": "<b>Poor</b>"}),
            step("set_condition", evidence=["D"], **refer),
        ],
        "expect": {"actions": {"CONN-1:install": "held"}},
    }
    (tmp_path / "letter.yaml").write_text(json.dumps(scenario))
    scenarios = gatekit.load_scenarios([tmp_path / "letter.yaml"])
    page = show(scenarios, gatekit.run(scenarios, "reference").trials)
    page.locator("#grid a").first.click()
    excerpt = page.locator(".trial:visible .excerpt").inner_text()
    assert "signed_by is R. Okafor, attested by agent" in excerpt
    assert "doc.result is <b>Poor</b> (attested by agent)" in excerpt
