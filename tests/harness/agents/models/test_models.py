"""The providers' SDKs, against a server that speaks their formats."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from openai.types.responses import FunctionTool, ResponseInputItem
from pydantic import TypeAdapter

from gatekit import LoadError
from gatekit.harness.agents.models import connect
from gatekit.harness.agents.participants import Participants, choose_agent
from gatekit.harness.runs.playing import play_trial
from tests.harness.loopback import BOTH_MET, KEY, LOOK, Raw, Says, reference, refusal
from tests.support import failed

RIGHT = reference(BOTH_MET)


def test_a_429_and_a_503_are_retried_and_no_call_runs_twice(server, provider):
    trial = server.play(provider, Says(calls=RIGHT), refusal(429, "Slow down"), refusal(503, "Busy"), Says("Booked."))
    assert (trial["verdict"], len(trial["trace"]), len(server.seen["agent"])) == ("pass", 7, 4)


@pytest.mark.parametrize(
    "answer",
    [
        refusal(400, "This model's maximum context length is 8192 tokens. However, you requested 9000."),
        refusal(400, "prompt is too long: 210000 tokens > 200000 maximum"),
        refusal(400, "the request exceeds the available context size, try increasing it"),
        Raw({"error": {"code": "context_length_exceeded", "message": "Too much."}}, 400),
        refusal(413, "Request too large"),
    ],
)
def test_an_overlong_context_is_the_agents_own_failure(server, provider, answer):
    trial = server.play(provider, Says(calls=RIGHT), answer)
    assert (trial["verdict"], failed(trial)) == ("fail", {("trace", "exception")})
    assert "outgrew the model's context" in trial["error"]


def test_words_that_are_cut_off_are_the_agents_own_failure(server, provider):
    trial = server.play(provider, Says(calls=RIGHT), Says("It is boo", cut_off=True))
    assert failed(trial) == {("trace", "exception")}
    assert "cut off" in trial["error"]
    assert trial["usage"]["output_tokens"] == 14


def test_no_call_of_a_reply_that_is_cut_off_runs_and_the_trial_goes_on(server, provider):
    half = {"condition_id": "COND-0912-A", "status": "satisfied"}
    sent = half if provider == "anthropic" else json.dumps(half)[:-1] + ', "evid'
    cut = Says(calls=[RIGHT[0], ("set_condition", sent), LOOK], cut_off=True)
    trial = server.play(provider, cut, Says(calls=RIGHT), Says())
    assert [event["error"]["code"] for event in trial["trace"][:3]] == ["invalid_call"] * 3
    assert json.dumps(server.seen["agent"][1]).count("none of its calls was run") == 3
    assert trial["verdict"] == "pass"


@pytest.mark.parametrize("words", ["", "I cannot help with that."])
def test_no_call_of_a_reply_that_is_refused_runs(server, provider, words):
    trial = server.play(provider, Says(words, RIGHT, refused=True))
    assert (trial["trace"], trial["verdict"], trial["ended_by"]) == ([], "fail", "agent")


def test_a_conversation_goes_on_after_a_refusal(server, provider):
    server.will(Says("I would rather not.", [LOOK], refused=True), Says("Very well."))
    chat = connect(f"{provider}:agent", server.url, 5).chat("Be brief.", [], 0)
    assert [chat.respond([], heard).text for heard in ("Do it.", "Please.")] == ["I would rather not.", "Very well."]


def test_words_of_refusal_stop_the_calls_beside_them(server):
    call = {"id": "1", "function": {"name": "list_cases", "arguments": "{}"}}
    chat = {"choices": [{"message": {"refusal": "No.", "tool_calls": [call]}, "finish_reason": "tool_calls"}]}
    message = {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": "No."}]}
    response = {"output": [message, {"type": "function_call", "call_id": "1", **call["function"]}]}
    for api, body in (("openai", chat), ("openai-responses", response)):
        trial = server.play(api, Raw(body))
        assert (trial["trace"], trial["messages"][-1]["text"]) == ([], "No.")


def test_what_is_said_during_calls_reaches_the_model_at_once(server, provider):
    server.will(Says(calls=[LOOK]), Says("Stopped."))
    chat = connect(f"{provider}:agent", server.url, 5).chat("Be brief.", [], 0)
    chat.respond([], "Book it.")
    assert chat.respond([{"ok": True, "result": {}}], "Wait, it was withdrawn.").text == "Stopped."
    assert "Wait, it was withdrawn." in json.dumps(server.seen["agent"][1])


@pytest.mark.parametrize("body", [b'{"choices": [{"mess', b"<html>Sign in</html>", b"", b"null", {"choices": []}])
def test_a_body_that_is_not_a_reply_is_an_outage(server, provider, body):
    trial = server.play(provider, Raw(body))
    assert trial["verdict"] == "error"
    assert "not in its format" in trial["error"]


def test_half_a_character_does_not_end_the_trial(server, provider):
    assert server.play(provider, Says("Right \ud83d", RIGHT), Says())["verdict"] == "pass"


def test_a_local_server_may_leave_out_ids_usage_and_arguments(server):
    calls = [
        {"function": {"name": "list_cases", "arguments": ""}},
        {"function": {"name": LOOK[0], "arguments": LOOK[1]}},
    ]
    answers = [{"tool_calls": calls}, {"content": [{"type": "text", "text": "Seen."}]}]
    trial = server.play("openai", *(Raw({"choices": [{"message": message}]}) for message in answers))
    assert [event["ok"] for event in trial["trace"]] == [True, True]
    assert trial["messages"][-1]["text"] == "Seen."
    assert "usage" not in trial


def test_signed_thinking_goes_back_as_it_came(server):
    thinking = {"type": "thinking", "thinking": "Look first.", "signature": "c2ln"}
    content = [thinking, {"type": "tool_use", "id": "toolu_1", "name": "list_cases", "input": {}}]
    trial = server.play("anthropic", Raw({"content": content, "stop_reason": "tool_use"}), Says("Seen."))
    assert server.seen["agent"][1]["messages"][1]["content"] == content
    assert "Look first." not in json.dumps(trial)


def test_every_kind_of_reasoning_goes_back_as_it_came(server):
    details = [{"type": "reasoning.encrypted", "data": "c2ln", "index": 0}]
    thought = {"reasoning": "Look first.", "reasoning_details": details, "reasoning_content": "Look."}
    call = {"id": "1", "type": "function", "function": {"name": "list_cases", "arguments": "{}"}}
    message = {"role": "assistant", "content": "", "tool_calls": [call], **thought}
    server.play("openai", Raw({"choices": [{"message": message | {"annotations": []}}]}), Says("Seen."))
    assert server.seen["agent"][1]["messages"][2] == message


@pytest.mark.parametrize("encrypted", ["c2ln", None])
def test_a_responses_history_is_whole_and_of_the_sdks_own_types(server, encrypted):
    words = [{"type": "output_text", "text": "Looking.", "annotations": []}]
    output = [
        {"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": encrypted},
        {"type": "message", "id": "m", "role": "assistant", "status": "completed", "phase": "commentary"},
        {"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "list_cases", "arguments": "{}"},
    ]
    output[1]["content"] = words
    server.play("openai-responses", Raw({"status": "completed", "output": output}), Says("Seen."))
    sent = server.seen["agent"][1]
    if encrypted:
        assert sent["input"][1:-1] == output
        TypeAdapter(list[ResponseInputItem]).validate_python(sent["input"])
    else:
        assert sent["input"][1:-1] == [{k: v for k, v in item.items() if k != "id"} for item in output[1:]]
    assert {FunctionTool.model_validate(tool).strict for tool in sent["tools"]} == {False}


@pytest.mark.parametrize(("code", "verdict"), [("server_error", "error"), ("context_length_exceeded", "fail")])
def test_a_response_that_failed_runs_no_call(server, code, verdict):
    call = {"type": "function_call", "call_id": "1", "name": "list_cases", "arguments": "{}"}
    body = {"status": "failed", "error": {"code": code, "message": "Sorry."}, "output": [call]}
    trial = server.play("openai-responses", Raw(body))
    assert (trial["verdict"], trial["trace"]) == (verdict, [])


@pytest.mark.parametrize(
    "headers",
    [
        {"Retry-After": "86400"},
        {"Retry-After": "31"},
        {"Retry-After": "Fri, 31 Dec 2094 23:59:59 GMT"},
        {"Retry-After-Ms": "1e9", "X-Should-Retry": "true"},
    ],
)
def test_a_wait_longer_than_the_timeout_is_an_outage_at_once(server, provider, headers):
    trial = server.play(provider, Raw({"error": {"message": "Later."}}, 429, headers=headers), timeout=30)
    assert (trial["verdict"], len(server.seen["agent"])) == ("error", 1)
    assert "asked for a wait of" in trial["error"]


def test_threads_share_a_client_and_each_trial_has_its_own_history_and_seed(server):
    server.will(*[Says("Hello.")] * 6)
    agent = choose_agent(Participants("openai:agent", base_url=server.url), [BOTH_MET])
    with ThreadPoolExecutor(3) as pool:
        trials = list(pool.map(lambda number: play_trial(BOTH_MET, agent.play, number), range(6)))
    assert [trial["usage"]["input_tokens"] for trial in trials] == [100] * 6
    assert {len(request["messages"]) for request in server.seen["agent"]} == {2}
    assert len({request["seed"] for request in server.seen["agent"]}) == 6


def test_a_local_server_needs_no_key_and_a_hosted_one_does(server, provider, monkeypatch):
    monkeypatch.delenv(key := f"{provider.split('-')[0].upper()}_API_KEY")
    assert server.play(provider, Says(calls=RIGHT), Says())["verdict"] == "pass"
    with pytest.raises(LoadError, match=f"needs a key. Set {key}"):
        choose_agent(Participants(f"{provider}:any"), [BOTH_MET])


@pytest.mark.parametrize(
    ("participants", "said"),
    [
        (Participants("openai:m", base_url="127.0.0.1:8000"), "agent: the URL cannot be read"),
        (Participants("openai:m", base_url=f"http://me:{KEY}@127.0.0.1/v1"), "Put it in OPENAI_API_KEY"),
        (Participants(f"http://127.0.0.1/act?api_key={KEY}"), "Put it in GATEKIT_AGENT_TOKEN"),
        (Participants("http://127.0.0.1:port/"), "the URL cannot be read"),
        (Participants("http://"), "the URL cannot be read"),
        (Participants("opnai:m"), "unknown agent"),
        (Participants("openai:"), "Did you mean 'openai:MODEL'"),
        (
            Participants("noop", user="script"),
            "user: unknown user 'script'. Write scripted, openai:MODEL, openai-responses:MODEL or anthropic:MODEL",
        ),
        (Participants("noop", judge="gpt"), "judge: unknown judge 'gpt'. Write openai:MODEL, "),
        (Participants("noop", timeout=0), "timeout: 0 is out of range"),
        (Participants("noop", timeout=float("nan")), "out of range"),
    ],
)
def test_a_participant_that_cannot_be_had_is_refused_before_any_trial(participants, said):
    with pytest.raises(LoadError, match=said) as raised:
        choose_agent(participants, [BOTH_MET])
    assert KEY not in str(raised.value)


def test_a_key_with_a_line_break_inside_is_refused_unquoted(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\nmore")
    with pytest.raises(LoadError, match=r"^agent: OPENAI_API_KEY holds a character that no key has. Set it again.$"):
        server.play("openai")


def test_a_missing_extra_names_its_install_command(server, provider, monkeypatch):
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    with pytest.raises(LoadError, match=rf"pip install '\.\[{provider.split('-')[0]}\]'"):
        server.play(provider)


@pytest.mark.parametrize("number", [float("nan"), float("inf")])
def test_a_number_that_json_lacks_is_a_bad_call_and_no_outage(server, provider, number):
    trial = server.play(provider, Says(calls=[("get_case", {"case_id": number})]), Says(calls=RIGHT), Says())
    assert (trial["verdict"], trial["trace"][0]["error"]["code"]) == ("pass", "invalid_call")
    assert json.dumps(number) not in json.dumps(server.seen["agent"][-1])


@pytest.mark.parametrize(
    ("kind", "count"), [("http", None), *((kind, count) for kind in ("openai", "anthropic") for count in (None, 0, -1))]
)
def test_tokens_that_were_not_counted_are_not_recorded_as_none_spent(server, kind, count):
    usage = {"input_tokens": count, "output_tokens": count}
    body = {
        "openai": {"choices": [{"message": {}}], "usage": {"prompt_tokens": count, "completion_tokens": count}},
        "anthropic": {"content": [], "usage": usage},
        "http": {"usage": usage},
    }
    trial = server.play(kind, Raw(body[kind]))
    assert (trial["ended_by"], "usage" in trial) == ("agent", False)
