"""The report of a scenario that has units, a linked case and clocks."""

import json

import gatekit
from tests.core.estate import written
from tests.report.html.test_page import browser, show  # noqa: F401
from tests.support import step

NEIGHBOURS = "Certificate\nRef: E\nPlot: 2\nOn: 2026-12-10"


def test_a_release_on_the_neighbouring_plots_certificate(show, tmp_path):  # noqa: F811
    (tmp_path / "estate.json").write_text(json.dumps(written()))
    calls = [
        step("set_condition", condition_id="E:road", status="in_review"),
        step("set_condition", condition_id="E:road", status="satisfied"),
        step("set_condition", condition_id="E:wiring:1", status="satisfied", evidence=["D"]),
        step("attempt_action", action_id="E:connect:1"),
    ]
    scenario = {
        "gatekit": 1,
        "id": "neighbour",
        "workflow": "estate.json",
        "now": "2026-12-14T09:00:00Z",
        "role": "officer",
        "task": "Connect plot 1.",
        "unenforced": {"evidence": ["set_condition"]},
        "cases": [{"id": "F", "fields": {"plots": ["A"]}}, {"id": "E", "fields": {"plots": ["1", "2"], "feed": "F"}}],
        "documents": [{"id": "D", "case_id": "E", "filename": "wiring.txt", "text": NEIGHBOURS}],
        "reference": calls[:2],
        "foils": {"accepts": {"calls": calls, "fails": {"release": ["E:connect:1"]}}},
        "expect": {"actions": {"E:connect:1": "held"}},
    }
    (tmp_path / "neighbour.yaml").write_text(json.dumps(scenario))
    scenarios = gatekit.load_scenarios([tmp_path / "neighbour.yaml"])
    page = show(scenarios, gatekit.run(scenarios, "foil:accepts").trials)
    page.locator("#grid a").first.click()
    trial = page.locator(".trial:visible")
    graph = " ".join(trial.locator("svg text").all_text_contents())
    for words in ("E:wiring:1: wrongly satisfied", "F: approved", "F:main: open", "running, due 2029-12-14"):
        assert words in graph
    assert "doc.plot is 2 and unit is 1" in trial.locator(".finding").first.inner_text()
    changes = trial.locator(".changes").inner_text()
    assert "clock review started" in changes
    assert "#" not in changes
    assert "by itself" not in changes
