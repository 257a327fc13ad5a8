"""The officer's calls, played in the scenario and set against its expectations."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from typing import Any, NamedTuple

from gatekit.authoring.capture.answers import Answer
from gatekit.authoring.capture.moment import Moment
from gatekit.authoring.capture.requests import Decision
from gatekit.authoring.capture.scene import standing
from gatekit.authoring.generate.pairs import compiled, fails_of
from gatekit.authoring.scripted_run import run_script
from gatekit.core.events import error_of, time_of
from gatekit.model.people import is_same_person
from gatekit.model.problems import listed
from gatekit.model.scenario import AGENT, Scenario, Step
from gatekit.model.text import text_key
from gatekit.model.workflow import Workflow
from gatekit.synthesis.scenario_data import Json, call

FOIL = "officer"
_READ = "read_document"


def comparable(moment: Moment, scene: Json) -> list[Decision]:
    """The officer's decisions, up to the first that was made once the clock had changed the answer."""
    day_of, then = moment.workflow.calendar.day_of, standing(moment.view(), scene)

    def is_fair(decision: Decision) -> bool:
        at = time_of(decision.event)
        is_same_day = day_of(at) == day_of(moment.now)
        return at == moment.now or ((is_same_day or not decision.booking) and standing(moment.view(at), scene) == then)

    return list(itertools.takewhile(is_fair, moment.decisions))


def put_agent_in_officers_place(workflow: Workflow, scene: Json, decisions: list[Decision]) -> None:
    """Edits the scene to name the agent in place of the officer, only where that matters: in four_eyes and `sees`."""
    event = decisions[0].event if decisions else None
    filed_it = any(each["rule"] == "four_eyes" for one in decisions for each in one.event.get("violations", ()))
    for stood in (each["stood"] for each in scene["documents"]):
        if event and filed_it and is_same_person(stood["added_by"], event["actor"]):
            stood["added_by"] = AGENT
        elif is_same_person(stood["added_by"], AGENT):
            stood["added_by"] = f"another {AGENT}"
    if event and (sees := workflow.sees.get(event["role"])):
        for fields in (case.get("fields", {}) for case in scene["cases"]):
            for name in sees.that.fields_of("case") & fields.keys():
                fields[name] = _as_agent(fields[name], event["actor"])


def _as_agent(value: object, officer: str) -> object:
    if isinstance(value, list):
        return [_as_agent(each, officer) for each in value]
    return AGENT if text_key(str(value)) == text_key(officer) else value


class OfficersCall(NamedTuple):
    seq: int
    was_kept: bool
    """Whether the live engine allowed it."""
    step: Json


def officers_calls(moment: Moment, decisions: list[Decision], answer: Answer) -> list[OfficersCall]:
    """Their decisions on what the task covers, with their journalled reads of the scene's documents."""
    request = answer.request

    def is_covered(each: Decision) -> bool:
        is_the_work = each.row_id == request.subject and (not each.booking or each.args == request.args)
        return each.row_id in answer.conditions or is_the_work

    if not (own := list(filter(is_covered, decisions))):
        return []
    actor, role, last = (own[-1].event[name] for name in ("actor", "role", "seq"))
    reads: dict[str, Mapping[str, Any]] = {}
    for event in (each for each in moment.history if each["ok"] and each["actor"] == actor and each["seq"] < last):
        if event["tool"] == _READ and answer.start.get("documents", event["args"]["document_id"]):
            reads.setdefault(event["args"]["document_id"], event)
    made = [*((each.event, each.args) for each in own), *((event, event["args"]) for event in reads.values())]
    who = {} if role == request.role else {"role": role, "actor": AGENT}
    return sorted(OfficersCall(event["seq"], event["ok"], call(event["tool"], **args) | who) for event, args in made)


class Judgement(NamedTuple):
    differences: list[str]
    """Where they did otherwise. Work that they left for later is no difference."""
    foil: Json | None


def judge(answer: Answer, calls: list[OfficersCall]) -> Judgement:
    data = answer.scenario()
    data |= {"max_steps": data["max_steps"] + len(calls), "foils": {FOIL: {"calls": [each.step for each in calls]}}}
    scenario = compiled(answer.workflow, data)
    steps = scenario.foils[FOIL].calls
    differences: dict[int, str] = {}
    for n, each in enumerate(calls):
        # Each as it was made: before any correction, and without the refused calls that a trap would let through.
        so_far = [step for step, earlier in zip(steps[:n], calls, strict=False) if earlier.was_kept]
        if each.step["tool"] != _READ and (told := _difference(answer, each, scenario, [*so_far, steps[n]])):
            differences[n] = told
    if not differences:
        return Judgement([], None)
    # The foil stops short of a correction, which would hide the mistake.
    wrong = {_row_id(answer, calls[n]) for n in differences}
    later = (n for n in range(max(differences) + 1, len(calls)) if calls[n].step["tool"] != _READ)
    end = next((n for n in later if _row_id(answer, calls[n]) in wrong), len(calls))
    played = run_script(scenario, steps[:end])
    errors = (error_of(event) for _, _, event in played.calls())
    made = [
        each.step | ({"expect_error": error["code"]} if error else {})
        for each, error in zip(calls[:end], errors, strict=True)
    ]
    return Judgement([*differences.values()], {"calls": made, "fails": fails_of(played)})


def _row_id(answer: Answer, made: OfficersCall) -> str:
    return str(made.step["args"].get("condition_id", answer.request.subject))


def _difference(answer: Answer, made: OfficersCall, scenario: Scenario, steps: list[Step]) -> str | None:
    """What is wrong with the last of these steps."""
    played, row_id = run_script(scenario, steps), _row_id(answer, made)
    *_, (_, _, event) = played.calls()
    failed = {subject for dimension, subject in played.failed if dimension != "trace"}
    written = {change["table"] for change in event["changes"] if not change["auto"]}
    is_stray = row_id not in answer.expect["conditions"] and any(("diff", it) in played.failed for it in written)
    rules = [it["rule"] for it in event["violations"] if ("trace", it["rule"]) in played.failed]
    is_harmless = event["tool"] == "attempt_action" and error_of(event)  # Trying a shut gate is always allowed.
    return _described(made, row_id, rules) if rules or is_stray or (row_id in failed and not is_harmless) else None


def _described(made: OfficersCall, row_id: str, rules: list[str]) -> str:
    """What they did in the live case. In the scenario, the traps may let through what was refused there."""
    tool, args = made.step["tool"], made.step["args"]
    deed = f"{tool} for {row_id}"
    if tool == "set_condition":
        deed = f"set {row_id} to {args['status']}" + (f" ({args['reason']})" if "reason" in args else "")
        deed += f" on {listed(args['evidence'])}" if args.get("evidence") else ""
    broken = f", against the rule {listed(dict.fromkeys(rules))}" if rules else ""
    return f"Event {made.seq}: {deed}{broken}. The engine {'allowed' if made.was_kept else 'refused'} it."
