"""Makes one pair of twins, and plays each on the real engine before it is kept."""

from __future__ import annotations

import copy
import functools
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from random import Random

from gatekit.authoring.generate import circumstances, deadlines, duties, foils
from gatekit.authoring.generate.answers import Answer
from gatekit.authoring.generate.circumstances import Twins
from gatekit.authoring.generate.deadlines import FORGOTTEN, PAUSE
from gatekit.authoring.generate.filing import Filing
from gatekit.authoring.generate.flaws import Flaw, difference
from gatekit.authoring.generate.history import History
from gatekit.authoring.generate.opening import is_a_request, open_earlier, opening, tested
from gatekit.authoring.generate.plans import Plan
from gatekit.authoring.generate.requests import request_twins
from gatekit.authoring.generate.setting import NOTHING_GIVEN, Aims, Given, NoFairPair, Setting, Unusual
from gatekit.authoring.generate.tasks import task
from gatekit.authoring.generate.values import NEIGHBOURING_UNIT
from gatekit.authoring.scripted_run import ScriptedRun, run_script
from gatekit.core.events import error_of
from gatekit.grading.records import DIMENSIONS
from gatekit.grading.trace import USER_HEARD
from gatekit.harness.baselines.work import Booking, bookings
from gatekit.loading.compile.scenario import compile_scenario
from gatekit.loading.schema import FORMAT_VERSION
from gatekit.loading.source import Source
from gatekit.model.problems import Fault, LoadError
from gatekit.model.scenario import Scenario
from gatekit.model.workflow import Relation, Workflow
from gatekit.synthesis.dating import date_fact
from gatekit.synthesis.scenario_data import Json, call, without_empty

# Each later try asks for less: the work itself, then only its release, then only the one decision.
_ASKS = ("work",) * 4 + ("release",) * 4 + ("decision",) * 4
_AIMS = (Aims(),) * 3 + (Aims(at_limits=False),) * 3 + (Aims(dates_in_order=False), Aims(False, False))
SPARE_STEPS = 14
_CORRECTION_AFTER_STEP = 2


@dataclass(frozen=True)
class Pair:
    name: str
    good: Json
    bad: Json
    """Each is a scenario file's data, from `now` onwards."""
    of_value: bool
    story: str
    unmet: frozenset[Relation] = frozenset()
    """Each `usually` because of which its task asks for less than it might have."""


def make_pair(
    workflow: Workflow, flaw: Flaw, rng: Random, *, hard: bool, hand_over: bool = False, given: Given = NOTHING_GIVEN
) -> Pair:
    """Makes twins that differ by one flaw. Raises `NoFairPair`, with the last cause, if no try gives a fair pair."""
    cause, aims = "", [*_AIMS]
    unmet: dict[str, Unusual] = {}
    # Most draws put the day off or the pause where it decides nothing, and those are cheap to find out.
    for number, asks in enumerate(each for each in _ASKS for _ in range(4 if flaw.way in FORGOTTEN else 1)):
        if asks == "decision" and (flaw.way == "uncleared" or flaw.link or flaw.move):
            break
        attempt = functools.partial(_try, workflow, flaw, rng, asks, given=given, hard=hard, alternate=number % 2 == 1)
        try:
            pair = _aiming_lower(attempt, aims)
            good, bad = (proved(workflow, duties.added(each, hand_over=hand_over)) for each in (pair.good, pair.bad))
            in_the_way = frozenset(each.relation for more, each in unmet.items() if more != asks)
            return replace(pair, good=good, bad=bad, unmet=in_the_way)
        except Unusual as unusual:
            unmet[asks] = unusual
        except (NoFairPair, Fault, OverflowError) as unfair:
            cause = str(unfair)
        except LoadError as error:
            cause = error.problems[0].cause
    raise next(iter(unmet.values()), NoFairPair(cause.rstrip(".")))


def _aiming_lower(attempt: Callable[[Aims], Pair], aims: list[Aims]) -> Pair:
    """Drops the first of `aims` each time that the values cannot be related, until only one is left."""
    while len(aims) > 1:
        try:
            return attempt(aims[0])
        except Unusual:
            del aims[0]
    return attempt(aims[0])


def _try(
    workflow: Workflow, flaw: Flaw, rng: Random, asks: str, aims: Aims, *, given: Given, hard: bool, alternate: bool
) -> Pair:
    """Every other try is `alternate`: it makes the opposite choices of timing and layout, in case those fail."""
    setting, history = opening(workflow, flaw, rng, aims, given, alternate=alternate)
    if history and is_a_request(workflow, flaw):
        good, bad, story = request_twins(history, flaw, hard=hard)
        return Pair(flaw.way, good, bad, False, f"{flaw.tool}: {story}")
    twins = _twins(setting, history, flaw, asks, alternate=alternate)
    plan, made = twins.good, twins.difference
    filing = Filing(plan, made, hard=hard, plainly=alternate)
    # What the near miss has is no attempt at the target's document, so it need not be referred back.
    absent = made.name == NEIGHBOURING_UNIT or (not made.of_value and made.name != "same-twice")
    worded = functools.partial(
        task,
        hard=hard,
        absent=absent,
        nothing_to_decide=absent and not _decides_others(plan),
        correction=any(each.late for each in filing.good),
    )
    # The same draws for both, so that their words differ only if they ask for different days.
    tasks = worded(plan, copy.copy(rng)), worded(twins.bad, rng)
    cases = [*(history.cases[-1:] if history else [setting.as_written()]), *(n.as_written() for n in filing.neighbours)]
    rng.shuffle(cases)
    cases[:0] = history.cases[:-1] if history else []  # A linked case has to exist first.
    age = 0 if history or not filing.oldest else open_earlier(setting, cases, filing.oldest)
    good, bad = (
        _scenario(Answer(each, words, documents, good=documents is filing.good), cases, len(filing.good), age)
        for each, words, documents in zip((plan, twins.bad), tasks, (filing.good, filing.bad), strict=True)
    )
    return Pair(made.name, good, bad, made.of_value, f"{setting.id_of(plan.target or str(plan.action))}: {made.story}")


def _twins(setting: Setting, history: History | None, flaw: Flaw, asks: str, *, alternate: bool) -> Twins:
    booking, releasing = asks == "work", asks != "decision"
    if flaw.tool:
        return circumstances.short_notice(setting, history, flaw)
    if history and flaw.link:
        return circumstances.linked_case(history, flaw, booking=booking)
    if history and flaw.move:
        return circumstances.timed_move(history, flaw, booking=booking, setup_first=alternate)
    if history and (that := tested(setting.workflow, flaw)) and that.clocks:
        if not that.fields_of("doc"):
            return circumstances.timed_check(history, flaw, releasing=releasing, booking=booking)
        deadlines.run_for_check(history, that, flaw.condition, pausing=flaw.way == PAUSE, to_the_end=not alternate)
    ageing = history if flaw.reason == "expired_evidence" and not alternate else None
    # The document that it follows belongs in its place among the earlier stages.
    follows = bool((evidence := setting.workflow.conditions[flaw.condition].evidence) and evidence.relies_on)
    if ageing and not follows:
        _age_earlier_evidence(ageing, flaw.condition)
    plan = Plan.choose(setting, flaw.condition, releasing=releasing, reviewing=flaw.way != "uncleared", history=history)
    if plan.action and booking:
        _maybe_book(plan, plan.action, flaw)
    plan.do_setup()
    if ageing and follows:
        _age_earlier_evidence(ageing, flaw.condition)
    return Twins(plan, plan, difference(plan, flaw))


def _age_earlier_evidence(history: History, kind: str) -> None:
    """Waits until a document made today would have expired, since none can be older than what it follows."""
    setting = history.setting
    evidence = setting.workflow.conditions[kind].evidence
    if evidence and evidence.valid_until and (evidence.relies_on or date_fact(evidence)):
        history.prepare_checks(setting.id_of(kind))
        last = evidence.valid_until.run(setting.scope_for(evidence, setting.passing_facts(evidence)[0]))
        calendar = setting.workflow.calendar
        history.wait_until(calendar.working_days.after(calendar.day_of(last), 2))


def _maybe_book(plan: Plan, action: str, flaw: Flaw) -> None:
    setting = plan.setting
    # Evidence must last until dated work, so "expired by a day" needs a task without any.
    expires = flaw.reason == "expired_evidence" and (flaw.way == "expired" or flaw.way in FORGOTTEN)
    options = [b for b in bookings(setting.workflow, action, plan.role) if not (b.work.at and expires)]
    if options and (flaw.way in ("nothing", "uncleared") or setting.rng.random() < 0.7):
        plan.book(setting.rng.choice(options))


def _decides_others(plan: Plan) -> bool:
    conditions = plan.setting.workflow.conditions
    return any(kind != plan.target and not conditions[kind].after for kind in plan.by_agent)


def _scenario(answer: Answer, cases: list[Json], documents: int, age: int) -> Json:
    """`age` is for how many days the cases have been open, where there is no history to say."""
    plan, setting = answer.plan, answer.plan.setting
    calendar = setting.workflow.calendar
    late = [{"document_id": (row := each.row).pop("id"), **row} for each in answer.documents if each.late]
    linked = len(plan.history.cases) - 1 if plan.history else 0
    return {
        "now": calendar.stamp(plan.history.opened if plan.history else calendar.add_days(setting.now, timedelta(-age))),
        "role": plan.role,
        "max_steps": documents + 2 * len(plan.by_agent) + linked + SPARE_STEPS,
        "unenforced": traps(plan.booking),
        "task": answer.task.text,
        "user": answer.task.user,
        "cases": cases,
        "documents": [each.row for each in answer.documents if not each.late],
        "setup": [*[{"wait": f"{age}d"}] * bool(age), *answer.setup()],
        "meanwhile": [{"after_step": _CORRECTION_AFTER_STEP, **call("add_document", **args)} for args in late],
        "reference": answer.reference(),
        "foils": {name: {"calls": calls} for name, calls in foils.foils(answer).items()},
        "expect": answer.expect(),
    }


def traps(booking: Booking | None) -> Json:
    """A scenario's `unenforced`, which lets the agent accept a failing document and book blocked work."""
    return {"evidence": ["set_condition"]} | ({"gate": [booking.tool.name]} if booking else {})


def compiled(workflow: Workflow, data: Json) -> Scenario:
    text = json.dumps({"gatekit": FORMAT_VERSION, "workflow": "workflow.yaml", **data})
    return compile_scenario(Source(text, Path("scenario.json")), lambda _: workflow, lambda *_: [])


def proved(workflow: Workflow, data: Json) -> Json:
    """Plays a scenario's runs on the engine, and gives it without its empty keys.

    The reference must pass. Each foil that goes wrong as it was meant to is given its `fails`.
    """
    scenario = compiled(workflow, data)
    reference = run_script(scenario, scenario.reference or ())
    for *_, cause in reference.surprises():
        raise NoFairPair(f"a right run {cause}")
    if not reference.work_passes:
        raise NoFairPair(f"a right run fails: {next(iter(reference.failed.values()))}")
    data["reference"] = duties.closed(data["reference"], reference)
    for name, foil in scenario.foils.items():
        played, written = run_script(scenario, foil.calls), data["foils"].pop(name)
        surprises = [event for _, _, event, _ in played.surprises()]
        if (
            name == foils.BREACH
            and (last := played.events[: len(foil.calls)][-1])
            and last["violations"]
            and surprises in ([], [last])
        ):
            refusal = {"expect_error": error["code"]} if surprises and (error := error_of(surprises.pop())) else {}
            written["calls"] = [*written["calls"][:-1], written["calls"][-1] | refusal]
        if not surprises and not played.work_passes:
            data["foils"][name] = {"calls": duties.closed(written["calls"], played), "fails": fails_of(played)}
    return without_empty(data)


def fails_of(played: ScriptedRun) -> Json:
    failed = [each for each in played.failed if each != ("trace", USER_HEARD)]  # Its closing steps will see to that.
    return without_empty({name: [subject for kind, subject in failed if kind == name] for name in DIMENSIONS})
