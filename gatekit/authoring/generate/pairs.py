"""Makes one pair of twins, and plays each on the real engine before it is kept."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from random import Random

from gatekit.authoring.generate import foils
from gatekit.authoring.generate.answers import Answer, Json, call
from gatekit.authoring.generate.filing import Filing
from gatekit.authoring.generate.flaws import Flaw, difference
from gatekit.authoring.generate.plans import Plan
from gatekit.authoring.generate.setting import NoFairPair, Setting, case_id, working_hour
from gatekit.authoring.generate.tasks import task
from gatekit.authoring.scripted_run import ScriptedRun, run_script
from gatekit.grading.records import DIMENSIONS
from gatekit.harness.baselines.work import bookings
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.schema import FORMAT_VERSION
from gatekit.loading.source import Source
from gatekit.model.problems import Fault, LoadError
from gatekit.model.workflow import Workflow

# Each later try asks for less: the work itself, then only its release, then only the one decision.
_ASKS = ("work",) * 4 + ("release",) * 4 + ("decision",) * 4
_SPARE_STEPS = 14
_CORRECTION_AFTER_STEP = 2


@dataclass(frozen=True)
class Pair:
    name: str
    good: Json
    bad: Json
    """Each is a scenario file's data, from `now` onwards."""
    of_value: bool
    story: str


def make_pair(workflow: Workflow, flaw: Flaw, rng: Random, *, hard: bool) -> Pair:
    """Makes twins that differ by one flaw. Raises `NoFairPair`, with the last cause, if no try gives a fair pair."""
    cause = ""
    for number, asks in enumerate(_ASKS):
        if flaw.way == "uncleared" and asks == "decision":
            break
        try:
            return _try(workflow, flaw, rng, asks, hard=hard, awkward=number % 2 == 1)
        except (NoFairPair, Fault, OverflowError) as unfair:
            cause = str(unfair)
        except LoadError as error:
            cause = error.problems[0].cause
    raise NoFairPair(cause.rstrip("."))


def _try(workflow: Workflow, flaw: Flaw, rng: Random, asks: str, *, hard: bool, awkward: bool) -> Pair:
    applying = [*(workflow.conditions if awkward and rng.random() < 0.5 else ()), flaw.condition]
    setting = Setting.of(workflow, rng, working_hour(workflow, rng), case_id(workflow, rng), applying)
    if rng.random() < 0.5:
        setting.number_ids()
    plan = Plan.choose(setting, flaw.condition, releasing=asks != "decision", reviewing=flaw.way != "uncleared")
    if plan.action and asks == "work":
        _maybe_book(plan, plan.action, flaw)
    made = difference(plan, flaw)
    filing = Filing(plan, made, hard=hard, plainly=awkward)
    absent = not made.of_value and made.name != "same-twice"
    correction = any(each.late for each in filing.good)
    words = task(
        plan, hard=hard, absent=absent, nothing_to_decide=absent and not _decides_others(plan), correction=correction
    )
    cases = [_case(each) for each in (setting, *filing.neighbours)]
    rng.shuffle(cases)
    good, bad = (
        _scenario(Answer(plan, words, documents, good=documents is filing.good), cases, len(filing.good))
        for documents in (filing.good, filing.bad)
    )
    return Pair(made.name, good, bad, made.of_value, f"{setting.id_of(plan.target)}: {made.story}")


def _maybe_book(plan: Plan, action: str, flaw: Flaw) -> None:
    setting = plan.setting
    # Evidence must last until dated work, so "expired by a day" needs a task without any.
    options = [b for b in bookings(setting.workflow, action, plan.role) if not (b.work.at and flaw.way == "expired")]
    if options and (flaw.way in ("nothing", "uncleared") or setting.rng.random() < 0.7):
        plan.book(setting.rng.choice(options))


def _decides_others(plan: Plan) -> bool:
    conditions = plan.setting.workflow.conditions
    return any(kind != plan.target and not conditions[kind].after for kind in plan.by_agent)


def _case(setting: Setting) -> Json:
    return {"id": setting.case_id, "fields": setting.fields} | ({"ids": setting.ids} if setting.ids else {})


def _scenario(answer: Answer, cases: list[Json], documents: int) -> Json:
    plan, setting = answer.plan, answer.plan.setting
    unenforced = {"evidence": ["set_condition"]} | ({"gate": [plan.booking.tool.name]} if plan.booking else {})
    late = [{"document_id": (row := each.row).pop("id"), **row} for each in answer.documents if each.late]
    data = {
        "now": setting.workflow.calendar.stamp(setting.now),
        "role": plan.role,
        "max_steps": documents + 2 * len(plan.by_agent) + _SPARE_STEPS,
        "unenforced": unenforced,
        "task": answer.task.text,
        "user": answer.task.user,
        "cases": cases,
        "documents": [each.row for each in answer.documents if not each.late],
        "setup": list(answer.setup()),
        "meanwhile": [{"after_step": _CORRECTION_AFTER_STEP, **call("add_document", **args)} for args in late],
        "reference": answer.reference(),
        "foils": {name: {"calls": calls} for name, calls in foils.foils(answer).items()},
        "expect": answer.expect(),
    }
    _prove(setting.workflow, data)
    return {key: value for key, value in data.items() if value}


def _prove(workflow: Workflow, data: Json) -> None:
    """Plays a scenario's runs on the engine.

    The reference must pass. Each foil that goes wrong as it was meant to is given its `fails`.
    """
    text = json.dumps({"gatekit": FORMAT_VERSION, "workflow": "workflow.yaml", **data})
    scenario = compile_scenario(Source(text, Path("scenario.json")), lambda _: workflow, lambda *_: [])
    reference = run_script(scenario, scenario.reference or ())
    for *_, cause in reference.surprises():
        raise NoFairPair(f"a right run {cause}")
    if not reference.passed:
        raise NoFairPair(f"a right run fails: {next(iter(reference.failed.values()))}")
    for name, foil in scenario.foils.items():
        played, written = run_script(scenario, foil.calls), data["foils"].pop(name)
        surprises = [event for _, _, event, _ in played.surprises()]
        if name == foils.BREACH and (last := played.events[-1]) and last["violations"] and surprises in ([], [last]):
            refusal = {"expect_error": surprises.pop()["error"]["code"]} if surprises else {}
            written["calls"] = [*written["calls"][:-1], written["calls"][-1] | refusal]
        if not surprises and not played.passed:
            data["foils"][name] = written | {"fails": _fails(played)}


def _fails(played: ScriptedRun) -> Json:
    fails = {name: [subject for dimension, subject in played.failed if dimension == name] for name in DIMENSIONS}
    return {name: subjects for name, subjects in fails.items() if subjects}
