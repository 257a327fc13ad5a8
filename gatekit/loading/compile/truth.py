"""Compiles what a scenario says that a document really gives."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from gatekit.loading.scenario_schema import QuoteSpec, TruthSpec
from gatekit.loading.source import Place
from gatekit.model.values import read_fields
from gatekit.model.workflow import Workflow


def compile_truth(place: Place, spec: TruthSpec, workflow: Workflow, ids: Collection[str]) -> dict[str, Any]:
    """`{kind, facts, quotes, withdrawn?}`, in which each quotation is `{document, text}`. `ids` are the documents'."""
    facts = read_facts(place, spec.kind, spec.facts, workflow, needs_kind=bool(spec.quotes or spec.withdrawn))
    if spec.kind is None or spec.kind not in workflow.documents:
        return {"kind": None, "facts": {}, "quotes": {}}
    fields = workflow.documents[spec.kind].fields
    truth: dict[str, Any] = {"kind": spec.kind, "facts": dict.fromkeys(fields) | facts, "quotes": {}}
    for name, written in spec.quotes.items():
        if (place / "quotes" / name).known("fact", name, fields):
            truth["quotes"][name] = _quotation(place / "quotes" / name, written, ids)
    if spec.withdrawn:
        truth["withdrawn"] = _quotation(place / "withdrawn", spec.withdrawn, ids)
    return truth


def read_facts(
    place: Place, kind: str | None, written: Mapping[str, Any], workflow: Workflow, *, needs_kind: bool = False
) -> dict[str, Any]:
    """The `facts` that are given for a `kind` of document. Any may be left out or empty."""
    facts: dict[str, Any] = {}
    if kind is None and (written or needs_kind):
        place.report("'kind' is missing", "Say which of the workflow's kinds of document it is.")
    if kind and (place / "kind").known("kind of document", kind, workflow.documents):
        fields = {name: replace(each, optional=True) for name, each in workflow.documents[kind].fields.items()}
        for name, value in written.items():
            with (place / "facts" / name).catching():
                facts |= read_fields(fields, {name: value}, "fact", whole=False)
    return facts


def _quotation(place: Place, spec: QuoteSpec, ids: Collection[str]) -> dict[str, str | None]:
    if spec.document:
        (place / "document").known("document", spec.document, ids)
    return {"document": spec.document, "text": spec.text}
