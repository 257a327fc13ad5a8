"""Somebody else's MCP server, which does the real work behind the gate."""

from __future__ import annotations

import contextlib
import os
import shlex
from collections.abc import AsyncIterator
from typing import Any

import anyio
import mcp_types as types
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

from gatekit.live.work import Unfinished, WorkFailed
from gatekit.model.problems import LoadError

# These say only that an answer was lost or garbled on its way, whether the SDK reports it or a relay does.
_NO_ANSWER = (types.CONNECTION_CLOSED, types.REQUEST_TIMEOUT, types.PARSE_ERROR)


class Upstream:
    def __init__(self, client: Client, tools: dict[str, types.Tool]) -> None:
        self._client = client
        self.tools = tools

    @classmethod
    async def of(cls, client: Client) -> Upstream:
        tools: dict[str, types.Tool] = {}
        cursors: list[str | None] = [None]
        for cursor in cursors:
            page = await client.list_tools(cursor=cursor)
            tools |= {tool.name: tool for tool in page.tools}
            if page.next_cursor not in cursors:
                cursors.append(page.next_cursor)
        return cls(client, tools)

    async def is_there(self) -> bool:
        try:
            await self._client.list_tools(cache_mode="bypass")
        except Exception:
            return False
        return True

    async def call(self, tool: str, args: dict[str, Any]) -> types.CallToolResult:
        return await self._client.call_tool(tool, args)

    def work(self, tool: str, /, **args: Any) -> object:
        """For `Engine.bind`, from a worker thread."""
        try:
            result = anyio.from_thread.run(self._call_uncancelled, tool, args)
        except Exception as error:
            if isinstance(error, MCPError) and error.code not in _NO_ANSWER:
                raise WorkFailed(f"The upstream server refused the call: {error}") from None
            raise Unfinished(f"{no_result(error)} The work may have been done.") from None
        words = "\n".join(part.text for part in result.content if isinstance(part, types.TextContent))
        if result.is_error:
            raise WorkFailed(words or "The upstream tool failed, and did not say why.")
        return words if result.structured_content is None else result.structured_content

    async def _call_uncancelled(self, tool: str, args: dict[str, Any]) -> types.CallToolResult:
        # Once the gate has passed, a caller who gives up must not leave the outcome unknown.
        with anyio.CancelScope(shield=True):
            result = await self.call(tool, args)
        return result  # noqa: RET504


@contextlib.asynccontextmanager
async def started(command: str, timeout: float) -> AsyncIterator[Upstream]:
    """The command is split as a shell would split it, but no shell runs it. It inherits the environment."""
    try:
        program, *args = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise LoadError.of("--upstream", "the command is blank, or has a quote that is not closed") from None
    launch = StdioServerParameters(command=program, args=args, env=dict(os.environ))
    # Work that was done must not read as failed because its result strays from the server's own schema.
    client = Client(launch, read_timeout_seconds=timeout, validate_tool_results=False)
    async with contextlib.AsyncExitStack() as stack:
        try:
            upstream = await Upstream.of(await stack.enter_async_context(client))
        except Exception as error:
            cause = f"{program} did not start as an MCP server: {sole(error)}"
            raise LoadError.of("--upstream", cause, "Give a command that serves MCP over stdio.") from None
        yield upstream


def no_result(error: Exception) -> str:
    cause = str(error).rstrip(".") if isinstance(error, MCPError) else "its reply could not be read"
    return f"The upstream server gave no result: {cause}."


def sole(error: BaseException) -> BaseException:
    """Each task group on its way out wraps an exception once more."""
    return sole(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
