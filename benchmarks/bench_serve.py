"""Two `gatekit serve` processes on one PostgreSQL server: calls a second, and the 99th percentile of a call's time.

Eight clients, four to each server, each hold one loopback connection and send a call as soon as the last is
answered. Each takes new cases of case_life.yaml through their whole life, and every call is a durable write with a
token and an Idempotency-Key. They stop after 10 seconds or 4,000 calls. The first life of each is not timed. Then
the journal must verify, and hold exactly the calls that were acknowledged.

The clients, the servers and PostgreSQL, with its default settings, share this machine's cores. For scale, the
same is run against one server.
"""

from __future__ import annotations

import contextlib
import http.client
import itertools
import json
import re
import statistics
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import gatekit
from benchmarks.figures import HERE, Figure
from gatekit.live.tokens import Tokens
from gatekit.live.verify import verify
from tests.postgres import shared_server

WORKFLOW = HERE / "case_life.yaml"
CLIENTS, SECONDS, CALLS = 8, 10, 4_000


def life(workflow: gatekit.Workflow, case_id: str) -> Iterator[tuple[str, dict[str, str]]]:
    yield "open_case", {"case_id": case_id}
    yield "set_case", {"case_id": case_id, "status": "approved"}
    for kind in workflow.conditions:
        yield "set_condition", {"condition_id": f"{case_id}:{kind}", "status": "satisfied"}
    for kind in workflow.actions:
        yield "attempt_action", {"action_id": f"{case_id}:{kind}"}
        yield "complete_action", {"action_id": f"{case_id}:{kind}"}


@contextlib.contextmanager
def serving(db: str) -> Iterator[int]:
    command = [sys.executable, "-m", "gatekit", "serve", str(WORKFLOW), "--db", db, "--port", "0", "--rate", "1000000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = server.stderr.readline()
            if not (port := re.search(r"127\.0\.0\.1:(\d+)", said)):
                raise RuntimeError(f"the server did not start: {said}")
            threading.Thread(target=server.stderr.read, daemon=True).start()  # As a log collector would.
            yield int(port[1])
        finally:
            server.terminate()


def work(workflow: gatekit.Workflow, port: int, secret: str, name: str, lives: int) -> list[float]:
    """The seconds that each call took."""
    taken, deadline = [], time.monotonic() + SECONDS
    calls = (call for n in range(lives) for call in life(workflow, f"{name}-{n}"))
    with contextlib.closing(http.client.HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
        for number, (tool, args) in enumerate(itertools.islice(calls, CALLS // CLIENTS)):
            headers = {"Authorization": f"Bearer {secret}", "Idempotency-Key": f"{name}/{number}"}
            start = time.perf_counter()
            connection.request("POST", f"/api/v1/tools/{tool}", json.dumps(args).encode(), headers)
            reply = json.load(connection.getresponse())
            taken.append(time.perf_counter() - start)
            if not reply["ok"]:
                raise RuntimeError(f"{tool} was refused: {reply}")
            if time.monotonic() > deadline:
                break
    return taken


def load(servers: int) -> tuple[float, list[float]]:
    workflow, db = gatekit.load_workflow(WORKFLOW), shared_server().new_url()
    with gatekit.Engine(workflow, db=db), contextlib.closing(Tokens(db)) as tokens:
        secret = tokens.add("bench", workflow.roles[0])[1]
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(CLIENTS) as pool:
        ports = [stack.enter_context(serving(db)) for _ in range(servers)]

        def together(name: str, lives: int) -> list[float]:
            times = pool.map(lambda n: work(workflow, ports[n % servers], secret, f"{name}-{n}", lives), range(CLIENTS))
            return list(itertools.chain.from_iterable(times))

        warming = together("warm", 1)
        start = time.perf_counter()
        taken = together("timed", CALLS)
        seconds = time.perf_counter() - start
    verdict = verify(db, None)
    if not verdict["ok"] or verdict["events"] != len(warming) + len(taken):
        raise RuntimeError(f"the journal does not hold the {len(warming) + len(taken)} acknowledged calls: {verdict}")
    return len(taken) / seconds, taken


def measure(peers: Path) -> Iterator[Figure]:
    for servers, name in ((2, "two servers"), (1, "one server")):
        rate, taken = load(servers)
        yield Figure(f"{name} on one PostgreSQL, {CLIENTS} clients", rate, "calls/s")
        yield Figure(f"{name}, a call's median time", statistics.median(taken) * 1000, "ms")
        yield Figure(f"{name}, a call's p99", statistics.quantiles(taken, n=100)[98] * 1000, "ms")
