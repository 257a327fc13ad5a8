"""Judges a call's planned changes.

Every rule is always judged, and every breach is recorded. Enforcement only decides whether a
breach also refuses the call. A refusal has one error, the first of:

    role, gate, evidence, four_eyes, the workflow's own rules     these are violations
    bad_transition, blocked, failed_check                         these are only obstacles
"""

from __future__ import annotations

from dataclasses import dataclass, field

from gatekit.engine import breaches, gate
from gatekit.engine.breaches import Breach
from gatekit.engine.call import Call
from gatekit.engine.events import Change, Error, Start, Violation
from gatekit.engine.rows import Items, Row
from gatekit.engine.settling import settle_changes
from gatekit.spec.problems import listed
from gatekit.spec.tools import Tool
from gatekit.spec.workflow import BUILT_IN_RULES, ByCall, Unenforced

_OBSTACLES = ("bad_transition", "blocked", "failed_check")


@dataclass(slots=True)
class Judgement:
    error: Error | None = None
    violations: list[Violation] = field(default_factory=list)
    starts: list[Start] = field(default_factory=list)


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

    def judge(self) -> Judgement:
        call, tool = self._call, self._tool
        judgement = Judgement()
        for change in call.draft.planned.values():
            if breach := breaches.role_breach(call, change):
                self._breaches.append(breach)
            if change["before"] is not None:
                self._judge_move(change)
        if tool.effects:
            judgement.starts = self._judge_work()
        if breach := breaches.tool_breach(call, tool):
            self._breaches = [breach, *(other for other in self._breaches if other.rule != "role")]
        if call.workflow.rules:
            # Trying a shut gate writes nothing, and is no violation.
            written = [] if tool.name == "attempt_action" and self._obstacles else [*call.draft.planned.values()]
            self._breaches += breaches.own_rule_breaches(call, tool, written)
        for check in tool.checks:
            if check.that.run(call.scope(call.before, tool.params)) is not True:
                self._obstacles.append({"code": "failed_check", "message": check.message})
        if self._breaches:
            self._breaches.sort(key=lambda breach: call.workflow.rule_names.index(breach.rule))
            self._mark_unwarranted()
            judgement.violations = [
                {"rule": b.rule, "subject": b.subject, "enforced": self._enforces(b), "message": b.message}
                for b in self._breaches
            ]
            judgement.error = self._refusal()
        if self._obstacles and not judgement.error:
            judgement.error = min(self._obstacles, key=lambda error: _OBSTACLES.index(error["code"]))
        return judgement

    def _judge_move(self, change: Change) -> None:
        call, workflow, table, row = self._call, self._call.workflow, change["table"], change["after"]
        if table == "actions":
            file = call.before.case_file(row["case_id"])
            action = file.actions[row["kind"]]
            attempted = row["status"] == "released" and action["status"] not in ("released", "completed")
            if attempted and (blockers := gate.blocked_by(workflow, file, action)):
                self._obstacles.append(_blocked(f"{row['id']} is blocked by {listed(blockers)}.", blockers))
            else:
                self._judge_transition(change, workflow.actions[row["kind"]].by_call)
        elif table == "questions":
            if change["before"] and change["before"]["answer"] is not None:
                self._obstacles.append({"code": "bad_transition", "message": f"{row['id']} is already answered."})
        elif (table, row["id"]) in call.decided:
            self._judge_transition(change, (workflow.case if table == "cases" else workflow.condition_of(row)).by_call)
            if table == "conditions" and row["status"] in workflow.cleared:
                self._judge_clearing(change)

    def _judge_transition(self, change: Change, by_call: ByCall) -> None:
        assert change["before"] is not None
        source, dest = change["before"]["status"], change["after"]["status"]
        if (source, dest) not in by_call:
            onward = listed((to for start, to in by_call if start == source), "or")
            cause = f"is already {dest}" if source == dest else f"is {source}, and cannot become {dest}"
            message = f"{change['id']} {cause}." + (f" It can become {onward}." if onward else "")
            self._obstacles.append({"code": "bad_transition", "message": message})

    def _judge_clearing(self, change: Change) -> None:
        call, row = self._call, change["after"]
        self._cleared.append(row["id"])
        condition = call.workflow.condition_of(row)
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
                message = f"This would start {action['id']}, which is blocked by {listed(blockers)}."
                self._add(Breach("gate", action["id"], message, blocked_by=tuple(blockers)))
            self._judge_release(action, is_open=not blockers)
        return starts

    def _judge_release(self, action: Row, *, is_open: bool) -> None:
        """Work on an action that is not yet released is a release, and needs the role for one."""
        if action["status"] == "completed":
            message = f"{action['id']} is completed, and takes no new work."
            self._obstacles.append({"code": "bad_transition", "message": message})
        elif action["status"] != "released":
            released = Row(action, status="released")
            release: Change = {
                "table": "actions",
                "id": action["id"],
                "before": action,
                "after": released,
                "auto": False,
            }
            if breach := breaches.role_breach(self._call, release):
                self._add(breach)
            if is_open:
                self._call.draft.plan("actions", action, released)

    def _add(self, breach: Breach) -> None:
        if breach not in self._breaches:
            self._breaches.append(breach)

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
