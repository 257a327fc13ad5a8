"""A case's events in an officer's words."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import FLOOR_LIFTED
from gatekit.model.workflow import Workflow
from gatekit.serve.board.rendering import label, words

_PAGE = 30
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
    "open_case": ("Opened the case", "Tried to open the case"),
    "set_case": ("Decided the case", "Tried to decide the case"),
    "set_condition": ("Decided", "Tried to decide"),
}


@dataclass(frozen=True)
class HistoryItem:
    event: Entry
    summary: str
    failure: str
    """Empty if all went well."""
    details: list[str]


def history(
    reader: Reader, workflow: Workflow, case: Json, names: Mapping[str, str], before: int | None
) -> tuple[list[HistoryItem], bool]:
    """A page of a case's events, newest first, and whether there are earlier ones.

    `names` has a title for each id that has one.
    """
    events = itertools.takewhile(lambda event: not before or event["seq"] < before, reader.history(case["id"]))
    latest = deque((event for event in events if not _only_looked(workflow, event)), _PAGE + 1)
    history_items = [
        HistoryItem(event, _summary(event, names), _failure(event), list(_details(event, case["id"], names)))
        for event in reversed(latest)
    ]
    return history_items[:_PAGE], len(history_items) > _PAGE


def _only_looked(workflow: Workflow, event: Entry) -> bool:
    tool = workflow.tools.get(event["tool"])
    return bool(tool and not tool.writes and event["ok"] and not event["changes"])


def _failure(event: Entry) -> str:
    """Whether the event was refused, or its work failed. Work that failed had passed the gate, and its rows stand."""
    return "" if event["ok"] else "failed" if "finishes" in event else "refused"


def _summary(event: Entry, names: Mapping[str, str]) -> str:
    if "finishes" in event:
        return f"{label(event['tool'].removesuffix(':outcome'))}: the work{' was done' * event['ok']}"
    about = event["args"].get("action_id") or event["args"].get("condition_id")
    summary = _SUMMARIES[event["tool"]][not event["ok"]] if event["tool"] in _SUMMARIES else label(event["tool"])
    return f"{summary}: {names[about]}" if isinstance(about, str) and about in names else summary


def _details(event: Entry, case_id: str, names: Mapping[str, str]) -> Iterator[str]:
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
        elif before is not None:
            yield f"{name}: {_differences(before, after, names)}{_automatic(event, change)}"
        elif event["tool"] != "open_case":
            yield _made(change["table"], name, after)
    has_own_note = event["tool"] in ("set_case", "complete_action", FLOOR_LIFTED) or "finishes" in event
    if event["ok"] and has_own_note and event["args"].get("note"):
        yield f"Note: {_short(event['args']['note'])}"
    if event.get("work") in ("failed", "unfinished"):
        yield f"Its work is recorded as {event['work']}."


def _automatic(event: Entry, change: Json) -> str:
    if "due" in change and change["due"] != event.get("judged_at", event["at"]):
        return f" (automatic, on {change['due'][:10]} at {change['due'][11:16]})"
    return " (automatic)" * bool(change["auto"])


def _made(table: str, name: str, row: Json) -> str:
    if table in ("documents", "notes", "questions", "conditions"):
        return _short(row.get("filename") or row.get("text") or name)
    values = (f"{words(key)} {_short(value)}" for key, value in row.items() if key not in ("id", "case_id") and value)
    return f"{name}: {', '.join(values)}"


def _differences(before: Json, after: Json, names: Mapping[str, str]) -> str:
    parts: list[str] = []
    for key, value in after.items():
        if before.get(key) == value or key in ("since", "rejected"):
            continue
        if key == "status":
            parts.insert(0, f"{words(str(before.get(key)))} → {words(str(value))}")
        elif isinstance(value, list):
            parts += [f"{key} {', '.join(names.get(each, each) for each in value)}"] if value else []
        elif key in ("reason", "note", "answer"):
            parts += [f"{key}: {words(value) if key == 'reason' else _short(value)}"] if value else []
        else:
            parts.append(f"{words(key)} {_short(before.get(key))} → {_short(value)}")
    return "; ".join(parts) or "updated"


def _short(value: object) -> str:
    text = "none" if value is None else str(value)
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"
