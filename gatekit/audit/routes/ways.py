"""Ways through the dependency graph and the lifecycles."""

from __future__ import annotations

import ast
import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta

from gatekit.audit.routes.state import State
from gatekit.model.dates import Days
from gatekit.model.expressions import Expression
from gatekit.model.lifecycles import STATUSES, ByCall, ByItself
from gatekit.model.requirements import Group, Link, needs_every_member
from gatekit.model.tables import Record
from gatekit.model.units import row_key, rows_of
from gatekit.model.workflow import Workflow

_DAYS_IN = {"days": 1, "weeks": 7, "working_days": 2, "months": 31, "years": 366}
# A timed move can lead to another. No more than this many are followed.
_MOST_TURNS = 24
_MOST_PATHS = 6
_DECISIONS = frozenset(STATUSES["condition"])

# Each status passed, with the `when` to wait for, if any.
Path = list[tuple[str, Expression | None]]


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


def keys_for(workflow: Workflow, case: Record, kind: str, waiting: Record | None) -> list[str]:
    """The rows of a kind to work on for a row that waits: that of its own unit, or else all."""
    if waiting and kind in workflow.per and workflow.per[kind] == workflow.per.get(waiting["kind"]):
        return [row_key(kind, waiting["unit"])]
    return [row_key(*each) for each in rows_of(workflow, case, [kind])]


def with_clocks(workflow: Workflow, expressions: Iterable[Expression]) -> list[Expression]:
    """These expressions, and those that date the clocks that they read."""
    found = list(expressions)
    for name in (name for each in found for name in sorted(each.clocks)):
        clock = workflow.clocks[name]
        found += [each for each in (clock.allow, clock.start) if each and each not in found]
    return found


def lengths(expressions: Iterable[Expression]) -> Iterator[timedelta]:
    """Each length of time that is written in them. One that depends on the calendar is given at its longest."""
    for node in (node for expression in expressions for node in ast.walk(expression.tree)):
        match node:
            case ast.Call(ast.Name(unit), [ast.Constant(int() | float() as n)]) if 0 < n < 10**5:
                if unit == "hours":
                    yield timedelta(hours=n)
                elif unit in _DAYS_IN:
                    yield Days(min(n * _DAYS_IN[unit] + 7 * (unit == "working_days"), 10**5))


def spans(expressions: Iterable[Expression]) -> list[timedelta]:
    """Waits that could turn these expressions, shortest first."""
    found = {longer for span in lengths(expressions) for longer in (span, type(span)(span / timedelta(1) + 1))}
    return sorted(found | {Days(30), Days(400), Days(4000)})


def turns(state: State, case_id: str) -> Iterator[State]:
    """The state after one wait, for each time in turn at which the case may move by itself."""
    later = state
    for _ in range(_MOST_TURNS):
        later.file(case_id)  # A case's due time is known once it has caught up.
        if (due := later.view.due(case_id)) is None or (after := state.wait_until(due)).now <= later.now:
            return
        yield (later := after)


def wait_for(state: State, case_id: str, when: Expression, has_moved: Callable[[State], bool]) -> State | None:
    # The spans are for a `when` that waits for another case to move.
    return next(
        filter(has_moved, itertools.chain([state], turns(state, case_id), map(state.wait, spans([when])))), None
    )


def paths_to(start: str, ends: Iterable[str], by_call: ByCall, by_itself: ByItself) -> Iterator[Path]:
    """Ways from one status to each of `ends`.

    First the shortest that some role is entitled to take. Then a few longer ones, since a rule may bar the shortest.
    Then those that no role is entitled to take.
    """
    timed = [(move.source, move.dest, move.when) for moves in by_itself.values() for move in moves if move.when]
    given = []
    for anyone, most in ((False, 1), (False, _MOST_PATHS), (True, 1)):
        called = [(source, dest, None) for (source, dest), roles in by_call.items() if roles or anyone]
        paths: dict[str, list[Path]] = {start: [[]]}
        queue: deque[tuple[str, Path]] = deque([(start, [])])
        while queue:
            here, path = queue.popleft()
            for source, dest, when in (*called, *timed):
                is_new = source == here and dest != start and all(dest != passed for passed, _ in path)
                if is_new and len(paths.setdefault(dest, [])) < most:
                    paths[dest].append([*path, (dest, when)])
                    queue.append((dest, paths[dest][-1]))
        for path in (path for end in ends for path in paths.get(end, ())):
            # Going by way of another built-in decision on a condition gains nothing.
            if path not in given and (most == 1 or any(passed not in _DECISIONS for passed, _ in path)):
                given.append(path)
                yield path
