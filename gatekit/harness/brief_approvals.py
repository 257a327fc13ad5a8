"""The brief's sections on units, links, clocks and working days. A workflow gets only those that it uses."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from gatekit.harness.baselines.calls import calls_function, counts_working_days, is_a_deadline
from gatekit.model.clocks import Clock
from gatekit.model.expressions import Expression
from gatekit.model.problems import listed
from gatekit.model.workflow import Workflow
from gatekit.model.working_days import WorkingDays

_DAY_NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DAYS_EITHER_SIDE = 400


def sections(workflow: Workflow, today: date | None) -> dict[str, list[str]]:
    """By title. Without `today`, a region's holidays are named and not listed."""
    found = {
        "Units": [*_units(workflow)],
        "Linked cases": [*_links(workflow)],
        "Clocks": [*_clocks(workflow)],
        "Counting days": [*_counting(workflow, today)],
        "Deadlines in tools": [*_tool_deadlines(workflow)],
        "Evidence of other conditions": [*_reliance(workflow)],
    }
    if any(found.values()) or workflow.case.before_approval:
        found["Added conditions"] = [
            "- An added condition that is `like` a kind needs that kind's evidence, and has its checks, roles and "
            "four-eyes rule."
            + " If the kind has units, it is for the one unit whose actions it blocks."
            * bool(workflow.per)
        ]
    return found


def expressions(workflow: Workflow) -> Iterator[Expression]:
    yield from (expression for _, expression in workflow.settled_by)
    yield from (rule.that for rule in workflow.rules)
    yield from (each for clock in workflow.clocks.values() for each in (clock.allow, clock.start) if each)
    for tool in workflow.tools.values():
        yield from (check.that for check in tool.checks)
        yield from (value.expression for each in tool.effects for value in each.values.values() if value.expression)


@functools.lru_cache(maxsize=64)
def uses_working_days(workflow: Workflow) -> bool:
    return any(map(counts_working_days, expressions(workflow)))


def who(roles: Iterable[str]) -> str:
    return listed(sorted(roles), "or") or "nobody"


def _units(workflow: Workflow) -> Iterator[str]:
    if not workflow.per:
        return
    lists = listed(dict.fromkeys(workflow.per.values()))
    yield f"- Each item in a case's {lists} is a unit. Its conditions and actions have ids like CASE:KIND:UNIT."
    yield "- In a check, `unit` is the unit whose condition is being decided."
    yield "- A unit's row needs only that unit's rows of the same list. Any other row needs those of every unit."
    yield "- An amendment gives the whole list. After approval it may add units, and not remove them."
    if workflow.has_built_in("drop_unit"):
        yield f"- drop_unit removes a unit on which no work has started. It is for {who(workflow.case.decided_by)}."


def _links(workflow: Workflow) -> Iterator[str]:
    if not workflow.links:
        return
    yield f"- A case waits for the case that its {listed(workflow.links, 'or')} names. get_case shows that case too."
    yield "- That case's conditions count only while it is approved or closed. Its completed actions always count."
    yield "- Its evidence must last until the work too. If its condition reopens or expires, released work is halted."
    yield "- An empty link asks for nothing, but among alternatives it does not count as met."
    yield "- Once a case has been approved, only amend_case may change a link."


def _clocks(workflow: Workflow) -> Iterator[str]:
    if not workflow.clocks:
        return
    yield from (_clock(workflow, clock) for clock in workflow.clocks.values())
    yield "- A clock starts when its row takes a status in which it runs. That day does not count."
    yield "- `due` is the last day allowed. The clock is overdue from the start of the next day."
    yield "- When a pause ends, `due` moves by the days from pausing to resuming: working days, if it allows those."
    yield "- In any other status it is stopped, and it then starts afresh. While paused or stopped it stays as it was."
    yield "- get_case shows each clock's state, start and due date, with pauses and extensions already counted."
    yield "- clocks.NAME is the condition's own clock, or else the case's. One that has never run is not overdue."
    if workflow.has_built_in("set_clock"):
        yield "- set_clock records an agreed extension, and only moves `due` later. It is for whoever decides the row."


def _clock(workflow: Workflow, clock: Clock) -> str:
    owner = "the case" if clock.kinds is None else f"each {listed(sorted(clock.kinds))} condition"
    start = f" from {clock.start}" if clock.start else ""
    pauses = f" and pauses in {listed(sorted(clock.paused_in), 'or')}" if clock.paused_in else ""
    description = " ".join(workflow.spec.clocks[clock.name].description.split())
    runs = listed(sorted(clock.runs_in), "or")
    return f"- {clock.name}, of {owner}: allows {clock.allow}{start}. It runs in {runs}{pauses}. {description}".rstrip()


def _counting(workflow: Workflow, today: date | None) -> Iterator[str]:
    if any(calls_function(each, "months", "years") for each in expressions(workflow)):
        yield "- Months and years are calendar lengths: 31 January plus a month is the last day of February."
    if not uses_working_days(workflow):
        return
    working = workflow.calendar.working_days
    weekend = listed([_DAY_NAMES[day] for day in sorted(working.weekend)], "or")
    yield f"- A working day is any day that is not {f'a {weekend}, or ' if weekend else ''}a day off."
    yield f"- {_days_off(workflow, working, today)}"
    yield "- d + working_days(n) is the nth working day after d. d never counts. Subtracting counts backwards."
    yield "- working_days_between(a, b) counts the working days after a, up to and including b. It is never below 0."
    if today:
        yield f"- Today is a {_DAY_NAMES[today.weekday()]}."


def _days_off(workflow: Workflow, working: WorkingDays, today: date | None) -> str:
    days, spec = working.days_off, workflow.spec.calendar
    if not days:
        return "There are no days off."
    if workflow.holidays is None:
        return f"The days off are {listed(map(str, days))}."
    others = f"the public holidays of {listed(spec.holidays)}" + f", and {listed(spec.closed)}" * bool(spec.closed)
    if today is None:
        return f"The days off are {others}."
    reach = timedelta(_DAYS_EITHER_SIDE)
    first, last = max(today, date.min + reach) - reach, min(today, date.max - reach) + reach
    near = listed(str(day) for day in days if first <= day <= last) or "none"
    return f"The days off are {others}. From {first} to {last}, those outside the weekend are {near}."


def _tool_deadlines(workflow: Workflow) -> Iterator[str]:
    for tool in workflow.tools.values():
        yield from (f"- {tool.name} needs {check.that}." for check in tool.checks if is_a_deadline(check.that))


def _reliance(workflow: Workflow) -> Iterator[str]:
    if any(each.evidence and each.evidence.relies_on for each in workflow.conditions.values()):
        yield "- evidence.KIND.FIELD is a fact of the document on which the case's condition KIND is satisfied."
        yield "- A check that reads it cannot pass until then, so decide KIND first. A waiver gives no facts."
        yield "- With several such documents, the check must hold against each. It runs again when they change."
