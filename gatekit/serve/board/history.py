"""A case's events in an officer's words."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import EXPIRING_REMINDER, FLOOR_LIFTED, OVERDUE_REMINDER, REMINDERS, TIME_PASSED
from gatekit.model.tables import DROPPED_MARK, MARK
from gatekit.model.workflow import Workflow
from gatekit.report.clocks import clock_changes
from gatekit.report.documents import document_changes
from gatekit.report.units import list_change
from gatekit.serve.board.rendering import label, words
from gatekit.wording.values import day_text, singular

_PAGE = 30
_MOST_DETAILS = 8
_LONGEST_VALUE = 200
# When it was done, and when it was refused.
_SUMMARIES = {
    "add_case_note": ("Added a note", "Tried to add a note"),
    "add_condition": ("Added a condition", "Tried to add a condition"),
    "add_document": ("Filed a document", "Tried to file a document"),
    "amend_case": ("Amended the case", "Tried to amend the case"),
    "answer": ("Answered a question", "Tried to answer a question"),
    "ask": ("Asked a question", "Tried to ask a question"),
    "attempt_action": ("Released", "Tried to release"),
    "complete_action": ("Completed", "Tried to complete"),
    FLOOR_LIFTED: ("Brought the case back from a wrong date", ""),
    TIME_PASSED: ("Time passed", ""),
    EXPIRING_REMINDER: ("Evidence is expiring", ""),
    OVERDUE_REMINDER: ("A clock is overdue", ""),
    "open_case": ("Opened the case", "Tried to open the case"),
    "set_case": ("Decided the case", "Tried to decide the case"),
    "set_condition": ("Decided", "Tried to decide"),
}
_TO_A_DOCUMENT = {
    "attest": ("Attested {}", "Tried to attest {}"),
    "move_document": ("Moved {}", "Tried to move {}"),
    "withdraw_document": ("Withdrew {}", "Tried to withdraw {}"),
}


@dataclass(frozen=True)
class HistoryItem:
    event: Entry
    summary: str
    failure: str
    """Empty if all went well."""
    details: list[str]


def history(
    reader: Reader,
    workflow: Workflow,
    case: Json,
    names: Mapping[str, str],
    before: int | None,
    about: set[str] | None = None,
) -> tuple[list[HistoryItem], bool]:
    """A page of a case's events, newest first, and whether there are earlier ones.

    `names` has a title for each id that has one. With `about`, only the events and changes that concern those rows.
    """
    events: Iterator[Entry] = itertools.takewhile(
        lambda event: not before or event["seq"] < before, reader.history(case["id"])
    )
    if about is not None:
        events = _about(events, about)
    latest = deque((event for event in events if not _only_looked(workflow, event)), _PAGE + 1)
    history_items = [
        HistoryItem(
            event,
            _summary(workflow, event, case["id"], names),
            _failure(event),
            _few(list(_details(workflow, event, case["id"], names))),
        )
        for event in reversed(latest)
    ]
    return history_items[:_PAGE], len(history_items) > _PAGE


def _about(events: Iterator[Entry], ids: set[str]) -> Iterator[Entry]:
    for event in events:
        changes = [change for change in event["changes"] if change["id"] in ids]
        named = [*event["args"].values(), *(start["action"] for start in event.get("starts", ()))]
        if changes or any(isinstance(each, str) and each in ids for each in named):
            yield event | {"changes": changes}


def _few(details: list[str]) -> list[str]:
    left_out = len(details) - _MOST_DETAILS
    return [*details[:_MOST_DETAILS], f"and {left_out:,} more changes"] if left_out > 1 else details


def _only_looked(workflow: Workflow, event: Entry) -> bool:
    tool = workflow.tools.get(event["tool"])
    is_look = not tool.writes if tool else event["tool"] == TIME_PASSED
    return bool(is_look and event["ok"] and not event["changes"])


def _failure(event: Entry) -> str:
    """Whether the event was refused, or its work failed. Work that failed had passed the gate, and its rows stand."""
    return "" if event["ok"] else "failed" if "finishes" in event else "refused"


def _summary(workflow: Workflow, event: Entry, case_id: str, names: Mapping[str, str]) -> str:
    if "finishes" in event:
        return f"{label(event['tool'].removesuffix(':outcome'))}: the work{' was done' * event['ok']}"
    args, tool = event["args"], event["tool"]
    summary = _SUMMARIES[tool][not event["ok"]] if tool in _SUMMARIES else label(tool)
    if _is_built_in(workflow, tool, "set_clock"):
        summary = f"{'Extended' if event['ok'] else 'Tried to extend'} the {words(_short(args.get('clock')))} clock"
    elif _is_built_in(workflow, tool, "drop_unit"):
        unit = f"{singular(_short(args.get('field')))} {_short(args.get('unit'))}"
        summary = f"{'Dropped' if event['ok'] else 'Tried to drop'} {unit}"
    elif _is_built_in(workflow, tool, *_TO_A_DOCUMENT):
        return _TO_A_DOCUMENT[tool][not event["ok"]].format(_document_name(event, names))
    about = args.get("action_id") or args.get("condition_id") or args.get("subject_id")
    if isinstance(about, str) and about in names:
        return f"{summary}: {names[about]}"
    # A call on another case is here because it moved this one.
    other = about or args.get("case_id")
    if (
        tool == TIME_PASSED
        or not (workflow.links and event["ok"] and isinstance(other, str))
        or _decides(event, case_id)
    ):
        return summary
    return summary if f"{other}:".startswith(f"{case_id}:") else f"{summary}: {_short(other)}, on another case"


def _document_name(event: Entry, names: Mapping[str, str]) -> str:
    """One that has been moved away is no longer among `names`."""
    filed = [each["after"]["filename"] for each in event["changes"] if each["table"] == "documents"]
    given = _short(event["args"].get("document_id", "a document"))
    return _short(filed[0]) if filed else names.get(given, given)


def _decides(event: Entry, case_id: str) -> bool:
    """Whether the call itself changed a row of this case."""
    return any(not each["auto"] and (each["after"] or {}).get("case_id") == case_id for each in event["changes"])


def _is_built_in(workflow: Workflow, tool: str, *names: str) -> bool:
    return tool in names and tool in workflow.tools and workflow.tools[tool].built_in


def _details(workflow: Workflow, event: Entry, case_id: str, names: Mapping[str, str]) -> Iterator[str]:
    if not event["ok"]:
        yield event["error"]["message"]
    for change in event["changes"]:
        before, after = change["before"], change["after"]
        if case_id not in (
            row.get("id" if change["table"] == "cases" else "case_id") for row in (before, after) if row
        ):
            continue
        name = names.get(change["id"], change["id"]) if change["table"] != "cases" else "The case"
        if after is None:
            yield f"{name}: removed"
        elif DROPPED_MARK in after or (
            _is_units(workflow, change["table"], after) and (not before or DROPPED_MARK in before)
        ):
            continue  # The change to the case's list says it.
        elif before is not None and change["table"] == "documents":
            # On one line, so that a long list of facts leaves room for the conditions that they changed.
            told = "; ".join(map(_short, document_changes(workflow, before, after)))
            yield told[:1].upper() + told[1:]
        elif before is not None:
            yield f"{name}: {_differences(change['table'], before, after, names)}{_automatic(event, change)}"
        elif event["tool"] != "open_case":
            yield _made(change["table"], name, after)
    has_own_note = event["tool"] in ("set_case", "complete_action", FLOOR_LIFTED) or "finishes" in event
    has_own_note |= _is_built_in(workflow, event["tool"], "set_clock", "drop_unit")
    if event["ok"] and has_own_note and event["args"].get("note"):
        yield f"Note: {_short(event['args']['note'])}"
    if event["tool"] in REMINDERS and event["ok"]:
        yield f"Its last day: {day_text(event['args']['due'])}"
    if event.get("work") in ("failed", "unfinished"):
        yield f"Its work is recorded as {event['work']}."


def _is_units(workflow: Workflow, table: str, row: Json) -> bool:
    return table in ("conditions", "actions") and row["kind"] in workflow.per


def _automatic(event: Entry, change: Json) -> str:
    if "due" in change and change["due"] != event.get("judged_at", event["at"]):
        return f" (automatic, on {change['due'][:10]} at {change['due'][11:16]})"
    return " (automatic)" * bool(change["auto"])


def _made(table: str, name: str, row: Json) -> str:
    if table == "documents" and "unread" in row:
        return f"{_short(row['filename'])}, which could not be read"
    if table in ("documents", "notes", "questions", "conditions"):
        return _short(row.get("filename") or row.get("text") or name)
    values = (f"{words(key)} {_short(value)}" for key, value in row.items() if key not in ("id", "case_id") and value)
    return f"{name}: {', '.join(values)}"


def _differences(table: str, before: Json, after: Json, names: Mapping[str, str]) -> str:
    parts: list[str] = []
    for key, value in after.items():
        if before.get(key) == value or key in ("since", "rejected") or key.startswith(MARK):
            continue
        if key == "status":
            parts.insert(0, f"{words(str(before.get(key)))} → {words(str(value))}")
        elif table not in ("conditions", "actions") and (isinstance(value, list) or isinstance(before.get(key), list)):
            parts.append(f"{words(key)} {list_change(before.get(key), value)}")
        elif isinstance(value, list):
            parts += [f"{key} {', '.join(names.get(each, each) for each in value)}"] if value else []
        elif key in ("reason", "note", "answer"):
            parts += [f"{key}: {words(value) if key == 'reason' else _short(value)}"] if value else []
        else:
            parts.append(f"{words(key)} {_short(before.get(key))} → {_short(value)}")
    parts += (f"{words(clock)} clock {what}" for clock, what in clock_changes(before, after))
    return "; ".join(parts) or "updated"


def _short(value: object) -> str:
    text = "none" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
