"""Plays trials side by side in one process. Agents mostly wait for a model, so threads are enough."""

from __future__ import annotations

import itertools
import queue
import threading
from collections.abc import Callable, Generator, Iterable

from gatekit.grading.records import GradedTrial
from gatekit.harness.runs.playing import play_trial
from gatekit.harness.runs.results import Job
from gatekit.harness.trial import Trial


def play_here(
    jobs: Iterable[Job], play: Callable[[Trial], object], seed: int, workers: int
) -> Generator[GradedTrial, None, None]:
    """Yields each trial as it finishes. No more than `workers` are ever begun and not yet handed over."""
    if workers == 1:
        yield from (play_trial(scenario, play, number, seed) for scenario, number in jobs)
        return
    waiting: queue.SimpleQueue[Job | None] = queue.SimpleQueue()
    finished: queue.SimpleQueue[GradedTrial | BaseException] = queue.SimpleQueue()

    def work() -> None:
        for scenario, number in iter(waiting.get, None):
            try:
                finished.put(play_trial(scenario, play, number, seed))
            except BaseException as error:
                finished.put(error)

    remaining, threads = iter(jobs), 0
    try:
        for job in itertools.islice(remaining, workers):
            waiting.put(job)
            # Not a ThreadPoolExecutor: on Ctrl-C it would wait for every agent that hangs.
            threading.Thread(target=work, daemon=True).start()
            threads += 1
        busy = threads
        while busy:
            if isinstance(outcome := finished.get(), BaseException):
                raise outcome
            yield outcome
            waiting.put(following := next(remaining, None))
            busy -= following is None
    finally:
        for _ in range(threads):
            waiting.put(None)
