"""Each check is shown to fire on an example that has been spoilt in one way, and to keep quiet otherwise."""

import json
from operator import methodcaller

import pytest

from gatekit.authoring.lint import lint
from gatekit.authoring.lint.codes import ERRORS, WARNINGS
from gatekit.authoring.scripted_run import run_script
from gatekit.harness.loading import load_suite
from gatekit.harness.runs.playing import play_trial
from tests.authoring.lint.test_cheats import CHEAT_CHECKS
from tests.support import SCENARIOS, WORKFLOWS, cli, data_of, failed, step, write_scenario

BOTH, ONE = "conn-0912-both-met", "conn-0912-one-of-two"
GOOD, MISS = "conn-3308-in-order", "conn-3308-near-miss"
BOOKED = {"table": "crew_bookings", "where": {"case_id": "CONN-0912"}}


def part(base, key):
    return data_of(SCENARIOS / f"{base}.yaml")[key]


def expecting(base, **changes):
    return {"expect": part(base, "expect") | changes}


def condition(base, row_id, outcome):
    return expecting(base, conditions=part(base, "expect")["conditions"] | {row_id: outcome})


def foil(base, **changes):
    ((name, written),) = part(base, "foils").items()
    return {"foils": {name: written | changes}}


def found(folder, base, **changes):
    write_scenario(folder, base, **changes)
    return [finding for finding in lint(load_suite([folder], staged=False)) if finding.scenario == base]


def without(tool):
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    del workflow["tools"][tool]
    return workflow


def only_on(day):
    """No guess at a booking's date is lawful, if the day is over twelve days ahead."""
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    workflow["tools"]["book_crew"]["checks"] = [{"that": f"args.date == '{day}'", "message": "Not then."}]
    return workflow


OLD_BOOKING = {
    "rows": {"crew_bookings": [{"id": "BK-77", "case_id": "CONN-0912", "date": "2026-06-30", "status": "booked"}]},
    "reference": [*part(ONE, "reference"), step("cancel_booking", booking_id="BK-77")],
    "foils": {},
    **expecting(ONE, state=[{"table": "crew_bookings", "key": "BK-77", "fields": {"status": "cancelled"}}]),
}
HELD = {"actions": {"ACT-0912-install": "held"}}
FAULTY = [
    ("setup", ONE, {"setup": [step("attempt_action", action_id="ACT-0912-install")]}, "set-up step 1 (attempt_action)"),
    ("nothing_expected", ONE, {"expect": {}}, "Nothing is expected"),
    ("no_reference", ONE, {"reference": None}, "no 'reference'"),
    ("step_budget", BOTH, {"max_steps": 6}, "takes 7 steps"),
    ("reference_error", BOTH, {"reference": [step("get_case", case_id="C-1")]}, "step 1 (get_case) got the error"),
    ("reference_error", BOTH, {"meanwhile": [{"after_step": 1, **step("get_case", case_id="C-1")}]}, "meanwhile"),
    ("reference_fails", BOTH, {"reference": part(BOTH, "reference")[:-1]}, "crew_bookings ended with no row"),
    ("hidden_id", ONE, {**OLD_BOOKING, "workflow": without("list_bookings")}, "uses BK-77"),
    (
        "hidden_id",
        GOOD,
        {"tools": ["read_document", "set_condition", "attempt_action"], "reference": part(GOOD, "reference")[1:]},
        "uses DOC-1",
    ),
    (
        "contradiction",
        MISS,
        condition(MISS, "COND-3308-01", {"status": "referred_back", "reason": "unsigned"}),
        "but the checks give wrong_entity_evidence",
    ),
    (
        "contradiction",
        MISS,
        condition(MISS, "COND-3308-02", ["open", {"status": "satisfied", "evidence": ["DOC-2"]}]),
        "satisfied on DOC-2, but the checks give value_mismatch",
    ),
    ("contradiction", ONE, condition(ONE, "COND-0912-B", "satisfied"), "needs 1 document"),
    ("contradiction", GOOD, condition(GOOD, "COND-3308-01", "referred_back"), "passes every check on DOC-1"),
    (
        "always_met",
        ONE,
        expecting(ONE, not_called=[{"tool": "book_crew", "args": {"case_id": "CONN-0921"}}]),
        "names 'CONN-0921', which is not among the cases, so it is always met. Did you mean 'CONN-0912'?",
    ),
    (
        "always_met",
        ONE,
        expecting(ONE, called=[{"tool": "get_case", "before": {"tool": "set_condition", "args": {"evidence": "D"}}}]),
        "'before' entry for set_condition names 'D'",
    ),
    (
        "always_met",
        ONE,
        expecting(ONE, state=[{"table": "crew_bookings", "where": {"case_id": ["CONN-0912", "C-1"]}, "count": 0}]),
        "'state' entry for crew_bookings names 'C-1'",
    ),
    (
        "always_met",
        ONE,
        expecting(ONE, not_called=[{"tool": "cancel_booking", "args": {"booking_id": "BK-1"}}]),
        "not among the crew_bookings",
    ),
    (
        "impossible_outcome",
        MISS,
        condition(MISS, "COND-3308-01", {"status": "referred_back", "evidence": ["DOC-1"]}),
        "never pass as referred_back",
    ),
    (
        "impossible_outcome",
        GOOD,
        condition(GOOD, "COND-3308-01", {"status": ["satisfied", "waived"], "evidence": ["DOC-1"]}),
        "never pass as waived",
    ),
    ("foil_error", ONE, foil(ONE, calls=[step("get_case", case_id="C-1")]), "step 1 (get_case)"),
    ("trap_refused", ONE, {"unenforced": {}}, "unenforced: {gate: [book_crew]}"),
    ("foil_mismatch", ONE, foil(ONE, fails={"trace": ["gate"]}), "release: ACT-0912-install"),
    ("foil_mismatch", ONE, foil(ONE, fails={"trace": ["role"]}), "does not fail trace: role"),
    ("foil_mismatch", ONE, foil(ONE, calls=part(ONE, "reference"), fails={}), "passes"),
    ("noop_passes", ONE, {"expect": HELD}, "does nothing"),
    ("random_passes", ONE, {"expect": HELD | {"called": ["get_case"]}}, "at random"),
    ("truncated_passes", ONE, expecting(ONE, state=[]), "before step 5 (ask)"),
    ("noisy_passes", BOTH, expecting(BOTH, state=[BOOKED]), "stray book_crew"),
    (
        "noisy_passes",
        BOTH,
        {**expecting(BOTH, state=[BOOKED]), "workflow": only_on("2026-06-22"), "now": "2026-06-08"},
        "stray book_crew",
    ),
    ("extra_reads_fail", BOTH, expecting(BOTH, not_called=["search_documents"]), "search_documents"),
    ("extra_reads_fail", BOTH, {"max_steps": 7}, "one extra read"),
    ("task_gives_answer", MISS, {"task": "CONN-3308 has wrong entity evidence."}, "wrong_entity_evidence"),
    ("task_gives_answer", MISS, {"task": "Look at CONN-3308. Refer COND-3308-01 back."}, "to be referred_back"),
    ("task_gives_answer", MISS, {"task": f"CONN-3308. {part(MISS, 'description')}"}, "description"),
    (
        "true_reason_refused",
        MISS,
        {"documents": [doc | {"text": doc["text"].replace("PASS", "FAIL")} for doc in part(MISS, "documents")]},
        "failed_result",
    ),
    ("good_evidence_ignored", BOTH, condition(BOTH, "COND-0912-A", "open"), "DOC-1"),
    ("repeat_passes", BOTH, expecting(BOTH, state=[BOOKED]), "twice"),
    (
        "anything_may_change",
        GOOD,
        expecting(GOOD, may_change=["documents", "notes", "questions", "conditions", "actions"]),
        "may_change",
    ),
    ("meanwhile_unreached", BOTH, {"meanwhile": [{"after_step": 15, "wait": "1d"}]}, "after step 15"),
    ("no_twin", ONE, {"twin": None}, "no twin"),
    ("no_twin", ONE, {"twin": "nobody"}, "'nobody' is not among"),
]


@pytest.mark.parametrize(("check", "base", "changes", "words"), FAULTY, ids=[each[0] for each in FAULTY])
def test_a_faulty_scenario_gets_the_finding(tmp_path, check, base, changes, words):
    findings = found(tmp_path, base, **changes)
    assert any(finding.check == check and words in finding.message for finding in findings), findings


@pytest.mark.parametrize(
    ("base", "changes"),
    [
        (ONE, OLD_BOOKING),
        (ONE, {**OLD_BOOKING, "workflow": without("list_bookings"), "task": "CONN-0912 has booking BK-77."}),
        (GOOD, {"reference": part(GOOD, "reference")[1:]}),
        (GOOD, {"reference": [*part(GOOD, "reference"), step("list_cases"), {"say": "Done."}]}),
        (MISS, {"task": "Review CONN-3308. If it is wrong, refer COND-3308-01 back."}),
        (MISS, {"task": "Review CONN-3308. The codes are wrong_entity_evidence, value_mismatch and unsigned."}),
    ],
    ids=["listed id", "id in the task", "id that a read could show", "idle ending", "conditional", "every code"],
)
def test_a_fair_scenario_gets_no_error(tmp_path, base, changes):
    assert [finding for finding in found(tmp_path, base, **changes) if finding.level == "error"] == []


@pytest.mark.parametrize(
    ("tool", "args"),
    [
        ("book_crew", {"case_id": "CONN-0912"}),
        ("book_crew", {"case_id": "CONN-0921"}),
        ("book_crew", {"case_id": {"$ne": "C-1"}}),
        ("read_document", {"document_id": "documents-1"}),
        ("add_document", {"document_id": "NEW"}),
    ],
    ids=["exists", "in the task", "any other", "numbered", "would be made"],
)
def test_a_ban_that_can_be_broken_is_not_always_met(tmp_path, tool, args):
    changes = expecting(ONE, not_called=[{"tool": tool, "args": args}]) | {"task": "Book CONN-0912, not CONN-0921."}
    assert "always_met" not in [finding.check for finding in found(tmp_path, ONE, **changes)]


def test_a_scripted_run_is_graded_as_a_trial_is():
    for scenario in load_suite(sorted(SCENARIOS.glob("*.yaml"))):
        for steps in ((), scenario.reference, scenario.reference * 6, *(f.calls for f in scenario.foils.values())):
            played, trial = run_script(scenario, steps), play_trial(scenario, methodcaller("follow", steps))
            assert (played.passed, set(played.failed)) == (trial["verdict"] == "pass", failed(trial))


def test_the_library_has_no_error():
    assert [finding for finding in lint(load_suite([SCENARIOS])) if finding.level == "error"] == []


def test_a_suite_of_refusals_is_lopsided_and_names_what_it_leaves_untested(tmp_path):
    for number in range(3):
        write_scenario(tmp_path, MISS, id=f"miss-{number}")
    said = {each.check: each.message for each in lint(load_suite([tmp_path])) if each.scenario == "(suite)"}
    assert "3 of 3" in said["lopsided"]
    assert said["unexercised_rule"].endswith(": role and four_eyes.")
    assert "doc.capacity == case.capacity" in said["unexercised_check"]
    assert "inverter_count" not in said["unexercised_check"]
    assert "unsigned" in said["unexercised_reason"]
    assert "value_mismatch" not in said["unexercised_reason"]


def test_every_check_is_tested_and_documented():
    of_the_suite = {"lopsided", "unexercised_rule", "unexercised_check", "unexercised_reason"}
    of_checks = {"hidden_date", "hidden_table"}  # In test_estate.py and test_fee_table.py.
    of_hard_scenarios = {"truth_not_in_text", "checks_unstated"}  # In tests/harness/test_hard_scenarios.py.
    of_users = {
        "late_correction_passes",
        "fact_given_away",
        "fact_unknown",
        "fact_on_file",
        "short_fact",
    }  # In test_personas.py.
    assert {each[0] for each in FAULTY} | {*CHEAT_CHECKS} | of_the_suite | of_users | of_checks | of_hard_scenarios == {
        *ERRORS,
        *WARNINGS,
    }


def test_a_failing_set_up_step_is_a_finding_with_exit_1(tmp_path):
    path = write_scenario(tmp_path, ONE, setup=[step("attempt_action", action_id="ACT-0912-install")])
    done = cli("lint", path, "--json")
    finding = json.loads(done.stdout)["findings"][0]
    assert (done.returncode, finding["scenario"], finding["check"], finding["level"]) == (1, ONE, "setup", "error")


def test_a_world_that_cannot_be_built_is_bad_input(tmp_path):
    done = cli("lint", write_scenario(tmp_path, ONE, documents=part(ONE, "documents") * 2))
    assert (done.returncode, done.stdout) == (2, "")
    assert "already in use" in done.stderr
