"""The names that are no record's fields: `unit`, `clocks.NAME.PART` and `evidence.KIND.FIELD`."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any

from gatekit.model.expressions.operators import BOOLEAN, Term
from gatekit.model.expressions.scope import Names, Scope
from gatekit.model.expressions.turns import Turn
from gatekit.model.problems import Fault
from gatekit.model.values import Type

if TYPE_CHECKING:
    from gatekit.model.clocks import Clock

_CLOCK_PARTS = ("due", "started", "stopped", "overdue")


def unit_term(names: Names) -> Term:
    if (declared := names.unit) is None:
        raise Fault(
            "'unit' means nothing here", "Use it in a condition that has 'per'. If it is text, put it in quotes."
        )
    as_declared = int if declared.name == "integer" else str
    return Term("unit", declared, lambda scope: scope.condition and scope.condition.get("unit")).then(as_declared)


def clock_named(names: Names, name: str) -> Clock:
    clocks = names.vocabulary.clocks
    if name not in clocks:
        raise Fault.unknown("clock", name, clocks)
    if "case" not in names.records or (clocks[name].kinds is not None and not names.condition):
        owner = "a case" if clocks[name].kinds is None else "a condition"
        raise Fault(f"the clock {name!r} is {owner}'s, and this is not about one", f"Read it where {owner} is named.")
    return clocks[name]


def clock_term(clock: Clock, part: str, text: str) -> Term:
    if part not in _CLOCK_PARTS:
        raise Fault.unknown("part of a clock", part, _CLOCK_PARTS)
    declared = BOOLEAN if part == "overdue" else Type("date", calendar=clock.calendar)
    return Term(text, declared, lambda scope: None if scope.case is None else getattr(clock.read(scope), part))


def turn_of_overdue(clock: Clock) -> Turn:
    def turn(scope: Scope, _: datetime) -> datetime | None:
        reading = clock.read(scope)
        return clock.calendar.end_of(reading.due) if reading.due and reading.state == "running" else None

    return turn


def evidence_term(names: Names, kind: str, name: str, text: str) -> Term:
    if names.evidence is None:
        raise Fault("'evidence' means nothing here", "Use it in one of a condition's checks.")
    if kind not in names.evidence:
        raise Fault.unknown("condition with evidence", kind, names.evidence)
    if name not in (fields := names.evidence[kind]):
        raise Fault.unknown(f"fact of {kind}", name, fields)

    def stored(scope: Scope) -> Any:
        facts = scope.relied_on.get(kind) if scope.relied_on else None
        return facts[0][name] if facts else None

    return Term(text, fields[name], stored).then(fields[name].load)
