"""An MCP server with no gate of its own. It writes each call that reaches it to the file that it is given."""

import json
import os
import sys
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError

FULL, SLOW, FATAL = "2090-01-01", "2090-01-02", "2090-01-03"


def crews(note):
    server = MCPServer("crews", log_level="CRITICAL")

    @server.tool()
    async def book_crew(case_id: str, date: str) -> dict[str, str]:
        note(["book_crew", case_id, date])
        if date == FULL:
            raise ToolError("The depot is shut.")
        if date == SLOW:
            await anyio.sleep(0.3)
        if date == FATAL:
            os._exit(1)
        return {"crew": "North"}

    @server.tool()
    def move_booking(booking_id: str, date: str) -> str:
        note(["move_booking", booking_id, date])
        return "Moved."

    @server.tool()
    def cancel_booking(booking_id: str) -> str:
        note(["cancel_booking", booking_id])
        return "Cancelled."

    @server.tool()
    def dispatch_now(case_id: str) -> str:
        note(["dispatch_now", case_id])
        return "Sent."

    @server.tool()
    def get_case(case_id: str) -> str:
        note(["get_case", case_id])
        return "Theirs."

    @server.tool()
    def weather(date: str) -> str:
        return f"Dry on {date}."

    return server


if __name__ == "__main__":

    def write(call):
        with Path(sys.argv[1]).open("a") as file:
            print(json.dumps(call), file=file)

    crews(write).run()
