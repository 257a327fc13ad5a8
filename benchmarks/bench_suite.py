"""Generating and linting 1,000 scenarios across the library.

Whole commands, start-up included, one after another on one core: `gatekit generate` for each
workflow that has evidence, at each difficulty, into one folder, and then one `gatekit lint`.
"""

from __future__ import annotations

import json
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import gatekit
from benchmarks.figures import HERE, Figure, timed

SCENARIOS = 1000
SEED = "1"


def shares(count: int) -> list[tuple[Path, str, int]]:
    """Each workflow and difficulty, with its share of the scenarios."""
    paths = sorted((HERE.parent / "workflows").glob("*.yaml"))
    usable = [path for path in paths if any(each.evidence for each in gatekit.load_workflow(path).conditions.values())]
    jobs = [(path, difficulty) for path in usable for difficulty in ("normal", "hard")]
    return [(*job, 2 * len(range(number, count // 2, len(jobs)))) for number, job in enumerate(jobs)]


def measure(peers: Path) -> Iterator[Figure]:
    command = (sys.executable, "-m", "gatekit")
    with tempfile.TemporaryDirectory() as out:
        generated = [
            timed(*command, "generate", path, "--count", count, "--seed", SEED, "--difficulty", level, "--out", out)
            for path, level, count in shares(SCENARIOS)
        ]
        written = len(list(Path(out).glob("*.yaml")))
        linted = timed(*command, "lint", out, "--json", statuses=(0, 1))
    generating = sum(process.seconds for process in generated)
    yield Figure("scenarios written", written, at_least=SCENARIOS)
    yield Figure("lint findings", len(json.loads(linted.output)["findings"]), at_most=0)
    yield Figure("generating", generating, "s")
    yield Figure("linting", linted.seconds, "s")
    yield Figure("generating and linting", generating + linted.seconds, "s", at_most=60)
    yield Figure("peak memory", max(process.megabytes for process in (*generated, linted)), "MB", at_most=300)
