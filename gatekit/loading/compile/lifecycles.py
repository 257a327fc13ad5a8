"""Compiles a workflow's extensions to the case and condition machines."""

from __future__ import annotations

import difflib
import itertools
from collections.abc import Iterator

from gatekit.loading.compile.context import Context, predicate
from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import TransitionSpec, WorkflowSpec
from gatekit.model.dependencies import path_between
from gatekit.model.lifecycles import Cause, Lifecycle, Move
from gatekit.model.problems import Fault, listed


def _transitions(spec: WorkflowSpec, name: str) -> list[TransitionSpec]:
    return {"case": spec.lifecycles.case.transitions, "condition": spec.lifecycles.condition.transitions}.get(name, [])


def statuses_of(spec: WorkflowSpec, name: str) -> list[str]:
    """A new status is declared by a transition that leads to it."""
    added = (status for transition in _transitions(spec, name) for status in transition.to)
    return list(dict.fromkeys([*Lifecycle.define(name).statuses, *added]))


def compile_lifecycle(context: Context, name: str) -> Lifecycle:
    place = context.top / "lifecycles" / name / "transitions"
    transitions = enumerate(_transitions(context.spec, name))
    moves = [move for n, spec in transitions for move in _moves(context, place / n, name, spec)]
    return Lifecycle.define(name, moves, _clears(context) if name == "condition" else ())


def _moves(context: Context, place: Place, name: str, spec: TransitionSpec) -> Iterator[Move]:
    table = context.vocabulary.tables[f"{name}s"].fields
    sources = (place / "from").all_known(f"{name} status", spec.from_, table["status"].one_of)
    by = None if spec.by is None else context.roles(place / "by", spec.by)
    kinds_of_condition = [kind for kind in spec.for_ or context.spec.conditions if kind in context.spec.conditions]
    unit = context.unit_type(kinds_of_condition) if name == "condition" else None
    names = context.vocabulary.names(case=True, row=table, since=True, condition=name == "condition", unit=unit)
    when = predicate(place / "when", spec.when, names)
    _check_spelling(context, place / "to", name, spec.to)
    kinds = None
    if spec.when and spec.by is not None:
        (place / "by").report("a transition with 'when' is never made by a role", "Remove 'by' or 'when'.")
    if spec.for_ is not None and name == "case":
        (place / "for").report("'for' names kinds of condition, and cases have no kinds", "Remove it.")
    elif spec.for_ is not None:
        kinds = frozenset((place / "for").all_known("condition", spec.for_, context.spec.conditions))
    for clock in (context.vocabulary.clocks[each] for each in sorted(when.clocks)) if when else ():
        if kinds and clock.kinds and kinds.isdisjoint(clock.kinds):
            cause = f"no condition that this transition is for has the clock {clock.name!r}"
            (place / "when").report(cause, f"The clock is of {listed(sorted(clock.kinds))}. Change its 'of', or 'for'.")
    if when or not spec.when:
        for source, dest in itertools.product(sources, spec.to):
            yield Move(source, dest, Cause.WHEN if when else None, when, by, kinds)


def _check_spelling(context: Context, place: Place, name: str, statuses: list[str]) -> None:
    """Any word declares a new status, so a slip would make a dead end. One that is used again is meant."""
    built_in = Lifecycle.define(name).statuses
    used = {*context.spec.lifecycles.condition.clears, *(s for t in _transitions(context.spec, name) for s in t.from_)}
    for n, status in enumerate(statuses):
        close = difflib.get_close_matches(status.lower(), built_in, n=1, cutoff=0.85)
        if close and close[0] not in status and status not in used:
            (place / n).report(f"{status!r} would be a new status that leads nowhere", f"Did you mean {close[0]!r}?")


def _clears(context: Context) -> frozenset[str]:
    place = context.top / "lifecycles" / "condition" / "clears"
    built_in = Lifecycle.define("condition").statuses
    added = [status for status in statuses_of(context.spec, "condition") if status not in built_in]
    for n, status in enumerate(context.spec.lifecycles.condition.clears):
        if status in built_in:
            (place / n).report(f"{status!r} is built in, and keeps its meaning", "List only new statuses.")
        elif status not in added:
            (place / n).fault(Fault.unknown("condition status", status, added))
    return frozenset(context.spec.lifecycles.condition.clears)


def check_settles(context: Context, lifecycle: Lifecycle) -> None:
    """Settling runs to a fixed point, so no `when` may lead back to where it started."""
    name, moves = lifecycle.name, [move for move in lifecycle.moves if move.cause]
    # An amendment ends a waiver once, so that move cannot keep a loop going.
    edges = [(move.source, move.dest) for move in moves if move.cause is not Cause.CASE_AMENDED]
    for n, spec in enumerate(_transitions(context.spec, name)):
        for move in moves:
            declared_here = move.when and spec.when and move.source in spec.from_ and move.dest in spec.to
            if declared_here and (back := path_between(edges, move.dest, move.source)):
                (context.top / "lifecycles" / name / "transitions" / n).report(
                    f"transitions that fire by themselves could loop: {' -> '.join([move.source, *back])}",
                    "Lead to a new status, or let a role make one of these moves.",
                )
                return


def compile_before_approval(context: Context, lifecycle: Lifecycle) -> frozenset[str]:
    place, written = (
        context.top / "lifecycles" / "case" / "before_approval",
        context.spec.lifecycles.case.before_approval,
    )
    for n, status in enumerate(written):
        if status in lifecycle.after_approval:
            (place / n).report(f"a case is {status} only once it has been approved", "Remove it.")
    return frozenset(place.all_known("case status", written, lifecycle.statuses))
