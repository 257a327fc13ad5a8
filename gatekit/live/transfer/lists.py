"""Several values in one cell: a list's items, or a value for each unit. JSON serves where the plain form cannot."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping, Sequence

from gatekit.model.problems import Fault, quote

_BETWEEN_ITEMS = re.compile(r"[;\n]")
_PLAIN = re.compile(r"[^\s,;=\[{](?:[^,;=\r\n]*[^\s,;=])?")


def join_items(items: Sequence[str]) -> str:
    return "; ".join(items) if items and all(map(_PLAIN.fullmatch, items)) else json.dumps(items, ensure_ascii=False)


def split_items(text: str, comma: str | None) -> list[str]:
    """`comma` also separates items, in a cell that has no semicolon or line break."""
    if text.startswith("["):
        return [*map(_item, _json(text))]
    items = text.split(comma) if comma and not _BETWEEN_ITEMS.search(text) else _BETWEEN_ITEMS.split(text)
    return [item.strip() for item in items if item.strip()]


def join_units(values: Mapping[str, str]) -> str:
    if all(map(_PLAIN.fullmatch, values)):
        return "; ".join(f"{unit}={value}" for unit, value in values.items())
    return json.dumps(values, ensure_ascii=False)


def split_units(text: str) -> list[tuple[str, str]] | None:
    """None if the cell has one value for them all."""
    if text.startswith("{"):
        return [(unit, _item(value)) for unit, value in _json(text)]
    if "=" not in text:
        return None
    pairs = [item.rpartition("=") for item in split_items(text, ",")]
    if not all(unit and value for unit, _, value in pairs):
        raise Fault(f"{quote(text)} does not give a value for each unit", "Write it as 1=satisfied; 2=open.")
    return [(unit.strip(), value.strip()) for unit, _, value in pairs]


def _json(text: str) -> list[tuple[str, object]]:
    try:
        found: list[tuple[str, object]] = json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=list)
    except (ValueError, RecursionError):
        raise Fault(f"{quote(text)} begins like JSON, but is not", "Separate plain items with semicolons.") from None
    return found


def _item(value: object) -> str:
    if not isinstance(value, str | bool):
        raise Fault(f"{quote(value)} cannot be an item", "Give text, a number, true or false.")
    return str(value)
