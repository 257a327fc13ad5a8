"""The day and the case from which one try at a pair starts."""

from __future__ import annotations

from datetime import date, timedelta
from random import Random

from gatekit.authoring.generate.deadlines import FORGOTTEN, HOLIDAY, clocks_read, near_a_day_off
from gatekit.authoring.generate.flaws import Flaw
from gatekit.authoring.generate.history import History, needs_history
from gatekit.authoring.generate.references import case_id
from gatekit.authoring.generate.setting import Aims, Facts, Given, Setting, working_hour
from gatekit.harness.baselines.calls import timed_tools
from gatekit.harness.baselines.work import bookings
from gatekit.model.expressions import Expression
from gatekit.model.lifecycles import APPROVED, SUBMITTED
from gatekit.model.workflow import Workflow
from gatekit.synthesis.samples import evidence_goals

_SHARE_OF_LINKS_FILLED = 0.6


def is_a_request(workflow: Workflow, flaw: Flaw) -> bool:
    return any(each.tool.name == flaw.tool for each in timed_tools(workflow))


def tested(workflow: Workflow, flaw: Flaw) -> Expression | None:
    """The expression in which the twins differ, if there is one."""
    if flaw.move:
        return flaw.move.when
    if flaw.tool:
        goals = [each for timed in timed_tools(workflow) if timed.tool.name == flaw.tool for each in timed.goals]
        goals = goals or [
            each for role in workflow.roles for b in bookings(workflow, flaw.condition, role) for each in b.goals
        ]
        return next(each.that for each in goals if each.that.text == flaw.test)
    evidence = None if flaw.goal is None else workflow.conditions[flaw.condition].evidence
    return evidence_goals(workflow, evidence)[flaw.goal or 0].that if evidence else None


def opening(
    workflow: Workflow, flaw: Flaw, rng: Random, aims: Aims, given: Given, *, alternate: bool
) -> tuple[Setting, History | None]:
    """Draws the day and the case. There is a history only if the workflow or the flaw needs one."""
    applying = [*(workflow.conditions if alternate and rng.random() < 0.5 else ())]
    applying += [flaw.condition] * (flaw.condition in workflow.conditions)
    now, that = working_hour(workflow, rng), tested(workflow, flaw)
    clocks = clocks_read(workflow, [that] if that else [])
    if flaw.way == HOLIDAY:
        now = near_a_day_off(workflow, now, rng, before=bool(clocks))
    # The day has been chosen, so the time in which the paperwork is done has to come before it.
    lead = timedelta(weeks=4) if flaw.way == HOLIDAY and needs_history(workflow) and not clocks else timedelta()
    today, now = workflow.calendar.day_of(now), workflow.calendar.add_days(now, -lead)
    if given.opened and given.now:
        today, now = workflow.calendar.day_of(given.now), given.opened
    setting = Setting.of(workflow, rng, now, given.case_id or case_id(workflow, rng), applying, given.unlike)
    setting.aims, setting.given = aims, given
    if rng.random() < 0.5:
        setting.number_ids()
    if not needs_history(workflow) and not is_a_request(workflow, flaw):
        return setting, None
    links = [path[0] for path in workflow.link_paths if len(path) == 1]
    filled = {field for field in workflow.links if rng.random() < _SHARE_OF_LINKS_FILLED}
    filled |= {flaw.link.field} if flaw.link else set()
    # A clock of the case that runs before approval has to be run from there.
    early = any(clock.kinds is None and APPROVED not in clock.runs_in for clock in clocks)

    history = History(
        setting, status=SUBMITTED if early else APPROVED, links=[each for each in links if each.field in filled]
    )
    history.wait_until(today)
    if not (clocks or flaw.way in FORGOTTEN or given.now):  # So that the documents are dated after the case was opened.
        if alternate:
            history.wait_quietly()
        else:
            history.wait(rng.randint(15, 20))
        history.unhurried = not (flaw.tool or flaw.move)
    return setting, history


def open_earlier(setting: Setting, cases: list[Facts], oldest: date) -> int:
    """For cases with no history: how many days ago they were opened, so as to be older than their documents.

    Their own past dates, such as the day of an application, move back as far, unless something else depends on them.
    """
    workflow, calendar = setting.workflow, setting.workflow.calendar
    today = calendar.day_of(setting.now)
    age = today - calendar.working_days.after(min(oldest, today), -setting.rng.randint(3, 15))
    expressions = [each.that for each in workflow.usually] + [each.that for each in workflow.rules]
    expressions += [check.that for tool in workflow.tools.values() for check in tool.checks]
    kept = {name for each in expressions for name in each.fields_of("case", "cases")}
    kept.update(
        *(each.reads for each in workflow.conditions.values()), *(k.fields for k in workflow.documents.values())
    )
    for case in cases:
        fields = case["fields"] = dict(case["fields"])
        for name, declared in workflow.case.fields.items():
            if declared.is_date and name in fields.keys() - kept:
                held = declared.load(fields[name])
                if today - age < calendar.day_of(held) <= today:
                    fields[name] = declared.store(calendar.add_days(held, -age))
    return age.days
