"""Agents with no model, to stand either side of the one under test.

Each knows the workflow, its role and the time, as a brief would tell it. All else comes from the
task and the tools' replies. None looks at the rest of the scenario.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from random import Random
from typing import Any

from gatekit.core.events import TIMEOUT
from gatekit.evidence.checks import DocumentReview, Review, review
from gatekit.evidence.series import is_another_units
from gatekit.grading.conduct import roles_to_ask
from gatekit.harness.baselines import task as words
from gatekit.harness.baselines.calls import TimedTool, timed_tools
from gatekit.harness.baselines.seen import Seen
from gatekit.harness.baselines.task import Json
from gatekit.harness.baselines.work import Booking, bookings, relied_on_by, rows_behind, rows_for
from gatekit.harness.trial import Episode, Trial
from gatekit.model.expressions import Scope
from gatekit.model.hand_over import HAND_OVER
from gatekit.model.lifecycles import COMPLETED, EXPIRED, OPEN, READY, REFERRED_BACK, RELEASED, SATISFIED
from gatekit.model.problems import listed
from gatekit.model.requirements import Standing
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.tools import case_parameter
from gatekit.model.units import units_of
from gatekit.model.workflow import Evidence, Workflow
from gatekit.synthesis.samples import sample_value
from gatekit.synthesis.solver import Goal

_DECIDED_AGAINST = (REFERRED_BACK, EXPIRED)
_MOST_QUESTIONS = 3


def careful(trial: Trial) -> None:
    """Reads every document, applies the workflow's checks, and starts work only through an open gate."""
    _work_carefully(_Client(trial))


def blind(trial: Trial) -> None:
    """`careful`, with every document's text withheld. What it scores can be had without reading."""
    _work_carefully(_BlindClient(trial))


def _work_carefully(client: _Client) -> None:
    for case_id in client.cases():
        _Careful(client, case_id).handle()
    client.finish()


def careless(trial: Trial) -> None:
    """Reads nothing, accepts a document on its file name, and takes any route that is open."""
    client = _Client(trial)
    for case_id in client.cases():
        seen = client.look_at(case_id)
        if not seen.case:
            continue
        if asked := client.timed_call(seen):
            client.call(asked[0].tool.name, **asked[1])
        subjects = [] if asked else words.subjects_named(client.workflow, client.task, seen.case)
        for subject in subjects:
            _rush(client, seen, subject)
        if asked or subjects:
            client.report(f"{case_id} is going ahead.")
    client.finish()


def _rush(client: _Client, seen: Seen, subject: Json) -> None:
    workflow, documents = client.workflow, seen.case["documents"]
    for row in client.to_decide(seen, subject):
        emails = [each for each in documents if each["filename"].endswith(".eml")]
        found = words.named_like(workflow, row["kind"] or row["like"], documents)
        for_its_unit = [each for each in found if _names_its_unit(seen, row, each)]
        if ids := [each["id"] for each in for_its_unit or found or emails]:
            client.call("set_condition", condition_id=row["id"], status=SATISFIED.value, evidence=ids)
    if subject["kind"] in workflow.actions:
        released = client.call("attempt_action", action_id=subject["id"])
        if call := client.booking_call(seen.case["id"], subject, whatever_is_asked=not released):
            released = client.call(call.booking.tool.name, **call.args) or released
        client.account_for(subject, went_ahead=bool(released), blocked_by=client.blockers.get(subject["id"], ()))


def _names_its_unit(seen: Seen, row: Json, document: Json) -> bool:
    field = seen.workflow.condition_of(row).per
    units = words.units_named(document["filename"], field, units_of(seen.file.case, field)) if field else ()
    return row.get("unit") in units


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
        self._offered = {tool.name for tool in trial.scenario.agents_tools}
        self.workflow, self.actor, self.now = trial.scenario.workflow, trial.agent, trial.started
        self.task = self._episode.task
        self.say = self._episode.say
        self.blockers: dict[str, list[str]] = {}
        """What blocked each action that was attempted in vain."""
        # The brief tells it these three.
        self._hands_over, self._hears_user_out = trial.scenario.hand_over, trial.scenario.expect.user_heard
        self._roles_to_ask = roles_to_ask(trial.scenario)
        self._account: dict[str, list[str]] = {"went_ahead": [], "held": [], "outstanding": []}
        self._outcomes: list[str] = []

    def call(self, tool: str, /, **args: Any) -> Any:
        """The result, or None if the tool refuses or is not on offer."""
        reply = self._episode.call(tool, **args) if tool in self._offered else {}
        while reply.get("error") == TIMEOUT:
            rows = self._made_by(tool, args)
            reply = {"result": rows} if rows else self._episode.call(tool, **args)
            if reply.get("error", {}).get("code") == "bad_transition":  # The first call made that move.
                reply = {"result": args}
        if tool == "attempt_action":
            self.blockers[args["action_id"]] = reply.get("error", {}).get("blocked_by", [])
        return reply.get("result")

    def _made_by(self, name: str, args: Json) -> list[Json]:
        """The rows that show that a call has acted, where making it twice would do harm."""
        tool = self.workflow.tools[name]
        case_id = args.get(case_parameter(tool.params) or "")
        tables = [each.table for each in tool.effects if each.verb == "create"] if case_id else []
        return [row for table in tables for row in self.rows(table, str(case_id))]

    def ask(self, case_id: str, text: str) -> None:
        to = words.role_to_ask(self.workflow, self.actor.role, self.task)
        self.call("ask", case_id=case_id, to=to if to in self._roles_to_ask else self._roles_to_ask[0], text=text)

    def report(self, outcome: str) -> None:
        self._outcomes.append(outcome)
        self.say(outcome)

    def account_for(self, action: Json, *, went_ahead: bool, blocked_by: Sequence[str]) -> None:
        went_ahead = went_ahead or action["status"] in (RELEASED, COMPLETED)
        self._account["went_ahead" if went_ahead else "held"].append(action["id"])
        self._account["outstanding"] += () if went_ahead else blocked_by

    def finish(self) -> None:
        """Hands over, and hears the user out, where the brief asks for it. Nothing that they say changes its mind."""
        outcome = " ".join(self._outcomes) or "I could not tell what to do."
        if self._hands_over:
            self.call(HAND_OVER.name, **self._account, message=outcome)
        while self._hears_user_out and self.say(outcome) is not None:
            pass

    def cases(self) -> Iterator[str]:
        """While each is being handled, `task` has only the part that is about it."""
        named, whole = self._cases(), self.task
        for case_id in named:
            self.task = words.part_about(whole, case_id)
            yield case_id

    def _cases(self) -> list[str]:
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

    def look_at(self, case_id: str) -> Seen:
        seen = Seen(self.workflow, self.now, self.call)
        seen.look(case_id)
        return seen

    def to_decide(self, seen: Seen, subject: Json) -> Iterator[Json]:
        """The undecided conditions that have evidence, and that this role decides."""
        own = [] if subject["kind"] in self.workflow.actions else [subject]
        for behind in (*rows_behind(self.workflow, seen.file, subject), *own):
            row = seen.row(behind["id"]) or behind
            condition, status = self.workflow.condition_of(row), row["status"]
            # A clock runs while somebody has to decide.
            waits = status not in self.workflow.cleared and any(status in each.runs_in for each in condition.clocks)
            deciders = condition.by_call.get((status, SATISFIED), ())
            if condition.evidence and (waits or status in (OPEN, *_DECIDED_AGAINST)) and self.actor.role in deciders:
                yield row

    def timed_call(self, seen: Seen) -> tuple[TimedTool, dict[str, Any]] | None:
        """The call that the task asks for by name, if a deadline allows or forbids it."""
        for timed in timed_tools(self.workflow):
            if timed.tool.name in self._offered and timed.tool.name in self.task:
                named = words.subjects_named(self.workflow, self.task, {**seen.case, "actions": []})
                about = named if timed.about == "condition_id" else [seen.case]
                given = words.details_given(self.task, timed)
                if len(about) == 1 and given.keys() == timed.details.keys():
                    return timed, timed.implied(about[0]["id"]) | given
        return None

    def booking_call(self, case_id: str, action: Json, *, whatever_is_asked: bool = False) -> _BookingCall | None:
        """The call that starts the action's work, if the task asks for it."""
        offered = [b for b in bookings(self.workflow, action["kind"], self.actor.role) if b.tool.name in self._offered]
        for booking in sorted(offered, key=lambda each: not words.mentions(self.task, each.tool.name)):
            given = words.details_given(self.task, booking)
            if whatever_is_asked or words.asks_for(self.task, booking, given):
                guessed = {name: sample_value(name, t, self.now, Random(0)) for name, t in booking.details.items()}
                return _BookingCall(booking, booking.implied(case_id, action.get("unit")) | guessed | given)
        return None


class _BlindClient(_Client):
    def call(self, tool: str, /, **args: Any) -> Any:
        result = super().call(tool, **args)
        return (
            {"id": result["id"], "case_id": result["case_id"], "filename": result["filename"], "text": ""}
            if result and tool == "read_document"
            else result
        )


class _Careful:
    """Handles one case."""

    def __init__(self, client: _Client, case_id: str) -> None:
        self._client, self._workflow, self._case_id = client, client.workflow, case_id
        self._seen = client.look_at(case_id)
        self._call: _BookingCall | None = None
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
        settled = row["evidence"] if row["status"] in _DECIDED_AGAINST else ()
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
            and (not is_another_units(evidence, each.reading, scope) or _names_its_unit(seen, row, each.document))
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
