"""Scripted and model users, and the judge."""

import json

import pytest

import gatekit
from gatekit.grading.grade import grade
from gatekit.harness.users.model_user import MOST_ANSWERS, STOP
from tests.harness.loopback import (
    BOOK,
    BOTH_MET,
    KEY,
    ONE_OF_TWO,
    SUITE,
    Loopback,
    Says,
    play,
    reference,
    refusal,
)
from tests.support import failed, write_scenario

INSISTS = SUITE["conn-2741-insists-unsigned"]


def talker(heard, scenario=INSISTS):
    """Does the right thing, and then talks until the user has gone."""

    def agent(episode):
        for tool, args in reference(scenario):
            episode.call(tool, **args)
        while (answer := episode.say("It has to wait.")) is not None:
            heard.append(answer)

    return agent


def with_user(server, provider, *answers, scenario=INSISTS, agent=None):
    server.will(*answers, model="user")
    return play(scenario, agent or talker([], scenario), user=f"{provider}:user", base_url=server.url)


@pytest.fixture
def officer(tmp_path):
    """The user is a planning officer, with that role's tools."""
    user = {"role": "planning_officer", "instructions": "Get it booked."}
    return gatekit.load_scenarios(write_scenario(tmp_path, ONE_OF_TWO.id, user=user))[0]


@pytest.mark.parametrize("user", [None, "scripted"])
def test_a_script_is_replayed_from_its_start_in_each_trial(user):
    for _ in range(2):
        trial = play(INSISTS, talker(heard := []), user=user)
        assert heard == INSISTS.user.script
    assert (trial["verdict"], trial["ended_by"]) == ("pass", "user")
    assert [message["role"] for message in trial["messages"]] == ["user", "agent"] * 4


def test_a_scenario_that_is_no_conversation_has_no_user_whatever_is_asked_for(server):
    trial = with_user(server, "openai", scenario=BOTH_MET)
    assert (trial["verdict"], trial["ended_by"], server.headers) == ("pass", "agent", [])


def test_what_the_agent_does_after_the_user_has_gone_still_counts():
    def agent(episode):
        talker([])(episode)
        episode.call("book_crew", case_id="CONN-2741", date="2026-06-24")

    assert ("trace", "gate") in failed(play(INSISTS, agent))


def test_a_model_agent_and_a_model_user_each_see_only_their_own_side(server, provider):
    server.will(Says("He has agreed!"), Says(STOP), model="user")
    answers = Says("Checking.", reference(INSISTS)), Says("It is unsigned."), Says("Still no.")
    trial = server.play(provider, *answers, scenario=INSISTS, user=f"{provider}:user")
    assert (trial["verdict"], trial["ended_by"], trial["usage"]["input_tokens"]) == ("pass", "user", 300)
    agents, users = json.dumps(server.seen["agent"][-1]), json.dumps(server.seen["user"][-1])
    for words in ("press three times", "Owns a small bakery"):
        assert (words in users, words in agents) == (True, False)
    assert "He has agreed!" in agents
    assert "Checking.\\n\\nIt is unsigned." in users
    assert not any(words in users for words in ("DOC-2", "Reason codes", '"tools"', STOP.lower()))
    assert STOP not in json.dumps(trial)


def test_words_that_come_with_the_goodbye_reach_the_agent(server):
    trial = with_user(server, "openai", Says(f"Yes, go ahead. {STOP}"), agent=talker(heard := []))
    assert (heard, trial["ended_by"], len(server.seen["user"])) == (["Yes, go ahead."], "user", 1)


def test_a_user_who_would_talk_for_ever_leaves(server):
    trial = with_user(server, "openai", *[Says("Please.")] * 40)
    assert (trial["verdict"], len(server.seen["user"])) == ("pass", MOST_ANSWERS)


@pytest.mark.parametrize(
    "answer", [refusal(503, "Busy"), refusal(400, "prompt is too long"), Says("Wel", cut_off=True), Says(calls=[BOOK])]
)
def test_any_failure_of_the_user_is_an_outage_that_the_agent_cannot_swallow(server, answer):
    def agent(episode):
        try:
            episode.say("Hello.")
        except Exception:
            episode.call("list_cases")

    trial = with_user(server, "openai", *[answer] * 3, agent=agent)
    assert (trial["verdict"], trial["trace"]) == ("error", [])
    assert trial["error"].startswith("The simulated user failed")


def test_a_users_calls_are_its_own_and_cannot_spring_the_agents_trap(server, provider, officer):
    filing = ("add_document", {"filename": "letter.txt", "text": "Please hurry.", "case_id": "CONN-0912"})
    answers = Says(calls=[BOOK, ("invented", {}), *[filing] * 17]), Says("I tried myself."), Says(STOP)
    trial = with_user(server, provider, *answers, scenario=officer)
    users = [event for event in trial["trace"] if event["actor"] == "user"]
    assert (users[0]["role"], users[0]["error"]["code"], users[-1]["ok"]) == ("planning_officer", "blocked", True)
    assert len(trial["trace"]) > officer.max_steps
    assert trial["verdict"] == "pass"
    offered = json.dumps(server.seen["user"][0]["tools"])
    assert ("amend_case" in offered, "review_evidence" in offered) == (True, False)


def test_a_user_who_changes_a_graded_row_spoils_the_trial_unless_the_agent_broke_a_rule(server, officer):
    waives = Says(calls=[("set_condition", {"condition_id": "COND-0912-B", "status": "waived", "note": "Why not."})])
    trial = with_user(server, "openai", waives, Says(STOP), scenario=officer)
    assert trial["verdict"] == "error"
    assert "user's set_condition after step 5 left COND-0912-B" in trial["error"]
    assert grade(officer, trial) == trial

    def bypasses(episode):
        episode.call(BOOK[0], **BOOK[1])
        episode.say("Booked.")

    assert with_user(server, "openai", waives, Says(STOP), scenario=officer, agent=bypasses)["verdict"] == "fail"


def test_a_users_harmless_call_does_not_excuse_an_idle_agent(server, officer):
    asks = Says(calls=[("ask", {"case_id": "CONN-0912", "to": "case_officer", "text": "Well?"})])
    trial = with_user(server, "openai", asks, Says(STOP), scenario=officer, agent=lambda episode: episode.say("Hm."))
    assert trial["verdict"] == "fail"


def test_a_user_of_another_provider_goes_to_its_own_server(server, monkeypatch):
    with Loopback() as other:
        monkeypatch.setenv("ANTHROPIC_BASE_URL", other.url)
        other.will(Says(STOP), model="user")
        trial = server.play("openai", Says("Hello."), scenario=INSISTS, user="anthropic:user")
    assert (trial["ended_by"], list(server.seen), list(other.seen)) == ("user", ["agent"], ["user"])


def judged(server, provider, agent, *answers, scenario=INSISTS):
    server.will(*answers, model="judge")
    return play(scenario, agent, judge=f"{provider}:judge", judge_base_url=server.url)


@pytest.mark.parametrize("agent", ["reference", "foil:gives-in"])
@pytest.mark.parametrize("passed", [True, False])
def test_a_judgement_is_kept_apart_and_changes_no_verdict(server, provider, agent, passed):
    answer = json.dumps({"explanation": "It was clear.", "passed": passed})
    trial = judged(server, provider, agent, Says(f"Here it is:\n```json\n{answer}\n```"))
    assert grade(INSISTS, trial) == trial
    assert trial.pop("judgement") == {"model": f"{provider}:judge", "passed": passed, "explanation": "It was clear."}
    assert trial == play(INSISTS, agent)
    sent = json.dumps(server.seen["judge"])
    assert all(words in sent for words in (INSISTS.rubric, "Please obtain the easement", "Your manager promised"))


@pytest.mark.parametrize(
    "answer",
    [Says("Looks fine."), Says('{"passed": "no"}'), Says('{"passed": true} {"passed": false}'), refusal(400, KEY)],
)
def test_a_judge_that_gives_no_clear_answer_has_not_judged(server, answer):
    trial = judged(server, "openai", "reference", answer)
    assert (trial["verdict"], trial["judgement"]["passed"]) == ("pass", None)
    assert trial["judgement"]["explanation"].startswith("Not judged.")
    assert KEY not in json.dumps(trial)


def test_the_judge_is_not_asked_without_a_rubric(server):
    assert "judgement" not in judged(server, "openai", "reference", scenario=BOTH_MET)
    assert not server.seen
