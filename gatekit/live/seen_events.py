"""The journal as somebody with limited sight sees it: their own calls, and what others changed on their cases."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from gatekit.core.draft import Draft
from gatekit.core.sight import Sight, shown
from gatekit.live.storage.journal import Entry
from gatekit.model.tables import FILED_MARK, Record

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
        return seen | {name: event[name] for name in _OWN if name in event} | {"starts": starts}
    if not changes:
        return None
    seen |= {"ok": True, "result": None, "violations": []}
    if all(change["auto"] for change in changes):
        return seen | {"actor": "", "role": "", "tool": BY_ITSELF, "args": {}, "starts": []}
    seen |= {name: event[name] for name in ("actor", "role", "tool")}
    return seen | {"args": seen_arguments(view, event), "starts": starts}


def seen_arguments(view: Draft, event: Mapping[str, Any]) -> dict[str, Any]:
    """Those of somebody else's call, less any that names a hidden row."""
    if (tool := view.workflow.tools.get(event["tool"])) is None:
        return {}
    args = event["args"]
    rows = ((name, table, view.get(table, str(args.get(name)))) for name, table in tool.row_params)
    hidden = {name for name, table, row in rows if row and not shown(view, table, row["id"])}
    return {name: value for name, value in args.items() if name not in hidden}


def _seen_change(view: Draft, sight: Sight, change: Mapping[str, Any]) -> dict[str, Any] | None:
    """A row that has gone to a hidden case takes its past with it, since it may have been here by mistake."""
    table, before, after = change["table"], change["before"], change["after"]
    if table not in view.workflow.tables or not shown(view, table, change["id"]) or after is None:
        return None
    if _is_of_hidden_case(view, sight, table, after):
        return None
    before = None if before is None or _is_of_hidden_case(view, sight, table, before) else _unnumbered(before)
    return {**change, "before": before, "after": _unnumbered(after)}


def _is_of_hidden_case(view: Draft, sight: Sight, table: str, row: Record) -> bool:
    case_id = row.get(view.workflow.tables[table].case_column or "")
    return bool(case_id) and not sight.shows_case(str(case_id))


def _unnumbered(row: Record) -> dict[str, Any]:
    return {name: value for name, value in row.items() if name != FILED_MARK}
