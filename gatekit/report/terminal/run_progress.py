"""How far a run has got, on standard error: a bar in a terminal, and now and then a line in a log."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from gatekit.harness.runs.results import Results
from gatekit.report.figures import first_outage
from gatekit.report.terminal.console import console, print_line

_SECONDS_BETWEEN_LINES = 30


@contextmanager
def progress_bar(results: Results) -> Iterator[Callable[[], None]]:
    """Gives a function to call after each trial."""
    out, tally, told = console(stderr=True), results.tally, time.monotonic()
    warned = False

    def standing() -> str:
        ungraded = f", {tally.errors:,} not graded" if tally.errors else ""
        return f"{tally.passed:,} passed{ungraded}"

    def warn() -> None:
        """Prints the first outage at once, or a wrong key or URL would show only when every trial had waited for it."""
        nonlocal warned
        if tally.errors and not warned:
            print_line(out, first_outage(tally), "yellow")
            warned = True

    def log() -> None:
        nonlocal told
        warn()
        if time.monotonic() - told >= _SECONDS_BETWEEN_LINES:
            out.print(f"{tally.added:,} of {results.planned:,} trials finished: {standing()}.")
            told = time.monotonic()

    if not out.is_terminal:
        yield log
        return
    columns = (BarColumn(), MofNCompleteColumn(), TextColumn("{task.fields[standing]}"), TimeRemainingColumn())
    with Progress("Trials", *columns, console=out, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=results.planned, completed=tally.added, standing=standing())

        def draw() -> None:
            warn()
            bar.update(task, completed=tally.added, standing=standing())

        yield draw
