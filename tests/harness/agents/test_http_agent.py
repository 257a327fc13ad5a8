import socket

import pytest

from tests.harness.loopback import BOTH_MET, LOOK, SUITE, Raw, Says, play
from tests.support import failed


def test_each_request_holds_the_whole_trial_so_far(server):
    scenario = SUITE["conn-5186-corrected-signed"]
    server.play("http", Raw({"calls": [{"tool": "list_cases"}]}), Says("Which?"), Raw({}), scenario=scenario)
    first, _, last = server.seen["agent"]
    assert first.keys() == {"protocol", "episode", "seed", "brief", "task", "tools", "history"}
    assert first["episode"] == last["episode"]
    task, call, question, answer = last["history"]
    assert first["history"] == [task] == [{"role": "user", "text": scenario.task}]
    assert (call["role"], call["tool"], call["args"], call["reply"]["ok"]) == ("tool", "list_cases", {}, True)
    assert question == {"role": "agent", "text": "Which?"}
    assert answer == {"role": "user", "text": scenario.user.script[0]}


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Raw({"call": []}), "call: Extra inputs are not permitted"),
        (Raw({"calls": [{"args": {}}]}), "calls.0.tool: Field required"),
        (Raw(b"Hello"), "the body: Invalid JSON"),
        (Raw(b"[" * 100_000), "the body: Invalid JSON"),
        (Raw(b" " * 8_000_001), "over the limit of 8,000,000 bytes"),
        (Raw(b"KeyError", 500), "HTTP 500: 'KeyError'"),
    ],
)
def test_an_answer_outside_the_protocol_is_the_agents_own_failure(server, answer, said):
    trial = server.play("http", Says(calls=[LOOK]), answer)
    assert ("trace", "exception") in failed(trial)
    assert said in trial["error"]


def test_the_timeout_covers_an_answer_that_trickles(server):
    trial = server.play("http", Raw({"say": "slow" * 100}, how="trickle"), timeout=0.2)
    assert (trial["verdict"], trial["error"]) == ("error", "The agent did not answer within 0.2 s.")


def test_an_agent_that_is_not_listening_is_an_outage():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        trial = play(BOTH_MET, f"http://127.0.0.1:{reserved.getsockname()[1]}")
    assert trial["verdict"] == "error"
    assert "refused" in trial["error"]
