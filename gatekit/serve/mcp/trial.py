"""One trial, with an MCP client as its agent."""

from __future__ import annotations

import contextlib
import signal
import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import anyio
import mcp_types as types

from gatekit.core.events import Reply, reply_to
from gatekit.harness.trial import Trial, TrialOver
from gatekit.model.problems import LoadError
from gatekit.model.scenario import AGENT
from gatekit.model.values import Type, object_schema
from gatekit.serve.mcp.server import as_result, offer, over_http, over_stdio, refusal, tool_server

# They stand in for what a Python agent gets from its episode, so they are not steps.
BRIEF, SAY, FINISH = "trial_brief", "trial_say", "trial_finish"
_OWN_TOOLS = {
    BRIEF: ("Read your task, and the policy that you must follow. Call this first.", {}),
    SAY: ("Say something to the user, and get their answer: null if they have no more to say.", {"text": Type("text")}),
    FINISH: ("Call this once, when you have done all that you mean to. No tool works afterwards.", {}),
}
# Time for an HTTP client to get its last reply and take its leave.
_LINGER_SECONDS = 1


class TrialServer:
    """`keep` is called once, as soon as the trial has ended, and before the client is told so."""

    def __init__(self, trial: Trial, keep: Callable[[], object]) -> None:
        workflow = trial.scenario.workflow
        if taken := sorted(_OWN_TOOLS.keys() & workflow.tools.keys()):
            raise LoadError.of(workflow.path, f"MCP needs the tool name {taken[0]} for itself", "Rename that tool.")
        self._trial, self._keep = trial, keep
        self._lock = threading.Lock()
        self._kept: Future[object] = Future()
        own = (
            types.Tool(name=name, description=description, input_schema=object_schema(params))
            for name, (description, params) in _OWN_TOOLS.items()
        )
        how = f"Speak to the user with {SAY}. When you have finished, call {FINISH}."
        instructions = f"{trial.brief}\n\n## Your task\n{trial.scenario.task}\n\n{how}"
        self.server = tool_server(instructions, [*map(offer, trial.scenario.agents_tools), *own], self._call)

    def serve(self, listener: socket.socket | None = None) -> None:
        """Over stdio, or HTTP if there is a listener. However it stops, the trial is kept.

        The transport has a thread of its own, since nothing can interrupt its wait for a line of input.
        """
        stop, served = threading.Event(), Future[None]()

        def transport() -> None:
            try:
                anyio.run(lambda: over_http(self.server, listener) if listener else over_stdio(self.server))
            except Exception as error:
                served.set_exception(error)
            stop.set()

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        if listener:
            self._kept.add_done_callback(lambda _: stop.set())
        threading.Thread(target=transport, daemon=True).start()
        while not stop.wait(0.2):  # In short waits, as Windows delivers no signal during one.
            pass
        if listener and self._kept.done():
            time.sleep(_LINGER_SECONDS)
        self.close()
        # A client that dies in mid-call breaks the pipe. That only ends the trial.
        if isinstance(error := served.done() and served.exception(), ExceptionGroup):
            error = error.split((OSError, anyio.BrokenResourceError))[1]
        if error:
            raise error

    def close(self) -> None:
        """Raises whatever `keep` raised."""
        with self._lock:
            self._trial.end("agent")
            self._keep_once()
        self._kept.result()

    async def _call(self, params: types.CallToolRequestParams) -> types.CallToolResult:
        return as_result(await anyio.to_thread.run_sync(self._answer, params.name, params.arguments or {}))

    def _answer(self, tool: str, args: dict[str, Any]) -> Reply:
        reply = refusal("trial_over", "The trial has ended. Make no more calls.")
        with self._lock:
            with contextlib.suppress(TrialOver):
                reply = reply if self._trial.ended_by else self._take(tool, args)
            if self._trial.ended_by:
                self._keep_once()
        return reply

    def _take(self, tool: str, args: dict[str, Any]) -> Reply:
        trial = self._trial
        if tool == BRIEF:
            return {"ok": True, "result": {"task": trial.scenario.task, "brief": trial.brief}}
        if tool == FINISH:
            trial.end("agent")
            return {"ok": True, "result": "The trial has ended."}
        if tool == SAY and isinstance(args.get("text"), str):
            return {"ok": True, "result": {"user": trial.tell(args["text"])}}
        if tool == SAY:
            return refusal("invalid_call", "the argument 'text' is missing. Give it the words to say.")
        reply = reply_to(trial.call(trial.agent, tool, args))
        return reply if (heard := trial.hear(AGENT)) is None else reply | {"user": heard}

    def _keep_once(self) -> None:
        if not self._kept.done():
            try:
                self._kept.set_result(self._keep())
            except Exception as error:
                self._kept.set_exception(error)
