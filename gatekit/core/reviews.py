"""Asks a condition's checks about documents, in the world as a draft has it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime

from gatekit.core.draft import Draft
from gatekit.core.rows import Row
from gatekit.core.sight import shown_documents
from gatekit.evidence.checks import DocumentReview, Review, review
from gatekit.evidence.facts import Reading, reading_of
from gatekit.evidence.series import SeriesRead
from gatekit.model.expressions import Scope
from gatekit.model.lifecycles import EXPIRED, SATISFIED
from gatekit.model.tables import IMPORTED_MARK, Record, is_imported
from gatekit.model.units import row_key, rows_of
from gatekit.model.workflow import Workflow


def review_cited(view: Draft, condition: Record, cited: Sequence[str], read: SeriesRead | None = None) -> Review | None:
    """What a condition's checks say about some documents. None if it asks for no evidence."""
    evidence = view.workflow.condition_of(condition).evidence
    if evidence is None:
        return None
    case = view.case_file(condition["case_id"]).case
    kept = {} if evidence.reads_other_rows else view.reviews
    # A row never changes, so one that is kept with the review is known by its identity.
    if (key := (condition["id"], id(case), *cited)) not in kept:
        documents = [document for document_id in cited if (document := view.get("documents", document_id))]
        kept[key] = (case, review(view.workflow, evidence, documents, evidence_scope(view, condition), read))
    return kept[key][1]


def evidence_scope(view: Draft, condition: Record) -> Scope:
    """All that a condition's checks can read, apart from the document."""
    evidence = view.workflow.condition_of(condition).evidence
    kinds = evidence.relies_on if evidence else ()
    relied_on = {kind: _facts_relied_on(view, condition, kind) for kind in kinds} if kinds else None
    return Scope(view, view.now, view.case_file(condition["case_id"]).case, condition=condition, relied_on=relied_on)


def to_put_right(reviews: Iterable[DocumentReview]) -> DocumentReview | None:
    """Given newest first, the one that a referral is about. One that was merely replaced comes last."""
    failing = (each for each in reviews if each.failures)
    return min(failing, key=lambda each: each.reasons == ["superseded_evidence"], default=None)


def _rows_relied_on(view: Draft, condition: Record, kind: str) -> list[Row]:
    """Of the condition's own unit, or else of every unit."""
    workflow, file = view.workflow, view.case_file(condition["case_id"])
    if "unit" in condition and workflow.per.get(kind) == workflow.condition_of(condition).per:
        return [row for row in [file.conditions.get(row_key(kind, condition["unit"]))] if row]
    return [file.row(*each) for each in rows_of(workflow, file.case, [kind])]


def relies_on_hidden(view: Draft, condition: Record, kinds: Iterable[str]) -> bool:
    """Whether the evidence of these other conditions has a document whose facts may not be shown."""
    cited = [each for kind in kinds for row in _rows_relied_on(view, condition, kind) for each in row["evidence"]]
    return shown_documents(view, cited) != cited


def readings_relied_on(view: Draft, condition: Record, kind: str) -> list[Reading]:
    """Empty until each row that it relies on is satisfied."""
    workflow, rows = view.workflow, _rows_relied_on(view, condition, kind)
    if any(row["status"] != SATISFIED for row in rows):
        return []
    evidence = workflow.conditions[kind].evidence
    documents = (view.get("documents", cited) for row in rows for cited in row["evidence"])
    readings = [reading_of(workflow, document) for document in documents if document]
    # Through an unenforced rule, a condition can be satisfied on a document of any kind.
    return readings if all(evidence and each.kind is evidence.document for each in readings) else []


def _facts_relied_on(view: Draft, condition: Record, kind: str) -> list[Record]:
    return [each.facts for each in readings_relied_on(view, condition, kind)]


def evidence_ends(view: Draft, condition: Record) -> datetime | None:
    """The first instant at which a satisfied condition's evidence has expired. None if it never does."""
    return _ends(view, condition) if condition["status"] == SATISFIED else None


def evidence_ended(view: Draft, condition: Record) -> datetime | None:
    """The first instant at which an expired condition's evidence had expired, if that is known."""
    ends = _ends(view, condition) if condition["status"] == EXPIRED else None
    return ends if ends and ends <= view.now else None


def _ends(view: Draft, condition: Record) -> datetime | None:
    if IMPORTED_MARK in condition and is_imported(condition):
        ends, evidence = condition[IMPORTED_MARK].get("ends"), view.workflow.condition_of(condition).evidence
        return datetime.fromisoformat(ends) if ends and evidence and evidence.valid_until else None
    reviewed = review_cited(view, condition, condition["evidence"])
    return min((each.ends for each in reviewed.documents if each.ends), default=None) if reviewed else None


def renewal_reopens(workflow: Workflow, condition: Record) -> bool:
    """Whether a newer document would reopen a satisfied condition, even one that passes every check."""
    evidence = workflow.condition_of(condition).evidence
    return bool(condition["status"] == SATISFIED and evidence and evidence.can_be_superseded and condition["evidence"])
