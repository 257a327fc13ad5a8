"""`gatekit audit log` on ten million events, over the same on one million, with the `logs` extra and without it.

The logs and the command are those of bench_log.py. The million is the best of three runs. Ten million is run once.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench_log import GATEKIT, fastest, run_gatekit, write_log
from benchmarks.figures import Figure, Process, compile_gatekit


def best_of(runs: int, events: int) -> list[Process]:
    with tempfile.TemporaryDirectory() as folder:
        early = write_log(log := Path(folder, "log.csv"), events)
        return [fastest(run_gatekit(way, log, early) for _ in range(runs)) for way in GATEKIT]


def measure(peers: Path) -> Iterator[Figure]:
    compile_gatekit()
    for way, small, large in zip(GATEKIT, best_of(3, 1_000_000), best_of(1, 10_000_000), strict=True):
        yield Figure(f"Ten million events, {way}", large.seconds, "s")
        yield Figure("  peak memory", large.megabytes, "MB")
        yield Figure("  over one million, in time", large.seconds / small.seconds, "times", at_most=12)
        yield Figure("  over one million, in memory", large.megabytes / small.megabytes, "times", at_most=12)
