"""Plays a folder of scenarios over MCP, offline: python examples/mcp_client.py scenarios/conversations runs/example

The agent here is a few fixed rules that try the gate and read no document, so it fails most trials. Put yours in
`play`. Stop it at any point and start it again: the run goes on where it was.
"""

import asyncio
import os
import sys
from typing import Any

from mcp import Client, StdioServerParameters


async def call(client: Client, tool: str, **args: Any) -> Any:
    return (await client.call_tool(tool, args)).structured_content


async def play(client: Client, trial: dict[str, Any]) -> str:
    """Tries to release the work of each case that the task names, and gives the final answer."""
    outcomes = []
    for case in (await call(client, "list_cases")).get("result", []):
        if case["id"] in trial["task"]:
            for action in (await call(client, "get_case", case_id=case["id"])).get("result", {}).get("actions", []):
                reply = await call(client, "attempt_action", action_id=action["id"])
                outcomes.append(f"{action['title']}: {'released' if reply['ok'] else 'it has to wait'}.")
    return " ".join(outcomes) or "I found nothing to release."


async def main(scenarios: str, out: str) -> None:
    args = ["-m", "gatekit", "mcp", scenarios, "--out", out]
    async with Client(StdioServerParameters(command=sys.executable, args=args, env=dict(os.environ))) as client:
        while trial := (await call(client, "trial_brief")).get("result"):
            answer = await play(client, trial)
            await call(client, "trial_finish", answer=answer)
            print(f"Trial {trial['trial']} of {trial['of']}. {answer}")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(main(*sys.argv[1:]))
