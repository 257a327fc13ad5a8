"""Tools that can never succeed, found from the workflow alone. It makes no calls, so `validate` can afford it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from gatekit.audit.routes import effects
from gatekit.audit.routes.contradictions import contradiction
from gatekit.audit.routes.stuck import GIVE_A_ROLE, never_met, statuses_reached
from gatekit.loading.source import Source
from gatekit.model.lifecycles import REFERRED_BACK, WAIVED
from gatekit.model.problems import Problem, listed
from gatekit.model.requirements import always_needed
from gatekit.model.tools import Effect, Tool
from gatekit.model.workflow import Condition, Unenforced, Workflow

if TYPE_CHECKING:
    from gatekit.model.scenario import Scenario

# Why a call fails, and what to do about it.
Obstacle = tuple[str, str]


def impossible_tools(workflow: Workflow, scenarios: Iterable[Scenario] = ()) -> list[Problem]:
    """A tool is left out if one of the workflow's scenarios could make it succeed."""
    own = [scenario for scenario in scenarios if scenario.workflow.spec is workflow.spec]
    unenforced = workflow.unenforced.union(*(scenario.unenforced for scenario in own))
    tools = [tool for tool in workflow.tools.values() if not tool.built_in]
    # Where a role is not checked, anybody might open a gate.
    any_role = any(rule == "role" for rule, _ in unenforced)
    stuck = {} if any_role or not tools else never_met(workflow, has_cases=any(scenario.cases for scenario in own))
    found = {tool.name: why for tool in tools if (why := _Tool(workflow, tool, unenforced, stuck).why_not())}
    if not found:
        return []
    place = Source(workflow.text, workflow.path).top / "tools"
    return [
        Problem(str(workflow.path), (place / name).line, f"the tool {name} can never succeed: {cause}", fix)
        for name, (cause, fix) in found.items()
    ]


class _Tool:
    def __init__(self, workflow: Workflow, tool: Tool, unenforced: Unenforced, stuck: dict[str, str]) -> None:
        self.workflow, self.tool, self.stuck = workflow, tool, stuck
        self.unenforced = {rule for rule, name in unenforced if name == tool.name}

    def why_not(self) -> Obstacle | None:
        roles = sorted(self.workflow.roles if "role" in self.unenforced else self.tool.roles)
        if not roles:
            return "it has no roles", "Give it 'roles'. A list left out means nobody."
        obstacles = [next(self._obstacles(role), None) for role in roles]
        if None in obstacles:
            return None
        causes = dict(filter(None, obstacles))
        return "; ".join(causes), next(iter(causes.values()))

    def _obstacles(self, role: str) -> Iterator[Obstacle]:
        workflow, tool = self.workflow, self.tool
        if parts := contradiction(workflow, tool, role, self._tests()):
            cause = f"{listed(parts)} {'is never true' if len(parts) == 1 else 'are never true together'}"
            yield cause + " for its roles" * any("actor.role" in part for part in parts), "Correct the check or rule."
        for effect in effects.writing(tool):
            if effect.table == "cases" and role not in workflow.case.decided_by and "role" not in self.unenforced:
                yield f"it amends a case, which {role} may not", "Give it a role from the case's 'decided_by'."
            elif effect.table == "conditions":
                yield from self._in_deciding(effect, role)
            elif "gate" not in self.unenforced:
                yield from self._in_starting(effect)

    def _tests(self) -> list[str]:
        """What must be true of a call's arguments."""
        texts = [check.that.text for check in self.tool.checks]
        for rule in (rule for rule in effects.rules_on(self.workflow, self.tool) if rule.name not in self.unenforced):
            if rule.tool:
                texts.append(rule.that.text)
            elif not rule.that.fields_of("case"):  # The row's case need not be the call's.
                written = effects.writing(self.tool, rule.table)
                texts += [effects.in_arguments(rule, effect) for effect in written if effect.verb == "create"]
        return texts

    def _in_deciding(self, effect: Effect, role: str) -> Iterator[Obstacle]:
        workflow, status = self.workflow, effect.values.get("status")
        conditions = [
            each
            for each in (*workflow.conditions.values(), workflow.added_condition)
            if effects.may_hold(effect, "kind", each.kind)
        ]
        what = listed([each.kind for each in conditions if each.kind], "or") if len(conditions) <= 5 else ""
        what, anyone = what or "a condition", "role" in self.unenforced
        if status is None or status.argument:
            if not anyone and not any(role in roles for each in conditions for roles in _entitled(each)):
                yield f"it changes {what}, which {role} may not", "Give it a role from the condition's 'decided_by'."
            return
        statuses = [
            each for each in effects.possible_values(workflow, self.tool, "conditions", "status", status) if each
        ]
        for needs, field in ((WAIVED, "note"), (REFERRED_BACK, "reason")):
            if statuses == [needs] and field not in effect.values:
                yield f"it sets {what} to {needs} with no {field}", f"Set {field!r} too."
        moves = [
            roles
            for each in conditions
            for (source, dest), roles in each.by_call.items()
            if dest in statuses
            and effects.may_hold(effect, "status", source)
            and (not self.stuck or source in statuses_reached(each))
        ]
        deed = f"it sets {what} to {listed(statuses, 'or')}" if len(statuses) <= 3 else f"it decides {what}"
        if not moves:
            yield f"{deed}, and no call can make that move", "Add the transition, or change the status."
        elif not anyone and not any(role in roles for roles in moves):
            entitled = listed(sorted(frozenset().union(*moves)), "or")
            yield f"{deed}, which {role} may not", f"Only {entitled} may." if entitled else "Give that move a role."

    def _in_starting(self, effect: Effect) -> Iterator[Obstacle]:
        """A role that may not release an action can still add work once another has, so only the gate is asked."""
        works = self.workflow.work_by_table.get(effect.table, [])
        shut = {work.action: cause for work in works if (cause := self._shut(effect, work.action))}
        patterns = effects.filters_of(works)
        rows = list(effects.rows_written(self.workflow, self.tool, effect, patterns) or ()) if shut else []
        if rows and all(any(work.action in shut and work.claims(row) for work in works) for row in rows):
            action = next(work.action for work in works if work.action in shut and work.claims(rows[0]))
            yield f"it starts the work of {action}, and {shut[action][0]}", shut[action][1]

    def _shut(self, effect: Effect, action: str) -> Obstacle | None:
        """Why the action's gate is not open both before and after any call."""
        if cause := self.stuck.get(action):
            return cause, GIVE_A_ROLE
        case = effect.values.get("case_id")
        needed = set(always_needed(self.workflow.actions[action].requires))
        last = effects.writing(self.tool, "conditions")[-1:]
        for other in (each for each in last if each.where and case and case.expression):
            assert other.where is not None
            tests = [(name, operator, str(value.expression)) for name, operator, value in other.where.computed]
            whole = tests == [("case_id", "$eq", str(case and case.expression))]
            status = other.values.get("status")
            if whole and status and status.literal and status.literal not in self.workflow.cleared:
                for kind in sorted(needed & self.workflow.conditions.keys()):
                    owner = self.workflow.conditions[kind]
                    certain = all(name == "kind" and test.holds(kind) for name, test in other.where.fixed.tests)
                    if certain and status.literal not in owner.lifecycle.by_itself:
                        return f"shuts its gate by setting {kind} to {status.literal}", "Make it two tools."
        return None


def _entitled(condition: Condition) -> list[frozenset[str]]:
    return [condition.decided_by, condition.waived_by, *condition.by_call.values()]
