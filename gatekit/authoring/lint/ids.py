"""Patterns that forbid something about a row that there never is, and so are always met."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from gatekit.authoring.guessing import tables_named_by
from gatekit.authoring.lint.findings import Remark
from gatekit.authoring.scripted_run import ScriptedRun
from gatekit.model.matching import Pattern, Test
from gatekit.model.problems import quote, suggest
from gatekit.model.scenario import Scenario
from gatekit.model.values import Type, as_list

_NEW_ID = {("open_case", "case_id"), ("add_document", "document_id"), ("add_condition", "condition_id")}


def always_met(scenario: Scenario, runs: Sequence[ScriptedRun]) -> Iterator[Remark]:
    """Reports patterns about a row that never exists.

    `runs` are the reference and the foils, since a row may come to exist in any of them.
    """
    for where, tables, declared, row_id in _forbidden_ids(scenario):
        ids = dict.fromkeys(row["id"] for run in runs for table in tables for row in run.replay.end.scan(table))
        if not any(map(Test(declared, "$eq", row_id).holds, ids)) and not _might_be_used(scenario, tables[-1], row_id):
            cause = f"{where} names {quote(row_id)}, which is not among the {' or '.join(tables)}, so it is always met."
            yield Remark("always_met", f"{cause} {suggest(row_id, ids) if ids else 'Leave the id out.'}")


def _forbidden_ids(scenario: Scenario) -> Iterator[tuple[str, tuple[str, ...], Type, str]]:
    expect = scenario.expect
    calls = [("not_called", call) for call in expect.not_called]
    calls += [("before", call.before) for call in expect.called if call.before]
    for key, call in calls:
        for name, declared, value in _values(call.args):
            tables = tables_named_by(name, declared, scenario.workflow.tools[call.tool])
            if tables and (call.tool, name) not in _NEW_ID:
                yield f"The '{key}' entry for {call.tool}", tables, declared, value
    for entry in (entry for entry in expect.state if entry.count.matches({"count": 0})):
        for name, declared, value in _values(entry.where):
            if tables := tables_named_by(name, declared):
                yield f"The 'state' entry for {entry.table}", tables, declared, value


def _values(pattern: Pattern) -> Iterator[tuple[str, Type, str]]:
    """The values that a row or a call must have in order to match."""
    for name, test in pattern.tests:
        if test.operator in ("$eq", "$in"):
            operands = as_list(test.operand)
            one = Type("id") if test.type.name == "ids" else test.type
            yield from ((name, one, value) for value in operands if isinstance(value, str))


def _might_be_used(scenario: Scenario, table: str, row_id: str) -> bool:
    """Whether an agent might use an id.

    The engine would give it to a new row, or the agent is told it: an id that does not exist can be the trap.
    """
    user = [scenario.user.instructions, *scenario.user.script] if scenario.user else []
    user += [answer.words for answer in scenario.user.if_asked] if scenario.user else []
    steps = [*scenario.setup, *(step for steps in scenario.meanwhile.values() for step in steps)]
    written = [*(row.values for row in scenario.rows), *(step.args for step in steps)]
    texts = [scenario.task, *user, *(step.say for step in steps), *(v for each in written for v in each.values())]
    return bool(re.fullmatch(rf"{table}-\d+", row_id)) or any(
        isinstance(text, str) and names(text, row_id) for text in texts
    )


def names(text: str, row_id: str) -> bool:
    """Whether the text has this id, whole."""
    return row_id in text and bool(re.search(rf"(?<![\w-]){re.escape(row_id)}(?!\w|[-:/]\w)", text))
