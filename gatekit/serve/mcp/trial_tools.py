"""The tools that stand in for what a Python agent gets from its episode. They are not steps."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import mcp_types as types

from gatekit.core.events import Reply, refused
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.model.problems import LoadError
from gatekit.model.values import Fields, Type, object_schema
from gatekit.model.workflow import Workflow

OwnTools = Mapping[str, tuple[str, Fields]]
"""The description and parameters of each."""

BRIEF, SAY, FINISH = "trial_brief", "trial_say", "trial_finish"
OWN_TOOLS: OwnTools = {
    BRIEF: ("Read your task, and the policy that you must follow. Call this first.", {}),
    SAY: (
        "Say something to the user, and get their answer: null if they have no more to say.",
        {"text": Type("text", description="The words to say.")},
    ),
    FINISH: (
        "End the trial, when you have done all that you mean to. Nothing more can be done in it afterwards.",
        {"answer": Type("text", optional=True, description="Your final answer to the user, who cannot reply to it.")},
    ),
}
HOW_TO_END = f"Speak to the user with {SAY}. When you have finished, call {FINISH} with your final answer."


def offer_own(tools: OwnTools, workflows: Iterable[Workflow]) -> list[types.Tool]:
    """Raises `LoadError` if a workflow has taken one of the names."""
    for workflow in workflows:
        if taken := sorted(tools.keys() & workflow.tools.keys()):
            raise LoadError.of(workflow.path, f"MCP needs the tool name {taken[0]} for itself", "Rename that tool.")
    return [
        types.Tool(name=name, description=description, input_schema=object_schema(params))
        for name, (description, params) in tools.items()
    ]


def make_move(playing: OpenTrial, tool: str, args: dict[str, Any]) -> Reply:
    """For any tool but the brief. Raises `TrialOver`."""
    if tool == SAY:
        if not isinstance(args.get("text"), str):
            return refused("invalid_call", "the argument 'text' is missing. Give it the words to say.")
        return {"ok": True, "result": {"user": playing.tell(args["text"])}}
    if tool == FINISH:
        # An answer under another name is still the answer. Refusing it would leave the trial open.
        texts = [each for each in args.values() if isinstance(each, str)]
        answer = args.get("answer", texts[0] if len(texts) == 1 else None)
        if not isinstance(answer, str | None):
            return refused("invalid_call", "the argument 'answer' is not text. Give it the words to say.")
        playing.finish(answer or "")
        return {"ok": True, "result": "The trial has ended."}
    return playing.call(tool, args)
