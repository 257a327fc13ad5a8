"""Rows that cannot be changed, so that the world, drafts and events can all share them."""

from __future__ import annotations

from typing import Any, NoReturn


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError("rows are immutable: only a committed event changes the world")


class Row(dict[str, Any]):
    """Still a dict, so that it compares and serialises as one. `Row(row, status=...)` is a changed copy."""

    __slots__ = ()
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Row, (dict(self),)


class Items(list[Any]):
    """A list inside a row."""

    __slots__ = ()
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return Items, (list(self),)


NO_ITEMS = Items()
_NESTED = frozenset({dict, list, Row, Items})


def freeze(value: Any) -> Any:
    if type(value) is dict:
        return Row({key: freeze(item) if type(item) in _NESTED else item for key, item in value.items()})
    return Items(map(freeze, value)) if type(value) is list else value


def thaw(value: Any) -> Any:
    """A plain deep copy, which whoever receives it may change."""
    if isinstance(value, dict):
        copy = {**value}
        for key, item in value.items():
            if type(item) in _NESTED:
                copy[key] = thaw(item)
        return copy
    if isinstance(value, list):
        return [*map(thaw, value)] if value and not _NESTED.isdisjoint(map(type, value)) else [*value]
    return value
