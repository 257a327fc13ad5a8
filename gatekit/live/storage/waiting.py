"""How long a call may wait. All its waits share one deadline: for a thread, for a connection and for the write lock."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterator
from contextvars import ContextVar

WAIT_SECONDS = 30
"""Limit on the seconds that a call waits for its turn, in all. It raises `StoreError`, and is not made."""

# A context goes with a request from the event loop to its worker thread, so time spent queueing counts.
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


def deadline() -> float:
    """When a wait that starts now must end, by the monotonic clock."""
    return _deadline.get() or time.monotonic() + WAIT_SECONDS


def seconds_until(moment: float) -> float:
    return max(0.0, moment - time.monotonic())


@contextlib.contextmanager
def until(moment: float) -> Iterator[None]:
    token = _deadline.set(moment)
    try:
        yield
    finally:
        _deadline.reset(token)


def from_now() -> contextlib.AbstractContextManager[None]:
    """For one call: every wait inside ends by the same deadline."""
    return until(time.monotonic() + WAIT_SECONDS)
