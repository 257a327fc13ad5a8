"""A workbook's visible cells, with the units and symbols that their formats show."""

from __future__ import annotations

import io
import re
import warnings
import zipfile
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any

import openpyxl
from openpyxl.cell.rich_text import CellRichText
from openpyxl.utils import range_boundaries

from gatekit.evidence.pages import STRUCK, Content
from gatekit.evidence.readers import PastLimit, parsing
from gatekit.evidence.readers.flow import Run, Table, TableCell, lines_of, set_out
from gatekit.evidence.readers.office import Package
from gatekit.evidence.readers.symbols import in_font, raised, symbol_font

SHEETS = 200
CELLS = 100_000

_CELL = re.compile(rb"<(?:\w+:)?c[\s>][^<]*?(?<!/)>|<(?:\w+:)?c>")
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
# In a number format: quoted text, an escaped character, a currency, something that is not shown, or one character.
_FORMAT_PIECE = re.compile(r'"([^"]*)"|\\(.)|\[\$([^-\]]*)[^\]]*\]|\[[^\]]*\]|[_*].|General|([$£€%])|.', re.IGNORECASE)


def read_workbook(package: Package) -> Content:
    with parsing("workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # About what openpyxl would lose in saving it.
        book = openpyxl.load_workbook(_cells_only(package), data_only=True, rich_text=True, keep_links=False)
        if len(book.worksheets) > SHEETS:
            raise PastLimit(f"the workbook has more than the limit of {SHEETS} sheets", "Split it.")
        return set_out([_table(sheet)] for sheet in book.worksheets if sheet.sheet_state == "visible")


def _cells_only(package: Package) -> io.BytesIO:
    """A copy without the sheets' links to other parts. Cells are counted first, since each one takes memory."""
    cells = 0
    with zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name, part in package.parts.items():
            cells += len(_CELL.findall(part)) if b"sheetData" in part else 0
            for merged in _MERGE.findall(part):
                left, top, right, bottom = (each or 0 for each in range_boundaries(merged.decode()))
                cells += abs((right - left + 1) * (bottom - top + 1))
            if cells > CELLS:
                raise PastLimit(f"the workbook has more than the limit of {CELLS:,} cells", "Split it.")
            if "worksheets/_rels/" not in name:
                archive.writestr(
                    name,
                    re.sub(rb"(?s)<(hyperlinks|tableParts)\b[^>]*(?<!/)>.*?</\1>|<legacyDrawing [^>]*>", b"", part),
                )
    return copy


def _table(sheet: Any) -> Table:
    merges = {(each.min_row, each.min_col): each for each in sheet.merged_cells.ranges}
    hidden_columns = [(each.min, each.max) for each in sheet.column_dimensions.values() if each.hidden]
    hidden_rows = {number for number, each in sheet.row_dimensions.items() if each.hidden}
    rows: dict[int, list[TableCell]] = {}
    # Any public way to walk a sheet makes a cell for every place up to the last.
    for (row, column), cell in sorted(sheet._cells.items()):
        if row in hidden_rows or any(first <= column <= last for first, last in hidden_columns):
            continue
        runs, merge = _runs(cell), merges.get((row, column))
        is_boxed = cell.border.bottom is not None and cell.border.bottom.style and type(cell).__name__ != "MergedCell"
        if merge or is_boxed or any(run.text.strip() for run in runs):
            columns, down = (merge.size["columns"], merge.size["rows"]) if merge else (1, 1)
            name = f"{sheet.title}!{cell.coordinate}"
            rows.setdefault(row, []).append(
                TableCell(list(lines_of(runs)), column, columns, down, _is_shaded(cell), name)
            )
    # An empty row parts what is above from what is below. One says as much as many.
    kept = {*rows, *(row + 1 for row in rows)} | {
        each for m in merges.values() for each in range(m.min_row, m.max_row + 1)
    }
    return Table([rows.get(row, []) for row in sorted(kept - hidden_rows)])


def _is_shaded(cell: Any) -> bool:
    if not getattr(cell.fill, "fill_type", None):
        return False
    return not (hasattr(cell.fill, "fgColor") and _is_white(cell.fill.fgColor))


def _is_white(colour: Any) -> bool:
    if colour is None or colour.tint:
        return False
    return colour.value in {"rgb": ("FFFFFFFF", "00FFFFFF"), "theme": (0,), "indexed": (1, 9)}.get(colour.type, ())


def _runs(cell: Any) -> list[Run]:
    if cell.value is None or cell.data_type == "e" or cell.number_format == ";;;":
        return []
    runs = []
    for piece in cell.value if isinstance(cell.value, CellRichText) else [cell.value]:
        font = getattr(piece, "font", cell.font)
        text = _written(getattr(piece, "text", piece), cell.number_format)
        text = in_font(text, symbol_font(getattr(font, "rFont", None) or getattr(font, "name", None) or ""))
        if font.strike:
            text = STRUCK
        elif _is_white(font.color) and not _is_shaded(cell):
            text = ""
        runs.append(Run(raised(text) if font.vertAlign == "superscript" else text, bool(font.b)))
    return runs


def _written(value: object, number_format: str) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, int | float):
        return _number(Decimal(f"{value:.15g}"), number_format.split(";")[0])
    # Spaces line words up inside a cell, but do not part them.
    return re.sub(r"(?<=\w\.) {2,}", " ", str(value).replace("_x000D_", ""))


def _number(amount: Decimal, number_format: str) -> str:
    """With all its digits, however few the format shows."""
    before, after, digits = "", "", ""
    for piece in _FORMAT_PIECE.finditer(number_format):
        if piece[0] in "0#?.," or piece[0].lower() == "general":
            digits += piece[0]
        elif words := next(filter(None, piece.groups()), " " * (piece[0] == " ")):
            before, after = (before, after + words) if digits else (before + words, after)
            amount *= 100 if piece[4] == "%" else 1
    amount /= 1000 ** (len(digits) - len(digits.rstrip(",")))
    written = f"{amount.normalize():f}"
    return f"{before}{written.zfill(len(digits)) if set(digits) == {'0'} else written}{after}".strip()
