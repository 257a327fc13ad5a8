"""The solvers: one for Inspect's model, and one for gatekit's own agents."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from anyio import to_thread
from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageTool, ChatMessageUser, ModelOutput
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolDef

from gatekit.adapters.inspect.names import registered
from gatekit.adapters.inspect.samples import take_trial
from gatekit.adapters.inspect.tools import as_content, make_call, raise_any_outage, refuse_cut_off, withdraw_say
from gatekit.core.events import reply_to
from gatekit.core.rows import thaw
from gatekit.grading.records import in_order
from gatekit.harness.agents.chat import spent
from gatekit.harness.agents.models.conversation import CUT_OFF
from gatekit.harness.agents.models.wire import OUTGREW
from gatekit.harness.agents.participants import Participants, choose_agent
from gatekit.harness.runs.playing import play_out
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.scenario import AGENT


@solver(name=registered("converse"))
def converse() -> Solver:
    """The model works with the tools and talks with the user, until it makes no call and nobody answers it."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = take_trial(state)
        withdraw_say(trial, state)
        ours = {tool.name for tool in trial.scenario.agents_tools}
        others = [each for each in map(ToolDef, state.tools) if each.name not in ours]
        with contextlib.suppress(TrialOver):
            while not trial.ended_by:
                state = await generate(state, tool_calls="none")
                if heard := await _take_turn(trial, state, others):
                    state.messages.append(ChatMessageUser(content=heard))
        raise_any_outage(trial)
        return state

    return solve


async def _take_turn(trial: Trial, state: TaskState, others: list[ToolDef]) -> str | None:
    """Acts on the model's last reply, and gives what it hears next."""
    output, message = state.output, state.output.message
    if output.usage:
        trial.usage = spent(trial.usage, output.usage.input_tokens, output.usage.output_tokens)
    cut_off = output.stop_reason == "max_tokens"
    if output.stop_reason == "model_length" or (cut_off and not message.tool_calls):
        trial.end("exception", CUT_OFF if cut_off else f"{OUTGREW}.")
        return None
    spoke = bool(message.text.strip())
    if output.stop_reason == "content_filter":
        message.tool_calls = None  # They are not made, and a provider would want a result for each.
    if message.tool_calls:
        if spoke:
            trial.say(AGENT, message.text)
        conversation = state.messages[:-1]
        for call in message.tool_calls:
            results = [refuse_cut_off(trial, call)] if cut_off else await make_call(trial, call, conversation, others)
            state.messages.extend(results)
        return trial.hear(AGENT)
    heard: str | None = await to_thread.run_sync(trial.tell, message.text) if spoke else None
    if heard is None:
        trial.end("agent")
    return heard


@solver(name=registered("baseline"))
def baseline(agent: str = "careful") -> Solver:
    """Plays an agent that `gatekit run --agent` can name, such as careful, blind or reference. It needs no model."""

    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = take_trial(state)
        play, opening = choose_agent(Participants(agent), [trial.scenario]).play, len(trial.messages)
        await to_thread.run_sync(play_out, trial, play)
        trial.end("agent")
        state.messages.extend(_as_messages(trial, opening))
        last = next((each["text"] for each in reversed(trial.messages) if each["role"] == AGENT), "")
        state.output = ModelOutput.from_content(agent, last)
        raise_any_outage(trial)
        return state

    return solve


def _as_messages(trial: Trial, opening: int) -> Iterator[ChatMessage]:
    """What the agent did and heard after the opening messages, for Inspect's viewer."""
    for done, (said, event) in enumerate(in_order(trial.messages[opening:], trial.trace)):
        for message in said:
            kind = ChatMessageAssistant if message["role"] == AGENT else ChatMessageUser
            yield kind(content=message["text"])
        if event and event["actor"] == AGENT:
            call = ToolCall(f"call_{done}", event["tool"], thaw(event["args"]))
            yield ChatMessageAssistant(content="", tool_calls=[call])
            yield ChatMessageTool(content=as_content(reply_to(event)), tool_call_id=call.id, function=call.function)
