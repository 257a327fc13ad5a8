"""OpenAI's Responses API. The whole history is sent each time, and the provider is asked to store nothing."""

from __future__ import annotations

import functools
import json
from collections.abc import Sequence
from typing import Any

import openai
from pydantic import BaseModel, ConfigDict

from gatekit.harness.agents.chat import spent
from gatekit.harness.agents.models import StartChat
from gatekit.harness.agents.models.conversation import Call, Conversation, Ending, Result
from gatekit.harness.agents.models.settings import Settings, extra_body, with_effort_as
from gatekit.harness.agents.models.wire import client_options, failure_in_a_reply, request


class _Part(BaseModel):
    model_config = ConfigDict(extra="allow")

    type: str
    text: str = ""
    refusal: str = ""


class _Item(BaseModel):
    # Reasoning is encrypted, and must go back as it came. So must a message's phase.
    model_config = ConfigDict(extra="allow")

    type: str
    status: str | None = None
    content: list[_Part] | None = None
    encrypted_content: str | None = None
    call_id: str | None = None
    name: str | None = None
    arguments: Any = None


class _Why(BaseModel):
    reason: str | None = None
    code: str | int | None = None
    message: str | None = None


class _Usage(BaseModel):
    input_tokens: int | None = None
    output_tokens: int | None = None


class _Response(BaseModel):
    output: list[_Item]
    status: str | None = None
    error: _Why | None = None
    incomplete_details: _Why | None = None
    usage: _Usage | None = None

    @property
    def parts(self) -> list[_Part]:
        return [part for item in self.output if item.type == "message" for part in item.content or ()]

    @property
    def ending(self) -> Ending:
        why = self.error or self.incomplete_details or _Why()
        if why.reason == "content_filter" or "policy" in str(why.code) or any(part.refusal for part in self.parts):
            return "refused"
        if self.error or self.status not in (None, "completed", "incomplete"):
            raise failure_in_a_reply(f"{why.code or self.status}: {why.message or 'it gave no cause'}")
        return "cut_off" if "incomplete" in (self.status, *(item.status for item in self.output)) else "whole"


def connect(model: str, settings: Settings, key: str, base_url: str | None, timeout: float) -> StartChat:
    client = openai.OpenAI(**client_options(openai, key, base_url, timeout))
    body = extra_body(with_effort_as("reasoning.effort", settings), openai.omit)
    return functools.partial(OpenAIResponses, client, model, body)


class OpenAIResponses(Conversation):
    def __init__(
        self, client: openai.OpenAI, model: str, body: Settings, system: str, tools: list[Any], seed: int
    ) -> None:
        super().__init__(tools)
        self._items: list[Any] = []
        self._send = functools.partial(
            client.responses.with_raw_response.create,
            model=model,
            instructions=system,
            input=self._items,
            tools=[_offer(tool) for tool in tools] or openai.omit,
            store=False,
            include=["reasoning.encrypted_content"],
            extra_body=body,
        )

    def _tell(self, results: Sequence[Result], heard: str | None) -> None:
        self._items += ({"type": "function_call_output", "call_id": r.call_id, "output": r.text} for r in results)
        if heard:
            self._items.append({"role": "user", "content": heard})

    def _ask(self) -> tuple[str, Sequence[Call], Ending]:
        response = request(self._send, _Response, "OPENAI_API_KEY")
        if used := response.usage:
            self.usage = spent(self.usage, used.input_tokens, used.output_tokens)
        text = "\n\n".join(filter(None, (part.text or part.refusal for part in response.parts)))
        if (ending := response.ending) == "refused":
            self._items += [{"role": "assistant", "content": text}] if text else []
            return text, (), ending
        return text, self._remember(response.output), ending

    def _remember(self, output: list[_Item]) -> list[Call]:
        # Reasoning that is only an id cannot be looked up again, and the other items' ids would call for it.
        kept = [item for item in output if item.type != "reasoning" or item.encrypted_content or item.content]
        calls = []
        for item in kept:
            if item.type == "function_call":
                calls.append(call := self._call(item.call_id, item.name, item.arguments))
                item.name, args = self._sent_back(call)
                item.call_id, item.arguments = call.id, json.dumps(args)
            left_out = {"id"} if len(kept) < len(output) else None
            self._items.append(item.model_dump(exclude_unset=True, exclude_none=True, exclude=left_out))
        return calls


def _offer(tool: dict[str, Any]) -> Any:
    """Left to itself, this API makes a tool strict, and the model must then fill in every optional parameter."""
    named = {"type": "function", "name": tool["name"], "description": tool["description"]}
    return named | {"parameters": tool["input_schema"], "strict": False}
