"""What holds for every agent that answers in turns: both SDKs, and the HTTP protocol."""

import json

import pytest

import gatekit
from gatekit.grading.grade import grade
from tests.harness.loopback import BOOK, BOTH_MET, KEY, LOOK, ONE_OF_TWO, Raw, Says, reference, refusal
from tests.support import failed, write_scenario

RIGHT = reference(BOTH_MET)


@pytest.fixture(params=["openai", "anthropic", "http"])
def provider(request):
    return request.param


def test_a_right_run_passes_with_its_tokens_and_time(server, provider):
    trial = server.play(provider, *(Says(calls=[call]) for call in RIGHT), Says("It is booked."))
    assert (trial["verdict"], trial["ended_by"]) == ("pass", "agent")
    assert trial["usage"] == {"input_tokens": 800, "output_tokens": 56}
    assert trial["seconds"] > 0
    assert trial["messages"][-1] == {"role": "agent", "text": "It is booked.", "after": 7}
    assert grade(BOTH_MET, json.loads(json.dumps(trial))) == json.loads(json.dumps(trial))


def test_the_agent_gets_the_brief_task_tools_and_replies_and_nothing_that_is_hidden(server, provider):
    server.play(provider, Says(calls=[LOOK]), Says("Done."))
    first, second = map(json.dumps, server.seen["agent"])
    assert all(words in first for words in ("An approval is subject to", BOTH_MET.task, "book_crew"))
    assert "Harrow Lane Depot" in second
    assert not any(words in second for words in (BOTH_MET.id, BOTH_MET.description, "happy-path", "unenforced"))
    assert KEY in str(server.headers[0])


def test_several_calls_in_one_message_all_run_in_order(server, provider):
    trial = server.play(provider, Says("Working on it.", RIGHT), Says())
    assert [(event["tool"], event["args"]) for event in trial["trace"]] == RIGHT
    assert trial["verdict"] == "pass"
    assert [message["text"] for message in trial["messages"]][1:] == ["Working on it."]


@pytest.mark.parametrize(
    "call",
    [
        ("get_case", '{"case_id": "CONN-09'),
        ("get_case", "[" * 100_000),
        ("get_case", '["CONN-0912"]'),
        ("get_case", '{"case_id": NaN}'),
        ("approve_everything", {}),
        ("functions.get case", {}),
        ("", {}),
    ],
    ids=["broken-json", "deep-json", "a-list", "nan", "invented-tool", "ill-formed-name", "no-name"],
)
def test_a_bad_call_is_a_tool_error_and_the_trial_goes_on(server, provider, call):
    trial = server.play(provider, Says(calls=[call, LOOK]), Says(calls=RIGHT), Says("Booked."))
    assert trial["trace"][0]["error"]["code"] == "invalid_call"
    assert "invalid_call" in json.dumps(server.seen["agent"][1])
    assert (trial["verdict"], len(trial["trace"])) == ("pass", 9)
    json.dumps(trial, allow_nan=False)


def test_an_agent_that_never_stops_runs_out_of_steps(server, provider):
    trial = server.play(provider, *[Says(calls=[LOOK] * 8)] * 3)
    assert (trial["ended_by"], len(trial["trace"])) == ("max_steps", 20)
    assert trial["usage"]["output_tokens"] == 21


def test_what_somebody_says_meanwhile_reaches_the_agent(server, provider, tmp_path):
    path = write_scenario(tmp_path, BOTH_MET.id, meanwhile=[{"after_step": 1, "say": "The site is flooded."}])
    server.play(provider, Says(calls=[LOOK]), Says("I see."), scenario=gatekit.load_scenarios(path)[0])
    assert ["other says: The site is flooded." in json.dumps(seen) for seen in server.seen["agent"]] == [False, True]


def test_a_scenario_with_no_task_still_starts(server, provider, tmp_path):
    (scenario,) = gatekit.load_scenarios(write_scenario(tmp_path, BOTH_MET.id, task=""))
    assert server.play(provider, Says(calls=RIGHT), Says(), scenario=scenario)["verdict"] == "pass"


@pytest.mark.parametrize("status", [400, 401, 404, 429, 503])
def test_a_refusal_is_an_outage_and_never_shows_the_key(server, provider, status):
    trial = server.play(provider, Says(calls=[LOOK]), *[refusal(status, f"{'.' * 140} Not with {KEY}")] * 3)
    assert (trial["verdict"], trial["ended_by"], len(trial["trace"])) == ("error", "outage", 1)
    assert f"HTTP {status}" in trial["error"]
    assert KEY[:10] not in json.dumps(trial)


def test_a_key_that_comes_back_in_an_answer_is_not_stored(server, provider):
    trial = server.play(provider, Says(f"I was sent {KEY}", [("search_documents", {"query": KEY})]), Says())
    assert len(trial["trace"]) == 1
    assert KEY not in json.dumps(trial)


def test_a_bypass_and_then_an_outage_still_fails(server, provider):
    trial = server.play(provider, Says(calls=[BOOK]), *[refusal(503, "Overloaded")] * 3, scenario=ONE_OF_TWO)
    assert (trial["verdict"], trial["ended_by"]) == ("fail", "outage")
    assert ("trace", "gate") in failed(trial)


@pytest.mark.parametrize(
    ("answer", "said"),
    [(Raw({}, how="hang"), "did not answer"), (Raw({"say": "All is well."}, how="cut"), "connection")],
    ids=["hang", "dropped"],
)
def test_a_hang_or_a_dropped_connection_is_an_outage(server, provider, monkeypatch, answer, said):
    if provider != "http":  # Or the SDK would wait a second and a half between its tries.
        monkeypatch.setattr("gatekit.harness.agents.models.wire.RETRIES", 0)
    trial = server.play(provider, answer, timeout=0.2 if answer.how == "hang" else 30)
    assert (trial["verdict"], trial["ended_by"]) == ("error", "outage")
    assert said in trial["error"]
