"""A case's life now, against the same life in the first release, which is taken from this repository's history.

Each version runs in a process of its own, with the same Python and libraries. They take turns on one core for 41 rounds
of 100 lives, each from empty. The figure is the median over the rounds of the ratio of processor times.
"""

import contextlib
import gc
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench_case_life import LIVES, ROUNDS, Office, use_one_core
from benchmarks.figures import HERE, Figure

RELEASE = "737a530"


def measure(peers: Path) -> Iterator[Figure]:
    use_one_core()
    with tempfile.TemporaryDirectory() as folder, contextlib.ExitStack() as stack:
        subprocess.run(["git", "archive", "-o", f"{folder}/old.tar", RELEASE, "gatekit"], cwd=HERE.parent, check=True)
        with tarfile.open(f"{folder}/old.tar") as archive:
            archive.extractall(folder, filter="data")
        sides = [stack.enter_context(_start(Path(source))) for source in (HERE.parent, folder)]
        now, then = zip(*([_round(side) for side in sides] for _ in range(ROUNDS)), strict=True)
    yield Figure("A case's life now", statistics.median(now) / LIVES * 1e6, "µs")
    yield Figure(f"At commit {RELEASE}", statistics.median(then) / LIVES * 1e6, "µs")
    yield Figure("  now over then", statistics.median(a / b for a, b in zip(now, then, strict=True)), at_most=1.3)


def _start(source: Path) -> subprocess.Popen[str]:
    """The working folder comes first on the path, so it says which gatekit is imported."""
    command, env = [sys.executable, "-m", __name__], {**os.environ, "PYTHONPATH": str(HERE.parent)}
    return subprocess.Popen(command, cwd=source, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def _round(side: subprocess.Popen[str]) -> float:
    assert side.stdin is not None
    assert side.stdout is not None
    print(file=side.stdin, flush=True)
    return float(side.stdout.readline())


if __name__ == "__main__":
    for _ in sys.stdin:
        seconds = Office().seconds_for(LIVES)
        gc.collect()
        print(seconds, flush=True)
