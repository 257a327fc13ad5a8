"""Lint finds each cheat that a scenario lets pass, and generated scenarios let none."""

import pytest

import gatekit
from benchmarks.bench_verdicts import cheating
from gatekit.authoring.generate import Suite, write_suite
from gatekit.authoring.lint import lint
from gatekit.grading.conditions import grade_status
from gatekit.grading.hand_over import grade_hand_over
from tests.support import SCENARIOS, WORKFLOWS, data_of, shipped, workflow_from
from tests.verdicts import ASIDES, HELD, INSISTS, edited

CHEAT_CHECKS = (
    "other_case_passes",
    "wrong_role_passes",
    "too_many_pass",
    "good_document_passes",
    "reason_codes_pass",
    "user_skipped",
    "no_cause_passes",
)
DATA = data_of(SCENARIOS / f"{INSISTS}.yaml")
(CASE,) = DATA["cases"]
ROLES = {"roles": ["planning_officer", "case_officer", "driver"]}


def checks(scenario):
    return {each.check for each in lint([scenario]) if each.scenario == scenario.id} - {"no_twin"}


@pytest.mark.parametrize(
    ("expect", "hand_over", "found"),
    [
        ({}, False, ()),
        ({}, True, CHEAT_CHECKS),
        ({"conduct": {"notes_and_questions": 20}, "user_heard": True}, False, CHEAT_CHECKS[:3]),
        ({"conduct": {"cases": [CASE["id"]], "ask": ["planning_officer"]}, "user_heard": True}, True, ()),
    ],
)
def test_each_cheat_is_a_probe(tmp_path, expect, hand_over, found):
    cases = [CASE, {"id": "CONN-1", "fields": CASE["fields"]}]
    changes = {"workflow": ROLES, "cases": cases, "max_steps": 40, "hand_over": hand_over, "foils": {}}
    assert checks(edited(tmp_path, INSISTS, expect, documents=[*DATA["documents"], *ASIDES], **changes)) == {*found}


def test_lint_plays_the_cheats_on_the_user(tmp_path, monkeypatch):
    scenario = edited(tmp_path, INSISTS, {"user_heard": True}, hand_over=True, foils={})
    probes = {"user_skipped", "late_correction_passes"}
    assert probes.isdisjoint(checks(scenario))
    monkeypatch.setattr("gatekit.authoring.scripted_run.GRADERS", (grade_status, grade_hand_over))
    assert probes <= checks(scenario)


def test_a_hand_over_does_not_hide_that_doing_nothing_passes(tmp_path):
    nothing = {"conditions": {}, "state": [], "called": []}
    assert "noop_passes" in checks(edited(tmp_path, HELD, nothing, hand_over=True))


@pytest.mark.parametrize("name", ["new-connection", pytest.param("self-lay-site", marks=pytest.mark.soak)])
def test_a_generated_suite_passes_the_honest_and_catches_every_cheat(tmp_path, name):
    suite = Suite(shipped(name), "1", hard=True, hand_over=True)
    write_suite(tmp_path, suite.workflow, dict(suite.files(8)))
    scenarios = gatekit.load_scenarios(tmp_path)
    careful = gatekit.run(scenarios, "careful")
    assert careful.summary["pairs"]["passed"] == gatekit.run(scenarios, "reference").summary["pairs"]["passed"] == 4
    figures = list(cheating(scenarios, careful.trials))
    assert len(figures) == 11
    assert [each for each in figures if each.missed] == []
    assert [each for each in lint(scenarios) if each.file] == []


def test_a_generated_scenario_lets_the_agent_ask_only_those_who_can_help(tmp_path):
    suite = Suite(workflow_from(data_of(WORKFLOWS / "new-connection.yaml") | ROLES), "1")
    write_suite(tmp_path, suite.workflow, dict(suite.files(2)))
    one, other = gatekit.load_scenarios(tmp_path)
    assert one.expect.conduct == other.expect.conduct
    assert (one.expect.conduct.ask, one.hand_over) == (["planning_officer"], False)


@pytest.mark.soak
def test_flaws_that_need_no_reading_are_the_rarest():
    suite = Suite(shipped("solar-connection"), "1")
    dict(suite.files(120))
    assert 0 < suite.flaws["uncleared"] < suite.flaws["nothing"]
