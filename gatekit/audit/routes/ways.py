"""Ways through the dependency graph and the lifecycles."""

from __future__ import annotations

import ast
from collections import deque
from collections.abc import Iterable, Iterator
from datetime import timedelta

from gatekit.audit.routes.state import State
from gatekit.model.dates import Days
from gatekit.model.expressions import Expression
from gatekit.model.lifecycles import ByCall, ByItself
from gatekit.model.requirements import Group, Link, needs_every_member
from gatekit.model.workflow import Workflow


def waited_for(workflow: Workflow, group: Group, *, essential: bool = False) -> list[str]:
    """Every kind that a requirement waits for, however indirectly. With `essential`, less the alternatives."""
    found: dict[str, None] = {}
    queue: deque[str | Link | Group] = deque([group])
    while queue:
        member = queue.popleft()
        if isinstance(member, Group):
            queue += member.members if not essential or needs_every_member(member) else ()
        elif isinstance(member, str) and member not in found:
            found[member] = None
            condition = workflow.conditions.get(member)
            # One that may not apply need not wait for its `after`.
            if not (essential and condition and condition.applies_if):
                queue.append(workflow.requirements[member])
    return list(found)


def spans(expressions: Iterable[Expression]) -> list[timedelta]:
    """Waits that could turn these expressions, shortest first."""
    found: set[timedelta] = set()
    for node in (node for expression in expressions for node in ast.walk(expression.tree)):
        match node:
            case ast.Call(ast.Name("days" | "hours" as unit), [ast.Constant(int() | float() as n)]) if 0 < n < 10**5:
                found |= {Days(n), Days(n + 1)} if unit == "days" else {timedelta(hours=n), timedelta(hours=n + 24)}
    return sorted(found | {Days(30), Days(400), Days(4000)})


def wait_for(state: State, table: str, row_id: str, status: str, when: Expression) -> State | None:
    for after in (state, *map(state.wait, spans([when]))):
        if (row := after.view.get(table, row_id)) and row["status"] == status:
            return after
    return None


def paths_to(
    start: str, ends: Iterable[str], by_call: ByCall, by_itself: ByItself
) -> Iterator[list[tuple[str, Expression | None]]]:
    """Ways from one status to each of `ends`: each status passed, with the `when` to wait for, if any.

    First those that some role is entitled to take, and then any others.
    """
    timed = [(move.source, move.dest, move.when) for moves in by_itself.values() for move in moves if move.when]
    given = []
    for anyone in (False, True):
        called = [(source, dest, None) for (source, dest), roles in by_call.items() if roles or anyone]
        paths: dict[str, list[tuple[str, Expression | None]]] = {start: []}
        queue = deque([start])
        while queue:
            here = queue.popleft()
            for source, dest, when in (*called, *timed):
                if source == here and dest not in paths:
                    paths[dest] = [*paths[here], (dest, when)]
                    queue.append(dest)
        for end in ends:
            if end in paths and paths[end] not in given:
                given.append(paths[end])
                yield paths[end]
