"""How far a run has got, on standard error: a bar in a terminal, and now and then a line in a log."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from gatekit.harness.results import Results
from gatekit.report.console import console

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress_bar(results: Results) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each trial."""
    out, tally, told = console(stderr=True), results.tally, time.monotonic()

    def log() -> None:
        nonlocal told
        if time.monotonic() - told >= _SECONDS_BETWEEN_LINES:
            out.print(f"{tally.added:,} of {results.planned:,} trials finished, and {tally.passed:,} passed.")
            told = time.monotonic()

    if not out.is_terminal:
        yield log
        return
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.fields[passed]:,} passed"), TimeRemainingColumn())
    with Progress("Trials", *columns, console=out, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=results.planned, completed=tally.added, passed=tally.passed)
        yield lambda: bar.update(task, completed=tally.added, passed=tally.passed)
