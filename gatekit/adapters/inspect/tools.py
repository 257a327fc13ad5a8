"""A trial's tools, as Inspect's."""

from __future__ import annotations

import functools
import json
from collections.abc import Awaitable, Callable, Sequence
from contextvars import ContextVar
from typing import Any

from anyio import to_thread
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool, execute_tools
from inspect_ai.solver import TaskState
from inspect_ai.tool import Tool, ToolCall, ToolDef, ToolError, ToolParams, ToolSource

from gatekit.adapters.tool_methods import say_offer
from gatekit.core.events import Reply, reply_to
from gatekit.harness.agents.models.conversation import NOT_RUN, as_cut_off
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.trial import Outage, Trial, TrialOver

_OVER = "The trial is over."
_offered: ContextVar[list[Tool]] = ContextVar("offered")
Run = Callable[[dict[str, Any]], Awaitable[Reply]]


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
    """Gives a sample the trial's tools, for the model to see and for any solver to call.

    Another solver passes on no words. So it speaks to a user through a tool, and hears others in the replies.
    """

    def stop() -> None:
        raise_any_outage(trial)
        # Inspect's own agents would go on calling, and a limit is the one thing that they all obey.
        state.message_limit = 0

    async def call(name: str, args: dict[str, Any]) -> Reply:
        return OpenTrial(trial).call(name, args)

    async def say(args: dict[str, Any]) -> Reply:
        # A model that plays the user is a blocking request.
        return {"ok": True, "result": {"user": await to_thread.run_sync(trial.tell, args["text"])}}

    runs: list[tuple[dict[str, Any], Run]] = [(each, functools.partial(call, each["name"])) for each in trial.tools]
    runs += [(_say_offer(trial), say)] if trial.user else []
    state.tools = [
        _tool(each["name"], each["description"], ToolParams.model_validate(each["input_schema"]), run, stop).as_tool()
        for each, run in runs
    ]
    _offered.set([*state.tools])


def withdraw_say(trial: Trial, state: TaskState) -> None:
    """For a solver that holds the conversation itself."""
    if trial.user:
        state.tools = [each for each in state.tools if ToolDef(each).name != _say_offer(trial)["name"]]


def _say_offer(trial: Trial) -> dict[str, Any]:
    offered = say_offer({each["name"] for each in trial.tools})
    return offered | {"description": f"{offered['description']} They can answer nothing that you write elsewhere."}


async def make_call(
    trial: Trial, call: ToolCall, conversation: Sequence[ChatMessage], others: Sequence[ToolDef]
) -> list[ChatMessage]:
    """Makes one call through Inspect, which logs it and applies its approval policies.

    Inspect would refuse a bad call itself, for free. Here it reaches the trial, and costs a step as in any run.
    """

    async def run(args: dict[str, Any]) -> Reply:
        return reply_to(trial.call(trial.agent, call.function, args))

    unchecked = _tool(call.function, "", ToolParams(additionalProperties=True), run, lambda: None)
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


def _tool(name: str, description: str, parameters: ToolParams, run: Run, stop: Callable[[], None]) -> ToolDef:
    async def execute(**kwargs: Any) -> str:
        try:
            return as_content(await run(kwargs))
        except TrialOver:
            stop()
            raise ToolError(_OVER) from None

    # A reply is never cut short: the flaw may be on a document's last page.
    return ToolDef(execute, name, description, parameters, parallel=False, max_output=0)


def raise_any_outage(trial: Trial) -> None:
    """Fails the sample, so that the log's status says that its rates leave some trials out."""
    if trial.ended_by == "outage":
        raise Outage(trial.transcript().get("error"))
