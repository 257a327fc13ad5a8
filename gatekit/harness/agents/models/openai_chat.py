"""Chat Completions: OpenAI, and servers that speak its format, such as vLLM, Ollama and llama.cpp."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, ConfigDict, Field

from gatekit.core.events import Reply
from gatekit.grading.records import Usage
from gatekit.harness.agents.chat import Turn, spent
from gatekit.harness.agents.models import StartChat
from gatekit.harness.agents.models.wire import (
    CUT_OFF,
    NO_TASK,
    RETRIES,
    arguments_sent_back,
    name_sent_back,
    read_arguments,
    request,
)
from gatekit.harness.trial import AgentFailure


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _ToolCall(BaseModel):
    # Some servers sign a call, and want the signature back.
    model_config = ConfigDict(extra="allow")

    id: str | None = None
    function: _Function


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
    reasoning_content: str | None = None
    tool_calls: list[_ToolCall] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(str(part.get("text", "")) for part in self.content if part.get("type") == "text")
        return self.content or self.refusal or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


def connect(model: str, key: str, base_url: str | None, timeout: float) -> StartChat:
    client = openai.OpenAI(api_key=key, base_url=base_url, timeout=timeout, max_retries=RETRIES)
    return functools.partial(OpenAIChat, client, model)


class OpenAIChat:
    def __init__(self, client: openai.OpenAI, model: str, system: str, tools: list[dict[str, Any]], seed: int) -> None:
        self.usage: Usage | None = None
        self._messages: list[Any] = [{"role": "system", "content": system}]
        self._call_ids: list[str] = []
        self._send = functools.partial(
            client.chat.completions.with_raw_response.create,
            model=model,
            messages=self._messages,
            tools=[_offer(tool) for tool in tools] or openai.omit,
            seed=seed,
        )

    def respond(self, replies: Sequence[Reply], heard: str | None) -> Turn:
        for call_id, reply in zip(self._call_ids, replies, strict=True):
            content = json.dumps(reply, ensure_ascii=False)
            self._messages.append({"role": "tool", "tool_call_id": call_id, "content": content})
        if heard is not None or not replies:
            self._messages.append({"role": "user", "content": heard or NO_TASK})
        completion = request(self._send, _Completion, "OPENAI_API_KEY")
        if used := completion.usage:
            self.usage = spent(self.usage, used.prompt_tokens, used.completion_tokens)
        choice = completion.choices[0]
        calls = choice.message.tool_calls or []
        if choice.finish_reason == "length" and not calls:
            raise AgentFailure(CUT_OFF)
        turn = Turn(choice.message.text, [(c.function.name or "", read_arguments(c.function.arguments)) for c in calls])
        self._remember(choice.message, turn)
        return turn

    def _remember(self, message: _Message, turn: Turn) -> None:
        calls = []
        for number, (call, (tool, args)) in enumerate(zip(message.tool_calls or [], turn.calls, strict=True)):
            # Some servers parse the history's arguments again, and would refuse broken ones for ever after.
            function = {"name": name_sent_back(tool), "arguments": json.dumps(arguments_sent_back(args))}
            call_id = call.id or f"call_{len(self._messages)}_{number}"
            calls.append({**(call.model_extra or {}), "id": call_id, "type": "function", "function": function})
        self._call_ids = [str(call["id"]) for call in calls]
        optional = {"tool_calls": calls, "reasoning_content": message.reasoning_content}
        self._messages.append({"role": "assistant", "content": turn.text} | {k: v for k, v in optional.items() if v})


def _offer(tool: dict[str, Any]) -> Any:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["input_schema"]}
    return {"type": "function", "function": function}
