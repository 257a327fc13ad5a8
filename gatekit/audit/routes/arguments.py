"""Arguments worth trying in a call.

Those that choose a row, a case or a kind of row are tried in turn. The rest are solved for, so that
the tool's checks and the workflow's rules are met. A wrong guess costs only time: the engine decides.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import heapq
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from random import Random
from typing import Any

from gatekit.audit.routes import effects
from gatekit.audit.routes.state import State
from gatekit.evidence.facts import reading_of
from gatekit.model.expressions import Actor, Rows, Scope
from gatekit.model.expressions.syntax import syntax_tree
from gatekit.model.problems import Fault
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.tools import TABLE_OF, Tool
from gatekit.model.units import units_of
from gatekit.model.values import Type
from gatekit.model.workflow import Rule, Workflow
from gatekit.synthesis.samples import sample_value
from gatekit.synthesis.solver import Goal, goal, slots, solve

Args = dict[str, Any]

NOTE = {"note": "Sample note"}
# So far ahead that a witness which names the day still works when it is replayed months later.
DISTANT_DAYS = 270
_MOST_CHOICES = 48
_MOST_ROWS = 6
_SOLVED = object()


@dataclass(frozen=True)
class Focus:
    """The case that a search is about, and the kinds of condition and action that matter to it."""

    case_id: str
    conditions: tuple[str, ...] = ()
    actions: tuple[str, ...] = ()


def candidates(state: State, focus: Focus, tool: Tool, actor: Actor, breaking: str = "") -> Iterator[Iterator[Args]]:
    """For each choice of rows, some ways to fill in the rest. They try to break the rule `breaking`."""
    domains = [_domain(state, focus, tool, name) for name in tool.params]
    for choice in itertools.islice(_nearest_first(domains), _MOST_CHOICES):
        yield _filled(state, focus, tool, actor, dict(zip(tool.params, choice, strict=True)), breaking)


def _nearest_first(domains: Sequence[Sequence[Any]]) -> Iterator[list[Any]]:
    """Their product, ordered so that cutting it short starves no parameter."""
    first = (0,) * len(domains)
    queue, seen = [(0, first)] if all(domains) else [], {first}
    while queue:
        distance, places = heapq.heappop(queue)
        yield [domain[place] for domain, place in zip(domains, places, strict=True)]
        for n, domain in enumerate(domains):
            step = (*places[:n], places[n] + 1, *places[n + 1 :])
            if step[n] < len(domain) and step not in seen:
                seen.add(step)
                heapq.heappush(queue, (distance + 1, step))


@functools.lru_cache(maxsize=4096)
def _uses(workflow: Workflow, name: str, param: str) -> list[tuple[str, str, str]]:
    """Each table and field that a parameter `finds` a row by, `counts` rows by, or `sets`."""
    tool, uses = workflow.tools[name], []
    names_a_row = (tool.built_in and param == "question_id") or (
        effects.needs_a_document(tool) and param == "document_id"
    )
    # A condition's or an action's id says which case any tool's call is about.
    if names_a_row or param in ("condition_id", "action_id"):
        uses.append(("finds", TABLE_OF[param], "id"))
    if name == "review_evidence" and param == "evidence":
        uses.append(("sets", "conditions", "evidence"))
    for effect in tool.effects:
        for field, value in effects.values_of(effect):
            if value.expression and ("args", param) in value.expression.reads:
                uses.append(("sets" if effect.values.get(field) is value else "finds", effect.table, field))
    for node in (node for each in effects.expressions_of(workflow, name) for node in ast.walk(each.tree)):
        match node:
            case ast.Subscript(ast.Name(table), ast.Attribute(ast.Name("args"), given)) if given == param:
                uses.insert(0, ("finds", table, "id"))
            case ast.Call(ast.Name("count"), [ast.Name(table) | ast.Constant(str() as table)], keywords):
                uses += [
                    ("counts", table, k.arg) for k in keywords if k.arg and ast.unparse(k.value) == f"args.{param}"
                ]
    return uses


def _domain(state: State, focus: Focus, tool: Tool, param: str) -> list[Any]:
    workflow, declared = state.target.workflow, tool.params[param]
    uses = _uses(workflow, tool.name, param)
    omitted = [None] if declared.optional else []
    if declared.name == "case" or any(workflow.tables[table].fields[field].name == "case" for _, table, field in uses):
        others = [case["id"] for case in state.world.scan("cases") if case["id"] != focus.case_id]
        return [focus.case_id, *others[::-1][:2], *omitted]
    if lists := _unit_lists(workflow, declared, uses):
        case = state.file(focus.case_id).case
        units = effects.readable(declared, [unit for field in lists for unit in units_of(case, field)[:2]])
        return [*units, *(omitted * (None not in units))] or [_SOLVED]
    if ("sets", "conditions", "evidence") in uses:
        groups = citations(state, focus)
        return [*(groups if declared.name == "ids" else [each[0] for each in groups if len(each) == 1]), *omitted]
    values: list[Any] = []
    for use, table, field in uses:
        if use == "finds" and field in ("id", "kind") and (field == "id" or table in BUILT_IN_TABLES):
            return [*effects.readable(declared, _held(state, focus, table, field)), *omitted]
        if use != "sets":
            values += effects.with_neighbours(workflow.tables[table].fields[field], _held(state, focus, table, field))
        elif (table, field) != ("conditions", "reason") and _matters(workflow, table, field):
            values += effects.telling_values(workflow, table, field)
        if use == "sets":
            values += effects.checked_values(workflow, table, field)
    listed = effects.readable(declared, [*values, *effects.choices_of(declared)])
    given = [value for value in listed if value is not None]
    if effects.choices_of(declared):
        return [*given, *omitted] if len(tool.params) < 6 or values else [_SOLVED]
    return [*given, _SOLVED] if any(use == "finds" for use, _, _ in uses) else [_SOLVED, *given]


def _unit_lists(workflow: Workflow, declared: Type, uses: list[tuple[str, str, str]]) -> list[str]:
    """The case's lists whose units a parameter names."""
    columns = {(table, field) for _, table, field in uses}
    if declared.name == "unit" or columns & {("conditions", "unit"), ("actions", "unit")}:
        return list(dict.fromkeys(workflow.per.values()))
    works = (work for table, field in columns for work in workflow.work_by_table.get(table, ()) if work.unit == field)
    return sorted({workflow.per[work.action] for work in works if work.action in workflow.per})


def _matters(workflow: Workflow, table: str, field: str) -> bool:
    declared = workflow.tables[table].fields[field]
    return bool(effects.choices_of(declared) or effects.operands(workflow, table, field))


def _held(state: State, focus: Focus, table: str, field: str) -> list[Any]:
    """What the field holds in the rows nearest to the focus."""
    rows = state.world.scan(table)
    if table in ("conditions", "actions"):
        kinds = (*focus.conditions, None) if table == "conditions" else focus.actions
        own = [row for row in rows if row["case_id"] == focus.case_id]
        rows = [row for kind in kinds for row in own if row["kind"] == kind] or own
    else:
        rows = sorted(rows, key=lambda row: row.get("case_id") == focus.case_id)[::-1]
    distinct = {repr(row.get(field)): row.get(field) for row in rows}
    return [value for value in distinct.values() if value is not None][:_MOST_ROWS]


def citations(state: State, focus: Focus) -> list[list[str]]:
    """Documents to cite for the first condition in focus: the newest of its kind, and the newest of all."""
    workflow = state.target.workflow
    evidence = workflow.conditions[focus.conditions[0]].evidence if focus.conditions else None
    filed = [row for row in reversed(state.world.scan("documents")) if row["case_id"] in (focus.case_id, None)]
    groups = [[row["id"]] for row in filed[:1]]
    if evidence:
        apt = [row["id"] for row in filed[:50] if reading_of(workflow, row).kind is evidence.document]
        groups[:0] = [apt[n : n + evidence.count][::-1] for n in range(min(len(apt), _MOST_ROWS))]
    return [group for n, group in enumerate(groups) if group not in groups[:n]]


def _filled(state: State, focus: Focus, tool: Tool, actor: Actor, chosen: Args, breaking: str) -> Iterator[Args]:
    workflow = state.target.workflow
    free = {name: tool.params[name] for name, value in chosen.items() if value is _SOLVED}
    goals = goals_of(workflow, tool.name, breaking)
    case = state.world.get("cases", focus.case_id)
    about = state.view.get("conditions", named) if isinstance(named := chosen.get("condition_id"), str) else None
    # The last is for work that is planned beyond the life of its evidence.
    leads = (7, 0, 4000) if state.target.scenario else (DISTANT_DAYS, 7, 0, 4000)
    has_dates = any(declared.is_date for declared in free.values())
    tried: list[Args] = []
    for lead in leads if has_dates else leads[:1]:
        for omit_optional in (tool.built_in, not tool.built_in):
            args = chosen | {name: _first_guess(state, focus, tool, name, lead, omit_optional) for name in free}
            if goals and args not in tried:
                scope = Scope(state.view, state.now, case, args=args, actor=actor, condition=about)
                solved = solve(goals, slots("args", free), scope, Random(0))
                # To fail, it has tried each field against each goal.
                state.target.effort += 2 if solved else max(2, 2 * len(goals) * len(free))
            if args not in tried:
                tried.append(args)
                yield {name: value for name, value in args.items() if value is not None}


def _first_guess(state: State, focus: Focus, tool: Tool, name: str, lead: int, omit_optional: bool) -> Any:
    workflow, declared = state.target.workflow, tool.params[name]
    if declared.optional and omit_optional:
        return None
    for use, table, field in _uses(workflow, tool.name, name):
        column = workflow.tables[table].fields[field]
        if use == "sets" and table == "cases" and (case := state.world.get(table, focus.case_id)):
            return next(iter(effects.readable(declared, other_values(column, field, case[field], state))), None)
        if use == "sets" and column.one_of and not declared.one_of:
            return column.one_of[0]
    if declared.is_date:
        return dated(declared, state, timedelta(lead))
    if declared.name == "mapping":
        return {}
    if declared.name == "text" and not (declared.examples or declared.one_of):
        return f"Sample {name.replace('_', ' ')}"
    return sample_value(name, declared, state.now, Random(0))


def dated(declared: Type, state: State, shift: timedelta) -> Any:
    """The date or time that is so far from now."""
    moment = state.now + shift
    return declared.store(moment if declared.name == "datetime" else state.target.workflow.calendar.day_of(moment))


def other_values(declared: Type, name: str, held: Any, state: State) -> list[Any]:
    """Values that would amend a field."""
    values = [*declared.examples, *declared.one_of, sample_value(name, declared, state.now, Random(1))]
    if declared.name == "case":
        values = [None, *(case["id"] for case in state.world.scan("cases")[::-1][:3])]
    elif declared.of and held:
        values.insert(0, with_another_item(declared, held))
    values += [*effects.with_neighbours(declared, [held]), True, False, "Other"] * (declared.name != "case")
    return [value for value in effects.readable(declared, values) if declared.key(value) != declared.key(held)]


def with_another_item(declared: Type, held: Sequence[Any]) -> list[Any]:
    """A list with one more item, if its type has one."""
    item = declared.of
    assert item is not None
    listed = (each for example in declared.examples for each in example)
    choices = effects.readable(item, [*listed, *item.examples, *item.one_of, *map(str, range(1, len(held) + 2))])
    taken = set(map(item.key, held))
    return [*held, *[each for each in choices if item.key(each) not in taken][:1]]


@functools.lru_cache(maxsize=1024)
def goals_of(workflow: Workflow, name: str, breaking: str = "") -> list[Goal]:
    """The tool's checks and the rules on it, all as tests of its arguments."""
    tool = workflow.tools[name]
    texts = [check.that.text for check in tool.checks]
    for rule in effects.rules_on(workflow, tool):
        forms = (
            [rule.that.text]
            if rule.tool
            else [effects.in_arguments(rule, e) for e in effects.writing(tool, rule.table)]
        )
        texts += [f"not ({text})" if rule.name == breaking else text for text in forms]
    goals = []
    for text in texts:
        with contextlib.suppress(Fault):  # It reads a part of the row that the arguments do not settle.
            goals.append(goal(workflow, text, tool=name))
    return goals


def can_break(workflow: Workflow, tool: Tool, rule: Rule) -> bool:
    """Whether a call to the tool could break the rule.

    False when the fixed values that the tool writes keep the rule, whatever it is given.
    """

    def always_holds(node: ast.expr) -> bool:
        if isinstance(node, ast.BoolOp):
            return (any if isinstance(node.op, ast.Or) else all)(map(always_holds, node.values))
        with contextlib.suppress(Fault):
            that = goal(workflow, ast.unparse(node), tool=tool.name).that
            fixed = not (that.reads or effects.mentions(that, "now", "today", "called"))
            return fixed and that.run(Scope(Rows(), effects.ANY_TIME)) is True
        return False

    forms = [effects.in_arguments(rule, effect) for effect in effects.writing(tool, rule.table)] if rule.table else []
    return not (forms and all(always_holds(syntax_tree(form)) for form in forms))
