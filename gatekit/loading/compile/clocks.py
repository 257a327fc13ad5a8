"""Compiles a workflow's clocks."""

from __future__ import annotations

import ast

from gatekit.loading.compile.context import Context, expression
from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import ClockSpec
from gatekit.model.clocks import Clock
from gatekit.model.expressions import Expression, Names
from gatekit.model.expressions.lengths import HOURS, LENGTHS
from gatekit.model.expressions.turns import reads_clock
from gatekit.model.tables import BUILT_IN_TABLES


def compile_clocks(context: Context) -> None:
    """Adds each to the vocabulary, in order. So one may start from an earlier one's dates, and none from its own."""
    for name, spec in context.spec.clocks.items():
        context.vocabulary.clocks[name] = _clock(context, context.top / "clocks" / name, name, spec)


def _clock(context: Context, place: Place, name: str, spec: ClockSpec) -> Clock:
    vocabulary, kinds = context.vocabulary, None
    if spec.of != ["case"]:
        kinds = frozenset((place / "of").all_known("condition", spec.of, context.spec.conditions))
    what = "case" if kinds is None else "condition"
    statuses = vocabulary.tables[f"{what}s"].fields["status"].one_of
    runs_in = (place / "runs_in").all_known(f"{what} status", spec.runs_in, statuses)
    paused_in = (place / "paused_in").all_known(f"{what} status", spec.paused_in, statuses)
    for n, status in enumerate(spec.paused_in):
        if status in runs_in:
            (place / "paused_in" / n).report(f"{status!r} is in both runs_in and paused_in", "Keep it in one.")
    row = None if kinds is None else {field: vocabulary.tables["conditions"].fields[field] for field in ("id", "kind")}
    names = vocabulary.names(case=True, row=row, condition=kinds is not None, unit=context.unit_type(kinds or ()))
    allow, start = _steady(place / "allow", spec.allow, names), _steady(place / "from", spec.from_, names)
    if allow and (allow.type.name not in LENGTHS or allow.type is HOURS):
        advice = "Write days(n), working_days(n), weeks(n), months(n) or years(n)."
        (place / "allow").report(f"type error: {allow} ({allow.type}) is not a length of time in days or more", advice)
    match allow.tree if allow else None:
        case ast.Call(_, [ast.UnaryOp(ast.USub(), ast.Constant())]):
            (place / "allow").report(f"{allow} is overdue before it starts", "Leave out the minus sign.")
    if start and not start.type.is_date:
        (place / "from").report(f"type error: {start} ({start.type}) is not a date", "Name a date field of the case.")
    # A fault has been reported, so the stand-in never runs. It spares the clock's readers a second fault.
    allow = allow or expression(place, "days(0)", names)
    assert allow is not None
    return Clock(name, kinds, frozenset(runs_in), frozenset(paused_in), allow, start, vocabulary.calendar)


def _steady(place: Place, text: str | None, names: Names) -> Expression | None:
    compiled = expression(place, text, names)
    if compiled and (
        reads_clock(compiled.tree)
        or compiled.turns
        or any(lookup.table in BUILT_IN_TABLES for lookup in compiled.lookups)
        or "status" in compiled.fields_of("case")
    ):
        cause = "a clock's dates cannot depend on the time now, on a status or on a built-in table"
        place.report(
            cause,
            "Use the case's fields, the workflow's own tables, or the dates of a clock declared above this one.",
        )
    return compiled
