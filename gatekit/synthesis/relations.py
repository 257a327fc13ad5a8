"""Makes a case's sample documents agree with the case and with each other.

Each document is solved in turn, with the others held still. A relation between two is a goal for both: for the second
it is turned round, so that `doc` is that one.
"""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterable, Iterator, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from random import Random
from typing import Any

from gatekit.model.expressions import Scope
from gatekit.model.expressions.syntax import syntax_tree
from gatekit.model.tables import Record
from gatekit.model.values import Type
from gatekit.model.workflow import Evidence, Relation, Workflow
from gatekit.synthesis.identifiers import for_case
from gatekit.synthesis.solver import Goal, Slot, goal, solve

_SWEEPS = 4
_RECENT_DAYS = 10


@dataclass(eq=False)
class Sample:
    """One document of a condition. Its facts are changed in place."""

    kind: str
    facts: MutableMapping[str, Any]
    scope: Scope
    """What its condition's checks read."""
    checks: Sequence[Goal] = ()
    """Those that pass go on passing, and those that fail go on failing."""
    fixed: frozenset[str] = frozenset()
    """The facts that must stay as they are."""
    in_place_of: Sample | None = field(default=None, repr=False)
    """The document that it replaces in a twin, so that the two are never seen together."""

    @property
    def unit(self) -> str | None:
        return (self.scope.condition or {}).get("unit")


def evidence_of(workflow: Workflow, kind: str) -> Evidence:
    evidence = workflow.conditions[kind].evidence
    assert evidence is not None
    return evidence


def goal_for(workflow: Workflow, kind: str, text: str) -> Goal:
    """An expression that can read whatever a condition's checks can."""
    return goal(workflow, text, evidence_of(workflow, kind).document, per=workflow.conditions[kind].per)


def unmet_by_case(workflow: Workflow, scope: Scope) -> Relation | None:
    """The first `usually` that the case breaks. One that reads a field which the case leaves out does not apply."""
    return next((each for each in workflow.usually if not each.kind and each.that.run(scope) is False), None)


def relate(
    workflow: Workflow,
    relations: Sequence[Relation],
    movable: Sequence[Sample],
    rng: Random,
    given: Sequence[Sample] = (),
) -> Relation | None:
    """Changes facts until every relation holds. If that cannot be done, changes nothing, and gives one that does not.

    The `given` documents are only agreed with. A relation applies where the documents and facts that it reads exist.
    """
    samples = [*movable, *given]
    before = [dict(each.facts) for each in movable]

    def first_unmet() -> Relation | None:
        unmet = (found for sample in movable for found in unmet_by(workflow, relations, sample, samples))
        return next(unmet, None)

    if not (unmet := first_unmet()):
        return None
    for _ in range(_SWEEPS):
        settled = [*given, *(each for each in movable if each.fixed)]
        for sample in rng.sample(movable, len(movable)):
            # If it cannot suit them all, it suits those that will not move, and the rest make room.
            if any(unmet_by(workflow, relations, sample, samples)) and any(
                _move(workflow, relations, sample, others, rng) for others in (samples, settled)
            ):
                settled.append(sample)
        if not (unmet := first_unmet()):
            return None
    for sample, facts in zip(movable, before, strict=True):
        sample.facts.update(facts)
    return unmet


def unmet_by(
    workflow: Workflow, relations: Iterable[Relation], sample: Sample, others: Sequence[Sample] = ()
) -> Iterator[Relation]:
    """The relations that do not hold between a document and its case, or between it and these others."""
    return (relation for relation, wanted in _goals(workflow, relations, sample, others) if wanted.distance())


@dataclass(frozen=True)
class _Wanted:
    goal: Goal
    scope: Scope

    def distance(self) -> int:
        return self.goal.distance(self.scope)


def _goals(
    workflow: Workflow, relations: Iterable[Relation], sample: Sample, samples: Sequence[Sample]
) -> Iterator[tuple[Relation, _Wanted]]:
    beside = [each for each in samples if _are_seen_together(workflow, sample, each)]
    for relation in relations:
        if relation.kind is None:
            continue
        texts = [relation.that.text] * (relation.kind == sample.kind)
        if sample.kind in relation.that.relies_on:
            texts.append(_turned_round(relation.that.text, relation.kind, sample.kind))
        for text in texts:
            wanted = goal_for(workflow, sample.kind, text)
            relied_on = {
                kind: [each.facts for each in beside if each.kind == kind and _has(each.facts, names)]
                for kind, names in _facts_read(text)
            }
            if all(relied_on.values()) and all(
                _has(record or {}, wanted.that.fields_of(name))
                for name, record in (("doc", sample.facts), ("case", sample.scope.case))
            ):
                yield relation, _Wanted(wanted, replace(sample.scope, doc=sample.facts, relied_on=relied_on))


def _are_seen_together(workflow: Workflow, one: Sample, other: Sample) -> bool:
    if one is other or one.in_place_of is other or other.in_place_of is one:
        return False
    return workflow.per.get(one.kind) != workflow.per.get(other.kind) or one.unit == other.unit


def _has(record: Record, names: Iterable[str]) -> bool:
    return all(record.get(name) is not None for name in names)


@functools.lru_cache(maxsize=256)
def _facts_read(text: str) -> list[tuple[str, list[str]]]:
    """For each kind of condition whose evidence an expression reads, which facts."""
    read: dict[str, list[str]] = {}
    for node in ast.walk(syntax_tree(text)):
        match node:
            case ast.Attribute(ast.Attribute(ast.Name("evidence"), kind), name):
                read.setdefault(kind, []).append(name)
    return list(read.items())


@functools.lru_cache(maxsize=256)
def _turned_round(text: str, own: str, other: str) -> str:
    class Swap(ast.NodeTransformer):
        def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
            match node:
                case ast.Attribute(ast.Name("doc"), name):
                    return ast.Attribute(ast.Attribute(ast.Name("evidence"), own), name)
                case ast.Attribute(ast.Attribute(ast.Name("evidence"), kind), name) if kind == other:
                    return ast.Attribute(ast.Name("doc"), name)
            return node

    return ast.unparse(Swap().visit(syntax_tree(text)))


def _lately(declared: Type, now: datetime) -> Type:
    """With recent days for its examples. The solver prefers those to a date that only just fits."""
    today = declared.calendar.day_of(now)
    days = (declared.calendar.working_days.after(today, -back) for back in range(1, _RECENT_DAYS + 1))
    moments = days if declared.name == "date" else (declared.calendar.add_days(now, day - today) for day in days)
    return replace(declared, examples=tuple(map(declared.store, moments)))


def _move(
    workflow: Workflow, relations: Sequence[Relation], sample: Sample, others: Sequence[Sample], rng: Random
) -> bool:
    """Solves one document, and leaves it as it was if that fails."""
    scope, before = replace(sample.scope, doc=sample.facts), dict(sample.facts)
    passing = [each for each in sample.checks if not each.distance(scope)]
    fixed = sample.fixed.union(*(each.that.fields_of("doc") for each in sample.checks if each not in passing))
    case_id = (scope.case or {}).get("id", "")
    free = [
        Slot(
            "doc",
            name,
            _lately(declared, scope.now) if declared.is_date else for_case(name, declared, case_id),
        )
        for name, declared in evidence_of(workflow, sample.kind).document.fields.items()
        if name not in fixed and before[name] is not None
    ]
    wanted = [each for _, each in _goals(workflow, relations, sample, others)]
    relied_on = {kind: facts for each in wanted for kind, facts in (each.scope.relied_on or {}).items()}
    relied_on |= {kind: facts for kind, facts in (scope.relied_on or {}).items() if facts}
    if solve([*passing, *(each.goal for each in wanted)], free, replace(scope, relied_on=relied_on), rng):
        return True
    sample.facts.update(before)
    return False
