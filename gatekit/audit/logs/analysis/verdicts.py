"""Finds the starts under a closed gate in one pattern of events, and the event that opened it afterwards."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate
from operator import attrgetter
from typing import Any, NamedTuple

from gatekit.audit.logs.analysis.meanings import Gate, Meaning
from gatekit.audit.logs.analysis.orders import Span, can_be_open_after, closed_at, closed_then_open

_MOST_ORDERED = 50
"""Limit on the events that clear or reopen one gate in a case. `late` then means only that the gate opens afterwards in
some order of the tied events."""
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


def verdict_on(meanings: tuple[Meaning, ...], ranks: tuple[int, ...] | None) -> Verdict:
    """The verdict on one case's events.

    `ranks` has the two ends of each event in turn, and is None if their order is known.
    """
    starts = sum(meaning.starts is not None for meaning in meanings)
    if ranks is None:
        return Verdict(starts, _in_sequence(meanings))
    spans = [Span(ranks[2 * n], ranks[2 * n + 1], each.clears, each.reopens) for n, each in enumerate(meanings)]
    gates = dict.fromkeys(meaning.starts for meaning in meanings if meaning.starts)
    return Verdict(starts, [early for gate in gates for early in _Tied(gate, meanings, spans).early_starts()])


def ranks_of(ends: Sequence[Any]) -> tuple[int, ...]:
    """Each time's place among the distinct times, so that cases with the same pattern share a verdict."""
    return tuple(map({end: rank for rank, end in enumerate(sorted(set(ends)))}.__getitem__, ends))


def _in_sequence(meanings: Sequence[Meaning]) -> list[EarlyStart]:
    """The verdict where the order is known."""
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
        """Whether the gate opens in an order in which the start was early.

        The gate may be open afterwards only in those orders in which it was open at the start.
        """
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
