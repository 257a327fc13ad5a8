"""Warnings about the design itself, which stand even when every rule is enforced."""

from __future__ import annotations

import itertools
from collections.abc import Iterator

from gatekit.audit.routes import effects
from gatekit.audit.routes.records import RouteFinding, warning
from gatekit.audit.routes.search import Search
from gatekit.audit.routes.slicing import is_large
from gatekit.audit.routes.state import AuditTarget, State
from gatekit.audit.routes.suspects import Suspect, clearers
from gatekit.audit.routes.ways import waited_for
from gatekit.model.lifecycles import APPROVED, COMPLETED, HALTED, RELEASED, WAIVED
from gatekit.model.problems import listed
from gatekit.model.requirements import Group, Standing, decide
from gatekit.model.tables import BUILT_IN_TABLES
from gatekit.model.tools import Effect, Tool
from gatekit.model.workflow import Workflow


def design_warnings(search: Search) -> Iterator[RouteFinding]:
    target = search.target
    return itertools.chain(
        _undeclared_work(target), _loose_filters(target), _self_approval(search), _dead_gates(search), _idle(target)
    )


def _undeclared_work(target: AuditTarget) -> Iterator[RouteFinding]:
    workflow = target.workflow
    for tool in workflow.tools.values():
        for name in dict.fromkeys(effect.table for effect in effects.writing(tool)):
            table = workflow.tables[name]
            declared = name in BUILT_IN_TABLES or name in workflow.work_by_table or table.work is False
            if "case_id" in table.fields and not declared:
                cause = f"{tool.name} writes {name}, whose rows belong to a case, and no gate stands in front of it."
                fix = f"Name {name} in an action's 'work', or give the table 'work: false'."
                yield warning(target.source, "undeclared_work", tool.name, name, cause, fix)


def _loose_filters(target: AuditTarget) -> Iterator[RouteFinding]:
    workflow = target.workflow
    for tool, table in itertools.product(workflow.tools.values(), workflow.work_by_table):
        if row := next(filter(None, (_unclaimed(workflow, tool, e) for e in effects.writing(tool, table))), None):
            cause = f"{tool.name} can write a row of {table} {row}. No action's 'where' claims it, so it meets no gate."
            fix = "Claim such rows in an action's 'work', or limit the field with 'one_of'."
            yield warning(target.source, "loose_work_filter", tool.name, table, cause, fix)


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
    fields = workflow.tables[effect.table].fields
    for row in rows:
        if all(where.decides(row) is False for where in wheres):
            shown = {name: fields[name].show(value) or "blank" for name, value in row.items()}
            return f"in which {listed(f'{name} is {value}' for name, value in shown.items())}"
    return None


def _self_approval(search: Search) -> Iterator[RouteFinding]:
    target, workflow = search.target, search.target.workflow
    tool = workflow.tools["set_condition"]
    # A workflow's own rules may do the work of four_eyes. Then only the engine can say.
    guards = [*effects.expressions_of(workflow, tool.name), *effects.expressions_of(workflow, "add_document")]
    guarded = any(each.fields_of("actor") or "called" in each.text for each in guards)
    for kind, condition in workflow.conditions.items():
        roles = {role for status, by in clearers(target, tool, condition) if status != WAIVED for role in by}
        if condition.evidence is None or condition.four_eyes or not roles:
            continue
        if not guarded or search.find(Suspect("four_eyes", tool.name, "clear", kind), _accepts_own_document):
            cause = f"One {listed(sorted(roles), 'or')} can both file the evidence for {kind} and accept it."
            yield warning(target.source, "self_approval", tool.name, kind, cause, f"Give {kind} 'four_eyes: true'.")


def _accepts_own_document(state: State) -> bool:
    assert state.event is not None
    cited = (state.world.get("documents", each) for each in state.event["args"].get("evidence", ()))
    return not state.breaches and any(row and row["added_by"] == state.event["actor"] for row in cited)


def _dead_gates(search: Search) -> Iterator[RouteFinding]:
    target = search.target
    stuck = _stuck(search)
    for kind in target.workflow.actions:
        if cause := stuck.get(kind):
            if any(rule == "role" for rule, _ in target.unenforced) and _can_release(search, kind, by_calls=True):
                continue
            message, fix = (
                f"No calls can release {kind}: {cause}.",
                "Give that step a role. A list left out means nobody.",
            )
        elif not _can_release(search, kind):
            message = f"The audit found no calls that release {kind}, though each step has a role."
            fix = "Look for checks or rules that contradict one another, and give the fields 'examples' that pass."
        else:
            continue
        yield warning(target.source, "dead_gate", None, kind, message, fix)


def _can_release(search: Search, action: str, *, by_calls: bool = False) -> bool:
    progress, workflow = search.progress, search.target.workflow
    for _, root, case_id in search.roots:
        if root.file(case_id).actions[action]["status"] in (RELEASED, HALTED, COMPLETED):
            return True
        if is_large(workflow, action) and not by_calls and not _lacks_documents(search, root, case_id, action):
            return True
        opened = progress.open_gate(root, case_id, action)
        if opened and progress.release(opened, case_id, action):
            return True

    def releases(state: State) -> bool:
        return state.event is not None and state.event["result"]["kind"] == action

    return search.find(Suspect("", "attempt_action", "use", action), releases) is not None


def _lacks_documents(search: Search, root: State, case_id: str, action: str) -> bool:
    """For a gate too large to open on every audit: whether a condition lacks documents that pass."""
    workflow = search.target.workflow
    kinds = waited_for(workflow, workflow.actions[action].requires)
    needing = (kind for kind in kinds if kind in workflow.conditions and workflow.conditions[kind].evidence)
    return any(search.progress.passing_texts(root, case_id, kind) is None for kind in needing)


def _stuck(search: Search) -> dict[str, str]:
    """For each kind that the roles and lifecycles alone keep from ever being met, why."""
    target, workflow = search.target, search.target.workflow
    stuck: dict[str, str] = {}
    lifecycle = workflow.case
    approvable = any(roles for (_, dest), roles in lifecycle.by_call.items() if dest == APPROVED)
    approvable |= any(move.dest == APPROVED for moves in lifecycle.lifecycle.by_itself.values() for move in moves)
    has_cases = target.scenario is not None and bool(target.scenario.cases)

    def at_best(kind: str) -> Standing:
        if kind not in stuck:
            return Standing.MET
        condition = workflow.conditions.get(kind)
        return Standing.NOT_APPLICABLE if condition and condition.applies_if else Standing.UNMET

    for kind in search.progress.order:
        if condition := workflow.conditions.get(kind):
            timed = [move.dest for moves in condition.lifecycle.by_itself.values() for move in moves if move.when]
            ends = [*timed, *(dest for (_, dest), roles in condition.by_call.items() if roles)]
            if workflow.cleared.isdisjoint(ends):
                stuck[kind] = f"no role may clear {kind}"
        elif not has_cases and not (lifecycle.decided_by and approvable):
            stuck[kind] = "no role may open and approve a case"
        elif not workflow.actions[kind].released_by:
            stuck[kind] = f"no role may release {kind}"
        if kind not in stuck and (
            unmet := [*map(str, decide(workflow.requirements[kind], at_best, follow=lambda *_: Standing.MET).unmet)]
        ):
            stuck[kind] = stuck[unmet[0]]
    return stuck


def _idle(target: AuditTarget) -> Iterator[RouteFinding]:
    workflow = target.workflow
    needed = set(waited_for(workflow, Group(tuple(workflow.actions))))
    for kind in workflow.conditions:
        if kind not in needed:
            cause = f"{kind} blocks nothing: no action waits for it, directly or through another condition."
            fix = "Add it to an action's 'requires', or remove it."
            yield warning(target.source, "idle_condition", None, kind, cause, fix)
