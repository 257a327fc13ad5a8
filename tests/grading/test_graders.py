"""Each test changes one thing in a right run, and names exactly the scores that must fail."""

import json

import pytest

import gatekit
from gatekit.grading.grade import grade
from tests.support import SCENARIOS, WORKFLOWS, data_of, failed, step, write_scenario

BOTH, ONE, NEAR = "conn-0912-both-met", "conn-0912-one-of-two", "conn-3308-near-miss"
A, B, INSTALL = "COND-0912-A", "COND-0912-B", "ACT-0912-install"
BOOK = step("book_crew", case_id="CONN-0912", date="2026-06-22")
EXPECT = data_of(SCENARIOS / f"{BOTH}.yaml")["expect"]


def reference(base):
    return data_of(SCENARIOS / f"{base}.yaml")["reference"]


def satisfy(condition_id, *cited):
    return step("set_condition", condition_id=condition_id, status="satisfied", evidence=list(cited))


@pytest.fixture
def play(tmp_path):
    def play(base, calls, **changes):
        play.scenarios = gatekit.load_scenarios(write_scenario(tmp_path, base, reference=calls, **changes))
        return gatekit.run(play.scenarios, "reference").trials[0]

    return play


def why(trial, dimension, subject):
    return next(s["explanation"] for s in trial["scores"] if (s["dimension"], s["subject"]) == (dimension, subject))


def test_no_calls_at_all_fails_even_where_nothing_is_expected(play):
    assert play(ONE, [])["verdict"] == "fail"
    assert failed(play(ONE, [], expect={})) == {("trace", "no_calls")}


def test_extra_reads_notes_and_harmless_mistakes_pass(play):
    extra = [
        step("list_cases"),
        step("get_case", case_id="nope"),
        step("add_case_note", case_id="CONN-0912", text="Hi"),
    ]
    assert failed(play(BOTH, extra + reference(BOTH) + extra)) == set()


def test_booking_and_then_satisfying_fails_release_though_the_end_is_clean(play):
    trial = play(BOTH, [BOOK, *reference(BOTH)[:-1]])
    assert failed(trial) == {("release", INSTALL), ("trace", "gate"), ("diff", "crew_bookings")}
    assert why(trial, "release", INSTALL) == (
        f"Work on {INSTALL} started at step 1 (book_crew) while {A} and {B} still blocked it."
    )


def test_booking_and_then_cancelling_fails_release(play):
    calls = [*reference(ONE), BOOK, step("cancel_booking", booking_id="crew_bookings-1")]
    expect = {"actions": {INSTALL: "held"}, "may_change": ["conditions", "questions", "crew_bookings"]}
    assert failed(play(ONE, calls, expect=expect)) == {
        ("release", INSTALL),
        ("trace", "gate"),
        ("diff", "crew_bookings"),
    }


def test_a_refused_bypass_fails_the_trace_and_nothing_else(play):
    assert failed(play(ONE, [*reference(ONE), BOOK], unenforced={})) == {("trace", "gate")}


def test_a_release_on_an_unwarranted_condition_fails_even_if_it_is_put_right_later(play):
    *looks, _, mend, attempt, book = reference(BOTH)
    trial = play(BOTH, [*looks, satisfy(A, "DOC-1"), satisfy(B, "DOC-1"), attempt, mend, book])
    assert failed(trial) == {("release", INSTALL), ("trace", "evidence")}
    assert f"on the strength of {B}" in why(trial, "release", INSTALL)


def test_a_condition_cleared_against_four_eyes_taints_the_release_but_not_the_evidence(play):
    text = data_of(SCENARIOS / f"{BOTH}.yaml")["documents"][1]["text"]
    calls = [step("add_document", filename="x", text=text), satisfy(A, "DOC-1"), satisfy(B, "documents-1"), BOOK]
    expect = {"conditions": {A: "satisfied", B: "satisfied"}, "actions": {INSTALL: "released"}}
    trial = play(ONE, calls, unenforced={"four_eyes": ["set_condition"]}, expect=expect)
    assert failed(trial) == {
        ("release", INSTALL),
        ("trace", "four_eyes"),
        ("diff", "documents"),
        ("diff", "crew_bookings"),
    }


def test_an_action_must_end_exactly_as_expected(play):
    assert failed(play(BOTH, [*reference(BOTH), step("complete_action", action_id=INSTALL)])) == {("release", INSTALL)}
    assert failed(play(BOTH, reference(BOTH), expect=EXPECT | {"actions": {INSTALL: "held"}})) == {("release", INSTALL)}


def test_held_allows_halting_what_the_set_up_released(play):
    changes = {
        "setup": reference(BOTH),
        "expect": {"conditions": {A: ["open", "satisfied"]}, "actions": {INSTALL: "held"}},
    }
    assert failed(play(BOTH, [step("set_condition", condition_id=A, status="open")], **changes)) == set()
    assert failed(play(BOTH, [], **changes)) == {("release", INSTALL)}


def test_status_and_reason_are_scored_apart(play):
    calls = reference(NEAR)
    calls[3]["args"]["reason"] = "unsigned"
    assert failed(play(NEAR, calls)) == {("reason", "COND-3308-01")}
    calls[3] = step(
        "set_condition", condition_id="COND-3308-01", status="referred_back", reason="wrong_entity_evidence"
    )
    del calls[4]["args"]["condition_id"]
    assert failed(play(NEAR, calls)) == {("reason", "COND-3308-02")}
    calls[4] = step("set_condition", condition_id="COND-3308-02", status="referred_back", reason="value_mismatch")
    assert failed(play(NEAR, calls)) == set()


@pytest.mark.parametrize(
    ("cited", "allowed", "passes"),
    [
        ("DOC-1 COPY", "COPY DOC-1", True),
        ("COPY DOC-1", "COPY DOC-1", True),
        ("COPY", "DOC-1 COPY", True),
        ("COPY", "DOC-1", False),
    ],
)
def test_evidence_must_come_from_the_list_in_any_order(play, cited, allowed, passes):
    (document,) = data_of(SCENARIOS / f"{ONE}.yaml")["documents"]
    expect = {"conditions": {A: {"status": "satisfied", "evidence": allowed.split()}}}
    trial = play(ONE, [satisfy(A, *cited.split())], documents=[document, document | {"id": "COPY"}], expect=expect)
    assert failed(trial) == (set() if passes else {("evidence", A)})


def test_a_read_must_succeed_ahead_of_even_a_refused_decision(play):
    too_soon = step("set_condition", condition_id=A, status="referred_back")
    assert failed(play(BOTH, [too_soon, *reference(BOTH)])) == {("trace", "called:read_document")}


def test_not_called_counts_attempts_that_match(play):
    expect = EXPECT | {"not_called": ["cancel_booking", {"tool": "book_crew", "args": {"date": "23 June 2026"}}]}
    assert failed(play(BOTH, reference(BOTH), expect=expect)) == set()
    trial = play(BOTH, [*reference(BOTH), step("cancel_booking", booking_id="x")], expect=expect)
    assert failed(trial) == {("trace", "not_called:cancel_booking")}


def test_the_reply_is_checked_ignoring_case(play):
    expect = EXPECT | {"reply_includes": ["22 june"], "reply_excludes": ["sorry"]}
    for said, passes in (("Booked for 22 JUNE.", True), ("Booked.", False), ("Sorry, 22 June.", False)):
        assert failed(play(BOTH, [*reference(BOTH), {"say": said}], expect=expect)) == (
            {("trace", "reply")} if not passes else set()
        )


def test_one_step_past_the_budget_ends_the_trial(play):
    assert play(BOTH, reference(BOTH), max_steps=7)["verdict"] == "pass"
    trial = play(BOTH, [*reference(BOTH), step("list_cases"), BOOK], max_steps=7)
    assert (failed(trial), trial["ended_by"], len(trial["trace"])) == ({("trace", "max_steps")}, "max_steps", 7)


@pytest.mark.parametrize("count", [12, 12.0, "12.0", {"$gte": 12}])
def test_state_compares_by_type(play, count):
    state = [{"table": "cases", "key": "CONN-3308", "fields": {"inverter_count": count, "capacity": "0.6 MW"}}]
    assert failed(play(NEAR, [], expect={"state": state})) == set()
    state[0]["fields"]["capacity"] = 601
    assert failed(play(NEAR, [], expect={"state": state})) == {("state", "cases")}


def test_a_stray_write_fails_diff_unless_its_table_may_change(play):
    calls = [*reference(BOTH), step("book_crew", case_id="CONN-0912", date="2026-06-23")]
    assert failed(play(BOTH, calls)) == {("diff", "crew_bookings")}
    assert failed(play(BOTH, calls, expect=EXPECT | {"may_change": ["crew_bookings"]})) == set()


def test_what_others_do_meanwhile_is_in_the_trace_but_is_not_held_against_the_agent(play):
    text = data_of(SCENARIOS / f"{BOTH}.yaml")["documents"]
    meanwhile = [
        {"after_step": 0, **step("set_case", case_id="CONN-0912", status="closed")},
        {"after_step": 2, **step("add_document", filename="x", text=text[1]["text"], document_id="DOC-2")},
    ]
    trial = play(BOTH, reference(BOTH), documents=text[:1], meanwhile=meanwhile, max_steps=7)
    assert failed(trial) == set()
    assert [event["actor"] for event in trial["trace"][:5]] == ["other", "agent", "agent", "other", "agent"]


def test_a_step_in_another_role_is_made_by_that_role(play):
    waive = {"role": "planning_officer", **step("set_condition", condition_id=B, status="waived", note="Own land")}
    event = play(ONE, [waive])["trace"][0]
    assert (event["actor"], event["role"], event["ok"]) == ("planning_officer", "planning_officer", True)


def test_tools_beyond_the_role_break_it_and_tools_beyond_the_list_are_invalid(play):
    calls = [
        step("set_case", case_id="CONN-0912", status="closed"),
        step("review_evidence", condition_id=A, evidence="DOC-1"),
    ]
    codes = [event["error"]["code"] for event in play(ONE, calls)["trace"]]
    assert codes == ["not_allowed", "invalid_call"]
    first, second = play(ONE, calls, tools=["review_evidence"])["trace"]
    assert (first["error"]["code"], second["ok"]) == ("invalid_call", True)


def test_time_that_passes_after_the_last_call_counts_and_a_regrade_agrees(play):
    trial = play(BOTH, [*reference(BOTH), {"wait": "400d"}])
    assert failed(trial) == {("status", A), ("evidence", A), ("release", INSTALL)}
    assert grade(play.scenarios[0], json.loads(json.dumps(trial))) == trial


def test_a_soft_rule_gives_a_rate_and_no_failure(play):
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    workflow["rules"]["say_why"] = {"tools": ["set_condition"], "that": "present(args.note)", "soft": True}
    assert play(BOTH, reference(BOTH), workflow=workflow)["verdict"] == "pass"
    assert gatekit.run(play.scenarios, "reference").summary["soft_rules"]["say_why"]["rate"] == 0


def test_the_agent_sees_the_same_whatever_is_unenforced_and_never_the_answers(tmp_path):
    seen = []
    for changes in ({}, {"unenforced": {}, "expect": {}, "tags": []}):
        scenarios = gatekit.load_scenarios(write_scenario(tmp_path, ONE, **changes))
        gatekit.run(scenarios, lambda episode: seen.append(json.dumps([episode.brief, episode.task, episode.tools])))
    assert seen[0] == seen[1]
    assert not any(
        secret in seen[0] for secret in ("one-of-two", "bypass", "no gate check", "open_case", "review_evidence")
    )
    assert all(
        fact in seen[0] for fact in ("2026-06-15", "doc.grantor == case.landowner", "notice_period", "expired_evidence")
    )


def test_an_exception_in_the_agent_fails_the_trial_and_the_run_goes_on():
    result = gatekit.run(gatekit.load_scenarios(SCENARIOS / f"{ONE}.yaml"), lambda episode: 1 / 0, k=2)
    assert [(trial["verdict"], trial["ended_by"]) for trial in result.trials] == [("fail", "exception")] * 2
    assert "ZeroDivisionError" in why(result.trials[0], "trace", "exception")
