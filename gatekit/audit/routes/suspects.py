"""The breaches that a workflow's tools could conceivably let through, and how to know each one."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from gatekit.audit.routes import effects
from gatekit.audit.routes.arguments import can_break
from gatekit.audit.routes.state import AuditTarget, State
from gatekit.audit.routes.stuck import reachable
from gatekit.audit.routes.ways import with_clocks
from gatekit.core.events import Change, Violation
from gatekit.model.clocks import Clock, ClockState
from gatekit.model.lifecycles import APPROVED, WAIVED
from gatekit.model.tools import Tool
from gatekit.model.workflow import BUILT_IN_RULES, Case, Condition, Workflow

CASE = "case"
Operation = Literal[
    "start", "clear", "release", "approve", "amend", "relink", "drop", "extend", "pause", "restart", "redate", "use"
]
# Each is one result of a change that is suspected in any case, so there is nothing more to say if it is not proved.
SIDE_EFFECTS = ("pause", "restart", "redate")
ON_CLOCKS = ("extend", *SIDE_EFFECTS)


@dataclass(frozen=True)
class Suspect:
    """A tool that may let a breach of a rule through, in doing one operation."""

    rule: str
    tool: str
    operation: Operation
    subject: str = ""
    """The kind of action or condition, the clock or the case field, where the operation has one."""

    def shown_by(self, state: State) -> Violation | None:
        """The violation in the state's last event, if it is this one."""
        assert state.event is not None
        ids = self._touched(state)
        for violation in state.target.let_through(state.event):
            # A role that may not use the tool at all is recorded once, against the tool.
            about_it = violation["subject"] in ids or (ids and violation["subject"] == self.tool)
            if violation["rule"] == self.rule and (self.operation == "use" or about_it):
                return violation
        return None

    def _touched(self, state: State) -> set[str]:
        assert state.event is not None
        assert state.parent is not None
        if self.operation in ("start", "release") or (self.operation == "clear" and self.rule != "role"):
            table = "conditions" if self.operation == "clear" else "actions"
            named = [each["subject"] for each in state.event["violations"]]
            named += [start["action"] for start in state.event["starts"]]
            rows = filter(None, (state.parent.world.get(table, row_id) for row_id in named))
            return {row["id"] for row in rows if row["kind"] == self.subject}
        return {change["id"] for change in state.event["changes"] if not change["auto"] and self._does(state, change)}

    def _does(self, state: State, change: Change) -> bool:
        before, after = change["before"], change["after"]
        if before is None:
            return False
        if self.operation == "clear":
            cleared = change["table"] == "conditions" and after["status"] in state.target.workflow.cleared
            decided = cleared and (before["status"], before["evidence"]) != (after["status"], after["evidence"])
            return decided and after["kind"] == self.subject
        if self.operation in ON_CLOCKS:
            return self._changes_clock(state, change)
        if self.operation in ("relink", "drop"):
            return change["table"] == "cases" and before[self.subject] != after[self.subject]
        return change["table"] == "cases" and (self.operation == "amend" or after["status"] == APPROVED)

    def _changes_clock(self, state: State, change: Change) -> bool:
        assert state.parent is not None
        clock = state.target.workflow.clocks[self.subject]
        table = "cases" if clock.kinds is None else "conditions"
        if self.operation == "redate" and change["table"] == "cases":
            rows = state.parent.clocked(change["id"], clock)
        else:
            own = change["table"] == table and (clock.kinds is None or change["after"]["kind"] in clock.kinds)
            rows = list(filter(None, [state.parent.view.get(table, change["id"])])) if own else []
        for row in rows:
            old, new = state.parent.reading(clock, row), state.reading(clock, state.view.get(table, row["id"]) or row)
            if self.operation == "pause":
                changed = (old.state, new.state) == (ClockState.RUNNING, ClockState.PAUSED)
            elif self.operation == "restart":
                changed = old.stopped is not None and new.state is ClockState.RUNNING
            else:
                changed = old.state is not ClockState.STOPPED and old.due != new.due
            if changed:
                return True
        return False


def suspects(target: AuditTarget, rule: str, tool: Tool) -> Iterator[Suspect]:
    workflow = target.workflow
    if rule == "gate":
        yield from (Suspect(rule, tool.name, "start", kind) for kind in effects.actions_started(workflow, tool.name))
    elif rule == "role":
        yield from _role_suspects(target, tool)
    elif rule in BUILT_IN_RULES:
        for kind, condition in workflow.conditions.items():
            guarded = condition.evidence if rule == "evidence" else condition.four_eyes
            if guarded and _can_accept(target, tool, condition):
                yield Suspect(rule, tool.name, "clear", kind)
    elif any(each.name == rule and can_break(workflow, tool, each) for each in effects.rules_on(workflow, tool)):
        yield Suspect(rule, tool.name, "use")


def clearers(target: AuditTarget, tool: Tool, condition: Condition) -> list[tuple[str, frozenset[str]]]:
    """For each move by which the tool can clear the condition, its status and who is entitled to make it so."""
    statuses = effects.statuses_set(target.workflow, tool, str(condition.kind)) & target.workflow.cleared
    return [(dest, roles & tool.roles) for (_, dest), roles in condition.by_call.items() if dest in statuses]


def _can_accept(target: AuditTarget, tool: Tool, condition: Condition) -> bool:
    moves = clearers(target, tool, condition)
    return any(status != WAIVED and target.callers(tool.name, roles) for status, roles in moves)


def _role_suspects(target: AuditTarget, tool: Tool) -> Iterator[Suspect]:
    workflow, everyone = target.workflow, frozenset(target.workflow.roles)
    for kind, condition in workflow.conditions.items():
        moves = clearers(target, tool, condition)
        # Where every role decides, one may still overrule another that referred a document back.
        overrules = len(everyone) > 1 and everyone - workflow.case.decided_by and any(to != WAIVED for to, _ in moves)
        if overrules or any(roles != everyone for _, roles in moves):
            yield Suspect("role", tool.name, "clear", kind)
    for kind in effects.actions_started(workflow, tool.name):
        if workflow.actions[kind].released_by & tool.roles != everyone:
            yield Suspect("role", tool.name, "release", kind)
    approvers = [roles for (_, dest), roles in workflow.case.by_call.items() if dest == APPROVED]
    if tool.name == "set_case" and any(roles != everyone for roles in approvers):
        yield Suspect("role", tool.name, "approve", CASE)
    amends = (tool.name == "amend_case" and workflow.case.fields) or effects.writing(tool, "cases")
    if amends and workflow.case.decided_by & tool.roles != everyone:
        yield Suspect("role", tool.name, "amend", CASE)
    limited = workflow.case.decided_by & tool.roles != everyone
    for link in (link for link in effects.fields_amended(workflow, tool) if link in workflow.links):
        # After approval, no role may change a link with a tool of the workflow's own.
        if limited or not tool.built_in:
            yield Suspect("role", tool.name, "relink", link)
    if tool.built_in and tool.name == "drop_unit" and limited:
        yield from (Suspect("role", tool.name, "drop", field) for field in dict.fromkeys(workflow.per.values()))
    for clock in workflow.clocks.values():
        yield from (Suspect("role", tool.name, each, clock.name) for each in _on_clock(workflow, tool, clock))


def _on_clock(workflow: Workflow, tool: Tool, clock: Clock) -> Iterator[Operation]:
    """What the tool could do to a clock, for a role that has no right to."""
    everyone = frozenset(workflow.roles)
    owners: list[Case | Condition] = [workflow.conditions[kind] for kind in sorted(clock.kinds or ())] or [
        workflow.case
    ]
    if tool.built_in and tool.name == "set_clock" and any(owner.decided_by != everyone for owner in owners):
        yield "extend"
    moves = [
        (source, dest)
        for owner in owners
        for (source, dest), roles in owner.by_call.items()
        if roles & tool.roles != everyone and _sets(workflow, tool, owner, dest)
    ]
    if any(source in clock.runs_in and dest in clock.paused_in for source, dest in moves):
        yield "pause"
    ends = ((move.source, move.dest) for owner in owners for move in owner.lifecycle.moves)
    stopped = reachable(clock.runs_in, ends) - clock.runs_in - clock.paused_in
    if any(source in stopped and dest in clock.runs_in for source, dest in moves):
        yield "restart"
    read = {
        name
        for each in with_clocks(workflow, filter(None, (clock.allow, clock.start)))
        for name in each.fields_of("case")
    }
    if workflow.case.decided_by & tool.roles != everyone and read.intersection(effects.fields_amended(workflow, tool)):
        yield "redate"


def _sets(workflow: Workflow, tool: Tool, owner: Case | Condition, status: str) -> bool:
    if isinstance(owner, Case):
        return tool.name == "set_case"
    return status in effects.statuses_set(workflow, tool, str(owner.kind))


def bars_a_role(target: AuditTarget, tool: Tool) -> bool:
    """Whether any call to the tool could be one that a declared role may not make."""
    workflow, everyone = target.workflow, frozenset(target.workflow.roles)
    tables = effects.tables_written(workflow, tool)
    entitled = [tool.roles]
    if tool.name == "answer":
        return len(everyone) > 1
    if tool.writes and effects.needs_a_document(tool):
        attesters = [kind.attested_by for kind in workflow.documents.values() if tool.name == "attest"]
        return any(roles != everyone for roles in (workflow.case.decided_by, *attesters))
    if "cases" in tables or "conditions" in tables:
        entitled += [workflow.case.decided_by, *workflow.case.by_call.values()]
    if "conditions" in tables and tool.name not in ("open_case", "add_condition"):
        entitled += [roles for condition in workflow.conditions.values() for roles in condition.by_call.values()]
    if "actions" in tables and tool.name != "open_case":
        started = workflow.actions if tool.built_in else effects.actions_started(workflow, tool.name)
        entitled += [workflow.actions[kind].released_by for kind in started]
    return any(roles != everyone for roles in entitled)
