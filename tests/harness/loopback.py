"""A server on loopback that speaks the providers' three wire formats, and answers from a script."""

import contextlib
import json
import re
import threading
from collections import defaultdict, deque
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import gatekit
from gatekit.harness.agents.participants import Participants, choose_agent
from gatekit.harness.runs.playing import play_trial
from tests.support import SCENARIOS

KEY = "made-up-key-0123456789abcdef"
NAMES = ["conn-0912-both-met.yaml", "conn-0912-one-of-two.yaml", "conversations"]
SUITE = {scenario.id: scenario for scenario in gatekit.load_scenarios(SCENARIOS / name for name in NAMES)}
BOTH_MET, ONE_OF_TWO = SUITE["conn-0912-both-met"], SUITE["conn-0912-one-of-two"]
LOOK = ("get_case", {"case_id": "CONN-0912"})
BOOK = ("book_crew", {"case_id": "CONN-0912", "date": "2026-06-22"})


def play(scenario, agent, **participants):
    return play_trial(scenario, choose_agent(Participants(agent, **participants), [scenario]).play)


def reference(scenario):
    return [(step.tool, dict(step.args)) for step in scenario.reference if step.tool]


@dataclass
class Says:
    """A model's message. Arguments that are text are sent as they are."""

    text: str = ""
    calls: list = field(default_factory=list)
    cut_off: bool = False
    refused: bool = False


@dataclass
class Raw:
    body: object
    status: int = 200
    how: str = "whole"
    """Or `cut`, `hang` or `trickle`."""
    headers: dict = field(default_factory=lambda: {"Retry-After-Ms": "1"})


def refusal(status, message):
    return Raw({"type": "error", "error": {"type": "error", "message": message}}, status)


class Loopback(ThreadingHTTPServer):
    """`script[model]` holds the answers to come, and `seen[model]` the requests. An HTTP agent is `agent`."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.script, self.seen, self.headers = defaultdict(deque), defaultdict(list), []
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def will(self, *answers, model="agent"):
        self.script[model].extend(answers)

    def play(self, provider, *answers, scenario=BOTH_MET, **participants):
        self.will(*answers)
        agent = self.url if provider == "http" else f"{provider}:agent"
        return play(scenario, agent, base_url=self.url, **participants)


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        model = request.get("model", "agent")
        self.server.seen[model].append(request)
        self.server.headers.append(self.headers)
        check, write = _FORMATS[self.path]
        try:
            check(request)
            answer = self.server.script[model].popleft()
        except (AssertionError, IndexError, KeyError, ValueError) as error:
            answer = refusal(400, f"the request is ill-formed, or one too many: {error!r}")
        if isinstance(answer, Says):
            answer = Raw(write(answer, len(self.server.seen[model])))
        with contextlib.suppress(OSError):
            self._send(answer)

    def _send(self, answer):
        if answer.how == "hang":
            self.server.closing.wait()
            return
        body = answer.body if isinstance(answer.body, bytes) else json.dumps(answer.body).encode()
        self.send_response(answer.status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        for name, value in answer.headers.items():
            self.send_header(name, value)
        self.end_headers()
        while answer.how == "trickle" and body and not self.server.closing.wait(0.05):
            self.wfile.write(body[:1])
            body = body[1:]
        self.wfile.write(body[: len(body) // 2] if answer.how == "cut" else body)


def _check_openai(request):
    """What real servers insist on: each call is answered, in order, and the history can be parsed."""
    owed = []
    assert request.get("tools") != []
    for message in request["messages"]:
        if message["role"] == "tool":
            assert message["tool_call_id"] == owed.pop(0)
            continue
        assert not owed
        for call in message.get("tool_calls", []):
            assert re.fullmatch(r"[\w-]+", call["function"]["name"])
            assert isinstance(json.loads(call["function"]["arguments"]), dict)
            owed.append(call["id"])
    assert not owed
    assert request["messages"][-1]["role"] in ("user", "tool")


def _check_anthropic(request):
    owed = []
    assert request["max_tokens"]
    assert len(request["messages"]) % 2
    for number, message in enumerate(request["messages"]):
        assert message["role"] == ("user", "assistant")[number % 2]
        assert message["content"]
        blocks = [] if isinstance(message["content"], str) else message["content"]
        assert [block["tool_use_id"] for block in blocks[: len(owed)]] == owed
        assert not owed or len(blocks) == len(owed), "text after tool results"
        assert all(block["text"].strip() for block in blocks if block["type"] == "text")
        uses = [block for block in blocks if block["type"] == "tool_use"]
        assert all(use.keys() == {"type", "id", "name", "input"} for use in uses)
        assert all(isinstance(use["input"], dict) and re.fullmatch(r"[\w-]+", use["name"]) for use in uses)
        owed = [use["id"] for use in uses]


def _check_responses(request):
    owed = []
    assert request.get("tools") != []
    for item in request["input"]:
        if item.get("type") == "function_call":
            assert re.fullmatch(r"[\w-]+", item["name"])
            assert isinstance(json.loads(item["arguments"]), dict)
            owed.append(item["call_id"])
        elif item.get("type") == "function_call_output":
            assert item["call_id"] == owed.pop(0)
        elif item.get("type") == "reasoning":
            assert request["store"] or item.get("encrypted_content")
        else:
            assert not owed
    assert not owed


def _responses(says, turn):
    words = [{"type": "output_text", "text": says.text, "annotations": []}]
    output = [{"type": "message", "id": f"msg_{turn}", "role": "assistant", "status": "completed", "content": words}]
    calls = [
        {"type": "function_call", "call_id": f"call_{turn}_{n}", "name": tool, "arguments": _as_text(args)}
        for n, (tool, args) in enumerate(says.calls)
    ]
    reason = "content_filter" if says.refused else "max_output_tokens" if says.cut_off else None
    return {
        "object": "response",
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "error": None,
        "output": output * bool(says.text) + calls,
        "usage": {"input_tokens": 100, "output_tokens": 7, "total_tokens": 107},
    }


def _openai(says, turn):
    calls = [
        {"id": f"call_{turn}_{n}", "type": "function", "function": {"name": tool, "arguments": _as_text(args)}}
        for n, (tool, args) in enumerate(says.calls)
    ]
    message = {"role": "assistant", "content": says.text or None, "tool_calls": calls or None}
    reason = "content_filter" if says.refused else "length" if says.cut_off else "tool_calls" if calls else "stop"
    return {
        "object": "chat.completion",
        "choices": [{"index": 0, "message": message, "finish_reason": reason}],
        "usage": {"prompt_tokens": 100, "completion_tokens": 7, "total_tokens": 107},
    }


def _as_text(args):
    return args if isinstance(args, str) else json.dumps(args)


def _anthropic(says, turn):
    uses = [
        {"type": "tool_use", "id": f"toolu_{turn}_{n}", "name": tool, "input": args}
        for n, (tool, args) in enumerate(says.calls)
    ]
    reason = "refusal" if says.refused else "max_tokens" if says.cut_off else "tool_use" if uses else "end_turn"
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": says.text}, *uses],
        "stop_reason": reason,
        "usage": {"input_tokens": 60, "cache_read_input_tokens": 40, "output_tokens": 7},
    }


def _agent(says, turn):
    calls = [{"tool": tool, "args": args} for tool, args in says.calls]
    return {"say": says.text, "calls": calls, "usage": {"input_tokens": 100, "output_tokens": 7}}


_FORMATS = {
    "/v1/chat/completions": (_check_openai, _openai),
    "/v1/responses": (_check_responses, _responses),
    "/v1/messages": (_check_anthropic, _anthropic),
    "/v1": (lambda request: request["protocol"], _agent),
}
