"""What a condition's checks say about the documents cited for it."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from gatekit.evidence.facts import Reading, read
from gatekit.spec.expressions import Expression, Scope
from gatekit.spec.tables import Index, Key, Record
from gatekit.spec.workflow import BUILT_IN_REASONS, Evidence, Workflow


@dataclass(frozen=True)
class Failure:
    reason: str
    expression: Expression | None = None
    """The check, `dated_by` or `valid_until` that gave it."""


@dataclass(frozen=True)
class DocumentReview:
    document: Record
    reading: Reading
    failures: tuple[Failure, ...]
    ends: datetime | None = None
    """The first instant at which it has expired."""

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(failure.reason for failure in self.failures))


@dataclass(frozen=True)
class Review:
    documents: tuple[DocumentReview, ...]
    reasons: list[str]
    """Empty when the documents pass."""

    def expired_by(self, instant: datetime) -> bool:
        return any(document.ends and document.ends <= instant for document in self.documents)


@functools.lru_cache(maxsize=64)
def series_index(workflow: Workflow) -> Index:
    """Documents by case and series, to find those that might supersede one."""

    def keys(document: Record) -> list[Key]:
        series = read(workflow, document["text"]).series
        return [(document["case_id"], series)] if series else []

    return Index("documents by case and series", "documents", keys, fixed=True)


def review(workflow: Workflow, evidence: Evidence, documents: Sequence[Record], scope: Scope) -> Review:
    """`scope` has the condition's case, the time, and the world in which to look for later documents."""
    cited = [read(workflow, document["text"]) for document in documents]
    reviews = tuple(_review_one(workflow, evidence, document, cited, scope) for document in documents)
    failures = [failure for each in reviews for failure in each.failures]
    if len({each.reading.fingerprint for each in reviews}) < evidence.count and all(
        each.reading.kind is evidence.document for each in reviews
    ):
        failures.append(Failure("insufficient_evidence"))
    return Review(reviews, _in_order(evidence, failures))


def _in_order(evidence: Evidence, failures: list[Failure]) -> list[str]:
    if not failures:
        return []
    declared = [check.reason for check in evidence.checks if Failure(check.reason, check.that) in failures]
    given = {failure.reason for failure in failures}
    return list(dict.fromkeys([*declared, *(reason for reason in BUILT_IN_REASONS if reason in given)]))


def _review_one(
    workflow: Workflow, evidence: Evidence, document: Record, cited: list[Reading], scope: Scope
) -> DocumentReview:
    reading = read(workflow, document["text"])
    if reading.kind is not evidence.document:
        return DocumentReview(document, reading, (Failure("wrong_document_type"),))
    scope = _about(reading, scope)
    failures = list(_failed_checks(evidence, reading, scope))
    ends = None
    if evidence.valid_until:
        last = evidence.valid_until.run(scope)
        ends = None if last is None else workflow.calendar.end_of(last)
        if ends is None or ends <= scope.now:
            failures.append(Failure("expired_evidence" if ends else "incomplete_evidence", evidence.valid_until))
    if evidence.dated_by and (reason := _dating_fault(workflow, evidence, evidence.dated_by, reading, cited, scope)):
        failures.append(Failure(reason, evidence.dated_by))
    if len(failures) > 1:
        order = _in_order(evidence, failures)
        failures.sort(key=lambda failure: order.index(failure.reason))
    return DocumentReview(document, reading, tuple(failures), ends)


def _about(reading: Reading, scope: Scope) -> Scope:
    return Scope(scope.world, scope.now, scope.case, reading.facts)


def _failed_checks(evidence: Evidence, reading: Reading, scope: Scope) -> Iterator[Failure]:
    for check in evidence.checks:
        result = check.that.run(scope)
        if result is not True:
            lacks_fact = result is None and any(reading.facts[name] is None for name in check.that.fields_of("doc"))
            yield Failure("incomplete_evidence" if lacks_fact else check.reason, check.that)


def _dating_fault(
    workflow: Workflow, evidence: Evidence, dated_by: Expression, reading: Reading, cited: list[Reading], scope: Scope
) -> str | None:
    def in_future(moment: date) -> bool:
        return workflow.calendar.day_of(moment) > workflow.calendar.day_of(scope.now)

    dated = dated_by.run(scope)
    if dated is None:
        return "incomplete_evidence"
    if in_future(dated):
        return "future_dated"
    assert scope.case is not None
    index, later = series_index(workflow), set()
    for holder in (scope.case["id"], None):
        for document in scope.world.find(index, (holder, reading.series)):
            other = read(workflow, document["text"])
            other_dated = None if other is reading else dated_by.run(_about(other, scope))
            if other_dated is not None and other_dated > dated and not in_future(other_dated):
                later.add(other.fingerprint)
    places = 1
    if later - {each.fingerprint for each in cited}:
        # Cited documents of one date each take a place, or together they would crowd out a later one.
        alike = [each for each in cited if each.series == reading.series]
        places = len({each.fingerprint for each in alike if dated_by.run(_about(each, scope)) == dated})
    return "superseded_evidence" if len(later) + places > evidence.count else None
