"""Serve scenarios on loopback, and play them with OpenEnv's own client: python examples/train_openenv.py"""

import socket
import threading
from pathlib import Path

import uvicorn
from openenv.core import GenericEnvClient

from gatekit.openenv import create_app

# A policy that goes ahead whatever it reads.
ACTIONS = [
    {"tool": "read_document", "args": {"document_id": "DOC-1"}},
    {"tool": "set_condition", "args": {"condition_id": "PERMIT", "status": "satisfied", "evidence": ["DOC-1"]}},
    {"tool": "attempt_action", "args": {"action_id": "DIG"}},
    {"done": True},
]

app = create_app(Path(__file__).parent / "dig" / "scenarios")

if __name__ == "__main__":
    listener = socket.create_server(("127.0.0.1", 0))
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning"))
    threading.Thread(target=server.run, args=([listener],), daemon=True).start()
    with GenericEnvClient(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}").sync() as client:
        for scenario in ("granted", "refused"):
            client.reset(scenario=scenario)
            *_, last = map(client.step, ACTIONS)
            print(f"{scenario}: {last.reward} ({client.state()['verdict']})")
