"""`gatekit audit log` beside pm4py's fastest way to find the same cases, on a million events.

The log is a seeded CSV with XES headings: eight events to a case, three of them mapped, a thousand cases
interleaved at a time, and two UTC offsets. One case in fifty starts early, and a fifth of those on a tie.

gatekit's side is the command, with `--json`. It checks every row, and says of each finding what blocked it, when that
cleared, and whether the order is certain. It is timed with the `logs` extra, which the target is for, and without it.

pm4py's side loads three columns, drops the unmapped events, orders the rest by time and calls
`filter_eventually_follows_relation`, for cases in which a condition follows the start. That would miss a condition that
never clears, of which this log has none. It is quicker than `conformance_declare`, and filtering by variant is no
quicker. pm4py has no reader of its own for such a CSV, so it is timed with each of pandas, pyarrow and Polars, on every
core, and the fastest of the three is compared.

Each is a whole process, imports included, and must name exactly the cases that were planted. Each time is the best
of three runs, which they take in turn.
"""

from __future__ import annotations

import json
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path

from benchmarks.figures import HERE, Figure, Process, compile_gatekit, timed
from gatekit.loading.extras import require_extra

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
LIBRARIES = ("pandas", "pyarrow", "polars")
GATEKIT = {
    "with the logs extra": ("-m", "gatekit"),
    "without it": ("-c", "import sys; sys.modules['pyarrow'] = None; import gatekit.__main__"),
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


def run_gatekit(way: str, log: Path, early: set[str]) -> Process:
    workflow = log.with_name("workflow.yaml")
    workflow.write_text(json.dumps(WORKFLOW), encoding="utf-8")
    run = timed(sys.executable, *GATEKIT[way], "audit", "log", workflow, log, "--json", statuses=(1,))
    if {finding["case"] for finding in json.loads(run.output)["findings"]} != early:
        raise RuntimeError("gatekit did not name the planted cases")
    return run


def run_pm4py(peers: Path, library: str, log: Path, early: set[str]) -> Process:
    run = timed(peers, HERE / "peer_log.py", library, log, START, *CONDITIONS)
    if set(json.loads(run.output.splitlines()[-1])) != early:
        raise RuntimeError(f"pm4py with {library} did not name the planted cases")
    return run


def fastest(runs: Iterable[Process]) -> Process:
    return min(runs, key=lambda run: run.seconds)


def measure(peers: Path) -> Iterator[Figure]:
    require_extra("logs", "this benchmark", "pyarrow")
    compile_gatekit()
    with tempfile.TemporaryDirectory() as folder:
        early = write_log(log := Path(folder, "log.csv"), 1_000_000)
        rounds = [
            {way: run_gatekit(way, log, early) for way in GATEKIT}
            | {library: run_pm4py(peers, library, log, early) for library in LIBRARIES}
            for _ in range(3)
        ]
    best = {name: fastest(each[name] for each in rounds) for name in rounds[0]}
    for library in LIBRARIES:
        yield Figure(f"pm4py with {library}, a million events", best[library].seconds, "s")
        yield Figure("  peak memory", best[library].megabytes, "MB")
    theirs = min(best[library].seconds for library in LIBRARIES)
    for way, target in zip(GATEKIT, (4, None), strict=True):
        yield Figure(f"gatekit {way}", best[way].seconds, "s")
        yield Figure("  peak memory", best[way].megabytes, "MB", at_most=300)
        yield Figure("  its speed over pm4py's fastest", theirs / best[way].seconds, "times", at_least=target)
