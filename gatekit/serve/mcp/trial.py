"""One trial, with an MCP client as its agent."""

from __future__ import annotations

import contextlib
import socket
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import anyio
import mcp_types as types

from gatekit.core.events import Reply, refused
from gatekit.harness.runs.open_trial import OpenTrial
from gatekit.harness.trial import Trial, TrialOver
from gatekit.serve.mcp.server import as_result, offer, tool_server
from gatekit.serve.mcp.serving import serve
from gatekit.serve.mcp.trial_tools import BRIEF, HOW_TO_END, OWN_TOOLS, make_move, offer_own


class TrialServer:
    """`keep` is called once, as soon as the trial has ended, and before the client is told so."""

    def __init__(self, trial: Trial, keep: Callable[[], object]) -> None:
        own = offer_own(OWN_TOOLS, [trial.scenario.workflow])
        self._trial, self._playing, self._keep = trial, OpenTrial(trial), keep
        self._lock = threading.Lock()
        self._kept: Future[object] = Future()
        instructions = f"{trial.brief}\n\n## Your task\n{trial.scenario.task}\n\n{HOW_TO_END}"
        self.server = tool_server(instructions, [*map(offer, trial.scenario.agents_tools), *own], self._call)

    def serve(self, listener: socket.socket | None = None) -> None:
        """However it stops, the trial is kept."""
        serve(self.server, listener, self._kept, self.close)

    def close(self) -> None:
        """Raises whatever `keep` raised."""
        with self._lock:
            self._trial.end("agent")
            self._keep_once()
        self._kept.result()

    async def _call(self, params: types.CallToolRequestParams) -> types.CallToolResult:
        return as_result(await anyio.to_thread.run_sync(self._answer, params.name, params.arguments or {}))

    def _answer(self, tool: str, args: dict[str, Any]) -> Reply:
        reply = refused("trial_over", "The trial has ended. Make no more calls.")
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
        return make_move(self._playing, tool, args)

    def _keep_once(self) -> None:
        if not self._kept.done():
            try:
                self._kept.set_result(self._keep())
            except Exception as error:
                self._kept.set_exception(error)
