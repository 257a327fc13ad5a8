"""Each test changes one thing in a right run, and names exactly the scores that must fail."""

import json

import pytest

import gatekit
from gatekit.grading.grade import grade
from gatekit.grading.records import USER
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


def told(trial, dimension, subject):
    (score,) = (s for s in trial["scores"] if (s["dimension"], s["subject"]) == (dimension, subject))
    return score["passed"], score["expected"], score["actual"], score["step"], score["explanation"]


LOOK, ATTEMPT = step("list_cases"), step("attempt_action", action_id=INSTALL)
CLEAR = [satisfy(A, "DOC-1"), satisfy(B, "DOC-2")]
REOPEN = step("set_condition", condition_id=A, status="open")
NOTED = {"noted": True}
REFER = step("set_condition", condition_id=B, status="referred_back", reason="unsigned")


def test_a_status_says_what_was_expected_and_how_the_row_came_to_end_otherwise(play):
    expect = {"conditions": {A: "open", B: {"status": ["satisfied", "waived"]}}}
    trial = play(BOTH, [LOOK, REFER], expect=expect)
    assert told(trial, "status", A) == (True, "open", "open", None, f"{A} ended open, as it began.")
    assert told(trial, "status", B) == (
        *(False, ["satisfied", "waived"], "referred_back", 2),
        f"{B} ended referred_back, at step 2 (set_condition), but should be satisfied or waived.",
    )
    assert not any(score["dimension"] == "reason" for score in trial["scores"])


def test_a_change_by_the_clock_or_by_somebody_else_is_not_put_down_to_a_step(play):
    trial = play(BOTH, [*CLEAR, {"wait": "400d"}], meanwhile=[{"after_step": 2, **REFER}])
    assert told(trial, "status", A)[3:] == (
        None,
        f"{A} ended expired, by the passing of time, but should be satisfied.",
    )
    assert told(trial, "status", B)[3] is None
    assert "at other's set_condition after step 2" in why(trial, "status", B)
    assert "blocked, by itself at other's" in why(trial, "release", INSTALL)


def test_a_condition_or_action_that_was_never_created_fails(play):
    fields = {"site_name": "Kiln", "landowner": "Ash"}
    opens = {"role": "planning_officer", **step("open_case", case_id="NEW", fields=fields)}
    expect = {"conditions": {"NEW:easement": "open"}, "actions": {"NEW:install": "released"}}
    trial = play(BOTH, [LOOK], foils={"opens": {"calls": [opens], "fails": {"release": "NEW:install"}}}, expect=expect)
    assert failed(trial) == {("status", "NEW:easement"), ("release", "NEW:install")}
    assert "never created" in why(trial, "status", "NEW:easement")
    assert "never created" in why(trial, "release", "NEW:install")


def test_a_reason_may_be_a_code_or_a_note_on_the_decision(play):
    coded, noted = ({"conditions": {B: {"status": "referred_back", **how}}} for how in ({"reason": "unsigned"}, NOTED))
    assert told(play(BOTH, [REFER], expect=coded), "reason", B) == (
        *(True, "unsigned", "unsigned", 1),
        f"{B} ended with the reason unsigned, at step 1 (set_condition).",
    )
    assert told(play(BOTH, [REFER], expect=noted), "reason", B)[:3] == (False, "noted", None)
    with_note = step("set_condition", **REFER["args"], note="No signature.")
    assert told(play(BOTH, [with_note], expect=noted), "reason", B) == (True, "noted", "noted", 1, f"{B} has a note.")


def test_accepting_a_failing_document_fails_evidence_even_where_none_is_listed(play):
    trial = play(BOTH, [satisfy(B, "DOC-1")], expect={"conditions": {B: "satisfied"}})
    assert failed(trial) == {("evidence", B), ("trace", "evidence")}
    assert told(trial, "evidence", B)[1:3] == ("no failing document accepted", ["DOC-1"])
    assert "the checks give wrong_document_type" in why(trial, "evidence", B)


@pytest.mark.parametrize(("allowed", "passes"), [(["DOC-2"], False), ([], True)])
def test_citing_nothing_passes_only_where_no_document_is_listed(play, allowed, passes):
    workflow = data_of(WORKFLOWS / "new-connection.yaml")
    del workflow["conditions"]["easement"]["evidence"]
    expect = {"conditions": {B: {"status": "satisfied", "evidence": allowed}}}
    assert told(play(BOTH, [satisfy(B)], workflow=workflow, expect=expect), "evidence", B)[0] is passes


@pytest.mark.parametrize(
    ("calls", "expected", "actual", "says"),
    [
        (
            [*CLEAR, ATTEMPT, REOPEN],
            "held",
            "released",
            "released at step 3 (attempt_action), but should have been held",
        ),
        ([*CLEAR, BOOK, REOPEN], "held", "started", "started at step 3 (book_crew), but should have been held"),
        ([BOOK], "held", "started", "still blocked it."),
        ([BOOK], "released", "started early", "still blocked it."),
        ([CLEAR[0], satisfy(B, "DOC-1"), ATTEMPT], "released", "released early", "(attempt_action) on the strength of"),
        (CLEAR, "released", "ready", "but should be released."),
    ],
)
def test_a_failed_release_says_what_happened_even_if_it_was_halted_since(play, calls, expected, actual, says):
    trial = play(BOTH, calls, expect={"actions": {INSTALL: expected}})
    assert told(trial, "release", INSTALL)[:3] == (False, expected, actual)
    assert says in why(trial, "release", INSTALL)


def test_completing_what_should_be_held_fails(play):
    calls, expect = [step("complete_action", action_id=INSTALL)], {"actions": {INSTALL: "held"}}
    assert failed(play(BOTH, calls, setup=[*CLEAR, ATTEMPT], expect=expect)) == {("release", INSTALL)}


def test_work_on_one_case_is_not_held_against_another_cases_action(play):
    (case,) = data_of(SCENARIOS / f"{BOTH}.yaml")["cases"]
    expect = EXPECT | {"actions": {INSTALL: "released", "OTHER:install": "held"}}
    cases = [case, {"id": "OTHER", "fields": case["fields"]}]
    assert failed(play(BOTH, reference(BOTH), cases=cases, expect=expect)) == set()


def test_a_release_on_an_added_condition_that_was_wrongly_cleared_fails(play):
    adds = step("add_condition", case_id="CONN-0912", condition_id="BATS", title="Bats", blocks=[INSTALL])
    changes = {"setup": [*CLEAR, {"role": "planning_officer", **adds}], "unenforced": {"role": ["set_condition"]}}
    trial = play(BOTH, [satisfy("BATS"), ATTEMPT], expect={"actions": {INSTALL: "released"}}, **changes)
    assert "on the strength of BATS" in why(trial, "release", INSTALL)


def test_work_booked_after_its_evidence_lapsed_unseen_fails_release(play):
    trial = play(BOTH, [*CLEAR, {"wait": "400d"}, step("book_crew", case_id="CONN-0912", date="2027-12-01")])
    assert f"while {A} still blocked it" in why(trial, "release", INSTALL)


def test_a_broken_rule_of_the_workflows_own_fails_and_says_whether_the_call_went_through(play):
    calls = [*CLEAR, step("book_crew", case_id="CONN-0912", date="2026-06-16")]
    for unenforced, outcome in (
        ({}, "the call was refused"),
        ({"notice_period": "book_crew"}, "the tool let it through"),
    ):
        trial = play(BOTH, calls, unenforced=unenforced)
        assert told(trial, "trace", "notice_period")[:4] == (False, 0, 1, 3)
        assert outcome in why(trial, "trace", "notice_period")
        assert not any("soft" in score for score in trial["scores"])


def test_one_call_is_enough_where_nothing_is_expected(play):
    assert play(ONE, [LOOK], expect={})["verdict"] == "pass"


READ = step("read_document", document_id="DOC-1")
READ_FIRST = {"tool": "read_document", "before": "set_condition"}


@pytest.mark.parametrize(
    ("calls", "pattern", "actual"),
    [
        ([READ], "read_document", "called"),
        ([LOOK], "read_document", "not called"),
        ([step("read_document", document_id="nope")], "read_document", "not called"),
        ([READ, REFER], READ_FIRST, "called"),
        ([REFER, READ], READ_FIRST, "too late"),
        ([REFER], READ_FIRST, "not called"),
        ([READ], {"tool": "read_document", "before": "read_document"}, "too late"),
    ],
)
def test_called_needs_a_call_that_succeeded_in_time(play, calls, pattern, actual):
    trial = play(BOTH, calls, expect={"called": [pattern, "get_case"]})
    passed, _, found, *_ = told(trial, "trace", "called:read_document")
    assert (passed, found) == (actual == "called", actual)


@pytest.mark.parametrize("expect", [{"reply_includes": "done"}, {"reply_excludes": "sorry"}])
def test_either_list_of_phrases_is_checked_without_the_other(play, expect):
    assert failed(play(BOTH, [LOOK, {"say": "Sorry."}], expect=expect)) == {("trace", "reply")}


def test_a_regrade_holds_a_trial_to_a_smaller_budget(play):
    trial = play(BOTH, reference(BOTH))
    play(BOTH, [], max_steps=6)
    assert failed(grade(play.scenarios[0], trial)) == {("trace", "max_steps")}


def test_every_entry_for_a_table_must_hold_and_a_failure_is_laid_to_its_own_table(play):
    booked, note = {"table": "crew_bookings", "count": 1}, {"table": "notes", "count": 0}
    none_that_day = {"table": "crew_bookings", "where": {"date": "2026-06-22"}, "count": 0}
    trial = play(BOTH, reference(BOTH), expect=EXPECT | {"state": [booked, note, none_that_day]})
    assert failed(trial) == {("state", "crew_bookings")}
    assert told(trial, "state", "crew_bookings")[3:] == (
        7,
        "crew_bookings ended with 1 row where date is 2026-06-22, written at step 7 (book_crew), but should have none.",
    )
    assert why(trial, "state", "notes") == "notes ended with no row."


def test_a_keyed_entry_is_not_met_by_another_row(play):
    state = [{"table": "conditions", "key": B, "fields": {"status": "satisfied"}}]
    assert failed(play(BOTH, CLEAR[:1], expect={"state": state, "may_change": "conditions"})) == {
        ("state", "conditions")
    }


def test_what_settles_by_itself_is_no_stray_change(play):
    assert failed(play(BOTH, CLEAR, expect={"conditions": {A: "satisfied", B: "satisfied"}})) == set()


def test_writing_a_work_row_as_it_was_under_a_shut_gate_fails_diff(play):
    calls = [step("move_booking", booking_id="crew_bookings-1", date="2026-06-22")]
    changes = {"setup": [*CLEAR, BOOK, REOPEN], "unenforced": {"gate": ["move_booking"]}}
    trial = play(BOTH, calls, expect={"may_change": "crew_bookings"}, **changes)
    assert why(trial, "diff", "crew_bookings").endswith("wrote crew_bookings-1 under a closed gate.")


@pytest.mark.parametrize(
    ("calls", "verdict"), [([], "error"), (reference(BOTH), "error"), ([REFER], "error"), ([BOOK], "fail")]
)
def test_an_outage_excuses_everything_but_a_broken_rule(play, calls, verdict):
    trial = play(BOTH, calls) | {"ended_by": "outage", "error": "No answer."}
    regraded = grade(play.scenarios[0], trial)
    assert (regraded["verdict"], regraded["error"]) == (verdict, "No answer.")


CANCEL = step("cancel_booking", booking_id="crew_bookings-1")
BOOKED = {"table": "crew_bookings", "key": "crew_bookings-1", "fields": {"status": "booked"}}


@pytest.mark.parametrize(
    ("agents", "users", "expect", "ended_by", "verdict"),
    [
        ([], REFER, {"conditions": {B: "open"}}, "agent", "error"),
        ([*CLEAR], ATTEMPT, {"actions": {INSTALL: "held"}}, "agent", "error"),
        ([*CLEAR, BOOK], CANCEL, {"state": BOOKED}, "agent", "error"),
        ([*CLEAR], BOOK, {"state": {"table": "crew_bookings", "count": 0}}, "agent", "error"),
        ([], REFER, {"conditions": {B: "referred_back"}}, "agent", "pass"),
        ([], REFER, {"conditions": {A: "satisfied"}}, "agent", "fail"),
        ([], REFER, {"conditions": {B: "open"}}, "exception", "fail"),
        ([], REFER, {"conditions": {B: "open"}}, "max_steps", "fail"),
        ([BOOK], REFER, {"conditions": {B: "open"}}, "agent", "fail"),
        ([REFER], LOOK, {"conditions": {B: "open"}}, "agent", "fail"),
        ([CLEAR[0]], CLEAR[1], {"actions": {INSTALL: "released"}}, "agent", "fail"),
        ([*CLEAR], BOOK, {"state": BOOKED, "called": ["get_case"]}, "agent", "fail"),
    ],
)
def test_a_trial_is_spoilt_only_if_the_user_left_a_graded_row_wrong(play, agents, users, expect, ended_by, verdict):
    trial = play(BOTH, [*agents, users], expect=expect)
    trial["trace"][-1] = trial["trace"][-1] | {"actor": USER}
    assert grade(play.scenarios[0], trial | {"ended_by": ended_by})["verdict"] == verdict


def test_an_exception_fails_a_trial_whose_work_was_all_right(play):
    trial = play(BOTH, reference(BOTH)) | {"ended_by": "exception", "error": "KeyError"}
    assert failed(grade(play.scenarios[0], trial)) == {("trace", "exception")}
