"""Answers what the machines' guards ask about a row. `model/lifecycles.py` has the guards."""

from __future__ import annotations

from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_ends, review_cited
from gatekit.evidence.checks import Review
from gatekit.model.expressions import Expression, Scope
from gatekit.model.lifecycles import APPROVED, SUBMITTED
from gatekit.model.tables import APPROVED_MARK, Record, is_imported

NO_FIELDS: frozenset[str] = frozenset()


class Subject:
    """A case, condition or action as `view` has it. `amended` names the case's fields that have just changed."""

    __slots__ = ("_amended", "_row", "_view", "reason", "status")

    def __init__(self, view: Draft, row: Record, amended: frozenset[str] = NO_FIELDS) -> None:
        self._view = view
        self._row = row
        self._amended = amended
        self.status: str = row["status"]
        self.reason: str | None = None
        """What is wrong with the evidence, once a guard has found that something is."""

    def gate_is_open(self) -> bool:
        return gate.is_open(self._view.workflow, self._view, self._row)

    def evidence_has_expired(self) -> bool:
        ends = evidence_ends(self._view, self._row)
        self.reason = "expired_evidence" if ends and ends <= self._view.now else None
        return self.reason is not None

    def evidence_fails(self) -> bool:
        if is_imported(self._row):  # It has no document to check against an amended field.
            evidence = self._view.workflow.condition_of(self._row).evidence
            self.reason = "insufficient_evidence" if evidence and self._amended & evidence.case_fields else None
            return self.reason is not None
        review = self.review()
        self.reason = review.reasons[0] if review and review.reasons else None
        return self.reason is not None

    def rests_on_amended_field(self) -> bool:
        return not self._amended.isdisjoint(self._view.workflow.condition_of(self._row).reads)

    def applies(self) -> bool:
        applies_if = self._view.workflow.condition_of(self._row).applies_if
        return applies_if is None or applies_if.run(self.scope()) is not False

    def after_is_met(self) -> bool:
        return not self.waits_for()

    def waits_for(self) -> list[str]:
        """The ids of what a condition's `after` still needs."""
        view, row = self._view, self._row
        return gate.unmet(
            view.workflow, view, view.case_file(row["case_id"]), view.workflow.condition_of(row).after, row
        )

    def case_awaits_approval(self) -> bool:
        case, further = self._case(), self._view.workflow.case.before_approval
        return case["status"] == SUBMITTED or (case["status"] in further and APPROVED_MARK not in case)

    def case_is_approved(self) -> bool:
        return bool(self._case()["status"] == APPROVED)

    def case_has_ended(self) -> bool:
        workflow = self._view.workflow
        return self._case()["status"] in workflow.case.lifecycle.ended and not workflow.moves_when_noticed

    def holds(self, when: Expression) -> bool:
        return when.run(self.scope()) is True

    def review(self) -> Review | None:
        return review_cited(self._view, self._row, self._row["evidence"])

    def scope(self) -> Scope:
        return Scope(
            self._view, self._view.now, self._case(), row=self._row, since=self._row["since"], condition=self._row
        )

    def _case(self) -> Record:
        return self._view.case_file(self._row["case_id"]).case


class CaseSubject(Subject):
    """A case's own row, whose fields may have any name, `case_id` included."""

    __slots__ = ()

    def _case(self) -> Record:
        return self._row
