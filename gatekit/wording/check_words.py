"""What a condition's checks say of a document, in plain sentences with the values compared.

The board and letters share these words. The verdicts are the gate's own: none is reached here.
"""

from __future__ import annotations

import ast
import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import NamedTuple

from gatekit.core import views
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope, relies_on_hidden, review_cited, to_put_right
from gatekit.core.sight import shown_documents
from gatekit.evidence.checks import WITHDRAWN, DocumentReview, each_reliance
from gatekit.evidence.explain import names_in_checks, reads_anything, shown_value
from gatekit.evidence.facts import reading_of
from gatekit.evidence.series import SeriesRead, is_another_units
from gatekit.model.expressions import Expression, Scope, compile_expression
from gatekit.model.problems import counted, some
from gatekit.model.tables import Record
from gatekit.model.workflow import Evidence, Workflow
from gatekit.wording.expression_words import Value, Wording, sentence, simplified
from gatekit.wording.values import day_text, moment_text, singular

_MISSING = "missing"
_ITEMS_NAMED = 10


class WordedCheck(NamedTuple):
    sentence: str
    reason: str | None
    """None if it passes."""
    expression: Expression | None = None
    items: tuple[tuple[str, int], ...] = ()
    """Where it fails only on some items of a document's lists, each one's field and index."""


def failed_checks(view: Draft, condition: Record, cited: Sequence[str] | None = None) -> list[WordedCheck]:
    """Each check that these documents fail, or by default those that the condition cites.

    Where there are several documents, a sentence starts with its file's name.
    """
    review = review_cited(view, condition, shown_documents(view, condition["evidence"] if cited is None else cited))
    evidence = view.workflow.condition_of(condition).evidence
    if review is None or evidence is None:
        return []
    failed = [
        check._replace(sentence=f"{each.document['filename']}: " * (len(review.documents) > 1) + check.sentence)
        for each in review.documents
        for check in worded_checks(view, condition, each)
        if check.reason
    ]
    if "insufficient_evidence" in review.reasons:
        needed = "a document" if evidence.count == 1 else counted(evidence.count, "different document")
        failed.append(
            WordedCheck(f"It needs {needed} titled “{evidence.document.titles[0]}”.", "insufficient_evidence")
        )
    return failed


def referred_checks(view: Draft, condition: Record) -> list[WordedCheck]:
    """What a referral asks to have put right. One that cites nothing is about the documents that the case has."""
    evidence = view.workflow.condition_of(condition).evidence
    if evidence is None or shown_documents(view, condition["evidence"]):
        return failed_checks(view, condition)
    scope, read = evidence_scope(view, condition), SeriesRead()
    reviews = [
        review.documents[0]
        for row in reversed(views.documents_of(view, condition["case_id"]))
        if "withdrawn" not in row
        and (reading := reading_of(view.workflow, row)).kind is evidence.document
        and not is_another_units(evidence, reading, scope)
        and (review := review_cited(view, condition, [row["id"]], read))
    ]
    passing = [each.document["id"] for each in reviews if not each.failures]
    if passing or (failing := to_put_right(reviews)) is None:
        return failed_checks(view, condition, passing)
    return failed_checks(view, condition, [failing.document["id"]])


def worded_checks(view: Draft, condition: Record, reviewed: DocumentReview) -> list[WordedCheck]:
    """Every check on one document, passed or failed: those that are declared, and then those on its dates."""
    workflow, reading = view.workflow, reviewed.reading
    if (evidence := workflow.condition_of(condition).evidence) is None:
        return []
    if reading.kind is not evidence.document:
        wanted = f"“{evidence.document.titles[0]}”"
        found = f"It is titled “{reading.kind.titles[0]}”, not {wanted}." if reading.kind else None
        unknown = "It could not be read." if reading.unread else f"It is not titled {wanted}."
        return [WordedCheck(found or unknown, reviewed.reasons[0])]
    scope, kind = replace(evidence_scope(view, condition), doc=reading.facts), condition["kind"] or condition["like"]
    reasons = {id(failure.expression): failure.reason for failure in reviewed.failures}
    worded = []
    for that in (check.that for check in evidence.checks):
        # Against several documents of another condition, the one that it fails is the one to show.
        about = next((each for each in each_reliance(that, scope) if that.run(each) is not True), scope)
        findings, tree = _Findings(workflow, kind, about), simplified(that.tree)
        said = [findings.asked(tree)] if relies_on_hidden(view, condition, that.relies_on) else findings.of(tree)
        worded.append(WordedCheck(" ".join(map(sentence, said)), reasons.get(id(that)), that, tuple(findings.items)))
    findings = _Findings(workflow, kind, scope)
    if last := evidence.valid_until:
        worded.append(WordedCheck(findings.validity(last, reasons.get(id(last))), reasons.get(id(last)), last))
    reason, dated = reasons.get(id(evidence.dated_by)), evidence.dated_by
    if WITHDRAWN in reviewed.failures:
        worded.append(WordedCheck("It has been withdrawn.", WITHDRAWN.reason))
    elif evidence.can_be_superseded and (dated or reason or not reviewed.failures):
        worded.append(WordedCheck(findings.dating(dated, reason), reason, dated))
    return worded


@functools.lru_cache(maxsize=4096)
def _compiled(workflow: Workflow, kind: str, text: str) -> Expression:
    evidence = workflow.conditions[kind].evidence
    assert isinstance(evidence, Evidence)
    return compile_expression(text, names_in_checks(workflow, evidence, kind))


class _Findings:
    """What one document gives, beside what is asked of it."""

    def __init__(self, workflow: Workflow, kind: str, scope: Scope) -> None:
        self._workflow, self._kind, self._scope = workflow, kind, scope
        evidence, unit = workflow.conditions[kind].evidence, singular(workflow.per.get(kind, "unit"))
        document = evidence.document if evidence else None
        self._wording = Wording(workflow, document, unit, self._value)
        self.asked = Wording(workflow, document, unit).test
        """What a test asks, with no values."""
        self.items: list[tuple[str, int]] = []
        """Those that have been named as failing."""

    def _term(self, node: ast.expr) -> Expression:
        return _compiled(self._workflow, self._kind, ast.unparse(node))

    def _value(self, node: ast.expr) -> Value | None:
        is_count = any(isinstance(part, ast.Name) and part.id == "count" for part in ast.walk(node))
        return self._shown(self._term(node)) if is_count or reads_anything(node) else None

    def _shown(self, term: Expression) -> Value:
        value, shown = term.run(self._scope), shown_value(self._workflow, term, self._scope)
        if isinstance(value, date):
            return (moment_text if isinstance(value, datetime) else day_text)(shown), True
        if isinstance(value, bool):
            return "yes" if value else "no", False
        return (_MISSING if value is None else shown), term.type.is_date

    def _holds(self, node: ast.expr) -> bool:
        return self._term(node).run(self._scope) is True

    def of(self, node: ast.expr) -> Iterator[str]:
        """For a `simplified` test. Of one that fails, only the parts that fail."""
        wording, holds = self._wording, self._holds(node)
        match node:
            case ast.BoolOp(op, parts) if holds or isinstance(op, ast.And):
                yield from (said for part in parts if self._holds(part) == holds for said in self.of(part))
            case ast.Call(ast.Name("present"), [inner]) if value := self._value(inner):
                yield f"{wording.name(inner)} is {f'given: {value[0]}' if holds else _MISSING}"
            case ast.Compare(part, [ast.NotIn()], [ast.Attribute(ast.Name("doc"), field) as whole]) if (
                self._term(whole).type.of and self._term(node).run(self._scope) is not None
            ):
                yield f"{wording.name(whole)} {self._without(node, field, wording.valued(part))}"
            case ast.Compare(left, [op], [right]) if value := self._value(left):
                found, wanted = f"{wording.name(left)} is {value[0]}", wording.wanted(node)
                if not holds:
                    yield f"{found}, but must be {wanted}"
                elif isinstance(op, ast.Eq):
                    yield f"{found}, as required" if not reads_anything(right) else f"{found}, which matches {wanted}"
                else:
                    yield f"{found}, which is {wanted}"
            case _:
                yield f"{wording.test(node, 'is')}, as required" if holds else wording.test(node)

    def _without(self, node: ast.expr, field: str, unwanted: str) -> str:
        """Of a list that must not hold something. The test itself is run on each item, to find those that fail."""
        facts, test = dict(self._scope.doc or {}), self._term(node)
        items = facts[field]
        bad = {each for each in set(items) if not test.run(replace(self._scope, doc=facts | {field: [each]}))}
        failing = [n for n, each in enumerate(items) if each in bad]
        self.items += ((field, n) for n in failing)
        if not failing:
            return f"has no {unwanted} in its {counted(len(items), 'item')}, as required"
        where = f"item{'s' * (len(failing) > 1)} {some((str(n + 1) for n in failing), _ITEMS_NAMED)} of {len(items):,}"
        return f"must have no {unwanted}, but has it at {where}"

    def validity(self, last: Expression, reason: str | None) -> str:
        source = self._wording.name(last.tree)
        if last.run(self._scope) is None:
            return f"How long it is valid is not known: that needs {source}."
        return f"It {'was valid only' if reason else 'is valid'} until {self._shown(last)[0]} ({source})."

    def dating(self, dated: Expression | None, reason: str | None) -> str:
        replaced = "a later document replaces it" if reason else "no later document replaces it"
        if dated is None:
            return sentence(replaced)
        if dated.run(self._scope) is None:
            return f"Its date is not known: that needs {self._wording.name(dated.tree)}."
        day = self._shown(dated)[0]
        return f"It is dated {day}, {'which is after today' if reason == 'future_dated' else f'and {replaced}'}."
