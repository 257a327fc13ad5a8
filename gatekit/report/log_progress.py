"""Progress through a log: a bar in a terminal, and otherwise a line now and then."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console

_SECONDS_BETWEEN_LINES = 2.0


@contextmanager
def showing_progress(out: Console) -> Iterator[Callable[[str, float], None]]:
    """Gives a function to call with the stage, and the fraction of it that is done."""
    if out.is_terminal:
        from rich.progress import Progress

        with Progress(console=out, transient=True, redirect_stdout=False) as bar:
            task = bar.add_task("Reading", total=1)
            # Never quite 1, at which rich would stop the clock for good.
            yield lambda stage, done: bar.update(task, description=stage, completed=min(done, 0.999))
        return
    shown = time.monotonic()

    def print_line(stage: str, done: float) -> None:
        nonlocal shown
        if time.monotonic() - shown >= _SECONDS_BETWEEN_LINES:
            shown = time.monotonic()
            out.print(f"{stage}: {done:.0%}")

    yield print_line
