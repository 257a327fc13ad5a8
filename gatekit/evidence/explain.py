"""Why a fact is missing, and what each check compared. For people: no verdict is reached here."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from gatekit.evidence.checks import WITHDRAWN, DocumentReview, result_of
from gatekit.evidence.facts import Reading
from gatekit.evidence.finder.find import describe
from gatekit.model.expressions import Expression, Scope, Vocabulary, compile_expression
from gatekit.model.expressions.scope import Names
from gatekit.model.problems import listed, quote
from gatekit.model.workflow import Evidence, Workflow

_NAMES = ("doc", "case", "today", "now", "unit", "evidence", "clocks")


class Outcome(NamedTuple):
    check: str
    values: list[tuple[str, str]]
    reason: str | None


def source_of(reading: Reading, field: str) -> str:
    """Where a fact was read, who attested it, or why it is missing."""
    if by := reading.attested.get(field):
        return f"attested by {by}" if reading.facts[field] is not None else f"{by} attested that it is not given"
    if reading.facts[field] is None:
        return reading.missing.get(field, "it was not looked for")
    place = reading.places.get(field)
    return f"{describe(place)}: {quote(place['quote'])}" if place else "the scenario says so"


def standing_of(evidence: Evidence, reviewed: DocumentReview) -> str:
    """What its reason codes leave out: that it was withdrawn, or that it is unread and who can put that right."""
    if withdrawn := reviewed.document.get("withdrawn"):
        return f"was withdrawn by {withdrawn['by']}: {quote(withdrawn['note'])}"
    if not reviewed.reading.unread or reviewed.reading.kind:
        return ""
    roles = listed(sorted(evidence.document.attested_by), "or")
    return "is unread" + (f", but the {roles} can record what it says with attest" if roles else "")


def names_in_checks(workflow: Workflow, evidence: Evidence, kind: str) -> Names:
    """To compile a part of one of the checks of a kind of condition."""
    vocabulary = Vocabulary(workflow.calendar, workflow.roles, workflow.tables, {}, clocks=dict(workflow.clocks))
    return vocabulary.names(
        case=True,
        doc=evidence.document.fields,
        condition=True,
        unit=workflow.case.fields[workflow.per[kind]].of if kind in workflow.per else None,
        evidence={kind: each.evidence.document.fields for kind, each in workflow.conditions.items() if each.evidence},
    )


def outcomes(workflow: Workflow, evidence: Evidence, reviewed: DocumentReview, scope: Scope) -> Iterator[Outcome]:
    """For a document of the right kind: the declared checks, and then those on its dates."""
    scope = replace(scope, doc=reviewed.reading.facts)
    kinds = (kind for kind, each in workflow.conditions.items() if each.evidence is evidence)
    names = names_in_checks(workflow, evidence, (scope.condition or {}).get("like") or next(kinds, ""))

    def outcome(check: str, expression: Expression, terms: list[str]) -> Outcome:
        values = [
            (term, shown_value(workflow, compile_expression(term, names), scope)) for term in dict.fromkeys(terms)
        ]
        return Outcome(check, values, next((f.reason for f in reviewed.failures if f.expression is expression), None))

    for check in evidence.checks:
        yield outcome(check.that.text, check.that, list(_terms(check.that.tree)))
    if last := evidence.valid_until:
        yield outcome("has not expired", last, [last.text, "now" if last.type.name == "datetime" else "today"])
    if WITHDRAWN in reviewed.failures:
        yield Outcome("has not been withdrawn", [], WITHDRAWN.reason)
    if dated := evidence.dated_by:
        yield outcome("is not future-dated or superseded", dated, [dated.text, "today"])


def tables_lacking_a_row(
    workflow: Workflow, evidence: Evidence, kind: str, reviewed: DocumentReview, scope: Scope
) -> Iterator[str]:
    """The workflow's own tables in which a check whose result is unknown found no row."""
    scope = replace(scope, doc=reviewed.reading.facts)
    for that in (each.expression for each in reviewed.failures if each.reason != "incomplete_evidence"):
        if that is None or result_of(that, scope) is not None:
            continue
        for node in ast.walk(that.tree):
            match node:
                case ast.Subscript(ast.Name(table)) | ast.Call(ast.Name("latest"), [ast.Name(table)]) if (
                    table in evidence.own_tables
                ):
                    row_id = compile_expression(f"{ast.unparse(node)}.id", names_in_checks(workflow, evidence, kind))
                    if row_id.run(scope) is None:
                        yield table


def _terms(node: ast.expr) -> Iterator[str]:
    """The values that a check compares, except those that it spells out itself."""
    match node:
        case ast.BoolOp(_, parts) | ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
            yield from (term for part in parts for term in _terms(part))
        case ast.Compare(first, _, rest):
            yield from (term for part in (first, *rest) for term in _terms(part))
        case ast.UnaryOp(ast.Not(), inner) | ast.Call(ast.Name("present"), [inner]):
            yield from _terms(inner)
        case ast.Name("today" | "now"):
            yield ast.unparse(node)
        case _ if reads_anything(node):
            yield ast.unparse(node)


def reads_anything(node: ast.expr) -> bool:
    """False for a value that a check spells out itself."""
    return any(getattr(part, "id", "") in _NAMES for part in ast.walk(node))


def shown_value(workflow: Workflow, term: Expression, scope: Scope) -> str:
    match value := term.run(scope):
        case datetime():
            return workflow.calendar.stamp(value.replace(microsecond=0))
        case date():
            return value.isoformat()
        case timedelta():
            return f"{value / timedelta(hours=1):g} hours" if value % timedelta(1) else f"{value.days} days"
        case float() if len(short := f"{value:.6g}") + 6 < len(repr(value)) and "e" not in short:
            return f"about {term.type.show(float(short))}"  # A sum such as 71 / 6.
    return term.type.show(value)
