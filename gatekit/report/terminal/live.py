"""Live cases in the terminal."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.text import Text

from gatekit.model.clocks import ClockState
from gatekit.model.problems import counted
from gatekit.model.tools import Tool
from gatekit.model.units import row_key
from gatekit.model.workflow import BUILT_IN_REASONS, Workflow
from gatekit.report.clocks import clock_state, earliest
from gatekit.report.terminal.console import print_line, table, text
from gatekit.report.tones import COLOURS, tone
from gatekit.report.units import alike, by_kind, field_text

Json = dict[str, Any]

_SOON_DAYS = 30


def status_text(workflow: Workflow, row: Json) -> Text:
    status = text(row["status"], COLOURS[tone(workflow, row["status"])].terminal)
    return text("") + status + text(" (imported)", "dim") if row.get("imported") else status


def print_reply(out: Console, workflow: Workflow, reply: Json, tool: Tool | None = None) -> None:
    """Prints a call's result or refusal.

    With the `tool` of a call from the command line, it also says what to type next.
    """
    if reply["ok"]:
        result = reply["result"]
        if tool and tool.built_in and isinstance(result, dict) and "fields" in result:
            given = {name: value for name, value in result["fields"].items() if value is not None}
            result = result | {
                "fields": {n: field_text(workflow, n, workflow.case.fields[n], v) for n, v in given.items()}
            }
        print_line(out, "ok", "green")
        for line in _outline(result, 1):
            print_line(out, line)
        return
    error = reply["error"]
    how = error["code"] if error["code"] in ("unfinished", "work_failed") else f"refused ({error['code']})"
    print_line(out, f"{how}: {error['message']}", "red")
    for reason in error.get("reasons", ()):
        print_line(out, f"  {reason_text(workflow, reason)}")
    if tool and error["code"] == "bad_evidence":
        print_line(out, _evidence_hint(workflow, error.get("reasons", [])), "dim")
    elif tool and error["code"] == "invalid_call" and re.search("argument|case field", error["message"]):
        print_line(out, f"{tool.name} takes: {' '.join(_parameters(tool)) or 'nothing'}", "dim")


def _evidence_hint(workflow: Workflow, reasons: list[str]) -> str:
    """`gatekit check` has no database, so it is not offered if checks that need one could have given these reasons."""
    declared = set(reasons) - set(BUILT_IN_REASONS)
    asked = filter(None, (condition.evidence for condition in workflow.conditions.values()))
    if any(each.reads_other_rows and declared <= {check.reason for check in each.checks} for each in asked):
        return "The tool review_evidence shows the facts that were read from each document."
    return "`gatekit check` shows the values that each check compares."


def _parameters(tool: Tool) -> Iterator[str]:
    """A tool's parameters as they are typed, with the optional ones in brackets."""
    for name, outer in tool.params.items():
        inner = {f"{name}.{field}": declared for field, declared in tool.nested.get(name, {}).items()}
        for typed, declared in (inner or {name: outer}).items():
            pair = f"{typed}={declared.of.name.upper()}..." if declared.of else f"{typed}={declared.name.upper()}"
            yield f"[{pair}]" if declared.optional else pair


def reason_text(workflow: Workflow, code: str) -> str:
    return f"{code}: {workflow.reasons[code]}" if workflow.reasons.get(code) else code


def _outline(value: Any, depth: int) -> Iterator[str]:
    """A result as indented names and values, less whatever is empty."""
    margin = "  " * depth
    if isinstance(value, dict):
        for name, item in value.items():
            if isinstance(item, list) and item and all(isinstance(each, str) for each in item):
                yield f"{margin}{name}: {', '.join(item)}"
            elif isinstance(item, dict | list) or (isinstance(item, str) and "\n" in item):
                yield from [f"{margin}{name}:", *_outline(item, depth + 1)] if item else ()
            elif item is not None:
                yield f"{margin}{name}: {item if isinstance(item, str) else json.dumps(item)}"
    elif isinstance(value, list):
        for item in value:
            for number, line in enumerate(_outline(item, depth + 1)):
                yield line if number else f"{margin}- {line.lstrip()}"
    elif value is not None:
        yield from (margin + line for line in str(value).splitlines())


def print_cases(out: Console, workflow: Workflow, cases: list[Json], *, more: bool) -> None:
    if cases:
        columns = table("Case", "Status", "Actions", "Blocked by", "Needs attention")
        for case in cases:
            actions = "\n".join(f"{_kind(group)} {group[0]['status']}" for group in alike(case["actions"]))
            blockers = "\n".join(_blocker(case, group) for group in alike(case["blocked_by"]))
            warnings = text("\n".join(_warnings(case)), "yellow")
            columns.add_row(text(case["id"]), status_text(workflow, case), text(actions), text(blockers), warnings)
        out.print(columns)
    print_line(out, f"{counted(len(cases), 'case')}." + " There are more: raise --limit, or narrow the list." * more)


def _kind(rows: list[Json]) -> str:
    first = rows[0]
    if len(rows) > 1:
        return f"{first['kind']} ({len(rows):,})"
    return row_key(first["kind"], first.get("unit")) if first["kind"] else str(first["id"])


def _blocker(case: Json, rows: list[Json]) -> str:
    first = rows[0]
    what = first["title"].lower() if first["table"] == "cases" else f"{_kind(rows)} {first['status']}"
    return what if first["case_id"] == case["id"] else f"{first['case_id']}: {what}"


def _warnings(case: Json) -> Iterator[str]:
    for actions in by_kind(case["at_risk"]):
        yield f"{_kind(actions)} at risk"
    for event in case["unfinished"]:
        yield f"{event['tool']} unfinished"
    for clock, count in earliest(case.get("clocks", ())):
        state = "" if clock_state(clock) == ClockState.RUNNING else f" {clock_state(clock)},"
        yield f"{clock['clock']}{f' ({count:,})' * (count > 1)}{state} due {clock['due']}"
    for expiries in by_kind(each for each in case["expiries"] if each["days_left"] <= _SOON_DAYS):
        yield f"{_kind(expiries)} valid until {expiries[0]['valid_until']}"
