"""What a condition's checks say about the documents cited for it."""

from __future__ import annotations

import functools
import heapq
import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime

from gatekit.evidence.facts import Reading, reading_of
from gatekit.model.dates import YEARS
from gatekit.model.expressions import Expression, Scope
from gatekit.model.tables import FILED_MARK, Index, Key, Record, place_in_filing
from gatekit.model.units import rows_of
from gatekit.model.workflow import BUILT_IN_REASONS, Evidence, Workflow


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
        series = reading_of(workflow, document).series
        return [(document["case_id"], series)] if series and "withdrawn" not in document else []

    return Index("documents by case and series", "documents", keys)


def review(workflow: Workflow, evidence: Evidence, documents: Sequence[Record], scope: Scope) -> Review:
    """Runs a condition's checks on some documents.

    `scope` has the condition's case, the time, and the world in which to look for later documents.
    """
    cited = [reading_of(workflow, document) for document in documents]
    dating = _Dating(workflow, evidence, cited, scope) if evidence.dated_by else None
    reviews = tuple(_review_one(workflow, evidence, document, dating, scope) for document in documents)
    failures = [failure for each in reviews for failure in each.failures]
    if len({each.reading.fingerprint for each in reviews}) < evidence.count and all(
        each.reading.kind is evidence.document for each in reviews
    ):
        failures.append(Failure("insufficient_evidence"))
    return Review(reviews, _in_order(evidence, failures))


def next_change(workflow: Workflow, evidence: Evidence, reviewed: Review, scope: Scope) -> datetime | None:
    """The first instant after the scope's at which time alone may change a review that passes."""
    calendar = workflow.calendar
    instants: list[datetime | None] = []
    # A reissue of the same date supersedes once it fails, so its own times count too.
    reissues = [
        other for each in reviewed.documents for other in _filed_after(workflow, evidence, each.document, scope)
    ]
    for reading in (*(each.reading for each in reviewed.documents), *reissues):
        for that in (that for that in evidence.expressions if that.turns):
            instants += map(that.next_turn, each_reliance(that, _about(reading, scope)))
        if evidence.valid_until and not evidence.valid_until.turns:
            last = evidence.valid_until.run(_about(reading, scope))
            instants.append(last and calendar.end_of(last))
    if evidence.dated_by and not evidence.dated_by.turns:
        # A document that is dated in the future supersedes once its day comes.
        for series in {each.reading.series for each in reviewed.documents}:
            days = (calendar.day_of(dated) for _, dated in _dated_in_series(workflow, evidence, series, scope))
            instants += (calendar.instant(day) for day in days if day.year in YEARS)
    return min(
        (instant for instant in instants if instant and scope.now < instant and instant.year in YEARS), default=None
    )


def is_another_units(evidence: Evidence, reading: Reading, scope: Scope) -> bool:
    """Whether a document says that it is about some other unit than that of the scope's condition."""
    tests = evidence.unit_tests if reading.kind is evidence.document else ()
    return bool(tests) and all(test.run(_about(reading, scope)) is False for test in tests)


def _in_series(
    workflow: Workflow, evidence: Evidence, series: str | None, scope: Scope
) -> Iterator[tuple[Record, Reading]]:
    """The documents of one series in the case or the inbox, less those about other units."""
    assert scope.case is not None
    for holder in (scope.case["id"], None):
        for document in scope.world.find(series_index(workflow), (holder, series)):
            reading = reading_of(workflow, document)
            if not is_another_units(evidence, reading, scope):
                yield document, reading


def _dated_in_series(
    workflow: Workflow, evidence: Evidence, series: str | None, scope: Scope
) -> Iterator[tuple[Reading, date]]:
    assert evidence.dated_by is not None
    for _, reading in _in_series(workflow, evidence, series, scope):
        if (dated := evidence.dated_by.run(_about(reading, scope))) is not None:
            yield reading, dated


def _in_order(evidence: Evidence, failures: list[Failure]) -> list[str]:
    if not failures:
        return []
    declared = [check.reason for check in evidence.checks if Failure(check.reason, check.that) in failures]
    given = {failure.reason for failure in failures}
    return list(dict.fromkeys([*declared, *(reason for reason in BUILT_IN_REASONS if reason in given)]))


def _review_one(
    workflow: Workflow, evidence: Evidence, document: Record, dating: _Dating | None, scope: Scope
) -> DocumentReview:
    reading = reading_of(workflow, document)
    if reading.kind is not evidence.document:
        code = "incomplete_evidence" if reading.unread and not reading.kind else "wrong_document_type"
        return DocumentReview(document, reading, (Failure(code),))
    failures, ends = _own_failures(workflow, evidence, reading, scope)
    if dating and (reason := dating.fault(reading)):
        failures.append(Failure(reason, evidence.dated_by))
    elif "withdrawn" in document or (not failures and _is_replaced(workflow, evidence, document, scope)):
        failures.append(Failure("superseded_evidence", evidence.dated_by))
    if len(failures) > 1:
        order = _in_order(evidence, failures)
        failures.sort(key=lambda failure: order.index(failure.reason))
    return DocumentReview(document, reading, tuple(failures), ends)


def _own_failures(
    workflow: Workflow, evidence: Evidence, reading: Reading, scope: Scope
) -> tuple[list[Failure], datetime | None]:
    """What is wrong with a document whatever others there are, and the first instant at which it has expired."""
    scope, ends = _about(reading, scope), None
    failures = list(_failed_checks(evidence, reading, scope))
    if evidence.valid_until:
        last = evidence.valid_until.run(scope)
        ends = None if last is None else workflow.calendar.end_of(last)
        if ends is None or ends <= scope.now:
            failures.append(Failure("expired_evidence" if ends else "incomplete_evidence", evidence.valid_until))
    return failures, ends


def _is_replaced(workflow: Workflow, evidence: Evidence, document: Record, scope: Scope) -> bool:
    """By a document that was filed after it: any one under `latest`, or else a failing one of the same date."""
    own = reading_of(workflow, document).fingerprint
    later = [each for each in _filed_after(workflow, evidence, document, scope) if each.fingerprint != own]
    if evidence.latest:
        return len({each.fingerprint for each in later}) >= evidence.count
    return not all(_serves_the_case(workflow, evidence, each, scope) for each in later)


def _filed_after(workflow: Workflow, evidence: Evidence, document: Record, scope: Scope) -> list[Reading]:
    """Those of its series that were filed after it. If the evidence is dated, only those of its own date."""
    own = scope.world.get("documents", document["id"]) if evidence.can_be_superseded and "id" in document else None
    if own is None:
        return []
    reading, seen, later = reading_of(workflow, document), False, []
    series = [*_in_series(workflow, evidence, reading.series, scope)]
    # Sending the same paper again does not answer a failing reissue, so a copy has the place of the first.
    copies = [] if evidence.latest else [row for row, other in series if other.fingerprint == reading.fingerprint]
    place = min(map(place_in_filing, [own, *copies]))
    for row, other in series:
        # The first release's documents have no place, but a store finds them in order.
        if place_in_filing(row) > place or (evidence.latest and seen and FILED_MARK not in own):
            later.append(other)
        seen = seen or row["id"] == own["id"]
    if evidence.dated_by is None or not later:
        return later
    dated = evidence.dated_by.run(_about(reading, scope))
    return [each for each in later if evidence.dated_by.run(_about(each, scope)) == dated]


def _serves_the_case(workflow: Workflow, evidence: Evidence, reading: Reading, scope: Scope) -> bool:
    """Whether it passes for this condition, or for any other condition or unit of the case."""
    if not _own_failures(workflow, evidence, reading, scope)[0]:
        return True
    assert scope.case is not None
    alike = [
        kind for kind, each in workflow.conditions.items() if each.evidence and each.evidence.document is reading.kind
    ]
    for kind, unit in rows_of(workflow, scope.case, alike):
        other = workflow.conditions[kind].evidence
        if other and not _own_failures(workflow, other, reading, replace(scope, condition={"unit": unit}))[0]:
            return True
    return False


def _about(reading: Reading, scope: Scope) -> Scope:
    return Scope(
        scope.world, scope.now, scope.case, reading.facts, condition=scope.condition, relied_on=scope.relied_on
    )


def each_reliance(that: Expression, scope: Scope) -> Iterable[Scope]:
    """A scope for each choice of the documents on which the conditions that it reads are satisfied."""
    if not that.relies_on or not scope.relied_on:
        return (scope,)
    kinds = [kind for kind in sorted(that.relies_on) if scope.relied_on.get(kind)]
    choices = itertools.product(*(scope.relied_on[kind] for kind in kinds))
    return (
        replace(scope, relied_on={kind: [facts] for kind, facts in zip(kinds, choice, strict=True)})
        for choice in choices
    )


def result_of(that: Expression, scope: Scope) -> bool | None:
    """Of a check. One that reads another condition's evidence must hold against each of its documents."""
    results = {that.run(each) for each in each_reliance(that, scope)}
    return False if False in results else None if None in results else True


def _failed_checks(evidence: Evidence, reading: Reading, scope: Scope) -> Iterator[Failure]:
    for check in evidence.checks:
        result = result_of(check.that, scope)
        if result is not True:
            lacks_fact = result is None and (
                any(reading.facts[name] is None for name in check.that.fields_of("doc"))
                # The document is not at fault while the one that it is compared with is still awaited.
                or not all((scope.relied_on or {}).get(kind) for kind in check.that.relies_on)
            )
            yield Failure("incomplete_evidence" if lacks_fact else check.reason, check.that)


class _Dating:
    """Dates one review's documents. Each series is read once, however many of its documents are cited."""

    def __init__(self, workflow: Workflow, evidence: Evidence, cited: list[Reading], scope: Scope) -> None:
        assert evidence.dated_by is not None
        self._workflow, self._evidence, self._scope = workflow, evidence, scope
        self._count, self._dated_by = evidence.count, evidence.dated_by
        self._today = workflow.calendar.day_of(scope.now)
        self._cited = {each.fingerprint: each for each in cited}
        self._newest: dict[str | None, list[tuple[date, str]]] = {}

    def fault(self, reading: Reading) -> str | None:
        dated = self._date(reading)
        if dated is None:
            return "incomplete_evidence"
        if self._in_future(dated):
            return "future_dated"
        later = {fingerprint for other, fingerprint in self._newest_of(reading.series) if other > dated}
        places = 1
        if len(later) < self._count and later - self._cited.keys():
            # Cited documents of one date each take a place, or together they would crowd out a later one.
            places = sum(each.series == reading.series and self._date(each) == dated for each in self._cited.values())
        return "superseded_evidence" if len(later) + places > self._count else None

    def _date(self, reading: Reading) -> date | None:
        dated: date | None = self._dated_by.run(_about(reading, self._scope))
        return dated

    def _in_future(self, moment: date) -> bool:
        return self._workflow.calendar.day_of(moment) > self._today

    def _newest_of(self, series: str | None) -> list[tuple[date, str]]:
        """The dates and fingerprints of the documents that govern, in the case or the inbox."""
        if series not in self._newest:
            dated = _dated_in_series(self._workflow, self._evidence, series, self._scope)
            held = {(moment, reading.fingerprint) for reading, moment in dated if not self._in_future(moment)}
            self._newest[series] = heapq.nlargest(self._count, held)
        return self._newest[series]
