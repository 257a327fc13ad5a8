"""The three state machines: case, condition and action.

Each has two tables: the moves that a call may make, and the moves that happen by themselves when
the engine settles. With a workflow's extensions they define one `transitions.Machine`. The engine
and the diagrams read frozen tables derived from that machine, because a live one keeps a cursor
that threads would share, and is far slower.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from transitions import Machine, Transition

from gatekit.model.expressions import Expression

CLEARED = frozenset({"satisfied", "waived", "not_applicable"})

_DECIDED = ("satisfied", "referred_back", "waived")
BY_CALL: dict[str, dict[str, tuple[str, ...]]] = {
    "case": {
        "submitted": ("approved", "refused", "withdrawn"),
        "approved": ("suspended", "withdrawn", "closed"),
        "suspended": ("approved", "withdrawn"),
    },
    "condition": {
        "open": _DECIDED,
        "satisfied": (*_DECIDED, "open"),
        "referred_back": (*_DECIDED, "open"),
        "waived": (*_DECIDED, "open"),
        "expired": (*_DECIDED, "open"),
        "not_applicable": ("waived",),
    },
    "action": {"blocked": (), "ready": ("released",), "released": ("completed",), "halted": ("completed",)},
}

# Source, destination and cause. The first move whose cause holds is the one that fires.
BY_ITSELF: dict[str, tuple[tuple[str, str, str], ...]] = {
    "case": (),
    "condition": (
        ("satisfied", "expired", "evidence expires"),
        ("satisfied", "open", "evidence fails"),
        ("waived", "open", "case amended"),
        ("not_applicable", "open", "applies"),
        ("open", "not_applicable", "does not apply"),
    ),
    "action": (
        ("blocked", "ready", "gate opens"),
        ("ready", "blocked", "gate closes"),
        ("released", "halted", "gate closes"),
        ("halted", "ready", "gate opens"),
    ),
}


@dataclass(frozen=True, slots=True)
class Move:
    source: str
    dest: str
    cause: str | None = None
    """Why it happens by itself, or None if a call makes it. An extension's cause is `when`."""
    when: Expression | None = None
    by: frozenset[str] | None = None
    """Who may make it, or None for those who usually decide."""
    kinds: frozenset[str] | None = None

    @property
    def trigger(self) -> str:
        return f"{'settle' if self.cause else 'set'} {self.dest}"

    def covers(self, kind: str | None) -> bool:
        return self.kinds is None or kind in self.kinds


class _Transition(Transition):
    """Carries its `Move` as data. `transitions` would import and call a string given as a callback."""

    def __init__(self, *args: Any, move: Move, order: int, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.move = move
        self.order = order


class _Machine(Machine):
    transition_cls = _Transition


def build_machine(name: str, extensions: Iterable[Move] = ()) -> Machine:
    moves = [
        *(Move(source, dest) for source, dests in BY_CALL[name].items() for dest in dests),
        *(Move(*move) for move in BY_ITSELF[name]),
        *extensions,
    ]
    states = list(dict.fromkeys([*BY_CALL[name], *(end for move in moves for end in (move.source, move.dest))]))
    # With auto_transitions, to_released() would exist and would skip the gate.
    machine = _Machine(model=None, states=states, initial=states[0], auto_transitions=False)
    for order, move in enumerate(moves):
        machine.add_transition(move.trigger, move.source, move.dest, move=move, order=order)
    return machine


@dataclass(frozen=True)
class Lifecycle:
    name: str
    statuses: tuple[str, ...]
    """The first is where a row starts."""
    moves: tuple[Move, ...]

    @classmethod
    def define(cls, name: str, extensions: Iterable[Move] = ()) -> Lifecycle:
        machine = build_machine(name, extensions)
        transitions = [t for t in machine.get_transitions() if isinstance(t, _Transition)]
        return cls(name, tuple(machine.states), tuple(t.move for t in sorted(transitions, key=lambda t: t.order)))

    def by_call(
        self, kind: str | None, decided_by: frozenset[str], waived_by: frozenset[str] = frozenset()
    ) -> Mapping[tuple[str, str], frozenset[str]]:
        """For one kind of row, who may make each move."""
        table: dict[tuple[str, str], frozenset[str]] = {}
        for move in self.moves:
            if move.cause is None and move.covers(kind):
                usual = waived_by if move.dest == "waived" and self.name == "condition" else decided_by
                ends = (move.source, move.dest)
                table[ends] = table.get(ends, frozenset()) | (usual if move.by is None else move.by)
        return table

    def by_itself(self, kind: str | None, ruled_out: Iterable[str] = ()) -> Mapping[str, tuple[Move, ...]]:
        """For one kind of row, the moves to try from each status, less the causes that cannot arise."""
        never = {None, *ruled_out}
        table: dict[str, tuple[Move, ...]] = {}
        for move in self.moves:
            if move.cause not in never and move.covers(kind):
                table[move.source] = (*table.get(move.source, ()), move)
        return table
