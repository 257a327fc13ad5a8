"""What the mapping or the log lacks for a workflow's units, links and clocks. Each gap is named."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum

from gatekit.audit.logs.analysis.details import Details, lists_named_by
from gatekit.audit.logs.replay.plan import Plan
from gatekit.model.clocks import Clock
from gatekit.model.lifecycles import OPEN, SUBMITTED
from gatekit.model.problems import LoadError, Problem, listed, quote, some
from gatekit.model.requirements import Group
from gatekit.model.workflow import Workflow

_MOST_NAMED = 5


class Gap(Enum):
    NO_LINKED_CASE = "The log has no events of these linked cases, so work that waits for them is uncertain"
    NO_LINK = "No row gives these links, which are required, so they count as unmet"
    LINK_TO_ITSELF = "These cases are linked to themselves, which counts as having no link"
    NO_UNITS = "The log shows none of these units, so work that waits for them all is blocked by the case"
    SEVERAL_UNITS = "These look like several units in one cell, but each was read as one unit"
    CHANGED_LINK = "These links change in the log, and each start was judged by the link that it had then"
    CHANGED_FIELD = "These fields change in the log, and clocks read only their last values"
    NO_DUE_DATE = "These clocks ran with no due date, as the log lacks what 'allow' reads, so they were not audited"
    IMPOSSIBLE_MOVE = "These events did not count, as a clock had already given a status that has no such move"
    IMPOSSIBLE_EXTENSION = "These extensions did not count, as the clock was not running or the date was no later"
    TOO_MANY_ORDERS = "These cases have too many tied statuses to follow every order, so a finding may be missed"


class Gaps:
    """Those met while judging."""

    def __init__(self) -> None:
        self._found: dict[Gap, dict[str, None]] = {}

    def note(self, gap: Gap, where: str) -> None:
        self._found.setdefault(gap, {})[where] = None

    def warnings(self, plan: Plan, details: Details) -> Iterator[str]:
        workflow = plan.workflow
        yield from _clocks(plan)
        yield from _moves(plan)
        for field, heading in workflow.spec.log.columns.fields.items():
            if field not in details.filled:
                yield f"No row has a value under {quote(heading)}, so {field!r} is empty in every case."
        for case, field in details.changed():
            self.note(Gap.CHANGED_LINK if field in workflow.links else Gap.CHANGED_FIELD, f"{field} of {case}")
        for case, unit in details.all_units():
            if "," in unit or ";" in unit:
                self.note(Gap.SEVERAL_UNITS, f"{unit} in {case}")
        for gap, places in self._found.items():
            yield f"{gap.value}: {some(map(quote, places), _MOST_NAMED)}."


def check_columns(workflow: Workflow) -> None:
    """Refuses a mapping under which a start could not be judged at all."""
    needed: dict[str, str] = {}
    for name, activity in workflow.spec.log.activities.items():
        for field in lists_named_by(workflow, activity):
            needed.setdefault(field, f"{quote(name)} is about one of the {field}, and no column says which")
        if activity.starts:
            for field in _fields_read(workflow, workflow.actions[activity.starts].requires):
                needed.setdefault(field, f"{activity.starts!r} depends on the case's {field!r}, and no column gives it")
    if problems := [
        Problem(str(workflow.path), None, cause, f"Name it, as log.columns: {{fields: {{{field}: HEADING}}}}.")
        for field, cause in needed.items()
        if field not in workflow.spec.log.columns.fields
    ]:
        raise LoadError(problems)


def _fields_read(workflow: Workflow, requirement: Group) -> Iterator[str]:
    yield from (workflow.per[kind] for kind in requirement.kinds() if kind in workflow.per)
    for link in requirement.links():
        yield link.field
        yield from _fields_read(workflow, link.needs)


def _clocks(plan: Plan) -> Iterator[str]:
    if plan.logged[""] - plan.workflow.case.lifecycle.ended and not plan.has_approvals:
        yield "No activity sets the case to 'approved', so a case counts as approved only until it is given a status."
    for clock in plan.workflow.clocks.values():
        for kind in [""] if clock.kinds is None else sorted(clock.kinds):
            yield from _clock(plan, clock, kind)


def _clock(plan: Plan, clock: Clock, kind: str) -> Iterator[str]:
    name, owner = f"the clock {clock.name!r}", repr(kind) if kind else "the case"
    first = OPEN if kind else SUBMITTED
    timed = {move.dest for move in plan.owners[kind].lifecycle.moves if move.when in plan.whens[kind]}
    reached = {first, *plan.logged[kind], *timed}
    per, columns = plan.workflow.per.get(kind), plan.workflow.spec.log.columns.fields
    if clock.lookups:
        yield f"A log does not hold the rows of {clock.lookups[0].table!r}, so {name} was not audited."
    elif not kind and not plan.has_approvals:
        yield f"No activity sets the case to 'approved', so {name} was not audited."
    elif not reached & clock.runs_in:
        statuses = listed(map(repr, sorted(clock.runs_in)), "or")
        yield f"No activity sets {owner} to {statuses}, so {name} was not audited."
    elif per and per not in columns:
        yield f"No column gives the {per}, so {name} of {owner} was not audited."
    else:
        if clock.paused_in and not reached & clock.paused_in:
            statuses = listed(map(repr, sorted(clock.paused_in)), "or")
            yield f"No activity sets {owner} to {statuses}, so {name} never pauses."
        if first in clock.runs_in and not clock.start and SUBMITTED not in plan.logged[""]:
            yield f"No activity sets the case to 'submitted', so {name} runs from each case's first mapped event."
        for field in plan.unmapped(clock.allow):
            yield f"No column gives {field!r}, which {name} reads for the time allowed."
        for field in plan.unmapped(clock.start) if clock.start else ():
            yield f"No column gives {field!r}, so {name} counts from the day on which it first ran."


def _moves(plan: Plan) -> Iterator[str]:
    for kind, owner in plan.owners.items():
        lacking = ((move.dest, plan.lacks(kind, move.when)) for move in owner.lifecycle.moves if move.when)
        for dest, why in dict.fromkeys(lacking):
            if why:
                yield f"The timed move of {repr(kind) if kind else 'the case'} to {dest!r} was not made, as {why}."
