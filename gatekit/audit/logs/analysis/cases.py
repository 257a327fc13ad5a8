"""Puts one case's events in order, pairs their phases, and gives the verdict on them."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from gatekit.audit.logs.analysis.history import History
from gatekit.audit.logs.analysis.meanings import Meaning, Meanings
from gatekit.audit.logs.analysis.verdicts import Verdict, ranks_of, verdict_on
from gatekit.audit.logs.readers.phases import Phase

_LONGEST_REMEMBERED = 40


class CaseAuditor:
    """Most cases repeat another's events in the same order, so each such pattern is judged once."""

    def __init__(self, history: History, meanings: Meanings, *, file_order: bool) -> None:
        self._history, self._finishing, self.file_order = history, meanings.finishing, file_order
        self._has_phases, self._meaning_of = history.has_phases, history.meanings.__getitem__
        self._remembered = lru_cache(1 << 13)(verdict_on)

    def verdict(self, events: Sequence[int]) -> tuple[Sequence[int], Verdict]:
        """The events in order, and the verdict on them."""
        ranks = None
        if self.file_order:
            events = sorted(events, key=self._history.written.__getitem__)
        elif not self._are_apart(events):
            events, ranks = self._sorted(events)
        meanings = self._paired(events) if self._has_phases else map(self._meaning_of, events)
        return events, (self._remembered if len(events) <= _LONGEST_REMEMBERED else verdict_on)(tuple(meanings), ranks)

    def paired(self, events: Sequence[int]) -> Iterator[tuple[int, Meaning]]:
        """Each event with its meaning, once phases are paired."""
        if not self._has_phases:
            return zip(events, map(self._meaning_of, events), strict=True)
        events = sorted(events, key=self._history.written.__getitem__) if self.file_order else self._sorted(events)[0]
        return zip(events, self._paired(events), strict=True)

    def _sorted(self, events: Sequence[int]) -> tuple[list[int], tuple[int, ...] | None]:
        """Sorts events by time, with the rank of each event's two ends, unless their order is known."""
        history = self._history
        if self._has_phases:
            events = sorted(events, key=lambda event: history.meanings[event].phase.value)
        events = sorted(events, key=history.earliest.__getitem__)
        if self._are_apart(events):
            return events, None
        ends = [end for event in events for end in (history.earliest[event], history.latest[event])]
        return events, ranks_of(ends)

    def _are_apart(self, events: Sequence[int]) -> bool:
        earliest, latest, reached = self._history.earliest, self._history.latest, -math.inf
        for event in events:
            if earliest[event] <= reached:
                return False
            reached = latest[event]
        return True

    def _paired(self, events: Sequence[int]) -> Iterator[Meaning]:
        """Each event's meaning, once phases are paired.

        A `complete` starts work only if no `start` of its own is waiting for it.
        """
        running: dict[str, dict[int, int]] = {}
        for event in events:
            meaning = self._meaning_of(event)
            if meaning.phase is Phase.START:
                waiting, instance = running.setdefault(meaning.activity, {}), self._history.instance(event)
                waiting[instance] = waiting.get(instance, 0) + 1
            elif meaning.activity in running:
                ended = _end_one(running[meaning.activity], self._history.instance(event))
                if ended and meaning.phase is Phase.COMPLETE:
                    meaning = self._finishing[meaning.activity]
            yield meaning


def _end_one(waiting: dict[int, int], instance: int) -> bool:
    """Takes a start from those that wait, which are counted by instance. One with no instance pairs with any."""
    if instance not in waiting:
        instance = 0 if instance else next(reversed(waiting), 0)
    if (starts := waiting.pop(instance, 0)) > 1:
        waiting[instance] = starts - 1
    return starts > 0
