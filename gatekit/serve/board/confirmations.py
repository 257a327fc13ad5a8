"""What the board says once a form has been acted on."""

from __future__ import annotations

from collections.abc import Iterator

from gatekit.live.reader import Reader
from gatekit.live.standing import Json
from gatekit.model.problems import Fault, listed
from gatekit.model.tables import LIFECYCLE_TABLES
from gatekit.model.workflow import Workflow
from gatekit.report.units import titled
from gatekit.serve.board.names import Names
from gatekit.serve.board.own_rows import field_value, out_of_work, row_name, row_values
from gatekit.serve.board.rendering import label
from gatekit.wording.values import day_text, singular, words

_MOST_TOLD = 8
_ALWAYS = {
    "open_case": "Case opened.",
    "add_case_note": "Note added.",
    "ask": "Question sent.",
    "answer": "Answered.",
    "attest": "Attested. The checks now run on what you entered.",
    "withdraw_document": "The document is withdrawn.",
}


def confirmation(reader: Reader, case_id: str, key: str, tool: str, args: Json, result: Json) -> str:
    """`key` is the call's, by which its event is found."""
    if not reader.workflow.tools[tool].built_in:
        return _of_own_tool(reader, case_id, key, tool, args)
    return built_in_confirmation(reader.workflow, tool, args, result)


def built_in_confirmation(workflow: Workflow, tool: str, args: Json, result: Json) -> str:
    match tool:
        case "amend_case":
            return "Amended." if args["fields"] else "Nothing was edited, so nothing changed."
        case "assign_case":
            return f"The case is assigned to {result['owner']}." if result["owner"] else "The case now has no owner."
        case "drop_unit":
            return f"{label(singular(args['field']))} {args['unit']} is dropped."
        case "set_clock":
            return f"The {words(result['clock'])} clock is extended to {day_text(result['due'])}."
        case "move_document":
            return f"“{result['filename']}” is moved to {result['case_id']}."
        case "set_case":
            return f"The case is now {words(result['status'])}."
        case "set_condition" | "add_condition" | "attempt_action" | "complete_action":
            return f"{titled(workflow, [result])} is now {words(result['status'])}."
    return _ALWAYS.get(tool, f"{label(tool)}: done.")


def _of_own_tool(reader: Reader, case_id: str, key: str, tool: str, args: Json) -> str:
    """What changed, and how each row that it was about now stands."""
    workflow = reader.workflow
    try:
        event = next((each for each in reader.history(case_id) if each.get("key") == key), None)
        with reader.at_case(case_id) as (_, case):
            names = Names(workflow, case)
    except Fault:
        event = None
    if event is None:
        return f"{label(tool)}: done."
    changes = [each for each in event["changes"] if not each["auto"]]
    told = [said for change in changes for said in _changed(names, change)]
    if not changes:
        named = {(table, args.get(name)) for name, table in workflow.tools[tool].effect_ids}
        rows = [(table, row) for table, rows in case["rows"].items() for row in rows if (table, row["id"]) in named]
        told = ["Nothing changed.", *(_stands(names, table, row) for table, row in rows)]
    more = [f"There are {len(told) - _MOST_TOLD:,} more changes."] if len(told) > _MOST_TOLD + 1 else told[_MOST_TOLD:]
    return " ".join([*told[:_MOST_TOLD], *more]) or f"{label(tool)}: done."


def _changed(names: Names, change: Json) -> Iterator[str]:
    workflow, table, before, after = names.workflow, change["table"], change["before"], change["after"]
    name = "The case" if table == "cases" else _name(names, table, after)
    if before is None:
        values = row_values(workflow, table, after, names.titles) if table in workflow.spec.tables else ""
        yield f"{name} is added{values and f': {values}'}."
    elif table in LIFECYCLE_TABLES and before["status"] != after["status"]:
        yield f"{name} is now {words(after['status'])}."
    elif fields := [each for each in workflow.tables[table].own_fields if before.get(each) != after.get(each)]:
        yield f"{name}: {listed(_difference(names, change, each) for each in fields)}."
    if (state := out_of_work(workflow, table, after)) and not (before and not out_of_work(workflow, table, before)):
        yield f"{name} is {state}, so no work follows from it."


def _difference(names: Names, change: Json, field: str) -> str:
    rows = change["before"], change["after"]
    was, now = (field_value(names.workflow, change["table"], row, field, names.titles) for row in rows)
    return f"{words(field)} changed from {was} to {now}"


def _stands(names: Names, table: str, row: Json) -> str:
    if state := out_of_work(names.workflow, table, row):
        return f"{_name(names, table, row)} is {state}, so no work follows from it."
    return f"{_name(names, table, row)} still has {row_values(names.workflow, table, row, names.titles)}."


def _name(names: Names, table: str, row: Json) -> str:
    return names.of(row["id"]) if table in LIFECYCLE_TABLES else row_name(table, row["id"])
