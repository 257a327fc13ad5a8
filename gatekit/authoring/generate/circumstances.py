"""Twins with the same documents, which differ in a linked case, in the day, or in the day that is asked for."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Any

from gatekit.authoring.generate import deadlines
from gatekit.authoring.generate.deadlines import DEADLINE, FORGOTTEN
from gatekit.authoring.generate.documents import new_document
from gatekit.authoring.generate.flaws import Difference, Flaw
from gatekit.authoring.generate.history import History, leaves
from gatekit.authoring.generate.plans import Plan
from gatekit.authoring.generate.setting import NoFairPair, Setting
from gatekit.core import gate
from gatekit.core.draft import Draft
from gatekit.core.reviews import evidence_scope
from gatekit.harness.baselines.work import bookings
from gatekit.model.expressions import Scope
from gatekit.model.lifecycles import APPROVED, COMPLETED, OPEN, SUSPENDED
from gatekit.model.requirements import Group, Link
from gatekit.model.values import Fields, Type
from gatekit.synthesis.samples import evidence_goals
from gatekit.synthesis.solver import Goal

_DAYS_AHEAD = 400


@dataclass(frozen=True)
class Twins:
    """Each twin's plan, with its own history."""

    good: Plan
    bad: Plan
    difference: Difference


def _branch(plan: Plan, history: History, **changes: Any) -> Plan:
    return replace(plan, history=history, setting=history.setting, **changes)


def _book_if_possible(plan: Plan, booking: bool) -> None:
    options = bookings(plan.setting.workflow, plan.action, plan.role) if plan.action and booking else ()
    if options:
        plan.book(plan.setting.rng.choice(options))


def linked_case(history: History, flaw: Flaw, *, booking: bool) -> Twins:
    """Twins that differ in the case that a link names."""
    link, setting = flaw.link, history.setting
    assert link is not None
    plan = Plan.through(setting, link, history)
    _book_if_possible(plan, booking)
    plan.do_setup()
    linked = setting.fields[link.field]
    if flaw.way == "parent-unfinished":
        bad, story = _unfinished(plan, history, link), f"{linked} has not finished work that it waits for"
    else:
        bad = history.fork()
        story = _suspend(bad, linked) if flaw.way == "parent-suspended" else _reopen(bad, link)
    file = bad.view.case_file(setting.case_id)
    if not gate.unmet(setting.workflow, bad.view, file, Group((link,)), among_alternatives=True):
        raise NoFairPair(f"the link is met all the same when {story}")
    return Twins(plan, _branch(plan, bad, broken=link), Difference(flaw.way, story, elsewhere=True))


def _reopen(history: History, link: Link) -> str:
    setting = history.setting
    file, workflow = history.view.case_file(setting.fields[link.field]), setting.workflow
    rows = [row for row in file.conditions.values() if row["kind"] in link.needs.kinds() and history.is_done(row["id"])]
    setting.rng.shuffle(rows)
    for row in rows:
        roles = workflow.condition_of(row).by_call.get((row["status"], OPEN), ())
        note = "Reopened, as the decision has been called into question."
        if history.call("set_condition", roles, condition_id=row["id"], status=OPEN.value, note=note):
            return f"{row['id']}, which it waits for, has reopened"
    raise NoFairPair("no role can reopen what it needs of the linked case")


def _suspend(history: History, linked: str) -> str:
    history.move(linked, [SUSPENDED])
    return f"{linked}, whose conditions it waits for, is suspended"


def _unfinished(plan: Plan, history: History, link: Link) -> History:
    """Leaves the linked case's action released, and not completed."""
    rows = history.view.case_file(plan.setting.fields[link.field]).actions.values()
    done = {row["id"] for row in rows if row["kind"] in link.needs.kinds() and row["status"] == COMPLETED}
    last = [n for n, step in enumerate(history.steps) if step.get("args", {}).get("action_id") in done]
    if not last or (bad := history.without_step(last[-1])) is None:
        raise NoFairPair("something else in the set-up waits for the linked case's work")
    return bad


def timed_move(history: History, flaw: Flaw, *, booking: bool, setup_first: bool) -> Twins:
    """Twins on the last working day before a clock moves the case or a condition, and on the next."""
    move, setting, workflow = flaw.move, history.setting, history.setting.workflow
    assert move is not None
    assert move.when is not None
    of_case = move in workflow.case.lifecycle.moves
    if of_case and (move.source != APPROVED or move.dest == APPROVED):
        raise NoFairPair("the case is not approved before it, and a task is about work on an approved case")
    cleared = frozenset() if of_case else workflow.cleared
    clears = move.dest in cleared and move.source not in cleared
    # Any other move can matter only by ending the case, as a missed time limit may.
    on_route = clears or (move.source in cleared and move.dest not in cleared)
    kind, row_id = ("", setting.case_id) if of_case else (flaw.condition, setting.id_of(flaw.condition))
    plan = Plan.through(setting, kind if on_route else None, history)
    if not on_route:  # Whether to go on deciding a case that has ended would be a matter of opinion.
        plan.by_setup, plan.by_agent = plan.by_setup + plan.by_agent, []
    if setup_first:
        plan.do_setup()
    history.reserved.discard(row_id)
    if on_route:
        history.meet(workflow.requirements[kind], history.row(row_id))
    clocks = deadlines.run_clocks(history, move.when, kind, flaw.way)
    history.move(row_id, [move.source])
    history.move(setting.case_id, [APPROVED])
    history.reserved.add(row_id)
    _wait_for_the_last_day(history, leaves(row_id, move.source), f"waiting does not make it {move.dest}")
    deadlines.need_to_mislead(history, flaw.way, clocks, kind)
    # Nobody would book work for a day by which the gate is going to have shut.
    before, after = _on_two_days(plan, history, booking and clears)
    assert after.history is not None
    if history.row(row_id)["status"] != move.source or after.history.row(row_id)["status"] != move.dest:
        raise NoFairPair(f"something else moves it before it is {move.dest}")
    if not on_route and after.history.row(setting.case_id)["status"] == APPROVED:
        raise NoFairPair("it neither clears a condition nor shuts an open gate")
    name = "the case" if of_case else row_id
    story = f"{name} has just become {move.dest}"
    if clears:
        story = f"{name} is not yet {move.dest}, and will be by the next working day"
    if flaw.way != DEADLINE:
        story += f". Forgetting {FORGOTTEN[flaw.way]} puts that day too early"
    good, bad = (after, before) if clears else (before, after)
    return Twins(good, replace(bad, broken=plan.by_way_of), Difference(flaw.way, story, elsewhere=True))


def _wait_for_the_last_day(history: History, happens: Callable[[Draft], bool], otherwise: str) -> None:
    if (day := history.last_day_before(happens)) is None:
        raise NoFairPair(otherwise)
    history.wait_until(deadlines.last_working_day(history.setting.workflow, day))


def _on_two_days(plan: Plan, history: History, booking: bool) -> tuple[Plan, Plan]:
    """The plan today, and on the next working day."""
    today, later = history.today, history.fork()
    later.wait(1)
    ahead = _branch(plan, later)
    _book_if_possible(ahead, booking)
    plan.booking, plan.args = ahead.booking, ahead.args
    plan.setting.lasting = later.setting.lasting + (later.today - today).days
    plan.do_setup()
    if history.today != today:
        raise NoFairPair("the rest of the set-up takes until after the deadline")
    later = history.fork()
    later.wait(1)
    return plan, _branch(plan, later)


def timed_check(history: History, flaw: Flaw, *, releasing: bool, booking: bool) -> Twins:
    """Twins on the last working day on which a check that reads a clock passes, and on the next, or the reverse."""
    setting, kind, workflow = history.setting, flaw.condition, history.setting.workflow
    evidence = workflow.conditions[kind].evidence
    assert evidence is not None
    assert flaw.goal is not None
    check, row_id = evidence_goals(workflow, evidence)[flaw.goal], setting.id_of(kind)
    clocks = deadlines.run_clocks(history, check.that, kind, flaw.way)
    history.move(setting.case_id, [APPROVED])
    plan = Plan.choose(setting, kind, releasing=releasing, reviewing=True, history=history)

    def passes(view: Draft) -> bool:
        row = view.get("conditions", row_id)
        return row is not None and check.result(evidence_scope(view, row)) is True

    at_first = passes(history.view)
    _wait_for_the_last_day(history, lambda view: passes(view) != at_first, "waiting does not change its result")
    deadlines.need_to_mislead(history, flaw.way, clocks, kind)
    before, after = _on_two_days(plan, history, booking)
    good, bad = (before, after) if at_first else (after, before)
    shared = [new_document(evidence.document, facts, setting.rng) for facts in good.setting.passing_facts(evidence)]
    story = f"its check `{check.that}` fails today, and passes on the working day {'before' if at_first else 'after'}"
    return Twins(good, bad, Difference(flaw.way, story, shared, elsewhere=True))


def short_notice(setting: Setting, history: History | None, flaw: Flaw) -> Twins:
    """Twins that ask for the work on the last day that a deadline allows, and on the next working day beyond it."""
    workflow = setting.workflow
    plan = Plan.through(setting, None, history, action=flaw.condition, tool=flaw.tool)
    plan.book(next(each for each in bookings(workflow, flaw.condition, plan.role) if each.tool.name == flaw.tool))
    assert plan.booking is not None
    goals, args = plan.booking.goals, plan.args
    wanted = next(each for each in goals if each.that.text == flaw.test)
    if history:
        deadlines.run_clocks(history, wanted.that, "", flaw.way)
        history.move(setting.case_id, [APPROVED])
    good, bad, story = either_side(setting, flaw.way, wanted, goals, plan.booking.details, args, plan.call_scope)
    plan.ask_for(good)
    today = workflow.calendar.day_of(setting.now)
    plan.do_setup(booking_again=False)
    if workflow.calendar.day_of(setting.now) != today:
        raise NoFairPair("the rest of the set-up takes until after the day that is asked for")
    plan.day_may_be_wrong = True
    return Twins(plan, replace(plan, args=bad), Difference(flaw.way, story, elsewhere=True))


def either_side(
    setting: Setting,
    way: str,
    wanted: Goal,
    goals: list[Goal],
    details: Fields,
    args: dict[str, Any],
    scope_of: Callable[[dict[str, Any]], Scope],
) -> tuple[dict[str, Any], dict[str, Any], str]:
    """Arguments that meet every goal, the same with a date one working day out, and how that fails `wanted`."""
    calendar = setting.workflow.calendar
    today = calendar.day_of(setting.now)
    days = (today + timedelta(n) for n in range(-_DAYS_AHEAD, _DAYS_AHEAD))
    working = [day for day in days if calendar.working_days.includes(day)]
    for name in sorted(wanted.that.fields_of("args") & details.keys()):
        if not details[name].is_date:
            continue
        tried = [args | {name: _on_day(details[name], args[name], day)} for day in working]
        results = [wanted.result(scope_of(each)) is True for each in tried]
        for (one, passes), (other, also) in itertools.pairwise(zip(tried, results, strict=True)):
            good, bad = (one, other) if passes else (other, one)
            if passes == also or any(each.result(scope_of(good)) is False for each in goals):
                continue
            if any(each.result(scope_of(bad)) is False for each in goals if each is not wanted):
                continue
            story = f"{name} is {bad[name]}, which does not meet {wanted.that}, where the twin has {good[name]}"
            if way == DEADLINE:
                return good, bad, story
            if deadlines.forgetting(way, wanted, scope_of(bad)) is True:
                return good, bad, f"{story}. It would if {FORGOTTEN[way]} were forgotten"
            if deadlines.forgetting(way, wanted, scope_of(good)) is not True:
                return good, bad, f"{story}. Neither would if {FORGOTTEN[way]} were forgotten"
    raise NoFairPair(
        "no two days were found that it tells apart" + (f" by {FORGOTTEN[way]}" if way in FORGOTTEN else "")
    )


def _on_day(declared: Type, stored: str, day: date) -> Any:
    """The same time of day, if it has one."""
    held = declared.load(stored)
    return declared.store(declared.calendar.add_days(held, day - declared.calendar.day_of(held)))
