"""What an import brought in, as the journal has it."""

from __future__ import annotations

from gatekit.live.storage.times import is_migration
from gatekit.model.tables import IMPORTED_MARK, Record


def is_import(event: Record, change: Record) -> bool:
    """Whether a change brings in a case or a decision. A migration makes a row again under a new name, mark and all."""
    return change["before"] is None and IMPORTED_MARK in change["after"] and not is_migration(event)


def status_since(table: str, row: Record) -> str | None:
    """An action has a date only if it was imported with one."""
    since: str | None = row.get(IMPORTED_MARK, {}).get("on") if table == "actions" else row.get("since")
    return since


def imported_as(change: Record) -> str:
    since = status_since(change["table"], change["after"])
    return f"imported as {change['after']['status']}" + (f", since {since[:10]}" if since else "")


def replaces_import(change: Record) -> bool:
    """Whether a person has decided a condition that stood on an import."""
    before, after = change["before"], change["after"]
    return change["table"] == "conditions" and IMPORTED_MARK in before and IMPORTED_MARK not in after
