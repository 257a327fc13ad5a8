"""Judges a call's planned changes.

Every rule is always judged, and every breach is recorded. Enforcement only decides whether a
breach also refuses the call. A refusal has one error, the first of:

    role, gate, evidence, four_eyes, the workflow's own rules     these are violations
    bad_transition, blocked, failed_check                         these are only obstacles
"""

from __future__ import annotations

from datetime import timedelta

from gatekit.core import breaches, gate
from gatekit.core.breaches import Breach
from gatekit.core.call import Call
from gatekit.core.events import Change, Error, Event, Start
from gatekit.core.rows import Items, Row
from gatekit.core.settling import settle_changes
from gatekit.model.lifecycles import ByCall
from gatekit.model.problems import listed
from gatekit.model.tables import LIFECYCLE_TABLES, Record
from gatekit.model.tools import Tool
from gatekit.model.workflow import BUILT_IN_RULES, Unenforced

_GUARDED = LIFECYCLE_TABLES | {"questions"}
_OBSTACLES = ("bad_transition", "blocked", "failed_check")


class Judge:
    """Judges one call. It adds to the plan the release that new work implies, and the mark `unwarranted`."""

    __slots__ = ("_breaches", "_call", "_cleared", "_obstacles", "_tool", "_unenforced")

    def __init__(self, call: Call, tool: Tool, unenforced: Unenforced) -> None:
        self._call = call
        self._tool = tool
        self._unenforced = unenforced
        self._breaches: list[Breach] = []
        self._obstacles: list[Error] = []
        self._cleared: list[str] = []

    def judge(self, event: Event) -> None:
        """Gives the event its `violations`, and either its `error` or its `starts`."""
        call, tool = self._call, self._tool
        for change in call.draft.planned.values():
            if change["table"] in _GUARDED:
                self._judge_change(change)
        starts = self._judge_work() if tool.effects else None
        if call.actor.role not in tool.roles and (breach := breaches.tool_breach(call, tool)):
            self._breaches = [breach, *(other for other in self._breaches if other.rule != "role")]
        if call.workflow.rules:
            # Trying a shut gate writes nothing, and is no violation.
            written = [] if tool.name == "attempt_action" and self._obstacles else [*call.draft.planned.values()]
            self._breaches += breaches.own_rule_breaches(call, tool, written)
        for check in tool.checks:
            if check.that.run(call.scope(call.before, tool.params)) is not True:
                self._obstacles.append({"code": "failed_check", "message": check.message})
        if self._breaches:
            ranks = call.workflow.rule_names
            self._breaches = sorted(dict.fromkeys(self._breaches), key=lambda breach: ranks.index(breach.rule))
            self._mark_unwarranted()
            event["violations"] = [
                {"rule": b.rule, "subject": b.subject, "enforced": self._enforces(b), "message": b.message}
                for b in self._breaches
            ]
        if self._breaches and (refusal := self._refusal()):
            event["error"] = refusal
        elif self._obstacles:
            event["error"] = min(self._obstacles, key=_rank)
        elif starts:
            event["starts"] = starts

    def _judge_change(self, change: Change) -> None:
        call, workflow = self._call, self._call.workflow
        table, before, row = change["table"], change["before"], change["after"]
        if before is None:
            # The conditions and actions that come with a new case are part of that one deed.
            if table == "cases" or (table == "conditions" and row["kind"] is None):
                deed = "open a case" if table == "cases" else "add a condition"
                self._need_role(workflow.case.decided_by, row["id"], deed)
        elif table == "actions":
            self._judge_action(before, row)
        elif table == "conditions":
            self._judge_condition(before, row)
        elif table == "questions":
            self._need_role(frozenset([row["to"]]), row["id"], "answer {}")
            if before["answer"] is not None:
                self._obstacles.append({"code": "bad_transition", "message": f"{row['id']} is already answered."})
        elif (table, row["id"]) in call.decided:
            self._judge_move(before, row, workflow.case.by_call, workflow.case.decided_by)
        else:
            self._need_role(workflow.case.decided_by, row["id"], "amend {}")

    def _need_role(self, roles: frozenset[str], row_id: str, deed: str) -> None:
        if self._call.actor.role not in roles:
            self._breaches.append(breaches.wrong_role(self._call, row_id, deed.format(row_id), roles))

    def _judge_move(self, before: Record, row: Record, by_call: ByCall, usual: frozenset[str]) -> None:
        """A move that does not exist is still judged for its role, by who usually decides."""
        source, dest = before["status"], row["status"]
        roles = by_call.get((source, dest))
        if roles is None:
            onward = listed((to for start, to in by_call if start == source), "or")
            cause = f"is already {dest}" if source == dest else f"is {source}, and cannot become {dest}"
            message = f"{row['id']} {cause}." + (f" It can become {onward}." if onward else "")
            self._obstacles.append({"code": "bad_transition", "message": message})
            roles = usual
        if self._call.actor.role not in roles:
            self._need_role(roles, row["id"], {"released": "release {}"}.get(dest, f"set {{}} to {dest}"))

    def _judge_action(self, before: Record, row: Record) -> None:
        workflow = self._call.workflow
        action = workflow.actions[row["kind"]]
        attempted = row["status"] == "released" and before["status"] not in ("released", "completed")
        # Only the action's own row is planned, so the draft's conditions are as they were.
        if attempted and (blockers := gate.blocked_by(workflow, self._call.draft.case_file(row["case_id"]), before)):
            self._need_role(action.released_by, row["id"], "release {}")
            self._obstacles.append(_blocked(f"{row['id']} is blocked by {listed(blockers)}.", blockers))
        else:
            self._judge_move(before, row, action.by_call, action.released_by)

    def _judge_condition(self, before: Record, row: Record) -> None:
        call, condition = self._call, self._call.workflow.condition_of(row)
        usual = condition.waived_by if row["status"] == "waived" else condition.decided_by
        if ("conditions", row["id"]) not in call.decided:
            self._need_role(usual, row["id"], "change {}")
            return
        self._judge_move(before, row, condition.by_call, usual)
        if row["status"] not in call.workflow.cleared:
            return
        self._cleared.append(row["id"])
        if row["status"] != "waived" and (condition.evidence or row["evidence"]):
            self._breaches += breaches.acceptance_breaches(call, row)
        if condition.after.members and (
            blockers := gate.unmet(call.workflow, call.before.case_file(row["case_id"]), condition.after)
        ):
            self._obstacles.append(_blocked(f"{row['id']} cannot be cleared before {listed(blockers)}.", blockers))

    def _judge_work(self) -> list[Start]:
        call = self._call
        changes = call.draft.planned.values()
        started = [start for c in changes for start in gate.work_in(call.workflow, c["table"], c["after"])]
        if not started:
            return []
        self._mark_unwarranted()
        settled = call.draft.overlay()
        settle_changes(settled, changes)
        starts: list[Start] = []
        for start in started:
            action = call.before.case_file(start.row["case_id"]).actions[start.kind]
            blockers = gate.start_blocked_by(start, call.before, settled)
            starts.append({"action": action["id"], "table": start.table, "id": start.row["id"], "open": not blockers})
            if blockers:
                message = f"This would start {action['id']}, which is blocked by {self._told(start, blockers)}."
                self._breaches.append(Breach("gate", action["id"], message, blocked_by=tuple(blockers)))
            self._judge_release(action, is_open=not blockers)
        return starts

    def _told(self, start: gate.WorkStart, blockers: list[str]) -> str:
        """A condition that is satisfied today would otherwise seem to block for no reason."""
        before, calendar = self._call.before, self._call.workflow.calendar
        ends = gate.expiring(before, before.case_file(start.row["case_id"]), start.on)
        notes = {
            row_id: f" (its evidence runs out on {calendar.day_of(end - timedelta.resolution)}, before the work)"
            for row_id, end in ends.items()
        }
        return listed(row_id + notes.get(row_id, "") for row_id in blockers)

    def _judge_release(self, action: Row, *, is_open: bool) -> None:
        """Work on an action that is not yet released is a release, and needs the role for one."""
        if action["status"] == "completed":
            message = f"{action['id']} is completed, and takes no new work."
            self._obstacles.append({"code": "bad_transition", "message": message})
        elif action["status"] != "released":
            self._need_role(self._call.workflow.actions[action["kind"]].released_by, action["id"], "release {}")
            if is_open:
                self._call.draft.plan("actions", action, Row(action, status="released"))

    def _enforces(self, breach: Breach) -> bool:
        return not breach.soft and (breach.rule, self._tool.name) not in self._unenforced

    def _mark_unwarranted(self) -> None:
        """The mark lists what the evidence checks said of the condition, which may be nothing."""
        if any(not breach.soft for breach in self._breaches):
            for row_id in self._cleared:
                reasons = Items(reason for b in self._breaches if b.subject == row_id for reason in b.reasons)
                self._call.update(
                    "conditions", self._call.need("conditions", row_id), {"unwarranted": Row(reasons=reasons)}
                )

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


def _blocked(message: str, blockers: list[str]) -> Error:
    return {"code": "blocked", "message": message, "blocked_by": blockers}


def _rank(obstacle: Error) -> int:
    return _OBSTACLES.index(obstacle["code"])
