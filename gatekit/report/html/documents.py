"""The documents that a trial turned on, each with the lines that decide it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope, review_cited
from gatekit.evidence.checks import DocumentReview, Failure
from gatekit.evidence.explain import outcomes
from gatekit.evidence.facts import reading_of
from gatekit.grading.replay import Replay, Turn
from gatekit.model.problems import listed
from gatekit.model.tables import DOCUMENTS_BY_CASE, Record
from gatekit.model.workflow import Evidence
from gatekit.report.documents import attesters
from gatekit.report.html.snapshot import just_before
from gatekit.report.html.steps import show

_MOST_EXCERPTS = 12
_LINES_SHOWN_WHOLE = 40
_LINES_AROUND = 3
_DERIVED = re.compile(r"(?<![.\w])(?:unit\b|evidence\.|clocks\.)")


@dataclass(frozen=True)
class Line:
    number: int
    text: str
    deciding: bool
    after_gap: bool


@dataclass(frozen=True)
class FailedCheck:
    reason: str
    meaning: str
    check: str
    compared: list[tuple[str, str]]
    """Each name in the check, with its value."""


@dataclass(frozen=True)
class Excerpt:
    document: Record
    condition: Record
    cited_at: Turn | None
    failed_checks: list[FailedCheck]
    """Empty if the document passes."""
    lines: list[Line]
    cut_short: bool
    attested: list[tuple[str, str, str]]
    """Each fact that rests on a person's reading, with its value and who read it."""


def excerpts(replay: Replay) -> list[Excerpt]:
    """The documents to show: those cited, as the checks saw them then.

    For an expected condition with none, those that were on file.
    """
    cited: dict[tuple[str, str], tuple[Turn, Record]] = {}
    for turn in replay.turns:
        for change in turn.event["changes"]:
            if change["table"] == "conditions" and not change["auto"]:
                cited |= {(change["id"], each): (turn, change["after"]) for each in change["after"]["evidence"]}
    found: list[Excerpt] = []
    for (_, document_id), (turn, condition) in list(cited.items())[:_MOST_EXCERPTS]:
        # A declared tool can file a document and cite it in one call.
        view = before if (before := just_before(replay, turn)).get("documents", document_id) else replay.end
        found += _excerpts_of(view, condition, document_id, turn)
    for condition_id in replay.scenario.expect.conditions:
        if all(key[0] != condition_id for key in cited) and (row := replay.end.get("conditions", condition_id)):
            for document_id in _on_file(replay.end, row)[: max(_MOST_EXCERPTS - len(found), 0)]:
                found += _excerpts_of(replay.end, row, document_id, None)
    return sorted(found, key=lambda excerpt: (excerpt.cited_at is None, not excerpt.failed_checks))


def _on_file(view: Draft, condition: Record) -> list[str]:
    evidence = view.workflow.condition_of(condition).evidence
    documents = (each for holder in (condition["case_id"], None) for each in view.find(DOCUMENTS_BY_CASE, (holder,)))
    return [each["id"] for each in documents if evidence and reading_of(view.workflow, each).kind is evidence.document]


def _excerpts_of(view: Draft, condition: Record, document_id: str, turn: Turn | None) -> Iterator[Excerpt]:
    evidence, review = view.workflow.condition_of(condition).evidence, review_cited(view, condition, [document_id])
    if evidence is None or review is None:
        return
    for reviewed in review.documents:
        failed_checks = [_failed_check(view, condition, reviewed, failure) for failure in reviewed.failures]
        written = reviewed.document["text"].splitlines()
        lines = _lines_shown(written, _deciding_lines(evidence, reviewed))
        cut_short = bool(lines) and lines[-1].number < len(written)
        reading = reviewed.reading
        fields = reading.kind.fields if reading.kind else {}
        attested = [(name, fields[name].show(reading.facts[name]), by) for name, by in reading.attested.items()]
        yield Excerpt(reviewed.document, condition, turn, failed_checks, lines, cut_short, attested)


def _deciding_lines(evidence: Evidence, reviewed: DocumentReview) -> set[int]:
    """Where the facts stand that the failed checks read, or that all the checks read if none failed."""
    expressions = [failure.expression for failure in reviewed.failures] or [*evidence.expressions]
    fields = {name for expression in expressions if expression for name in expression.fields_of("doc")}
    fields -= reviewed.reading.attested.keys()
    return {mention.line for mention in reviewed.reading.mentions if mention.field in fields}


def _failed_check(view: Draft, condition: Record, reviewed: DocumentReview, failure: Failure) -> FailedCheck:
    check, compared, case = failure.expression, [], view.case_file(condition["case_id"]).case
    for name in sorted(check.fields_of("doc")) if check else ():
        written = [mention.written for mention in reviewed.reading.mentions if mention.field == name]
        if by := reviewed.reading.attested.get(name):
            fact = reviewed.reading.facts[name]
            written = [f"{'missing' if fact is None else show(fact)} (attested by {by})"]
        compared.append((f"doc.{name}", " / ".join(filter(None, written)) or "missing"))
    for name in sorted(check.fields_of("case")) if check else ():
        value, declared = case.get(name), view.workflow.case.fields.get(name)
        unit = f" {declared.unit}" if declared and declared.unit and value is not None else ""
        compared.append((f"case.{name}", show(value) + unit))
    if check and (evidence := view.workflow.condition_of(condition).evidence):
        for outcome in outcomes(view.workflow, evidence, reviewed, evidence_scope(view, condition)):
            for term, shown in outcome.values if outcome.check == str(check) else ():
                if _DERIVED.search(term):
                    by = listed(attesters(view, condition, reviewed.reading, term))
                    compared.append((term, f"{shown} (attested by {by})" if by else shown))
    if failure.reason in ("expired_evidence", "future_dated"):
        compared.append(("today", str(view.workflow.calendar.day_of(view.now))))
    return FailedCheck(failure.reason, view.workflow.reasons.get(failure.reason, ""), str(check or ""), compared)


def _lines_shown(written: list[str], deciding: set[int]) -> list[Line]:
    """A short document whole, and of a long one its start and what surrounds the deciding lines."""
    if len(written) <= _LINES_SHOWN_WHOLE:
        kept = set(range(1, len(written) + 1))
    else:
        centres = [1, *sorted(deciding)[:_LINES_SHOWN_WHOLE]]
        around = {centre + step for centre in centres for step in range(-_LINES_AROUND, _LINES_AROUND + 1)}
        kept = {number for number in around if 1 <= number <= len(written)}
    return [Line(n, written[n - 1], n in deciding, n > 1 and n - 1 not in kept) for n in sorted(kept)]
