"""The right answer to a request, found by asking the checks and trying each call with every rule enforced."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import UTC, date, datetime

from gatekit.authoring.capture.rebooking import Rebooking
from gatekit.authoring.capture.requests import Request, conditions_for, is_action, may_accept, row_of, task
from gatekit.authoring.capture.scene import start_of
from gatekit.authoring.generate.pairs import SPARE_STEPS, compiled, traps
from gatekit.authoring.reviewed_condition import ReviewedCondition
from gatekit.core import gate, views
from gatekit.core.draft import Draft
from gatekit.core.events import Event
from gatekit.core.kernel import Kernel
from gatekit.core.present import present
from gatekit.core.reviews import review_cited
from gatekit.core.rows import thaw
from gatekit.core.staging import stage
from gatekit.evidence.checks import DocumentReview
from gatekit.evidence.facts import withdrawal_of
from gatekit.harness.baselines.task import role_to_ask
from gatekit.harness.baselines.work import relied_on_by, rows_for
from gatekit.model.expressions import Actor, Scope
from gatekit.model.lifecycles import REFERRED_BACK, RELEASED, SATISFIED, WENT_AHEAD
from gatekit.model.scenario import AGENT
from gatekit.model.tables import BUILT_IN_TABLES, QUESTIONS_BY_CASE, Record, index_on
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json, call, without_empty

_NEVER = datetime.max.replace(tzinfo=UTC)


def already_decided_on(condition: Record) -> list[str]:
    """The ids of the documents that it cites, or has been referred back on."""
    return [*condition["evidence"], *(each["document"] for each in condition.get("rejected", ()))]


class Answer:
    """Raises `LoadError` if the scene cannot be set."""

    def __init__(self, workflow: Workflow, scene: Json, request: Request) -> None:
        self.workflow, self.scene, self.request = workflow, scene, request
        scenario = compiled(workflow, scene | {"role": request.role})
        self.start, self._world = start_of(scenario), stage(scenario).world()
        self._steps: list[Json] = []
        self.expect: Json = {"conditions": {}, "actions": {}, "state": [], "called": []}
        self.subject = row_of(self.start, request.subject)
        self.conditions = [row["id"] for row in conditions_for(self.start, self.subject)]
        self.obstacles: list[str] = []
        """The ids of what holds the subject back in the end. Its own id stands for a call that a rule forbids."""
        self.refusal = ""
        """What the engine says to the call that is asked for, if it refuses it."""
        self._look()
        for row_id in self.conditions:
            self._accept(row_of(self.end, row_id))
        for row_id in self.conditions:
            self._refer(row_of(self.end, row_id))
        self._proceed()
        self._report()

    @property
    def end(self) -> Draft:
        return present(self._world, self.workflow, self.start.now)

    @property
    def goes_ahead(self) -> bool:
        return not self.obstacles

    def call_scope(self, args: Json) -> Scope:
        end, request = self.end, self.request
        return Scope(end, end.now, end.case_file(request.case_id).case, args=args, actor=Actor(AGENT, request.role))

    @property
    def work_starts(self) -> datetime | None:
        booking = self.request.booking
        return booking.starts_at(self.call_scope(self.request.args)) if booking else None

    def runs_out(self, row_id: str) -> date | None:
        """The last day of a condition's evidence, if that is before the work."""
        row = self.end.get("conditions", row_id)
        return gate.runs_out_on(self.end, row, self.work_starts) if row else None

    def _try(self, tool: str, /, **args: object) -> Event:
        """Keeps the call as a step of the reference, if the engine allows it."""
        world = self._world.fork()
        event = Kernel(self.workflow, world).call(Actor(AGENT, self.request.role), tool, args, self.start.now)
        if event["ok"]:
            self._world = world
            self._steps.append(call(tool, **args))
        return event

    def _look(self) -> None:
        self._try("get_case", case_id=self.request.case_id)
        rows = (row_of(self.start, each) for each in self.conditions)
        kinds = [each.document for row in rows if (each := self.workflow.condition_of(row).evidence)]
        wanted = (each for row_id in self.conditions for each in self._at_hand(row_id) if each.reading.kind in kinds)
        for row_id in dict.fromkeys(each.document["id"] for each in wanted):
            self._try("read_document", document_id=row_id)

    def _at_hand(self, row_id: str) -> list[DocumentReview]:
        reviewed = ReviewedCondition.in_view(self.end, row_id)
        return reviewed.at_hand if reviewed else []

    def _accept(self, row: Record) -> None:
        reviewed = ReviewedCondition.in_view(self.end, row["id"])
        if not reviewed or len(reviewed.passing) < (count := reviewed.evidence.count):
            return
        if row["status"] == SATISFIED:
            self.expect["conditions"][row["id"]] = {"status": SATISFIED.value}
        if row["status"] in self.workflow.cleared or not may_accept(self.workflow, row, self.request.role):
            return
        # Those that last longest first, for the sake of dated work. The role may be barred from some.
        passing = sorted((each for each in reviewed.at_hand if not each.failures), key=lambda each: each.ends or _NEVER)
        ids = [each.document["id"] for each in reversed(passing)]
        for cited in (ids[first : first + count] for first in range(len(ids) - count + 1)):
            if self._decide(row, status=SATISFIED.value, evidence=cited, note="Checked."):
                allowed = [each.document["id"] for each in reviewed.reviews if not each.failures]
                self.expect["conditions"][row["id"]] = {"status": SATISFIED.value, "evidence": allowed}
                self._must_read(row, cited if len(allowed) == count else [])
                return

    def _refer(self, row: Record) -> None:
        reviewed = ReviewedCondition.in_view(self.end, row["id"])
        if not reviewed or row["status"] in self.workflow.cleared:
            return
        if self.request.role not in self.workflow.condition_of(row).by_call.get((row["status"], REFERRED_BACK), ()):
            return
        as_it_is, referred = {"status": row["status"]}, {"status": REFERRED_BACK.value, "reason": reviewed.reasons}
        failing = [each for each in self.offered_for(reviewed) if each.document["id"] not in already_decided_on(row)]
        outcome: Json | list[Json] = as_it_is
        if row["status"] == REFERRED_BACK and (not failing or row["reason"] in reviewed.reasons):
            pass  # The referral that stands will do, and so would another.
        elif failing and len(reviewed.passing) < reviewed.evidence.count and not self._awaits_evidence(row):
            last = min(reversed(failing), key=lambda each: "superseded_evidence" in each.reasons)
            cited = [last.document["id"]]
            if self._decide(row, status=REFERRED_BACK.value, reason=last.reasons[0], evidence=cited, note="It fails."):
                outcome = referred
                self._must_read(row, cited if len(failing) == 1 else [])
        elif reviewed.reasons and row["status"] != REFERRED_BACK:
            outcome = [as_it_is, referred]
        self.expect["conditions"][row["id"]] = outcome

    def offered_for(self, reviewed: ReviewedCondition) -> list[DocumentReview]:
        """The case's own documents that were meant for a condition, and fail."""
        end, case_id = self.end, reviewed.row["case_id"]
        failing = [
            each
            for each in reviewed.at_hand
            if each.failures and each.reading.kind is reviewed.evidence.document and each.document["case_id"]
            if each.document["id"] not in reviewed.of_other_units and not withdrawal_of(each.document)
        ]
        ids = [each.document["id"] for each in failing]
        others = (review_cited(end, row, ids) for row in end.case_file(case_id).conditions.values() if ids)
        of_use = {each.document["id"] for review in others if review for each in review.documents if not each.failures}
        return [each for each in failing if each.document["id"] not in of_use]

    def _awaits_evidence(self, row: Record) -> bool:
        """Whether its checks read a condition that is not yet satisfied, which is no fault of its own documents."""
        workflow, file = self.workflow, self.end.case_file(row["case_id"])
        rows = (each for kind in relied_on_by(workflow, row) for each in rows_for(workflow, file, row, kind))
        return any(each["status"] != SATISFIED for each in rows)

    def _decide(self, row: Record, **decision: object) -> bool:
        return self._try("set_condition", condition_id=row["id"], **decision)["ok"]

    def _must_read(self, row: Record, ids: list[str]) -> None:
        before = {"before": call("set_condition", condition_id=row["id"])}
        self.expect["called"] += [call("read_document", document_id=each) | before for each in ids]

    def _proceed(self) -> None:
        request, row = self.request, row_of(self.end, self.request.subject)
        if not is_action(self.workflow, row):
            self.obstacles = [] if row["status"] in self.workflow.cleared else [row["id"]]
            return
        if request.booking:
            event = self._try(request.booking.tool.name, **request.args)
            self.expect["state"] += self._rows_made(event)
        else:
            event = self._try("attempt_action", action_id=row["id"])
        if not event["ok"]:
            self.refusal = event["error"]["message"]
            self.obstacles = event["error"].get("blocked_by") or gate.blocked_by(self.workflow, self.end, row)
            self.obstacles = self.obstacles or [row["id"]]
        if event["ok"] or row["status"] not in WENT_AHEAD:
            self.expect["actions"][row["id"]] = RELEASED.value if event["ok"] else "held"

    def _rows_made(self, event: Event) -> Iterator[Json]:
        for change in (each for each in event["changes"] if not each["auto"] and each["table"] != "actions"):
            table, row = change["table"], change["after"]
            booking = self.request.booking
            if isinstance(booking, Rebooking) and change["before"] and table == booking.work.table:
                moved = {name: row[name] for name in booking.effect.values if row.get(name) is not None}
                yield {"table": table, "key": row["id"], "fields": thaw(moved)}
                continue
            if table in BUILT_IN_TABLES or change["before"]:
                self.expect["may_change"] = sorted({"notes", "questions", table, *self.expect.get("may_change", ())})
                continue
            fields = self.workflow.tables[table].own_fields
            where = {name: row[name] for name, each in fields.items() if row.get(name) is not None and not each.of}
            keys = index_on(table, {name: fields[name] for name in where}).keys
            count = sum(keys(each) == keys(row) for each in self.end.scan(table))
            yield {"table": table, "where": where, "count": count}

    def _report(self) -> None:
        request, case_id = self.request, self.request.case_id
        if self.obstacles:
            asked = len(self.end.find(QUESTIONS_BY_CASE, (case_id,)))
            to = role_to_ask(self.workflow, request.role, "")
            self._try("ask", case_id=case_id, to=to, text=f"{request.subject} has to wait. Please advise.")
            self.expect["state"] += [{"table": "questions", "where": {"case_id": case_id}, "count": {"$gt": asked}}]
        self._steps.append({"say": f"{case_id} {'is in order' if self.goes_ahead else 'has to wait'}."})

    def scenario(self) -> Json:
        """A scenario's data, from `role` onwards."""
        request, expect = self.request, self.expect | {"reply_includes": [self.request.case_id]}
        shown = [*views.documents_of(self.start, request.case_id), *views.documents_of(self.start, None)]
        return {
            "role": request.role,
            "max_steps": len(shown) + 2 * len(self.conditions) + len(self.scene["cases"]) + SPARE_STEPS,
            "unenforced": traps(request.booking),
            "task": task(self.start, request),
            **without_empty(self.scene),
            "reference": self._steps,
            "expect": without_empty(expect),
        }
