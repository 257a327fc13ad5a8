"""Arguments come from anywhere. They are copied as plain, bounded JSON before anything reads them."""

from __future__ import annotations

import contextlib
import math
from collections.abc import Mapping, Sequence
from datetime import date
from decimal import Decimal
from typing import Any

from gatekit.model import limits
from gatekit.model.problems import Fault
from gatekit.model.tools import Tool
from gatekit.model.values import Fields

_MAPPINGS = (dict, Mapping)
_CONTAINERS = (dict, list, tuple, Mapping)
_NUMBERS = (int, float, Decimal)


def snapshot(args: object) -> tuple[dict[str, Any], Fault | None]:
    """A copy that an event can always hold, and what is wrong with the original, if anything."""
    if type(args) is dict and len(args) < limits.ARGUMENT_VALUES:
        # Most arguments are ASCII text within the limits, which needs no closer look.
        copied, copier = args.copy(), None
        for name, value in args.items():
            if type(name) is not str or not name.isascii() or len(name) > limits.ID_CHARACTERS:
                break
            if type(value) is not str or not value.isascii() or len(value) > limits.TEXT_CHARACTERS:
                copier = copier or _Copier(len(args))
                copied[name] = copier.copy(value, 1)
        else:
            return copied, copier.fault if copier else None
    copier = _Copier(0)
    whole = copier.copy(args, 0)
    if not isinstance(whole, dict):
        return {"(given)": whole}, copier.fault or Fault("the arguments are not a mapping", "Give names and values.")
    return whole, copier.fault


def as_name(given: object) -> str:
    """A tool, actor or role as an event can hold it, whatever was passed."""
    if type(given) is str and given.isprintable() and len(given) <= limits.ID_CHARACTERS:
        return given
    if isinstance(given, str):
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in given[: limits.ID_CHARACTERS + 1])
    return f"<{type(given).__name__}>"


class _Copier:
    def __init__(self, values: int) -> None:
        self.fault: Fault | None = None
        self._values = values

    def copy(self, value: object, depth: int) -> Any:
        self._values += 1
        if type(value) is str and value.isascii() and len(value) <= limits.TEXT_CHARACTERS:
            return value
        if isinstance(value, str):
            return self._text(str.__str__(value))
        if isinstance(value, _CONTAINERS):
            return self._container(value, depth)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, _NUMBERS):
            return self._number(value)
        if isinstance(value, date):
            return value.isoformat()
        return self._refuse(f"<{type(value).__name__}>", f"a {type(value).__name__} is not a JSON value")

    def _container(self, value: Mapping[Any, Any] | Sequence[Any], depth: int) -> Any:
        if depth >= limits.ARGUMENT_DEPTH or self._values + len(value) > limits.ARGUMENT_VALUES:
            bounds = f"{limits.ARGUMENT_DEPTH} levels or {limits.ARGUMENT_VALUES:,} values"
            return self._refuse("...", f"the arguments are past the limit of {bounds}")
        if isinstance(value, _MAPPINGS):
            return {self._name(name): self.copy(item, depth + 1) for name, item in value.items()}
        return [self.copy(item, depth + 1) for item in value]

    def _name(self, name: object) -> str:
        if type(name) is str and name.isascii() and len(name) <= limits.ID_CHARACTERS:
            return name
        if isinstance(name, str):
            return self._text(str.__str__(name))
        return self._refuse(as_name(name), "a name is not text")

    def _text(self, text: str) -> str:
        if len(text) > limits.TEXT_CHARACTERS:
            cause = f"text is longer than the limit of {limits.TEXT_CHARACTERS:,} characters"
            return self._refuse(as_name(text), cause)
        try:
            text.encode()
        except UnicodeEncodeError:
            return self._refuse(as_name(text), "text is not valid Unicode")
        return text

    def _number(self, number: Any) -> Any:
        if isinstance(number, Decimal):
            number = float(number) if number.is_finite() else math.nan
        if not abs(number) <= limits.LARGEST_NUMBER:
            return self._refuse("<number>", "a number is out of range, or is not finite")
        return int(number) if isinstance(number, int) else float(number)

    def _refuse(self, stand_in: str, cause: str) -> str:
        self.fault = self.fault or Fault(cause, "Send plain text, numbers, lists and mappings within the limits.")
        return stand_in


def readable_arguments(tool: Tool, args: Mapping[str, Any]) -> dict[str, Any]:
    """The stored form of each argument that can be read. A mapping's are named `fields.capacity`."""
    values = _readable(tool.params, args)
    for name, fields in tool.nested.items():
        values |= {f"{name}.{field}": value for field, value in _readable(fields, values.pop(name, {})).items()}
    return values


def _readable(fields: Fields, given: Mapping[str, Any]) -> dict[str, Any]:
    values = {}
    for name in given.keys() & fields.keys():
        with contextlib.suppress(Fault):
            values[name] = fields[name].read(given[name])
    return values
