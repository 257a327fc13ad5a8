"""A database's journal, its verification and its migration, in the terminal."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import Console

from gatekit.model.problems import counted, listed
from gatekit.model.tables import MARK
from gatekit.report.clocks import clock_changes
from gatekit.report.documents import document_changes
from gatekit.report.imports import imported_as, is_import, replaces_import
from gatekit.report.terminal.console import print_line, printable
from gatekit.report.units import list_change

Json = dict[str, Any]

_LONGEST_VALUE = 60
_MOST_LISTED = 50


def json_lines(events: Iterable[Json]) -> Iterator[str]:
    """One JSON list, an event to a line, without holding them all."""
    opening = "["
    for event in events:
        yield opening + json.dumps(event)
        opening = ","
    yield "[]" if opening == "[" else "]"


def event_lines(events: Iterable[Json]) -> Iterator[str]:
    event = None
    for event in events:
        # A line break in anybody's text would let it pass for another event.
        yield from (printable(line).replace("\n", "\\n") for line in _lines(event))
    if event is None:
        yield "No events."


def _lines(event: Json) -> Iterator[str]:
    args = " ".join(f"{name}={_short(value)}" for name, value in event["args"].items())
    when = _when(event["at"]) + (f" (judged at {_when(event['judged_at'])})" if "judged_at" in event else "")
    yield f"{event['seq']:>4}  {when}  {event['actor']} ({event['role']})  {event['tool']} {args}".rstrip()
    details = []
    if "finishes" in event:
        details.append(f"the work of event {event['finishes']} {_outcome(event)}")
    elif not event["ok"]:
        details.append(f"refused ({event['error']['code']}): {event['error']['message']}")
    details += (_change(each, event) for each in event["changes"][:_MOST_LISTED])
    if len(event["changes"]) > _MOST_LISTED:
        details.append(f"and {counted(len(event['changes']) - _MOST_LISTED, 'more change')}")
    if event.get("work") == "unfinished":
        details.append("UNFINISHED: its work has not reported back")
    yield from (f"        {detail}" for detail in details)


def _outcome(event: Json) -> str:
    if not event["ok"]:
        return f"failed: {event['error']['message']}"
    return "is done" if event["result"] is None else f"is done: {_short(event['result'])}"


def _short(value: object) -> str:
    shown = value if isinstance(value, str) and value.split() == [value] else json.dumps(value, ensure_ascii=False)
    return shown if len(shown) <= _LONGEST_VALUE else f"{shown[:_LONGEST_VALUE]}..."


def _held(value: object) -> str:
    return "none" if value in (None, []) else _short(value)


def _change(change: Json, event: Json) -> str:
    before, after, at = change["before"], change["after"], event.get("judged_at") or event["at"]
    if after is None:
        return f"{change['id']}: removed"
    clocks = [f"clock {name} {what}" for name, what in clock_changes(before, after)]
    if before is None:
        return f"{change['id']}: {', '.join([imported_as(change) if is_import(event, change) else 'created', *clocks])}"
    if change["table"] == "documents":
        return f"{change['id']}: {'; '.join(document_changes(None, before, after)) or 'updated'}"
    moves = [
        _move(change["table"], name, before.get(name), value)
        for name, value in after.items()
        if before.get(name) != value and name not in ("since", "rejected") and not name.startswith(MARK)
    ]
    moves += clocks + ["in place of the import"] * replaces_import(change)
    due = f", due {_when(change['due'])}" if "due" in change and change["due"] != at else ""
    return f"{change['id']}: {', '.join(moves) or 'updated'}{f' (by itself{due})' * change['auto']}"


def _move(table: str, name: str, old: Any, new: Any) -> str:
    if table == "cases" and isinstance(old, list) and isinstance(new, list):
        return f"{name} {list_change(old, new)}"
    return ("" if name == "status" else f"{name} ") + f"{_held(old)} -> {_held(new)}"


def _when(stamp: str) -> str:
    return f"{stamp[:10]} {stamp[11:19]}"


def print_verdict(out: Console, verdict: Json) -> None:
    if not verdict["ok"]:
        print_line(out, "The database does not verify.", "bold red")
        for problem in verdict["problems"]:
            print_line(out, f"  {problem}")
        return
    size = f"{counted(verdict['events'], 'event')} and {counted(verdict['rows'], 'row')}"
    print_line(out, f"Verified {size}: the hash chain holds, and the journal replays to the stored rows.", "green")
    if verdict["unfinished"]:
        calls = counted(len(verdict["unfinished"]), "call")
        print_line(out, f"{calls} with unfinished work: gatekit journal --unfinished", "yellow")
    advice = "Keep it somewhere else. Given to --digest later, it shows if the journal was cut short or rewritten."
    print_line(out, f"Digest: {verdict['digest']}\n{advice}")


def print_migration(out: Console, plan: Json) -> None:
    if plan["from"] == plan["to"]:
        print_line(out, "The database already keeps this workflow. There is nothing to do.")
        return
    sections = {
        "The workflow": plan["differences"] or ["changed order"],
        "Cases": list(map(_condition, plan["cases"])),
        "Conditions": list(map(_condition, plan["conditions"])),
        **({"Due dates": list(map(_due_date, plan["clocks"]))} if plan["clocks"] else {}),
        "Gates that close": [f"{a['action']}: {a['status']}, by {listed(a['blocked_by'])}" for a in plan["closes"]],
        "Gates that open": [f"{action['action']}: {action['status']}" for action in plan["opens"]],
    }
    for heading, lines in sections.items():
        print_line(out, heading, "bold")
        for line in lines[:_MOST_LISTED] or ["none"]:
            print_line(out, f"  {line}")
        if len(lines) > _MOST_LISTED:
            print_line(out, f"  and {len(lines) - _MOST_LISTED:,} more, which --json lists")
    if dropped := plan["decisions_dropped"]:
        advice = "If a condition or clock was only renamed, give it 'renamed_from' to keep them."
        drops = f"This drops {counted(dropped, 'decision')}, which only the journal will hold."
        print_line(out, f"\n{drops} {advice}", "red")
    done = "Migrated, and journalled. Restart whatever still runs the old workflow."
    out.print()
    print_line(out, done if plan["applied"] else "Nothing was changed. To migrate, run this without --dry-run.")


def _due_date(moved: Json) -> str:
    dates = f"{moved['before'] or 'none'} -> {moved['after'] or 'none'}"
    return f"{moved['subject']}, {moved['clock']}: {dates}{', overdue' * moved['overdue']}"


def print_lifted(out: Console, lifted: Json) -> None:
    if not lifted["lifted"]:
        print_line(out, "No floor needs lifting: the last write on each case is in the past.")
        return
    print_line(out, f"Lifted the floor of {counted(len(lifted['lifted']), 'case')}: {listed(lifted['lifted'])}.")
    for row in lifted["moved"]:
        print_line(out, f"  {row['id']}: {row['before']} -> {row['after']}")
    print_line(out, "What people decided meanwhile stands. `gatekit journal CASE` lists it.")


def _condition(moved: Json) -> str:
    if moved["after"] is None:
        return f"{moved['id']}: removed, and was {moved['before']}"
    reason = f" ({moved['reason']})" if moved["reason"] else ""
    return f"{moved['id']}: {moved['before'] or 'new'} -> {moved['after']}{reason}"
