"""Judges a call's planned changes.

Every rule is always judged, and every breach is recorded. Enforcement only decides whether a
breach also refuses the call. A refusal has one error, the first of:

    role, gate, evidence, four_eyes, the workflow's own rules     these are violations
    bad_transition, blocked, failed_check                         these are only obstacles
"""

from __future__ import annotations

from dataclasses import dataclass

from gatekit.core import breaches, gate
from gatekit.core.breaches import Breach
from gatekit.core.call import Call
from gatekit.core.documents import document_breaches
from gatekit.core.draft import Draft
from gatekit.core.events import Change, Error, Start, Violation
from gatekit.core.rows import NO_ITEMS, Items, Row
from gatekit.core.settling import settle_changes
from gatekit.core.subject import Subject
from gatekit.model.lifecycles import COMPLETED, RELEASED, WAIVED, WENT_AHEAD
from gatekit.model.problems import listed, some
from gatekit.model.tables import DROPPED_MARK, LIFECYCLE_TABLES, Record
from gatekit.model.tools import Tool
from gatekit.model.workflow import BUILT_IN_RULES, Action, Case, Condition, Unenforced

_GUARDED = LIFECYCLE_TABLES | {"questions", "documents"}
_MOST_NAMED = 20
_REOPENING = ("move_document", "withdraw_document")
_OBSTACLES = ("bad_transition", "blocked", "failed_check")

# A table, and a row before and after.
Write = tuple[str, Row, Row]


@dataclass(slots=True)
class Verdict:
    error: Error | None
    """None if the call may go ahead."""
    violations: list[Violation]
    starts: list[Start]
    implied: list[Write]
    """What follows if it does: the release that new work implies, and the mark `unwarranted`."""


NO_OBJECTION = Verdict(None, NO_ITEMS, NO_ITEMS, NO_ITEMS)


class Judge:
    """Changes nothing, not even the call's draft."""

    __slots__ = ("_breaches", "_call", "_cleared", "_obstacles", "_releases", "_tool", "_unenforced")

    def __init__(self, call: Call, tool: Tool, unenforced: Unenforced) -> None:
        self._call = call
        self._tool = tool
        self._unenforced = unenforced
        self._breaches: list[Breach] = []
        self._obstacles: list[Error] = []
        self._cleared: list[str] = []
        self._releases: list[Write] = []

    def verdict(self) -> Verdict:
        call, tool = self._call, self._tool
        for change in call.draft.planned.values():
            table, before = change["table"], change["before"]
            if before and table in _GUARDED:
                self._judge_change(table, before, change["after"])
            # The conditions and actions that come with a new case are part of that one deed.
            elif table == "cases" or (table == "conditions" and change["after"]["kind"] is None):
                deed = "open a case" if table == "cases" else "add a condition"
                self._need_role(call.workflow.case.decided_by, change["id"], deed)
        starts = self._judge_work() if tool.effects else NO_ITEMS
        if call.actor.role not in tool.roles and (breach := breaches.tool_breach(call, tool)):
            self._breaches = [breach, *(other for other in self._breaches if other.rule != "role")]
        if call.workflow.rules:
            self._breaches += breaches.own_rule_breaches(call, tool, self._written())
        for check in tool.checks:
            if check.that.run(call.scope(call.before, tool.params)) is not True:
                self._obstacles.append({"code": "failed_check", "message": check.message})
        obstacle = _first(self._obstacles) if self._obstacles else None
        if not self._breaches:
            return Verdict(obstacle, NO_ITEMS, starts, self._releases) if obstacle or starts else NO_OBJECTION
        ranks = call.workflow.rule_names
        self._breaches = sorted(dict.fromkeys(self._breaches), key=lambda breach: ranks.index(breach.rule))
        violations: list[Violation] = [
            {"rule": b.rule, "subject": b.subject, "enforced": self._enforces(b), "message": b.message}
            for b in self._breaches
        ]
        return Verdict(self._refusal() or obstacle, violations, starts, self._releases + self._unwarranted())

    def _written(self) -> list[Change]:
        """What the workflow's own rules are asked about. Trying a shut gate writes nothing, and is no violation."""
        if self._tool.name == "attempt_action" and self._obstacles:
            return []
        if self._is("assign_case"):  # It changes nothing that a rule can read.
            return []
        releases: dict[str, Change] = {
            row["id"]: {"table": table, "id": row["id"], "before": before, "after": row, "auto": False}
            for table, before, row in self._releases
        }
        return [*self._call.draft.planned.values(), *releases.values()]

    def _judge_change(self, table: str, before: Record, row: Record) -> None:
        call, workflow = self._call, self._call.workflow
        if workflow.per and (DROPPED_MARK in before or DROPPED_MARK in row):
            return  # A unit's rows come and go with the change to its case.
        if table == "actions":
            action = workflow.actions[row["kind"]]
            # A call that moves an action plans nothing else, so its draft has the conditions as they were.
            self._judge_move(action, call.draft, before, row["status"], action.released_by)
        elif table == "conditions" and self._tool.name in _REOPENING and self._tool.built_in:
            # Whoever may move or withdraw a document may reopen what rested on it.
            if not workflow.condition_of(row).lifecycle.move(Subject(call.draft, before), row["status"]):
                self._obstacles.append(_no_such_move(workflow.condition_of(row), before, row["status"]))
        elif table == "conditions":
            self._judge_condition(before, row)
        elif table == "documents":
            self._breaches += document_breaches(call, self._tool.name, before, row)
        elif table == "questions":
            self._need_role(frozenset([row["to"]]), row["id"], "answer {}")
            if before["answer"] is not None:
                self._obstacles.append({"code": "bad_transition", "message": f"{row['id']} is already answered."})
        elif (table, row["id"]) in call.decided:
            self._judge_move(workflow.case, call.draft, before, row["status"], workflow.case.decided_by)
        elif self._is("assign_case"):
            self._need_role(self._tool.roles, row["id"], "assign {}")
        else:
            self._need_role(
                workflow.case.decided_by, row["id"], "extend a clock of {}" if self._is("set_clock") else "amend {}"
            )
            if workflow.links:
                self._breaches += breaches.link_breaches(self._tool, before, row, workflow.links)

    def _is(self, built_in: str) -> bool:
        return self._tool.built_in and self._tool.name == built_in

    def _need_role(self, roles: frozenset[str], row_id: str, deed: str) -> None:
        if self._call.actor.role not in roles:
            self._breaches.append(breaches.wrong_role(self._call, row_id, deed.format(row_id), roles))

    def _judge_move(
        self, kind: Case | Condition | Action, view: Draft, row: Record, dest: str, usual: frozenset[str]
    ) -> None:
        """A move that does not exist is still judged for its role, by who usually decides."""
        roles = kind.by_call.get((row["status"], dest))
        if roles is None or not kind.lifecycle.move(Subject(view, row), dest):
            self._obstacles.append(_waiting(kind, view, row, dest) or _no_such_move(kind, row, dest))
        if self._call.actor.role not in (roles := usual if roles is None else roles):
            self._need_role(roles, row["id"], "release {}" if dest == RELEASED else f"set {{}} to {dest}")

    def _judge_condition(self, before: Record, row: Record) -> None:
        call, condition = self._call, self._call.workflow.condition_of(row)
        usual = condition.waived_by if row["status"] == WAIVED else condition.decided_by
        if ("conditions", row["id"]) not in call.decided:
            roles, deed = (
                (condition.decided_by, "extend a clock of {}") if self._is("set_clock") else (usual, "change {}")
            )
            self._need_role(roles, row["id"], deed)
            return
        self._judge_move(
            condition, call.before if condition.lifecycle.has_after else call.draft, before, row["status"], usual
        )
        if row["status"] in call.workflow.cleared:
            self._cleared.append(row["id"])
            if row["status"] != WAIVED and (condition.evidence or row["evidence"]):
                self._breaches += breaches.acceptance_breaches(call, row)

    def _judge_work(self) -> list[Start]:
        call = self._call
        changes = call.draft.planned.values()
        started = [start for c in changes for start in gate.work_in(call.workflow, c["table"], c["after"])]
        if not started:
            return []
        settled = call.draft.overlay()
        for write in self._unwarranted():
            settled.plan(*write)
        settle_changes(settled, changes)
        starts: list[Start] = []
        for start in started:
            action = gate.action_of(call.before, start)
            blockers = gate.start_blocked_by(start, call.before, settled)
            starts.append({"action": action["id"], "table": start.table, "id": start.row["id"], "open": not blockers})
            if blockers:
                message = f"This would start {action['id']}, which is blocked by {self._told(start, blockers)}."
                self._breaches.append(Breach("gate", action["id"], message, blocked_by=tuple(blockers)))
            self._judge_release(action, is_open=not blockers)
        return starts

    def _told(self, start: gate.WorkStart, blockers: list[str]) -> str:
        """A condition that is satisfied today would otherwise seem to block for no reason."""
        before = self._call.before
        rows = (before.get("conditions", row_id) for row_id in blockers)
        days = {row["id"]: day for row in rows if row and (day := gate.runs_out_on(before, row, start.on))}
        notes = {row_id: f" (its evidence runs out on {day}, before the work)" for row_id, day in days.items()}
        return _some([row_id + notes.get(row_id, "") for row_id in blockers])

    def _judge_release(self, action: Row, *, is_open: bool) -> None:
        """Work on an action that is not yet released is a release, and needs the role for one."""
        kind = self._call.workflow.actions[action["kind"]]
        if action["status"] == COMPLETED:
            self._obstacles.append(takes_no_work(action))
        elif action["status"] != RELEASED:
            self._need_role(kind.released_by, action["id"], "release {}")
            if is_open and kind.lifecycle.move(Subject(self._call.before, action), RELEASED):
                self._releases.append(("actions", action, Row(action, status=RELEASED.text)))

    def _enforces(self, breach: Breach) -> bool:
        return not breach.soft and (breach.rule, self._tool.name) not in self._unenforced

    def _unwarranted(self) -> list[Write]:
        """The mark lists what the evidence checks said of the condition, which may be nothing."""
        marks = []
        for row_id in self._cleared if any(not breach.soft for breach in self._breaches) else ():
            reasons = Items(reason for b in self._breaches if b.subject == row_id for reason in b.reasons)
            row = self._call.row("conditions", row_id)
            marks.append(("conditions", row, Row(row, unwarranted=Row(reasons=reasons))))
        return marks

    def _refusal(self) -> Error | None:
        enforced = [breach for breach in self._breaches if self._enforces(breach)]
        if not enforced:
            return None
        same = [breach for breach in enforced if breach.rule == enforced[0].rule]
        message = " ".join(dict.fromkeys(breach.message for breach in same))
        error: Error = {"code": BUILT_IN_RULES.get(same[0].rule, "rule"), "message": message}
        if blocked_by := [row_id for breach in same for row_id in breach.blocked_by]:
            error["blocked_by"] = list(dict.fromkeys(blocked_by))
        if reasons := [reason for breach in same for reason in breach.reasons]:
            error["reasons"] = list(dict.fromkeys(reasons))
        return error


def _waiting(kind: Case | Condition | Action, view: Draft, row: Record, dest: str) -> Error | None:
    """What a refused move waits for, if waiting would help."""
    if isinstance(kind, Action) and dest == RELEASED and row["status"] not in WENT_AHEAD:
        blockers = gate.blocked_by(view.workflow, view, row)
        return _blocked(f"{row['id']} is blocked by {_some(blockers)}.", blockers)
    if isinstance(kind, Condition) and (row["status"], dest) in kind.by_call:
        blockers = Subject(view, row).waits_for()
        return _blocked(f"{row['id']} cannot be cleared before {_some(blockers)}.", blockers)
    return None


def takes_no_work(action: Record) -> Error:
    return {"code": "bad_transition", "message": f"{action['id']} is completed, and takes no new work."}


def _no_such_move(kind: Case | Condition | Action, row: Record, dest: str) -> Error:
    source = row["status"]
    onward = listed((to for start, to in kind.by_call if start == source), "or")
    cause = f"is already {dest}" if source == dest else f"is {source}, and cannot become {dest}"
    return {
        "code": "bad_transition",
        "message": f"{row['id']} {cause}." + (f" It can become {onward}." if onward else ""),
    }


def _some(blockers: list[str]) -> str:
    """A site can have hundreds, and `blocked_by` lists them all."""
    return some(blockers, _MOST_NAMED)


def _blocked(message: str, blockers: list[str]) -> Error:
    return {"code": "blocked", "message": message, "blocked_by": blockers}


def _first(obstacles: list[Error]) -> Error:
    return obstacles[0] if len(obstacles) == 1 else min(obstacles, key=lambda each: _OBSTACLES.index(each["code"]))
