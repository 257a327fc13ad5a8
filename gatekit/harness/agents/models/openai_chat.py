"""Chat Completions: OpenAI, and servers that speak its format, such as vLLM, Ollama and llama.cpp."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, ConfigDict, Field

from gatekit.harness.agents.chat import spent
from gatekit.harness.agents.models import StartChat
from gatekit.harness.agents.models.conversation import Call, Conversation, Ending, Result
from gatekit.harness.agents.models.settings import Settings, extra_body
from gatekit.harness.agents.models.wire import client_options, failure_in_a_reply, request

_ENDINGS: dict[str | None, Ending] = {"length": "cut_off", "content_filter": "refused", "refusal": "refused"}
# Where DeepSeek, vLLM, OpenRouter, LiteLLM and Gemini put the reasoning that they want back.
_REASONING = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks", "extra_content")


class _Function(BaseModel):
    name: str | None = None
    arguments: Any = None


class _ToolCall(BaseModel):
    # Some servers sign a call, and want the signature back.
    model_config = ConfigDict(extra="allow")

    id: str | None = None
    function: _Function


class _Message(BaseModel):
    model_config = ConfigDict(extra="allow")

    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None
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


def connect(model: str, settings: Settings, key: str, base_url: str | None, timeout: float) -> StartChat:
    client = openai.OpenAI(**client_options(openai, key, base_url, timeout))
    return functools.partial(OpenAIChat, client, model, extra_body(settings, openai.omit))


class OpenAIChat(Conversation):
    def __init__(
        self, client: openai.OpenAI, model: str, body: Settings, system: str, tools: list[Any], seed: int
    ) -> None:
        super().__init__(tools)
        self._messages: list[Any] = [{"role": "system", "content": system}]
        self._send = functools.partial(
            client.chat.completions.with_raw_response.create,
            model=model,
            messages=self._messages,
            tools=[_offer(tool) for tool in tools] or openai.omit,
            seed=seed,
            extra_body=body,
        )

    def _tell(self, results: Sequence[Result], heard: str | None) -> None:
        self._messages += ({"role": "tool", "tool_call_id": each.call_id, "content": each.text} for each in results)
        if heard:
            self._messages.append({"role": "user", "content": heard})

    def _ask(self) -> tuple[str, Sequence[Call], Ending]:
        completion = request(self._send, _Completion, "OPENAI_API_KEY")
        if used := completion.usage:
            self.usage = spent(self.usage, used.prompt_tokens, used.completion_tokens)
        message, reason = completion.choices[0].message, completion.choices[0].finish_reason
        if reason == "error":  # OpenRouter's word for a provider that failed midway.
            raise failure_in_a_reply("it ended in an error")
        ending = "refused" if message.refusal else _ENDINGS.get(reason, "whole")
        if ending == "refused":
            message = _Message(content=message.text)
        return message.text, self._remember(message), ending

    def _remember(self, message: _Message) -> list[Call]:
        calls, sent_back = [], []
        for given in message.tool_calls or ():
            calls.append(call := self._call(given.id, given.function.name, given.function.arguments))
            name, args = self._sent_back(call)
            function = {"name": name, "arguments": json.dumps(args)}
            sent_back.append({**(given.model_extra or {}), "id": call.id, "type": "function", "function": function})
        optional = {"tool_calls": sent_back} | {name: getattr(message, name, None) for name in _REASONING}
        self._messages.append({"role": "assistant", "content": message.text} | {k: v for k, v in optional.items() if v})
        return calls


def _offer(tool: dict[str, Any]) -> Any:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["input_schema"]}
    return {"type": "function", "function": function}
