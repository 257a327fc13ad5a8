"""Durable calls against bare sqlite3, and whether they stay as quick as the database grows.

The rate, from one writer: a case's whole life in case_life.yaml is seven calls, each its own transaction. The peer is
the sqlite3 module doing one insert and one update in each, with the same durability (WAL, synchronous=FULL, BEGIN
IMMEDIATE) in the same folder. They take turns in short rounds, and the figure is the median round's ratio.
It depends on how long the disk takes to flush, so set TMPDIR to a folder on the disk that matters. A busy machine
flatters it, as both sides then wait for the processor after each flush.

Growth: a new process opens a database of 1,000 or 100,000 cases and takes 140 of them, chosen at random, through
the rest of their lives, so that each starts outside the cache. The sizes take turns, and each figure is a median.
Start-up is from connecting to the first reply. Imports are left out, since they would hide any growth.
"""

from __future__ import annotations

import json
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import gatekit
from benchmarks.figures import HERE, Figure, timed
from gatekit.core.kernel import Kernel
from gatekit.live.storage.store import Store
from gatekit.model.expressions import Actor

ROUNDS, LIVES = 41, 30
SIZES, TURNS, SAMPLE = (1_000, 100_000), 7, 140
WORKFLOW = HERE / "case_life.yaml"

Calls = list[tuple[str, dict[str, Any], bool]]


def life(case: str) -> Calls:
    """Each call, and whether it must succeed."""
    install = {"action_id": f"{case}:install"}
    return [
        ("open_case", {"case_id": case}, True),
        ("set_case", {"case_id": case, "status": "approved"}, True),
        ("set_condition", {"condition_id": f"{case}:site_safety", "status": "satisfied"}, True),
        ("attempt_action", install, False),
        ("set_condition", {"condition_id": f"{case}:easement", "status": "satisfied"}, True),
        ("attempt_action", install, True),
        ("complete_action", install, True),
    ]


def seconds_for(engine: gatekit.Engine, calls: Calls) -> float:
    officer, start = engine.actor("dana", "officer"), time.perf_counter()
    for tool, args, succeeds in calls:
        if officer.call(tool, **args)["ok"] != succeeds:
            raise RuntimeError(f"{tool} {args} went wrong")
    return time.perf_counter() - start


def bare_seconds(connection: sqlite3.Connection, calls: Calls) -> float:
    start = time.perf_counter()
    for number, (tool, _, _) in enumerate(calls):
        connection.execute("BEGIN IMMEDIATE")
        connection.execute("INSERT INTO events (tool) VALUES (?)", (tool,))
        connection.execute("UPDATE cases SET status = ? WHERE id = ?", (f"{tool} {start}", number))
        connection.execute("COMMIT")
    return time.perf_counter() - start


def rate(folder: Path) -> Iterator[Figure]:
    bare = sqlite3.connect(folder / "bare.db", isolation_level=None)
    bare.executescript("""
        PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
        CREATE TABLE events (seq INTEGER PRIMARY KEY, tool TEXT);
        CREATE TABLE cases (id INTEGER PRIMARY KEY, status TEXT);
    """)
    size = LIVES * len(life(""))
    bare.executemany("INSERT INTO cases VALUES (?, 'submitted')", [(number,) for number in range(size)])
    with gatekit.Engine(gatekit.load_workflow(WORKFLOW), db=folder / "rate.db") as engine:
        for pragma in ("PRAGMA journal_mode", "PRAGMA synchronous", "PRAGMA fullfsync"):
            if engine._store.database.all(pragma) != bare.execute(pragma).fetchall():
                raise RuntimeError(f"the two sides differ in {pragma}")
        rounds = []
        for number in range(ROUNDS):
            calls = [call for each in range(LIVES) for call in life(f"C-{number}-{each}")]
            rounds.append((seconds_for(engine, calls), bare_seconds(bare, calls)))
    bare.close()
    yield Figure("durable calls", size / statistics.median(ours for ours, _ in rounds), "a second")
    yield Figure("bare sqlite3 transactions", size / statistics.median(peer for _, peer in rounds), "a second")
    yield Figure("durable calls / bare sqlite3", statistics.median(peer / ours for ours, peer in rounds), at_least=0.6)


def fill(db: Path, cases: int) -> None:
    """Real calls, but in one transaction, to spare the wait."""
    workflow = gatekit.load_workflow(WORKFLOW)
    store = Store(db, workflow)
    kernel, dana, now = Kernel(workflow, store.world), Actor("dana", "officer"), datetime.now(UTC)
    with store.writing:
        for number in range(cases):
            store.append(dict(kernel.call(dana, "open_case", {"case_id": f"C-{number}"}, now)))
    store.close()


def sample(db: str, cases: int, turn: int) -> None:
    """In a process of its own. Each turn takes different cases."""
    chosen = random.Random(0).sample(range(cases), TURNS * SAMPLE)[turn::TURNS]
    workflow, make_engine, start = gatekit.load_workflow(WORKFLOW), gatekit.Engine, time.perf_counter()
    engine = make_engine(workflow, db=db)
    seconds_for(engine, [("get_case", {"case_id": "C-0"}, True)])
    started = time.perf_counter() - start
    lives = [life(f"C-{number}")[1:] for number in chosen]
    call = statistics.median(seconds_for(engine, calls) / len(calls) for calls in lives)
    # Not ru_maxrss, which would start from the size of the process that ran this one.
    status = Path("/proc/self/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) / 1024
    print(json.dumps({"start-up": 1000 * started, "a call": 1000 * call, "memory": peak}))


def growth(folder: Path) -> Iterator[Figure]:
    runs: dict[int, list[dict[str, float]]] = {cases: [] for cases in SIZES}
    for cases in SIZES:
        fill(folder / f"{cases}.db", cases)
    for turn in range(TURNS):
        for cases in SIZES:
            run = timed(sys.executable, "-m", "benchmarks.bench_store", folder / f"{cases}.db", cases, turn)
            runs[cases].append(json.loads(run.output))
    for name, unit in (("start-up", "ms"), ("a call", "ms"), ("memory", "MB")):
        few, many = (statistics.median(run[name] for run in runs[cases]) for cases in SIZES)
        yield Figure(f"{name} with {SIZES[1]:,} stored cases", many, unit)
        yield Figure(f"{name} with {SIZES[1]:,} / with {SIZES[0]:,}", many / few, at_most=1.5)


def measure(peers: Path) -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from rate(Path(folder))
        yield from growth(Path(folder))


if __name__ == "__main__":
    sample(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))
