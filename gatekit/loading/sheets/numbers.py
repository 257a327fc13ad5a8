"""Numbers as spreadsheets show them, with a decimal point or a decimal comma."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cached_property

from gatekit.loading.sheets.remarks import Remarks
from gatekit.model.problems import Fault, quote
from gatekit.model.text import plain

_AMOUNT = re.compile(r"\d(?:[\d.,]|[ '](?=\d{3}(?!\d)))*")
_SPACED = re.compile(r"[1-9]\d{0,2}(?:[ ']\d{3})+(?:[.,]\d+)?")
_EITHER = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_WITH = {
    "comma": re.compile(r"\d+,\d+|[1-9]\d{0,2}(?:\.\d{3})+(?:,\d+)?"),
    "point": re.compile(r"\d+\.\d+|[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?"),
}


class Numbers:
    """`column` reads every numbered value afresh. It is called only if one such as 1,200 could be read both ways.

    `usual` is the decimal mark if no value proves one. With None, such a value is a fault.
    """

    def __init__(self, column: Callable[[], Iterable[tuple[int, str]]], usual: str | None, remarks: Remarks) -> None:
        self._column, self._usual, self._remarks = column, usual, remarks

    def with_point(self, text: str, *, is_whole: bool = False) -> str:
        """The text with its number as the workflow's types read one. Any unit stays."""
        if text.isdigit() or not (found := _AMOUNT.search(text := plain(text))):
            return text
        amount = found[0]
        if _SPACED.fullmatch(amount):
            amount = re.sub("[ ']", "", amount)
        if not _EITHER.fullmatch(amount):
            mark = _mark_shown(amount)
        elif (mark := self._mark) is None and is_whole and not amount.endswith("000"):
            mark = "comma" if "." in amount else "point"
        elif mark is None:
            cause = f"{quote(text)} could have a decimal mark or a thousands separator, and no other number says which"
            raise Fault(cause, f"Write {re.sub('[.,]', '', amount)} or {amount}0.")
        if mark == "comma":
            amount = amount.replace(".", "").replace(",", ".")
        return text[: found.start()] + amount + text[found.end() :]

    @cached_property
    def _mark(self) -> str | None:
        shown: dict[str, str] = {}
        for row, text in self._column():
            found = _AMOUNT.search(plain(text))
            if found and not _EITHER.fullmatch(found[0]) and (mark := _mark_shown(found[0])):
                shown.setdefault(mark, f"{quote(text)} in row {row}")
        if len(shown) != 1:
            return None if shown else self._usual
        ((mark, proof),) = shown.items()
        self._remarks.note(f"Read numbers with a decimal {mark}, because of {proof}.")
        return mark


def _mark_shown(amount: str) -> str | None:
    return next((mark for mark, form in _WITH.items() if form.fullmatch(amount)), None)
