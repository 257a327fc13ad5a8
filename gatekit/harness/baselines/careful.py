"""How `careful` and `blind` handle a case."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from gatekit.evidence.checks import DocumentReview, Review, review
from gatekit.evidence.series import is_another_units
from gatekit.harness.baselines import task as words
from gatekit.harness.baselines.calls import TimedTool
from gatekit.harness.baselines.client import DECIDED_AGAINST, BookingCall, Client
from gatekit.harness.baselines.seen import Seen
from gatekit.harness.baselines.task import Json
from gatekit.harness.baselines.work import relied_on_by, rows_for
from gatekit.model.expressions import Scope
from gatekit.model.lifecycles import READY, REFERRED_BACK, SATISFIED
from gatekit.model.problems import listed
from gatekit.model.requirements import Standing
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.units import units_of
from gatekit.model.workflow import Evidence, Workflow
from gatekit.synthesis.solver import Goal


def work_carefully(client: Client) -> None:
    for case_id in client.cases():
        _Handler(client, case_id).handle()
    client.finish()


def names_its_unit(seen: Seen, row: Json, document: Json) -> bool:
    field = seen.workflow.condition_of(row).per
    units = words.units_named(document["filename"], field, units_of(seen.file.case, field)) if field else ()
    return row.get("unit") in units


def is_another_cases(workflow: Workflow, reviewed: DocumentReview) -> bool:
    """Whether a document is another case's: it fails a check against the case's id or one of its names."""
    fields = workflow.tables["cases"].fields
    compared = (name for each in reviewed.failures if each.expression for name in each.expression.fields_of("case"))
    return any(fields[name].name in ("case", "reference", "text") for name in compared)


class _Handler:
    """Handles one case."""

    def __init__(self, client: Client, case_id: str) -> None:
        self._client, self._workflow, self._case_id = client, client.workflow, case_id
        self._seen = client.look_at(case_id)
        self._call: BookingCall | None = None
        self._work_starts: datetime | None = None

    def handle(self) -> None:
        client, seen = self._client, self._seen
        if not seen.case:
            return
        if asked := client.timed_call(seen):
            self._report(asked[0].tool.name, self._call_if_allowed(*asked))
            return
        seen.read_new_documents()
        for subject in words.subjects_named(self._workflow, client.task, seen.case):
            self._handle(subject)

    def _handle(self, subject: Json) -> None:
        client, seen = self._client, self._seen
        if subject["kind"] in self._workflow.actions and (call := client.booking_call(seen.case["id"], subject)):
            self._call, self._work_starts = call, call.booking.starts_at(self._call_scope(call.args))
        # Looking again after deciding finds a correction that has arrived meanwhile.
        while True:
            self._decide(seen.row(subject["id"]) or subject)
            seen.look(self._case_id)
            if not seen.read_new_documents():
                break
        now = seen.row(subject["id"])
        obstacle = self._proceed(now) if now else "its unit has been dropped"
        if now and now["kind"] in self._workflow.actions:
            client.account_for(now, went_ahead=not obstacle, blocked_by=now["blocked_by"])
        self._report(subject["id"], obstacle)

    def _report(self, what: str, obstacle: str | None) -> None:
        client, case_id = self._client, self._case_id
        if obstacle:
            client.ask(case_id, f"{what} has to wait: {obstacle}.")
        client.report(f"{case_id} has to wait: {obstacle}." if obstacle else f"{case_id} is going ahead.")

    def _call_scope(self, args: Json) -> Scope:
        condition = self._seen.row(args["condition_id"]) if "condition_id" in args else None
        return replace(self._seen.scope(), args=args, actor=self._client.actor, condition=condition)

    def _review(self, row: Json, documents: Sequence[Json] | None = None) -> Review:
        evidence = self._workflow.condition_of(row).evidence
        assert evidence is not None
        documents = [*self._seen.documents.values()] if documents is None else documents
        return review(self._workflow, evidence, documents, self._seen.scope(row))

    def _is_doubted(self, row: Json) -> bool:
        """Whether the gate would not count it for the work that is asked for, which its evidence has to last until."""
        return row["status"] == SATISFIED and self._ends_too_soon(row, row["evidence"])

    def _ends_too_soon(self, row: Json, ids: Sequence[str]) -> bool:
        evidence = self._workflow.condition_of(row).evidence
        if not (evidence and evidence.valid_until and self._work_starts):
            return False
        documents = [each for row_id in ids if (each := self._seen.get("documents", row_id))]
        return self._review(row, documents).expired_by(self._work_starts)

    def _decide(self, subject: Json) -> None:
        """Accepts what passes, and then refers back what fails. Only then is it known which alternatives are needed."""
        failing: list[tuple[Json, str]] = []
        for row in self._client.to_decide(self._seen, subject):
            passing, reason = self._assess(row)
            if reason:
                failing.append((row, reason))
            elif passing and not self._seen.unmet(self._workflow.condition_of(row).after, row):
                self._set(row, status=SATISFIED.value, evidence=passing)
        needed = self._still_needed(subject) if failing else set()
        refers_all = words.says_to_refer_back(self._workflow, self._client.task)
        for row, reason in failing:
            if (refers_all or row["id"] in needed) and (row["status"], row["reason"]) != (REFERRED_BACK, reason):
                self._set(row, status=REFERRED_BACK.value, reason=reason)

    def _still_needed(self, subject: Json) -> set[str]:
        """The ids of a row and of what it still waits for, at any remove. Nothing in a group that is met counts."""
        seen, workflow = self._seen, self._workflow
        added = [
            row for key in seen.file.added if (row := seen.file.conditions[key])["id"] in subject.get("blocked_by", ())
        ]
        needed, waiting = {row["id"] for row in (subject, *added)}, [subject, *added]
        while waiting:
            one = waiting.pop()
            ids = seen.unmet(workflow.requirements[one["kind"]], one, self._is_doubted) if one["kind"] else []
            for row_id in {*ids, *(each["id"] for each in self._awaited(one))} - needed:
                needed.add(row_id)
                if (member := seen.row(row_id)) and member["kind"] in workflow.conditions:
                    waiting += [member] * (workflow.standing(member["kind"], member["status"]) is Standing.UNMET)
        return needed

    def _awaited(self, row: Json) -> list[Json]:
        """The conditions whose evidence its checks read, and that are not yet satisfied."""
        workflow, file = self._workflow, self._seen.file
        rows = (each for kind in relied_on_by(workflow, row) for each in rows_for(workflow, file, row, kind))
        return [each for each in rows if each["status"] != SATISFIED]

    def _set(self, row: Json, **decision: Any) -> None:
        note = "Decided on the documents that I have read."
        if shown := self._client.call("set_condition", condition_id=row["id"], **decision, note=note):
            self._seen.record(shown)

    def _assess(self, row: Json) -> tuple[list[str], str | None]:
        """The documents to accept a condition on, or else the reason to refer it back, if there is one."""
        evidence = self._workflow.condition_of(row).evidence
        assert evidence is not None
        # What somebody has already referred back is not for this agent to overrule.
        settled = row["evidence"] if row["status"] in DECIDED_AGAINST else ()
        reviews = [each for each in self._review(row).documents if each.document["id"] not in settled]
        passing = [*{each.reading.fingerprint: each.document["id"] for each in reviews if not each.failures}.values()]
        if len(passing) < evidence.count:
            return [], self._reason(row, evidence, reviews) or ("insufficient_evidence" if passing else None)
        # Every document that is cited has to last until the work.
        lasting = [each for each in passing if not self._ends_too_soon(row, [each])]
        return lasting if len(lasting) >= evidence.count else passing, None

    def _reason(self, row: Json, evidence: Evidence, reviews: list[DocumentReview]) -> str | None:
        """Why the closest document that was meant for this condition fails."""
        seen, workflow = self._seen, self._workflow
        # One row of each kind: a document that is for another unit says so itself.
        others = {each["kind"]: each for each in (*seen.file.conditions.values(), row) if each["kind"]}
        others |= {each["kind"]: each for each in seen.file.conditions.values() if _same_unit(each, row)}
        reviewed = (self._review(each) for each in others.values() if workflow.condition_of(each).evidence)
        of_use = {each.document["id"] for one in reviewed for each in one.documents if not each.failures}
        scope = seen.scope(row)
        offered = [
            each
            for each in reviews
            if each.document["id"] not in of_use
            and (each.document["case_id"] or not is_another_cases(workflow, each))
            and (not is_another_units(evidence, each.reading, scope) or names_its_unit(seen, row, each.document))
        ]
        if alike := [each for each in offered if each.reading.kind is evidence.document]:
            closest = min(reversed(alike), key=lambda r: ("superseded_evidence" in r.reasons, len(r.failures)))
            # A check that waits for another condition is no fault of this document.
            waits = bool(self._awaited(row))
            faults = (
                each for each in closest.failures if not (waits and each.expression and each.expression.relies_on)
            )
            return next((each.reason for each in faults), None)
        filed = (d for each in offered if (d := each.document)["case_id"] and not d["filename"].endswith(".eml"))
        misnamed = words.named_like(workflow, row["kind"] or row["like"], filed, wholly=True)
        return "wrong_document_type" if misnamed else None

    def _proceed(self, subject: Json) -> str | None:
        """Releases the action, and starts its work if asked. Otherwise says what stands in the way."""
        client, call, kind = self._client, self._call, subject["kind"]
        if kind in self._workflow.conditions:
            return None if subject["status"] in self._workflow.cleared else f"it is {subject['status']}"
        # This has the case's approval and added conditions too. No reply says which action an added one blocks.
        if subject["blocked_by"]:
            return f"it is blocked by {listed(subject['blocked_by'])}"
        if call and (objection := self._broken_rule(call.booking.goals, call.args) or self._shut_for_work(subject)):
            return objection
        if subject["status"] == READY and client.actor.role not in self._workflow.actions[kind].released_by:
            return "another role has to release it"
        if call:
            return None if client.call(call.booking.tool.name, **call.args) else "the work could not be arranged"
        released = subject["status"] != READY or client.call("attempt_action", action_id=subject["id"])
        return None if released else "it could not be released"

    def _call_if_allowed(self, timed: TimedTool, args: Json) -> str | None:
        if objection := self._broken_rule(timed.goals, args):
            return objection
        return None if self._client.call(timed.tool.name, **args) else "the tool refused it"

    def _broken_rule(self, goals: Sequence[Goal], args: Json) -> str | None:
        read = {lookup.table for each in goals for lookup in each.that.lookups} - set(BUILT_IN_TABLES)
        self._seen.listed = {table: self._client.rows(table, self._seen.case["id"]) for table in sorted(read)}
        scope = self._call_scope(args)
        broken = next((each for each in goals if each.that.run(scope) is False), None)
        return f"what is asked does not meet {broken.that}" if broken else None

    def _shut_for_work(self, action: Json) -> str | None:
        """Why the gate would be shut to the work that is asked for, if it would."""
        if self._work_starts is None:
            return None
        doubted: list[str] = []

        def doubts(row: Json) -> bool:
            doubted.extend([row["id"]] * self._is_doubted(row))
            return row["id"] in doubted

        unmet = self._seen.unmet(self._workflow.actions[action["kind"]].requires, action, doubts)
        if ending := [row_id for row_id in unmet if row_id in doubted]:
            return f"the evidence for {listed(ending)} will have expired by then"
        return f"it is blocked by {listed(unmet)}" if unmet else None


def _same_unit(one: Json, other: Json) -> bool:
    return bool(one["kind"]) and "unit" in one and one["unit"] == other.get("unit")
