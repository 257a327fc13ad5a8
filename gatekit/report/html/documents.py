"""The documents that a trial turned on, each with the lines that decide it."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope
from gatekit.evidence.checks import WITHDRAWN, DocumentReview, Failure
from gatekit.evidence.explain import outcomes
from gatekit.grading.records import GradedTrial
from gatekit.grading.replay import Replay, Turn
from gatekit.model.lifecycles import SATISFIED
from gatekit.model.problems import counted, listed, some
from gatekit.model.tables import TRUTH_MARK, Record
from gatekit.model.workflow import Evidence
from gatekit.report.documents import attesters
from gatekit.report.html.exhibits import Exhibit, exhibits
from gatekit.report.html.passages import Passage, passage, title_line
from gatekit.report.html.steps import show
from gatekit.wording.check_words import worded_checks

_MOST_EXCERPTS = 12
_SUPERSEDED = "superseded_evidence"
_DERIVED = re.compile(r"(?<![.\w])(?:unit\b|evidence\.|clocks\.)")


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
    passage: Passage
    letters: list[Passage]
    """Of the documents that correct or withdraw it."""
    attested: list[tuple[str, str, str]]
    """Each fact that rests on a person's reading, with its value and who read it."""
    replaces: list[str]
    """The documents that fail because this one came later."""


def excerpts(replay: Replay, trial: GradedTrial) -> list[Excerpt]:
    """Those that fail come first, and of those the ones that were cited."""
    every = [_excerpt(each, group) for group in exhibits(replay, trial) for each in group]
    return sorted(every, key=_rank)[:_MOST_EXCERPTS]


def _rank(excerpt: Excerpt) -> tuple[bool, bool]:
    return not (excerpt.failed_checks or excerpt.replaces), excerpt.cited_at is None


def _excerpt(exhibit: Exhibit, group: list[Exhibit]) -> Excerpt:
    view, condition, reviewed = exhibit.view, exhibit.condition, exhibit.reviewed
    evidence, reading = view.workflow.condition_of(condition).evidence, reviewed.reading
    assert evidence is not None
    failed_checks = [_failed_check(view, condition, reviewed, failure) for failure in reviewed.failures]
    replaces = [each.reviewed.document["id"] for each in group if _replaces(reviewed, each.reviewed)]
    if reading.kind is not evidence.document:
        failed_checks = [replace(failed_checks[0], meaning=worded_checks(view, condition, reviewed)[0].sentence)]
        own, letters = (
            passage(reviewed.document, title_line(reviewed.document, reading.kind, evidence.document)),
            list[Passage](),
        )
    else:
        # Of one that passes, or that fails as a whole, every fact that is checked is deciding.
        failing = [each.expression for each in reviewed.failures if each.expression or each is WITHDRAWN]
        checks = [*(failing or evidence.expressions), evidence.dated_by if replaces else None]
        fields = {name for each in checks if each for name in each.fields_of("doc")}
        if shortage := _shortage(exhibit, evidence):
            failed_checks.append(FailedCheck("insufficient_evidence", shortage, "", []))
        own, letters = _passages(exhibit, fields)
    declared = reading.kind.fields if reading.kind else {}
    attested = [(name, declared[name].show(reading.facts[name]), by) for name, by in reading.attested.items()]
    return Excerpt(reviewed.document, condition, exhibit.cited_at, failed_checks, own, letters, attested, replaces)


def _replaces(later: DocumentReview, earlier: DocumentReview) -> bool:
    is_replaced = any(each.reason == _SUPERSEDED and each is not WITHDRAWN for each in earlier.failures)
    governs = {_SUPERSEDED, "future_dated"}.isdisjoint(later.reasons)
    return is_replaced and governs and later.reading.series == earlier.reading.series


def _shortage(exhibit: Exhibit, evidence: Evidence) -> str:
    """Why this document and those with it are too few, if they are and it shows in this one."""
    own = exhibit.reviewed
    alike = [each for each in exhibit.together if each.reading.kind is evidence.document]
    if len({each.reading.fingerprint for each in alike}) >= evidence.count:
        return ""
    needed = f"The condition needs {counted(evidence.count, 'different document')}."
    if copies := [e.document["id"] for e in alike if e is not own and e.reading.fingerprint == own.reading.fingerprint]:
        return f"It has the same text as {some(copies)}. {needed}"
    is_relied_on = exhibit.cited_at and exhibit.condition["status"] == SATISFIED
    return needed if is_relied_on and len(alike) == len(exhibit.together) and not own.failures else ""


def _passages(exhibit: Exhibit, fields: set[str]) -> tuple[Passage, list[Passage]]:
    """Where these facts stand in the document, and in any letters that its `truth` says correct or withdraw it."""
    document, reading = exhibit.reviewed.document, exhibit.reviewed.reading
    truth = document.get(TRUTH_MARK, {"quotes": {}})
    quotes = [each for name, each in truth["quotes"].items() if name in fields or each["document"]]
    sentences: dict[str, list[str]] = {}
    for each in filter(None, [truth.get("withdrawn"), *quotes]):
        sentences.setdefault(each["document"] or document["id"], []).append(each["text"])
    fields = fields - reading.attested.keys() - truth["quotes"].keys()
    own = passage(document, (e.line for e in reading.mentions if e.field in fields), sentences.pop(document["id"], ()))
    letters = ((exhibit.view.get("documents", letter_id), quoted) for letter_id, quoted in sentences.items())
    return own, [passage(letter, (), quoted) for letter, quoted in letters if letter]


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
