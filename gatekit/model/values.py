"""Declared types: how a value is read, stored and compared.

A value has three forms. `read` turns what somebody wrote into the *stored* form, which is plain
JSON. `load` turns that into what an expression computes with. `key` is what equality looks at.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from gatekit.model import limits
from gatekit.model.dates import Calendar
from gatekit.model.numbers import Number, read_number, read_quantity
from gatekit.model.problems import Fault, quote, suggest
from gatekit.model.text import reference_key, text_key

DATES = ("date", "datetime")
_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Type:
    """One of the types that a file can declare, or `id`, `ids`, `unit` or `mapping` in a built-in tool."""

    name: str
    optional: bool = False
    unit: str = ""
    one_of: tuple[str, ...] = ()
    examples: tuple[Any, ...] = ()
    description: str = ""
    calendar: Calendar = field(default_factory=Calendar)
    of: Type | None = None
    """The type of a list's items."""
    signs: bool = False
    """It was declared as `signature`: text that is a fact only if it is somebody's name or mark."""

    def __str__(self) -> str:
        if self.of:
            return f"list of {self.of}"
        return f"quantity in {self.unit}" if self.unit else self.name

    @property
    def is_date(self) -> bool:
        """With a time of day, or without."""
        return self.name in DATES

    def read(self, given: object) -> Any:
        return _READERS[self.name](self, given)

    def read_fact(self, text: str) -> Any:
        """As `read`, but a document must state a quantity's unit."""
        return read_quantity(text, self.unit, bare=False) if self.unit else self.read(text)

    def load(self, stored: Any) -> Any:
        if stored is None or self.name not in DATES:
            return stored
        if self.name == "date":
            return date.fromisoformat(stored)
        return self.calendar.instant(datetime.fromisoformat(stored))

    def store(self, computed: Any) -> Any:
        """The stored form of what an expression gave."""
        if isinstance(computed, datetime):
            return self.read(self.calendar.stamp(computed))
        return self.read(computed.isoformat() if isinstance(computed, date) else computed)

    def key(self, stored: Any) -> Hashable:
        if stored is not None and self.of:
            return tuple(map(self.of.key, stored))
        if stored is None or self.name not in _KEYS:
            return stored  # type: ignore[no-any-return]
        return _KEYS[self.name](stored)

    def show(self, stored: Any) -> str:
        if stored is None:
            return "missing"
        if self.of:
            return ", ".join(map(self.of.show, stored))
        if isinstance(stored, bool):
            return str(stored).lower()
        return f"{stored} {self.unit}" if self.unit else str(stored)

    def json_schema(self) -> dict[str, Any]:
        schema = dict(_JSON_SCHEMAS.get(self.name, {"type": "string"}))
        if self.of:
            schema = {"type": "array", "items": self.of.json_schema()}
        if self.one_of:
            schema["enum"] = list(self.one_of)
        if description := " ".join(filter(None, (self.description, self.unit and f"In {self.unit}."))):
            schema["description"] = description
        return schema


Fields = Mapping[str, Type]


def read_fields(fields: Fields, given: Mapping[str, Any], what: str, *, whole: bool = True) -> dict[str, Any]:
    """Stored values for `given`. With `whole`, for every field: those left out must be optional."""
    values: dict[str, Any] = dict.fromkeys(fields) if whole else {}
    for name, value in given.items():
        if (declared := fields.get(name)) is None:
            raise Fault.unknown(what, name, fields)
        try:
            values[name] = None if value is None else _READERS[declared.name](declared, value)
        except Fault as fault:
            raise Fault(f"{name}: {fault.cause}", fault.suggestion) from None
    for name, value in values.items():
        if value is None and not fields[name].optional:
            raise Fault(f"the {what} {name!r} is missing", "Give it a value.")
    return values


def object_schema(fields: Fields) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": {name: declared.json_schema() for name, declared in fields.items()},
        "required": [name for name, declared in fields.items() if not declared.optional],
        "additionalProperties": False,
    }


def as_list(value: Any) -> list[Any]:
    """One value may stand for a list of one."""
    return value if isinstance(value, list) else [value]


def _string(given: object) -> str:
    if not isinstance(given, str):
        raise Fault(f"{quote(given)} is not text", "Give it as text, in quotes.")
    return given


def _text(declared: Type, given: object) -> str:
    text = _string(given)
    if not declared.one_of or text in declared.one_of:
        return text
    key = text_key(text)
    for choice in declared.one_of:
        if text_key(choice) == key:
            return choice
    raise Fault(f"{quote(text)} is not one of the allowed values", suggest(text, declared.one_of), name=text)


def _id(_: Type, given: object) -> str:
    text = given if type(given) is str else _string(given)
    if not 0 < len(text) <= limits.ID_CHARACTERS or not text.isprintable() or text != text.strip():
        advice = f"An id has 1 to {limits.ID_CHARACTERS} visible characters, and no space at either end."
        raise Fault(f"{quote(text)} is not an id", advice)
    return text


def _ids(declared: Type, given: object) -> list[str]:
    return list(dict.fromkeys(_id(declared, item) for item in as_list(given)))


def _list(declared: Type, given: object) -> list[Any]:
    assert declared.of is not None
    return [declared.of.read(item) for item in as_list(given)]


def _reference(_: Type, given: object) -> str:
    text = _string(given)
    if not any(map(str.isalnum, text)):
        raise Fault(f"{quote(text)} is not a reference", "A reference has letters or digits.")
    return text


def _integer(_: Type, given: object) -> Number:
    number = read_number(given)
    if not isinstance(number, int):
        raise Fault(f"{quote(given)} is not a whole number", "Leave out the fraction.")
    return number


def _boolean(_: Type, given: object) -> bool:
    value = _BOOLEANS.get(text_key(given)) if isinstance(given, str) else given
    if not isinstance(value, bool):
        raise Fault(f"{quote(given)} is not true or false", "Write one of the two.")
    return value


def _mapping(_: Type, given: object) -> dict[str, Any]:
    if not isinstance(given, dict):
        raise Fault(f"{quote(given)} is not a mapping", "Give names and their values.")
    return given


_READERS: dict[str, Callable[[Type, object], Any]] = {
    "text": _text,
    "reference": _reference,
    "case": _reference,
    "integer": _integer,
    "number": lambda _, given: read_number(given),
    "boolean": _boolean,
    "quantity": lambda declared, given: read_quantity(given, declared.unit, bare=True),
    "date": lambda declared, given: declared.calendar.read_date(_string(given)).isoformat(),
    "datetime": lambda declared, given: declared.calendar.stamp(declared.calendar.read_instant(_string(given))),
    "id": _id,
    "ids": _ids,
    "list": _list,
    "unit": lambda _, given: str(given) if type(given) is int else _string(given),
    "mapping": _mapping,
}
# Stored dates and times are already canonical: one instant has one stamp in the workflow's zone.
_KEYS: dict[str, Callable[[Any], Hashable]] = {
    "text": text_key,
    "reference": reference_key,
    "case": reference_key,
    "ids": frozenset,
}
_JSON_SCHEMAS: dict[str, dict[str, Any]] = {
    "integer": {"type": "integer"},
    "number": {"type": "number"},
    "quantity": {"type": ["number", "string"]},
    "boolean": {"type": "boolean"},
    "date": {"type": "string", "format": "date"},
    "datetime": {"type": "string", "format": "date-time"},
    "ids": {"type": "array", "items": {"type": "string"}},
    "mapping": {"type": "object"},
}
