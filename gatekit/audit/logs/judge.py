"""Finds one case's starts under a closed gate, and the event that opened it afterwards."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from gatekit.audit.logs.history import History
from gatekit.audit.logs.meanings import Gate, Meaning, Meanings, Phase
from gatekit.audit.logs.orders import Span, can_be_open_after, closed_at, closed_then_open

_LONGEST_REMEMBERED = 40
# With more events than this that clear or reopen a gate, `late` needs only some order in which it opens afterwards.
_MOST_ORDERED = 50
_EARLIEST, _LATEST = attrgetter("earliest"), attrgetter("latest")


class EarlyStart(NamedTuple):
    start: int
    gate: Gate
    blocked_by: tuple[str, ...]
    definite: bool
    opener: int | None


class Verdict(NamedTuple):
    """Events are given by their place in the case."""

    starts: int
    early: list[EarlyStart]


class Judge:
    """Most cases repeat another's events in the same order, so each such pattern is judged once."""

    def __init__(self, history: History, meanings: Meanings, *, file_order: bool) -> None:
        self._history, self._finishing, self._file_order = history, meanings.finishing, file_order
        self._has_phases, self._meaning_of = history.has_phases, history.meanings.__getitem__
        self._remembered = lru_cache(1 << 13)(_verdict)

    def verdict(self, events: Sequence[int]) -> tuple[Sequence[int], Verdict]:
        """The events in order, and the verdict on them."""
        ranks = None
        if self._file_order:
            events = sorted(events, key=self._history.written.__getitem__)
        elif not self._are_apart(events):
            events, ranks = self._sorted(events)
        meanings = self._paired(events) if self._has_phases else map(self._meaning_of, events)
        return events, (self._remembered if len(events) <= _LONGEST_REMEMBERED else _verdict)(tuple(meanings), ranks)

    def _sorted(self, events: Sequence[int]) -> tuple[list[int], tuple[int, ...] | None]:
        """With the rank of each event's two ends, unless their order is known."""
        history = self._history
        if self._has_phases:
            events = sorted(events, key=lambda event: history.meanings[event].phase.value)
        events = sorted(events, key=history.earliest.__getitem__)
        if self._are_apart(events):
            return events, None
        ends = [end for event in events for end in (history.earliest[event], history.latest[event])]
        return events, tuple(map({end: rank for rank, end in enumerate(sorted(set(ends)))}.__getitem__, ends))

    def _are_apart(self, events: Sequence[int]) -> bool:
        earliest, latest, reached = self._history.earliest, self._history.latest, -math.inf
        for event in events:
            if earliest[event] <= reached:
                return False
            reached = latest[event]
        return True

    def _paired(self, events: Sequence[int]) -> Iterator[Meaning]:
        """A `complete` starts work only if no `start` of its own is waiting for it."""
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


def _verdict(meanings: tuple[Meaning, ...], ranks: tuple[int, ...] | None) -> Verdict:
    starts = sum(meaning.starts is not None for meaning in meanings)
    if ranks is None:
        return Verdict(starts, _in_sequence(meanings))
    spans = [Span(ranks[2 * n], ranks[2 * n + 1], each.clears, each.reopens) for n, each in enumerate(meanings)]
    gates = dict.fromkeys(meaning.starts for meaning in meanings if meaning.starts)
    return Verdict(starts, [early for gate in gates for early in _Tied(gate, meanings, spans).early_starts()])


def _in_sequence(meanings: Sequence[Meaning]) -> list[EarlyStart]:
    """Where the order is known."""
    met = 0
    late: list[EarlyStart] = []
    waiting: dict[Gate, list[EarlyStart]] = {}
    for place, meaning in enumerate(meanings):
        if (gate := meaning.starts) and (blocked_by := gate.blocked_by(met & gate.needs)):
            waiting.setdefault(gate, []).append(EarlyStart(place, gate, blocked_by, True, None))
        met = (met | meaning.clears) & ~meaning.reopens
        for opened in [gate for gate in waiting if not gate.blocked_by(met & gate.needs)]:
            late += (early._replace(opener=place) for early in waiting.pop(opened))
    return late + [early for never in waiting.values() for early in never]


class _Tied:
    """One gate in a case where some events overlap in time."""

    def __init__(self, gate: Gate, meanings: Sequence[Meaning], spans: list[Span]) -> None:
        self._gate, self._meanings = gate, meanings
        self._spans = [
            span._replace(clears=span.clears & gate.needs, reopens=span.reopens & gate.needs) for span in spans
        ]
        self._copies = Counter(self._spans)
        # For each effect, runs of spans that end in the order in which they begin, and so can be bisected.
        self._alike: dict[tuple[int, int], list[list[Span]]] = {}
        for span in sorted(self._copies):
            if span.clears or span.reopens:
                runs = self._alike.setdefault((span.clears, span.reopens), [])
                if run := next((run for run in runs if run[-1].latest <= span.latest), None):
                    run.append(span)
                else:
                    runs.append([span])

    def early_starts(self) -> Iterator[EarlyStart]:
        closed_for = cache(lambda span: closed_at(self._gate, span, self._around(span, span)))
        opener_for = cache(self._opener)
        for place, (meaning, span) in enumerate(zip(self._meanings, self._spans, strict=True)):
            if meaning.starts is self._gate and (closed := closed_for(span)):
                opener = opener_for(span, closed.blocked_by)
                if opener is not None and not closed.definite and not self._opens_when_early(span):
                    opener = None
                yield EarlyStart(place, self._gate, *closed, opener)

    def _opens_when_early(self, start: Span) -> bool:
        """The gate may be open afterwards only in those orders in which it was open at the start."""
        if len(self._bearing) > _MOST_ORDERED or not any(span.reopens for span in self._bearing):
            return True
        others = Counter(self._bearing) - Counter([start])
        return closed_then_open(self._gate, start, list(others.elements()))

    @cached_property
    def _bearing(self) -> list[Span]:
        return [span for span in self._spans if span.clears or span.reopens]

    def _around(self, moment: Span, itself: Span) -> list[Span]:
        """The other events that can matter: those that overlap it, and the last of each effect before it."""
        found: list[Span] = []
        for runs in self._alike.values():
            for run in runs:
                first = bisect_left(run, moment.earliest, key=_LATEST)
                found += run[max(0, first - 1) : bisect_right(run, moment.latest, key=_EARLIEST)]
        return [span for span in found if span != itself or self._copies[span] > 1]

    def _opener(self, start: Span, blocked_by: tuple[str, ...]) -> int | None:
        """The first event that can leave the gate open, once something that blocked the start can have cleared."""
        since = self._first_clearing(self._gate.bits_of(blocked_by), start.earliest)
        places, reach = self._openers
        for n in range(bisect_left(reach, since), len(places)):
            span = self._spans[places[n]]
            if span.earliest >= since or (span.latest >= since and self._opens(span._replace(earliest=since), span)):
                return places[n]
        return None

    def _first_clearing(self, kinds: int, since: float) -> float:
        runs = (run for (clears, _), runs in self._alike.items() if clears & kinds for run in runs)
        firsts = (run[bisect_left(run, since, key=_LATEST)] for run in runs if run[-1].latest >= since)
        return max(since, min(map(_EARLIEST, firsts), default=math.inf))

    @cached_property
    def _openers(self) -> tuple[list[int], list[float]]:
        """Every event that can leave the gate open, and how late any of them up to there can be."""
        opening = {span for span in self._copies if span.clears and self._opens(span, span)}
        places = [place for place, span in enumerate(self._spans) if span in opening]
        return places, list(accumulate((self._spans[place].latest for place in places), max))

    def _opens(self, moment: Span, itself: Span) -> bool:
        return can_be_open_after(self._gate, moment, self._around(moment, itself))
