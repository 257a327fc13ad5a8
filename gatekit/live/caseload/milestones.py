"""What the lists need to know of a case's past and its rows do not say, gathered from the journal in one pass."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from gatekit.live.storage.database import to_json
from gatekit.live.storage.times import FLOOR_LIFTED, REMINDERS, is_migration
from gatekit.model.lifecycles import OPEN, REFERRED_BACK
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow

# These change a condition and decide nothing about its documents.
_NOT_DECISIONS = ("move_document", "withdraw_document", "set_clock", FLOOR_LIFTED)


@dataclass
class Milestones:
    """Of one case, or of one document in the inbox."""

    arrived: dict[str, int] = field(default_factory=dict)
    """The event at which each document was filed, moved here or attested."""
    decided: dict[str, int] = field(default_factory=dict)
    """The event of each condition's last decision."""
    since: dict[str, str] = field(default_factory=dict)
    """Since when a condition has been cleared or not, and any other row has stood as it does."""
    referrals: dict[str, int] = field(default_factory=dict)
    """How often, by the JSON of a kind and a reason."""

    reminded: dict[str, dict[str, str]] = field(default_factory=dict)
    """For each row, when a reminder was journalled, by `deadline_key`."""
    imported: str | None = None
    """When, if the case came by an import."""

    def since_of(self, table: str, row: Record) -> str | None:
        return self.since.get(_name(table, row["id"])) or row.get("since")

    def is_new_to(self, condition_id: str, document_id: str) -> bool:
        """Whether a document of the case has come in since the condition's last decision."""
        return self.arrived.get(document_id, 0) > self.decided.get(condition_id, 0)

    def add(self, workflow: Workflow, event: Mapping[str, Any], changes: Sequence[Mapping[str, Any]]) -> None:
        """`changes` are those of the event that are to this case."""
        for earlier, change in zip([None, *changes], changes, strict=False):
            table, before, after = change["table"], change["before"], change["after"]
            if after is None or table not in ("conditions", "actions", "documents", "questions"):
                continue
            at = change.get("due", event["at"])
            if before is None and earlier and earlier["after"] is None and _is_renamed(earlier["before"], after):
                self._rename(table, earlier["id"], after["id"])
            elif table == "conditions":
                self._add_condition(workflow, event, change)
            elif table == "documents" and _has_arrived(before, after):
                self.arrived[after["id"]], self.since[_name(table, after["id"])] = event["seq"], at
            elif before is None or before.get("status") != after.get("status"):
                self.since[_name(table, after["id"])] = at
        if event["tool"] == "set_condition" and event["ok"]:  # The same decision again changes no row.
            self.decided[event["result"]["id"]] = event["seq"]
        elif event["tool"] in REMINDERS and event["ok"]:
            self.reminded.setdefault(event["args"]["subject_id"], {})[deadline_key(event["tool"], event["args"])] = (
                event["at"]
            )
        elif (case_id := case_imported(workflow, event)) and any(each["id"] == case_id for each in changes):
            self.imported = event["at"]

    def _add_condition(self, workflow: Workflow, event: Mapping[str, Any], change: Mapping[str, Any]) -> None:
        before, after = change["before"], change["after"]
        if before is None or (before["status"] in workflow.cleared) != (after["status"] in workflow.cleared):
            self.since[_name("conditions", after["id"])] = after["since"]
        by_a_person = not change["auto"] and not _decides_nothing(workflow, event)
        if by_a_person and (before or after["status"] != OPEN):
            self.decided[after["id"]] = event["seq"]
        grounds = ("status", "reason", "evidence")
        is_new = before and (by_a_person or change["auto"]) and any(before[name] != after[name] for name in grounds)
        if is_new and after["status"] == REFERRED_BACK:
            key = to_json([after["kind"], after["reason"]])
            self.referrals[key] = self.referrals.get(key, 0) + 1

    def _rename(self, table: str, old: str, new: str) -> None:
        if old in self.decided:
            self.decided[new] = self.decided.pop(old)
        if old in self.reminded:
            self.reminded[new] = self.reminded.pop(old)
        if _name(table, old) in self.since:
            self.since[_name(table, new)] = self.since.pop(_name(table, old))


def deadline_key(tool: str, args: Mapping[str, Any]) -> str:
    """What tells a reminder from the others of its row."""
    return f"{tool} {args.get('clock', '')} {args['due']}"


def case_imported(workflow: Workflow, event: Mapping[str, Any]) -> str | None:
    """The case that an event brought in, if it is an import. A workflow may have a tool of its own by that name."""
    is_import = event["tool"] in ("import", "case:import") and event["tool"] not in workflow.tools and event["ok"]
    return event["args"].get("case_id") if is_import else None


def _name(table: str, row_id: str) -> str:
    return f"{table[0]} {row_id}"


def _has_arrived(before: Record | None, after: Record) -> bool:
    return before is None or any(before.get(name) != after.get(name) for name in ("case_id", "attested"))


def _is_renamed(removed: Record, made: Record) -> bool:
    """A migration gives a row a new id by removing it and making it again."""
    return all(removed.get(name) == made.get(name) for name in ("status", "since", "evidence"))


def _decides_nothing(workflow: Workflow, event: Mapping[str, Any]) -> bool:
    tool = event["tool"]
    is_the_workflows_own = tool in workflow.tools and not workflow.has_built_in(tool)
    return is_migration(event) or (tool in _NOT_DECISIONS and not is_the_workflows_own)
