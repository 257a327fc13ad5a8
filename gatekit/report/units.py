"""Many units in few words, for the terminal, the report and the board."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from gatekit.model.values import Type
from gatekit.model.workflow import Workflow
from gatekit.wording.values import ranges, singular

Json = dict[str, Any]

FEW = 5
"""Up to this many rows of a kind are shown one by one."""


def field_text(workflow: Workflow, name: str, declared: Type, value: Any) -> str:
    """A case field's value, with a list of units in ranges."""
    return ranges(value) if value and name in workflow.per.values() else declared.show(value)


def alike(rows: Iterable[Json], key: Callable[[Json], Hashable] = lambda row: row["status"]) -> list[list[Json]]:
    """Rows in groups. Where a case has many rows of one kind, those with the same key are one group."""
    every = list(rows)
    kinds = [(row.get("case_id"), row["kind"]) if row["kind"] and row.get("unit") else None for row in every]
    sizes = Counter(kinds)
    groups: dict[Hashable, list[Json]] = {}
    for number, (row, kind) in enumerate(zip(every, kinds, strict=True)):
        groups.setdefault((kind, key(row)) if kind and sizes[kind] > FEW else number, []).append(row)
    return list(groups.values())


def by_kind(rows: Iterable[Json]) -> list[list[Json]]:
    """As `alike`, whatever their status."""
    return alike(rows, lambda _: None)


def which_units(workflow: Workflow, rows: list[Json]) -> str:
    """For rows of one kind: `plot 7`, or `plots 1 to 40`. Empty if they have no unit."""
    field = workflow.per.get(rows[0]["kind"] or rows[0].get("like") or "")
    if not field or not rows[0].get("unit"):
        return ""
    return f"{singular(field) if len(rows) == 1 else field.replace('_', ' ')} {ranges(row['unit'] for row in rows)}"


def titled(workflow: Workflow, rows: list[Json]) -> str:
    """For rows of one kind: `Plumbing, plots 1 to 40`."""
    return ", ".join(filter(None, (rows[0]["title"], which_units(workflow, rows))))


def tally(statuses: Iterable[str]) -> str:
    return ", ".join(f"{count:,} {status.replace('_', ' ')}" for status, count in Counter(statuses).most_common())


def list_change(before: Iterable[object] | None, after: Iterable[object] | None) -> str:
    old, new = (dict.fromkeys(each or ()) for each in (before, after))
    changes = {"added": [each for each in new if each not in old], "removed": [each for each in old if each not in new]}
    return "; ".join(f"{verb} {ranges(items)}" for verb, items in changes.items() if items) or "reordered"
