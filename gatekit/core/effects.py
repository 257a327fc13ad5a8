"""Plans the effects of a tool that a workflow declares. Each effect sees those before it."""

from __future__ import annotations

import ast
from typing import Any

from gatekit.core import views
from gatekit.core.call import Call, Show
from gatekit.core.cases import amend_case
from gatekit.core.rows import Row
from gatekit.core.sight import is_shown
from gatekit.model.expressions import Scope
from gatekit.model.matching import Test
from gatekit.model.problems import Fault
from gatekit.model.tables import DROPPED_MARK
from gatekit.model.tools import Effect, Filter, Tool, Value


def plan_effects(call: Call, tool: Tool) -> Show:
    if not tool.effects:
        return lambda: None
    for effect in tool.effects:
        rows = _plan(call, tool, effect)

    def show() -> Any:
        shown = [views.columns(call.draft, effect.table, call.need(effect.table, row["id"])) for row in rows]
        return shown if effect.where else shown[0]

    return show


def _plan(call: Call, tool: Tool, effect: Effect) -> list[Row]:
    scope = call.scope(call.draft, tool.params)
    if effect.verb == "create":
        blank = dict.fromkeys(call.workflow.tables[effect.table].own_fields)
        return [call.create(effect.table, blank | _values(call, effect, scope))]
    if effect.where:
        rows = _matching(call, effect.where, scope, listing=effect.verb == "list")
    else:
        assert effect.id is not None
        rows = [call.need(effect.table, _required("id", effect.id, scope))]
    if effect.verb == "update":
        # All the values come first, so that no row's depend on the order of a bulk update.
        updates = [_values(call, effect, call.scope(call.draft, tool.params, row)) for row in rows]
        for row, values in zip(rows, updates, strict=True):
            _update(call, effect.table, row, values)
    return rows


def _update(call: Call, table: str, row: Row, values: dict[str, Any]) -> None:
    if table == "cases":
        amend_case(call, row, values)
        return
    if table != "conditions":
        call.update(table, row, values)
        return
    decision = {**row, **({"reason": None, "note": None} if "status" in values else {}), **values}
    # New evidence under a cleared condition is a new decision. Elsewhere it is only attached.
    decides = "status" in values or ("evidence" in values and row["status"] in call.workflow.cleared)
    cited = decision["evidence"] or []
    call.decide_condition(row, decision["status"], cited, decision["reason"], decision["note"], decides=decides)


def _work_out(value: Value, scope: Scope) -> Any:
    if value.expression is None:
        return value.literal
    computed = value.expression.run(scope)
    return None if computed is None else value.type.store(computed)


def _required(name: str, value: Value, scope: Scope) -> Any:
    try:
        stored = _work_out(value, scope)
    except Fault as fault:
        raise Fault(f"{name}: {fault.cause}", fault.suggestion) from None
    if stored is None and not (value.type.optional and _may_be_empty(name, value, scope)):
        raise Fault(f"{name} has no value, because {value.expression} is unknown", "Check the arguments.")
    return stored


def _may_be_empty(name: str, value: Value, scope: Scope) -> bool:
    """A missing value may be copied. A sum that fails must not erase a value, or pass for one that was not given."""
    expression = value.expression
    if expression is None or isinstance(expression.tree, ast.Attribute):
        return True
    if scope.row and scope.row.get(name) is not None:
        return False
    records = {"args": scope.args, "row": scope.row, "case": scope.case}
    return any((records.get(record) or {field: ""}).get(field) is None for record, field in expression.reads)


def _left_out(call: Call, value: Value) -> bool:
    return value.argument is not None and call.args[value.argument] is None


def _values(call: Call, effect: Effect, scope: Scope) -> dict[str, Any]:
    values = {
        name: _required(name, value, scope)
        for name, value in effect.values.items()
        if not (effect.verb == "update" and _left_out(call, value))
    }
    call.need_cases(call.workflow.tables[effect.table].fields, values)
    return values


def _matching(call: Call, where: Filter, scope: Scope, *, listing: bool) -> list[Row]:
    tests = []
    for name, operator, value in where.computed:
        if listing and _left_out(call, value):
            continue  # A filter that was left out widens a list, but must never widen an update.
        if (operand := _work_out(value, scope)) is None:
            return []
        tests.append((name, Test(value.type, operator, operand)))
    key = tuple(value.type.key(_work_out(value, scope)) for value in where.key)
    rows = [
        row
        for row in call.draft.find(where.index, key)
        if DROPPED_MARK not in row
        and is_shown(call.draft, where.index.table, row)
        and where.fixed.matches(row)
        and all(test.holds(row.get(name)) for name, test in tests)
    ]
    # Numbered rows in order, and the same in every store.
    return sorted(rows, key=lambda row: (len(row["id"]), row["id"]))
