"""What a condition's checks say about the documents cited for it."""

from __future__ import annotations

import functools
import itertools
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

from gatekit.evidence.facts import Reading, reading_of, withdrawal_of
from gatekit.evidence.series import Rivals, SeriesRead, about
from gatekit.model.dates import YEARS
from gatekit.model.expressions import Expression, Scope
from gatekit.model.tables import Record
from gatekit.model.units import rows_of
from gatekit.model.workflow import BUILT_IN_REASONS, Evidence, Workflow


@dataclass(frozen=True)
class Failure:
    reason: str
    expression: Expression | None = None
    """The check, `dated_by` or `valid_until` that gave it."""


WITHDRAWN = Failure("superseded_evidence")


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
    read: SeriesRead = field(compare=False, repr=False)
    """The documents that they were weighed against."""

    def expired_by(self, instant: datetime) -> bool:
        return any(document.ends and document.ends <= instant for document in self.documents)


def review(
    workflow: Workflow, evidence: Evidence, documents: Sequence[Record], scope: Scope, read: SeriesRead | None = None
) -> Review:
    """Runs a condition's checks on some documents.

    `scope` has the condition's case, the time, and the world in which to look for later documents.
    """
    cited = [reading_of(workflow, document) for document in documents]
    rivals = Rivals(workflow, evidence, scope, read := read or SeriesRead())
    dating = _Dating(evidence, cited, rivals) if evidence.dated_by else None
    reviews = tuple(_review_one(workflow, evidence, document, dating, rivals, scope) for document in documents)
    failures = [failure for each in reviews for failure in each.failures]
    if len({each.reading.fingerprint for each in reviews}) < evidence.count and all(
        each.reading.kind is evidence.document for each in reviews
    ):
        failures.append(Failure("insufficient_evidence"))
    return Review(reviews, _in_order(evidence, failures), read)


def next_change(workflow: Workflow, evidence: Evidence, reviewed: Review, scope: Scope) -> datetime | None:
    """The first instant at which time alone may change a review that passes. `scope` is the one it was made in."""
    calendar = workflow.calendar
    instants: list[datetime | None] = []
    rivals = Rivals(workflow, evidence, scope, reviewed.read)
    # A reissue supersedes once it fails, so its own times count too.
    reissues = rivals.filed_after([each.document for each in reviewed.documents])
    for reading in (*(each.reading for each in reviewed.documents), *reissues):
        for that in (that for that in evidence.expressions if that.turns):
            instants += map(that.next_turn, each_reliance(that, about(reading, scope)))
        if evidence.valid_until and not evidence.valid_until.turns:
            last = evidence.valid_until.run(about(reading, scope))
            instants.append(last and calendar.end_of(last))
    if evidence.dated_by and not evidence.dated_by.turns:
        # A document that is dated in the future supersedes once its day comes.
        for series in {each.reading.series for each in reviewed.documents}:
            days = (calendar.day_of(dated) for dated in rivals.series(series).by_date if dated)
            instants += (calendar.instant(day) for day in days if day.year in YEARS)
    return min(
        (instant for instant in instants if instant and scope.now < instant and instant.year in YEARS), default=None
    )


def superseding(workflow: Workflow, evidence: Evidence, document: Record, scope: Scope) -> list[str]:
    """For a document that a review found superseded, the ids of those that do it. Not all may be shown to a caller."""
    rivals = Rivals(workflow, evidence, scope, SeriesRead())
    return rivals.superseding(document, lambda each: not _serves_the_case(workflow, evidence, each, scope))


def _in_order(evidence: Evidence, failures: list[Failure]) -> list[str]:
    if not failures:
        return []
    declared = [check.reason for check in evidence.checks if Failure(check.reason, check.that) in failures]
    given = {failure.reason for failure in failures}
    return list(dict.fromkeys([*declared, *(reason for reason in BUILT_IN_REASONS if reason in given)]))


def _review_one(
    workflow: Workflow, evidence: Evidence, document: Record, dating: _Dating | None, rivals: Rivals, scope: Scope
) -> DocumentReview:
    reading = reading_of(workflow, document)
    if reading.kind is not evidence.document:
        code = "incomplete_evidence" if reading.unread and not reading.kind else "wrong_document_type"
        return DocumentReview(document, reading, (Failure(code),))
    failures, ends = _own_failures(workflow, evidence, reading, scope)
    if withdrawal_of(document):
        failures.append(WITHDRAWN)
    if dating and (reason := dating.fault(reading)):
        failures.append(Failure(reason, evidence.dated_by))
    elif not failures and rivals.replace(document, lambda each: not _serves_the_case(workflow, evidence, each, scope)):
        failures.append(Failure("superseded_evidence", evidence.dated_by))
    if len(failures) > 1:
        order = _in_order(evidence, failures)
        failures.sort(key=lambda failure: order.index(failure.reason))
    return DocumentReview(document, reading, tuple(failures), ends)


def _own_failures(
    workflow: Workflow, evidence: Evidence, reading: Reading, scope: Scope
) -> tuple[list[Failure], datetime | None]:
    """What is wrong with a document whatever others there are, and the first instant at which it has expired."""
    scope, ends = about(reading, scope), None
    failures = list(_failed_checks(evidence, reading, scope))
    if evidence.valid_until:
        last = evidence.valid_until.run(scope)
        ends = None if last is None else workflow.calendar.end_of(last)
        if ends is None or ends <= scope.now:
            failures.append(Failure("expired_evidence" if ends else "incomplete_evidence", evidence.valid_until))
    return failures, ends


def _serves_the_case(workflow: Workflow, evidence: Evidence, reading: Reading, scope: Scope) -> bool:
    """Whether it passes for this condition, or for any other condition or unit of the case."""
    if _passes(workflow, evidence, reading, scope):
        return True
    assert scope.case is not None
    alike = [
        kind for kind, each in workflow.conditions.items() if each.evidence and each.evidence.document is reading.kind
    ]
    for kind, unit in rows_of(workflow, scope.case, alike):
        other = workflow.conditions[kind].evidence
        if other and _passes(workflow, other, reading, replace(scope, condition={"unit": unit})):
            return True
    return False


def _passes(workflow: Workflow, evidence: Evidence, reading: Reading, scope: Scope) -> bool:
    """But for its date, if that is all that it lacks: an undated copy of a pass takes nothing back."""
    lacking = {name for name, fact in reading.facts.items() if fact is None}
    date_facts = lacking & set(evidence.dated_by.fields_of("doc") if evidence.dated_by else ())
    return all(
        each.reason == "incomplete_evidence"
        and each.expression
        and set() < lacking & set(each.expression.fields_of("doc")) <= date_facts
        for each in _own_failures(workflow, evidence, reading, scope)[0]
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
    """Dates one review's documents."""

    def __init__(self, evidence: Evidence, cited: list[Reading], rivals: Rivals) -> None:
        self._count, self._kind, self._rivals = evidence.count, evidence.document, rivals
        self._cited = {each.fingerprint: each for each in cited}

    def fault(self, reading: Reading) -> str | None:
        dated = self._rivals.date_of(reading)
        if dated is None:
            return "incomplete_evidence"
        if self._rivals.is_in_future(dated):
            return "future_dated"
        later = {fingerprint for other, fingerprint in self._rivals.series(reading.series).newest if other > dated}
        places = 1
        if len(later) < self._count and any(each not in self._cited for each in later):
            # Cited documents of one date each take a place, or together they would crowd out a later one.
            places = self._of_each_date[reading.series, dated]
        return "superseded_evidence" if len(later) + places > self._count else None

    @functools.cached_property
    def _of_each_date(self) -> Counter[tuple[str | None, date | None]]:
        alike = (each for each in self._cited.values() if each.kind is self._kind)
        return Counter((each.series, self._rivals.date_of(each)) for each in alike)
