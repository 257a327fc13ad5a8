"""Versions, by which a call is refused if its subject has changed since the caller looked.

A version counts the changes to a row, so one that is changed and changed back has a new one. A move by the clock counts
from when it happens, and journalling it later changes nothing. To callers a version is opaque.
"""

from __future__ import annotations

import hashlib
import itertools
import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from gatekit.core.call import Call
from gatekit.core.concerned import is_of_case
from gatekit.core.draft import Draft
from gatekit.core.events import Error
from gatekit.core.sight import shown, shown_documents
from gatekit.evidence.facts import reading_of
from gatekit.model.problems import Fault, counted, listed, quote
from gatekit.model.tables import CLOCKS_MARK, LIFECYCLE_TABLES, MARK, OWNER_MARK, Record
from gatekit.model.tools import Tool
from gatekit.model.workflow import Workflow

History = Callable[[str], Iterable[Mapping[str, Any]]]
"""Gives a case's events, oldest first."""

_VERSION = re.compile(r"(\d{1,9})\.(\d{1,9})\.([0-9a-f]{4})[0-9a-f]{8}")
_MOST_TOLD = 5


class _Step(NamedTuple):
    number: int
    change: Mapping[str, Any]
    event: Mapping[str, Any] | None
    """The call that made it or brought it about. None if time did."""
    at: str


class Versions:
    """Of one case's rows, as a view has them. With no case, of rows that belong to none."""

    def __init__(self, view: Draft, history: History, case_id: str | None) -> None:
        self._view, self._workflow, self._case_id, self._numbers = view, view.workflow, case_id, itertools.count()
        self._of_row: dict[tuple[str, str], list[_Step]] = defaultdict(list)
        self._of_kind: dict[str, list[_Step]] = defaultdict(list)
        """What happened to the case's documents of each kind."""
        self._ending: list[_Step] = []
        if case_id is None:
            return
        view.case_file(case_id)  # It catches up with the clock.
        for event in history(case_id):
            # The clock's changes come before the call's own. A call on another case, which may be hidden, is not named.
            is_caused = False
            for change in event["changes"]:
                is_caused |= not change["auto"] and is_of_case(change, case_id)
                self._add(change, event if is_caused else None, change.get("due", event["at"]))
        for change in view.settled:
            self._add(change, None, change["due"])

    def _add(self, change: Mapping[str, Any], event: Mapping[str, Any] | None, at: str) -> None:
        table, before, after = change["table"], change["before"], change["after"]
        if change["auto"] and before["status"] == after["status"]:
            return  # Only its clocks have followed.
        self._of_row[table, change["id"]].append(step := _Step(next(self._numbers), change, event, at))
        if table == "documents":
            rows = (row for row in (before, after) if row and row["case_id"] == self._case_id)
            for name in {kind.name for row in rows if (kind := reading_of(self._workflow, row).kind)}:
                self._of_kind[name].append(step)
        elif (table, change["id"]) == ("cases", self._case_id) and not self._ending:
            self._ending = [step] * (after["status"] in self._workflow.case.lifecycle.ended)

    def _steps(self, table: str, row: Record) -> tuple[list[_Step], list[_Step]]:
        """Its own, and for a condition, those others that bear on deciding it."""
        if table != "conditions":
            return self._of_row[table, row["id"]], []
        evidence = self._workflow.condition_of(row).evidence
        documents = self._of_kind[evidence.document.name] if evidence else []
        return self._of_row[table, row["id"]], sorted(documents + self._ending) if self._ending else documents

    def of(self, table: str, row: Record) -> str:
        own, others = self._steps(table, row)
        # A look under a wrong clock counts a move that never happened, and an inbox document has no history.
        held = [row.get(name) for name in ("status", "since", "attested", "withdrawn")]
        return f"{len(own)}.{len(others)}.{_tag(table, row)}{_digest(held)[:8]}"

    def since(self, version: str, table: str, row: Record) -> list[str]:
        """Who did what after a version of this row. Empty if it is no such version."""
        if not (parts := _VERSION.fullmatch(version)) or parts[3] != _tag(table, row):
            return []
        own, others = self._steps(table, row)
        steps = sorted([*others[int(parts[2]) :], *own[int(parts[1]) :]])
        told = (step for step in steps if step.change["after"] and self._is_shown(step))
        return [_told(step, "the case" if step in self._ending else "it") for step in told]

    def _is_shown(self, step: _Step) -> bool:
        return step.change["table"] != "documents" or bool(shown_documents(self._view, [step.change["id"]]))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _tag(table: str, row: Record) -> str:
    """Tells one row's versions from another's. A row's number would show how many others there are."""
    return _digest([table, row["id"] if table in LIFECYCLE_TABLES else row.get("filename")])[:4]


def refuse_stale(version: str, history: History, call: Call, tool: Tool) -> Error | None:
    """For a call that has been planned. Raises `Fault` if it has no subject."""
    view, workflow = call.before, call.workflow
    if not (subjects := list(_subjects(call, tool))):
        raise Fault(f"this call of {tool.name} is about nothing that has a version", "Make it without one.")
    tagged = _VERSION.fullmatch(version)
    table, row = next((each for each in subjects if tagged and _tag(*each) == tagged[3]), subjects[0])
    versions = Versions(view, history, workflow.case_of(table, row))
    if versions.of(table, row) == version:
        return None
    if not (told := versions.since(version, table, row)):
        cause = f"{quote(version)} is not the present version of {row['id']}"
    else:
        earlier = [counted(len(told) - _MOST_TOLD, "earlier change")] if len(told) > _MOST_TOLD else []
        cause = f"{row['id']} has changed since you looked: {'; '.join([*earlier, *told[-_MOST_TOLD:]])}"
    return {"code": "stale", "message": f"{cause}. Nothing was done. Look again before you decide."}


def _subjects(call: Call, tool: Tool) -> Iterator[tuple[str, Record]]:
    """The rows whose version a call may give, the likeliest first.

    A call that decides a condition or moves an action must give that row's, as its case's says nothing of it.
    """
    view, workflow = call.before, call.workflow
    ids = [(table, call.args[name]) for name, table in tool.row_params if isinstance(call.args[name], str)]
    ids += (key for key, change in call.draft.planned.items() if change["before"])
    rows = [(table, row) for table, row_id in dict.fromkeys(ids) if (row := shown(view, table, row_id))]
    parts = [each for each in rows if each[0] in ("conditions", "actions")]
    named = [each for each in parts if each[1]["id"] in call.args.values()]
    if any((table, row["id"]) in call.draft.planned for table, row in named):
        yield from named
        return
    yield from named
    cases = dict.fromkeys([*(workflow.case_of(*each) for each in rows), *call.draft.cases])
    files = [view.case_file(case_id) for case_id in cases if case_id and view.get("cases", case_id)]
    yield from (each for each in rows if each[0] == "documents")
    yield from (("cases", file.case) for file in files)
    yield from rows
    yield from (("actions", row) for file in files for row in file.actions.values() if _is_work_of(workflow, tool, row))


def _is_work_of(workflow: Workflow, tool: Tool, action: Record) -> bool:
    return any(work.table == effect.table for work in workflow.actions[action["kind"]].work for effect in tool.effects)


def _told(step: _Step, it: str) -> str:
    table, before, after = (step.change[name] for name in ("table", "before", "after"))
    if step.change["auto"] or step.event is None:  # Only a row with a status moves by itself.
        cause = f" after {step.event['actor']}'s {step.event['tool']}" if step.event else ""
        return f"{it} became {after['status']}{_reason(after)} at {step.at}{cause}"
    if table == "documents":
        deed = _document_deed(before, after)
    elif before is None:
        deed = f"made {it}"
    elif table in LIFECYCLE_TABLES:
        deed = _deed(before, after, it)
    else:
        changed = [f"{name} to {after[name]}" for name in after if before.get(name) != after[name]]
        deed = "answered it" if table == "questions" else f"set its {listed(changed)}"
    return f"{step.event['actor']} {deed} at {step.at}"


def _reason(row: Record) -> str:
    return f" ({row['reason']})" if "case_id" in row and row.get("reason") else ""


def _deed(before: Record, after: Record, it: str) -> str:
    if before["status"] != after["status"]:
        return f"set {it} to {after['status']}{_reason(after)}"
    if before.get(OWNER_MARK) != after.get(OWNER_MARK):
        return f"assigned it to {after.get(OWNER_MARK) or 'nobody'}"
    changed = [name for name in after if not name.startswith(MARK) and before.get(name) != after[name]]
    if changed:
        return f"changed its {listed(changed)}"
    return "extended its clock" if before.get(CLOCKS_MARK) != after.get(CLOCKS_MARK) else "changed it"


def _document_deed(before: Record | None, after: Record) -> str:
    name = quote(after["filename"])
    if before is None:
        return f"filed {name}"
    if before["case_id"] != after["case_id"]:
        return f"moved {name}"
    return f"withdrew {name}" if "withdrawn" in after else f"attested {name}"
