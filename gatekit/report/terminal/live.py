"""Live cases in the terminal."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import Console
from rich.text import Text

from gatekit.model.problems import counted, listed
from gatekit.model.tools import Tool
from gatekit.model.values import Fields
from gatekit.model.workflow import Workflow
from gatekit.report.terminal.console import indented, table, text
from gatekit.report.tones import COLOURS, tone

Json = dict[str, Any]

_SOON_DAYS = 30
_KNOWN = ("id", "case_id")


def _status(workflow: Workflow, row: Json) -> Text:
    return text(row["status"], COLOURS[tone(workflow, row["status"])].terminal)


def _line(out: Console, words: object, style: str = "") -> None:
    out.print(text(words, style), soft_wrap=True)


def _section(out: Console, heading: str, rows: Iterable[Iterable[object]]) -> None:
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    if cells:
        columns = table(*[""] * len(cells[0]))
        for row in cells:
            columns.add_row(*row)
        out.print()
        _line(out, heading, "bold")
        out.print(indented(columns))


def print_reply(out: Console, workflow: Workflow, reply: Json, tool: Tool | None = None) -> None:
    """Prints a call's result or refusal.

    With the `tool` of a call from the command line, it also says what to type next.
    """
    if reply["ok"]:
        result = reply["result"]
        if tool and tool.built_in and isinstance(result, dict) and "fields" in result:
            result = result | {"fields": _with_units(workflow.case.fields, result["fields"])}
        _line(out, "ok", "green")
        for line in _outline(result, 1):
            _line(out, line)
        return
    error = reply["error"]
    how = error["code"] if error["code"] in ("unfinished", "work_failed") else f"refused ({error['code']})"
    _line(out, f"{how}: {error['message']}", "red")
    for reason in error.get("reasons", ()):
        _line(out, f"  {_reason(workflow, reason)}")
    if tool and error["code"] == "bad_evidence":
        _line(out, "`gatekit check` shows the values that each check compares.", "dim")
    elif tool and error["code"] == "invalid_call" and re.search("argument|case field", error["message"]):
        _line(out, f"{tool.name} takes: {' '.join(_parameters(tool)) or 'nothing'}", "dim")


def _parameters(tool: Tool) -> Iterator[str]:
    """A tool's parameters as they are typed, with the optional ones in brackets."""
    for name, outer in tool.params.items():
        inner = {f"{name}.{field}": declared for field, declared in tool.nested.get(name, {}).items()}
        for typed, declared in (inner or {name: outer}).items():
            pair = f"{typed}={declared.name.upper()}"
            yield f"[{pair}]" if declared.optional else pair


def _with_units(fields: Fields, row: Json) -> dict[str, str]:
    """A row's values with their units, less whatever is empty."""
    return {name: declared.show(row[name]) for name, declared in fields.items() if row.get(name) is not None}


def _reason(workflow: Workflow, code: str) -> str:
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
            actions = "\n".join(f"{action['kind']} {action['status']}" for action in case["actions"])
            blockers = "\n".join(map(_blocker, case["blocked_by"]))
            warnings = text("\n".join(_warnings(case)), "yellow")
            columns.add_row(text(case["id"]), _status(workflow, case), text(actions), text(blockers), warnings)
        out.print(columns)
    _line(out, f"{counted(len(cases), 'case')}." + " There are more: raise --limit, or narrow the list." * more)


def _blocker(blocker: Json) -> str:
    return "approval" if blocker["table"] == "cases" else f"{blocker['kind'] or blocker['id']} {blocker['status']}"


def _warnings(case: Json) -> Iterator[str]:
    for action in case["at_risk"]:
        yield f"{action['kind']} at risk"
    for event in case["unfinished"]:
        yield f"{event['tool']} unfinished"
    for expiry in case["expiries"]:
        if expiry["days_left"] <= _SOON_DAYS:
            yield f"{expiry['kind']} valid until {expiry['valid_until']}"


def print_case(out: Console, workflow: Workflow, case: Json) -> None:
    """Prints one case in full. `case` is as `Reader.at_case` gives it."""
    out.print(text(case["id"], "bold"), _status(workflow, case), text(f"({workflow.title})"))
    if case["dated_ahead"]:
        ahead = f"Its last write is dated {case['dated_ahead'][:16]}, after now, so it is shown and judged as of then."
        _line(out, f"{ahead} If that clock was wrong, run gatekit lift-floor.", "red")
    for name, declared in workflow.case.fields.items():
        _line(out, f"  {name}: {declared.show(case['fields'].get(name))}")
    lasts = {expiry["id"]: expiry["valid_until"] for expiry in case["expiries"]}
    conditions = [(c["id"], _status(workflow, c), _about(c, lasts.get(c["id"]))) for c in case["conditions"]]
    _section(out, "Conditions", conditions)
    _section(out, "Actions", [(a["id"], _status(workflow, a), _title(a)) for a in case["actions"]])
    for name, rows in case["rows"].items():
        fields = {key: declared for key, declared in workflow.tables[name].fields.items() if key not in _KNOWN}
        shown = [(row["id"], _with_units(fields, row).items()) for row in rows]
        heading = name.replace("_", " ").capitalize()
        _section(out, heading, [(row_id, "; ".join(map(": ".join, values))) for row_id, values in shown])
    blockers = {blocker["id"]: blocker for blocker in case["blocked_by"]}
    for action in case["actions"]:
        reasons = [(row_id, _why(workflow, blockers[row_id])) for row_id in action["blocked_by"]]
        _section(out, f"{action['id']} is blocked by", reasons)
    _section(out, "At risk", [(action["id"], _risk(action)) for action in case["at_risk"]])
    _section(
        out, "Unfinished work", [(f"event {e['seq']}", e["tool"], e["actor"], e["at"]) for e in case["unfinished"]]
    )
    _section(out, "Documents", [(each["id"], each["filename"]) for each in case["documents"]])
    _section(out, "Inbox", [(each["id"], each["filename"]) for each in case["inbox"]])
    _section(out, "Notes", [(note["id"], note["text"]) for note in case["notes"]])
    questions = [(q["id"], f"to {q['to']}", q["text"], q["answer"] or "(no answer yet)") for q in case["questions"]]
    _section(out, "Questions", questions)


def _title(row: Json) -> str:
    """A row's title, if it adds to its id. One that has none is called by its kind, which its id already shows."""
    return "" if row["id"].endswith(f":{row['title']}") else str(row["title"])


def _about(condition: Json, valid_until: str | None) -> str:
    parts = [_title(condition), ", ".join(condition["evidence"]), valid_until and f"valid until {valid_until}"]
    return "; ".join(filter(None, [*parts, condition["reason"], condition["note"]]))


def _why(workflow: Workflow, blocker: Json) -> str:
    """What is wrong, and who can put it right."""
    if blocker["table"] == "cases":
        return f"The case is {blocker['status']}, not approved.{_who(workflow.case.decided_by)}"
    if blocker["table"] == "actions":
        return f"It is {blocker['status']}, not completed."
    condition = workflow.condition_of(blocker)
    reason = f" ({_reason(workflow, blocker['reason']).rstrip('.')})" if blocker["reason"] else ""
    needs = f" It needs a document titled {condition.evidence.document.titles[0]!r}." if condition.evidence else ""
    return f"It is {blocker['status']}{reason}.{needs}{_who(condition.decided_by)}"


def _who(roles: frozenset[str]) -> str:
    return f" Decided by {listed(sorted(roles), 'or')}." if roles else ""


def _risk(action: Json) -> str:
    work = listed(each["id"] for each in action["work"]) or "Its release"
    return f"{work} went through an open gate, but would now be blocked by {listed(action['blocked_by'])}."
