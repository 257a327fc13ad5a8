"""Live cases over MCP, for one actor in one role, and optionally in front of another MCP server.

Only a tool that is named as read-only goes round the engine. Every other name goes to it, so an upstream tool
that the workflow does not declare is refused, and journalled, as any unknown tool is.
"""

from __future__ import annotations

import functools
from collections.abc import Collection, Iterator
from typing import Any

import anyio
import mcp_types as types

from gatekit.core.events import Reply, refused
from gatekit.harness.brief import live_brief
from gatekit.live.engine import Engine
from gatekit.live.storage import waiting
from gatekit.live.storage.database import StoreError
from gatekit.model.problems import LoadError, Problem, listed, quote, suggest
from gatekit.model.workflow import Workflow
from gatekit.serve.mcp.server import as_result, offer, tool_server
from gatekit.serve.mcp.upstream import Upstream, no_result

KEY = "gatekit/key"
_CALLS_AT_ONCE = 40


class Gateway:
    def __init__(
        self,
        workflow: Workflow,
        engine: Engine,
        actor: str,
        role: str,
        upstream: Upstream | None = None,
        read_only: Collection[str] = (),
    ) -> None:
        theirs = upstream.tools if upstream else {}
        self._forwarded = [name for name, tool in workflow.tools.items() if name in theirs and not tool.built_in]
        if problems := [*_misfits(workflow, theirs, self._forwarded), *_misnamed(workflow, theirs, read_only)]:
            raise LoadError(problems)
        self._workflow, self._engine, self._caller = workflow, engine, engine.actor(actor, role)
        self._upstream, self._read_only = upstream, read_only
        # The transport reads and writes in the common threads, which calls that wait must not use up.
        self._calls = anyio.CapacityLimiter(_CALLS_AT_ONCE)
        if upstream:
            for name in self._forwarded:
                engine.bind(name, functools.partial(upstream.work, name))
        ours = [offer(tool) for tool in workflow.tools.values() if role in tool.roles]
        passed = [tool for name, tool in theirs.items() if name in read_only]
        self.server = tool_server(live_brief(workflow, role), [*ours, *passed], self._call)

    def routes(self) -> list[str]:
        """Where each tool goes, for whoever starts the server to check."""
        if self._upstream is None:
            return []
        declared = [name for name, tool in self._workflow.tools.items() if not tool.built_in]
        ways = {
            "Gated, then forwarded": self._forwarded,
            "Gated and recorded, but NOT forwarded, as the upstream server lacks them": [
                name for name in declared if name not in self._forwarded
            ],
            "Passed ungated, as read-only": self._read_only,
            "Hidden": [name for name in self._upstream.tools if name not in (*self._forwarded, *self._read_only)],
        }
        return [f"{way}: {listed(names)}." for way, names in ways.items() if names]

    async def _call(self, params: types.CallToolRequestParams) -> types.CallToolResult:
        tool, args, upstream = params.name, params.arguments or {}, self._upstream
        if upstream and tool in self._read_only:
            try:
                return await upstream.call(tool, args)
            except Exception as error:
                return as_result(refused("unavailable", no_result(error)))
        # Asked first, or the engine would record work that nobody is there to do.
        is_down = bool(upstream and tool in self._forwarded and not await upstream.is_there())
        key = dict(params.meta or {}).get(KEY)
        with waiting.from_now():
            return as_result(await anyio.to_thread.run_sync(self._gate, key, tool, args, is_down, limiter=self._calls))

    def _gate(self, key: Any, tool: str, args: dict[str, Any], is_down: bool) -> Reply:
        try:
            # Told that nothing was done, somebody who is repeating a call would have its work done twice.
            if is_down and not self._engine._has_used(key):
                return refused("unavailable", "The upstream server does not answer, so nothing was done.")
            return self._caller.call_once(key, tool, **args)
        except (StoreError, LoadError) as error:
            return refused("store_failed", str(error))


def _misfits(workflow: Workflow, theirs: dict[str, types.Tool], forwarded: list[str]) -> Iterator[Problem]:
    """Only declared arguments are forwarded, so such a tool would fail each time, after the gate had passed."""
    for name in forwarded:
        params, required = workflow.tools[name].params, theirs[name].input_schema.get("required") or ()
        if lacking := [str(each) for each in required if each not in params or params[each].optional]:
            cause = f"the upstream {name} requires {listed(lacking)}, and the workflow's does not"
            yield Problem(str(workflow.path), None, cause, "Declare the same parameters.")


def _misnamed(workflow: Workflow, theirs: dict[str, types.Tool], read_only: Collection[str]) -> Iterator[Problem]:
    for name in read_only:
        if name in workflow.tools:
            yield Problem("--read-only", None, f"{name} is the workflow's, so it cannot go round the gate")
        elif name not in theirs:
            yield Problem("--read-only", None, f"unknown upstream tool {quote(name)}", suggest(name, theirs))
