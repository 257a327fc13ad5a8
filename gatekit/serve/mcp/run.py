"""A folder of scenarios, one trial after another, with an MCP client as the agent. No reply has a score or a name."""

from __future__ import annotations

import contextlib
import socket
import threading
from concurrent.futures import Future
from typing import Any

import anyio
import mcp_types as types

from gatekit.core.events import Reply, refused
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.runs.sequence import TrialSequence
from gatekit.harness.trial import TrialOver
from gatekit.model.problems import counted
from gatekit.model.scenario import AGENT, Scenario
from gatekit.model.values import Type
from gatekit.serve.mcp.server import ChangingToolServer, as_result, offer
from gatekit.serve.mcp.serving import serve
from gatekit.serve.mcp.trial_tools import BRIEF, FINISH, HOW_TO_END, OWN_TOOLS, OwnTools, make_move, offer_own

CALL = "trial_call"
_BRIEF: OwnTools = {BRIEF: ("Begin the next trial, or read the task and the policy of the one under way.", {})}
_CALL: OwnTools = {
    CALL: (
        f"Call any tool of this trial. Use it if {BRIEF} gives one that your list of tools lacks, or that differs.",
        {
            "tool": Type("text", description="The tool's name."),
            "args": Type("mapping", optional=True, description="Its arguments."),
        },
    )
}
_RUN_OVER = "Every trial has been played. Make no more calls."


class RunServer:
    """Only the brief begins a trial. So no late call spoils the next, and a client may leave between two."""

    def __init__(self, sequence: TrialSequence) -> None:
        self._sequence, scenarios = sequence, sequence.results.scenarios
        self._tools_vary = any(_offers(each) != _offers(scenarios[0]) for each in scenarios)
        own = {**OWN_TOOLS, **_BRIEF, **_CALL}
        self._own = offer_own(own, (each.workflow for each in scenarios))
        self._ever_offered = {tool.name for each in scenarios for tool in each.agents_tools}
        self._shown = sequence.upcoming or scenarios[0]
        self._lock, self._is_closed, self._over = threading.Lock(), False, Future[None]()
        if not sequence.upcoming:
            self._over.set_result(None)
        instructions = (
            f"You have {counted(sequence.results.planned, 'trial')} to play, one after another. Each has its own task, "
            f"policy and records, so nothing that you learn in one holds in another. Call {BRIEF} to begin one. "
            f"{HOW_TO_END} Then call {BRIEF} again, until none is left."
        )
        self.server = ChangingToolServer(instructions, self._listed, self._call)

    def serve(self, listener: socket.socket | None = None) -> None:
        serve(self.server, listener, self._over, self.close)

    def close(self) -> None:
        """Leaves the trial that is under way for the next start. Raises whatever stopped a trial from being stored."""
        with self._lock:
            self._is_closed = True
        if self._over.done():
            self._over.result()

    def _listed(self) -> list[types.Tool]:
        return [*map(offer, self._shown.agents_tools), *self._own]

    async def _call(self, params: types.CallToolRequestParams) -> types.CallToolResult:
        return as_result(await anyio.to_thread.run_sync(self._answer, params.name, params.arguments or {}))

    def _answer(self, tool: str, args: dict[str, Any]) -> Reply:
        with self._lock:
            if not (self._is_closed or self._over.done()):
                try:
                    return self._take(tool, args)
                except Exception as error:  # Such as a full disk. To go on would be to play trials that are not kept.
                    self._over.set_exception(error)
            if self._sequence.upcoming:
                return refused("unavailable", "The server has stopped. The run goes on when it is started again.")
            return refused("run_over", _RUN_OVER)

    def _take(self, tool: str, args: dict[str, Any]) -> Reply:
        sequence = self._sequence
        if (playing := sequence.begin() if tool == BRIEF else sequence.current) is None:
            return refused("no_trial", f"No trial is under way. Call {BRIEF} to begin the next.")
        reply = None
        with contextlib.suppress(TrialOver):
            reply = self._brief(playing) if tool == BRIEF else self._move(playing, tool, args)
        if not sequence.keep_if_ended():
            assert reply is not None
            return reply
        self._shown, left = sequence.upcoming or self._shown, sequence.results.planned - sequence.played
        if not left:
            self._over.set_result(None)
        ended = f"The trial has ended. {f'Call {BRIEF} to begin the next.' if left else _RUN_OVER}"
        return ({"ok": True, "result": ended} if tool == FINISH else refused("trial_over", ended)) | {"left": left}

    def _brief(self, playing: OpenTrial) -> Reply:
        trial, sequence = playing.trial, self._sequence
        told: dict[str, Any] = {"trial": sequence.played + 1, "of": sequence.results.planned}
        told |= {"task": trial.scenario.task, "brief": trial.brief}
        if self._tools_vary:
            told["tools"] = trial.tools
        if since := list(playing.so_far())[bool(trial.scenario.task) :]:
            told["so_far"] = since
            trial.hear(AGENT)
        return {"ok": True, "result": told}

    def _move(self, playing: OpenTrial, tool: str, args: dict[str, Any]) -> Reply:
        scenario = playing.trial.scenario
        if tool == CALL:
            name, given = args.get("tool"), args.get("args")
            if not isinstance(name, str) or not isinstance(given, dict | None) or args.keys() - {"tool", "args"}:
                return refused("invalid_call", "give the name as 'tool', and the arguments as the object 'args'.")
            if name in OWN_TOOLS:
                return refused("invalid_call", f"{name} is always listed. Call it directly.")
            return playing.call(name, given or {})
        if (
            tool in self._ever_offered
            and tool not in scenario.callable_tools
            and not scenario.is_hand_over(AGENT, tool)
        ):
            # The client's list is out of date, which is not the agent's mistake.
            advice = f"That cost no step. {BRIEF} gives this trial's tools, and {CALL} calls any of them."
            return refused("invalid_call", f"{tool} is a tool of another trial. {advice}")
        return make_move(playing, tool, args)


def _offers(scenario: Scenario) -> list[dict[str, Any]]:
    return [tool.offer() for tool in scenario.agents_tools]
