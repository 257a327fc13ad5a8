"""The three state machines: case, condition and action.

A row changes its status in one of two ways, and a `transitions` machine makes the move in both:

- A call asks for a status. That is the trigger `set <status>`.
- The engine settles a case. That is the trigger `settle`: the first move whose guards all hold is made.

This file has every status, move and guard. A machine keeps no state: each trigger is given a `Subject` that stands
for one row at one instant, so threads share the machines. A workflow may add statuses and moves to the first two.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Protocol

from transitions import Event

from gatekit.model.expressions import Expression
from gatekit.model.machine import RowMachine


class Status(StrEnum):
    """A built-in status. It equals its text, which is what a row holds, as it does a workflow's own statuses."""

    __repr__ = str.__repr__

    def __init__(self, text: str) -> None:
        self.text = text
        """Plain text, to put in a row."""


class CaseStatus(Status):
    SUBMITTED = "submitted"
    APPROVED = "approved"
    SUSPENDED = "suspended"
    REFUSED = "refused"
    WITHDRAWN = "withdrawn"
    CLOSED = "closed"


class ConditionStatus(Status):
    OPEN = "open"
    SATISFIED = "satisfied"
    REFERRED_BACK = "referred_back"
    WAIVED = "waived"
    EXPIRED = "expired"
    NOT_APPLICABLE = "not_applicable"


class ActionStatus(Status):
    BLOCKED = "blocked"
    READY = "ready"
    RELEASED = "released"
    HALTED = "halted"
    COMPLETED = "completed"


SUBMITTED, APPROVED, SUSPENDED, REFUSED, WITHDRAWN, CLOSED = CaseStatus
OPEN, SATISFIED, REFERRED_BACK, WAIVED, EXPIRED, NOT_APPLICABLE = ConditionStatus
BLOCKED, READY, RELEASED, HALTED, COMPLETED = ActionStatus

CLEARED: frozenset[str] = frozenset({SATISFIED, WAIVED, NOT_APPLICABLE})
WENT_AHEAD: frozenset[str] = frozenset({RELEASED, COMPLETED})


class Cause(StrEnum):
    """Why a move happens by itself. The text labels its arrow in a diagram."""

    EVIDENCE_EXPIRES = "evidence expires"
    EVIDENCE_FAILS = "evidence fails"
    CASE_AMENDED = "case amended"
    APPLIES = "applies"
    DOES_NOT_APPLY = "does not apply"
    GATE_OPENS = "gate opens"
    GATE_CLOSES = "gate closes"
    WHEN = "when"


@dataclass(frozen=True, slots=True)
class Move:
    source: str
    dest: str
    cause: Cause | None = None
    """None if a call makes it."""
    when: Expression | None = None
    by: frozenset[str] | None = None
    """Who may make it, or None for those who usually decide."""
    kinds: frozenset[str] | None = None


def _by_call(sources: Iterable[str], dests: Collection[str]) -> list[Move]:
    return [Move(source, dest) for source in sources for dest in dests]


STATUSES: Mapping[str, type[Status]] = {"case": CaseStatus, "condition": ConditionStatus, "action": ActionStatus}
MOVES: Mapping[str, list[Move]] = {
    "case": [
        *_by_call([SUBMITTED], [APPROVED, REFUSED, WITHDRAWN]),
        *_by_call([APPROVED], [SUSPENDED, WITHDRAWN, CLOSED]),
        *_by_call([SUSPENDED], [APPROVED, WITHDRAWN]),
    ],
    "condition": [
        *_by_call([OPEN], [SATISFIED, REFERRED_BACK, WAIVED]),
        *_by_call([SATISFIED, REFERRED_BACK, WAIVED, EXPIRED], [SATISFIED, REFERRED_BACK, WAIVED, OPEN]),
        Move(NOT_APPLICABLE, WAIVED),
        Move(SATISFIED, EXPIRED, Cause.EVIDENCE_EXPIRES),
        Move(SATISFIED, OPEN, Cause.EVIDENCE_FAILS),
        Move(WAIVED, OPEN, Cause.CASE_AMENDED),
        Move(NOT_APPLICABLE, OPEN, Cause.APPLIES),
        Move(OPEN, NOT_APPLICABLE, Cause.DOES_NOT_APPLY),
    ],
    "action": [
        Move(READY, RELEASED),
        Move(RELEASED, COMPLETED),
        Move(HALTED, COMPLETED),
        Move(BLOCKED, READY, Cause.GATE_OPENS),
        Move(READY, BLOCKED, Cause.GATE_CLOSES),
        Move(RELEASED, HALTED, Cause.GATE_CLOSES),
        Move(HALTED, READY, Cause.GATE_OPENS),
    ],
}


class Subject(Protocol):
    """One row at one instant, and all that a guard may ask about it."""

    status: str
    """The machine reads this, and writes it when it makes a move."""

    def gate_is_open(self) -> bool: ...
    def evidence_has_expired(self) -> bool: ...
    def evidence_fails(self) -> bool: ...
    def rests_on_amended_field(self) -> bool: ...
    def applies(self) -> bool: ...
    def after_is_met(self) -> bool: ...
    def case_awaits_approval(self) -> bool: ...
    def case_is_approved(self) -> bool: ...
    def case_has_ended(self) -> bool: ...
    def holds(self, when: Expression) -> bool: ...


# Always a function. `transitions` would import and call a guard that was given as text.
Guard = Callable[[Subject], bool]

_GUARDS: Mapping[Cause, Guard] = {
    Cause.EVIDENCE_EXPIRES: lambda row: row.evidence_has_expired(),
    Cause.EVIDENCE_FAILS: lambda row: row.evidence_fails(),
    Cause.CASE_AMENDED: lambda row: row.rests_on_amended_field(),
    Cause.APPLIES: lambda row: row.applies(),
    Cause.DOES_NOT_APPLY: lambda row: row.case_awaits_approval() and not row.applies(),
    Cause.GATE_OPENS: lambda row: row.gate_is_open(),
    Cause.GATE_CLOSES: lambda row: not row.gate_is_open(),
    Cause.WHEN: lambda row: not row.case_has_ended(),
}


def _guards(move: Move, *, clears: bool, has_after: bool) -> list[Guard]:
    """Who may make a move, and on what evidence, are rules and not guards: a scenario can leave them unenforced."""
    guards = [_GUARDS[move.cause]] if move.cause else []
    if move.dest is RELEASED:
        guards.append(lambda row: row.gate_is_open())
    if when := move.when:
        guards.append(lambda row: row.holds(when))
    if clears and move.cause is Cause.WHEN:
        guards.append(lambda row: row.case_is_approved())
    if clears and has_after and move.cause is not Cause.DOES_NOT_APPLY:
        guards.append(lambda row: row.after_is_met())
    return guards


ByCall = Mapping[tuple[str, str], frozenset[str]]
ByItself = Mapping[str, tuple[Move, ...]]


@dataclass(frozen=True, eq=False)
class Lifecycle:
    """A machine, and the moves that it is built from. The audits and the diagrams read those."""

    name: str
    statuses: tuple[str, ...]
    """The first is where a row starts."""
    moves: tuple[Move, ...]
    cleared: frozenset[str]
    has_after: bool = False
    """Whether something must be met before a row of this kind is cleared."""

    @classmethod
    def define(cls, name: str, extensions: Iterable[Move] = (), clears: Iterable[str] = ()) -> Lifecycle:
        moves = (*MOVES[name], *extensions)
        statuses = dict.fromkeys(map(str, [*STATUSES[name], *(move.dest for move in moves)]))
        return cls(name, tuple(statuses), moves, CLEARED.union(clears) if name == "condition" else frozenset())

    def of_kind(self, kind: str | None, ruled_out: Collection[Cause], *, has_after: bool = False) -> Lifecycle:
        """With only the moves that one kind of row has, less those whose cause cannot arise for it."""
        moves = (m for m in self.moves if m.cause not in ruled_out and (m.kinds is None or kind in m.kinds))
        return Lifecycle(self.name, self.statuses, tuple(moves), self.cleared, has_after)

    @cached_property
    def machine(self) -> RowMachine:
        machine = RowMachine(self.statuses)
        for move in self.moves:
            trigger = "settle" if move.cause else f"set {move.dest}"
            guards = _guards(move, clears=move.dest in self.cleared, has_after=self.has_after)
            machine.add_transition(trigger, str(move.source), str(move.dest), conditions=[*guards])
        return machine

    @cached_property
    def _setting(self) -> Mapping[str, Event]:
        return {name.removeprefix("set "): event for name, event in self.machine.events.items() if name != "settle"}

    def move(self, row: Subject, dest: str) -> bool:
        """Makes the move that a call asks for. Some move must lead there. False if this row cannot make it."""
        return self._setting[dest].trigger(row)

    def settle(self, row: Subject) -> bool:
        """Makes the first move whose cause holds, if any does."""
        return row.status in self.by_itself and self.machine.events["settle"].trigger(row)

    def by_call(self, decided_by: frozenset[str], waived_by: frozenset[str] = frozenset()) -> ByCall:
        """Who may make each move."""
        table: dict[tuple[str, str], frozenset[str]] = {}
        for move in self.moves:
            if move.cause is None:
                usual = waived_by if move.dest == WAIVED and self.name == "condition" else decided_by
                ends = (str(move.source), str(move.dest))
                table[ends] = table.get(ends, frozenset()) | (usual if move.by is None else move.by)
        return table

    @cached_property
    def by_itself(self) -> ByItself:
        """The moves to try from each status, in order."""
        table: dict[str, tuple[Move, ...]] = {}
        for move in self.moves:
            if move.cause:
                table[str(move.source)] = (*table.get(move.source, ()), move)
        return table

    @cached_property
    def ended(self) -> frozenset[str]:
        """The statuses that no move leads out of."""
        return frozenset(self.statuses) - {move.source for move in self.moves if move.dest != move.source}

    @cached_property
    def after_approval(self) -> frozenset[str]:
        """The statuses that a case cannot reach without having been approved."""
        reached = {self.statuses[0]}
        for _ in self.statuses:
            reached |= {move.dest for move in self.moves if move.source in reached and move.dest != APPROVED}
        return frozenset(self.statuses) - reached
