"""Processes that take turns on one core. Each does a round when it reads a line, and prints its seconds."""

import contextlib
import gc
import importlib
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import HERE, Figure

ROUNDS = 41
RELEASE = "737a530"


class Side(NamedTuple):
    command: Sequence[str | Path]
    folder: Path = HERE.parent


def of(module: str, *args: str, source: Path = HERE.parent, python: str | Path = sys.executable) -> Side:
    """Runs a benchmark's module in `source`, which comes first on the path, and so says which gatekit is imported."""
    return Side([python, "-m", module, *args], source)


@contextlib.contextmanager
def first_release() -> Iterator[Path]:
    """Its source, from this repository's history."""
    with tempfile.TemporaryDirectory() as folder:
        top = subprocess.check_output(["git", "rev-parse", "--show-toplevel"], cwd=HERE, text=True).strip()
        subprocess.run(["git", "archive", "-o", f"{folder}/old.tar", RELEASE, "gatekit"], cwd=top, check=True)
        with tarfile.open(f"{folder}/old.tar") as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder)


def is_compiled() -> bool:
    """Whether this is the build that `make compiled` makes."""
    return not str(importlib.import_module("gatekit.core.kernel").__file__).endswith(".py")


def take(*sides: Side) -> list[Sequence[float]]:
    """The seconds of each side's rounds."""
    if hasattr(os, "sched_setaffinity"):  # The sides inherit it. Two virtual cores can differ in speed.
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    with contextlib.ExitStack() as stack:
        running = [stack.enter_context(_start(side)) for side in sides]
        return list(zip(*([_round(process) for process in running] for _ in range(ROUNDS)), strict=True))


def _start(side: Side) -> subprocess.Popen[str]:
    env, pipe = {**os.environ, "PYTHONPATH": str(HERE.parent)}, subprocess.PIPE
    return subprocess.Popen(side.command, cwd=side.folder, env=env, stdin=pipe, stdout=pipe, text=True)


def _round(process: subprocess.Popen[str]) -> float:
    assert process.stdin is not None
    assert process.stdout is not None
    print(file=process.stdin, flush=True)
    return float(process.stdout.readline())


def answer(one_round: Callable[[], float]) -> None:
    """A side's own loop."""
    for _ in sys.stdin:
        seconds = one_round()
        # Before answering, so that tidying up neither runs beside another's round nor falls into the next of these.
        gc.collect()
        print(seconds, flush=True)


def each(name: str, rounds: Sequence[float], jobs: int) -> Figure:
    return Figure(name, statistics.median(rounds) / jobs * 1e6, "µs")


def ratio(rounds: Sequence[float], others: Sequence[float]) -> float:
    return statistics.median(one / other for one, other in zip(rounds, others, strict=True))
