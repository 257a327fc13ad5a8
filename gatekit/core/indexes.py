"""The indexes that the engine asks a store to keep."""

from __future__ import annotations

import functools

from gatekit.core.arguments import readable_arguments
from gatekit.core.dependants import dependant_indexes
from gatekit.core.events import Event
from gatekit.evidence.series import series_index
from gatekit.model import tables
from gatekit.model.tables import Index, Key
from gatekit.model.workflow import Workflow


@functools.lru_cache(maxsize=64)
def indexes_of(workflow: Workflow) -> tuple[Index, ...]:
    indexes = [tables.CASES_BY_REFERENCE, tables.DOCUMENTS_BY_CASE, tables.NOTES_BY_CASE, tables.QUESTIONS_BY_CASE]
    indexes.append(tables.DOCUMENTS_BY_PLACE)
    if workflow.dates_evidence:
        indexes.append(series_index(workflow))
    return tuple({index.name: index for index in (*indexes, *dependant_indexes(workflow), *workflow.indexes)}.values())


def call_keys(workflow: Workflow, event: Event) -> list[tuple[str, str, Key]]:
    """What `called()` must remember of an event: an index's name, the actor and a key."""
    return [
        (index.name, event["actor"], key)
        for index in workflow.call_indexes
        if event["ok"] and index.table == event["tool"]
        for key in index.keys(readable_arguments(workflow.tools[index.table], event["args"]))
    ]
