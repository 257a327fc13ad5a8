"""What an expression reads from tables, so that a change to a row can find the cases that it bears on."""

from __future__ import annotations

import ast
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

from gatekit.model.expressions.scope import Scope
from gatekit.model.tables import MOVING_FIELDS


@dataclass(frozen=True)
class KeyPart:
    record: str | None
    """`case`, `row` or `doc`, whose fields alone give the value. None for a constant."""
    run: Callable[[Scope], Hashable]


@dataclass(frozen=True, eq=False)
class Lookup:
    """One `TABLE[id].field`, `count(TABLE, ...)` or `latest(TABLE, ...).field`."""

    table: str
    fields: tuple[str, ...]
    """Those that it reads or matches."""
    keys: Mapping[str, KeyPart]
    """The fields that it matches against a value that neither time nor settling can change."""
    common: Callable[[Scope], object] | None = None
    """The comparison that it stands in, if that gives the same answer for every case at every time."""


def is_common(node: ast.expr) -> bool:
    """Whether it reads nothing but tables."""
    for each in ast.walk(node):
        match each:
            case ast.Name("now" | "today" | "since" | "unit") | ast.Attribute(ast.Name()):
                return False
    return True


def steady_part(node: ast.expr, run: Callable[[Scope], Hashable]) -> KeyPart | None:
    """None if the value could change with no call that writes to the record that it comes from."""
    records: set[str] = set()
    for each in ast.walk(node):
        match each:
            case (
                ast.Name("now" | "today" | "since")
                | ast.Subscript()
                | ast.Call(ast.Name("count" | "latest" | "called"))
            ):
                return None
            case ast.Name("unit") | ast.Attribute(ast.Attribute()):
                return None
            case ast.Attribute(ast.Name(record), field):
                if (record == "row" and field in MOVING_FIELDS["conditions"]) or (record, field) == ("case", "status"):
                    return None
                records.add(record)
    return KeyPart(next(iter(records), None), run) if len(records) <= 1 else None
