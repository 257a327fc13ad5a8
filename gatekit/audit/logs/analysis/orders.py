"""What a gate can have been at one moment, where the log does not give the order of some events.

Each event happened somewhere in a span: an instant, or a whole day. One comes before another for certain only if
its span ends before the other's begins. Trying every order would take factorial time. Instead, `_bounds` asks of
each condition alone whether it can have been met, and whether unmet. A gate never closes because more is met, so
that nearly always decides. What is left is conditions that depend on each other's order, and `_Search` takes those.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gatekit.audit.logs import limits
from gatekit.audit.logs.analysis.meanings import Gate


class Span(NamedTuple):
    earliest: float
    latest: float
    clears: int = 0
    reopens: int = 0


class Closed(NamedTuple):
    blocked_by: tuple[str, ...]
    definite: bool


def closed_at(gate: Gate, moment: Span, others: Sequence[Span]) -> Closed | None:
    """What keeps the gate closed at a moment, or None if the gate is open in every order.

    `others` are the events that can have come first.
    """
    at_most, at_least = _bounds(gate, moment, others)
    if surely := gate.blocked_by(at_most):
        return Closed(surely, True)
    if (possibly := gate.blocked_by(at_least)) and _Search(gate, moment, others, to_open=False).succeeds():
        return Closed(possibly, not _Search(gate, moment, others, to_open=True).succeeds())
    return None


def can_be_open_after(gate: Gate, event: Span, others: Sequence[Span]) -> bool:
    at_most, at_least = ((met | event.clears) & ~event.reopens for met in _bounds(gate, event, others))
    if gate.blocked_by(at_most):
        return False
    return not gate.blocked_by(at_least) or _Search(gate, event, others, to_open=True).succeeds(event)


def closed_then_open(gate: Gate, start: Span, others: Sequence[Span]) -> bool:
    """Whether, in one and the same order, the gate is closed at the start and open later. Past the limit, yes."""
    events = [start, *others]
    # A state is the events still to come, as bits, and what is met.
    states, steps = [((1 << len(events)) - 1, 0)], 0
    seen = set(states)
    while states:
        to_come, met = states.pop()
        is_open, steps = not gate.blocked_by(met), steps + len(events)
        if (is_open and not to_come & 1) or steps > limits.SEARCH_STEPS:
            return True
        left = [(1 << n, span) for n, span in enumerate(events) if to_come >> n & 1]
        due = min((span.latest for _, span in left), default=0)
        nexts = ((bit, span) for bit, span in left if span.earliest <= due and not (bit == 1 and is_open))
        fresh = {(to_come ^ bit, (met | span.clears) & ~span.reopens) for bit, span in nexts} - seen
        seen |= fresh
        states += sorted(fresh)
    return False


def _bounds(gate: Gate, moment: Span, others: Sequence[Span]) -> tuple[int, int]:
    """What is met in some order, and what is met in every order."""
    at_most = at_least = 0
    # By bit, in one pass: a gate that waits for every unit of a site has hundreds of both bits and events.
    clearing_of: dict[int, list[Span]] = {}
    reopening_of: dict[int, list[Span]] = {}
    for span in others:
        for bit in _bits(span.clears & gate.needs):
            clearing_of.setdefault(bit, []).append(span)
        for bit in _bits(span.reopens & gate.needs) if span.reopens else ():
            reopening_of.setdefault(bit, []).append(span)
    for bit, clearing in clearing_of.items():
        reopening = reopening_of.get(bit, ())
        cleared, reopened = _floor(clearing, moment.earliest), _floor(reopening, moment.earliest)
        if any(span.latest >= reopened for span in clearing):
            at_most |= bit
        if cleared > -math.inf and all(span.latest < cleared for span in reopening):
            at_least |= bit
    return at_most, at_least


def _floor(spans: Sequence[Span], before: float) -> float:
    """The earliest that those which are surely over by `before` can all have happened."""
    return max((span.earliest for span in spans if span.latest < before), default=-math.inf)


def _bits(union: int) -> Iterator[int]:
    while union:
        yield (bit := union & -union)
        union ^= bit


class _State(NamedTuple):
    at: float
    """When the moment in question is supposed to be."""
    cursor: float
    """How far back from there the search has come."""
    undecided: int
    met: int

    def behind(self, span: Span) -> _State:
        """This state with this event as the next one back, as late as it can be."""
        undecided = self.undecided & ~(span.clears | span.reopens)
        return _State(self.at, min(self.cursor, span.latest), undecided, self.met | span.clears & self.undecided)


class _Search:
    """Looks for an order that leaves the gate open, or one that leaves it closed.

    It walks back in time, since the last event to touch a condition decides it. It branches only on events
    that help with one condition and hinder with another, or that help but cannot come last.
    """

    def __init__(self, gate: Gate, moment: Span, others: Sequence[Span], *, to_open: bool) -> None:
        self._gate, self._moment, self._others, self._to_open = gate, moment, others, to_open

    def succeeds(self, last: Span | None = None) -> bool:
        """Whether there is such an order.

        Past the limit the answer is yes, which makes a finding uncertain and never hides one.
        """
        moment = self._moment
        times = {moment.earliest, *(span.earliest for span in self._others if span.earliest > moment.earliest)}
        states = [_State(at, at, self._gate.needs, 0) for at in sorted(times, reverse=not self._to_open)]
        if last:
            states = [state.behind(last) for state in states]
        seen, steps = set(states), 0
        while states:
            state = states.pop()
            steps += len(self._others)
            spans = [
                span
                for span in self._others
                if span.earliest <= state.cursor and (span.clears | span.reopens) & state.undecided
            ]
            floor = _floor(spans, state.at)
            if steps > limits.SEARCH_STEPS or (floor == -math.inf and self._is_goal(state.met)):
                return True
            fresh = {state.behind(span) for span in self._choices(state, spans, floor)} - seen
            seen |= fresh
            states += sorted(fresh)
        return False

    def _is_goal(self, met: int) -> bool:
        return bool(self._gate.blocked_by(met)) != self._to_open

    def _choices(self, state: _State, spans: list[Span], floor: float) -> list[Span]:
        """The events worth trying as the next one back. None may pass one that has to be placed."""
        top = min(state.cursor, max((span.latest for span in spans), default=0))
        choices, forced = [], []
        for span in spans:
            helps, hinders = (span.clears, span.reopens) if self._to_open else (span.reopens, span.clears)
            if not helps & state.undecided:
                if span.earliest == floor and span.latest < state.at:
                    forced = [span]
            elif span.latest >= top and not hinders & state.undecided:
                return [span]
            elif span.latest >= floor:
                choices.append(span)
        return choices + forced
