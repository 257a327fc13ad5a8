"""Finds values that make expressions true, or false.

It knows nothing of what a check means. Candidates come from the declared examples, from the parts
of the expressions themselves, and from bisecting each comparison for the point where it turns.
Every candidate is then tried on the compiled expression, so an answer is never a guess.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from random import Random
from typing import Any

from gatekit.evidence.checks import result_of
from gatekit.model.expressions import Expression, Names, Scope, Vocabulary, compile_expression
from gatekit.model.expressions.operators import Term, fit
from gatekit.model.matching import ORDERED_TYPES
from gatekit.model.numbers import as_number, exact
from gatekit.model.problems import Fault
from gatekit.model.units import item_type
from gatekit.model.values import Fields, Type
from gatekit.model.workflow import DocumentKind, Workflow
from gatekit.model.working_days import WorkingDays

# For each field that could help.
_ROUNDS = 4
_MOST_PLACES = 6
_REACH = {"date": 36_500, "datetime": 36_500 * 1440}
# Working days are known for some years only, and a sum of months overflows, so the far ends may be unknown.
_CALENDAR_SUM = re.compile(r"\b(working_days|working_days_between|months|years)\(")
_NEARER = {"date": (400, 7_000), "datetime": (400 * 1440, 7_000 * 1440)}


@dataclass(frozen=True)
class Slot:
    """A field that the search may change. The scope's record of that name must be a dict."""

    record: str
    name: str
    type: Type

    def get(self, scope: Scope) -> Any:
        return getattr(scope, self.record).get(self.name)

    def put(self, scope: Scope, value: Any) -> None:
        getattr(scope, self.record)[self.name] = value


def has_too_many_places(value: Any) -> bool:
    """Whether it is a number that nobody would write out, such as a third of ten."""
    return isinstance(value, float) and round(value, _MOST_PLACES) != value


def slots(record: str, fields: Fields) -> list[Slot]:
    return [Slot(record, name, declared) for name, declared in fields.items()]


class Goal:
    """A true-or-false expression, taken apart."""

    def __init__(self, text: str, names: Names) -> None:
        self.that = compile_expression(text, names)
        self._names = names
        self._negated, self._any = False, False
        self._members: list[Goal] = []
        match self.that.tree:
            case ast.BoolOp(op, values):
                self._any, self._members = isinstance(op, ast.Or), [Goal(ast.unparse(v), names) for v in values]
            case ast.UnaryOp(ast.Not(), operand):
                self._negated, self._members = True, [Goal(ast.unparse(operand), names)]

    def distance(self, scope: Scope, wanted: bool = True) -> int:
        """How many comparisons must turn. Unknown is neither true nor false."""
        if not self._members or (self.that.relies_on and len(_one_reliance_each(scope)) > 1):
            return self.result(scope) is not wanted
        each = [member.distance(scope, wanted != self._negated) for member in self._members]
        return min(each) if self._any == wanted else sum(each)

    def result(self, scope: Scope) -> Any:
        return result_of(self.that, scope) if self.that.relies_on else self.that.run(scope)

    @functools.cached_property
    def without_days_off(self) -> Goal:
        """As somebody would work it out who remembers only the weekend."""
        known = self._names.vocabulary
        calendar = replace(known.calendar, working_days=WorkingDays(known.calendar.working_days.weekend))
        clocks = {name: replace(clock, calendar=calendar) for name, clock in known.clocks.items()}
        return Goal(self.that.text, replace(self._names, vocabulary=replace(known, calendar=calendar, clocks=clocks)))

    def reads(self, slot: Slot) -> bool:
        return (slot.record, slot.name) in self.that.reads

    @functools.cached_property
    def parts(self) -> list[Expression]:
        """Everything in it that has a value of its own."""
        nodes = (n for n in ast.walk(self.that.tree) if isinstance(n, ast.expr))
        return [part for part in self._compiled(map(ast.unparse, nodes)) if part.type.name != "boolean"]

    @functools.cached_property
    def pivots(self) -> list[Expression]:
        """Tests that turn where a comparison does. Those inside abs() come first: they split it in two."""
        inner, outer = [], []
        for node in ast.walk(self.that.tree):
            match node:
                case ast.Call(ast.Name("abs"), [operand]):
                    inner.append("({0}) < -({0})".format(ast.unparse(operand)))
                case ast.Compare(first, ops, rest):
                    for (a, b), op in zip(itertools.pairwise(map(ast.unparse, [first, *rest])), ops, strict=True):
                        outer.append(f"({a}) {'<=' if isinstance(op, ast.LtE | ast.Gt) else '<'} ({b})")
        return list(self._compiled(iter(inner + outer)))

    def _compiled(self, texts: Iterator[str]) -> Iterator[Expression]:
        for text in dict.fromkeys(texts):
            with contextlib.suppress(Fault):  # Such as a function's name, or an order between texts.
                yield compile_expression(text, self._names)


@functools.lru_cache(maxsize=2048)
def goal(
    workflow: Workflow, text: str, document: DocumentKind | None = None, tool: str | None = None, per: str | None = None
) -> Goal:
    """Compiles an expression as a goal.

    `document` gives `doc` its fields, and `tool` gives them to `args`. `per` is the list that `unit` is from, and by
    default the workflow's first.
    """
    params = {name: each.params for name, each in workflow.tools.items()}
    vocabulary = Vocabulary(workflow.calendar, workflow.roles, workflow.tables, params, clocks=dict(workflow.clocks))
    doc, args = document.fields if document else None, params[tool] if tool else None
    per = per or next(iter(workflow.per.values()), None)
    unit = Type(item_type(workflow, per).name) if per else None
    facts = {kind: each.evidence.document.fields for kind, each in workflow.conditions.items() if each.evidence}
    names = vocabulary.names(case=True, doc=doc, args=args, actor=bool(tool), condition=True, unit=unit, evidence=facts)
    return Goal(text, names)


def _one_reliance_each(scope: Scope) -> list[Scope]:
    """An expression reads the first document that is relied on, so here each is first in turn."""
    relied_on = scope.relied_on or {}
    later = [(kind, facts) for kind, several in relied_on.items() for facts in several[1:]]
    return [scope, *(replace(scope, relied_on={**relied_on, kind: [facts]}) for kind, facts in later)]


def solve(goals: Sequence[Goal], free: Sequence[Slot], scope: Scope, rng: Random) -> bool:
    """Change `free` fields in the scope until every goal is true. Says whether it got there."""

    def distance() -> int:
        return sum(each.distance(scope) for each in goals)

    tried: Counter[int] = Counter()
    while True:
        unmet = [each for each in goals if each.distance(scope)]
        movable = [n for n, slot in enumerate(free) if tried[n] < _ROUNDS and any(each.reads(slot) for each in unmet)]
        if not movable:
            return not unmet
        tried[chosen := rng.choice(movable)] += 1
        slot = free[chosen]
        scored = []
        for value in [slot.get(scope), *candidates(slot, goals, scope)]:
            slot.put(scope, value)
            left = distance()
            # An example reads better than a literal, but must not pin a number to a plateau.
            odd = value not in slot.type.examples and not (left and slot.type.name in ORDERED_TYPES)
            scored.append(((left, value is None, has_too_many_places(value), odd), value))
        best = min(score for score, _ in scored)
        # Any of the best, so that the search can cross a plateau.
        slot.put(scope, rng.choice([value for score, value in scored if score == best]))


def candidates(slot: Slot, goals: Sequence[Goal], scope: Scope) -> list[Any]:
    """Stored values worth trying in a slot, with those on both sides of each limit. None is missing."""
    declared, goals = slot.type, [each for each in goals if each.reads(slot)]
    scopes, missing = _one_reliance_each(scope), [None] if slot.record == "doc" or declared.optional else []
    parts = [part for each in goals for part in each.parts if (slot.record, slot.name) not in part.reads]
    if declared.of:
        return [*_lists(slot, declared.of, parts, scopes), *missing]
    found: list[Any] = [*declared.examples, *declared.one_of, *([True, False] if declared.name == "boolean" else [])]
    found += (value for part in parts for each in scopes for value in as_stored(part, declared, each))
    if declared.name in ORDERED_TYPES:
        found += [value for each in scopes for value in _around_limits(slot, goals, each, found)]
    elif declared.name in ("text", "reference") and not declared.one_of:
        # For `'word' in doc.text`, `doc.text not in [...]` and the like.
        found += [" ".join(dict.fromkeys(found[len(declared.examples) :])) or "Other", "Other"]
    return [*dict.fromkeys(found), *missing]


def _lists(slot: Slot, item: Type, parts: Sequence[Expression], scopes: Sequence[Scope]) -> list[list[Any]]:
    """The examples, and the list as it is with one item more or fewer. None is empty or has an item twice."""
    held = slot.get(scopes[0]) or []
    found = [*slot.type.examples]
    found += (value for part in parts if part.type.of for value in as_stored(part, slot.type, scopes[0]))
    named = [value for part in parts if not part.type.of for each in scopes for value in as_stored(part, item, each)]
    for value in (*named, *item.one_of):
        others = [each for each in held if item.key(each) != item.key(value)]
        found += [[value], others, [*others, value]]
    # A sample document gives a fact on one line, which is read as one item.
    return [
        list(each) for each in dict.fromkeys(map(tuple, found)) if each and (slot.record != "doc" or len(each) == 1)
    ]


def as_stored(part: Expression, declared: Type, scope: Scope) -> list[Any]:
    literal = part.tree.value if isinstance(part.tree, ast.Constant) else None
    try:
        if part.type.of and not declared.of:  # For `doc.plot in case.plots`.
            return [declared.read(each) for each in part.run(scope) or ()]
        value = fit(Term(part.text, part.type, part.run, literal), declared, declared.calendar).run(scope)
        return [] if value is None else [declared.store(value)]
    except Fault:
        return []


@dataclass(frozen=True)
class Scale:
    """Counts an ordered type's values in whole steps: days, minutes, or its last decimal place."""

    type: Type
    step: Decimal = Decimal(1)

    @classmethod
    def of(cls, declared: Type, seen: Sequence[Any]) -> Scale:
        if declared.name not in ("number", "quantity"):
            return cls(declared)
        written = (value for value in seen if value is not None and not has_too_many_places(value))
        places = max((-int(exact(value).as_tuple().exponent) for value in written), default=0)
        return cls(declared, Decimal(1).scaleb(-min(max(places, 0), 4)))

    def count(self, stored: Any) -> int:
        value = self.type.load(stored)
        if isinstance(value, datetime):
            return int(value.timestamp() // 60)
        return value.toordinal() if isinstance(value, date) else round(exact(value) / self.step)

    def value(self, count: int) -> Any:
        """The value at a count of steps, or None if the type has no such value."""
        try:
            if self.type.name == "datetime":
                return self.type.store(datetime.fromtimestamp(count * 60, UTC))
            return date.fromordinal(count).isoformat() if self.type.name == "date" else as_number(count * self.step)
        except (ValueError, OverflowError):
            return None


def _around_limits(slot: Slot, goals: Sequence[Goal], scope: Scope, seen: list[Any]) -> list[Any]:
    held = slot.get(scope)
    known = [value for value in (held, *seen) if value is not None]
    scale = Scale.of(slot.type, known)
    marks = {scale.count(value) for value in known} or {0}
    reach = _REACH.get(slot.type.name, 10**10)
    ends = {min(marks) - reach, max(marks) + reach}
    limits: set[int] = set()

    def side(pivot: Expression, count: int) -> Any:
        slot.put(scope, scale.value(count))
        return pivot.run(scope)

    for pivot in (pivot for each in goals for pivot in each.pivots if (slot.record, slot.name) in pivot.reads):
        # 1 as well, since dividing by the field makes 0 unknown.
        points = sorted(marks | ends | limits | (set() if slot.type.name in _REACH else {1}))
        if _CALENDAR_SUM.search(pivot.text):
            nearer = _NEARER.get(slot.type.name, (40, 1000))
            points = sorted({*points, *(mark + way * far for mark in marks for far in nearer for way in (-1, 1))})
        sides = [(point, found) for point in points if (found := side(pivot, point)) is not None]
        for (low, below), (high, above) in itertools.pairwise(sides):
            while below != above and high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if side(pivot, middle) == below else (low, middle)
            if below != above:
                limits |= {low, high, high + 1}
    slot.put(scope, held)
    return [value for count in sorted(limits) if (value := scale.value(count)) is not None]
