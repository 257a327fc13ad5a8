"""Tools over MCP: the shapes of a tool and a reply, and the two transports."""

from __future__ import annotations

import json
import socket
from collections.abc import Awaitable, Callable, Iterable
from typing import Any

import mcp_types as types
from mcp.server import NotificationOptions, Server, ServerRequestContext
from mcp.server.models import InitializationOptions
from mcp.server.stdio import stdio_server
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ToolsListChanged

import gatekit
from gatekit.core.events import Reply
from gatekit.model.tools import Tool

HOST = "127.0.0.1"

OnCall = Callable[[types.CallToolRequestParams], Awaitable[types.CallToolResult]]


def offer(tool: Tool) -> types.Tool:
    return types.Tool(**tool.offer(), annotations=types.ToolAnnotations(read_only_hint=not tool.writes))


def as_result(reply: Reply) -> types.CallToolResult:
    """A refusal is a tool's error, which the model reads, and not the protocol's, which it would never see."""
    text = types.TextContent(type="text", text=json.dumps(reply, ensure_ascii=False))
    return types.CallToolResult(content=[text], structured_content=reply, is_error=not reply["ok"])


def tool_server(instructions: str, tools: Iterable[types.Tool], on_call: OnCall) -> Server[Any]:
    listed = list(tools)

    async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=listed)

    async def call_tool(_context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
        return await on_call(params)

    return Server(
        "gatekit",
        version=gatekit.__version__,
        instructions=instructions,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


class ChangingToolServer(Server[Any]):
    """Tells the client when a call has changed the list of tools."""

    def __init__(self, instructions: str, tools: Callable[[], list[types.Tool]], on_call: OnCall) -> None:
        listeners, announced = InMemorySubscriptionBus(), tools()

        async def list_tools(_context: object, _params: object) -> types.ListToolsResult:
            return types.ListToolsResult(tools=tools())

        async def call_tool(
            context: ServerRequestContext[Any], params: types.CallToolRequestParams
        ) -> types.CallToolResult:
            nonlocal announced
            result = await on_call(params)
            if (present := tools()) != announced:
                announced = present
                # Since the protocol of July 2026 a client listens for it. An older one is simply sent it.
                await listeners.publish(ToolsListChanged())
                await context.session.send_tool_list_changed()
            return result

        super().__init__(
            "gatekit",
            version=gatekit.__version__,
            instructions=instructions,
            on_list_tools=list_tools,
            on_call_tool=call_tool,
            on_subscriptions_listen=ListenHandler(listeners),
        )

    def create_initialization_options(self, *_: Any, **__: Any) -> InitializationOptions:
        return super().create_initialization_options(NotificationOptions(tools_changed=True))


async def over_stdio(server: Server[Any]) -> None:
    """Until the client closes its end."""
    async with stdio_server() as (read, write):
        await server.run(read, write, server.create_initialization_options())


async def over_http(server: Server[Any], listener: socket.socket) -> None:
    """Naming a loopback host makes the SDK refuse any other Host or Origin, so no web page can call in."""
    import uvicorn

    app = server.streamable_http_app(host=HOST, json_response=True, stateless_http=True)
    await uvicorn.Server(uvicorn.Config(app, log_level="critical")).serve([listener])
