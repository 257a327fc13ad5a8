"""What the workflow says that each activity does. Sets of conditions and actions are bits of an integer."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Protocol

from gatekit.audit.logs.readers.phases import Phase, phase_of
from gatekit.model.requirements import Standing, decide
from gatekit.model.text import text_key
from gatekit.model.workflow import Workflow


class Gate(Protocol):
    """One action's gate, over a set of bits. It never closes because more of them are met."""

    action: str
    needs: int

    @property
    def blocked_by(self) -> Callable[[int], tuple[str, ...]]: ...

    def bits_of(self, kinds: Iterable[str]) -> int: ...


class KindsGate:
    """The same gate for every case, with a bit for each kind. The engine's own `decide` decides it."""

    def __init__(self, workflow: Workflow, action: str, bits: dict[str, int]) -> None:
        self.action = action
        self._requires, self._bits = workflow.actions[action].requires, bits
        self.needs = self.bits_of(self._requires.kinds())
        self.blocked_by = lru_cache(4096)(self._blocked_by)

    def bits_of(self, kinds: Iterable[str]) -> int:
        return _union(self._bits, kinds)

    def _blocked_by(self, met: int) -> tuple[str, ...]:
        return tuple(
            map(
                str,
                decide(self._requires, lambda kind: Standing.MET if met & self._bits[kind] else Standing.UNMET).unmet,
            )
        )


@dataclass(frozen=True, eq=False, slots=True)
class Meaning:
    """One activity in one phase."""

    activity: str
    phase: Phase
    by_day: bool
    starts: Gate | None = None
    clears: int = 0
    reopens: int = 0


class Meanings:
    def __init__(self, workflow: Workflow) -> None:
        bits = {kind: 1 << n for n, kind in enumerate(workflow.requirements)}
        gates = {action: KindsGate(workflow, action, bits) for action in workflow.actions}
        self._known: dict[tuple[str, Phase | None], Meaning] = {}
        # For a `complete` whose work has been judged already, at its `start`.
        self.finishing: dict[str, Meaning] = {}
        for name, spec in workflow.spec.log.activities.items():
            key, by_day, gate = text_key(name), spec.precision == "day", gates.get(spec.starts or "")
            clears = _union(bits, [*spec.clears, *filter(None, [spec.starts])])
            reopens = _union(bits, spec.reopens)
            self._known[key, Phase.COMPLETE] = Meaning(name, Phase.COMPLETE, by_day, gate, clears, reopens)
            if gate:
                self._known[key, Phase.START] = Meaning(name, Phase.START, by_day, gate)
                self._known[key, Phase.ABORT] = Meaning(name, Phase.ABORT, by_day)
                self.finishing[name] = Meaning(name, Phase.COMPLETE, by_day, None, clears, reopens)

    def of(self, activity: str, transition: str = "") -> Meaning | None:
        return self._known.get((text_key(activity), phase_of(transition)))


def _union(bits: dict[str, int], kinds: Iterable[str]) -> int:
    return sum(bits[kind] for kind in set(kinds))
