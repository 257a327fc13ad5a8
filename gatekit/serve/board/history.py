"""A case's events in an officer's words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from gatekit.core.concerned import is_of_case
from gatekit.core.events import time_of
from gatekit.live.caseload.milestones import case_imported
from gatekit.live.standing import Json
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import EXPIRING_REMINDER, FLOOR_LIFTED, OVERDUE_REMINDER, REMINDERS, TIME_PASSED
from gatekit.live.work import kind_released
from gatekit.model.dates import read_stamp
from gatekit.model.lifecycles import EXPIRED
from gatekit.model.tables import DROPPED_MARK, LIFECYCLE_TABLES, MARK
from gatekit.model.workflow import Workflow
from gatekit.report.clocks import clock_changes
from gatekit.report.documents import document_changes
from gatekit.report.imports import is_import, status_since
from gatekit.report.units import list_change
from gatekit.serve.board.names import Names
from gatekit.serve.board.refusals import reasons_text, refusal_text
from gatekit.serve.board.rendering import capitalised, label, work_name
from gatekit.wording.values import day_text, singular, words

_PAGE = 30
_MOST_DETAILS = 8
_LONGEST_NAME = 200
_IDS = ("id", "case_id")
_WRITTEN = {"text": "", "note": "Note", "answer": "Answer"}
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
    at: str
    actor: tuple[str, str] | None
    """A name and a role, or None for what the clock did."""
    summary: str
    failure: str
    """Empty if all went well."""
    details: list[str]
    texts: list[tuple[str, str]]
    """Each note, question or answer, whole, after what it is."""


class History:
    """A case's events, with each move by the clock at the time when it happened.

    `unjournalled` has the moves that no event has stored yet. With `about`, it holds only what concerns those rows.
    """

    def __init__(
        self,
        names: Names,
        case_id: str,
        events: Iterable[Entry],
        unjournalled: Iterable[Mapping[str, Any]],
        about: set[str] | None = None,
    ) -> None:
        self._names, self._case_id, self._about = names, case_id, about
        self._entries: list[Entry] = []
        self._timed: set[tuple[str, str, str]] = set()
        self.written: dict[tuple[str, str], tuple[str, str]] = {}
        """Who wrote each note and question (`text`) and each `answer`, and when."""
        self.failed_releases: dict[str, Entry] = {}
        """For each action whose bound work failed, and that has not moved since: the event of that work."""
        for event in events:
            timed = _timed_changes(event)
            self._add_timed(timed)
            self._add(event | {"changes": [each for each in event["changes"] if not any(each is t for t in timed)]})
        self._add_timed(unjournalled)

    def _add(self, event: Entry) -> None:
        for change in event["changes"]:
            if change["table"] in ("notes", "questions"):
                self.written[change["id"], "answer" if change["before"] else "text"] = event["actor"], event["at"]
            self.failed_releases.pop(change["id"], None)
        if event.get("work") == "failed" and kind_released(event["tool"]):
            self.failed_releases[event["args"]["action_id"]] = event
        if self._about is not None:
            event["changes"] = [change for change in event["changes"] if change["id"] in self._about]
            named = [*event["args"].values(), *(start["action"] for start in event.get("starts", ()))]
            if not event["changes"] and not any(isinstance(each, str) and each in self._about for each in named):
                return
        if event["tool"] == OVERDUE_REMINDER and event["ok"]:  # It has been so since before anybody noticed.
            calendar = self._names.workflow.calendar
            self._insert(event | {"at": calendar.stamp(calendar.end_of(date.fromisoformat(event["args"]["due"])))})
        elif not _only_looked(self._names.workflow, event):
            self._entries.append(event)

    def _insert(self, entry: Entry) -> None:
        place = len(self._entries)
        while place and time_of(self._entries[place - 1]) > time_of(entry):
            place -= 1
        self._entries.insert(place, entry)

    def _add_timed(self, changes: Iterable[Mapping[str, Any]]) -> None:
        by_time: dict[str, list[Mapping[str, Any]]] = {}
        for change in changes:
            if is_of_case(change, self._case_id) and (self._about is None or change["id"] in self._about):
                by_time.setdefault(change["due"], []).append(change)
        for at, together in by_time.items():
            # A write may have stored them since the page's view of the case was taken.
            keys = {(at, each["id"], each["after"]["status"]) for each in together}
            if not keys <= self._timed:
                self._timed |= keys
                self._insert({"at": at, "changes": together})

    def page(self, before: int) -> tuple[list[HistoryItem], int]:
        """Newest first, and the `before` of the next page, or 0 at the end."""
        end = min(before or len(self._entries), len(self._entries))
        start = max(end - _PAGE, 0)
        return [self._item(each) for each in reversed(self._entries[start:end])], start

    def _item(self, event: Entry) -> HistoryItem:
        names, case_id = self._names, self._case_id
        changes = [each for each in event["changes"] if is_of_case(each, case_id)]
        details = [told for each in changes for told in _details(names, event, each)]
        if "tool" not in event:
            return HistoryItem(event["at"], None, _timed_summary(names, changes), "", _few(details), [])
        if not event["ok"]:
            error = event["error"]
            why = error["message"] if "finishes" in event else refusal_text(names, event["tool"], event["args"], error)
            details = [why, *reasons_text(names.workflow, error.get("reasons", [])), *details]
        if event["tool"] in REMINDERS and event["ok"]:
            details.append(f"Its last day: {day_text(event['args']['due'])}")
        work = [f"Its work is recorded as {event['work']}."] if event.get("work") in ("failed", "unfinished") else []
        summary, texts = _summary(names, event, case_id), _texts(event, changes)
        return HistoryItem(
            event["at"], (event["actor"], event["role"]), summary, _failure(event), _few(details) + work, texts
        )


def _timed_changes(event: Entry) -> list[Json]:
    """What the clock had done before the call came. The event only stored it, ahead of the call's own changes."""
    changes, now = event["changes"], time_of(event)
    did_nothing = not event["ok"] or event["tool"] == TIME_PASSED
    first_own = next((n for n, each in enumerate(changes) if not each["auto"]), len(changes) * did_nothing)
    return [
        each
        for n, each in enumerate(changes)
        if each["auto"] and each["before"] and "due" in each and (n < first_own or read_stamp(each["due"]) < now)
    ]


def _timed_summary(names: Names, changes: list[Json]) -> str:
    first = next((each for each in changes if each["before"]["status"] != each["after"]["status"]), None)
    if first is None:
        return "A clock moved on"
    name, status = "The case" if first["table"] == "cases" else names.of(first["id"]), first["after"]["status"]
    return f"{name} {'expired' if status == EXPIRED else f'became {words(status)}'}"


def _texts(event: Entry, changes: list[Json]) -> list[tuple[str, str]]:
    """A refused note is shown too, since it is nowhere else."""
    given = [(name, event["args"].get(name)) for name in ("text", "note") if event["tool"] != "add_document"]
    written = [
        (name, after.get(name))
        for each in changes
        if each["table"] in ("notes", "questions", "conditions") and (after := each["after"])
        for name in _WRITTEN
        if after.get(name) != (each["before"] or {}).get(name)
    ]
    return [
        *{text: (_WRITTEN[name], text) for name, text in given + written if isinstance(text, str) and text}.values()
    ]


def _few(details: list[str]) -> list[str]:
    left_out = len(details) - _MOST_DETAILS
    return [*details[:_MOST_DETAILS], f"and {left_out:,} more changes"] if left_out > 1 else details


def _only_looked(workflow: Workflow, event: Entry) -> bool:
    tool = workflow.tools.get(event["tool"])
    is_idle = not tool.writes if tool else event["tool"] == TIME_PASSED
    return bool(is_idle and event["ok"] and not event["changes"])


def _failure(event: Entry) -> str:
    """Whether the event was refused, or its work failed. Work that failed had passed the gate, and its rows stand."""
    return "" if event["ok"] else "failed" if "finishes" in event else "refused"


def _summary(names: Names, event: Entry, case_id: str) -> str:
    workflow = names.workflow
    if "finishes" in event:
        return f"{work_name(workflow, event['tool'].removesuffix(':outcome'))}: the work{' was done' * event['ok']}"
    args, tool = event["args"], event["tool"]
    if event["ok"] and kind_released(tool):
        return f"Began the work of releasing: {names.of(args.get('action_id', ''))}"
    summary = _SUMMARIES[tool][not event["ok"]] if tool in _SUMMARIES else label(tool)
    if imported := case_imported(workflow, event):
        return f"Imported {'the case' if imported == case_id else _short(imported)} from {_short(args.get('file'))}"
    if _is_built_in(workflow, tool, "set_clock"):
        summary = f"{'Extended' if event['ok'] else 'Tried to extend'} the {words(_short(args.get('clock')))} clock"
    elif _is_built_in(workflow, tool, "drop_unit"):
        unit = f"{singular(_short(args.get('field')))} {_short(args.get('unit'))}"
        summary = f"{'Dropped' if event['ok'] else 'Tried to drop'} {unit}"
    elif _is_built_in(workflow, tool, "assign_case"):
        return f"{'Assigned' if event['ok'] else 'Tried to assign'} the case to {_short(args.get('to') or 'nobody')}"
    elif _is_built_in(workflow, tool, *_TO_A_DOCUMENT):
        return _TO_A_DOCUMENT[tool][not event["ok"]].format(_document_name(event, names.titles))
    about = args.get("action_id") or args.get("condition_id") or args.get("subject_id")
    if isinstance(about, str) and (about in names.titles or about.startswith(f"{case_id}:")):
        return f"{summary}: {names.of(about)}"
    # A call on another case is here because it moved this one.
    other = about or args.get("case_id")
    if not (workflow.links and event["ok"] and isinstance(other, str)) or _decides(event, case_id):
        return summary
    return (
        summary
        if f"{other}:".startswith(f"{case_id}:")
        else f"{summary}: {names.of(other) if about else _short(other)}{'' if about else ', another case'}"
    )


def _document_name(event: Entry, names: Mapping[str, str]) -> str:
    """One that has been moved away is no longer among `names`."""
    filed = [each["after"]["filename"] for each in event["changes"] if each["table"] == "documents"]
    given = _short(event["args"].get("document_id", "a document"))
    return _short(filed[0]) if filed else names.get(given, given)


def _decides(event: Entry, case_id: str) -> bool:
    """Whether the call itself changed a row of this case."""
    return any(not each["auto"] and (each["after"] or {}).get("case_id") == case_id for each in event["changes"])


def _is_built_in(workflow: Workflow, tool: str, *names: str) -> bool:
    return tool in names and workflow.has_built_in(tool)


def _details(names: Names, event: Entry, change: Json) -> Iterator[str]:
    workflow, table, before, after = names.workflow, change["table"], change["before"], change["after"]
    name = names.of(change["id"]) if table != "cases" else "The case"
    if after is None:
        yield f"{name}: removed"
    elif before is None and "tool" in event and case_imported(workflow, event):
        since = status_since(table, after)
        told = f"{name}: imported as {words(after['status'])}{f', since {day_text(since[:10])}' if since else ''}"
        yield from [told] * is_import(event, change)
    elif DROPPED_MARK in after or (_is_units(workflow, table, after) and (not before or DROPPED_MARK in before)):
        return  # The change to the case's list says it.
    elif table in ("notes", "questions"):
        yield from [f"To the {words(after['to'])}"] if table == "questions" and not before else ()
    elif before is not None and table == "documents":
        # On one line, so that a long list of facts leaves room for the conditions that they changed.
        told = "; ".join(document_changes(workflow, before, after, notes=False))
        yield capitalised(told)
    elif before is not None:
        if told := _differences(names, table, before, after):
            yield f"{name}: {told}{' (automatic)' * (change['auto'] and 'tool' in event)}"
    elif event["tool"] != "open_case":
        yield _made(names, table, name, after)


def _is_units(workflow: Workflow, table: str, row: Json) -> bool:
    return table in ("conditions", "actions") and row["kind"] in workflow.per


def _made(names: Names, table: str, name: str, row: Json) -> str:
    if table == "documents":
        return f"{_short(row['filename'])}{', which could not be read' * ('unread' in row)}"
    if table in LIFECYCLE_TABLES:
        return name
    values = (
        f"{words(key)} {_value(names, each)}" for key, each in row.items() if key not in _IDS and each is not None
    )
    return f"{name}: {', '.join(values)}"


def _differences(names: Names, table: str, before: Json, after: Json) -> str:
    parts: list[str] = []
    for key, value in after.items():
        was = before.get(key)
        if (
            was == value
            or key in ("since", "rejected")
            or key.startswith(MARK)
            or (table, key) == ("conditions", "note")
        ):
            continue
        if key == "status":
            parts.insert(0, f"{words(str(was))} → {words(str(value))}")
        elif table not in ("conditions", "actions") and (isinstance(value, list) or isinstance(was, list)):
            parts.append(f"{words(key)} {list_change(was, value)}")
        elif isinstance(value, list):
            parts += [f"{key} {', '.join(map(names.of, value))}"] if value else []
        elif key == "reason":
            parts += [f"reason: {words(value)}"] if value else []
        else:
            parts.append(f"{words(key)} {_value(names, was)} → {_value(names, value)}")
    parts += (f"{words(clock)} clock {names.in_words(what)}" for clock, what in clock_changes(before, after))
    return "; ".join(parts)


def _value(names: Names, value: object) -> str:
    """As it was stored. Under an earlier version of the workflow it may have had another type."""
    text = "none" if value is None else str(value)
    return text if " " in text else names.in_words(text)


def _short(value: object) -> str:
    text = "none" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return text if len(text) <= _LONGEST_NAME else f"{text[:_LONGEST_NAME]}…"
