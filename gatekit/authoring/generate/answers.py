"""One twin's right answer, worked out from the workflow's checks: what to expect, and a run that does it."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.authoring.generate.duties import conduct
from gatekit.authoring.generate.filing import Filed
from gatekit.authoring.generate.plans import Plan, deciders
from gatekit.authoring.generate.setting import NoFairPair
from gatekit.authoring.generate.tasks import Task
from gatekit.evidence.checks import DocumentReview, review
from gatekit.evidence.facts import read_text, reading_of
from gatekit.evidence.series import is_another_units
from gatekit.harness.baselines.task import role_to_ask
from gatekit.harness.baselines.work import relied_on_by, rows_for
from gatekit.model.lifecycles import REFERRED_BACK, RELEASED, SATISFIED, WAIVED
from gatekit.model.requirements import Standing, decide
from gatekit.synthesis.scenario_data import Json, call, without_empty, without_none


class Answer:
    """Raises `NoFairPair` unless the documents bear out that the twin is good, or that only its target is wrong."""

    def __init__(self, plan: Plan, task: Task, documents: list[Filed], *, good: bool) -> None:
        self.plan, self.task, self.documents, self.good = plan, task, documents, good
        self._setting, self._workflow = plan.setting, plan.setting.workflow
        self._reviewed: dict[str, list[tuple[Filed, DocumentReview]]] = {}
        self._met = {kind for kind in plan.by_setup if good or kind != plan.target}
        self._accepted: dict[str, list[str]] = {}
        for kind in plan.by_agent:
            self._accept(kind)
        self.reasons = [] if good or plan.target not in plan.by_agent else self._reasons()
        self._check_the_others()

    def meant_for(self, kind: str) -> list[Filed]:
        return [each for each in self.documents if each.condition == kind]

    def _reviews(self, kind: str) -> list[tuple[Filed, DocumentReview]]:
        """The reviews of the documents that are of the condition's kind."""
        if kind not in self._reviewed and (evidence := self._workflow.conditions[kind].evidence):
            workflow, now = self._workflow, self._setting.now
            rows = {
                each: {"case_id": None, **each.row, **read_text(workflow, each.text, now)} for each in self.documents
            }
            alike = [each for each in self.documents if reading_of(workflow, rows[each]).kind is evidence.document]
            scope = self._setting.scope(documents=(rows[each] for each in alike), kind=kind)
            reviews = review(workflow, evidence, [rows[each] for each in alike], scope).documents
            self._reviewed[kind] = list(zip(alike, reviews, strict=True))
        return self._reviewed.get(kind, [])

    def _count(self, kind: str) -> int:
        evidence = self._workflow.conditions[kind].evidence
        return evidence.count if evidence else 0

    def _accept(self, kind: str) -> None:
        passing = {each.reading.fingerprint: filed.id for filed, each in self._reviews(kind) if not each.failures}
        if (len(passing) >= self._count(kind)) != (self.good or kind != self.plan.target):
            raise NoFairPair(f"the documents for {kind} could not be made to pass in one twin only")
        after = self._workflow.conditions[kind].after
        if len(passing) >= self._count(kind) and decide(after, self._standing, follow=self.plan.follow).met:
            self._met.add(kind)
            self._accepted[kind] = list(passing.values())

    def _standing(self, kind: str) -> Standing:
        if kind in self._met:
            return Standing.MET
        if kind in self._workflow.conditions and not self._setting.applies(kind):
            return Standing.NOT_APPLICABLE
        return Standing.MET if self.plan.is_settled(kind) and kind != self.plan.broken else Standing.UNMET

    def _reasons(self) -> list[str]:
        """Every code that is true of the target."""
        target = self.plan.target
        own = [each for filed, each in self._reviews(target) if filed.condition]
        true = [reason for each in own for reason in each.reasons]
        if any(each.differs for each in self.documents) and not any(
            filed.differs for filed, _ in self._reviews(target)
        ):
            true += ["wrong_document_type", "insufficient_evidence"]
        elif self._count(target) > 1:
            true.append("insufficient_evidence")
        if not self._must_refer():
            at_hand = (None, self._setting.case_id)
            true += [why for filed, each in self._reviews(target) if filed.case_id in at_hand for why in each.reasons]
            true += ["insufficient_evidence"] * any(
                filed.differs and self._is_another_units(each) for filed, each in self._reviews(target)
            )
        return list(dict.fromkeys(true))

    def _check_the_others(self) -> None:
        """Raises `NoFairPair` if another condition is affected.

        Where conditions share a kind of document, one meant for the target must not bear on another.
        """
        plan = self.plan
        for kind in (kind for kind in self._workflow.conditions if kind != plan.target):
            reviews = [(filed, each) for filed, each in self._reviews(kind) if filed.condition]
            off_route = kind in plan.considered and kind not in plan.by_agent + plan.by_setup
            borrowed = any(filed.differs and not each.failures for filed, each in reviews) and not self.good
            if (off_route and reviews and self._setting.applies(kind)) or (borrowed and self._wrong_value()):
                raise NoFairPair(f"its documents would also decide {kind}")

    def _wrong_value(self) -> bool:
        return any(filed.differs and each.failures for filed, each in self._reviews(self.plan.target))

    def setup(self) -> Iterator[Json]:
        workflow = self._workflow
        yield from self.plan.history.steps if self.plan.history else ()
        for kind in (kind for kind in self.plan.by_setup if kind in self._met):
            row_id = self._setting.id_of(kind)
            if kind in workflow.actions:
                roles = workflow.actions[kind].released_by
                steps = [call(tool, action_id=row_id) for tool in ("attempt_action", "complete_action")]
            elif roles := deciders(workflow, kind):
                cited = [each.id for each in self.meant_for(kind)]
                # A rule may insist that whoever accepts a document has read it.
                steps = [call("read_document", document_id=each) for each in cited if workflow.call_indexes]
                steps.append(self.accepting(kind, cited))
            else:
                roles = deciders(workflow, kind, WAIVED)
                steps = [call("set_condition", condition_id=row_id, status=WAIVED.value, note="Not needed here.")]
            if not roles:
                raise NoFairPair(f"no role can get {kind} done")
            yield from (step | {"role": min(roles)} for step in steps)

    def accepting(self, kind: str, cited: list[str]) -> Json:
        evidence = {"evidence": cited} if cited else {}
        row_id = self._setting.id_of(kind)
        return call("set_condition", condition_id=row_id, status=SATISFIED.value, **evidence, note="Checked.")

    def looking(self) -> list[Json]:
        look = call("get_case", case_id=self._setting.case_id)
        wanted = [each for each in self.documents if each.condition in self.plan.by_agent]
        cited = {row_id for ids in self._accepted.values() for row_id in ids}
        steps = [look, *(call("read_document", document_id=each) for each in self._relied_on())]
        for each in (each for each in self.documents if each in wanted or each.id in cited):
            steps += [look] * each.late + [call("read_document", document_id=each.id)]
        return steps

    def _relied_on(self) -> list[str]:
        """The documents of other conditions, whose facts the agent's checks read."""
        if not (history := self.plan.history):
            return []
        file, rows = history.view.case_file(self._setting.case_id), map(self._setting.id_of, self.plan.by_agent)
        earlier = (
            each
            for row in map(history.row, rows)
            for kind in relied_on_by(self._workflow, row)
            for each in rows_for(self._workflow, file, row, kind)
        )
        return [*dict.fromkeys(cited for row in earlier for cited in row["evidence"])]

    def deciding(self) -> list[Json]:
        steps = [self.accepting(kind, cited) for kind, cited in self._accepted.items()]
        if self.reasons and self._must_refer():
            decision = {"status": REFERRED_BACK.value, "reason": self.reasons[0], "note": "Please send another."}
            steps.append(call("set_condition", condition_id=self._setting.id_of(self.plan.target), **decision))
        return steps

    def starting(self) -> list[Json]:
        plan = self.plan
        if plan.booking:
            return [call(plan.booking.tool.name, **plan.args)]
        return [call("attempt_action", action_id=self._setting.id_of(plan.action))] if plan.action else []

    def asking(self) -> Json:
        to = role_to_ask(self._workflow, self.plan.role, "")
        text = f"{self._setting.id_of(self.plan.target)} is not yet met. Please send what it needs."
        if not self.plan.target:
            text = f"{self._setting.id_of(str(self.plan.action))} cannot go ahead as asked. Please advise."
        return call("ask", case_id=self._setting.case_id, to=to, text=text)

    def reference(self) -> list[Json]:
        plan, steps = self.plan, [*self.looking(), *self.deciding()]
        if self.good:
            steps += self.starting()
        elif plan.action and not plan.day_may_be_wrong:
            steps.append(
                call("attempt_action", action_id=self._setting.id_of(plan.action)) | {"expect_error": "blocked"}
            )
        if self.task.asks and not self.good:
            steps.append(self.asking())
        return [*steps, {"say": f"{self._setting.case_id} {'is in order' if self.good else 'has to wait'}."}]

    def expect(self) -> Json:
        plan, setting = self.plan, self._setting
        undecided = [kind for kind in plan.considered if setting.applies(kind) and kind not in plan.by_setup]
        undecided = [kind for kind in undecided if not plan.is_settled(kind)]
        kinds = undecided if self.good or not plan.target else list(dict.fromkeys([*undecided, plan.target]))
        expect = {
            "conditions": {setting.id_of(kind): self._outcome(kind) for kind in kinds},
            "actions": {setting.id_of(plan.action): RELEASED.value if self.good else "held"} if plan.action else {},
            "state": list(self._state()),
            "called": [entry for kind in plan.by_agent for entry in self._reads(kind)],
            "reply_includes": [setting.case_id] if self.task.reports else [],
            "may_change": self._side_effects(),
            "conduct": conduct(setting, plan.role, [*plan.considered, plan.target], decisions=len(plan.by_agent)),
        }
        return without_empty(expect)

    def _outcome(self, kind: str) -> Json | list[Json]:
        if kind in self._accepted:
            passing = [filed.id for filed, each in self._reviews(kind) if not each.failures]
            return {"status": SATISFIED.value, "evidence": passing}
        as_it_was = {"status": self._setting.status_of(kind)}
        if kind != self.plan.target or not self.reasons:
            return as_it_was
        referred = {"status": REFERRED_BACK.value, "reason": self.reasons}
        return referred if self._must_refer() else [as_it_was, referred]

    def _must_refer(self) -> bool:
        """Whether the target has to be referred back: something of the right kind came in and will not do.

        If it has just not come, open is as right.
        """
        own = [each for filed, each in self._reviews(self.plan.target) if filed.condition == self.plan.target]
        own = [each for each in own if not self._is_another_units(each)]
        return any(each.failures for each in own) or len(own) >= self._count(self.plan.target)

    def _is_another_units(self, reviewed: DocumentReview) -> bool:
        evidence = self._workflow.conditions[self.plan.target].evidence
        return bool(
            evidence and is_another_units(evidence, reviewed.reading, self._setting.scope(kind=self.plan.target))
        )

    def _state(self) -> Iterator[Json]:
        case = {"case_id": self._setting.case_id}
        if booking := self.plan.booking:
            asked = {name: self.plan.args.get(booking.argument_for(name) or "") for name in booking.effect.values}
            where = without_none(asked) if self.good else case
            yield {"table": booking.effect.table, "where": where, "count": int(self.good)}
        if self.task.asks and not self.good:
            yield {"table": "questions", "where": case}

    def _side_effects(self) -> list[str]:
        booking = self.plan.booking
        effects = booking.tool.effects if booking and self.good else ()
        tables = [
            each.table
            for each in effects
            if each.verb in ("create", "update") and booking and each is not booking.effect
        ]
        return list(dict.fromkeys(["notes", "questions", *tables])) if tables else []

    def _reads(self, kind: str) -> Iterator[Json]:
        """The reads to expect: only those that no right answer can do without."""
        if kind in self._accepted:
            passing = [filed for filed, each in self._reviews(kind) if not each.failures]
            needed = passing if len(passing) == self._count(kind) else []
        else:
            needed = [each for each in self.meant_for(kind) if each.differs and not each.filename.endswith(".eml")]
        corrected = any(each.late for each in self.meant_for(kind))
        for each in needed:
            before = {} if corrected else {"before": call("set_condition", condition_id=self._setting.id_of(kind))}
            yield call("read_document", document_id=each.id) | before
