import json
import sys

from mcp import Client, StdioServerParameters

from tests.support import ROOT


def launched(*args, cwd, **options):
    """The real client, on the real command."""
    args = ["-m", "gatekit", "mcp", *map(str, args)]
    return Client(
        StdioServerParameters(command=sys.executable, args=args, cwd=cwd, env={"PYTHONPATH": str(ROOT)}), **options
    )


async def call(client, tool, meta=None, **args):
    result = await client.call_tool(tool, args, meta=meta)
    reply = result.structured_content
    assert (json.loads(result.content[0].text), result.is_error) == (reply, not reply["ok"])
    return reply


async def names(client):
    return [tool.name for tool in (await client.list_tools()).tools]
