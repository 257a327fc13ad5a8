"""From a workflow's `examples` back to a case, and to documents that pass its checks."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from random import Random
from typing import Any

from gatekit.evidence.checks import review
from gatekit.evidence.facts import text_row
from gatekit.model.expressions import Rows, Scope
from gatekit.model.expressions.scope import Readable
from gatekit.model.lifecycles import APPROVED
from gatekit.model.numbers import exact
from gatekit.model.problems import Problem
from gatekit.model.tables import CLOCKS_MARK, Record
from gatekit.model.units import units_of
from gatekit.model.values import Fields, Type
from gatekit.model.workflow import Condition, DocumentKind, Evidence, Relation, Workflow
from gatekit.synthesis.relations import Sample, evidence_of, relate, unmet_by_case
from gatekit.synthesis.solver import Goal, Slot, as_stored, candidates, goal, slots, solve

# Makes up a stored value for a field, from its name and type.
Draw = Callable[[str, Type, datetime, Random], Any]

# A scenario's default day. Dates among the examples are taken to be written for it, and move with the clock.
EXAMPLES_DAY = date(2026, 6, 15)

_TRIES = 6
SURNAMES = ("Adeyemi", "Brandt", "Castell", "Dunmore", "Eriksen", "Farrow", "Galloway", "Haddad", "Iqbal", "Joyner")


def sample_value(name: str, declared: Type, now: datetime, rng: Random) -> Any:
    """A stored value: one of the examples, or else something plausible. A date is in the last three weeks."""
    if choices := declared.examples or declared.one_of:
        return list(rng.choice(choices)) if declared.of else rng.choice(choices)
    match declared.name:
        case "list" if item := declared.of:
            return _sample_list(name, item, now, rng)
        case "boolean":
            return True
        case "integer" | "number" | "quantity":
            return rng.randint(2, 60)
        case "date":
            return (declared.calendar.day_of(now) - timedelta(rng.randint(3, 20))).isoformat()
        case "datetime":
            return declared.store(now.replace(second=0, microsecond=0) - timedelta(minutes=rng.randint(600, 28_800)))
        case "text" if is_signature(name, declared):
            return f"{rng.choice('ACDEJKLMPRST')}. {rng.choice(SURNAMES)}"
        case "text":
            return f"{rng.choice(SURNAMES)} {name.replace('_', ' ')}"
    return f"{''.join(word[:1] for word in name.split('_')).upper()}-{rng.randint(1000, 9999)}"


def is_signature(name: str, declared: Type) -> bool:
    return declared.signs or (declared.name == "text" and (name.endswith("_by") or "sign" in name))


def _sample_list(name: str, item: Type, now: datetime, rng: Random) -> list[Any]:
    """Two or three different items. Where nothing says what they are like, they are numbered as plots are."""
    size = rng.randint(2, 3)
    if choices := item.examples or item.one_of:
        return list(dict.fromkeys(choices))[:size]
    if item.name == "case":
        return []
    if item.name in ("text", "reference", "integer"):
        first, prefix = rng.randint(1, 7), name[:1].upper() * (item.name == "reference")
        return [item.read(f"{prefix}{number}") for number in range(first, first + size)]
    return list(dict.fromkeys(sample_value(name, item, now, rng) for _ in range(size)))


def sample_case(
    workflow: Workflow,
    case_id: str,
    now: datetime,
    rng: Random | None = None,
    *,
    applying: Iterable[str] = (),
    draw: Draw = sample_value,
    also: Iterable[str] = (),
) -> dict[str, Any]:
    """Fields for `open_case`. As far as can be, the conditions in `applying` apply, and documents can pass.

    A field of type `case` needs a case that exists, so it is left out. A condition that has units is made to apply to
    the first. The expressions in `also` are made true as well, if they can be.
    """
    rng = rng or Random(0)
    own = {name: declared for name, declared in workflow.case.fields.items() if declared.name != "case"}
    wanted = [workflow.conditions[kind] for kind in applying]
    applies = [goal(workflow, each.applies_if.text, per=each.per) for each in wanted if each.applies_if]
    applies += [goal(workflow, text) for text in also]
    by_unit = next((each for each in reversed(wanted) if each.per and each.applies_if), None)
    running = _running_clocks(workflow, now)
    evidences = filter(None, (condition.evidence for condition in workflow.conditions.values()))
    needs = [each for each in evidences if any(e.fields_of("case") - {"id"} for e in each.expressions)]
    for _ in range(_TRIES):
        case = {"id": case_id, "status": APPROVED, **dict.fromkeys(workflow.case.fields), **running}
        case |= {name: draw(name, declared, now, rng) for name, declared in own.items()}
        scope = Scope(Rows(), now, case)
        if by_unit and by_unit.per:
            _find_unit_that_applies(applies, by_unit.per, own, scope, rng)
        solve(applies, slots("case", own), scope, rng)
        awkward = [evidence for evidence in needs if not _can_pass(workflow, evidence, scope, rng)]
        for evidence in awkward:
            both = [*slots("case", own), *slots("doc", evidence.document.fields)]
            goals = [*applies, *evidence_goals(workflow, evidence)]
            trying = dict(case)
            about = _imagined(workflow, evidence, scope, rng)
            if solve(goals, both, replace(about, case=trying, doc=_first_facts(evidence, about, rng, draw)), rng):
                case |= trying
            else:  # No case will do for it, which is no reason to spoil this one.
                needs.remove(evidence)
        if not awkward or all(_can_pass(workflow, evidence, scope, rng) for evidence in needs):
            break
    return {name: case[name] for name in workflow.case.fields if case[name] is not None}


def _running_clocks(workflow: Workflow, now: datetime) -> Record:
    """The mark of a row whose clocks all start today."""
    day = workflow.calendar.day_of(now)
    kept = {name: clock.follow(None, min(clock.runs_in), day) for name, clock in workflow.clocks.items()}
    return {CLOCKS_MARK: kept} if kept else {}


def _find_unit_that_applies(applies: Sequence[Goal], field: str, own: Fields, scope: Scope, rng: Random) -> None:
    """Makes it the scope's unit, and puts it first in the case's list."""
    assert isinstance(scope.case, dict)
    units, item = scope.case[field], own[field].of
    assert item is not None
    named = [value for each in applies for part in each.parts for value in as_stored(part, item, scope)]
    for unit in (*units, *(value for each in own[field].examples for value in each), *named):
        scope.condition = {"unit": str(unit)}
        if solve(applies, [slot for slot in slots("case", own) if slot.name != field], scope, rng):
            scope.case[field] = [unit, *(each for each in units if item.key(each) != item.key(unit))]
            return


def condition_needing(workflow: Workflow, evidence: Evidence) -> Condition | None:
    return next((each for each in workflow.conditions.values() if each.evidence is evidence), None)


def _first_row(workflow: Workflow, evidence: Evidence, case: Record, now: datetime) -> Record:
    """Stands in for the condition's row, or for that of its first unit."""
    condition = condition_needing(workflow, evidence)
    units = units_of(case, condition.per) if condition and condition.per else []
    return {**_running_clocks(workflow, now), **({"unit": units[0]} if units else {})}


def _imagined(workflow: Workflow, evidence: Evidence, scope: Scope, rng: Random, depth: int = 0) -> Scope:
    """A scope for a condition's checks, as if whatever they rely on had been satisfied."""
    relied_on = {}
    for kind in sorted(evidence.relies_on) if depth < len(workflow.conditions) else ():
        if earlier := workflow.conditions[kind].evidence:
            facts = sample_facts(workflow, earlier, _imagined(workflow, earlier, scope, rng, depth + 1), rng)
            relied_on[kind] = [facts] if facts else []
    return replace(scope, condition=_first_row(workflow, evidence, scope.case or {}, scope.now), relied_on=relied_on)


def _can_pass(workflow: Workflow, evidence: Evidence, scope: Scope, rng: Random) -> bool:
    return sample_facts(workflow, evidence, _imagined(workflow, evidence, scope, rng), rng) is not None


def impossible_relations(workflow: Workflow) -> list[Problem]:
    """Each `usually` for which no values were found, on a case whose documents pass."""
    now = workflow.calendar.instant(datetime.combine(EXAMPLES_DAY, time(9)))
    rng, about_case = Random(0), [each.that.text for each in workflow.usually if not each.kind]

    def unmet(kinds: Sequence[str]) -> Relation | None:
        fields = sample_case(workflow, "CASE-1", now, rng, applying=kinds, also=about_case)
        case = Scope(Rows(), now, {"id": "CASE-1", "status": APPROVED, **fields, **_running_clocks(workflow, now)})
        samples = []
        for kind in kinds:
            evidence = evidence_of(workflow, kind)
            scope = _imagined(workflow, evidence, case, rng)
            for _ in range(evidence.count):
                if facts := sample_facts(workflow, evidence, scope, rng):
                    samples.append(Sample(kind, facts, scope, evidence_goals(workflow, evidence)))
        return unmet_by_case(workflow, case) or relate(workflow, workflow.usually, samples, rng)

    found: dict[Relation | None, None] = {}
    for kinds in dict.fromkeys(
        tuple(sorted({each.kind or "", *each.that.relies_on} - {""})) for each in workflow.usually
    ):
        tries = list(itertools.takewhile(bool, (unmet(kinds) for _ in range(2 * _TRIES))))
        found |= dict.fromkeys(tries[-1:] if len(tries) == 2 * _TRIES else ())
    advice = "Compare it with the checks and with the other 'usually', or give 'examples' that meet it."
    return [
        Problem(str(workflow.path), each.line, f"no values were found for which {each.that}", advice)
        for each in workflow.usually
        if each in found
    ]


def sample_documents(
    workflow: Workflow,
    evidence: Evidence,
    case: Record,
    now: datetime,
    rng: Random | None = None,
    *,
    world: Readable | None = None,
    lasting: int = 0,
    condition: Record | None = None,
) -> list[str] | None:
    """`evidence.count` texts that pass together, now and for `lasting` more days. None if none were found.

    `case` has the `id` and the fields. With `world`, none of its documents supersedes them. `condition` is the row
    that they are for, and by default that of the first unit. A check that reads `evidence.KIND.FIELD` can pass only if
    `world` is a `Draft` in which that condition is satisfied.
    """
    # Imported here, since `gatekit validate` uses this module and has no need of the core.
    from gatekit.core.draft import Draft
    from gatekit.core.reviews import evidence_scope

    rng = rng or Random(0)
    scope = Scope(world or Rows(), now, case, condition=condition or _first_row(workflow, evidence, case, now))
    if evidence.relies_on and isinstance(world, Draft) and (needing := condition_needing(workflow, evidence)):
        row = {"case_id": case["id"], "kind": needing.kind, **(scope.condition or {})}
        scope.relied_on = evidence_scope(world, row).relied_on
    for attempt in range(_TRIES):
        newest = [f"({evidence.dated_by}) >= today"] if evidence.dated_by and attempt % 2 else []
        texts = []
        for _ in range(evidence.count):
            if (facts := sample_facts(workflow, evidence, scope, rng, lasting=lasting, also=newest)) is not None:
                texts.append(f"{write_document(evidence.document, facts)}Serial number {rng.randrange(10**6)}\n")
        if not review(workflow, evidence, [text_row(workflow, text, now) for text in texts], scope).reasons:
            return texts
    return None


def evidence_goals(workflow: Workflow, evidence: Evidence, lasting: int = 0) -> list[Goal]:
    """Each check in order, then that it is still valid, then that it is not dated in the future."""
    texts = [check.that.text for check in evidence.checks]
    if last := evidence.valid_until:
        texts.append(f"({last}) >= {'today' if last.type.name == 'date' else 'now'} + days({lasting})")
    if evidence.dated_by:
        texts.append(f"({evidence.dated_by}) <= today")
    return [evidence_goal(workflow, evidence, text) for text in texts]


def evidence_goal(workflow: Workflow, evidence: Evidence, text: str) -> Goal:
    """An expression that can read whatever the condition's checks can."""
    condition = condition_needing(workflow, evidence) if workflow.per else None
    return goal(workflow, text, evidence.document, per=condition.per if condition else None)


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
    goals = [*evidence_goals(workflow, evidence, lasting), *(evidence_goal(workflow, evidence, text) for text in also)]
    for _ in range(2):
        facts = _first_facts(evidence, scope, rng, draw)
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
    """Moves a made-up number near its limit: a site approved for 900 kW would report 810, and not 12."""
    held = slot.get(scope)
    limit = max(filter(None, candidates(slot, goals, scope)), key=abs, default=0)
    if held is None or abs(held) >= abs(limit) / 2:
        return
    slot.put(scope, round(limit * (0.98 - held % 24 / 100)))  # What was drawn says how near.
    if any(each.distance(scope) for each in goals):
        slot.put(scope, held)


def _first_facts(evidence: Evidence, scope: Scope, rng: Random, draw: Draw) -> dict[str, Any]:
    """A fact with the name of a case field starts out as that field."""
    facts = {}
    for name, declared in evidence.document.fields.items():
        facts[name] = draw(name, declared, scope.now, rng)
        if scope.case and name not in ("id", "status") and scope.case.get(name) is not None:
            with contextlib.suppress(ValueError):
                facts[name] = declared.read(scope.case[name])
        if declared.of:  # It is written on one line, which is read as one item.
            facts[name] = facts[name][:1]
    return facts


def write_fact(declared: Type, stored: Any) -> str:
    if declared.of and stored:
        return ", ".join(write_fact(declared.of, each) for each in stored)
    if isinstance(stored, bool):
        return "Yes" if stored else "No"
    if isinstance(stored, int | float):
        return f"{exact(stored):f} {declared.unit}".rstrip()
    return "____" if stored in (None, []) else " ".join(stored.split())


def write_document(kind: DocumentKind, facts: Mapping[str, Any]) -> str:
    lines = (f"{kind.labels[name][0]}: {write_fact(kind.fields[name], value)}\n" for name, value in facts.items())
    return f"{kind.titles[0]}\n{''.join(lines)}"
