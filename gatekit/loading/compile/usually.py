"""Compiles `usually`: how values relate, for the generator alone."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace

from gatekit.loading.compile.context import Context, predicate
from gatekit.loading.source import Place
from gatekit.model.expressions import Names
from gatekit.model.workflow import Condition, Relation


def compile_usually(context: Context, conditions: Mapping[str, Condition]) -> tuple[Relation, ...]:
    # A copy, since what is no part of the digest must add no index to a database.
    vocabulary = replace(context.vocabulary, indexes={}, call_indexes={})
    facts = {kind: each.evidence.document.fields for kind, each in conditions.items() if each.evidence}
    found = [*_relations(context.top / "case", context.spec.case.usually, None, vocabulary.names(case=True))]
    for kind, spec in context.spec.conditions.items():
        if spec.evidence and kind in facts:
            unit = context.unit_type([kind])
            names = vocabulary.names(case=True, doc=facts[kind], condition=True, unit=unit, evidence=facts)
            found += _relations(context.top / "conditions" / kind / "evidence", spec.evidence.usually, kind, names)
    return tuple(found)


def _relations(owner: Place, texts: list[str], kind: str | None, names: Names) -> Iterator[Relation]:
    record = "doc" if kind else "case"
    for n, text in enumerate(texts):
        place = owner / "usually" / n
        if not (that := predicate(place, text, names)):
            continue
        if that.lookups or that.clocks:
            place.report("'usually' cannot read a table or a clock", "Relate the case's fields and documents' facts.")
        elif not that.fields_of(record) - (set() if kind else {"id", "status", "since"}):
            place.report(f"{that} reads no {record} field that can be chosen", f"Say how some {record}.FIELD relates.")
        else:
            yield Relation(kind, that, place.line)
