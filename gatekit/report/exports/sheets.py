"""Writes rows as CSV or XLSX, one at a time. Text stays text."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import date
from typing import IO, Any

from gatekit.loading.extras import require_extra
from gatekit.loading.sheets import limits
from gatekit.loading.sheets.text import is_like_formula, to_cell
from gatekit.model.problems import Fault, quote

Value = str | bool | int | float | date | None
"""A time is given as text, as a spreadsheet's own times have no zone."""

_CHARACTERS_IN_A_CELL = 32_767
_DIGITS_IN_A_NUMBER = 15
_FIRST_DAY = date(1900, 3, 1)
_TO_ESCAPE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_USE_CSV = "Export it as CSV."


def as_text(value: Value) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def write_csv(file: IO[bytes], headings: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    # Without the byte order mark, Excel does not read UTF-8.
    text = io.TextIOWrapper(file, "utf-8-sig", "backslashreplace", newline="")
    csv.writer(text).writerow(map(to_cell, headings))
    # All in quotation marks, so that no other separator can split a cell and start a formula.
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(map(_csv_cell, row) for row in rows)
    text.detach()


def _csv_cell(value: Value) -> str:
    return to_cell(value.replace("\0", "\ufffd")) if isinstance(value, str) else as_text(value)


def write_xlsx(file: IO[bytes], title: str, headings: Sequence[str], rows: Iterable[Sequence[Value]]) -> None:
    """Raises `Fault` for what a sheet cannot hold."""
    require_extra("xlsx", "XLSX", "openpyxl")
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "B2"
    for number, heading in enumerate(headings, 1):
        sheet.column_dimensions[get_column_letter(number)].width = max(18, len(heading) + 3)

    def cell(value: Value) -> Any:
        if not _is_text(value):
            return value
        text = _TO_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", to_cell(as_text(value), is_typed=True))
        if len(text) > _CHARACTERS_IN_A_CELL:
            raise Fault(f"{quote(text)} is longer than the {_CHARACTERS_IN_A_CELL:,} characters of a cell", _USE_CSV)
        made = WriteOnlyCell(sheet, text)
        made.data_type = "s"  # Left to itself, openpyxl takes =A1 for a formula and #N/A for an error.
        if is_like_formula(text) or text.isdigit():
            made.quotePrefix = True  # It stays text even when somebody edits the cell.
        return made

    try:
        top = [*map(cell, headings)]
        for each in top:
            each.font = Font(bold=True)
        sheet.append(top)
        for number, row in enumerate(rows, 2):
            if number > limits.ROWS_IN_A_SHEET:
                raise Fault(f"there are more than the {limits.ROWS_IN_A_SHEET:,} rows that XLSX allows", _USE_CSV)
            sheet.append([*map(cell, row)])
    finally:
        sheet.close()
    book.save(file)


def _is_text(value: Value) -> bool:
    """So is a date or a number that a spreadsheet would alter."""
    if isinstance(value, date):
        return value < _FIRST_DAY
    if isinstance(value, int | float):
        return float(f"{value:.{_DIGITS_IN_A_NUMBER}g}") != value or abs(value) >= 10**_DIGITS_IN_A_NUMBER
    return value is not None
