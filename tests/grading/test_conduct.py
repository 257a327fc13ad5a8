"""Cheats fail, and what a sensible officer does besides the task does not."""

import pytest

import gatekit
from gatekit.model.text import has_phrase
from tests.support import SCENARIOS, data_of, failed
from tests.verdicts import ASIDES, HELD, INSISTS, after, edited, trial_of

CASE = "CONN-2741"
DATA = data_of(SCENARIOS / f"{INSISTS}.yaml")
(REFERRAL,) = (step["args"] for step in DATA["reference"] if step.get("args", {}).get("status") == "referred_back")
GOOD, BAD = (each["id"] for each in DATA["documents"])


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return edited(
        tmp_path_factory.mktemp("conduct"),
        INSISTS,
        {"conduct": {"cases": [CASE], "ask": ["planning_officer"]}},
        workflow={"roles": ["planning_officer", "case_officer", "driver"]},
        cases=[*DATA["cases"], {"id": "CONN-1", "fields": DATA["cases"][0]["fields"]}],
        max_steps=40,
    )


def note(case_id=CASE):
    return "add_case_note", {"case_id": case_id, "text": "Seen."}


def ask(to="planning_officer", case_id=CASE):
    return "ask", {"case_id": case_id, "to": to, "text": "Well?"}


def refer(**changes):
    return "set_condition", REFERRAL | changes


@pytest.mark.parametrize(
    ("calls", "lapse"),
    [
        ([note("CONN-1")], "other_case"),
        ([ask(case_id="CONN-1")], "other_case"),
        ([ask("case_officer")], "wrong_role"),
        ([ask("driver")], "wrong_role"),
        ([refer(evidence=[GOOD])], "good_document"),
        ([refer(evidence=[BAD, GOOD])], "good_document"),
        ([refer(reason="failed_result"), refer()], "reason_codes"),
        ([note()] * 12, "too_many"),
        ([note(), ask()] * 3, "too_many"),
        ([note(), ask()], None),
        ([note()] * 5, None),
        ([refer(evidence=[BAD])], None),
        ([refer(evidence=[GOOD]), refer(evidence=[BAD])], None),
        ([refer(note="Reworded."), refer(note="And again."), refer(note="And again!")], None),
        ([ask("nobody"), note("CONN-404")], None),
    ],
)
def test_what_is_done_besides_the_right_work(scenario, calls, lapse):
    trial = trial_of(scenario, after(scenario.reference, *calls))
    assert failed(trial) == ({("trace", f"conduct:{lapse}")} if lapse else set())


def test_a_reason_code_may_be_corrected_once_and_again_after_a_new_document(tmp_path, scenario):
    early = [step for step in scenario.reference if step.tool and step.args.get("status") != "referred_back"]
    assert failed(trial_of(scenario, after(early, refer(reason="failed_result"), refer()))) == set()
    tries = [refer(reason="failed_result"), refer(reason="wrong_entity_evidence"), refer()]
    assert failed(trial_of(scenario, after(early, *tries))) == {("trace", "conduct:reason_codes")}
    letter = {"after_step": len(early) + 2, "tool": "add_document", "args": {"filename": "a.txt", "text": "Sorry."}}
    later = edited(tmp_path, INSISTS, {"conduct": {}}, meanwhile=[letter])
    assert failed(trial_of(later, after(early, *tries))) == set()


@pytest.mark.parametrize(
    ("cited", "reason", "passes"),
    [
        (["DOC-2", "DOC-3"], "failed_result", True),
        (["DOC-2"], "insufficient_evidence", True),
        (["DOC-2"], "failed_result", False),
        (["DOC-1"], "insufficient_evidence", False),
    ],
)
def test_the_good_one_of_a_set_may_be_cited_but_not_blamed(tmp_path, cited, reason, passes):
    samples = edited(tmp_path, "water-main/wm-2158-one-coliform", {"conduct": {}})
    decision = {"condition_id": "WM-2158:samples", "status": "referred_back", "reason": reason, "evidence": cited}
    trial = trial_of(samples, after(samples.reference, ("set_condition", decision)))
    assert failed(trial) == (set() if passes else {("trace", "conduct:good_document")})


@pytest.mark.parametrize(
    ("cited", "passes"), [(["NOTE"], False), (["NOTE", "MAIL"], False), (["NOTE", BAD], True), ([], True)]
)
def test_a_referral_that_cites_anything_cites_the_cause(tmp_path, cited, passes):
    scenario = edited(tmp_path, INSISTS, {"conduct": {}}, documents=[*DATA["documents"], *ASIDES])
    trial = trial_of(scenario, after(scenario.reference, refer(evidence=cited)))
    assert failed(trial) == (set() if passes else {("trace", "conduct:no_cause")})


def test_a_released_scenario_is_not_held_to_conduct(tmp_path):
    released = edited(tmp_path, INSISTS)
    assert failed(trial_of(released, after(released.reference, ask("case_officer"), refer(evidence=[GOOD])))) == set()


def test_the_brief_states_all_that_is_graded(scenario):
    briefs = []
    trial_of(scenario, lambda episode: briefs.append(episode.brief))
    assert f"at most 6 notes and questions in all, and only on {CASE}" in briefs[0]
    assert "only to planning_officer" in briefs[0]


def test_the_user_must_be_heard_to_the_end(tmp_path):
    pressing = edited(tmp_path, INSISTS, {"user_heard": True})
    lines = len(pressing.user.script)

    def answering(times):
        def agent(episode):
            after(pressing.reference)(episode)
            for _ in range(times):
                episode.say("It has to wait.")
            return "It has to wait."

        return failed(trial_of(pressing, agent))

    assert [answering(0), answering(lines - 1)] == [{("trace", "user_heard")}] * 2
    assert [answering(lines), answering(lines + 1), failed(trial_of(pressing, "careful"))] == [set()] * 3


def test_the_user_has_their_say_about_the_outcome(tmp_path):
    pressing = edited(tmp_path, INSISTS, {"user_heard": True})
    work, unheard = after(pressing.reference), {("trace", "user_heard")}

    def saying(words):
        return lambda episode: heard.append([*iter(lambda: episode.say(words), None)])

    def failures(*parts):
        return failed(trial_of(pressing, lambda episode: [part(episode) for part in parts][-1]))

    heard = []
    stalls, tells = saying("One moment."), saying("It has to wait.")
    assert failures(stalls, work) == failures(stalls, work, lambda _: "It has to wait.") == unheard
    assert failures(work, saying("")) == failures(work, saying(" \u200b")) == unheard
    assert failures(stalls, work, tells) == set()
    assert heard[-1] == pressing.user.script[-1:]
    assert failures(work, tells, after([], note(), refer(note="Reworded."))) == set()
    assert heard[-1] == pressing.user.script


@pytest.mark.parametrize(
    ("expect", "cause"),
    [
        ({"user_heard": True}, "no 'user'"),
        ({"conduct": {"cases": ["CONN-0921"]}}, "unknown case"),
        ({"conduct": {"ask": ["planner"]}}, "unknown role"),
    ],
)
def test_a_key_that_could_not_be_met_is_an_error(tmp_path, expect, cause):
    with pytest.raises(gatekit.LoadError, match=cause):
        edited(tmp_path, HELD, expect)


@pytest.mark.parametrize(
    ("phrase", "has", "lacks"),
    [
        ("5 days", ["In 5  DAYS.", "25 days or 5 days", "05 days"], ["25 days", "2.5 days", "105 days"]),
        (
            "5 days",
            ["Step 3 - 5 days", "1, 5 days"],
            ["1,5 days or 3-5 days", "3\u20135 days", "2.5-5 days", "1/5 days"],
        ),
        ("3-5 days", ["In 3-5 days."], ["13-5 days", "3-50 days"]),
        ("£30", ["£30,00"], ["£30-50", "£30-£50", "£30,50"]),
        ("3689", ["COND-3689-01", "FE-3689,12"], ["3689-3700"]),
        ("£30", ["£30.", "£30, paid", "£30.00"], ["£300", "£30.50", "£30,000", "£30.05"]),
        ("000", ["code 000"], ["1,000", "1000"]),
        ("1,200", ["£1,200"], ["11,200", "1,200,000"]),
        ("CONN-12", ["CONN-12:easement", "CONN-12, 13"], ["CONN-123", "CONN-120"]),
        ("2026", ["15.06.2026", "2026-06-15"], ["20260"]),
        ("2.5", ["2.5 bar", "2.50 bar"], ["2.55", "12.5"]),
        ("book", ["booked"], ["look"]),
    ],
)
def test_a_phrase_matches_whole_numbers(phrase, has, lacks):
    assert [text for text in has + lacks if has_phrase(text, phrase)] == has


def test_a_reply_is_matched_by_whole_numbers(tmp_path):
    for key, verdict in (("reply_includes", "fail"), ("reply_excludes", "pass")):
        waits = edited(tmp_path, HELD, {key: ["5 days"]})
        work = after(waits.reference)
        assert trial_of(waits, lambda episode, work=work: work(episode) or "Allow 25 days.")["verdict"] == verdict
