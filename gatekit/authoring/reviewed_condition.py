"""What a condition's checks say of each document, for lint, capture and the generator."""

from __future__ import annotations

from dataclasses import dataclass

from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope, review_cited
from gatekit.core.rows import Row
from gatekit.evidence.checks import DocumentReview
from gatekit.evidence.facts import withdrawal_of
from gatekit.evidence.series import is_another_units
from gatekit.model.workflow import Evidence


@dataclass(frozen=True)
class ReviewedCondition:
    """Every document of the world, reviewed for one condition."""

    id: str
    row: Row
    evidence: Evidence
    reviews: tuple[DocumentReview, ...]
    shares_kind: bool
    """Another condition needs the same kind of document, so one that is filed may not be meant for this."""
    of_other_units: frozenset[str] = frozenset()
    """The ids of the documents that say they are about another unit."""

    @classmethod
    def expected_in(cls, run: ScriptedRun) -> list[ReviewedCondition]:
        """Each condition with checks that the scenario has an expectation of, as the run leaves it."""
        return [each for row_id in run.scenario.expect.conditions if (each := cls.in_view(run.replay.end, row_id))]

    @classmethod
    def in_view(cls, end: Draft, condition_id: str) -> ReviewedCondition | None:
        row = end.get("conditions", condition_id)
        if row is None or not (evidence := end.workflow.condition_of(row).evidence):
            return None
        review = review_cited(end, row, [document["id"] for document in end.scan("documents")])
        kinds = [each.evidence.document for each in end.workflow.conditions.values() if each.evidence]
        reviews, scope = review.documents if review else (), evidence_scope(end, row)
        others = frozenset(each.document["id"] for each in reviews if is_another_units(evidence, each.reading, scope))
        return cls(condition_id, row, evidence, reviews, kinds.count(evidence.document) > 1 or "like" in row, others)

    @property
    def passing(self) -> list[str]:
        """One id for each different text."""
        return list(
            {each.reading.fingerprint: each.document["id"] for each in self.reviews if not each.failures}.values()
        )

    @property
    def at_hand(self) -> list[DocumentReview]:
        """The reviews of the documents in the case or the inbox."""
        return [each for each in self.reviews if each.document["case_id"] in (self.row["case_id"], None)]

    @property
    def reasons(self) -> list[str]:
        """Every code that somebody could truly give."""
        alike = [each for each in self.at_hand if each.reading.kind is self.evidence.document]
        true = [reason for each in alike for reason in each.reasons]
        own = [each for each in alike if each.document["case_id"] and each.document["id"] not in self.of_other_units]
        own = [each for each in own if not withdrawal_of(each.document)]
        too_few = self.shares_kind or len(own) < self.evidence.count
        if too_few and len(alike) < len(self.at_hand):
            true.append("wrong_document_type")
        if len(self.passing) < self.evidence.count and (too_few or self.evidence.count > 1):
            true.append("insufficient_evidence")
        return list(dict.fromkeys(true))
