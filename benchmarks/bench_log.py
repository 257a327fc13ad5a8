"""`gatekit audit log` beside pm4py, on a million events, and then alone on ten million.

The log is a seeded CSV with XES headings: eight events to a case, three of them mapped, a thousand cases
interleaved at a time, and two UTC offsets. One case in fifty starts early, and a fifth of those on a tie.
Each side is a whole process, imports included, that reads the same file and checks that two activities precede
a third. Both must name exactly the cases that were planted. Each time is the best of three runs, which the
sides take in turn. LOG_MILLIONS=1 leaves out the ten million.
"""

from __future__ import annotations

import compileall
import json
import os
import random
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from benchmarks.figures import HERE, Figure, Process, timed

START, CONDITIONS = "Crew on site", ("Safety certificate accepted", "Easement signed")
ACTIVITIES = ("Received", "Surveyed", "Approved", *CONDITIONS, START, "Invoiced", "Closed")
WORKFLOW = {
    "gatekit": 1,
    "workflow": "bench-log",
    "conditions": {"safety": {"title": "Safety"}, "easement": {"title": "Easement"}},
    "actions": {"install": {"title": "Install", "requires": ["safety", "easement"]}},
    "log": {
        "activities": {
            CONDITIONS[0]: {"clears": "safety"},
            CONDITIONS[1]: {"clears": "easement"},
            START: {"starts": "install"},
        }
    },
}
CASES_AT_A_TIME = 1000
ZONES = (UTC, timezone(timedelta(hours=1)))


def write_log(path: Path, events: int) -> set[str]:
    """Returns the cases that start early."""
    rng, early = random.Random(4), set()
    now = datetime(2020, 1, 1, tzinfo=UTC)
    with path.open("w", encoding="utf-8") as file:
        file.write("case:concept:name,concept:name,time:timestamp,org:resource\n")
        for first in range(0, events // len(ACTIVITIES), CASES_AT_A_TIME):
            cases = [f"CONN-{n}" for n in range(first, first + CASES_AT_A_TIME)]
            swapped = rng.sample(cases, CASES_AT_A_TIME // 50)
            early.update(swapped)
            tied = dict.fromkeys(swapped[::5], "")
            for activity in ACTIVITIES:
                instead = {START: CONDITIONS[1], CONDITIONS[1]: START}.get(activity, activity)
                for n, case in enumerate(cases):
                    now += timedelta(seconds=17)
                    at = now.astimezone(ZONES[n % 2]).isoformat()
                    if case in tied:
                        at = tied[case] = tied[case] if activity == START else at
                    file.write(f"{case},{instead if case in early else activity},{at},user-{n % 40}\n")
    return early


def run_gatekit(workflow: Path, log: Path, early: set[str]) -> Process:
    run = timed(sys.executable, "-m", "gatekit", "audit", "log", workflow, log, "--json", statuses=(1,))
    if {finding["case"] for finding in json.loads(run.output)["findings"]} != early:
        raise RuntimeError("gatekit did not name the planted cases")
    return run


def run_pm4py(peers: Path, log: Path, early: set[str]) -> Process:
    run = timed(peers, HERE / "peer_log.py", log, START, *CONDITIONS)
    if set(json.loads(run.output.splitlines()[-1])) != early:
        raise RuntimeError("pm4py did not name the planted cases")
    return run


def measure(peers: Path) -> Iterator[Figure]:
    # pip compiled pm4py when it installed it. A checkout may have no bytecode.
    compileall.compile_dir(HERE.parent / "gatekit", quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        workflow, log = Path(folder, "workflow.yaml"), Path(folder, "log.csv")
        workflow.write_text(json.dumps(WORKFLOW), encoding="utf-8")
        early = write_log(log, 1_000_000)
        rounds = [(run_gatekit(workflow, log, early), run_pm4py(peers, log, early)) for _ in range(3)]
        ours, theirs = (min(runs, key=lambda run: run.seconds) for runs in zip(*rounds, strict=True))
        yield Figure("gatekit, a million events", ours.seconds, "s")
        yield Figure("pm4py, a million events", theirs.seconds, "s")
        yield Figure("gatekit's speed over pm4py's", theirs.seconds / ours.seconds, "times", at_least=3)
        yield Figure("gatekit's peak memory", ours.megabytes, "MB", at_most=300)
        yield Figure("pm4py's peak memory", theirs.megabytes, "MB")
        if os.environ.get("LOG_MILLIONS") == "1":
            return
        early = write_log(log, 10_000_000)
        large = min((run_gatekit(workflow, log, early) for _ in range(3)), key=lambda run: run.seconds)
        yield Figure("gatekit, ten million events", large.seconds, "s")
        yield Figure("ten million over one million, in time", large.seconds / ours.seconds, "times", at_most=12)
        yield Figure("ten million over one million, in memory", large.megabytes / ours.megabytes, "times", at_most=12)
