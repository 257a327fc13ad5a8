"""Anthropic's Messages."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from typing import Any

import anthropic
from pydantic import BaseModel, ConfigDict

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

REPLY_TOKENS = 8_192


class _Block(BaseModel):
    # Thinking is signed, and must go back as it came.
    model_config = ConfigDict(extra="allow")

    type: str
    text: str = ""
    id: str = ""
    name: str = ""
    input: Any = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    output_tokens: int | None = None


class _Message(BaseModel):
    content: list[_Block]
    stop_reason: str | None = None
    usage: _Usage | None = None


def connect(model: str, key: str, base_url: str | None, timeout: float) -> StartChat:
    # This SDK adds the /v1 that the other one expects to be given.
    base_url = base_url and base_url.rstrip("/").removesuffix("/v1")
    client = anthropic.Anthropic(api_key=key, base_url=base_url, timeout=timeout, max_retries=RETRIES)
    return functools.partial(AnthropicChat, client, model)


class AnthropicChat:
    def __init__(self, client: anthropic.Anthropic, model: str, system: str, tools: list[Any], seed: int) -> None:
        self.usage: Usage | None = None
        self._messages: list[Any] = []
        self._call_ids: list[str] = []
        self._send = functools.partial(
            client.messages.with_raw_response.create,
            model=model,
            system=system,
            messages=self._messages,
            tools=tools or anthropic.omit,
            max_tokens=REPLY_TOKENS,
        )

    def respond(self, replies: Sequence[Reply], heard: str | None) -> Turn:
        content = [_result(call_id, reply) for call_id, reply in zip(self._call_ids, replies, strict=True)]
        if heard and content:
            content.append({"type": "text", "text": heard})
        self._messages.append({"role": "user", "content": content or heard or NO_TASK})
        message = request(self._send, _Message, "ANTHROPIC_API_KEY")
        if used := message.usage:
            # Cached input is counted, as OpenAI counts it.
            read = (used.input_tokens, used.cache_creation_input_tokens, used.cache_read_input_tokens)
            self.usage = spent(self.usage, sum(filter(None, read)), used.output_tokens)
        uses = [block for block in message.content if block.type == "tool_use"]
        calls = [(use.name, read_arguments(use.input)) for use in uses]
        if message.stop_reason == "model_context_window_exceeded":
            raise AgentFailure("The conversation outgrew the model's context.")
        if message.stop_reason == "max_tokens" and not uses:
            raise AgentFailure(CUT_OFF)
        if message.stop_reason == "max_tokens" and message.content[-1] is uses[-1]:
            # Half a call arrives as a whole mapping that lacks its last arguments. It must not run.
            calls[-1] = (uses[-1].name, json.dumps(uses[-1].input).removesuffix("}"))
        self._remember(message.content, uses)
        return Turn("".join(block.text for block in message.content if block.type == "text"), calls)

    def _remember(self, blocks: list[_Block], uses: list[_Block]) -> None:
        for number, use in enumerate(uses):
            use.id = use.id or f"call_{len(self._messages)}_{number}"
            use.name, use.input = name_sent_back(use.name), arguments_sent_back(use.input)
        self._call_ids = [use.id for use in uses]
        kept = [block.model_dump(exclude_unset=True) for block in blocks if block.type != "text" or block.text.strip()]
        self._messages.append({"role": "assistant", "content": kept})


def _result(call_id: str, reply: Reply) -> dict[str, Any]:
    content = json.dumps(reply, ensure_ascii=False)
    return {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": not reply["ok"]}
