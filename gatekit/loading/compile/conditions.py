"""Compiles conditions, their evidence, and the actions that they gate."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from gatekit.loading.compile.context import Context, expression, predicate
from gatekit.loading.compile.lifecycles import check_settles
from gatekit.loading.compile.patterns import compile_pattern
from gatekit.loading.compile.requirements import compile_group
from gatekit.loading.source import Place
from gatekit.loading.workflow_schema import EvidenceSpec, WorkSpec
from gatekit.model.expressions import Expression, Names
from gatekit.model.lifecycles import NOT_APPLICABLE, Cause, Lifecycle
from gatekit.model.requirements import Group
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.workflow import Action, Condition, DocumentKind, Evidence, EvidenceCheck, Work

_UNIT_TYPES = ("text", "reference", "integer")


def compile_condition(
    context: Context, kind: str, lifecycle: Lifecycle, documents: Mapping[str, DocumentKind]
) -> Condition:
    place, spec = context.top / "conditions" / kind, context.spec.conditions[kind]
    decided_by = context.roles(place / "decided_by", spec.decided_by)
    waived_by = context.roles(place / "waived_by", spec.waived_by)
    names = context.vocabulary.names(case=True, condition=True, unit=context.unit_type([kind]))
    applies_if = predicate(place / "applies_if", spec.applies_if, names)
    evidence = _evidence(context, place / "evidence", spec.evidence, documents, names) if spec.evidence else None
    expressions = [*filter(None, [applies_if]), *(evidence.expressions if evidence else [])]
    reads = frozenset().union(*(each.fields_of("case", "cases") for each in expressions)) - {"id", "status"}
    possible = {
        Cause.EVIDENCE_EXPIRES: evidence and evidence.valid_until,
        Cause.EVIDENCE_FAILS: evidence,
        Cause.CASE_AMENDED: reads,
        Cause.DOES_NOT_APPLY: applies_if,
        Cause.APPLIES: applies_if or _can_be_lifted(lifecycle),
    }
    lifecycle = lifecycle.of_kind(
        kind, ruled_out=[cause for cause, can in possible.items() if not can], has_after=bool(spec.after)
    )
    check_settles(context, lifecycle)
    return Condition(
        kind=kind,
        title=spec.title or kind,
        decided_by=decided_by,
        waived_by=waived_by,
        by_call=lifecycle.by_call(decided_by, waived_by),
        lifecycle=lifecycle,
        four_eyes=spec.four_eyes,
        applies_if=applies_if,
        after=compile_group(context, place / "after", spec.after),
        evidence=evidence,
        reads=reads,
        per=_per(context, place / "per", spec.per),
        clocks=tuple(clock for clock in context.vocabulary.clocks.values() if kind in (clock.kinds or ())),
    )


def _per(context: Context, place: Place, name: str | None) -> str | None:
    fields = context.vocabulary.tables["cases"].fields
    if name is None or not place.known("case field", name, context.spec.case.fields) or name not in fields:
        return None
    of = fields[name].of
    if of is None or of.name not in _UNIT_TYPES or fields[name].optional:
        cause = f"'per' needs a required list of text, references or integers, and {name} is not one"
        place.report(cause, "Declare it as {type: list, of: text}.")
        return None
    return name


def _can_be_lifted(lifecycle: Lifecycle) -> bool:
    """Whether an extension leads to not_applicable."""
    return any(move.dest == NOT_APPLICABLE and move.cause in (None, Cause.WHEN) for move in lifecycle.moves)


def compile_added_condition(context: Context, lifecycle: Lifecycle, decided_by: frozenset[str]) -> Condition:
    possible = {Cause.WHEN, Cause.APPLIES} if _can_be_lifted(lifecycle) else {Cause.WHEN}
    lifecycle = lifecycle.of_kind(None, ruled_out=set(Cause) - possible)
    check_settles(context, lifecycle)
    return Condition(None, "", decided_by, decided_by, lifecycle.by_call(decided_by, decided_by), lifecycle)


def compile_likeness(added: Condition, like: Condition, lifecycle: Lifecycle) -> Condition:
    """An added condition that takes a kind's evidence, roles and four-eyes rule, but not its moves or clocks."""
    causes = {move.cause for move in added.lifecycle.moves}
    causes |= {move.cause for move in like.lifecycle.moves} - {Cause.APPLIES, Cause.DOES_NOT_APPLY, Cause.WHEN}
    lifecycle = lifecycle.of_kind(None, ruled_out=[cause for cause in Cause if cause not in causes])
    by_call = lifecycle.by_call(like.decided_by, like.waived_by)
    return replace(like, kind=None, by_call=by_call, lifecycle=lifecycle, applies_if=None, after=Group(), clocks=())


def _evidence(
    context: Context, place: Place, spec: EvidenceSpec, documents: Mapping[str, DocumentKind], outer: Names
) -> Evidence | None:
    reasons = context.vocabulary.tables["conditions"].fields["reason"].one_of
    for n, check in enumerate(spec.checks):
        (place / "checks" / n / "reason").known("reason code", check.reason, reasons)
    if not (place / "document").known("kind of document", spec.document, documents):
        return None
    document = documents[spec.document]
    names = replace(outer, records={**outer.records, "doc": document.fields})
    in_checks = replace(names, evidence=context.evidence_fields)
    checks = [
        EvidenceCheck(that, check.reason)
        for n, check in enumerate(spec.checks)
        if (that := predicate(place / "checks" / n / "that", check.that, in_checks))
    ]
    document.unit_facts.update(test.fact for check in checks for test in check.that.unit_tests if test.fact)
    dated_by = _moment(place / "dated_by", spec.dated_by, names)
    valid_until = _moment(place / "valid_until", spec.valid_until, names)
    if spec.latest and spec.dated_by:
        (place / "latest").report("'latest' is for documents with no date", "Remove it, or remove 'dated_by'.")
    return Evidence(document, spec.count, dated_by, valid_until, tuple(checks), spec.latest)


def _moment(place: Place, text: str | None, names: Names) -> Expression | None:
    compiled = expression(place, text, names)
    if compiled and not compiled.type.is_date:
        advice = "Start from a date field, as in doc.issued_on + days(90)."
        place.report(f"type error: {compiled} ({compiled.type}) is not a date", advice)
    return compiled


def compile_action(context: Context, kind: str, lifecycle: Lifecycle) -> Action:
    place, spec = context.top / "actions" / kind, context.spec.actions[kind]
    if kind in context.spec.conditions:
        place.report(f"{kind!r} is both a condition and an action", "Rename one.")
    released_by = context.roles(place / "released_by", spec.released_by)
    per = _per(context, place / "per", spec.per)
    work = (_work(context, place / "work" / n, kind, each) for n, each in enumerate(spec.work))
    return Action(
        kind=kind,
        title=spec.title or kind,
        requires=compile_group(context, place / "requires", spec.requires),
        released_by=released_by,
        work=tuple(filter(None, work)),
        per=per,
        by_call=lifecycle.by_call(released_by),
        lifecycle=lifecycle,
    )


def _work(context: Context, place: Place, action: str, spec: WorkSpec) -> Work | None:
    own = {name: table for name, table in context.vocabulary.tables.items() if name not in BUILT_IN_TABLES}
    if not (place / "table").known("table", spec.table, own):
        return None
    table = own[spec.table]
    case_id = table.fields.get("case_id")
    if (case_id is None or case_id.name != "case" or case_id.optional) and "case_id" not in place.source.dropped:
        advice = f"Give {table.name} the required field 'case_id: case'."
        (place / "table").report(f"a row of {table.name} does not say whose gate it is behind", advice)
    if table.work is False:
        (place / "table").report(f"{table.name} says 'work: false', but is named as work", "Remove one.")
    if spec.at:
        dates = [name for name, declared in table.fields.items() if declared.is_date]
        (place / "at").known("date field", spec.at, dates)
    if spec.unit and not context.spec.actions[action].per:
        (place / "unit").report(f"{action} has no units", "Give it 'per', or remove 'unit'.")
    elif spec.unit:
        units = [name for name, declared in table.own_fields.items() if declared.name in _UNIT_TYPES]
        (place / "unit").known("field that can hold a unit", spec.unit, units)
    elif context.spec.actions[action].per:
        place.report(
            f"a row of {table.name} does not say which unit's gate it is behind", "Give the work 'unit: FIELD'."
        )
    where, unless = (
        compile_pattern(place / key, each, table.fields)
        for key, each in (("where", spec.where), ("except", spec.except_))
    )
    by_case = context.vocabulary.index(table.name, ["case_id"]) if spec.unit and case_id else None
    return Work(action, table.name, where, unless, spec.at, spec.unit, by_case)
