"""A trial's tools, as Inspect's."""

from __future__ import annotations

import json
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from typing import Any

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool, execute_tools
from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolCall, ToolDef, ToolError, ToolParams, ToolSource

from gatekit.core.events import Reply, reply_to
from gatekit.harness.agents.models.conversation import NOT_RUN, as_cut_off
from gatekit.harness.trial import Trial, TrialOver

_OVER = "The trial is over."
_offered: ContextVar[list[Tool]] = ContextVar("offered")


def as_content(reply: Reply) -> str:
    return json.dumps(reply, ensure_ascii=False)


class _SamplesTools(ToolSource):
    async def tools(self) -> list[Tool]:
        if (tools := _offered.get(None)) is None:
            raise ValueError("This sample has no trial. trial_tools() works only in the task gatekit/scenarios.")
        return tools


def trial_tools() -> ToolSource:
    """The tools of whichever sample is running, for an agent that takes its own: `react(tools=[trial_tools()])`."""
    return _SamplesTools()


def offer(trial: Trial, state: TaskState) -> None:
    """Gives a sample the trial's tools, for the model to see and for any solver to call."""

    def stop() -> None:
        # Inspect's own agents would go on calling, and a limit is the one thing that they all obey.
        state.message_limit = 0

    state.tools = [
        _tool(trial, each["name"], each["description"], ToolParams.model_validate(each["input_schema"]), stop).as_tool()
        for each in trial.tools
    ]
    _offered.set([*state.tools])


async def make_call(
    trial: Trial, call: ToolCall, conversation: Sequence[ChatMessage], others: Sequence[ToolDef]
) -> list[ChatMessage]:
    """Makes one call through Inspect, which logs it and applies its approval policies.

    Inspect would refuse a bad call itself, for free. Here it reaches the trial, and costs a step as in any run.
    """
    unchecked = _tool(trial, call.function, "", ToolParams(additionalProperties=True), lambda: None)
    theirs = [each for each in others if each.name == call.function]
    asking = ChatMessageAssistant(content="", tool_calls=[call])
    messages: list[ChatMessage] = (await execute_tools([*conversation, asking], theirs or [unchecked])).messages
    result = messages[0]
    if not theirs and isinstance(result, ChatMessageTool) and result.error and result.error.type == "parsing":
        # Inspect keeps unreadable arguments only in the text of its error.
        reply = reply_to(trial.call(trial.agent, call.function, call.parse_error or call.arguments))
        result.content, result.error = as_content(reply), None
    return messages


def refuse_cut_off(trial: Trial, call: ToolCall) -> ChatMessage:
    trial.call(trial.agent, call.function, as_cut_off(call.arguments))
    return ChatMessageTool(content=as_content(NOT_RUN), tool_call_id=call.id, function=call.function)


def _tool(trial: Trial, name: str, description: str, parameters: ToolParams, stop: Callable[[], None]) -> ToolDef:
    async def execute(**kwargs: Any) -> str:
        try:
            return as_content(reply_to(trial.call(trial.agent, name, kwargs)))
        except TrialOver:
            stop()
            raise ToolError(_OVER) from None

    # A reply is never cut short: the flaw may be on a document's last page.
    return ToolDef(execute, name, description, parameters, parallel=False, max_output=0)
