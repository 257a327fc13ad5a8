"""From a workflow's `examples` back to a case, and to documents that pass its checks."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from random import Random
from typing import Any

from gatekit.evidence.checks import review
from gatekit.model.expressions import Rows, Scope
from gatekit.model.expressions.scope import Readable
from gatekit.model.lifecycles import APPROVED
from gatekit.model.numbers import exact
from gatekit.model.tables import Record
from gatekit.model.values import Type
from gatekit.model.workflow import DocumentKind, Evidence, Workflow
from gatekit.synthesis.solver import Goal, Slot, candidates, goal, slots, solve

# Makes up a stored value for a field, from its name and type.
Draw = Callable[[str, Type, datetime, Random], Any]

_TRIES = 6
_SURNAMES = ("Adeyemi", "Brandt", "Castell", "Dunmore", "Eriksen", "Farrow", "Galloway", "Haddad", "Iqbal", "Joyner")


def sample_value(name: str, declared: Type, now: datetime, rng: Random) -> Any:
    """A stored value: one of the examples, or else something plausible. A date is in the last three weeks."""
    if choices := declared.examples or declared.one_of:
        return rng.choice(choices)
    match declared.name:
        case "boolean":
            return True
        case "integer" | "number" | "quantity":
            return rng.randint(2, 60)
        case "date":
            return (declared.calendar.day_of(now) - timedelta(rng.randint(3, 20))).isoformat()
        case "datetime":
            return declared.store(now.replace(second=0, microsecond=0) - timedelta(minutes=rng.randint(600, 28_800)))
        case "text" if name.endswith("_by") or "sign" in name:
            return f"{rng.choice('ACDEJKLMPRST')}. {rng.choice(_SURNAMES)}"
        case "text":
            return f"{rng.choice(_SURNAMES)} {name.replace('_', ' ')}"
    return f"{''.join(word[:1] for word in name.split('_')).upper()}-{rng.randint(1000, 9999)}"


def sample_case(
    workflow: Workflow,
    case_id: str,
    now: datetime,
    rng: Random | None = None,
    *,
    applying: Iterable[str] = (),
    draw: Draw = sample_value,
) -> dict[str, Any]:
    """Fields for `open_case`. As far as can be, the conditions in `applying` apply, and documents can pass."""
    rng = rng or Random(0)
    own = {name: declared for name, declared in workflow.case.fields.items() if declared.name != "case"}
    tests = (workflow.conditions[kind].applies_if for kind in applying)
    applies = [goal(workflow, test.text) for test in tests if test]
    evidences = filter(None, (condition.evidence for condition in workflow.conditions.values()))
    needs = [each for each in evidences if any(e.fields_of("case") - {"id"} for e in each.expressions)]
    for _ in range(_TRIES):
        case = {"id": case_id, "status": APPROVED, **dict.fromkeys(workflow.case.fields)}
        case |= {name: draw(name, declared, now, rng) for name, declared in own.items()}
        scope = Scope(Rows(), now, case)
        solve(applies, slots("case", own), scope, rng)
        awkward = [evidence for evidence in needs if sample_facts(workflow, evidence, scope, rng) is None]
        for evidence in awkward:
            both = [*slots("case", own), *slots("doc", evidence.document.fields)]
            goals = [*applies, *evidence_goals(workflow, evidence)]
            trying = dict(case)
            if solve(
                goals, both, replace(scope, case=trying, doc=_first_facts(evidence.document, scope, rng, draw)), rng
            ):
                case |= trying
            else:  # No case will do for it, which is no reason to spoil this one.
                needs.remove(evidence)
        if not awkward or all(sample_facts(workflow, evidence, scope, rng) is not None for evidence in needs):
            break
    return {name: case[name] for name in workflow.case.fields if case[name] is not None}


def sample_documents(
    workflow: Workflow,
    evidence: Evidence,
    case: Record,
    now: datetime,
    rng: Random | None = None,
    *,
    world: Readable | None = None,
    lasting: int = 0,
) -> list[str] | None:
    """`evidence.count` texts that pass together, now and for `lasting` more days. None if none were found.

    `case` has the `id` and the fields. With `world`, none of its documents supersedes them.
    """
    rng = rng or Random(0)
    scope = Scope(world or Rows(), now, case)
    for attempt in range(_TRIES):
        newest = [f"({evidence.dated_by}) >= today"] if evidence.dated_by and attempt % 2 else []
        texts = []
        for _ in range(evidence.count):
            if (facts := sample_facts(workflow, evidence, scope, rng, lasting=lasting, also=newest)) is not None:
                texts.append(f"{write_document(evidence.document, facts)}Serial number {rng.randrange(10**6)}\n")
        if not review(workflow, evidence, [{"text": text} for text in texts], scope).reasons:
            return texts
    return None


def evidence_goals(workflow: Workflow, evidence: Evidence, lasting: int = 0) -> list[Goal]:
    """Each check in order, then that it is still valid, then that it is not dated in the future."""
    texts = [check.that.text for check in evidence.checks]
    if last := evidence.valid_until:
        texts.append(f"({last}) >= {'today' if last.type.name == 'date' else 'now'} + days({lasting})")
    if evidence.dated_by:
        texts.append(f"({evidence.dated_by}) <= today")
    return [goal(workflow, text, evidence.document) for text in texts]


def sample_facts(
    workflow: Workflow,
    evidence: Evidence,
    scope: Scope,
    rng: Random,
    *,
    lasting: int = 0,
    also: Iterable[str] = (),
    draw: Draw = sample_value,
) -> dict[str, Any] | None:
    """The facts of one document that passes for the scope's case, and makes the expressions in `also` true."""
    kind = evidence.document
    goals = [*evidence_goals(workflow, evidence, lasting), *(goal(workflow, text, kind) for text in also)]
    for _ in range(2):
        facts = _first_facts(kind, scope, rng, draw)
        free, trying = slots("doc", kind.fields), replace(scope, doc=facts)
        if solve(goals, free, trying, rng):
            for slot in (slot for slot in free if _is_made_up(slot, scope)):
                _bring_near_a_limit(slot, goals, trying)
            return facts
    return None


def _is_made_up(slot: Slot, scope: Scope) -> bool:
    """A number for which neither the workflow nor the case gives a size."""
    is_number = slot.type.name in ("integer", "number", "quantity")
    return is_number and not slot.type.examples and not slot.type.one_of and slot.name not in (scope.case or ())


def _bring_near_a_limit(slot: Slot, goals: Sequence[Goal], scope: Scope) -> None:
    """A site approved for 900 kW would report 810, and not 12."""
    held = slot.get(scope)
    limit = max(filter(None, candidates(slot, goals, scope)), key=abs, default=0)
    if held is None or abs(held) >= abs(limit) / 2:
        return
    slot.put(scope, round(limit * (0.98 - held % 24 / 100)))  # What was drawn says how near.
    if any(each.distance(scope) for each in goals):
        slot.put(scope, held)


def _first_facts(kind: DocumentKind, scope: Scope, rng: Random, draw: Draw) -> dict[str, Any]:
    """A fact with the name of a case field starts out as that field."""
    facts = {}
    for name, declared in kind.fields.items():
        facts[name] = draw(name, declared, scope.now, rng)
        if scope.case and name not in ("id", "status") and scope.case.get(name) is not None:
            with contextlib.suppress(ValueError):
                facts[name] = declared.read(scope.case[name])
    return facts


def write_fact(declared: Type, stored: Any) -> str:
    if isinstance(stored, bool):
        return "Yes" if stored else "No"
    if isinstance(stored, int | float):
        return f"{exact(stored):f} {declared.unit}".rstrip()
    return "____" if stored is None else " ".join(stored.split())


def write_document(kind: DocumentKind, facts: Mapping[str, Any]) -> str:
    lines = (f"{kind.labels[name][0]}: {write_fact(kind.fields[name], value)}\n" for name, value in facts.items())
    return f"{kind.titles[0]}\n{''.join(lines)}"
