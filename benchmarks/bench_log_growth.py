"""`gatekit audit log` on ten million events, over the same on one million.

The logs and the command are those of bench_log.py. The million is the best of three runs, and the ten million of two.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench_log import fastest, run_gatekit, write_log
from benchmarks.figures import Figure, Process, compile_gatekit


def best_of(runs: int, events: int) -> Process:
    with tempfile.TemporaryDirectory() as folder:
        early = write_log(log := Path(folder, "log.csv"), events)
        return fastest(run_gatekit(log, early) for _ in range(runs))


def measure(peers: Path) -> Iterator[Figure]:
    compile_gatekit()
    small, large = best_of(3, 1_000_000), best_of(2, 10_000_000)
    yield Figure("gatekit, ten million events", large.seconds, "s")
    yield Figure("  peak memory", large.megabytes, "MB")
    yield Figure("ten million over one million, in time", large.seconds / small.seconds, "times", at_most=12)
    yield Figure("ten million over one million, in memory", large.megabytes / small.megabytes, "times", at_most=12)
