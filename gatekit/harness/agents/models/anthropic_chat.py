"""Anthropic's Messages."""

from __future__ import annotations

import functools
from collections.abc import Sequence
from typing import Any

import anthropic
from pydantic import BaseModel, ConfigDict

from gatekit.harness.agents.chat import spent
from gatekit.harness.agents.models import StartChat
from gatekit.harness.agents.models.conversation import Call, Conversation, Ending, Result
from gatekit.harness.agents.models.settings import Settings, extra_body, with_effort_as
from gatekit.harness.agents.models.wire import OUTGREW, client_options, request
from gatekit.harness.trial import AgentFailure

REPLY_TOKENS = 8_192
"""Limit on the tokens in an Anthropic model's reply, unless `max_tokens` is set. Each call in the reply is an
`invalid_call`. A reply of words alone fails the trial."""
_ENDINGS: dict[str | None, Ending] = {
    "max_tokens": "cut_off",
    "schema_enforcement_failed": "cut_off",
    "refusal": "refused",
}
_MEANWHILE = "This is no part of the tool's result. While it ran, you were told:"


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


def connect(model: str, settings: Settings, key: str, base_url: str | None, timeout: float) -> StartChat:
    # This SDK adds the /v1 that the other one expects to be given.
    base_url = base_url and base_url.rstrip("/").removesuffix("/v1")
    client = anthropic.Anthropic(**client_options(anthropic, key, base_url, timeout))
    body = extra_body(with_effort_as("output_config.effort", settings), anthropic.omit)
    return functools.partial(AnthropicChat, client, model, body)


class AnthropicChat(Conversation):
    def __init__(
        self, client: anthropic.Anthropic, model: str, body: Settings, system: str, tools: list[Any], seed: int
    ) -> None:
        super().__init__(tools)
        self._messages: list[Any] = []
        self._send = functools.partial(
            client.messages.with_raw_response.create,
            model=model,
            system=system,
            messages=self._messages,
            tools=tools or anthropic.omit,
            max_tokens=REPLY_TOKENS,
            extra_body=body,
        )

    def _tell(self, results: Sequence[Result], heard: str | None) -> None:
        blocks = [
            {"type": "tool_result", "tool_use_id": each.call_id, "content": each.text, "is_error": not each.ok}
            for each in results
        ]
        if blocks and heard:
            # Anthropic says that text after results leads to empty replies. Held back, it could come too late.
            blocks[-1]["content"] = f"{results[-1].text}\n\n{_MEANWHILE}\n{heard}"
        self._messages.append({"role": "user", "content": blocks or heard})

    def _ask(self) -> tuple[str, Sequence[Call], Ending]:
        message = request(self._send, _Message, "ANTHROPIC_API_KEY")
        if used := message.usage:
            # Cached input is counted, as OpenAI counts it.
            read = (used.input_tokens, used.cache_creation_input_tokens, used.cache_read_input_tokens)
            self.usage = spent(self.usage, sum(filter(None, read)), used.output_tokens)
        if message.stop_reason == "model_context_window_exceeded":
            raise AgentFailure(f"{OUTGREW}.")
        ending = _ENDINGS.get(message.stop_reason, "whole")
        words = [block for block in message.content if block.type == "text"]
        calls = self._remember(words if ending == "refused" else message.content)
        return "".join(block.text for block in words), calls, ending

    def _remember(self, blocks: list[_Block]) -> list[Call]:
        calls = []
        for use in (block for block in blocks if block.type == "tool_use"):
            calls.append(call := self._call(use.id, use.name, use.input))
            use.id, (use.name, use.input) = call.id, self._sent_back(call)
        kept = [block.model_dump(exclude_unset=True) for block in blocks if block.type != "text" or block.text.strip()]
        if kept:  # An empty message is refused.
            self._messages.append({"role": "assistant", "content": kept})
        return calls
