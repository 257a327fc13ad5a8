"""What the checks say about the documents that a condition might rest on. The verdicts are the gate's own."""

from __future__ import annotations

from dataclasses import dataclass

from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope, review_cited
from gatekit.evidence.explain import Outcome, outcomes, source_of
from gatekit.evidence.facts import Reading, reading_of
from gatekit.evidence.series import SeriesRead
from gatekit.live.standing import Json
from gatekit.model.tables import Record
from gatekit.model.units import find_unit
from gatekit.report.documents import attesters

_INBOX_EXAMINED = 100
_OTHERS_OFFERED = 30


@dataclass(frozen=True)
class Fact:
    name: str
    value: str | None
    source: str


@dataclass(frozen=True)
class CheckedDocument:
    """One document, as one condition sees it."""

    row: Record
    reasons: list[str]
    checks: list[Outcome]
    facts: list[Fact]
    failed: set[str]
    """The fields that a failed check reads."""
    attesters: dict[str, list[str]]
    """For each value that the checks compare, who attested the facts in it."""


@dataclass(frozen=True)
class CitableDocuments:
    likely: list[CheckedDocument]
    """Those that are cited, the case's own of the right kind, and any in the inbox that passes."""
    others: list[Record]
    ticked: list[str]
    reasons: list[str]
    """What the checks say of the ticked ones together."""


def facts_in(reading: Reading) -> list[Fact]:
    return [
        Fact(name, None if (fact := reading.facts[name]) is None else declared.show(fact), source_of(reading, name))
        for name, declared in (reading.kind.fields.items() if reading.kind else ())
    ]


def check_document(view: Draft, condition: Record, document: Record, read: SeriesRead | None = None) -> CheckedDocument:
    evidence = view.workflow.condition_of(condition).evidence
    review = review_cited(view, condition, [document["id"]], read)
    if evidence is None or review is None:
        return CheckedDocument(document, [], [], [], set(), {})
    reviewed, scope = review.documents[0], evidence_scope(view, condition)
    is_its_kind = reviewed.reading.kind is evidence.document
    checks = list(outcomes(view.workflow, evidence, reviewed, scope)) if is_its_kind else []
    failed = {name for each in reviewed.failures if each.expression for name in each.expression.fields_of("doc")}
    terms = {term for check in checks for term, _ in check.values}
    by_term = {term: attesters(view, condition, reviewed.reading, term) for term in terms}
    return CheckedDocument(document, reviewed.reasons, checks, facts_in(reviewed.reading), failed, by_term)


def is_about_another_unit(view: Draft, condition: Record, reading: Reading) -> bool:
    """Whether a document names some of the case's units, and not the condition's. It only sorts what a page offers."""
    field = view.workflow.condition_of(condition).per
    named = units_named(view, condition["case_id"], field, reading) if field and "unit" in condition else []
    return bool(named) and condition["unit"] not in named


def units_named(view: Draft, case_id: str, field: str, reading: Reading) -> list[str]:
    """Those of a case's units that a document gives in the facts which checks compare with `unit`."""
    facts = [reading.facts[name] for name in sorted(reading.kind.unit_facts)] if reading.kind else []
    given = [each for fact in facts for each in (fact if isinstance(fact, list | tuple) else [fact])]
    case = view.case_file(case_id).case
    return [*dict.fromkeys(unit for each in given if (unit := find_unit(view.workflow, case, field, each)))]


def documents_near(view: Draft, case: Json) -> list[Record]:
    """The documents at hand: the case's own and then the inbox's, newest first."""
    named = [*reversed(case["documents"]), *reversed(case["inbox"][-_INBOX_EXAMINED:])]
    return [row for each in named if (row := view.get("documents", each["id"]))]


def citable_documents(view: Draft, condition: Record, near: list[Record]) -> CitableDocuments:
    evidence, cited = view.workflow.condition_of(condition).evidence, list(condition["evidence"])
    rows = {row["id"]: row for row in near if "withdrawn" not in row}
    rows |= {each: row for each in cited if (row := view.get("documents", each))}

    def could_serve(reading: Reading) -> bool:
        return bool(evidence and reading.kind is evidence.document) and not is_about_another_unit(
            view, condition, reading
        )

    read = SeriesRead()
    examined = [
        check_document(view, condition, row, read)
        for row in rows.values()
        if row["id"] in cited or (evidence and could_serve(reading_of(view.workflow, row)))
    ]
    likely = [each for each in examined if each.row["id"] in cited or each.row["case_id"] or not each.reasons]
    shown = {each.row["id"] for each in likely}
    others = [row for row in rows.values() if row["id"] not in shown][:_OTHERS_OFFERED]
    ticked = cited
    if evidence and condition["status"] not in view.workflow.cleared:
        passing = [each.row["id"] for each in likely if not each.reasons]
        ticked = passing[: evidence.count] or [each.row["id"] for each in likely if "withdrawn" not in each.row][:1]
    review = review_cited(view, condition, ticked) if ticked else None
    return CitableDocuments(likely, others, ticked, review.reasons if review else [])
