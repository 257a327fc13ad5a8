"""Progress through a log: a bar in a terminal, and otherwise a line now and then."""

from __future__ import annotations

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def showing_progress() -> Iterator[Callable[[str, float], None]]:
    """Gives a function to call with the stage, and the fraction of it that is done."""
    if sys.stderr.isatty():
        from rich.progress import Progress

        from gatekit.report.terminal.console import console

        with Progress(console=console(stderr=True), transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Reading", total=1)
            # Never quite 1, at which rich would stop the clock for good.
            yield lambda stage, done: bar.update(task, description=stage, completed=min(done, 0.999))
        return
    shown = time.monotonic()

    def print_line(stage: str, done: float) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            print(f"{stage}: {done:.0%}", file=sys.stderr)

    yield print_line
