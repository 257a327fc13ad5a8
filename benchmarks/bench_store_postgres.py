"""Two processes, each with an Engine, on one PostgreSQL: calls a second between them, and a call's p99.

Each takes its own cases through their lives (see bench_store.py) as fast as it can, so a call's time includes its wait
for the other's. The server is a private one on this machine, with its default settings, reached by a Unix socket.
There is no HTTP in between. One process alone is timed the same way, for comparison.
"""

from __future__ import annotations

import multiprocessing
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import gatekit
from benchmarks.bench_store import WORKFLOW, life, seconds_for
from benchmarks.figures import Figure
from gatekit.live.verify import verify
from tests.postgres import shared_server

SECONDS = 8


def serve(url: str, name: str, start: float) -> list[float]:
    """How long each call took."""
    taken: list[float] = []
    with gatekit.Engine(gatekit.load_workflow(WORKFLOW), db=url) as engine:
        time.sleep(max(0, start - time.monotonic()))
        while time.monotonic() < start + SECONDS:
            taken += [seconds_for(engine, [call]) for call in life(f"{name}-{len(taken)}")]
    return taken


def measure(peers: Path) -> Iterator[Figure]:
    for label, names in (("one engine", "A"), ("two engines", "AB")):
        url, start = shared_server().new_url(), time.monotonic() + 2
        with ProcessPoolExecutor(len(names), multiprocessing.get_context("fork")) as pool:
            runs = [pool.submit(serve, url, name, start) for name in names]
            taken = [seconds for run in runs for seconds in run.result()]
            elapsed = time.monotonic() - start
        verdict = verify(url)
        if not verdict["ok"] or verdict["events"] != len(taken):
            raise RuntimeError(f"{len(taken)} calls were made, but verify says {verdict}")
        yield Figure(f"{label} on PostgreSQL: calls", len(taken) / elapsed, "a second")
        yield Figure(f"{label} on PostgreSQL: median", 1000 * statistics.median(taken), "ms")
        yield Figure(f"{label} on PostgreSQL: p99", 1000 * statistics.quantiles(taken, n=100)[-1], "ms")
