"""Builds the world that a scenario's trials start from."""

from __future__ import annotations

import functools
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from gatekit.core.call import Call
from gatekit.core.cases import open_case
from gatekit.core.documents import next_place
from gatekit.core.events import Event, error_of
from gatekit.core.kernel import Kernel
from gatekit.core.rows import freeze
from gatekit.core.world import MemoryWorld
from gatekit.evidence.facts import read_text
from gatekit.evidence.truth import placed
from gatekit.model.expressions import Actor
from gatekit.model.problems import Fault, LoadError, Problem
from gatekit.model.scenario import SETUP, OpenedCase, PlacedRow, Scenario, Step
from gatekit.model.tables import STOOD_MARK, TRUTH_MARK


@dataclass(frozen=True)
class Stage:
    _world: MemoryWorld
    now: datetime

    def world(self) -> MemoryWorld:
        """A world of the caller's own."""
        return self._world.fork()


@functools.lru_cache(maxsize=128)
def stage(scenario: Scenario) -> Stage:
    """Raises `LoadError` if the set-up does not go as written. Everything is enforced meanwhile."""
    world, now = MemoryWorld(scenario.workflow), scenario.now
    kernel = Kernel(scenario.workflow, world, sees_all=True)
    problems: list[Problem] = []

    def arrange(line: int, plan: Callable[[Call], object]) -> bool:
        try:
            return kernel.arrange(Actor(SETUP, SETUP), SETUP, plan, now)["ok"]
        except Fault as fault:
            problems.append(Problem(str(scenario.path), line, fault.cause, fault.suggestion))
            return False

    for case in scenario.cases:
        # In two steps, so that it settles while still submitted and sheds what does not apply.
        if arrange(case.line, functools.partial(_open, case)):
            arrange(case.line, functools.partial(_decide, case))
    for row in scenario.rows:
        arrange(row.line, functools.partial(_place, row))
    # Together, and after the documents, since one case's statuses may rest on another's.
    if not problems and (stood := [case for case in scenario.cases if case.stood]):
        arrange(stood[0].line, functools.partial(_restore, stood))
    for number, step in enumerate(scenario.setup if not problems else (), 1):
        if step.wait:
            now = scenario.workflow.calendar.after(now, step.wait)
        elif step.tool and (cause := surprise(step, kernel.call(step.actor, step.tool, step.args, now))):
            problems.append(Problem(str(scenario.path), step.line, f"set-up step {number} {cause}"))
            break
    if problems:
        raise LoadError(problems)
    return Stage(world, now)


def surprise(step: Step, event: Event) -> str | None:
    """How a call differed from its `expect_error`, if it did."""
    error = error_of(event)
    if (error and error["code"]) == step.expect_error:
        return None
    if error is None:
        return f"({step.tool}) succeeded, but expects the error {step.expect_error}."
    expected = f", not {step.expect_error}" if step.expect_error else ""
    return f"({step.tool}) got the error {error['code']}{expected}: {error['message']}"


def _open(case: OpenedCase, call: Call) -> None:
    call.need_cases(call.workflow.case.fields, case.fields)
    open_case(call, case.id, case.fields, case.ids)


def _decide(case: OpenedCase, call: Call) -> None:
    call.decide_case(call.need("cases", case.id), case.status)


def _restore(cases: list[OpenedCase], call: Call) -> None:
    for table, row in (each for case in cases for each in case.stood):
        if "blocks" in row:
            call.create(table, freeze({name: value for name, value in row.items() if name != "id"}), row["id"])
        else:
            call.draft.plan(table, call.need(table, row["id"]), freeze(dict(row)))


def _place(row: PlacedRow, call: Call) -> None:
    fields = call.workflow.tables[row.table].fields
    call.need_cases(fields, {name: value for name, value in row.values.items() if name in fields})
    values = row.values
    if row.table == "documents":
        read = {} if "reading" in values else read_text(call.workflow, values["text"], call.draft.now)
        values = {**values, **read, **next_place(call.draft)}
        if given := values.pop(STOOD_MARK, None):
            found = placed(call.workflow, values["text"], {**given, "quotes": {}}, values["reading"])
            values["reading"] = found | {name: given[name] for name in given.keys() & {"fingerprint"}}
        if truth := values.get(TRUTH_MARK):
            values[TRUTH_MARK] = placed(call.workflow, values["text"], truth, values["reading"])
        values = freeze(values)
    call.create(row.table, values, row.id)
