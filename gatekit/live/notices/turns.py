"""Background work shares the write lock with calls: it holds it briefly, and then leaves it free for as long."""

from __future__ import annotations

import threading
import time

_SECONDS = 0.02


class Turn:
    """`with turn:` goes round the work that holds the lock."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._began = self._held = 0.0

    def __enter__(self) -> None:
        self._began = time.monotonic()

    def __exit__(self, *_: object) -> None:
        self._held = time.monotonic() - self._began

    @property
    def is_over(self) -> bool:
        return time.monotonic() - self._began > _SECONDS

    def wait(self) -> bool:
        """Waits for the next turn. False if the work is to stop."""
        held, self._held = self._held, 0.0
        return not self._stop.wait(min(held, 1))
