"""What the checks say about the documents that a condition might rest on. The verdicts are the gate's own."""

from __future__ import annotations

from dataclasses import dataclass

from gatekit.core import sight
from gatekit.core.draft import Draft
from gatekit.core.reviews import review_cited, to_put_right
from gatekit.evidence.explain import source_of
from gatekit.evidence.facts import Reading, reading_of
from gatekit.evidence.series import SeriesRead
from gatekit.live.standing import Json
from gatekit.model.tables import Record
from gatekit.model.units import find_unit
from gatekit.report.documents import attesters
from gatekit.wording.check_words import WordedCheck, worded_checks

_INBOX_EXAMINED = 100
"""Limit on the inbox documents that a case's page considers. The newest are considered."""
_OTHERS_OFFERED = 30
_CHECKED = 6
"""Limit on the recent documents whose checks the board shows beside a condition. Those that the condition cites, or
that a decision starts with, are shown too. The others are listed, and each one's page has its checks."""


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
    checks: list[tuple[WordedCheck, list[str]]]
    """Each with who attested the facts that it compares."""
    facts: list[Fact]
    failed: set[str]
    """The fields that a failed check reads."""

    @property
    def failures(self) -> list[WordedCheck]:
        return [check for check, _ in self.checks if check.reason]

    @property
    def awaits_other_evidence(self) -> bool:
        """Whether it fails only because the document that it is compared with has not been accepted yet."""
        return (
            self.reasons == ["incomplete_evidence"]
            and all(check.expression and check.expression.relies_on for check in self.failures)
            and not any(fact.value is None and fact.name in self.failed for fact in self.facts)
        )


@dataclass(frozen=True)
class CitableDocuments:
    needs_evidence: bool
    likely: list[CheckedDocument]
    """Newest first: those that are cited, those that pass, and the case's newest of the right kind."""
    others: list[Record]
    verdicts: dict[str, bool]
    """Whether each document of the right kind passes."""
    passing: list[str]
    """As many as the condition needs, if so many pass."""
    are_enough: bool
    failing: CheckedDocument | None
    """The one that a referral would be about."""


def facts_in(reading: Reading) -> list[Fact]:
    return [
        Fact(name, None if (fact := reading.facts[name]) is None else declared.show(fact), source_of(reading, name))
        for name, declared in (reading.kind.fields.items() if reading.kind else ())
    ]


def check_document(view: Draft, condition: Record, document: Record, read: SeriesRead | None = None) -> CheckedDocument:
    if (reviewed := review_cited(view, condition, [document["id"]], read)) is None:
        return CheckedDocument(document, [], [], [], set())
    (own,) = reviewed.documents
    failed = {name for each in own.failures if each.expression for name in each.expression.fields_of("doc")}
    checks = [
        (check, attesters(view, condition, own.reading, check.expression.text) if check.expression else [])
        for check in worded_checks(view, condition, own)
    ]
    return CheckedDocument(document, own.reasons, checks, facts_in(own.reading), failed)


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
    """Every document of the right kind is reviewed, but only a few have their checks put in words."""
    workflow, cited, read = view.workflow, list(condition["evidence"]), SeriesRead()
    evidence = workflow.condition_of(condition).evidence
    rows = {row["id"]: row for row in near if "withdrawn" not in row}
    reviews = {
        row_id: review.documents[0]
        for row_id, row in rows.items()
        if evidence
        and (reading := reading_of(workflow, row)).kind is evidence.document
        and not is_about_another_unit(view, condition, reading)
        and (review := review_cited(view, condition, [row_id], read))
    }
    different: dict[str, str] = {}
    for row_id in (row_id for row_id, each in reviews.items() if not each.failures):
        different.setdefault(reviews[row_id].reading.fingerprint, row_id)
    passing = [*different.values()][: evidence.count if evidence else 0]
    own = [row_id for row_id in reviews if rows[row_id]["case_id"]]
    worst = to_put_right(each for row_id, each in reviews.items() if rows[row_id]["case_id"] or row_id in cited)
    failing = [worst.document["id"]] if worst else []
    rows |= {each: row for each in cited if (row := sight.shown(view, "documents", each))}
    shown = {*cited, *passing, *failing, *own[:_CHECKED]}
    checked = {row_id: check_document(view, condition, row, read) for row_id, row in rows.items() if row_id in shown}
    rest = [row_id for row_id in rows if row_id not in shown]
    others = dict.fromkeys([*(row_id for row_id in own if row_id not in shown), *rest[:_OTHERS_OFFERED]])
    together = review_cited(view, condition, passing, read) if passing else None
    return CitableDocuments(
        needs_evidence=evidence is not None,
        likely=[*checked.values()],
        others=[rows[row_id] for row_id in others],
        verdicts={row_id: not each.failures for row_id, each in reviews.items()},
        passing=passing,
        are_enough=together is not None and not together.reasons,
        failing=checked[failing[0]] if failing else None,
    )
