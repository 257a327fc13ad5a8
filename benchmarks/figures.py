"""What benchmarks share: a figure with its target, and ways to time a process."""

from __future__ import annotations

import compileall
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    unit: str = ""
    at_least: float | None = None
    at_most: float | None = None

    @property
    def missed(self) -> bool:
        too_low = self.at_least is not None and self.value < self.at_least
        return too_low or (self.at_most is not None and self.value > self.at_most)

    def __str__(self) -> str:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        target = ", ".join(f"{words} {bound:g}" for words, bound in bounds.items() if bound is not None)
        verdict = target and f"{'MISSED' if self.missed else 'met'}: {target}"
        return f"  {self.name:<66}{self.value:>12,.2f} {self.unit:<9}{verdict}".rstrip()


@dataclass(frozen=True)
class Process:
    seconds: float
    megabytes: float
    output: str


def timed(*command: object, statuses: tuple[int, ...] = (0,)) -> Process:
    """A whole process: its wall time, its peak resident memory and what it printed."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as out, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        child = subprocess.Popen(list(map(str, command)), stdout=out, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        errors.seek(0)
        if child.returncode not in statuses:
            raise RuntimeError(f"{command} exited {child.returncode}:\n{errors.read()}")
        return Process(seconds, usage.ru_maxrss / 1024, out.read())


def compile_gatekit() -> None:
    """pip compiled the peers when it installed them. A checkout may have no bytecode."""
    compileall.compile_dir(HERE.parent / "gatekit", quiet=1)
