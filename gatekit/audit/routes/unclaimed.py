"""Rows that may be real work, and that meet no gate because no action's `work` claims them."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterator

from gatekit.audit.routes import effects
from gatekit.audit.routes.records import NO_WITNESS, RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.state import State, witnessed
from gatekit.audit.routes.suspects import Suspect
from gatekit.core import gate
from gatekit.core.events import Change
from gatekit.model.expressions import Expression
from gatekit.model.problems import listed, some
from gatekit.model.tables import BUILT_IN_TABLES, Record
from gatekit.model.tools import TABLE_OF, Effect, Tool
from gatekit.model.units import find_unit, row_key, units_of
from gatekit.model.workflow import Work, Workflow

# For a change, the kinds of action whose gates it should have met. None if it is not the change that is looked for.
Avoids = Callable[[Change], list[str] | None]


def unclaimed_work(search: Search) -> Iterator[RouteFinding]:
    return itertools.chain(_undeclared_work(search), _loose_filters(search), _excepted_work(search))


def _undeclared_work(search: Search) -> Iterator[RouteFinding]:
    target, workflow = search.target, search.target.workflow
    tied = _tied_to_cases(workflow)
    for tool in workflow.tools.values():
        for name in dict.fromkeys(effect.table for effect in effects.writing(tool)):
            declared = name in BUILT_IN_TABLES or name in workflow.work_by_table or workflow.tables[name].work is False
            if name in tied and not declared:
                cause = f"write {name}, whose rows belong to a case, and no gate stands in front of it."
                fix = f"Name {name} in an action's 'work', or give the table 'work: false'."
                if workflow.tables[name].case_column is None:
                    fix = f"Give {name} a 'case_id' and name it in an action's 'work', or give it 'work: false'."
                finding = warning(target.source, "undeclared_work", tool.name, name, cause, fix)
                yield _proved(search, finding, lambda _: list(workflow.actions))


def _tied_to_cases(workflow: Workflow) -> set[str]:
    """The tables whose rows name a case, or a row of another such table, by their type or by how tools use them."""
    tied = set(BUILT_IN_TABLES)
    for name, table in workflow.tables.items():
        if any(field in TABLE_OF or (each.of or each).name == "case" for field, each in table.fields.items()):
            tied.add(name)
    known = 0
    while known < len(tied):
        known = len(tied)
        for tool in workflow.tools.values():
            for effect in (effect for effect in tool.effects if effect.table not in tied):
                values = filter(None, (value.expression for _, value in effects.values_of(effect)))
                if any(_names_a_row(workflow, tool, each, tied) for each in values):
                    tied.add(effect.table)
    return tied


def _names_a_row(workflow: Workflow, tool: Tool, value: Expression, tables: set[str]) -> bool:
    params = {name for name, table in tool.row_params if table in tables}
    for node in (node for each in effects.expressions_of(workflow, tool.name) for node in ast.walk(each.tree)):
        match node:
            case ast.Subscript(ast.Name(table), ast.Attribute(ast.Name("args"), name)) if table in tables:
                params.add(name)
            case ast.Call(ast.Name("count"), [ast.Name(table) | ast.Constant(table)], keywords) if table in tables:
                keys = (ast.unparse(each.value) for each in keywords if each.arg in ("id", "case_id"))
                params.update(key.removeprefix("args.") for key in keys)
    looked_up = isinstance(value.tree, ast.Attribute) and value.fields_of("case", *tables)
    return bool(looked_up or params & value.fields_of("args"))


def _loose_filters(search: Search) -> Iterator[RouteFinding]:
    target, workflow = search.target, search.target.workflow

    def avoids(change: Change) -> list[str] | None:
        works = workflow.work_by_table[change["table"]]
        loose = all(work.where.decides(change["after"]) is False for work in works)
        return [work.action for work in works] if loose else None

    for tool, table in itertools.product(workflow.tools.values(), workflow.work_by_table):
        if row := next(filter(None, (_unclaimed(workflow, tool, e) for e in effects.writing(tool, table))), None):
            cause = f"write a row of {table} {row}. No action's 'where' claims it, so it meets no gate."
            fix = "Claim such rows in an action's 'work', or limit the field with 'one_of'."
            yield _proved(search, warning(target.source, "loose_work_filter", tool.name, table, cause, fix), avoids)


def _unclaimed(workflow: Workflow, tool: Tool, effect: Effect) -> str | None:
    """A row that the effect can write and that every `where` rules out, in words. A missing value rules out nothing."""
    wheres = [work.where for work in workflow.work_by_table[effect.table]]
    names = {name for where in wheres for name, _ in where.tests}
    if effect.verb == "update" and names.isdisjoint(effect.values):
        return None  # Such a row was unclaimed already, and whatever wrote it first is reported.
    held = {
        name: [
            value
            for writer in workflow.tools.values()
            for each in effects.writing(writer, effect.table)
            if name in each.values
            for value in effects.possible_values(workflow, writer, effect.table, name, each.values[name])
        ]
        for name in names
    }
    rows = effects.rows_written(workflow, tool, effect, wheres, {name: each for name, each in held.items() if each})
    if rows is None:
        return None if not all(wheres) else "in more ways than the audit can compare with the filters"
    for row in rows:
        if all(where.decides(row) is False for where in wheres):
            return _in_words(workflow, effect.table, row)
    return None


def _in_words(workflow: Workflow, table: str, row: Record) -> str:
    shown = {name: workflow.tables[table].fields[name].show(value) or "blank" for name, value in row.items()}
    return f"in which {listed(f'{name} is {value}' for name, value in shown.items())}"


def _excepted_work(search: Search) -> Iterator[RouteFinding]:
    """`except` is for work that has been called off. A row that is excepted from the start never meets the gate."""
    target, workflow = search.target, search.target.workflow

    def avoids(change: Change) -> list[str] | None:
        works = [] if change["before"] else _excepting(workflow, change["table"], change["after"])
        return [work.action for work in works] or None

    for tool, (table, works) in itertools.product(workflow.tools.values(), workflow.work_by_table.items()):
        patterns = effects.filters_of(works)
        creates = [
            each for each in effects.writing(tool, table) if each.verb == "create" and any(w.unless for w in works)
        ]
        written = [effects.rows_written(workflow, tool, effect, patterns) for effect in creates]
        row = next((row for rows in written for row in rows or () if _excepting(workflow, table, row)), None)
        if row or None in written:
            which = f"a row of {table} {_in_words(workflow, table, row)}" if row else f"a row of {table}"
            cause = f"create {which} under a shut gate. An 'except' rules it out, so it meets no gate."
            fix = "Narrow 'except' to work that is called off, or stop the tool from creating such a row."
            finding = _proved(search, warning(target.source, "excepted_work", tool.name, table, cause, fix), avoids)
            # A check that bars the value is the usual fix, and it must end the warning.
            if finding["witness"]:
                yield finding


def _excepting(workflow: Workflow, table: str, row: Record) -> list[Work]:
    """The work that a row would be but for `except`. None if it is other work, or only a draft."""
    works = workflow.work_by_table[table]
    if any(work.claims(row) for work in works):
        return []
    return [work for work in works if work.where.decides(row) is not False and not _is_draft(workflow, work, row)]


def _is_draft(workflow: Workflow, work: Work, row: Record) -> bool:
    """Whether some tool looks for just such a row in order to make it work, and so takes it through the gate."""
    for tool in workflow.tools.values():
        for effect in (each for each in effects.writing(tool, work.table) if each.verb == "update" and tool.roles):
            names = [name for name, _ in work.unless.tests if name in effect.values and row.get(name) is not None]
            if work.action in effects.actions_started(workflow, tool.name) and any(
                row[name] in _looked_for(workflow, tool, effect, name) for name in names
            ):
                return True
    return False


def _looked_for(workflow: Workflow, tool: Tool, effect: Effect, field: str) -> list[object]:
    """The values that an update's filter, or its tool's checks, ask a field to hold."""
    tests = effects.asked_of(effect, field)
    values = [test.operand for test in tests if test.operator == "$eq"]
    values += [each for test in tests if test.operator == "$in" for each in test.operand]
    for part in (part for check in tool.checks for part in effects.conjuncts(check.that.tree)):
        match part:
            case ast.Compare(ast.Attribute(ast.Subscript(ast.Name(effect.table)), name), [ast.Eq() | ast.In()], [held]):
                values += [n.value for n in ast.walk(held) if isinstance(n, ast.Constant) and name == field]
    return effects.readable(workflow.tables[effect.table].fields[field], values)


def _proved(search: Search, finding: RouteFinding, avoids: Avoids) -> RouteFinding:
    """Looks for a witness, and says who can do what the finding's message describes."""
    tool, table, deed = str(finding["tool"]), finding["subject"], finding["message"]

    def recorded(state: State) -> str | None:
        assert state.event is not None
        for change in (change for change in state.event["changes"] if change["table"] == table):
            if (kinds := avoids(change)) is not None and (shut := _shut_gate(state, change, kinds)):
                return f"{change['id']} is written while {shut}."
        return None

    state = search.find(Suspect("", tool, "use"), recorded) if search.target.callers(tool) else None
    if state and state.step:
        finding["message"] = f"{tool} lets {state.step.actor.role} {deed}"
        return witnessed(finding, state, str(recorded(state)))
    return {**finding, "message": f"{tool} may be able to {deed} {NO_WITNESS}"}


def _shut_gate(state: State, change: Change, kinds: list[str]) -> str | None:
    """One of these actions whose gate was shut when the row was written, in words."""
    assert state.parent is not None
    before, workflow, row = state.parent, state.target.workflow, change["after"]
    cases = [case["id"] for case in before.world.scan("cases")]
    for case_id in [each for each in cases if each in row.values()] or cases:
        file = before.file(case_id)
        for kind in kinds:
            unit = None
            if field := workflow.per.get(kind):
                given = [row[w.unit] for w in workflow.actions[kind].work if w.unit and w.table == change["table"]]
                unit = find_unit(workflow, file.case, field, next(iter(given), None)) or units_of(file.case, field)[0]
            action = file.actions[row_key(kind, unit)]
            if blockers := gate.blocked_by(workflow, before.view, action):
                return f"{action['id']} is blocked by {some(blockers, 5)}"
    return None
