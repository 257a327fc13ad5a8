"""The journal as somebody with limited sight sees it: their own calls, and what others changed on their cases."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from gatekit.core.draft import Draft
from gatekit.core.sight import Sight, as_seen, shown, shown_documents
from gatekit.live.storage.journal import Entry
from gatekit.model.limits import ID_CHARACTERS
from gatekit.model.tables import FILED_MARK, Record
from gatekit.model.values import as_list

BY_ITSELF = "case:settled"
"""The `tool` of an event of which only the consequences may be seen. No workflow's tool can have this name."""
_OWN = ("seq", "at", "actor", "role", "tool", "args", "ok", "result", "error", "violations", "key", "finishes", "work")


def seen_event(view: Draft, sight: Sight, event: Entry) -> Entry | None:
    """None if nothing of it may be seen. Others' replies are left out, as each was written for wider sight."""
    changes = [seen for change in event["changes"] if (seen := _seen_change(view, sight, change))]
    seen = {name: event[name] for name in ("seq", "at", "judged_at", "workflow") if name in event}
    seen |= {"cases": [*filter(sight.shows_case, event["cases"])], "changes": changes}
    starts = [each for each in event["starts"] if shown(view, "actions", each["action"])]
    if (event["actor"], event["role"]) == sight.actor:
        own = {name: event[name] for name in _OWN if name in event}
        if not all(map(sight.shows_document, set(_ids_in(own.get("result"))))):
            own["result"] = None  # It was written before the document was moved.
        return seen | own | {"starts": starts}
    if not changes:
        return None
    seen |= {"ok": True, "result": None, "violations": []}
    if all(change["auto"] for change in changes):
        return seen | {"actor": "", "role": "", "tool": BY_ITSELF, "args": {}, "starts": []}
    seen |= {name: event[name] for name in ("actor", "role", "tool")}
    return seen | {"args": seen_arguments(view, event), "starts": starts}


def seen_arguments(view: Draft, event: Mapping[str, Any]) -> dict[str, Any]:
    """Those of somebody else's call, less any that names a hidden row. A call on a hidden document shows none."""
    if (tool := view.workflow.tools.get(event["tool"])) is None:
        return {}
    written = [each["id"] for each in event.get("changes", ()) if each["table"] == "documents"]
    if shown_documents(view, written) != written:
        return {}
    args = event["args"]
    rows = ((name, table, view.get(table, str(args.get(name)))) for name, table in tool.row_params)
    hidden = {name for name, table, row in rows if row and not shown(view, table, row["id"])}
    seen = {}
    for name, value in args.items():
        given = as_list(value)
        kept = [each for each in given if not _could_be_id(each) or shown_documents(view, [each])]
        if name not in hidden and (kept or not given):
            seen[name] = kept if isinstance(value, list) else value
    return seen


def _could_be_id(value: object) -> bool:
    return isinstance(value, str) and len(value) <= ID_CHARACTERS and value.isprintable()


def _ids_in(result: Any, name: str = "") -> Iterator[str]:
    """Of the rows in a reply, and of the documents that they cite."""
    if isinstance(result, Mapping):
        yield from (found for key, value in result.items() for found in _ids_in(value, key))
    elif isinstance(result, list):
        yield from (found for item in result for found in _ids_in(item, name))
    elif name in ("id", "evidence") and _could_be_id(result):
        yield result


def _seen_change(view: Draft, sight: Sight, change: Mapping[str, Any]) -> dict[str, Any] | None:
    """A row that has gone to a hidden case takes its past with it, since it may have been here by mistake."""
    table, before, after = change["table"], change["before"], change["after"]
    if table not in view.workflow.tables or not shown(view, table, change["id"]) or after is None:
        return None
    if _is_of_hidden_case(view, sight, table, after):
        return None
    before = (
        None if before is None or _is_of_hidden_case(view, sight, table, before) else _seen_row(view, table, before)
    )
    return {**change, "before": before, "after": _seen_row(view, table, after)}


def _is_of_hidden_case(view: Draft, sight: Sight, table: str, row: Record) -> bool:
    case_id = row.get(view.workflow.tables[table].case_column or "")
    return bool(case_id) and not sight.shows_case(str(case_id))


def _seen_row(view: Draft, table: str, row: Record) -> dict[str, Any]:
    return {name: value for name, value in as_seen(view, table, row).items() if name != FILED_MARK}
