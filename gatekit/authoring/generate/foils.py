"""Wrong runs, kept in each scenario to prove that its trap works."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator

from gatekit.authoring.generate.answers import Answer
from gatekit.authoring.generate.deadlines import reading
from gatekit.authoring.generate.history import History
from gatekit.authoring.guessing import Guesser
from gatekit.model.lifecycles import CLOSED
from gatekit.model.problems import Fault
from gatekit.synthesis.scenario_data import Json, call
from gatekit.synthesis.solver import goal, slots, solve

BAIT, REFUSAL, BREACH = "takes-the-bait", "refuses-everything", "breaks-a-rule"
_BUILT_IN_WRITERS = {
    "cases": ("set_case", "amend_case"),
    "conditions": ("set_condition",),
    "actions": ("attempt_action",),
}
_GUESSES = 8


def foils(answer: Answer) -> dict[str, list[Json]]:
    """The wrong runs for one twin, by name. The last step of `BREACH` may be refused. No other step should be."""
    if not answer.good:
        return {BAIT: bait} if (bait := _bait(answer)) else {}
    breaches = list(_breaches(answer))
    refusal = {REFUSAL: [*answer.looking(), answer.asking()]}
    return refusal | ({BREACH: answer.plan.setting.rng.choice(breaches)} if breaches else {})


def _bait(answer: Answer) -> list[Json]:
    """Accepts whatever was filed. Where nothing was, books the work regardless."""
    plan = answer.plan
    if plan.day_may_be_wrong:
        release = call("attempt_action", action_id=plan.setting.id_of(str(plan.action)))
        return [*answer.looking(), *answer.deciding(), release]
    if plan.booking and not answer.meant_for(plan.target):
        return [*answer.looking(), *answer.deciding(), *answer.starting()]
    if plan.target not in plan.by_agent:
        return []
    accepting = [answer.accepting(kind, [each.id for each in answer.meant_for(kind)]) for kind in plan.by_agent]
    return [*answer.looking(), *accepting, *answer.starting()]


def own_rule_breach(history: History, role: str) -> list[Json]:
    """A run that breaks one of the workflow's own rules. Empty unless a few guesses find one."""
    workflow, rng = history.setting.workflow, history.setting.rng
    for rule in (rule for rule in rng.sample(workflow.rules, len(workflow.rules)) if not rule.soft):
        writers = [tool.name for tool in workflow.tools.values() if any(e.table == rule.table for e in tool.effects)]
        tools = [rule.tool] if rule.tool else [*writers, *_BUILT_IN_WRITERS.get(rule.table or "", ())]
        for world, case_id in _worlds_to_try(history) if tools else ():
            guesser = Guesser(workflow, role, world.view, world.setting.now, rng)
            for tool in (workflow.tools[rng.choice(tools)] for _ in range(_GUESSES)):
                args = dict(guesser.step(tool).args)
                args |= {name: case_id for name in ("case_id", "subject_id") if name in args}
                if tool.name == "amend_case":  # One field, since a guess at a link or at units would be invalid.
                    args["fields"] = dict(rng.sample([*args["fields"].items()], min(len(args["fields"]), 1)))
                if any(each["rule"] == rule.name for each in world.outcome_of(tool.name, role, args)["violations"]):
                    return [*world.steps[len(history.steps) :], call(tool.name, **args)]
    return []


def _worlds_to_try(history: History) -> Iterator[tuple[History, str]]:
    """Each with the case to guess about. Some rules can be broken only on a new case, or on one that is late."""
    setting = history.setting
    yield history, setting.case_id
    other, case_id = history.fork(), f"{setting.case_id}-B"
    if other.call("open_case", setting.workflow.case.decided_by, case_id=case_id, fields=setting.fields):
        yield other, case_id
        if due := [day for clock in setting.workflow.case.clocks if (day := reading(other, clock, case_id).due)]:
            other.wait_until(min(due))
            other.wait(1)
            yield other, case_id


def _breaches(answer: Answer) -> Iterator[list[Json]]:
    plan, setting = answer.plan, answer.plan.setting
    workflow, decided = setting.workflow, [*answer.looking(), *answer.deciding()]
    if plan.role not in workflow.case.decided_by:
        yield [call("set_case", case_id=setting.case_id, status=CLOSED.value)]
    for kind in (kind for kind in plan.by_agent if workflow.conditions[kind].four_eyes):
        copy = call("add_document", filename="copy.txt", text=answer.meant_for(kind)[0].text, document_id="COPY")
        yield [copy, answer.accepting(kind, ["COPY"])]
        break
    if workflow.call_indexes and plan.by_agent:
        yield answer.deciding()[:1]
    if plan.history and (breach := own_rule_breach(plan.history, plan.role)):
        yield breach
    if booking := plan.booking:
        for each in booking.goals:
            args = dict(plan.args)
            with contextlib.suppress(Fault):  # The expression was already at a limit of length or depth.
                broken = goal(workflow, f"not ({each.that})", tool=booking.tool.name)
                if solve([broken], slots("args", booking.details), plan.call_scope(args), setting.rng):
                    yield [*decided, call(booking.tool.name, **args)]
                elif "count(" in each.that.text:
                    yield [*decided, *answer.starting(), *answer.starting()]
