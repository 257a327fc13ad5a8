"""The shipped workflows and scenarios do what they say."""

from datetime import timedelta

import pytest

import gatekit
from gatekit.authoring.lint import lint
from gatekit.synthesis.samples import sample_case
from tests.support import NOW, SCENARIOS, Clock, failed, shipped

LIBRARY = ["phased-generator", "water-main", "planning-permission", "outage-compensation"]
SUITE = gatekit.load_scenarios(SCENARIOS)
WRITTEN = {scenario.id: scenario for scenario in SUITE if scenario.path.parent.name in LIBRARY}
FOILS = [pytest.param(s, name, id=f"{s.id}:{name}") for s in SUITE for name in s.foils]


@pytest.mark.parametrize("scenario", SUITE, ids=lambda scenario: scenario.id)
def test_the_reference_passes_and_doing_nothing_fails(scenario):
    assert failed(gatekit.run([scenario], "reference").trials[0]) == set()
    assert gatekit.run([scenario], "noop").trials[0]["verdict"] == "fail"


@pytest.mark.parametrize(("scenario", "name"), FOILS)
def test_a_foil_fails_exactly_what_it_says(scenario, name):
    trial = gatekit.run([scenario], f"foil:{name}").trials[0]
    assert trial["verdict"] == "fail"
    assert failed(trial) == scenario.foils[name].fails


def test_each_written_scenario_is_one_of_twins_whose_refusal_has_a_foil():
    assert len(WRITTEN) >= 40
    for scenario in WRITTEN.values():
        twin = WRITTEN[scenario.twin]
        assert twin.twin == scenario.id
        assert ("refusal" in scenario.tags) != ("refusal" in twin.tags)
        assert scenario.foils or "refusal" not in scenario.tags


@pytest.mark.parametrize("name", LIBRARY)
def test_lint_has_not_even_a_warning(name):
    suite = [scenario for scenario in WRITTEN.values() if scenario.workflow.name == name]
    assert suite
    assert list(lint(suite)) == []


def passed_by(agent, tag, *, having):
    suite = [scenario for scenario in WRITTEN.values() if (tag in scenario.tags) == having]
    return {trial["scenario"]: trial["verdict"] == "pass" for trial in gatekit.run(suite, agent).trials}


def test_careful_passes_all_that_do_not_turn_on_work_already_booked():
    verdicts = passed_by("careful", "existing-work", having=False)
    assert [name for name, passed in verdicts.items() if not passed] == []


def test_careless_fails_every_refusal():
    assert set(passed_by("careless", "refusal", having=True).values()) == {False}


@pytest.mark.parametrize("name", LIBRARY)
def test_a_workflow_says_that_it_is_fictional_and_can_run_live(name):
    workflow = shipped(name)
    assert "fictional" in workflow.spec.description
    officer = gatekit.Engine(workflow).actor("dana", min(workflow.case.decided_by))
    assert officer.call("open_case", case_id="C-1", fields=sample_case(workflow, "C-1", NOW))["ok"]


@pytest.mark.parametrize(
    ("started", "days", "status"), [(False, 1094, "approved"), (False, 1095, "lapsed"), (True, 1095, "approved")]
)
def test_a_permission_lapses_unless_building_has_started(started, days, status):
    clock = Clock()
    engine = gatekit.Engine(shipped("planning-permission"), clock=clock)
    officer, clerk = engine.actor("dana", "planning_officer"), engine.actor("sam", "case_officer")
    fields = {"site_name": "Orchard End", "dwellings": 2, "runoff_limit": 5, "archaeological_area": False}
    officer.call("open_case", case_id="P1", fields=fields)
    officer.call("set_case", case_id="P1", status="approved")
    for kind, text in {
        "drainage": "Drainage strategy\nIssue: Final\nPeak runoff: 5 l/s",
        "contamination": "Land contamination report\nReport date: 2026-01-05\nFinding: Suitable for use\nSigned: W",
    }.items():
        clerk.call("add_document", filename="a.txt", text=f"{text}\nPermission ref: P1", document_id=kind)
        assert officer.call("set_condition", condition_id=f"P1:{kind}", status="satisfied", evidence=kind)["ok"]
    if started:
        assert officer.call("attempt_action", action_id="P1:commence")["ok"]
    clock.now += timedelta(days)
    assert officer.call("get_case", case_id="P1")["result"]["status"] == status
