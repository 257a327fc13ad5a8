"""A case's history, as if its conditions, actions and fields had always had the names that they have now."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gatekit.live.migration.renaming import Name, renames_between
from gatekit.live.storage.journal import Entry
from gatekit.live.storage.times import is_migration
from gatekit.model.tables import Record
from gatekit.model.workflow import Workflow

Change = dict[str, Any]


def with_present_names(history: Sequence[Entry], kept: Callable[[str], Workflow]) -> list[Entry]:
    """`kept` gives the workflow that has a digest. Ids stay as they were."""
    names: dict[Name, str] = {}
    events, crossed = [], None
    for event in reversed(history):
        # A large migration is several events. Each has rows under the old names and under the new.
        if is_migration(event) and (step := (event["args"]["from"], event["args"]["to"])) != crossed:
            renamed, crossed = renames_between(*map(kept, step)), step
            names = names | {(part, old): names.get((part, new), new) for (part, old), new in renamed.items()}
        events.append(event | {"changes": [*_changes(event["changes"], names)]} if names else event)
    return events[::-1]


def _changes(changes: list[Change], names: dict[Name, str]) -> Iterator[Change]:
    """A migration gives a row a new id by removing it and making it again, which here is one change."""
    removed: Record = {}
    for change in changes:
        before, after = (change[side] and _row(change["table"], change[side], names) for side in ("before", "after"))
        if removed and not before and all(removed.get(key) == after.get(key) for key in ("case_id", "kind", "unit")):
            before = removed
        removed = {} if after else before
        yield change | {"before": before, "after": after}


def _row(table: str, row: Record, names: dict[Name, str]) -> Record:
    if table == "cases":
        return {names.get(("fields", field), field): value for field, value in row.items()}
    return {**row, "kind": names[table, row["kind"]]} if (table, row.get("kind")) in names else row
