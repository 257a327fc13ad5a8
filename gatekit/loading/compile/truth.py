"""Compiles what a scenario says that a document really gives."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from gatekit.loading.scenario_schema import QuoteSpec, TruthSpec
from gatekit.loading.source import Place
from gatekit.model.values import read_fields
from gatekit.model.workflow import Workflow


def compile_truth(place: Place, spec: TruthSpec, workflow: Workflow, ids: Collection[str]) -> dict[str, Any]:
    """`{kind, facts, quotes, withdrawn?}`, in which each quotation is `{document, text}`. `ids` are the documents'."""
    truth: dict[str, Any] = {"kind": None, "facts": {}, "quotes": {}}
    if spec.kind is None:
        if spec.facts or spec.quotes or spec.withdrawn:
            place.report("'kind' is missing", "Say which of the workflow's kinds of document it is.")
        return truth
    if not (place / "kind").known("kind of document", spec.kind, workflow.documents):
        return truth
    fields = {name: replace(each, optional=True) for name, each in workflow.documents[spec.kind].fields.items()}
    truth |= {"kind": spec.kind, "facts": dict.fromkeys(fields)}
    for name, value in spec.facts.items():
        with (place / "facts" / name).catching():
            truth["facts"] |= read_fields(fields, {name: value}, "fact", whole=False)
    for name, written in spec.quotes.items():
        if (place / "quotes" / name).known("fact", name, fields):
            truth["quotes"][name] = _quotation(place / "quotes" / name, written, ids)
    if spec.withdrawn:
        truth["withdrawn"] = _quotation(place / "withdrawn", spec.withdrawn, ids)
    return truth


def _quotation(place: Place, spec: QuoteSpec, ids: Collection[str]) -> dict[str, str | None]:
    if spec.document:
        (place / "document").known("document", spec.document, ids)
    return {"document": spec.document, "text": spec.text}
