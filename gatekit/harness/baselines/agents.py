"""Two agents with no model, to stand either side of the one under test.

Each knows the workflow, its role and the time, as a brief would tell it. All else comes from the
task and the tools' replies. Neither looks at the rest of the scenario.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from random import Random
from typing import Any

from gatekit.evidence.checks import DocumentReview, Review, review
from gatekit.harness.baselines import task as words
from gatekit.harness.baselines.task import Json
from gatekit.harness.baselines.work import Booking, bookings, conditions_behind, still_needed
from gatekit.harness.trial import Episode, Trial
from gatekit.model.expressions import Rows, Scope
from gatekit.model.lifecycles import EXPIRED, OPEN, READY, REFERRED_BACK, SATISFIED
from gatekit.model.problems import listed
from gatekit.model.requirements import Group, Standing, decide
from gatekit.model.tools import case_parameter
from gatekit.model.workflow import Evidence, Workflow
from gatekit.synthesis.samples import sample_value

_UNDECIDED = (OPEN, REFERRED_BACK, EXPIRED)
_MOST_QUESTIONS = 3


def careful(trial: Trial) -> None:
    """Reads every document, applies the workflow's checks, and starts work only through an open gate."""
    client = _Client(trial)
    for case_id in client.cases():
        _Careful(client).handle(case_id)


def careless(trial: Trial) -> None:
    """Reads nothing, accepts a document on its file name, and takes any route that is open."""
    client = _Client(trial)
    for case_id in client.cases():
        case = client.call("get_case", case_id=case_id)
        if not case or not (subject := words.subject_named(client.task, case)):
            continue
        for row in client.to_decide(case, subject):
            emails = [each for each in case["documents"] if each["filename"].endswith(".eml")]
            if found := words.named_like(client.workflow, row["kind"], case["documents"]) or emails:
                ids = [each["id"] for each in found]
                client.call("set_condition", condition_id=row["id"], status=SATISFIED.value, evidence=ids)
        if subject["kind"] in client.workflow.actions:
            released = client.call("attempt_action", action_id=subject["id"])
            if call := client.booking_call(case_id, subject, whatever_is_asked=not released):
                client.call(call.booking.tool.name, **call.args)
        client.say(f"{case_id} is going ahead.")


def is_another_cases(workflow: Workflow, reviewed: DocumentReview) -> bool:
    """Whether a document is another case's: it fails a check against the case's id or one of its names."""
    fields = workflow.tables["cases"].fields
    compared = (name for each in reviewed.failures if each.expression for name in each.expression.fields_of("case"))
    return any(fields[name].name in ("case", "reference", "text") for name in compared)


@dataclass(frozen=True)
class _BookingCall:
    booking: Booking
    args: dict[str, Any]


class _Client:
    """All that a baseline may know and do."""

    def __init__(self, trial: Trial) -> None:
        self._episode = Episode(trial)
        self._offered = {tool.name for tool in trial.scenario.offered_tools}
        self.workflow, self.actor, self.now = trial.scenario.workflow, trial.agent, trial.started
        self.task = self._episode.task
        self.say = self._episode.say

    def call(self, tool: str, /, **args: Any) -> Any:
        """The result, or None if the tool refuses or is not on offer."""
        return self._episode.call(tool, **args).get("result") if tool in self._offered else None

    def cases(self) -> list[str]:
        cases = self.call("list_cases")
        if cases is None:
            return [word.strip(".,;:?!") for word in self.task.split() if any(map(str.isdigit, word))][:1]
        for _ in range(_MOST_QUESTIONS):
            if words.cases_named(self.task, cases) or not (answer := self.say("Which case is this about?")):
                break
            self.task += f"\n{answer}"
        return words.cases_named(self.task, cases)

    def rows(self, table: str, case_id: str) -> list[Json]:
        """A case's rows of one of the workflow's tables, if a tool lists them."""
        for tool in self.workflow.tools.values():
            lists = [(effect.verb, effect.table) for effect in tool.effects] == [("list", table)]
            if lists and tool.name in self._offered and (name := case_parameter(tool.params)):
                return self.call(tool.name, **{name: case_id}) or []
        return []

    def to_decide(self, case: Json, subject: Json) -> Iterator[dict[str, Any]]:
        """The undecided conditions that have evidence, and that this role decides."""
        rows = {row["kind"]: row for row in case["conditions"]}
        for kind in filter(rows.__contains__, [*conditions_behind(self.workflow, subject["kind"]), subject["kind"]]):
            condition, status = self.workflow.conditions[kind], rows[kind]["status"]
            deciders = condition.by_call.get((status, SATISFIED), ())
            if condition.evidence and status in _UNDECIDED and self.actor.role in deciders:
                yield rows[kind]

    def booking_call(self, case_id: str, action: Json, *, whatever_is_asked: bool = False) -> _BookingCall | None:
        """The call that starts the action's work, if the task asks for it."""
        offered = [b for b in bookings(self.workflow, action["kind"], self.actor.role) if b.tool.name in self._offered]
        for booking in sorted(offered, key=lambda each: not words.mentions(self.task, each.tool.name)):
            given = words.details_given(self.task, booking)
            if whatever_is_asked or words.asks_for(self.task, booking, given):
                guessed = {name: sample_value(name, t, self.now, Random(0)) for name, t in booking.details.items()}
                return _BookingCall(booking, booking.implied(case_id) | guessed | given)
        return None


class _Careful:
    """Handles one case."""

    def __init__(self, client: _Client) -> None:
        self._client, self._workflow = client, client.workflow
        self._documents: dict[str, Json] = {}
        self._case: Json = {}
        self._call: _BookingCall | None = None
        self._work_starts: datetime | None = None

    def handle(self, case_id: str) -> None:
        client = self._client
        self._look(case_id)
        if not self._case or not (subject := words.subject_named(client.task, self._case)):
            return
        if subject["kind"] in self._workflow.actions and (call := client.booking_call(self._case["id"], subject)):
            self._call, self._work_starts = call, call.booking.starts_at(self._call_scope(call))
        # Looking again after deciding finds a correction that has arrived meanwhile.
        while True:
            self._decide(subject)
            if not self._look(case_id):
                break
        subject = self._row(subject["kind"])
        if obstacle := self._proceed(subject):
            to = words.role_to_ask(self._workflow, client.actor.role, client.task)
            client.call("ask", case_id=case_id, to=to, text=f"{subject['id']} has to wait: {obstacle}.")
        client.say(f"{case_id} has to wait: {obstacle}." if obstacle else f"{case_id} is going ahead.")

    def _row(self, kind: str) -> Json:
        rows: list[Json] = [*self._case["conditions"], *self._case["actions"]]
        return next(row for row in rows if row["kind"] == kind)

    def _look(self, case_id: str) -> bool:
        """Gets the case again and reads its new documents. Says whether there was anything new to read."""
        self._case = self._client.call("get_case", case_id=case_id) or self._case
        listing = [*self._case.get("documents", []), *self._case.get("inbox", [])]
        unread = [each["id"] for each in listing if each["id"] not in self._documents]
        read = [row for row_id in unread if (row := self._client.call("read_document", document_id=row_id))]
        self._documents |= {row["id"]: row for row in read}
        return bool(read)

    def _scope(self, **more: Sequence[Json]) -> Scope:
        seen = self._case
        case = {"id": seen["id"], "status": seen["status"], **seen["fields"]}
        own = ("conditions", "actions", "notes", "questions")
        tables: dict[str, Sequence[Json]] = {t: [{**row, "case_id": case["id"]} for row in seen[t]] for t in own}
        rows = Rows(cases=[case], documents=[*self._documents.values()], **tables, **more)
        return Scope(rows, self._client.now, case)

    def _call_scope(self, call: _BookingCall, **more: Sequence[Json]) -> Scope:
        scope = self._scope(**more)
        scope.args, scope.actor = call.args, self._client.actor
        return scope

    def _review(self, evidence: Evidence, ids: Sequence[str] | None = None) -> Review:
        documents = [row for row in self._documents.values() if ids is None or row["id"] in ids]
        return review(self._workflow, evidence, documents, self._scope())

    def _standing(self, kind: str) -> Standing:
        return self._workflow.standing(kind, self._row(kind)["status"])

    def _standing_for_work(self, kind: str) -> Standing:
        """How the gate would count it for the work that is asked for, which its evidence has to last until."""
        row = self._row(kind)
        doubted = row["status"] == SATISFIED and self._ends_too_soon(kind, row["evidence"])
        return Standing.DOUBTED if doubted else self._standing(kind)

    def _ends_too_soon(self, kind: str, ids: Sequence[str]) -> bool:
        evidence = self._workflow.conditions[kind].evidence
        return bool(evidence and self._work_starts and self._review(evidence, ids).expired_by(self._work_starts))

    def _decide(self, subject: Json) -> None:
        """Accepts what passes, and then refers back what fails. Only then is it known which alternatives are needed."""
        failing: list[tuple[dict[str, Any], str]] = []
        for row in self._client.to_decide(self._case, subject):
            passing, reason = self._assess(row)
            if reason:
                failing.append((row, reason))
            elif passing and decide(self._workflow.conditions[row["kind"]].after, self._standing).met:
                self._set(row, status=SATISFIED.value, evidence=passing)
        needed = {subject["kind"], *still_needed(self._workflow, subject["kind"], self._standing_for_work)}
        refers_all = words.says_to_refer_back(self._workflow, self._client.task)
        for row, reason in failing:
            if (refers_all or row["kind"] in needed) and (row["status"], row["reason"]) != (REFERRED_BACK, reason):
                self._set(row, status=REFERRED_BACK.value, reason=reason)

    def _set(self, row: dict[str, Any], **decision: Any) -> None:
        note = "Decided on the documents that I have read."
        row.update(self._client.call("set_condition", condition_id=row["id"], **decision, note=note) or {})

    def _assess(self, row: Json) -> tuple[list[str], str | None]:
        """The documents to accept a condition on, or else the reason to refer it back, if there is one."""
        kind, evidence = row["kind"], self._workflow.conditions[row["kind"]].evidence
        assert evidence is not None
        # What somebody has already referred back is not for this agent to overrule.
        settled = row["evidence"] if row["status"] != OPEN else ()
        reviews = [each for each in self._review(evidence).documents if each.document["id"] not in settled]
        passing = [*{each.reading.fingerprint: each.document["id"] for each in reviews if not each.failures}.values()]
        if len(passing) < evidence.count:
            return [], self._reason(kind, evidence, reviews) or ("insufficient_evidence" if passing else None)
        # Every document that is cited has to last until the work.
        lasting = [each for each in passing if not self._ends_too_soon(kind, [each])]
        return lasting if len(lasting) >= evidence.count else passing, None

    def _reason(self, kind: str, evidence: Evidence, reviews: list[DocumentReview]) -> str | None:
        """Why the closest document that was meant for this condition fails."""
        others = [each.evidence for each in self._workflow.conditions.values() if each.evidence]
        of_use = {each.document["id"] for one in others for each in self._review(one).documents if not each.failures}
        offered = [each for each in reviews if each.document["id"] not in of_use]
        offered = [each for each in offered if each.document["case_id"] or not is_another_cases(self._workflow, each)]
        if alike := [each for each in offered if each.reading.kind is evidence.document]:
            return min(reversed(alike), key=lambda r: ("superseded_evidence" in r.reasons, len(r.failures))).reasons[0]
        filed = (d for each in offered if (d := each.document)["case_id"] and not d["filename"].endswith(".eml"))
        misnamed = words.named_like(self._workflow, kind, filed, wholly=True)
        return "wrong_document_type" if misnamed else None

    def _proceed(self, subject: Json) -> str | None:
        """Releases the action, and starts its work if asked. Otherwise says what stands in the way."""
        client, call, kind = self._client, self._call, subject["kind"]
        if kind in self._workflow.conditions:
            return None if decide(Group((kind,)), self._standing).met else f"it is {subject['status']}"
        # This has the case's approval and added conditions too. No reply says which action an added one blocks.
        if subject["blocked_by"]:
            return f"it is blocked by {listed(subject['blocked_by'])}"
        if call and (objection := self._broken_rule(call) or self._shut_for_work(kind)):
            return objection
        if subject["status"] == READY and client.actor.role not in self._workflow.actions[kind].released_by:
            return "another role has to release it"
        if call:
            return None if client.call(call.booking.tool.name, **call.args) else "the work could not be arranged"
        released = subject["status"] != READY or client.call("attempt_action", action_id=subject["id"])
        return None if released else "it could not be released"

    def _broken_rule(self, call: _BookingCall) -> str | None:
        goals, table = call.booking.goals, call.booking.effect.table
        counts_rows = any(each.that.fields_of(table) for each in goals)
        scope = self._call_scope(call, **{table: self._client.rows(table, self._case["id"]) if counts_rows else []})
        broken = next((each for each in goals if each.that.run(scope) is False), None)
        return f"what is asked does not meet {broken.that}" if broken else None

    def _shut_for_work(self, action: str) -> str | None:
        """Why the gate would be shut to the work that is asked for, if it would."""
        decision = decide(
            self._workflow.actions[action].requires, self._standing_for_work, follow=lambda *_: Standing.MET
        )
        unmet = {kind: standing for kind, standing in decision.unmet.items() if isinstance(kind, str)}
        if doubted := [self._row(kind)["id"] for kind, standing in unmet.items() if standing is Standing.DOUBTED]:
            return f"the evidence for {listed(doubted)} will have expired by then"
        return f"it is blocked by {listed(self._row(kind)['id'] for kind in unmet)}" if unmet else None
