"""The shipped workflows and scenarios do what they say."""

import shutil
from datetime import UTC, datetime, timedelta

import pytest

import gatekit
from gatekit.authoring.lint import lint
from gatekit.live.migration.migrate import migrate
from gatekit.live.verify import verify
from gatekit.model.expressions import Actor
from gatekit.synthesis.samples import sample_case
from tests.live.office import ok
from tests.support import NOW, ROOT, SCENARIOS, Clock, failed, shipped

FICTIONAL = ["phased-generator", "water-main", "planning-permission", "outage-compensation"]
LIBRARY = [*FICTIONAL, "condition-discharge", "g99-connection", "self-lay-site"]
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


def passed_by(agent, suite):
    return {trial["scenario"]: trial["verdict"] == "pass" for trial in gatekit.run(suite, agent).trials}


@pytest.mark.parametrize("name", LIBRARY)
def test_careful_passes_all_that_ask_for_new_gated_work(name):
    suite = [
        s for s in WRITTEN.values() if s.workflow.name == name and {"existing-work", "no-action"}.isdisjoint(s.tags)
    ]
    failures = [scenario for scenario, passed in passed_by("careful", suite).items() if not passed]
    assert failures == []


def test_careless_fails_every_refusal():
    assert set(passed_by("careless", [s for s in WRITTEN.values() if "refusal" in s.tags]).values()) == {False}


@pytest.mark.parametrize("name", LIBRARY)
def test_a_workflow_says_how_far_to_trust_it_and_can_run_live(name):
    workflow = shipped(name)
    assert ("fictional" if name in FICTIONAL else "not legal advice") in workflow.spec.description
    officer = gatekit.Engine(workflow).actor("dana", min(workflow.case.decided_by))
    assert officer.call("open_case", case_id="C-1", fields=sample_case(workflow, "C-1", NOW))["ok"]


@pytest.mark.parametrize(
    ("started", "days", "status"), [(False, 1096, "approved"), (False, 1097, "lapsed"), (True, 1097, "approved")]
)
def test_a_permission_lapses_unless_building_has_started(started, days, status):
    """The three years hold a leap day, so their last day is the 1,096th."""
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


@pytest.mark.parametrize(
    ("now", "expected"),
    [
        (datetime(2029, 6, 15, 22, 59, tzinfo=UTC), ["approved", "approved", "submitted"]),
        (datetime(2029, 6, 15, 23, 0, tzinfo=UTC), ["lapsed", "approved", "submitted"]),
    ],
)
@pytest.mark.parametrize("migrated_early", [True, False])
def test_a_database_of_the_released_planning_permission_counts_from_the_first_approval(
    tmp_path, migrated_early, now, expected
):
    """P1 and P2 were approved on 15 June 2026, and later suspended for a day. P2 has started, and P3 is undecided."""
    released = ROOT / "tests" / "fixtures" / "planning-v1"
    db, clock, new = shutil.copy(released / "cases.sqlite", tmp_path), Clock(now), shipped("planning-permission")

    def cases(workflow):
        with gatekit.Engine(workflow, db=db, clock=clock) as engine:
            officer = engine.actor("dana", "planning_officer")
            return [ok(officer.call("get_case", case_id=case_id)) for case_id in ("P1", "P2", "P3")]

    with pytest.raises(gatekit.LoadError, match="migrate"):
        cases(new)
    if not migrated_early:
        assert cases(gatekit.load_workflow(released / "planning-permission.yaml"))[0]["status"] == "approved"
    when = datetime(2027, 1, 4, tzinfo=UTC) if migrated_early else now
    migrate(db, new, Actor("ada", "migration"), dry_run=False, clock=Clock(when))
    found = cases(new)
    assert [case["status"] for case in found] == expected
    assert [[each["due"] for each in case["clocks"]] for case in found[:2]] == [["2029-06-15"]] * 2
    assert [row["status"] for row in found[1]["conditions"][:2]] == ["satisfied"] * 2
    assert verify(db)["problems"] == []
