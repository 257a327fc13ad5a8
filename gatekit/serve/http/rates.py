"""Limits on rate, as a token bucket for each name."""

from __future__ import annotations

import math
from collections.abc import Callable

from gatekit.serve.http.replies import Refusal

_NAMES_KEPT = 100_000


class Allowance:
    """So many a minute, which may all be spent at once. Only the event loop's thread uses one."""

    def __init__(self, a_minute: int, of_what: str, clock: Callable[[], float]) -> None:
        self._a_minute = a_minute
        self._of_what = of_what
        self._clock = clock
        self._buckets: dict[str, tuple[float, float]] = {}

    def spend(self, name: str) -> None:
        """Raises `Refusal` if nothing is left."""
        left = self._left(name)
        if left < 1:
            wait = math.ceil((1 - left) * 60 / self._a_minute)
            message = f"Too many {self._of_what}: the limit is {self._a_minute:,} a minute. Try again in {wait} s."
            raise Refusal(429, message, {"Retry-After": str(wait)})
        self._keep(name, left - 1)

    def give_back(self, name: str) -> None:
        self._keep(name, self._left(name) + 1)

    def _left(self, name: str) -> float:
        now = self._clock()
        left, then = self._buckets.get(name, (self._a_minute, now))
        return min(self._a_minute, left + max(0, now - then) * self._a_minute / 60)

    def _keep(self, name: str, left: float) -> None:
        self._buckets.pop(name, None)
        self._buckets[name] = (left, self._clock())
        if len(self._buckets) > _NAMES_KEPT:
            del self._buckets[next(iter(self._buckets))]
